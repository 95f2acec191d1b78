package filestate

import (
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/mapping"
)

// Native returns the source of s if an agent may read and write it in its own notation,
// and otherwise nil. A nil State has none.
func (s *State) Native() format.Native {
	if s == nil {
		return nil
	}
	native, _ := s.source.(format.Native)
	return native
}

// Receiving returns s for a change that moves content in from the file of giver, which is
// nil if there is none. A format may allow in that content what it would refuse as new.
func (s *State) Receiving(giver *State) *State {
	receiver, ok := s.Source().(interface {
		Receiving(format.Source) format.Source
	})
	if !ok || giver == nil {
		return s
	}
	next := *s
	next.source = receiver.Receiving(giver.source)
	return &next
}

// Excerpt is [format.Native.Excerpt] for a range of the live document.
func (s *State) Excerpt(r mapping.Range) (string, bool) {
	if s.Native() == nil || s.adrift {
		return "", false
	}
	var spans []mapping.Span
	for _, b := range s.unsaved {
		spans = append(spans, swap(b.pos, b.live, b.saved))
	}
	toSource := mapping.NewMap(spans...)
	return s.Native().Excerpt(mapping.Range{From: toSource.Pos(r.From, mapping.After), To: toSource.Pos(r.To, mapping.Before)})
}

// saveInto saves w into source. The ranges of written are from before the unsaved
// content was taken out.
func (w wanted) saveInto(source format.Source, written []format.Written) (format.Source, bool, error) {
	if len(written) == 0 {
		return source.Save(w.doc, w.steps)
	}
	moved := make([]format.Written, len(written))
	for i, passage := range written {
		moved[i].Passage = passage.Passage
		for _, r := range passage.Inline {
			if r, ok := r.Follow(w.stripped); ok {
				moved[i].Inline = append(moved[i].Inline, r)
			}
		}
	}
	return source.(format.Native).SaveWritten(w.doc, w.steps, moved)
}
