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

func TestRevertMixesNoEncodings(t *testing.T) {
	for _, c := range []struct{ before, now, want string }{ // want is "" for a conflict
		{"caf\xe9 two\n\none\n\nna\xefve\n", "one\n\nnaïve\n", ""},
		{"café two\n\none\n\nnaïve\n", "one\n\nna\xefve\n", ""},
		{"two\n\none\n\nna\xefve\n", "one\n\nnaïve\n", "two\n\none\n\nnaïve\n"},
		{"caf\xe9 two\n\none\n", "one\n\nmore\n", "caf\xe9 two\n\none\n\nmore\n"},
	} {
		store := review.Memory()
		must(open(t, store, "a.md", c.before).Editor().Edit(remove(block("two"))))(t)
		d := open(t, store, "a.md", c.now)
		if err := d.Revert(1); c.want == "" {
			wantErr(t, err, review.ErrConflict)
			wantContent(t, d.Editor(), c.now)
		} else {
			check(t, err)
			wantContent(t, d.Editor(), c.want)
		}
	}
}
