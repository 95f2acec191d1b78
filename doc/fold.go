package doc

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const softHyphen = '\u00AD'

// plainRune returns the straight quote or plain space that r stands for, or r.
func plainRune(r rune) rune {
	switch {
	case '‘' <= r && r <= '‛':
		return '\''
	case '“' <= r && r <= '‟':
		return '"'
	case r == '\u00A0' || r >= '\u1680' && r <= '\u3000' && unicode.Is(unicode.Zs, r):
		return ' '
	}
	return r
}

func lowerRune(r rune) rune {
	if !unicode.IsLetter(r) {
		return r
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

// appendFolded appends the spelling that s shares with all similar text.
func appendFolded(b []byte, s string, ignoreCase bool) []byte {
	if asciiPrefix(s) < len(s) {
		s = norm.NFD.String(s)
	}
	for _, r := range s {
		if ignoreCase {
			r = lowerRune(r)
		}
		if r != softHyphen {
			b = utf8.AppendRune(b, plainRune(r))
		}
	}
	return b
}

// A coarsener gives text a spelling that is coarser than any search's: folded, in
// lower case, and without combining marks. It treats each character on its own, so
// text that matches a query in any way contains the query's coarse form.
type coarsener struct {
	// known has what some characters came to, by their low bits. A text has few.
	known *[256]struct{ from, to rune }
}

// caseBit makes an ASCII letter lower case. That it also merges some signs does no harm.
const caseBit = 0x20

// append appends the coarse form of s.
func (c *coarsener) append(b []byte, s string) []byte {
	for len(s) > 0 {
		for ; len(s) >= 8 && word(s)&highBits == 0; s = s[8:] {
			b = binary.LittleEndian.AppendUint64(b, word(s)|caseBit*0x0101010101010101)
		}
		for ; len(s) > 0 && s[0] < utf8.RuneSelf; s = s[1:] {
			b = append(b, s[0]|caseBit)
		}
		if len(s) > 0 {
			r, size := utf8.DecodeRuneInString(s)
			b, s = c.appendRune(b, r, s[:size]), s[size:]
		}
	}
	return b
}

// appendRune appends the coarse form of r, which is spelled s and is not ASCII.
func (c *coarsener) appendRune(b []byte, r rune, s string) []byte {
	if c.known == nil {
		c.known = new([256]struct{ from, to rune })
	}
	known := &c.known[byte(r)]
	if known.from == r {
		return utf8.AppendRune(b, known.to)
	}
	start, props := len(b), norm.NFD.PropertiesString(s)
	switch parts, plain := props.Decomposition(), plainRune(lowerRune(r)); {
	case parts != nil:
		b = c.append(b, string(parts))
	case unicode.Is(unicode.Hangul, r):
		b = norm.NFD.AppendString(b, s)
	case plain < utf8.RuneSelf:
		b = append(b, byte(plain)|caseBit)
	case props.CCC() == 0 && r != softHyphen && r != '\u034F': // normalizing can insert U+034F
		b = utf8.AppendRune(b, plain)
	}
	if to, size := utf8.DecodeRune(b[start:]); size > 0 && start+size == len(b) {
		known.from, known.to = r, to
	}
	return b
}
