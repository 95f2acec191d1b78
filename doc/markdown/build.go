package markdown

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/template"
	"github.com/stet-engine/stet/limit"
)

// This file makes a [tree] of a file, in two passes. goldmark first finds the blocks,
// without reading their inline content. That tells the link definitions and footnotes.
// A builder then goes through the blocks, has the inline content of each read with that
// knowledge, and notes the lines that each takes. goldmark tells only where a block
// starts, so its end is worked out from its content and from where the next starts.

type builder struct {
	*tree
	budget   *budget
	inline   *inlineReader
	blocks   slab[block]
	segments slab[text.Segment]
	nodes    []*doc.Node
}

// A slab holds many small slices in few allocations.
type slab[T any] []T

// add returns a copy of items.
func (s *slab[T]) add(items ...T) []T {
	if cap(*s)-len(*s) < len(items) {
		*s = make([]T, 0, max(len(items), min(2*cap(*s), 256)))
	}
	*s = append(*s, items...)
	return slices.Clip((*s)[len(*s)-len(items):])
}

// parse reads the document in f.
func parse(f *file, d *Dialect, lim limit.Limits) (*tree, error) {
	return parseIn(f, environment{dialect: d, grammar: d.grammar(), mdx: d.has(jsx)}, lim)
}

// parseIn is like parse for a part of a file, which has outer.
func parseIn(f *file, outer environment, lim limit.Limits) (_ *tree, err error) {
	defer catch(&err)
	t := &tree{file: f, environment: outer, root: &block{last: f.count() - 1}}
	b := builder{tree: t, budget: newBudget(f.text, lim)}
	src := b.frontMatter()
	tags := &endTags{src: f.text[t.bodyStart():]}
	root := b.findBlocks(src, src, tags)
	if t.mdx && !outer.mdx {
		t.grammar, b.budget = unknownMDX.grammar(), newBudget(f.text, lim)
		root = b.findBlocks(src, src, tags)
	}
	t.definitions = append(t.definitions, outer.definitions...)
	if t.footnotes == nil {
		t.footnotes = outer.footnotes
	} else {
		maps.Copy(t.footnotes, outer.footnotes)
	}
	b.build(root, t.environment)
	nodes := b.nodesOf(t.root.kids)
	if !slices.ContainsFunc(nodes, func(n *doc.Node) bool { return n.Type().Keep() != doc.Hidden }) {
		nodes = append(nodes, filled(nil).First())
	}
	t.root.node = newNode("doc", doc.NewFragment(nodes...))
	return t, nil
}

// build adds the blocks in root to the tree, and reads their inline content in env.
func (b *builder) build(root ast.Node, env environment) {
	b.inline = newInlineReader(env, b.budget)
	b.children(b.root, root, nesting{bound: b.root.last})
	b.marks, b.templated, b.cost = b.inline.marks, b.templated || b.inline.sawTemplate, b.budget.cost
}

// frontMatter adds the file's front matter, if it has any, and returns its text with a
// blank line in that place.
func (b *builder) frontMatter() (src string) {
	found := template.FindFrontMatter(b.text)
	isForeign := found.Language == template.JSON && !b.grammar.departs(jsonFrontMatter)
	if found.Len == 0 || found.Doubtful || isForeign {
		return b.text
	}
	last := b.lineAt(found.Len)
	end := b.end(last)
	b.templated = true
	b.root.kids = []*block{{node: newKept(frontMatter, b.text[:end]), parent: b.root, last: last}}
	return spaces(end) + b.text[end:]
}

// findBlocks returns the blocks of src, and notes what must be known before any inline
// content is read. Rules see rest, which starts with src, and the end tags of the file.
func (b *builder) findBlocks(src, rest string, tags *endTags) ast.Node {
	scan := newBlockScan(rest, b.budget)
	scan.endTags = tags
	root, pc := b.grammar.parseBlocks(src, scan)
	b.reach, b.definitions, b.footnotes = scan.reach, nil, nil
	for _, def := range pc.LinkDefinitions() { // which hold offsets into src
		b.definitions = append(b.definitions, parser.NewLinkDefinition(def.Label(), def.Destination(), def.Title()))
	}
	b.scout(root)
	return root
}

