package doc

import (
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

// appendCoarse appends a spelling of s that is coarser than any search's: folded,
// in lower case, and without combining marks. It treats each character on its
// own, so text that matches a query in any way contains the query's coarse form.
func appendCoarse(b []byte, s string) []byte {
	for i := 0; i < len(s); {
		if c := s[i]; c < utf8.RuneSelf {
			if 'A' <= c && c <= 'Z' {
				c += 'a' - 'A'
			}
			b, i = append(b, c), i+1
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		props := norm.NFD.PropertiesString(s[i:])
		switch parts := props.Decomposition(); {
		case parts != nil:
			b = appendCoarse(b, string(parts))
		case unicode.Is(unicode.Hangul, r):
			b = norm.NFD.AppendString(b, s[i:i+size])
		case props.CCC() == 0 && r != softHyphen && r != '\u034F': // normalizing can insert U+034F
			b = utf8.AppendRune(b, plainRune(lowerRune(r)))
		}
		i += size
	}
	return b
}
