package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
)

// Separators part two blocks that would otherwise run together.
const (
	separator    = "<!-- -->"
	mdxSeparator = "{/* */}"
)

// written returns the children of n that leave a trace in a file, in the order
// that they must have there.
func written(n *doc.Node) []*doc.Node {
	return frontMatterFirst(slices.DeleteFunc(n.Content().Nodes(), func(n *doc.Node) bool {
		return isEmptyParagraph(n) || n.Source() == separator || n.Source() == mdxSeparator
	}))
}

func frontMatterFirst(blocks []*doc.Node) []*doc.Node {
	if i := slices.IndexFunc(blocks, func(n *doc.Node) bool { return is(n, frontMatter) }); i > 0 {
		n := blocks[i]
		copy(blocks[1:], blocks[:i])
		blocks[0] = n
	}
	return blocks
}

func isEmptyParagraph(n *doc.Node) bool {
	if n.Role() != doc.Paragraph {
		return false
	}
	for _, c := range n.Content().All() {
		if _, code := markFor(c.Marks(), doc.Code); c.Role() != doc.HardBreak && (!c.IsText() || code || strings.Trim(c.Text(), " \t\n\v\f\r") != "") {
			return false
		}
	}
	return true
}

// sameBlocks reports whether got, read from a file, means want. If not, at is
// the index of the first block that differs.
func sameBlocks(want, got []*doc.Node) (at int, ok bool) {
	for at < len(want) && at < len(got) && sameBlock(want[at], got[at]) {
		at++
	}
	return at, at == len(want) && at == len(got)
}

func sameBlock(want, got *doc.Node) bool {
	switch {
	case want.Equal(got):
		return true
	case want.Attached() != got.Attached() && want.Type().Keep() != "":
		return false
	case is(want, rawHTML) || is(got, rawHTML):
		return sameRaw(want, got)
	case got.Type().Keep() != "": // a paragraph of nothing but tags is a block of them
		return (want.Type().Keep() != "" || want.Role() == doc.Paragraph && onlyKept(want.Content())) &&
			withoutSpace(gist(want)) == withoutSpace(got.Source())
	case want.Type() != got.Type():
		return false
	case want.Role() == doc.CodeBlock:
		return want.Attrs().String("language") == got.Attrs().String("language") &&
			slices.EqualFunc(codeLines(want), codeLines(got), func(a, b string) bool { return a == b || isBlank(a) && isBlank(b) })
	case want.Role() == doc.Blockquote && want.Attrs().String("callout") == got.Attrs().String("callout"):
	case is(want, container) && withoutSpace(fenceSource(want)) == withoutSpace(fenceSource(got)):
	case !want.Attrs().Equal(got.Attrs()):
		return false
	case want.Type().InlineContent():
		return sameInline(want.Content(), got.Content())
	case want.Role() == doc.Table:
		return sameTable(want, got)
	}
	_, ok := sameBlocks(written(want), written(got))
	return ok
}

// fenceSource returns the source of a container, less its title and body.
func fenceSource(n *doc.Node) string {
	return n.Attrs().String("open") + n.Attrs().String("tail") + n.Attrs().String("close")
}

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

// onlyKept reports whether f is nothing but preserved leaves and spaces.
func onlyKept(f doc.Fragment) bool {
	for _, n := range f.All() {
		if n.Type().Keep() == "" && (!n.IsText() || !isBlank(strings.Map(plainSpace, n.Text()))) {
			return false
		}
	}
	return true
}

func codeLines(n *doc.Node) []string {
	if n.Content().Len() == 0 {
		return nil
	}
	return strings.Split(readable(unixLines(n.Content().First().Text())), "\n")
}

// sameTable ignores which cells are headers, since the first row always is.
func sameTable(want, got *doc.Node) bool {
	aligns := columnAligns(want)
	if want.Content().Len() != got.Content().Len() || !slices.Equal(aligns, columnAligns(got)) {
		return false
	}
	for i, row := range want.Content().All() {
		other := got.Content().At(i)
		for column := range aligns {
			if !sameInline(cellContent(row, column), cellContent(other, column)) {
				return false
			}
		}
	}
	return true
}

