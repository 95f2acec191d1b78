// Package prefilter tells from a file's bytes that a search cannot match in it, which
// spares parsing it.
//
// Markup can stand anywhere in what a reader sees as one word: "Acme" may be spelled
// "Ac**me**" or "[Ac](/x)me". But markup begins and ends with something that is not a
// letter or digit. So the query's letters must occur in the file in order, and each gap
// among them must begin and end with such a byte.
//
// That is a small automaton, which is run in the bits of one word (the Shift-And
// algorithm). Bit i says that the first i+1 letters have been seen. A letter shifts
// the bits. Any other byte starts a gap, after which every state reached so far goes on.
package prefilter

import (
	"bytes"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Filter is made for one query.
type Filter struct {
	letter [256]uint64 // the places in the query at which a byte can stand
	gap    [256]uint64 // all ones for a byte that can begin or end a gap
	last   uint64      // 0 if the query has nothing to go by
}

// New returns the filter for a search for text, in any case and any similar spelling.
func New(text string) *Filter {
	f := new(Filter)
	for c := range f.gap {
		if !isAlnum(byte(c)) {
			f.gap[c] = ^uint64(0)
		}
	}
	for i, c := range key(text) {
		f.last = 1 << i
		f.letter[c] |= f.last
		f.letter[unicode.ToUpper(rune(c))] |= f.last
		if c == 'i' || c == 'k' || c == 's' { // as İ, ı, the kelvin sign and ſ, in any encoding
			for high := utf8.RuneSelf; high < len(f.letter); high++ {
				f.letter[high] |= f.last
			}
		}
	}
	return f
}

// key returns the letters and digits, in lower case, of the stretch of ASCII in text that has most.
func key(text string) []byte {
	var best, stretch []byte
	for _, r := range text + "\uFFFD" {
		if r < utf8.RuneSelf {
			if isAlnum(byte(r)) {
				stretch = append(stretch, byte(unicode.ToLower(r)))
			}
			continue
		}
		if unicode.IsMark(r) && len(stretch) > 0 { // the file may have both as one character
			stretch = stretch[:len(stretch)-1]
		}
		if len(stretch) > len(best) {
			best = stretch
		}
		stretch = nil
	}
	return best[:min(len(best), 64)]
}

func isAlnum(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// MayMatch is true for every HTML or Markdown file in whose text the search matches.
func (f *Filter) MayMatch(data []byte) bool {
	if f.last == 0 {
		return true
	}
	var now, reached uint64
	for _, c := range data {
		gap := f.gap[c]
		now = (now<<1|1)&f.letter[c] | (now|reached)&gap
		reached |= now & (gap | f.last)
	}
	const escape = 0x1b // by which ISO-2022-JP shifts, with a letter at the end
	return reached&f.last != 0 || bytes.IndexByte(data, escape) >= 0 || hidesLetters(data)
}

// hidesLetters reports whether data has a character reference that stands for a letter,
// or that has no semicolon to end it.
func hidesLetters(data []byte) bool {
	for {
		i := bytes.IndexByte(data, '&')
		if i < 0 {
			return false
		}
		data = data[i:]
		end := 1
		for end < len(data) && (isAlnum(data[end]) || data[end] == '#') {
			end++
		}
		if end < len(data) && data[end] == ';' {
			end++
		}
		spelled := string(data[:end])
		if meant := html.UnescapeString(spelled); meant != spelled && strings.ContainsFunc(meant, readsAsASCII) {
			return true
		}
		data = data[end:]
	}
}

func readsAsASCII(r rune) bool {
	r = unicode.ToLower(unicode.ToUpper(r))
	return r < utf8.RuneSelf && isAlnum(byte(r))
}
