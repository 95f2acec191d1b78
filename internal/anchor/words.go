package anchor

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stet-engine/stet/internal/diff"
)

// inWord reports whether r joins its like into words. Scripts written without
// spaces go by the character.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// joined reports whether a word runs from the end of a into b.
func joined(a, b string) bool {
	x, _ := utf8.DecodeLastRuneInString(a)
	y, _ := utf8.DecodeRuneInString(b)
	return inWord(x) && inWord(y)
}

func startsWord(r rune) bool { return unicode.In(r, unicode.L, unicode.N) }

func hasWord(text string) bool { return strings.ContainsFunc(text, startsWord) }

// A word is one of a text, with its offset there.
type word struct {
	text string
	at   int
}

func (w word) end() int { return w.at + len(w.text) }

// words returns the words of text, without the spaces and punctuation between them.
func words(text string) []word {
	var list []word
	for at, r := range text {
		end := at + utf8.RuneLen(r)
		switch last := len(list) - 1; {
		case last >= 0 && list[last].end() == at && joined(list[last].text, text[at:]):
			list[last].text = text[list[last].at:end]
		case startsWord(r):
			list = append(list, word{text[at:end], at})
		}
	}
	return list
}

// align yields the indexes in a and in b of each word that both have, in the same order.
func align(a, b []word) iter.Seq2[int, int] {
	texts := func(list []word) []string {
		out := make([]string, len(list))
		for i, w := range list {
			out[i] = w.text
		}
		return out
	}
	return func(yield func(int, int) bool) {
		i, j := 0, 0
		end := diff.Hunk{A0: len(a)}
		for _, h := range append(diff.Keys(texts(a), texts(b)), end) {
			for ; i < h.A0; i, j = i+1, j+1 {
				if !yield(i, j) {
					return
				}
			}
			i, j = h.A1, h.B1
		}
	}
}

// common returns those words of b that a has too.
func common(a, b []word) []word {
	var kept []word
	for _, j := range align(a, b) {
		kept = append(kept, b[j])
	}
	return kept
}

func shared(a, b []word) int { return len(common(a, b)) }

// likeness returns the percentage of the words of a and b that are common to both.
func likeness(a, b []word) int { return 200 * shared(a, b) / max(len(a)+len(b), 1) }
