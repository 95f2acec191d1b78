package page

import (
	"slices"
	"sort"

	"github.com/stet-engine/stet/doc"
)

// Lines returns a function that tells on which line of the file, from 1, the token at
// a position of the document lies. The function is not safe for concurrent use.
func (s *Source) Lines() func(pos int) int {
	var ends []int // of the lines
	for i := range len(s.src) {
		if s.src[i] == '\n' {
			ends = append(ends, i)
		}
	}
	known := map[*block][]landmark{}
	return func(pos int) int {
		b := s.root.innermost(pos)
		if known[b] == nil {
			known[b] = s.landmarks(b)
		}
		marks := known[b]
		next := sort.Search(len(marks), func(i int) bool { return marks[i].pos > pos })
		before, _ := slices.BinarySearch(ends, marks[max(next-1, 0)].offset)
		return before + 1
	}
}

// innermost returns the deepest block in b that holds the token at pos.
func (b *block) innermost(pos int) *block {
	for {
		next := sort.Search(len(b.kids), func(i int) bool { return b.kids[i].pos-1 > pos })
		if next == 0 {
			return b
		}
		b = b.kids[next-1]
	}
}

// A landmark is a position in the document with its offset in the source.
type landmark struct{ pos, offset int }

// landmarks returns where b starts, and where each piece and each line of its text does.
func (s *Source) landmarks(b *block) []landmark {
	marks := []landmark{{b.pos - 1, b.open.from}}
	if b.line == nil {
		return marks
	}
	mode, pos := flowText, b.pos
	if b.node.Type().KeepsWhitespace() {
		mode = preText
	}
	for _, e := range b.line.events {
		if e.size > 0 {
			marks = append(marks, landmark{pos, e.from})
		}
		for at, inside := e.from, pos; e.kind == textEvent && at < e.to; {
			text, width := nextChar(s.src[at:e.to], mode)
			at, inside = at+width, inside+doc.Units(text)
			if newlines(s.src[at-width:at]) > 0 {
				marks = append(marks, landmark{inside, at})
			}
		}
		pos += int(e.size)
	}
	return marks
}
