package diff

import (
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/stet-engine/stet/doc"
)

// A line is inline content as characters. A node other than text is one
// character, beyond Unicode, that equal nodes share.
type line struct {
	chars []rune
	marks []doc.MarkSet
	pos   []int // where each character starts, and then the end
}

func flatten(f doc.Fragment, atoms map[string]rune) line {
	l := line{make([]rune, 0, f.Size()), make([]doc.MarkSet, 0, f.Size()), make([]int, 0, f.Size()+1)}
	for pos, n := range f.From(0) {
		for _, r := range n.Text() {
			l.chars, l.marks, l.pos = append(l.chars, r), append(l.marks, n.Marks()), append(l.pos, pos)
			pos += utf16.RuneLen(r)
		}
		if !n.IsText() {
			key := string(n.WithMarks(doc.MarkSet{}).AppendJSON(nil))
			if atoms[key] == 0 {
				atoms[key] = unicode.MaxRune + 1 + rune(len(atoms))
			}
			l.chars, l.marks, l.pos = append(l.chars, atoms[key]), append(l.marks, n.Marks()), append(l.pos, pos)
		}
	}
	l.pos = append(l.pos, f.Size())
	return l
}

type word struct {
	text string
	char rune
}

// words returns the words and other characters of l, and the index of the
// character at which each starts, and then the end.
func (l line) words() (words []word, starts []int) {
	words, starts = make([]word, 0, len(l.chars)/2+1), make([]int, 0, len(l.chars)/2+2)
	for i := 0; i < len(l.chars); {
		end := i + 1
		for InWord(l.chars[i]) && end < len(l.chars) && InWord(l.chars[end]) {
			end++
		}
		w := word{char: l.chars[i]}
		if end > i+1 {
			w.text = string(l.chars[i:end])
		}
		words, starts, i = append(words, w), append(starts, i), end
	}
	return words, append(starts, len(l.chars))
}

// byWords returns the hunks between a and b, in characters.
func byWords(a, b doc.Fragment) (x, y line, hunks []Hunk) {
	atoms := map[string]rune{}
	x, y = flatten(a, atoms), flatten(b, atoms)
	xWords, xStarts := x.words()
	yWords, yStarts := y.words()
	return x, y, translate(Keys(xWords, yWords), xStarts, yStarts)
}

func translate(hunks []Hunk, a, b []int) []Hunk {
	for i, h := range hunks {
		hunks[i] = Hunk{a[h.A0], a[h.A1], b[h.B0], b[h.B1]}
	}
	return hunks
}

// Words returns the whole words and atoms that differ between two runs of
// inline content, as positions in them. It ignores marks.
func Words(a, b doc.Fragment) []Hunk {
	x, y, hunks := byWords(a, b)
	return translate(hunks, x.pos, y.pos)
}

// Inline is like [Words], but trims each hunk to the characters that differ.
//
// An insertion or deletion can often be placed in several ways: " b" after "a",
// or "b " before "c". It goes where the text around it keeps its marks.
func Inline(a, b doc.Fragment) []Hunk { return inline(a, b, 0, nil) }

// inline is [Inline], but of the best places it prefers one in hints: sorted positions
// at which edits are known to have been made, where a begins at start.
func inline(a, b doc.Fragment, start int, hints []int) []Hunk {
	x, y, hunks := byWords(a, b)
	for i, h := range hunks {
		hunks[i] = trim(x.chars, y.chars, h)
	}
	// remarked is 2 if a character's marks would have to change, which outweighs a hint.
	remarked := func(i, j int) int {
		if x.marks[i].Equal(y.marks[j]) {
			return 0
		}
		return 2
	}
	for i, h := range hunks {
		if h.A0 < h.A1 && h.B0 < h.B1 {
			continue
		}
		lo, hi := 0, len(x.chars) // a moved hunk must not meet its neighbours
		if i > 0 {
			lo = hunks[i-1].A1 + 1
		}
		if i+1 < len(hunks) {
			hi = hunks[i+1].A0 - 1
		}
		least := 1
		consider := func(h Hunk, cost int) {
			if _, hinted := slices.BinarySearch(hints, start+x.pos[h.A0]); hinted {
				cost--
			}
			if cost < least {
				hunks[i], least = h, cost
			}
		}
		consider(h, 0)
		for at, cost := h, 0; at.A0 > lo && x.chars[at.A1-1] == y.chars[at.B1-1]; {
			at = Hunk{at.A0 - 1, at.A1 - 1, at.B0 - 1, at.B1 - 1}
			cost += remarked(at.A1, at.B1) - remarked(at.A0, at.B0)
			consider(at, cost)
		}
		for at, cost := h, 0; at.A1 < hi && x.chars[at.A0] == y.chars[at.B0]; {
			cost += remarked(at.A0, at.B0) - remarked(at.A1, at.B1)
			at = Hunk{at.A0 + 1, at.A1 + 1, at.B0 + 1, at.B1 + 1}
			consider(at, cost)
		}
	}
	return translate(hunks, x.pos, y.pos)
}
