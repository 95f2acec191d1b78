package ops

// Some blocks of a Markdown file have no Markdown of their own, since they are a part of
// raw HTML. A read gives a rendering of them, which has less than they do:
//
//	file       <h1 align="center">Tide tables</h1>
//	read       # Tide tables
//	written    # Tide charts
//
// If what is written differs from that rendering only in words, those words are all that
// the agent has changed, and all that the op changes.

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/mapping"
)

// A wordChange puts text in place of a range.
type wordChange struct {
	mapping.Range
	text string
}

// rewordRendering runs the current op at s if it writes back a rendering of those blocks
// with other words, and reports whether it does.
func (w *writer) rewordRendering(s span) (done bool, err error) {
	text, isMarkdown := w.op.Content.Markdown()
	if w.file == nil || !isMarkdown || s.inline() || w.file.Takes(s.from) {
		return false, nil
	}
	before, after := w.readAlone(formats.OfSchema(w.Schema).Render(s.content())), w.readAlone(text)
	if before == nil || after == nil {
		return false, nil
	}
	var changes []wordChange
	for _, e := range diff.Script(before, after) {
		inBlock, ok := wordChanges(s, e)
		if !ok {
			return false, nil
		}
		changes = append(changes, inBlock...)
	}
	size := s.to.Pos() - s.from.Pos()
	for _, c := range slices.Backward(changes) {
		at, err := resolve(w.tx.Doc(), c.Range)
		if err != nil {
			return true, err
		}
		words := doc.NewFragment(w.Schema.Text(c.text, commonMarks(at.content().Nodes()...)))
		if err := w.putFlat(at, words); err != nil {
			return true, err
		}
		size += words.Size() - (c.To - c.From)
	}
	w.wrote(s.from.Pos(), size)
	return true, nil
}

// readAlone returns the document that Markdown would make at the end of the file, or nil.
func (w *writer) readAlone(markdown string) *doc.Node {
	d := w.tx.Doc()
	end, err := d.Resolve(d.Content().Size())
	if err != nil {
		return nil
	}
	passage, err := w.file.Read(markdown, nil, end)
	if err != nil || passage == nil {
		return nil
	}
	return d.WithContent(passage.Content())
}

// wordChanges returns what e, an edit of a rendering of s, changes in s. It reports false
// unless that is only words, each in text that s has just once.
func wordChanges(s span, e diff.Edit) (changes []wordChange, ok bool) {
	old, now := e.Old.First(), e.New.First()
	if !e.Paired || !old.Type().InlineContent() || !old.SameMarkup(now) {
		return nil, false
	}
	target := s.from.Parent().WithContent(s.content())
	for _, h := range diff.Phrases(old.Content(), now.Content()) {
		was, is := old.Content().Cut(h.A0, h.A1), now.Content().Cut(h.B0, h.B1)
		i, start := old.Content().Find(h.A0)
		around := old.Content().At(i)
		if !isOneText(was) || !isOneText(is) || !was.First().Marks().Equal(is.First().Marks()) {
			return nil, false
		}
		hits := slices.Collect(target.Search(doc.Query{Text: around.Text()}, 0))
		if len(hits) != 1 || hits[0].To-hits[0].From != around.Size() {
			return nil, false
		}
		from := s.from.Pos() + hits[0].From + h.A0 - start
		changes = append(changes, wordChange{mapping.Range{From: from, To: from + was.Size()}, is.First().Text()})
	}
	return changes, true
}

func isOneText(f doc.Fragment) bool { return f.Len() == 1 && f.First().IsText() }
