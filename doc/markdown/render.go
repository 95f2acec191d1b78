package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/htmlx"
)

// Render returns blocks, list items, table rows, cells or inline nodes of any
// schema as GitHub Flavored Markdown. Blocks end with a line end, and inline
// content does not.
//
// No text is lost, but what Markdown cannot say is: wrappers are looked through,
// marks such as colour are dropped, a cell's blocks become lines, and preserved
// HTML from another schema gives just its text. A block whose preserved Markdown
// would mean something else away from its file is shown as code.
func Render(f doc.Fragment) string {
	own := f.Len() > 0 && f.First().Schema() == schemas.Markdown()
	r := render(adaptBlocks(f, 0), own)
	switch {
	case f.Len() > 0 && f.First().Type().IsInline():
		return strings.TrimSuffix(r.text, "\n")
	case own && schemas.Markdown().Top().Match().Next(f.First().Type()) != nil:
		return r.checked()
	}
	return r.text
}

// A rendering is blocks that have been written afresh.
type rendering struct {
	blocks []*doc.Node
	text   string
	env    environment // what their preserved markup implies
}

// render writes blocks of the markdown schema. own says that they were read from Markdown.
func render(blocks []*doc.Node, own bool) rendering {
	t := &tree{file: newFile(""), environment: environment{dialect: unknownDialect, grammar: unknownDialect.grammar()}}
	t.root = &block{node: newNode("doc", filled(nil)), last: -1}
	root := newNode("doc", filled(blocks))
	root.Walk(0, root.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		t.learn(n)
		return true
	})
	w := newWriter(t, t.survey(), &matching{}, newBudget("", unlimited))
	w.lossy, w.exactLinks = true, own
	w.habits.spelling = t.exportSpelling()
	text, _ := w.document(root) // a lossy writer without limits does not fail
	return rendering{written(root), text, t.environment}
}

// learn adds to the environment what the preserved markup in n implies.
func (t *tree) learn(n *doc.Node) {
	label, source := n.Attrs().String("label"), n.Source()
	switch {
	case is(n, footnoteMark):
		label = strings.TrimSuffix(source[2:], "]")
		fallthrough
	case is(n, footnote):
		if t.footnotes == nil {
			t.footnotes = map[string]bool{}
		}
		t.footnotes[strings.ToLower(label)] = true
	case is(n, linkDefinition):
		if defined, err := parse(newFile(source), unknownDialect, unlimited); err == nil {
			t.definitions = append(t.definitions, defined.definitions...)
		}
	}
	e := extensionOf(n)
	if e == esm || e == jsx {
		t.mdx, e = true, jsx
	}
	if e != nil && !slices.Contains(t.grammar.extensions, e) {
		t.grammar = newGrammar(append(slices.Clip(t.grammar.extensions), e), true)
	}
}

// maxDepth is how deep quotes and lists are nested before they are flattened,
// so that the result is within the default limit.
const maxDepth = 90

// adaptBlocks returns f as blocks of the markdown schema, inside depth containers.
func adaptBlocks(f doc.Fragment, depth int) []*doc.Node {
	var blocks []*doc.Node
	nodes := f.Nodes()
	for len(nodes) > 0 {
		group, n := groupOf(nodes[0]), 1
		for group != "" && n < len(nodes) && groupOf(nodes[n]) == group {
			n++
		}
		switch same := doc.NewFragment(nodes[:n]...); group {
		case doc.Paragraph:
			blocks = append(blocks, newNode(doc.Paragraph, adaptInline(same)))
		case doc.BulletList:
			blocks = append(blocks, adaptList(doc.BulletList, same, depth)...)
		case doc.TableRow:
			blocks = append(blocks, adaptTable(doc.NewFragment(newNode(doc.TableRow, same)), depth)...)
		case doc.Table:
			blocks = append(blocks, adaptTable(same, depth)...)
		default:
			blocks = append(blocks, adaptBlock(nodes[0], depth)...)
		}
		nodes = nodes[n:]
	}
	return blocks
}

