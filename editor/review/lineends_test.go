package review_test

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor/review"
)

func TestRevertedBlockTakesThePresentLineEnds(t *testing.T) {
	for name, source := range map[string]string{"a.md": "one\n\n_two_\nlines\n\nthree\n", "a.html": "<p>one</p>\n<P>two\nlines</P>\n<p>three</p>\n"} {
		for _, ends := range [][2]string{{"\n", "\r\n"}, {"\r\n", "\n"}} {
			source, store := strings.ReplaceAll(source, "\n", ends[0]), review.Memory()
			d := open(t, store, name, source)
			must(d.Editor().Edit(remove(block("two"))))(t)
			d = open(t, store, name, strings.ReplaceAll(content(d.Editor()), ends[0], ends[1]))
			check(t, d.Revert(1))
			wantContent(t, d.Editor(), strings.ReplaceAll(source, ends[0], ends[1]))
		}
	}
}
