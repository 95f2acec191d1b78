package markdown

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// This file tells on which line of a file a position of its document lies.

func (s fileSource) Lines() func(pos int) int {
	f := &lineFinder{Source: s.Source, wraps: map[*block][]int{}, raw: map[*block]func(int) int{}}
	return func(pos int) int { return f.find(pos) + 1 }
}

type lineFinder struct {
	*Source
	reader *inlineReader    // made on first use
	wraps  map[*block][]int // the offsets in a block's content at which its later lines start
	raw    map[*block]func(int) int
}

// find returns the line of pos, from 0.
func (f *lineFinder) find(pos int) int {
	b, offset := f.root.innermost(pos)
	if len(b.lines) == 0 || offset < 0 {
		return b.first
	}
	first := f.lineAt(b.lines[0].Start)
	if b.raw != nil {
		return first + f.inRaw(b, offset)
	}
	if len(b.lines) == 1 || !b.node.Type().InlineContent() {
		return first
	}
	wraps, known := f.wraps[b]
	if !known {
		wraps = f.wrapsOf(b)
		f.wraps[b] = wraps
	}
	later, _ := slices.BinarySearch(wraps, offset+1)
	return first + later
}

// inRaw returns the line of an offset in a block of raw HTML, from 0 at the block's first.
func (f *lineFinder) inRaw(b *block, offset int) int {
	if f.raw[b] == nil {
		f.raw[b] = b.raw.source.Lines()
	}
	added := b.node.Content().Size() - b.raw.source.Doc().Content().Size() // its opening_tag
	return f.raw[b](max(offset-added, 0)) - 1
}

// innermost returns the deepest block in b that holds the token at an offset in b's
// content, and the offset in that block's content: -1 if the token opens it.
func (b *block) innermost(offset int) (*block, int) {
	for offset >= 0 && offset < b.node.Content().Size() {
		i, start := b.node.Content().Find(offset)
		if i >= len(b.kids) {
			break
		}
		b, offset = b.kids[i], offset-start-1
	}
	return b, offset
}

// wrapsOf returns the offsets in the textblock b at which its lines but the first start.
func (f *lineFinder) wrapsOf(b *block) (wraps []int) {
	offset := 0
	pass := func(text string) {
		for line := range strings.Lines(text) {
			offset += doc.Units(line)
			if strings.HasSuffix(line, "\n") {
				wraps = append(wraps, offset)
			}
		}
	}
	if b.node.Role() == doc.CodeBlock {
		pass(b.node.Content().PlainText())
		return wraps
	}
	if f.reader == nil {
		f.reader = newInlineReader(f.environment, newBudget(f.text, f.limits))
	}
	src := f.join(b.lines)
	for _, t := range f.reader.read(src, inProse) {
		switch t.kind {
		case literal:
			pass(t.text)
			continue
		case spelled:
			offset += doc.Units(t.text)
		case atom:
			offset += t.node.Size()
		}
		for range strings.Count(src[t.start:t.end], "\n") {
			wraps = append(wraps, offset)
		}
	}
	return wraps
}
