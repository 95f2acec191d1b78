// Package tokens weighs text by what it costs a model to read.
//
// Clients cut a result at about 25,000 tokens. English takes a token for three or four
// characters, but Japanese one for each, so a cap in characters alone is no cap. Here a
// character of the Latin, Greek, Cyrillic, Hebrew or Arabic script weighs one. Any other
// weighs as many as its bytes in UTF-8: three for an ideograph, and four for an emoji.
package tokens

import "unicode/utf8"

func weight(r rune) int {
	if size := utf8.RuneLen(r); size > 2 {
		return size
	}
	return 1
}

// Weight returns the weight of s.
func Weight(s string) (n int) {
	for _, r := range s {
		n += weight(r)
	}
	return n
}

// Prefix returns the longest start of s that weighs at most max.
func Prefix(s string, max int) string {
	for i, r := range s {
		if max -= weight(r); max < 0 {
			return s[:i]
		}
	}
	return s
}

// Abbreviate is like [Prefix], but adds "…" if it cuts.
func Abbreviate(s string, max int) string {
	if start := Prefix(s, max); len(start) < len(s) {
		return start + "…"
	}
	return s
}
