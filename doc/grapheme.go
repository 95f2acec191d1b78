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
			var cluster string
			cluster, state = firstCluster(rest, state)
			rest = rest[len(cluster):]
		}
	}
	return !g.starts[offset]
}

// firstCluster returns the grapheme cluster that text, which is not empty, starts with. state is -1 at first,
// and then what the last call returned.
func firstCluster(text string, state int) (cluster string, newState int) {
	size := 0
	for size == 0 || inConjunct(text[:size], text[size:]) {
		cluster, _, _, state = uniseg.FirstGraphemeClusterInString(text[size:], state)
		size += len(cluster)
	}
	return text[:size], state
}

// inConjunct reports whether a virama at the end of before joins the consonant that after
// starts with. That is rule GB9c of Unicode 15.1, which package uniseg does not have.
func inConjunct(before, after string) bool {
	const viramas = "\u094D\u09CD\u0ACD\u0B4D\u0C4D\u0D4D"
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, "\u200D"))
	next, _ := utf8.DecodeRuneInString(after)
	sameScript := last>>7 == next>>7 // each has a block of 128
	return last >= 0x900 && sameScript && strings.ContainsRune(viramas, last) && unicode.IsLetter(next)
}
