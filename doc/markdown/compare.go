package markdown

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// A save is checked by parsing its result. That parse seldom equals the document,
// since Markdown cannot store all that a document can, so the two are compared by
// what they mean. These mean the same:
//
//	paragraph("a  b "), paragraph()     paragraph("a b")
//	paragraph(strong("a "), "b")        paragraph(strong("a"), " b")
//	a table with a short row            the same with an empty cell
//
// Blocks are compared here, and their inline content in glyph.go.

// Separators part two blocks that would otherwise run together.
const (
	separator    = "<!-- -->"
	mdxSeparator = "{/* */}"
)

// written returns the children of n that leave a trace in a file, in the order
// that they must have there.
func written(n *doc.Node) []*doc.Node { return writtenOf(n.Content()) }

func writtenOf(siblings doc.Fragment) []*doc.Node {
	return frontMatterFirst(slices.DeleteFunc(siblings.Nodes(), func(n *doc.Node) bool {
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
		isSpace := c.IsText() && !isCode(c) && strings.Trim(c.Text(), " \t\n\v\f\r") == ""
		if !isSpace && c.Role() != doc.HardBreak {
			return false
		}
	}
	return true
}

// sameDocument reports whether got, read from a file, means want.
func sameDocument(want, got *doc.Node) bool {
	s := stretchBetween(want, got)
	_, same := sameBlocks(writtenOf(s.content(want)), writtenOf(s.content(got)))
	return same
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
	case got.Type().Keep() != "":
		return sameKept(want, got)
	case want.Type() != got.Type():
		return false
	case strings.HasPrefix(want.Type().Name(), rawPrefix): // taken out of its raw HTML, whose rules it has
		return sameRaw(newNode(rawHTML, doc.NewFragment(want)), newNode(rawHTML, doc.NewFragment(got)))
	case want.Role() == doc.CodeBlock:
		return sameCode(want, got)
	case !sameAttrs(want, got):
		return false
	case want.Type().InlineContent():
		return sameInline(want.Content(), got.Content())
	case want.Role() == doc.Table:
		return sameTable(want, got)
	}
	_, ok := sameBlocks(written(want), written(got))
	return ok
}

// sameKept is sameBlock where got is a preserved leaf. A paragraph of nothing but
// tags reads as a block of them.
func sameKept(want, got *doc.Node) bool {
	onlyTags := want.Role() == doc.Paragraph && onlyKept(want.Content())
	if want.Type().Keep() == "" && !onlyTags {
		return false
	}
	return withoutSpace(gist(want)) == withoutSpace(got.Source())
}

func sameCode(want, got *doc.Node) bool {
	sameLine := func(a, b string) bool { return a == b || isBlank(a) && isBlank(b) }
	sameLanguage := want.Attrs().String("language") == got.Attrs().String("language")
	return sameLanguage && slices.EqualFunc(codeLines(want), codeLines(got), sameLine)
}

// sameAttrs compares the attributes of two blocks of one type.
func sameAttrs(want, got *doc.Node) bool {
	switch {
	case want.Role() == doc.Blockquote:
		return want.Attrs().String("callout") == got.Attrs().String("callout")
	case is(want, container):
		return withoutSpace(fenceSource(want)) == withoutSpace(fenceSource(got))
	}
	return want.Attrs().Equal(got.Attrs())
}

// fenceSource returns the source of a container, less its title and body.
func fenceSource(n *doc.Node) string {
	return n.Attrs().String("open") + n.Attrs().String("tail") + n.Attrs().String("close")
}

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

// onlyKept reports whether f is nothing but preserved leaves and spaces.
func onlyKept(f doc.Fragment) bool {
	for _, n := range f.All() {
		isSpace := n.IsText() && isBlank(strings.Map(plainSpace, n.Text()))
		if n.Type().Keep() == "" && !isSpace {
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
