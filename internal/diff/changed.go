package diff

import (
	"iter"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
)

// Changed yields the innermost blocks that differ between two documents, as they
// were and as they are. One of the two is nil for a block added or removed.
func Changed(a, b *doc.Node) iter.Seq2[*doc.Node, *doc.Node] {
	return func(yield func(old, now *doc.Node) bool) {
		var inside func(a, b *doc.Node) bool
		inside = func(a, b *doc.Node) bool {
			if a == nil || b == nil || a.Type().InlineContent() || a.Type().IsLeaf() || !a.SameMarkup(b) {
				return yield(a, b)
			}
			for _, p := range Blocks(a.Content(), b.Content()) {
				if x, y := a.Content().At(p.A), b.Content().At(p.B); !x.Equal(y) && !inside(x, y) {
					return false
				}
			}
			return true
		}
		if !a.Equal(b) {
			inside(a, b)
		}
	}
}

// Elide cuts the start and end that a and b share down to about keep bytes each,
// and marks the cuts with "…".
func Elide(a, b string, keep int) (string, string) {
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	if end -= keep; end > 0 {
		for end > 0 && !utf8.RuneStart(a[len(a)-end]) {
			end--
		}
		a, b = a[:len(a)-end]+"…", b[:len(b)-end]+"…"
	}
	if start -= keep; start > 0 {
		for start > 0 && !utf8.RuneStart(a[start]) {
			start--
		}
		a, b = "…"+a[start:], "…"+b[start:]
	}
	return a, b
}
