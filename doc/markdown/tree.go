package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// A tree is a file, with the place in it of each block of its document.
type tree struct {
	*file
	environment
	root      *block
	templated bool           // a site generator may run template tags in it, even in code
	marks     map[string]int // how often each emphasis delimiter and hard break occurs
}

// A block is where a node stands in a file. It takes whole lines, apart from
// the prefixes of the containers around it; only a table cell takes less.
type block struct {
	node        *doc.Node
	parent      *block
	kids        []*block       // an empty paragraph that only fills a container has none
	lines       []text.Segment // the content of a textblock or cell
	lead        string         // of a container: its task box or callout marker, and the spaces after it
	index       int            // among parent.kids
	first, last int            // lines
	start       int            // the offset of its marker or its first content, or after a cell's pipe
	width       int32          // of an item or footnote: the columns by which its content is indented
	form        form
}

// A form is one of several ways to spell a block.
type form uint8

const (
	usual     form = iota
	afterLead      // a paragraph on the line of its container's lead
	setext         // an underlined heading
	indented       // code without fences
	unclosed       // code without a closing fence
	loose          // a list with blank lines
)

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
func parse(f *file, d *Dialect, lim limit.Limits) (_ *tree, err error) {
	defer catch(&err)
	t := &tree{file: f, root: &block{last: f.count() - 1}}
	t.dialect, t.mdx = d, d.has(jsx)
	b := builder{tree: t, budget: newBudget(f.text, lim)}
	src := f.text
	if n := frontMatterLines(f); n > 0 {
		t.templated = true
		t.root.kids = []*block{{node: newKept(frontMatter, f.text[:f.end(n-1)]), parent: t.root, last: n - 1}}
		src = spaces(f.end(n-1)) + src[f.end(n-1):] // goldmark sees a blank line there
	}
	pc := b.budget.context()
	root := blockParser().ParseStringSource(src, parser.WithContext(pc))
	for _, def := range pc.LinkDefinitions() { // which hold offsets into src
		t.definitions = append(t.definitions, parser.NewLinkDefinition(def.Label(), def.Destination(), def.Title()))
	}
	b.findEnvironment(root)
	b.inline = newInlineReader(t.environment, b.budget)
	b.children(t.root, root, t.root.last, 0, 0)
	nodes := b.nodesOf(t.root.kids)
	if !slices.ContainsFunc(nodes, func(n *doc.Node) bool { return n.Type().Keep() != doc.Hidden }) {
		nodes = append(nodes, filled(nil).First())
	}
	t.root.node = newNode("doc", doc.NewFragment(nodes...))
	t.marks, t.templated = b.inline.marks, t.templated || b.inline.sawTemplate
	return t, nil
}

// nodesOf returns the nodes of blocks, in a slice that the next call uses again.
func (b *builder) nodesOf(blocks []*block) []*doc.Node {
	b.nodes = b.nodes[:0]
	for _, k := range blocks {
		b.nodes = append(b.nodes, k.node)
	}
	return b.nodes
}

// findEnvironment notes what must be known before any inline content is read.
func (b *builder) findEnvironment(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Paragraph:
			b.mdx = b.mdx || b.isESM(n) || strings.HasPrefix(b.text[startOf(n):], "{/*")
		case *ast.HTMLBlock:
			b.mdx = b.mdx || component.MatchString(b.join(n.Value.Segments()[:1]))
		case *east.FootnoteDefinition:
			if b.footnotes == nil {
				b.footnotes = map[string]bool{}
			}
			b.footnotes[strings.ToLower(b.label(n))] = true
			b.findEnvironment(n)
		case *ast.Blockquote, *ast.List, *ast.ListItem:
			b.findEnvironment(n)
		}
	}
}

func (b *builder) label(n *east.FootnoteDefinition) string {
	return b.text[n.Label.Index().Start:n.Label.Index().Stop]
}

// isESM reports whether p is MDX's imports or exports.
func (b *builder) isESM(p *ast.Paragraph) bool {
	s := b.text[startOf(p):]
	return (strings.HasPrefix(s, "import") || strings.HasPrefix(s, "export")) &&
		p.Parent().Kind() == ast.KindDocument && esmStart.MatchString(b.join(p.Source()))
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

// children adds the children of n to parent. They end by the line bound, inside
// depth containers of which some are quotes.
func (b *builder) children(parent *block, n ast.Node, bound, depth, quotes int) {
	b.budget.nest(depth)
	for c := n.FirstChild(); c != nil; c = n.FirstChild() {
		b.budget.spend(1, stepsPerNode/2)
		kid := &b.blocks.add(block{parent: parent, index: len(parent.kids), start: startOf(c)})[0]
		kid.first = b.lineAt(kid.start)
		kid.last = kid.first
		end := bound
		if next := c.NextSibling(); next != nil {
			end = b.lineAt(startOf(next)) - 1
		}
		if b.block(kid, c, end, depth, quotes); kid.node != nil {
			parent.kids = append(parent.kids, kid)
		}
		parent.last = max(parent.last, kid.last)
		if kid.form == afterLead && n.Kind() == ast.KindBlockquote && len(kid.lines) > 1 {
			parent.kids = append(parent.kids, b.splitTitle(kid))
		}
		n.RemoveChild(c) // so that its memory can be used again
	}
}

// block fills in k from n.
func (b *builder) block(k *block, n ast.Node, bound, depth, quotes int) {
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
		b.code(k, n, bound)
	case *ast.HTMLBlock:
		name, html := htmlBlock, strings.TrimSpace(b.join(n.Value.Segments()))
		if n.HTMLBlockKind == ast.HTMLBlockKind2 && strings.Index(html, "-->") == len(html)-3 {
			name = comment
		}
		b.kept(k, name, n.Value.Segments())
	case *keptBlock:
		b.kept(k, n.name, n.lines)
	case *ast.Blockquote:
		b.children(k, n, bound, depth+1, quotes+1)
		for k.last < bound && strings.Count(b.line(k.last+1), ">") > quotes {
			k.last++
		}
		k.node = newNode(doc.Blockquote, filled(b.nodesOf(k.kids)), optional("callout", readable(trimEnd(k.lead))))
	case *ast.List:
		b.children(k, n, bound, depth, quotes)
		if !n.IsTight {
			k.form = loose
		}
		if items := filled(b.nodesOf(k.kids)); n.IsOrdered() {
			k.node = newNode(doc.OrderedList, items, attr("start", n.Start))
		} else {
			k.node = newNode(doc.BulletList, items)
		}
	case *ast.ListItem:
		k.width = int32(n.Offset())
		b.children(k, n, bound, depth+1, quotes)
		var attrs []doc.Attr
		if k.lead != "" {
			attrs = append(attrs, attr("checked", k.lead[1] != ' '))
		}
		k.node = newNode(doc.ListItem, filled(b.nodesOf(k.kids)), attrs...)
	case *east.FootnoteDefinition:
		k.width = 4
		b.children(k, n, bound, depth+1, quotes)
		k.node = newNode(footnote, filled(b.nodesOf(k.kids)), attr("label", readable(b.label(n))))
	case *east.Table:
		b.table(k, n)
	}
}