// scout notes the footnotes in parent, and any sign of MDX.
func (b *builder) scout(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if b.grammar.guessing && !b.mdx {
			b.mdx = b.looksLikeMDX(n)
		}
		if note, ok := n.(*east.FootnoteDefinition); ok {
			if b.footnotes == nil {
				b.footnotes = map[string]bool{}
			}
			b.footnotes[strings.ToLower(b.label(note))] = true
		}
		if n.Kind() != east.KindTable {
			b.scout(n)
		}
	}
}

// nodesOf returns the nodes of blocks, in a slice that the next call uses again.
func (b *builder) nodesOf(blocks []*block) []*doc.Node {
	b.nodes = b.nodes[:0]
	for _, k := range blocks {
		b.nodes = append(b.nodes, k.node)
	}
	return b.nodes
}

func (b *builder) label(n *east.FootnoteDefinition) string {
	return b.text[n.Label.Index().Start:n.Label.Index().Stop]
}

// join returns lines as one string, without the last line end.
func (f *file) join(lines []text.Segment) string {
	if len(lines) == 0 {
		return ""
	}
	whole := lines[0].Padding == 0
	for i := 1; i < len(lines) && whole; i++ {
		whole = lines[i].Start == lines[i-1].Stop && lines[i].Padding == 0
	}
	if whole {
		return strings.TrimSuffix(f.text[lines[0].Start:lines[len(lines)-1].Stop], "\n")
	}
	var s strings.Builder
	for _, l := range lines {
		s.WriteString(strings.Repeat(" ", l.Padding))
		s.WriteString(f.text[l.Start:l.Stop])
	}
	return strings.TrimSuffix(s.String(), "\n")
}

// source returns lines as a leaf keeps them, without the white space around them.
func (f *file) source(lines []text.Segment) string {
	return strings.TrimRight(trimIndent(f.join(lines)), " \t\n")
}

// startOf is n.Pos, which is wrong for a table after text and for a paragraph of one line.
func startOf(n ast.Node) int {
	switch n := n.(type) {
	case *east.Table:
		return n.FirstChild().Pos()
	case *ast.Paragraph:
		return n.Source()[0].Start
	}
	return n.Pos()
}

// A nesting says what is around a block.
type nesting struct {
	bound  int // the last line that the block can reach
	depth  int // the containers around it
	quotes int // those of them that are quotes
}

func (at nesting) deeper() nesting {
	at.depth++
	return at
}

// children adds the children of n to parent.
func (b *builder) children(parent *block, n ast.Node, at nesting) {
	b.budget.nest(at.depth)
	for c := n.FirstChild(); c != nil; c = n.FirstChild() {
		b.budget.spend(1, stepsPerNode/2)
		if p, ok := c.(*ast.Paragraph); ok && n.Kind() == kindTermList {
			b.terms(parent, p)
		} else {
			b.child(parent, c, at)
		}
		n.RemoveChild(c) // so that its memory can be used again
	}
}

// child adds n to parent.
func (b *builder) child(parent *block, n ast.Node, at nesting) {
	kid := &b.blocks.add(block{parent: parent, index: len(parent.kids), start: startOf(n)})[0]
	kid.first = b.lineAt(kid.start)
	kid.last = kid.first
	if next := n.NextSibling(); next != nil {
		at.bound = b.lineAt(startOf(next)) - 1
	}
	b.block(kid, n, at)
	if kid.node != nil {
		parent.kids = append(parent.kids, kid)
	}
	parent.last = max(parent.last, kid.last)
	if kid.form == afterLead && n.Parent().Kind() == ast.KindBlockquote && len(kid.lines) > 1 {
		parent.kids = append(parent.kids, b.splitTitle(kid))
	}
}

