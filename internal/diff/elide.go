package diff

import "unicode/utf8"

// Elide cuts the start and end that a and b share down to about keep bytes each,
// and marks the cuts with "…".
func Elide(a, b string, keep int) (string, string) {
	head, tail := commonEnds(a, b)
	tail = min(tail, len(a)-head, len(b)-head) - keep
	if tail > 0 {
		for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
			tail--
		}
		a, b = a[:len(a)-tail]+"…", b[:len(b)-tail]+"…"
	}
	head -= keep
	if head > 0 {
		for head > 0 && !utf8.RuneStart(a[head]) {
			head--
		}
		a, b = "…"+a[head:], "…"+b[head:]
	}
	return a, b
}