// groupOf returns the role of the parent that n needs to be a block, or "".
func groupOf(n *doc.Node) doc.Role {
	switch role := n.Role(); {
	case n.Type().IsInline():
		return doc.Paragraph
	case role == doc.ListItem, n.Type().HasAttr("checked") && !n.Type().IsLeaf():
		return doc.BulletList
	case role == doc.TableRow:
		return doc.Table
	case role == doc.TableCell, role == doc.TableHeader:
		return doc.TableRow
	}
	return ""
}

func adaptBlock(n *doc.Node, depth int) []*doc.Node {
	one := func(n *doc.Node) []*doc.Node { return []*doc.Node{n} }
	attrs, content := n.Attrs(), n.Content()
	switch role := n.Role(); {
	case n.Schema() == schemas.Markdown() && n.Type().IsLeaf():
		return one(asDecoded(n))
	case n.Schema() == schemas.Markdown() && (is(n, container) || is(n, activeContainer) || is(n, definitionList) || is(n, rawHTML)):
		return one(n)
	case n.Schema() == schemas.Markdown() && is(n, footnote):
		return one(n.WithContent(filled(adaptBlocks(content, depth+1))))
	case role == doc.Heading:
		return one(newNode(role, adaptInline(content), attr("level", min(max(attrs.Int("level"), 1), 6))))
	case role == doc.CodeBlock, n.Type().InlineContent() && n.Type().KeepsWhitespace():
		language, _, _ := strings.Cut(strings.Map(plainSpace, attrs.String("language")), " ")
		return one(newNode(doc.CodeBlock, doc.NewFragment(newText(codeText(content), doc.MarkSet{})), optional("language", language)))
	case role == doc.HorizontalRule:
		return one(newNode(role, doc.Fragment{}))
	case role == doc.Blockquote && depth < maxDepth:
		return one(newNode(role, filled(adaptBlocks(content, depth+1)), optional("callout", attrs.String("callout"))))
	case role == doc.BulletList:
		return adaptList(role, content, depth)
	case role == doc.OrderedList:
		start := cmp.Or(attrs.Get("start"), attrs.Get("order"), any(1.0))
		number, _ := start.(float64)
		return adaptList(role, content, depth, attr("start", min(max(int(number), 0), 900_000_000)))
	case role == doc.Table:
		return append(paragraphsOf(attrs.String("caption")), adaptTable(content, depth)...)
	case n.Type().Keep() != "" && attrs.String("html") != "":
		return paragraphsOf(keptHTML(n))
	case n.Type().Keep() != "" && n.Type().Keep() != doc.Hidden && n.Source() != "":
		return one(newKept(sourceBlock, unixLines(n.Source())))
	case n.Type().IsLeaf():
		return one(newNode(doc.Paragraph, adaptInline(doc.NewFragment(n))))
	}
	return adaptBlocks(content, depth)
}

// asDecoded returns a leaf as it is read from UTF-8. A block of HTML that was a leaf only
// for its invalid bytes has text, once those are written as U+FFFD.
func asDecoded(leaf *doc.Node) *doc.Node {
	if !is(leaf, htmlBlock) || !strings.ContainsRune(leaf.Source(), utf8.RuneError) {
		return leaf
	}
	d, err := Parse(strings.ToValidUTF8(leaf.Source(), string(utf8.RuneError)), unlimited)
	if err != nil || d.Content().Len() != 1 || !is(d.Content().First(), rawHTML) {
		return leaf
	}
	return d.Content().First()
}

func codeText(f doc.Fragment) string {
	var out strings.Builder
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if out.WriteString(n.Text()); n.Role() == doc.HardBreak {
			out.WriteByte('\n')
		}
		return true
	})
	return out.String()
}

