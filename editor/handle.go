package editor

import (
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/mapping"
)

// A Handle names a range of a document. It is random, and follows every change;
// text typed at its edge stays outside. Once its first or last token is deleted
// it is stale for good.
type Handle = mapping.Handle

// A memory is what a handle knows besides its range.
type memory struct {
	agent    string
	revision int // when it was issued
	// seen is the content as the agent last knew it. It is nil as long as that
	// is the current content, so issuing a handle copies nothing.
	seen *doc.Slice
}

type entry = mapping.Entry[memory]

func (e *Editor) issue(kind handleKind, r mapping.Range) Handle {
	return e.handles.add(kind, r, memory{agent: e.agent, revision: e.revision})
}

// follow moves the handles through tx. If its steps came of a diff, they may take
// one passage for another like it, so each handle goes by its place's identity.
func (h *handles) follow(tx *transaction) {
	for _, spent := range tx.spent {
		if e := h.get(spent); e != nil {
			e.Stale = true
		}
	}
	before, effects := tx.Before(), tx.Trace()
	var finder func() anchor.Finder
	untouched := effects.Extent(tx.Doc()).From // a handle that ends before this stays as it is
	if tx.guessed && len(effects) > 0 {
		finder = sync.OnceValue(func() anchor.Finder { return anchor.NewFinder(before, tx.Doc()) })
		untouched = 0
	}
	for table := range h.tables {
		for e := range table.Live() {
			if e.To < untouched {
				continue
			}
			r, alive, touched := effects.Follow(e.Range)
			if finder != nil {
				r, alive = finder().Follow(e.Range, guess(r, alive))
				touched = alive && !sameContent(before, e.Range, tx.Doc(), r)
			}
			if alive && touched {
				remember(e, before, tx.origin.Agent)
			}
			e.Range, e.Stale = r, !alive
		}
	}
}

// guess returns where steps map a range, or an empty range if they delete it.
func guess(r mapping.Range, alive bool) mapping.Range {
	if !alive {
		return mapping.Range{}
	}
	return r
}

func sameContent(a *doc.Node, inA mapping.Range, b *doc.Node, inB mapping.Range) bool {
	x, errA := a.Slice(inA.From, inA.To)
	y, errB := b.Slice(inB.From, inB.To)
	return errA == nil && errB == nil && x.Equal(y)
}

// remember updates what e knows of its content in d, which writer is about to change.
func remember(e *entry, d *doc.Node, writer string) {
	own := writer == e.Value.agent
	switch {
	case own && !changed(e, d):
		e.Value.seen = nil
	case own: // it has not seen the whole that results, so nothing can bring that back
		e.Value.seen = new(doc.Slice)
	case e.Value.seen == nil:
		seen, _ := d.Slice(e.From, e.To)
		e.Value.seen = new(filestate.DetachSlice(seen, d.Schema()))
	}
}

// changed reports whether e's content in d is not what its agent last knew.
func changed(e *entry, d *doc.Node) bool {
	if e.Value.seen == nil {
		return false
	}
	now, err := d.Slice(e.From, e.To)
	return err != nil || !now.Equal(*e.Value.seen)
}

var (
	errGone    = ops.Errorf(ErrStale, "its content is gone, or the handle is spent or unknown")
	errChanged = ops.Errorf(ErrStale, "someone else has changed its content")
)

// Range returns where h is now, or [ErrStale].
func (e *Editor) Range(h Handle) (mapping.Range, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.handleView().Range(h)
}

// Handle returns a new handle for r, which must not be empty, as it lies in the
// given revision of the document.
func (e *Editor) Handle(r mapping.Range, revision int) (Handle, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if revision != e.revision {
		return "", e.staleRevision(revision)
	}
	if checkRange(e.doc, r) != nil || r.From >= r.To {
		return "", ops.Errorf(ErrArgument, "%d to %d is not a range of the document", r.From, r.To)
	}
	return e.issue(extraHandle, r), nil
}

func (s *state) staleRevision(revision int) error {
	return ops.Errorf(ErrStaleRevision, "the document is at revision %d, not %d", s.revision, revision)
}

// A handleView is the handles of a locked editor, as ops see them.
type handleView struct{ *state }

func (s *state) handleView() handleView { return handleView{s} }

func (v handleView) Range(h Handle) (mapping.Range, error) {
	entry := v.handles.get(h)
	if entry == nil {
		return mapping.Range{}, errGone
	}
	return entry.Range, nil
}

func (v handleView) Unchanged(h Handle, scope Scope) error {
	entry := v.handles.get(h)
	if changed(entry, v.doc) {
		return errChanged
	}
	r, err := ops.Widen(v.doc, entry.Range, scope)
	if err != nil || r == entry.Range {
		return nil // an op reports a scope that is not there
	}
	since, ok := v.journal.last(v.revision - entry.Value.revision)
	if !ok || touchedByOthers(since, entry.Value.agent, r) {
		return ops.Errorf(ErrStale, "someone else has changed the %s around it", scope)
	}
	return nil
}
