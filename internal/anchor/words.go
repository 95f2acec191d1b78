package anchor

import (
	"iter"

	"github.com/stet-engine/stet/internal/diff"
)

func hasWord(text string) bool {
	for _, part := range diff.Split(text) {
		if diff.IsWord(part) {
			return true
		}
	}
	return false
}

// A word is one of a text, with its offset there.
type word struct {
	text string
	at   int
}

func (w word) end() int { return w.at + len(w.text) }

// words returns the words of text, without the spaces and punctuation between them.
func words(text string) []word {
	var list []word
	for at, part := range diff.Split(text) {
		if diff.IsWord(part) {
			list = append(list, word{part, at})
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
