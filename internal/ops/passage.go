package ops

// In a file that takes Markdown as it is written, an op's Markdown does not go through
// HTML. The file reads it as a passage, in its own dialect, and the vetter takes the place
// of the sanitizer. The nodes then go the way of any content. They are not rebuilt on that
// way, since the save knows by their pointers which blocks to copy from the passage.

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/vet"
	"github.com/stet-engine/stet/mapping"
)

// A passage is the current op's Markdown, as the file has read it for one type of parent.
type passage struct {
	format.Passage
	inline      bool // the content of its one textblock is written, and not its blocks
	lead, trail int  // the spaces that were put around that
	// fromEnd has where it was written inline, counted back from the document's end.
	// An op visits places last to first, so its later steps do not move those.
	fromEnd []mapping.Range
}

// placed is a passage that an op has written, after a number of steps.
type placed struct {
	format.Written
	steps int
}

// A MarkupError says why written Markdown has markup that only the owner may write.
type MarkupError struct{ message string }

func (e *MarkupError) Error() string { return e.message }

// RejectMarkup returns an [ErrRejected] with a [MarkupError], whose message is lead and then cause.
func RejectMarkup(lead string, cause error) error {
	return Own(fmt.Errorf("%w: %w", ErrRejected, &MarkupError{lead + " " + cause.Error()}))
}

// readPassage returns the current op's content for the parent of p, and the passage that
// it comes from. That is nil if the content has to go through HTML.
func (w *writer) readPassage(p *doc.Pos) (doc.Fragment, *passage, error) {
	text, isMarkdown := w.op.Content.Markdown()
	if w.file == nil || !isMarkdown || !w.file.Takes(p) || len(text) > w.Policy.Limits.ContentBytes { // the other way reports the limit
		return doc.Fragment{}, nil, nil
	}
	read, err := w.file.Read(text, w.otherMarkdown(), p)
	if err != nil {
		return doc.Fragment{}, nil, fmt.Errorf("%w: %w", ErrRejected, err)
	}
	if read == nil || read.Content().Len() == 0 {
		return doc.Fragment{}, nil, nil
	}
	if err := vet.New(w.Policy).Passage(w.file, read); err != nil {
		if !errors.Is(err, format.ErrActive) && w.sanitizesCleanly(read.Content()) {
			return doc.Fragment{}, nil, nil
		}
		return doc.Fragment{}, nil, RejectMarkup("it has", err)
	}
	blocks := read.Content()
	textblock := w.inlinePart(blocks)
	if textblock == nil || !p.Parent().Type().InlineContent() {
		return blocks, &passage{Passage: read}, nil
	}
	result := &passage{Passage: read, inline: true}
	content, space := textblock.Content(), doc.NewFragment(w.Schema.Text(" ", doc.MarkSet{}))
	if strings.TrimLeft(text, " \t") != text {
		content, result.lead = space.Append(content), 1
	}
	if strings.TrimRight(text, " \t") != text {
		content, result.trail = content.Append(space), 1
	}
	return content, result, nil
}

// otherMarkdown returns the Markdown of the request's other ops.
func (w *writer) otherMarkdown() (texts []string) {
	for i, op := range w.ops {
		if text, isMarkdown := op.Content.Markdown(); isMarkdown && i != w.index {
			texts = append(texts, text)
		}
	}
	return texts
}

// sanitizesCleanly reports whether the sanitizer has dropped something from the current
// op's content, and left the words of blocks. Then it has flattened no syntax.
func (w *writer) sanitizesCleanly(blocks doc.Fragment) bool {
	words := func(f doc.Fragment) string { return strings.Join(strings.Fields(f.PlainText()), "") }
	f, removed, err := w.parseHTML(w.Schema.Top())
	return err == nil && len(removed) > 0 && words(f) == words(blocks)
}

// inlinePart returns the textblock of blocks whose content can go into a line: its one
// paragraph, or what it has inside the same markers as the target's quote.
func (w *writer) inlinePart(blocks doc.Fragment) *doc.Node {
	if blocks.Len() == 1 && blocks.First().Role() == doc.Paragraph {
		return blocks.First()
	}
	for quote := w.quote; blocks.Len() == 1 && quote.Len() == 1 && blocks.First().SameMarkup(quote.First()); {
		if blocks.First().Role() == doc.Paragraph || blocks.First().Role() == doc.Heading {
			return blocks.First()
		}
		blocks, quote = blocks.First().Content(), quote.First().Content()
	}
	return nil
}

// Outward returns r, and then in turn each wrapper of which that is the whole content.
func Outward(d *doc.Node, r mapping.Range) iter.Seq[mapping.Range] {
	return func(yield func(mapping.Range) bool) {
		for yield(r) {
			s, err := resolve(d, r)
			if err != nil || s.inline() || s.from.Parent().Role() != doc.Wrapper || !alone(s) {
				return
			}
			r = ancestor(s.from, s.from.Depth())
		}
	}
}

// asRead returns the blocks that the current op's Markdown replaces, given its target s.
// Blocks in raw HTML have no Markdown of their own, so a read gives the source of that HTML,
// if they are all there is in it. Content that starts alike replaces what was read.
func (w *writer) asRead(s span) span {
	text, isMarkdown := w.op.Content.Markdown()
	if w.file == nil || !isMarkdown || w.file.Takes(s.from) {
		return s
	}
	for r := range Outward(w.tx.Doc(), s.extent()) {
		outer, err := resolve(w.tx.Doc(), r)
		if err != nil || !w.file.Takes(outer.from) {
			continue
		}
		read := w.readAlone(text)
		if read != nil && read.Content().Len() > 0 && read.Content().First().Type() == outer.from.NodeAfter().Type() {
			return outer
		}
	}
	return s
}

// notePassages ends the current op's part in the passages of the request. Plain words in a
// line are saved like any text, so they count as none, and the file needs no scan for them.
func (w *writer) notePassages() {
	size := w.tx.Doc().Content().Size()
	for _, c := range w.content {
		if c.passage == nil || c.passage.inline && c.passage.Plain() {
			continue
		}
		written := format.Written{Passage: c.passage.Passage}
		for _, r := range slices.Backward(c.passage.fromEnd) {
			written.Inline = append(written.Inline, mapping.Range{From: size - r.From, To: size - r.To})
		}
		w.placed = append(w.placed, placed{written, len(w.tx.Steps())})
	}
}

// passages returns those that the ops have written, with their ranges as they are now.
func (w *writer) passages() []format.Written {
	var list []format.Written
	for _, p := range w.placed {
		written := format.Written{Passage: p.Passage}
		if len(p.Inline) > 0 {
			later := diff.Compose(w.tx.Trace()[p.steps:].Maps()...)
			for _, r := range p.Inline {
				if now, intact := later.Intact(r); intact {
					written.Inline = append(written.Inline, now)
				}
			}
		}
		list = append(list, written)
	}
	return list
}
