package markdown

// This file saves an agent's Markdown as the agent spelled it.
//
// A block of a passage is known by its pointer, as an untouched block of the file is.
// The writer copies its lines, with the prefixes of the place that it has now.
//
// Inline content has no such identity, since text nodes are cut and joined. So a made-up
// word stands in for it while its block is spelled, and is then replaced by its source:
//
//	the passage   see [the map][m]
//	spelled       > For the way, Qx1f0aQ.
//	filled in     > For the way, see [the map][m].
//
// As in any save, the result must read back as the document. If it does not, as when
// a written list would join the one above it, less is copied and more is spelled anew.

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// verbatim is the text that one try at a save copies from passages. The zero value has none.
type verbatim struct {
	blocks map[*doc.Node]passageBlock
	cells  map[*doc.Node]passageBlock // by the first node of their content
	words  []string                   // each stand-in, and then the source that it stands for
}

type passageBlock struct {
	*block
	in *passage
}

func (s fileSource) SaveWritten(cur *doc.Node, steps []mapping.Map, written []format.Written) (format.Native, bool, error) {
	var first error
	for try, copies := range []func(*doc.Node) bool{
		func(*doc.Node) bool { return true },
		isLeaf,
		func(n *doc.Node) bool { return n.Role() == doc.CodeBlock }, // nothing else holds a fence's options
	} {
		v, standIn, standInSteps := blocksOf(written, copies), cur, steps
		if try == 0 {
			var m mapping.Map
			standIn, m = v.standInForInline(cur, written)
			standInSteps = append(slices.Clip(steps), m)
		}
		saved, respelled, err := s.save(cur, draft{doc: standIn, steps: standInSteps, verbatim: v, mayRepeat: true})
		if err == nil {
			return fileSource{saved}, respelled || try > 0, nil
		}
		if _, banned := errors.AsType[*banError](err); banned {
			return nil, false, fmt.Errorf("%w: %w", format.ErrActive, err)
		}
		if first == nil {
			first = err
		}
	}
	return nil, false, first
}

// repeatedIn returns the template tags in the code of saved that are live somewhere in s.
func (s *Source) repeatedIn(saved *tree) []liveMatch {
	tags := saved.tagsInCode(s.habits().spelling)
	if len(tags) == 0 {
		return nil
	}
	owners := map[string]bool{}
	for _, m := range s.live() {
		owners[m.Text] = owners[m.Text] || m.Kind == format.Active && !m.Dormant
	}
	return slices.DeleteFunc(tags, func(m liveMatch) bool { return !owners[m.text] })
}

// blocksOf returns the blocks of the written passages for which copies holds.
func blocksOf(written []format.Written, copies func(*doc.Node) bool) verbatim {
	v := verbatim{blocks: map[*doc.Node]passageBlock{}, cells: map[*doc.Node]passageBlock{}}
	for _, w := range written {
		p := w.Passage.(*passage)
		p.root.walk(func(b *block) {
			switch {
			case !copies(b.node):
			case b.hasOwnLines():
				v.blocks[b.node] = passageBlock{b, p}
			case b.node.Role() == doc.TableRow:
				for _, cell := range b.kids {
					v.cells[cell.inline().First()] = passageBlock{cell, p}
				}
			}
		})
	}
	return v
}

// standInForInline returns cur with a word in place of the inline content of each passage,
// and the map of that change. Plain words are left to the speller, which keeps the
// wrapping of those that stay.
func (v *verbatim) standInForInline(cur *doc.Node, written []format.Written) (*doc.Node, mapping.Map) {
	type standIn struct {
		mapping.Range
		word *doc.Node
	}
	var list []standIn
	for _, w := range written {
		p := w.Passage.(*passage)
		if p.inline == "" || p.Plain() {
			continue
		}
		word := "Qx" + rand.Text()[:12] + "Q"
		v.words = append(v.words, word, p.inline)
		for _, r := range w.Inline {
			if marks, ok := p.marksAround(cur, r); ok {
				list = append(list, standIn{r, newText(word, marks)})
			}
		}
	}
	slices.SortFunc(list, func(a, b standIn) int { return b.From - a.From })
	var spans []mapping.Span
	for _, s := range list {
		if len(spans) > 0 && s.To > spans[len(spans)-1].Start {
			continue
		}
		if d, err := cur.Replace(s.From, s.To, doc.Slice{Content: doc.NewFragment(s.word)}); err == nil {
			cur = d
			spans = append(spans, mapping.Span{Start: s.From, OldSize: s.To - s.From, NewSize: s.word.Size()})
		}
	}
	slices.Reverse(spans)
	return cur, mapping.NewMap(spans...)
}