// block fills in k from n.
func (b *builder) block(k *block, n ast.Node, at nesting) {
	switch n := n.(type) {
	case *ast.Paragraph:
		b.paragraph(k, n)
	case *ast.Heading:
		k.lines = b.segments.add(n.Source()...)
		if n.HeadingKind == ast.HeadingKindSetext {
			k.form, k.last = setext, k.first+len(k.lines)
		}
		k.node = newNode(doc.Heading, b.inline.content(b.join(k.lines), inProse), attr("level", n.Level))
	case *ast.ThematicBreak:
		k.node = newNode(doc.HorizontalRule, doc.Fragment{})
	case *ast.CodeBlock:
		b.code(k, n, at.bound)
	case *ast.HTMLBlock:
		name, html := htmlBlock, strings.TrimSpace(b.join(n.Value.Segments()))
		if n.HTMLBlockKind == ast.HTMLBlockKind2 && strings.Index(html, "-->") == len(html)-3 {
			name = comment
		}
		if !b.rawHTML(k, n.Value.Segments()) {
			b.kept(k, name, n.Value.Segments())
		}
	case *keptBlock:
		b.kept(k, n.name, n.lines)
	case *extensionBlock:
		b.extensionBlock(k, n, at)
	case *termList:
		b.children(k, n, at)
		k.node = newNode(definitionList, doc.NewFragment(b.nodesOf(k.kids)...))
	case *ast.Blockquote:
		b.quote(k, n, at)
	case *ast.List:
		b.list(k, n, at)
	case *ast.ListItem:
		b.item(k, n, at)
	case *east.FootnoteDefinition:
		k.width = 4
		b.children(k, n, at.deeper())
		k.node = newNode(footnote, filled(b.nodesOf(k.kids)), attr("label", readable(b.label(n))))
	case *east.Table:
		b.table(k, n)
	}
}

func (b *builder) quote(k *block, n *ast.Blockquote, at nesting) {
	inside := at.deeper()
	inside.quotes++
	b.children(k, n, inside)
	for k.last < at.bound && strings.Count(b.line(k.last+1), ">") > at.quotes { // blank lines at its end
		k.last++
	}
	k.node = newNode(doc.Blockquote, filled(b.nodesOf(k.kids)), optional("callout", readable(trimEnd(k.lead))))
}

func (b *builder) list(k *block, n *ast.List, at nesting) {
	b.children(k, n, at)
	if !n.IsTight {
		k.form = loose
	}
	items := filled(b.nodesOf(k.kids))
	if n.IsOrdered() {
		k.node = newNode(doc.OrderedList, items, attr("start", n.Start))
	} else {
		k.node = newNode(doc.BulletList, items)
	}
}

func (b *builder) item(k *block, n *ast.ListItem, at nesting) {
	k.width = int32(n.Offset())
	if b.grammar.departs(fourSpaceItems) {
		k.form = hanging
	}
	b.children(k, n, at.deeper())
	var attrs []doc.Attr
	if k.lead != "" {
		attrs = append(attrs, attr("checked", isChecked(k.lead)))
	}
	k.node = newNode(doc.ListItem, filled(b.nodesOf(k.kids)), attrs...)
}

// isChecked reports whether box is that of a task which is done.
func isChecked(box string) bool { return box[1] == 'x' || box[1] == 'X' }

// The leads: what a container's first line may start with.
var (
	taskBox    = regexp.MustCompile(`^\[[ xX]\](?:[ \t]+|\n|$)`)
	anyTaskBox = regexp.MustCompile(`^\[[^\[\]\n]\](?:[ \t]+|\n|$)`)
	calloutTag = regexp.MustCompile(`^\[![^\s\[\]]+\][-+]?(?:[ \t]+|\n|$)`)
)

// taskBox returns the pattern for the box of a task.
func (g *grammar) taskBox() *regexp.Regexp {
	if g.departs(anyTaskStatus) {
		return anyTaskBox
	}
	return taskBox
}

