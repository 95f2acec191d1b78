package htmlx

import "unicode"

// JoinsLines reports whether a line end between two characters reads as nothing,
// and not as a space. That is so in Chinese and Japanese, which have no spaces
// between words, but not in Korean.
// See https://www.w3.org/TR/css-text-3/#line-break-transform.
func JoinsLines(before, after rune) bool { return isUnspaced(before) && isUnspaced(after) }

func isUnspaced(r rune) bool {
	switch {
	case r < 0x2E80:
		return false
	case 0x3000 <= r && r <= 0x30FF: // punctuation and kana
		return true
	case 0xFF01 <= r && r <= 0xFF9F: // full-width and half-width forms
		return true
	}
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo)
}
