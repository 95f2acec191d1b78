package ops

// An agent that has read a file's source may quote its target from that, markup and all:
// "See the [map][m]" or "## Prices". Such a quote is looked for when no visible text matches.

import (
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// quoted returns the places whose source text is.
func (w *writer) quoted(text string) []place {
	d := w.tx.Doc()
	if w.file == nil {
		return nil
	}
	read := w.readAlone(text)
	if read == nil || blank(read.Content()) {
		return nil
	}
	quote := read.Content()
	var ranges []mapping.Range
	if textblock := soleTextblock(quote); textblock != nil {
		ranges = w.findInline(d, textblock)
	} else {
		ranges = findBlocks(d, quote)
	}
	var found []place
	for _, r := range ranges {
		found = append(found, place{Range: r, hit: doc.Query{Text: text}.In(text)[0]})
	}
	if found != nil && text == w.op.Target.Text {
		w.quote = quote
	}
	return found
}

// soleTextblock returns the paragraph or heading that is all there is in f, or nil.
func soleTextblock(f doc.Fragment) *doc.Node {
	for ; f.Len() == 1; f = f.First().Content() {
		if role := f.First().Role(); role == doc.Paragraph || role == doc.Heading {
			return f.First()
		}
	}
	return nil
}

// findBlocks returns the runs of siblings in d that equal blocks.
func findBlocks(d *doc.Node, blocks doc.Fragment) (found []mapping.Range) {
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, parent *doc.Node, i int) bool {
		end := i + blocks.Len()
		if n.Equal(blocks.First()) && end <= parent.Content().Len() && parent.Content().Range(i, end).Equal(blocks) {
			found = append(found, mapping.Range{From: pos, To: pos + blocks.Size()})
		}
		return !n.Type().InlineContent()
	})
	return found
}

// findInline returns where d has the content of quote, with its formatting. The text of a
// heading must be in one of that level.
func (w *writer) findInline(d, quote *doc.Node) (found []mapping.Range) {
	want := quote.Content()
	wanted := outline(want)
	if wanted == "" {
		return nil
	}
	find := doc.Query{Text: wanted, WholeGraphemes: true}.Finder()
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if !n.Type().InlineContent() || quote.Role() == doc.Heading && !quote.SameMarkup(n) {
			return true
		}
		text, done, offset := outline(n.Content()), 0, 0
		for _, hit := range find(text) {
			start, _ := hit.Offsets()
			done, offset = start, offset+doc.Units(text[done:start])
			there := n.Content().Cut(offset, offset+want.Size())
			if inherit(want, commonMarks(there.Nodes()...)).Equal(there) {
				found = append(found, mapping.Range{From: pos + 1 + offset, To: pos + 1 + offset + want.Size()})
			}
		}
		return false
	})
	return found
}

// outline returns inline content as text of the same size, with one character for each leaf.
func outline(f doc.Fragment) string {
	var text strings.Builder
	for _, n := range f.All() {
		if n.IsText() {
			text.WriteString(n.Text())
		} else {
			text.WriteRune('\uFFFC')
		}
	}
	return text.String()
}

// inherited returns the marks that content takes from old, its target. Those that the
// target's quote spells out are for the content to repeat or to drop.
func (w *writer) inherited(old doc.Fragment) doc.MarkSet {
	marks := commonMarks(old.Nodes()...)
	if textblock := soleTextblock(w.quote); textblock != nil && w.passage != nil {
		quoted := commonMarks(textblock.Content().Nodes()...)
		return marks.Filter(func(m doc.Mark) bool { return !quoted.Has(m) })
	}
	return marks
}