func adaptList(role doc.Role, content doc.Fragment, depth int, attrs ...doc.Attr) []*doc.Node {
	var items, flat []*doc.Node
	for _, n := range content.All() {
		inside := n.Content()
		if groupOf(n) != doc.BulletList {
			inside = doc.NewFragment(n)
		}
		blocks := slices.DeleteFunc(adaptBlocks(inside, depth+1), isEmptyParagraph)
		last := len(items) - 1
		switch checked, isTask := n.Attrs().Get("checked").(bool); {
		case depth >= maxDepth:
			flat = append(flat, blocks...)
		case groupOf(n) != doc.BulletList && last >= 0: // as HTML's list directly in a list
			items[last] = items[last].WithContent(items[last].Content().Append(doc.NewFragment(blocks...)))
		case groupOf(n) != doc.BulletList && len(blocks) == 0:
		case isTask:
			items = append(items, newNode(doc.ListItem, filled(blocks), attr("checked", checked)))
		default:
			items = append(items, newNode(doc.ListItem, filled(blocks)))
		}
	}
	if len(items) == 0 {
		return flat
	}
	return []*doc.Node{newNode(role, doc.NewFragment(items...), attrs...)}
}

// maxSpan bounds the empty cells that stand for one that spans columns.
const maxSpan = 64

// adaptTable returns a table of the rows in content, after whatever else is
// there, such as a caption. A cell that spans others is followed by empty ones.
func adaptTable(content doc.Fragment, depth int) []*doc.Node {
	var blocks, rows []*doc.Node
	var covered []int // for each column, the rows that a cell from above still covers
	empty := newNode(doc.TableCell, filled(nil))
	var visit func(doc.Fragment)
	visit = func(f doc.Fragment) {
		for _, n := range f.All() {
			if n.Role() == doc.Wrapper {
				visit(n.Content())
				continue
			} else if n.Role() != doc.TableRow {
				blocks = append(blocks, adaptBlocks(doc.NewFragment(n), depth)...)
				continue
			}
			var cells []*doc.Node
			for _, cell := range n.Content().All() {
				if cell.Type().Keep() == doc.Hidden {
					continue
				}
				for len(cells) < len(covered) && covered[len(cells)] > 0 {
					cells = append(cells, empty)
				}
				for i := range min(max(cell.Attrs().Int("colspan"), 1), maxSpan) {
					if len(cells) == len(covered) {
						covered = append(covered, 0)
					}
					covered[len(cells)] = cell.Attrs().Int("rowspan")
					if cells = append(cells, empty); i == 0 {
						cells[len(cells)-1] = adaptCell(cell)
					}
				}
			}
			for i := range covered {
				covered[i]--
			}
			if len(cells) > 0 {
				rows = append(rows, newNode(doc.TableRow, doc.NewFragment(cells...)))
			}
		}
	}
	if visit(content); len(rows) == 0 {
		return blocks
	}
	return append(blocks, newNode(doc.Table, doc.NewFragment(rows...)))
}

func adaptCell(cell *doc.Node) *doc.Node {
	content := cell.Content()
	if groupOf(cell) != doc.TableRow {
		content = doc.NewFragment(cell)
	}
	var inline []*doc.Node
	addLine := func(nodes ...*doc.Node) {
		if len(inline) > 0 {
			inline = append(inline, hardBreak())
		}
		inline = append(inline, nodes...)
	}
	blocks := doc.NewFragment(adaptBlocks(content, 0)...)
	blocks.Walk(0, blocks.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		switch {
		case n.Role() == doc.CodeBlock:
			for _, line := range codeLines(n) {
				addLine(newText(line, doc.NewMarkSet(newMark(doc.Code))))
			}
		case n.Type().IsLeaf() && n.Source() != "":
			addLine(newText(n.Source(), doc.MarkSet{}))
		case isProse(n) && n.Content().Len() > 0:
			addLine(n.Content().Nodes()...)
		}
		return !n.Type().InlineContent()
	})
	align := cell.Attrs().String("align")
	if align != "left" && align != "center" && align != "right" {
		align = ""
	}
	return newNode(doc.TableCell, doc.NewFragment(newNode(doc.Paragraph, doc.NewFragment(inline...))), optional("align", align))
}

