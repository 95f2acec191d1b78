package doc

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Units returns the length of s in UTF-16 code units, which positions count.
func Units(s string) int {
	i := asciiPrefix(s)
	n := i
	for ; i < len(s); i++ {
		switch c := s[i]; {
		case c >= 0xF0:
			n += 2
		case utf8.RuneStart(c):
			n++
		}
	}
	return n
}

// highBits are clear in a word of ASCII.
const highBits = 0x8080808080808080

// asciiPrefix returns the length of some prefix of s that is ASCII: all of s if it is.
func asciiPrefix(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		if word(s[i:])&highBits != 0 {
			return i
		}
	}
	for i < len(s) && s[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// measure returns s as valid UTF-8, and its units.
func measure(s string) (string, int) {
	i := asciiPrefix(s)
	if i == len(s) {
		return s, i
	}
	if !utf8.ValidString(s[i:]) {
		s = strings.ToValidUTF8(s, "\uFFFD")
	}
	return s, i + Units(s[i:])
}

// byteOffset returns where the first units units of s end. If that is inside a
// surrogate pair it returns the start of the pair, and false.
func byteOffset(s string, units int) (int, bool) {
	start := asciiPrefix(s[:min(units, len(s))])
	units -= start
	for i, r := range s[start:] {
		if units < utf16.RuneLen(r) {
			return start + i, units == 0
		}
		units -= utf16.RuneLen(r)
	}
	return len(s), true
}

// word returns the first eight bytes of s, which the compiler reads in one load.
func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