// paragraph leaves k without a node if n is only the lead of its container.
func (b *builder) paragraph(k *block, n *ast.Paragraph) {
	k.lines = b.segments.add(n.Source()...)
	last := &k.lines[len(k.lines)-1]
	k.last = b.lineAt(last.Start)
	*last = last.TrimRightSpace(util.StringToReadOnlyBytes(b.text)) // goldmark does not, if a table follows

	line := b.text[k.start:b.end(k.first)]
	switch lead := b.leadOf(k, n.Parent(), line); lead {
	case "":
	case line:
		k.parent.lead = lead
		k.lines, k.first = k.lines[1:], k.first+1
		if len(k.lines) == 0 {
			return
		}
		k.start = k.lines[0].Start
	default:
		k.parent.lead, k.form = lead, afterLead
		k.lines[0].Start += len(lead)
		k.start = k.lines[0].Start
	}
	k.node = newNode(doc.Paragraph, b.inline.content(b.join(k.lines), inProse))
}

// leadOf returns the lead of parent that line, the first of the paragraph k, starts with, or "".
func (b *builder) leadOf(k *block, parent ast.Node, line string) string {
	if k.index > 0 || k.parent.lead != "" || !strings.HasPrefix(line, "[") {
		return ""
	}
	switch parent.Kind() {
	case ast.KindListItem:
		return b.grammar.taskBox().FindString(line)
	case ast.KindBlockquote:
		return calloutTag.FindString(line)
	}
	return ""
}

// splitTitle cuts the first paragraph of a callout down to the marker's line,
// which is the title, and returns the rest.
func (b *builder) splitTitle(title *block) *block {
	body := &block{parent: title.parent, index: 1, lines: title.lines[1:], start: title.lines[1].Start, first: title.first + 1, last: title.last}
	title.lines, title.last = title.lines[:1], title.first
	title.lines[0] = title.lines[0].TrimRightSpace(util.StringToReadOnlyBytes(b.text))
	for _, k := range []*block{title, body} {
		k.node = newNode(doc.Paragraph, b.inline.content(b.join(k.lines), inProse))
	}
	return body
}

func (b *builder) kept(k *block, name string, lines []text.Segment) {
	k.last = k.first + len(lines) - 1
	k.node = newKept(name, b.source(lines))
}

func (b *builder) code(k *block, n *ast.CodeBlock, bound int) {
	k.lines = b.segments.add(n.Value.Segments()...)
	k.last = k.first + len(k.lines)
	switch {
	case n.CodeBlockKind == ast.CodeBlockKindIndented:
		k.form = indented
		k.last--
	case k.last < bound && strings.ContainsAny(b.line(k.last+1), "`~"):
		k.last++
	default:
		k.form = unclosed
	}
	language, _ := n.Language(util.StringToReadOnlyBytes(b.text))
	k.node = newCode(b.join(k.lines), language)
}

func (b *builder) table(k *block, n *east.Table) {
	k.last++ // the delimiter row
	add := func(n ast.Node, role doc.Role) {
		row := &block{parent: k, index: len(k.kids), start: n.Pos(), first: b.lineAt(n.Pos())}
		row.last, k.last = row.first, max(k.last, row.first)
		var cells []*doc.Node
		for c := n.FirstChild(); c != nil; c = c.NextSibling() {
			cell, align := c.(*east.TableCell), ""
			if cell.Alignment != east.AlignNone {
				align = strings.ToLower(cell.Alignment.String())
			}
			paragraph := newNode(doc.Paragraph, b.inline.content(b.join(cell.Source()), inCell))
			node := newNode(role, doc.NewFragment(paragraph), optional("align", align))
			if len(cell.Source()) > 0 { // or else a short row only implies it
				row.kids = append(row.kids, &b.blocks.add(block{node: node, parent: row, index: len(cells), start: cell.Pos(), lines: b.segments.add(cell.Source()...), first: row.first, last: row.first})[0])
			}
			cells = append(cells, node)
		}
		row.node = newNode(doc.TableRow, doc.NewFragment(cells...))
		k.kids = append(k.kids, row)
	}
	add(n.FirstChild(), doc.TableHeader)
	if body := n.FirstChild().NextSibling(); body != nil {
		for row := body.FirstChild(); row != nil; row = body.FirstChild() {
			add(row, doc.TableCell)
			body.RemoveChild(row)
		}
	}
	k.node = newNode(doc.Table, doc.NewFragment(b.nodesOf(k.kids)...))
}