// cellContent returns the inline content in a column of row, which may be too short.
func cellContent(row *doc.Node, column int) doc.Fragment {
	if cell := row.Content().At(column); cell != nil {
		return cell.Content().First().Content()
	}
	return doc.Fragment{}
}

// columnAligns returns the alignment of each column: the first that a cell in it has.
func columnAligns(table *doc.Node) []string {
	var aligns []string
	for _, row := range table.Content().All() {
		for i, cell := range row.Content().All() {
			if i == len(aligns) {
				aligns = append(aligns, "")
			}
			if aligns[i] == "" {
				aligns[i] = cell.Attrs().String("align")
			}
		}
	}
	return aligns
}

// A glyph is a character or leaf, with the formatting that shows on it.
type glyph struct {
	r                        rune
	leaf                     string
	strong, em, strike, code bool
	address                  address
	spans                    string // the delimiters of the spans around it, sorted
}

type address struct {
	href, title string
	linked      bool
	auto        bool // it follows from the text
}

// sameInline reports whether got, read from a file, means want.
func sameInline(want, got doc.Fragment) bool {
	return want.Equal(got) || slices.EqualFunc(glyphs(want), glyphs(got), func(a, b glyph) bool {
		if a.address.auto = false; b.address.auto {
			a.address = b.address
		}
		return a == b
	})
}

func glyphs(f doc.Fragment) []glyph {
	space, newline := glyph{r: ' '}, glyph{r: '\n'}
	out := make([]glyph, 0, f.Size())
	for _, n := range f.All() {
		g, text := glyphFor(n), n.Text()
		switch source := n.Source(); {
		case n.IsText(), is(n, blockSuffix):
		case is(n, footnoteMark): // it is text once its footnote is gone
			text, g.code = source, false
		case n.Role() == doc.HardBreak:
			if len(out) > 0 && out[len(out)-1] == space {
				out = out[:len(out)-1]
			}
			out = append(out, newline)
		case n.Role() == doc.Image:
			attrs := n.Attrs()
			g.leaf, g.code = attrs.String("src")+"\x00"+withoutSpace(attrs.String("alt"))+"\x00"+attrs.String("title"), false
			out = append(out, g)
		default:
			out = append(out, glyph{leaf: withoutSpace(strings.ReplaceAll(source, `\|`, "|"))})
		}
		for _, r := range readable(text) {
			switch g.r = plainSpace(r); {
			case g.code || !unicode.IsSpace(g.r):
				out = append(out, g)
			case g.r != ' ':
				out = append(out, glyph{r: r})
			case len(out) > 0 && out[len(out)-1] != space && out[len(out)-1] != newline:
				out = append(out, space)
			}
		}
	}
	for len(out) > 0 && (out[len(out)-1] == space || out[len(out)-1] == newline) {
		out = out[:len(out)-1]
	}
	return out
}

// glyphFor returns a glyph with the formatting of n.
func glyphFor(n *doc.Node) glyph {
	has := func(role doc.Role) bool {
		_, ok := markFor(n.Marks(), role)
		return ok
	}
	g := glyph{strong: has(doc.Strong), em: has(doc.Emphasis), strike: has(doc.Strike), code: has(doc.Code)}
	var spans []string
	for m := range n.Marks().All() {
		if isSpan(m) {
			open, close := spanDelimiters(m)
			spans = append(spans, withoutSpace(open+close))
		}
	}
	slices.Sort(spans)
	g.spans = strings.Join(spans, "")
	if m, ok := markFor(n.Marks(), doc.Link); ok {
		href, title := m.Attrs().String("href"), m.Attrs().String("title")
		prefix, ok := strings.CutSuffix(href, n.Text())
		g.address = address{href, title, true, ok && n.IsText() && title == "" && (prefix == "" || prefix == "http://" || prefix == "mailto:")}
	}
	return g
}