// paragraph leaves k without a node if n is only the lead of its container.
func (b *builder) paragraph(k *block, n *ast.Paragraph) {
	k.lines = b.segments.add(n.Source()...)
	k.last = b.lineAt(k.lines[len(k.lines)-1].Start)
	if b.isESM(n) {
		b.kept(k, sourceBlock, k.lines)
		return
	}
	// goldmark leaves the end of a paragraph untrimmed if a table follows.
	k.lines[len(k.lines)-1] = k.lines[len(k.lines)-1].TrimRightSpace(util.StringToReadOnlyBytes(b.text))
	var lead *regexp.Regexp
	switch line := b.text[k.start:b.end(k.first)]; {
	case k.index > 0 || k.parent.lead != "" || !strings.HasPrefix(line, "["):
	case n.Parent().Kind() == ast.KindListItem:
		lead = taskBox
	case n.Parent().Kind() == ast.KindBlockquote:
		lead = calloutTag
	}
	if lead != nil {
		line := b.text[k.start:b.end(k.first)]
		switch k.parent.lead = lead.FindString(line); k.parent.lead {
		case "":
		case line:
			if k.lines, k.first = k.lines[1:], k.first+1; len(k.lines) == 0 {
				return
			}
		default:
			k.lines[0].Start += len(k.parent.lead)
			k.form = afterLead
		}
		k.start = k.lines[0].Start
	}
	k.node = newNode(doc.Paragraph, b.inline.content(b.join(k.lines), inProse))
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
	k.node = newKept(name, strings.TrimRight(trimIndent(b.join(lines)), " \t\n"))
	b.templated = b.templated || strings.HasPrefix(k.node.Source(), "{")
}

func (b *builder) code(k *block, n *ast.CodeBlock, bound int) {
	k.lines = b.segments.add(n.Value.Segments()...)
	k.last = k.first + len(k.lines)
	switch {
	case n.CodeBlockKind == ast.CodeBlockKindIndented:
		k.form = indented
		k.last--
		if first := trimIndent(b.join(k.lines[:1])); strings.HasPrefix(first, "{{") && shortcode.MatchString(first) {
			// These are nested shortcodes, which Hugo runs before it sees their indentation.
			k.node = newKept(sourceBlock, spaces(4)+strings.ReplaceAll(b.join(k.lines), "\n", "\n"+spaces(4)))
			b.templated = true
			return
		}
	case k.last < bound && strings.ContainsAny(b.line(k.last+1), "`~"):
		k.last++
	default:
		k.form = unclosed
	}
	language, _ := n.Language(util.StringToReadOnlyBytes(b.text))
	code := newText(readable(b.join(k.lines)), doc.MarkSet{})
	k.node = newNode(doc.CodeBlock, doc.NewFragment(code), optional("language", readable(language)))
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
				row.kids = append(row.kids, &b.blocks.add(block{node: node, parent: row, index: len(cells), start: cell.Pos(), lines: b.segments.add(cell.Source()...), first: row.first})[0])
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

// walk calls visit for b and the blocks in it, down to the rows of tables.
func (b *block) walk(visit func(*block)) {
	if visit(b); b.node.Role() != doc.TableRow {
		for _, kid := range b.kids {
			kid.walk(visit)
		}
	}
}

// index returns the block of each node.
func (t *tree) index() map[*doc.Node]*block {
	blocks := map[*doc.Node]*block{}
	t.root.walk(func(b *block) { blocks[b.node] = b })
	return blocks
}

// inline returns the content of a textblock or cell.
func (b *block) inline() doc.Fragment {
	if b.node.Type().InlineContent() {
		return b.node.Content()
	}
	return b.node.Content().First().Content()
}

// contentPos returns the position in the document at which b's content starts.
func (b *block) contentPos() int {
	if b.parent == nil {
		return 0
	}
	return b.parent.contentPos() + b.parent.node.Content().Offset(b.index) + 1
}

// sibling returns the block that is n places after b, or nil.
func (b *block) sibling(n int) *block {
	if i := b.index + n; i >= 0 && i < len(b.parent.kids) {
		return b.parent.kids[i]
	}
	return nil
}