// adaptInline returns f as inline nodes of the markdown schema.
func adaptInline(f doc.Fragment) doc.Fragment {
	if f.Len() == 0 || f.First().Schema() == schemas.Markdown() {
		return f
	}
	var out []*doc.Node
	for _, n := range f.All() {
		var marks doc.MarkSet
		for m := range n.Marks().All() {
			switch role := m.Type().Role(); role {
			case doc.Strong, doc.Emphasis, doc.Strike, doc.Code:
				marks = marks.Add(newMark(role))
			case doc.Link:
				if href, ok := m.Attrs().Get("href").(string); ok {
					marks = marks.Add(newLink(href, m.Attrs().String("title")))
				}
			}
		}
		switch attrs, keep := n.Attrs(), n.Type().Keep(); {
		case n.IsText():
			out = append(out, newText(n.Text(), marks))
		case n.Role() == doc.HardBreak:
			out = append(out, hardBreak().WithMarks(marks))
		case n.Role() == doc.Image:
			out = append(out, newImage(attrs.String("src"), attrs.String("alt"), attrs.String("title")).WithMarks(marks))
		case keep != "" && attrs.String("html") != "":
			out = append(out, newText(strings.Join(visibleText(keptHTML(n)), " "), marks))
		case keep != "" && keep != doc.Hidden && n.Source() != "":
			out = append(out, newKept(templateTag, strings.Map(plainSpace, n.Source())).WithMarks(marks))
		case n.Label() != "":
			out = append(out, adaptLabelled(n, marks)...)
		case n.Type().IsLeaf() && attrs.String("src") != "": // a player becomes a link to what it plays
			out = append(out, newText(cmp.Or(attrs.String("title"), attrs.String("src")), marks.Add(newLink(attrs.String("src"), ""))))
		case n.Content().Len() > 0: // such as a caption
			space := newText(" ", doc.MarkSet{})
			out = append(append(append(out, space), adaptInline(n.Content()).Nodes()...), space)
		}
	}
	return doc.NewFragment(out...)
}

// adaptLabelled returns the label of a leaf such as a mention. If the leaf is a
// span in HTML, the label stands between those tags, so that it can be read back.
func adaptLabelled(n *doc.Node, marks doc.MarkSet) []*doc.Node {
	label := newText(n.Label(), marks)
	markup := htmldoc.RenderFragment(doc.NewFragment(n.WithMarks(doc.MarkSet{})))
	z := html.NewTokenizer(strings.NewReader(markup))
	z.Next()
	start := z.Token()
	if n.Type().IsOpaque() || start.Data != "span" {
		return []*doc.Node{label}
	}
	tag := strings.NewReplacer("|", "&#124;", "\n", "&#10;", "\r", "&#13;").Replace(start.String())
	marks = marks.Filter(func(m doc.Mark) bool { return m.Type().Role() != doc.Code }) // the tags would be text there
	return []*doc.Node{newKept(htmlTag, tag).WithMarks(marks), label.WithMarks(marks), newKept(htmlTag, "</span>").WithMarks(marks)}
}

// keptHTML returns the markup of a preserved leaf, if a reader sees it.
func keptHTML(n *doc.Node) string {
	if n.Type().Keep() == doc.Hidden {
		return ""
	}
	return n.Source()
}

// paragraphsOf returns the text in some HTML as paragraphs.
func paragraphsOf(markup string) (blocks []*doc.Node) {
	for _, text := range visibleText(markup) {
		blocks = append(blocks, newNode(doc.Paragraph, doc.NewFragment(newText(strings.Join(strings.Fields(text), " "), doc.MarkSet{}))))
	}
	return blocks
}

// visibleText returns the text in some HTML, split wherever a block starts or ends.
func visibleText(markup string) (parts []string) {
	var text strings.Builder
	hidden := false
	for z := html.NewTokenizer(strings.NewReader(markup)); ; {
		kind := z.Next()
		if kind == html.TextToken && !hidden {
			text.Write(z.Text())
		}
		if kind == html.TextToken || kind == html.CommentToken {
			continue
		}
		name, _ := z.TagName()
		hidden = kind == html.StartTagToken && slices.Contains([]string{"script", "style", "noscript", "iframe"}, string(name))
		if (kind == html.ErrorToken || htmlx.IsBlock(string(name)) || string(name) == "br") && text.Len() > 0 {
			parts = append(parts, text.String())
			text.Reset()
		}
		if kind == html.ErrorToken {
			return parts
		}
	}
}
