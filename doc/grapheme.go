package doc

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// graphemes tells where the grapheme clusters of a text start.
type graphemes struct {
	text   string
	starts []bool // by offset; made on first need
}

// splits reports whether an offset lies inside a cluster.
func (g *graphemes) splits(offset int) bool {
	if offset == 0 || offset == len(g.text) {
		return false
	}
	before, after := g.text[offset-1], g.text[offset]
	if before < utf8.RuneSelf && after < utf8.RuneSelf {
		return before == '\r' && after == '\n'
	}
	if g.starts == nil {
		g.starts = make([]bool, len(g.text))
		for rest, state := g.text, -1; rest != ""; {
			g.starts[len(g.text)-len(rest)] = true
			_, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
		}
	}
	return !g.starts[offset] || inConjunct(g.text[:offset], g.text[offset:])
}

// inConjunct reports whether a virama at the end of before joins the consonant that after
// starts with. That is rule GB9c of Unicode 15.1, which package uniseg does not have.
func inConjunct(before, after string) bool {
	const viramas = "\u094D\u09CD\u0ACD\u0B4D\u0C4D\u0D4D"
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, "\u200D"))
	next, _ := utf8.DecodeRuneInString(after)
	sameScript := last>>7 == next>>7 // each has a block of 128
	return strings.ContainsRune(viramas, last) && sameScript && unicode.IsLetter(next)
}
