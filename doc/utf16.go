package doc

import (
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Units returns the length of s in UTF-16 code units, which positions count.
func Units(s string) int {
	n := 0
	for ; len(s) >= 8; s = s[8:] {
		n += wordUnits(word(s))
	}
	for i := range len(s) {
		if s[i] >= 0xF0 {
			n += 2
		} else if utf8.RuneStart(s[i]) {
			n++
		}
	}
	return n
}

// wordUnits returns the units of the characters that start in eight bytes: one for
// each byte but 10xxxxxx, and a second for 1111xxxx.
func wordUnits(w uint64) int {
	if w&highBits == 0 {
		return 8
	}
	return 8 - bits.OnesCount64(w&^(w<<1)&highBits) + bits.OnesCount64(w&(w<<1)&(w<<2)&(w<<3)&highBits)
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
	start := 0
	for ; start+8 <= len(s) && units >= 16; start += 8 {
		units -= wordUnits(word(s[start:]))
	}
	for start > 0 && start < len(s) && !utf8.RuneStart(s[start]) { // that character is counted
		start++
	}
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