// marksAround returns the marks that the inline content of p has taken on in a range of d.
// It reports false if the range holds something else, or if its source would not do there.
func (p *passage) marksAround(d *doc.Node, r mapping.Range) (around doc.MarkSet, ok bool) {
	own := p.content.First()
	for !own.Type().InlineContent() {
		own = own.Content().First()
	}
	there, err := d.Slice(r.From, r.To)
	if err != nil || there.Content.Len() == 0 || gist(own.WithContent(there.Content)) != gist(own) {
		return around, false
	}
	around = there.Content.First().Marks()
	for _, n := range there.Content.All() {
		around = around.Filter(n.Marks().Has)
	}
	around = around.Filter(func(m doc.Mark) bool {
		return slices.ContainsFunc(own.Content().Nodes(), func(n *doc.Node) bool { return !n.Marks().Has(m) })
	})
	_, inCode := markFor(around, doc.Code)
	return around, !inCode
}

// fillIn replaces the stand-ins in what has been written from an offset on.
func (w *writer) fillIn(start int) {
	for pair := range slices.Chunk(w.verbatim.words, 2) {
		word := []byte(pair[0])
		if !bytes.Contains(w.out[start:], word) {
			continue
		}
		nextLine := w.ending(-1)
		for _, f := range w.frames {
			nextLine += f.rest
		}
		source := strings.ReplaceAll(pair[1], "\n", nextLine)
		w.out = append(w.out[:start], bytes.ReplaceAll(w.out[start:], word, []byte(source))...)
	}
}

// copyWritten writes c as a passage has it, and reports whether one has. A line that is
// the same in the block whose place it takes stays as it is, line end and all.
func (w *writer) copyWritten(c child) bool {
	written, ok := w.verbatim.blocks[c.Node]
	if !ok {
		return false
	}
	lines := written.in.linesOf(written.block, written.last)
	if isList(c.Node) {
		w.lastItem = written.in.markerOf(written.kids[len(written.kids)-1])
	}
	if !c.stays || !c.base.hasOwnLines() {
		for _, line := range lines {
			w.newLine(line)
		}
		return true
	}
	b := c.base
	old, done := w.linesOf(b, b.last), 0
	for _, h := range append(diff.Keys(old, lines), diff.Hunk{A0: len(old), A1: len(old)}) {
		for ; done < h.A0; done++ {
			start := w.contentStart(b, b.first+done).pos
			w.oldLine(b.parent, b.first+done, start, w.text[start:w.end(b.first+done)], false)
		}
		for i, line := range lines[h.B0:h.B1] {
			if h.A0+i < h.A1 {
				w.changedLine(b, b.first+h.A0+i, line)
			} else {
				w.newLine(line)
			}
		}
		done = h.A1
	}
	return true
}

// changedLine writes text in place of a line of b, with that line's prefix if it has a whole one.
func (w *writer) changedLine(b *block, line int, text string) {
	start := w.contentStart(b, line)
	_, whole := w.inside(b.parent, line)
	if whole && start.spare == 0 && start.pos < w.end(line) && text != "" {
		w.oldLine(b.parent, line, start.pos, text, false)
	} else {
		w.prefixed(text, line)
	}
}

// copyWrittenSeam writes the lines between x and y as a passage has them, and reports
// whether the two are neighbours in one.
func (w *writer) copyWrittenSeam(x, y child) bool {
	first, second := w.verbatim.blocks[x.Node], w.verbatim.blocks[y.Node]
	if first.block == nil || second.block == nil || first.sibling(1) != second.block || x.Role() == doc.ListItem {
		return false
	}
	blanks := second.first - first.last - 1
	if x.stays && y.stays && y.base.first-x.base.last-1 == blanks {
		w.copyLines(x.base.parent, x.base.last+1, y.base.first)
		return true
	}
	for range blanks {
		w.newLine("")
	}
	return true
}

// writtenCell returns the source of a cell with this content in a passage, if one has it.
func (w *writer) writtenCell(content doc.Fragment) (string, bool) {
	cell, ok := w.verbatim.cells[content.First()]
	if !ok || !cell.inline().Equal(content) {
		return "", false
	}
	return cell.in.join(cell.lines), true
}
