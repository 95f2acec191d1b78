package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
)

// A glyph is a character or leaf, with the formatting that shows on it. A space
// outside code has none.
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
	auto        bool // it follows from the text, as that of a bare URL does
}

// sameInline reports whether got, read from a file, means want.
func sameInline(want, got doc.Fragment) bool {
	return want.Equal(got) || slices.EqualFunc(glyphs(want), glyphs(got), sameGlyph)
}

func sameGlyph(want, got glyph) bool {
	want.address.auto = false
	if got.address.auto { // a URL is a link to itself, whether that was meant or not
		want.address = got.address
	}
	return want == got
}

// glyphs returns what a reader sees of f. A run of spaces is one, and there are
// none at the edges of a line.
func glyphs(f doc.Fragment) []glyph {
	out := make(glyphList, 0, f.Size())
	for _, n := range partCode(f).All() {
		g := glyphFor(n)
		switch {
		case n.IsText():
			out.addText(n.Text(), g)
		case is(n, blockSuffix):
		case is(n, footnoteMark): // it is text once its footnote is gone
			g.code = false
			out.addText(n.Source(), g)
		case n.Role() == doc.HardBreak:
			out.trim(" ")
			out = append(out, glyph{r: '\n'})
		case n.Role() == doc.Image:
			attrs := n.Attrs()
			g.code = false
			g.leaf = attrs.String("src") + "\x00" + withoutSpace(attrs.String("alt")) + "\x00" + attrs.String("title")
			out = append(out, g)
		default:
			out = append(out, glyph{leaf: withoutSpace(strings.ReplaceAll(n.Source(), `\|`, "|"))})
		}
	}
	out.trim(" \n")
	return out
}

// partCode returns f with no code mark on a space at which two code spans meet, as
// they do when a link ends inside code. "[`a`](/b)` c`" and "[`a`](/b) `c`" look alike.
func partCode(f doc.Fragment) doc.Fragment {
	var nodes []*doc.Node // nil until something changes
	for i, n := range f.All() {
		meetsBefore, meetsAfter := isCode(n) && isCode(f.At(i-1)), isCode(n) && isCode(f.At(i+1))
		if !meetsBefore && !meetsAfter {
			if nodes != nil {
				nodes = append(nodes, n)
			}
			continue
		}
		if nodes == nil {
			nodes = f.Nodes()[:i]
		}
		var before, after string
		text := strings.Map(plainSpace, n.Text())
		if meetsBefore && strings.HasPrefix(text, " ") && !isBlank(text) {
			before, text = " ", text[1:]
		}
		if meetsAfter && strings.HasSuffix(text, " ") && !isBlank(text) {
			text, after = text[:len(text)-1], " "
		}
		plain := n.Marks().Filter(func(m doc.Mark) bool { return m.Type().Role() != doc.Code })
		nodes = append(nodes, newText(before, plain), newText(text, n.Marks()), newText(after, plain))
	}
	if nodes == nil {
		return f
	}
	return doc.NewFragment(nodes...)
}

// isCode reports whether n, which may be nil, is text in a code span.
func isCode(n *doc.Node) bool {
	if n == nil || !n.IsText() {
		return false
	}
	_, found := markFor(n.Marks(), doc.Code)
	return found
}

type glyphList []glyph

// addText adds the characters of text, with the formatting of g.
func (l *glyphList) addText(text string, g glyph) {
	for _, r := range readable(text) {
		g.r = plainSpace(r)
		switch {
		case g.code || !unicode.IsSpace(g.r):
			*l = append(*l, g)
		case g.r != ' ':
			*l = append(*l, glyph{r: r})
		case len(*l) > 0 && !l.endsWith(" \n"):
			*l = append(*l, glyph{r: ' '})
		}
	}
}

// endsWith reports whether the last glyph is one of spaces, outside code.
func (l *glyphList) endsWith(spaces string) bool {
	if len(*l) == 0 {
		return false
	}
	last := &(*l)[len(*l)-1]
	return !last.code && strings.ContainsRune(spaces, last.r)
}

func (l *glyphList) trim(spaces string) {
	for l.endsWith(spaces) {
		*l = (*l)[:len(*l)-1]
	}
}

// glyphFor returns a glyph with the formatting of n.
func glyphFor(n *doc.Node) (g glyph) {
	var spans []string
	for m := range n.Marks().All() {
		switch m.Type().Role() {
		case doc.Strong:
			g.strong = true
		case doc.Emphasis:
			g.em = true
		case doc.Strike:
			g.strike = true
		case doc.Code:
			g.code = true
		case doc.Link:
			g.address = addressOf(m, n)
		default:
			open, close := spanDelimiters(m)
			spans = append(spans, withoutSpace(open+close))
		}
	}
	slices.Sort(spans)
	g.spans = strings.Join(spans, "")
	return g
}

// addressOf returns the address of link, which is a mark of n.
func addressOf(link doc.Mark, n *doc.Node) address {
	a := address{href: link.Attrs().String("href"), title: link.Attrs().String("title"), linked: true}
	scheme, endsWithText := strings.CutSuffix(a.href, n.Text())
	if n.IsText() && endsWithText && a.title == "" {
		a.auto = scheme == "" || scheme == "http://" || scheme == "mailto:"
	}
	return a
}
