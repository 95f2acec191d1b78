package review

import (
	"unicode"
	"unicode/utf8"
)

// enough is the length in bytes of a passage that is not there by chance.
const enough = 24

// inWord reports whether r joins its like into words. Scripts written without
// spaces go by the character.
func inWord(r rune) bool {
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// joined reports whether a word runs from the end of a into b.
func joined(a, b string) bool {
	x, _ := utf8.DecodeLastRuneInString(a)
	y, _ := utf8.DecodeRuneInString(b)
	return inWord(x) && inWord(y)
}
