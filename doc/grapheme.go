package doc

import (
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
	return !g.starts[offset]
}
