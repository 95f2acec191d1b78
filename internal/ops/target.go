package ops

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/fields"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/mapping"
)

// ContextUnits is how much text a match is shown with, on each side.
const ContextUnits = 40

// A place is one range that a target names.
type place struct {
	mapping.Range
	hit   doc.Hit       // if text led there
	field *fields.Field // if the hit is in one
}

func (p place) context() string { return p.hit.Context(ContextUnits) }

// places returns the ranges that t names now, in order and apart.
func (w *writer) places(t Target) ([]place, error) {
	found := []place{{}}
	switch {
	case t.Handle != "":
		r, err := w.handles.Range(t.Handle)
		if err != nil {
			return nil, err
		}
		r, alive, _ := w.tx.Trace().Follow(r)
		if !alive || slices.Contains(w.outcome.Spent, t.Handle) {
			return nil, Errorf(ErrStale, "an earlier op removed its content")
		}
		found[0].Range = r
	case t.Text != "":
		var err error
		if found, err = w.matches(t); err != nil {
			return nil, err
		}
	}
	if t.In > InText { // there is no scope, and fields may share a range
		return found, nil
	}
	apart := found[:0]
	for _, p := range found {
		if n := len(apart); n > 0 && trace.Within(p.Range, apart[n-1].Range) {
			continue
		}
		var err error
		if p.Range, err = w.widen(p.Range, t.Scope); err != nil {
			return nil, err
		}
		for n := len(apart); n > 0 && trace.Within(apart[n-1].Range, p.Range); n-- {
			apart = apart[:n-1]
		}
		apart = append(apart, p)
	}
	return apart, nil
}

// widen is [Widen], but spares what the current op would
// remove unasked: the figure around a caption, and the wrapper of a section that
// gets new content.
func (w *writer) widen(r mapping.Range, scope Scope) (mapping.Range, error) {
	d := w.tx.Doc()
	if scope == ScopeBlock && w.op.removes() {
		if s, err := resolve(d, r); err == nil && s.flat() && s.from.Parent().Type().IsInline() {
			return mapping.Range{From: s.from.Start(s.from.Depth()), To: s.from.End(s.from.Depth())}, nil
		}
	}
	r, err := Widen(d, r, scope)
	if scope == ScopeSection && w.op.Kind == Replace && err == nil {
		if n := d.NodeAt(r.From); isSection(n) && n.Size() == r.To-r.From {
			return visible(n.Content(), r.From+1, 0, n.Content().Len()), nil
		}
	}
	return r, err
}

// maxContexts is how many occurrences a [MatchError] shows.
const maxContexts = 10

// matches returns the occurrences of t's text that t picks.
func (w *writer) matches(t Target) ([]place, error) {
	d := w.tx.Doc()
	q, err := t.Query()
	if err != nil {
		return nil, err
	}
	isLiteral := !t.Regex && t.In <= InText // so it may also name an image, or quote source
	var found []place
	if isLiteral && w.op.Kind == Set && forImages(w.op.Attrs) {
		found = imagesNamed(d, t.Text, "alt", "src")
	}
	if found == nil {
		for hit := range d.Search(q, 0) {
			if len(found) == cap(found) { // append alone would copy a long list many times
				found = slices.Grow(found, len(found))
			}
			found = append(found, place{Range: mapping.Range{From: hit.From, To: hit.To}, hit: hit})
			if len(found) == t.Occurrence && t.In <= InText {
				break
			}
		}
	}
	if t.In > InText {
		found = w.withFields(found, t, q)
	}
	if found == nil && isLiteral && !t.All {
		found = imagesNamed(d, t.Text, "src")
	}
	if found == nil && isLiteral {
		found = w.quoted(t.Text)
	}
	failure := &MatchError{Err: ErrAmbiguous, Count: len(found)}
	switch {
	case len(found) == 0:
		return nil, &MatchError{Err: ErrNoMatch, Nearest: nearest(d, t.Text), Skipped: w.left(t)}
	case t.Occurrence > len(found):
		failure.Err, failure.Nearest = ErrNoMatch, found[len(found)-1].context()
	case t.Occurrence > 0:
		return found[t.Occurrence-1 : t.Occurrence], nil
	case t.All || len(found) == 1:
		return found, nil
	}
	for _, p := range found[:min(len(found), maxContexts)] {
		failure.Contexts = append(failure.Contexts, p.context())
	}
	return nil, failure
}
