package diff

import (
	"hash/fnv"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
)

// InWord reports whether r joins its like into words. Scripts written without
// spaces go by the character.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// Joined reports whether a word runs from the end of a into b.
func Joined(a, b string) bool {
	x, _ := utf8.DecodeLastRuneInString(a)
	y, _ := utf8.DecodeRuneInString(b)
	return InWord(x) && InWord(y)
}

// Split yields the words of text and the single characters between them, each with
// its offset: "it's ok" is "it", "'", "s", " " and "ok".
func Split(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, inWord := 0, false
		for i, r := range text {
			continues := inWord
			inWord = InWord(r)
			if i == 0 || continues && inWord {
				continue
			}
			if !yield(start, text[start:i]) {
				return
			}
			start = i
		}
		if text != "" {
			yield(start, text[start:])
		}
	}
}

// IsWord reports whether a part from [Split] is a word, and not space or punctuation.
func IsWord(part string) bool {
	r, _ := utf8.DecodeRuneInString(part)
	return unicode.IsLetter(r) || unicode.IsNumber(r)
}

// A bag is the distinct words of a block, as sorted hashes. It is never empty.
type bag []uint64

// bagOf returns the words in the first size positions of n. What stands for a leaf,
// such as an image's address, counts as words too, and a link's address as one.
func bagOf(n *doc.Node, size int) bag {
	var words bag
	hash := fnv.New64a()
	add := func(word string) {
		hash.Reset()
		hash.Write([]byte(word))
		words = append(words, hash.Sum64())
	}
	doc.NewFragment(n).Walk(0, min(n.Size(), size), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		text := n.Text()
		if !n.IsText() {
			text = n.Source() + n.Attrs().String("src")
		}
		for offset, part := range Split(text) {
			if pos+offset >= size {
				break
			}
			if IsWord(part) {
				add(part)
			}
		}
		for m := range n.Marks().All() {
			if m.Type().Role() == doc.Link {
				add(m.Attrs().String("href"))
			}
		}
		return true
	})
	if len(words) == 0 {
		return bag{0}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// shared returns how many words a and b have in common.
func (a bag) shared(b bag) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}

// similarity returns the share of the words of a and b that both have, from 0 to 1.
func (a bag) similarity(b bag) float64 { return 2 * float64(a.shared(b)) / float64(len(a)+len(b)) }
