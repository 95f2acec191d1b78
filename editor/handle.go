package editor

import (
	"github.com/stet-engine/stet/doc"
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

// handles keeps two tables, so that the handles which an agent did not ask for
// never push out those that it did.
type handles struct {
	found, extra *mapping.Table[memory]
}

func newHandles(size int) handles {
	return handles{mapping.NewTable[memory](size), mapping.NewTable[memory](size)}
}

func (h handles) get(handle Handle) *entry {
	if e := h.found.Get(handle); e != nil {
		return e
	}
	return h.extra.Get(handle)
}

func (e *Editor) issue(table *mapping.Table[memory], r mapping.Range) Handle {
	return table.Add(r, memory{agent: e.agent, revision: e.revision})
}

// follow moves the handles through tx, which starts from the document before.
func (h handles) follow(tx *transaction, before *doc.Node) {
	for _, spent := range tx.spent {
		if e := h.get(spent); e != nil {
			e.Stale = true
		}
	}
	trace := tx.traced()
	for _, table := range [...]*mapping.Table[memory]{h.found, h.extra} {
		for e := range table.Live() {
			r, alive, touched := trace.follow(e.Range)
			if !alive && tx.origin == fromDisk {
				r, alive = refind(before, e.Range, tx.Doc())
			}
			if alive && touched {
				remember(e, before, tx.origin.Agent)
			}
			e.Range, e.Stale = r, !alive
		}
	}
}

// remember updates what e knows of its content in d, which writer is about to change.
func remember(e *entry, d *doc.Node, writer string) {
	switch own := writer == e.Value.agent; {
	case own && !changed(e, d):
		e.Value.seen = nil
	case own: // it has not seen the whole that results, so nothing can bring that back
		e.Value.seen = new(doc.Slice)
	case e.Value.seen == nil:
		seen, _ := d.Slice(e.From, e.To)
		e.Value.seen = new(detachedSlice(seen, d.Schema()))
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
	errGone    = errorf(ErrStale, "its content is gone, or the handle is spent or unknown")
	errChanged = errorf(ErrStale, "someone else has changed its content")
)

// Range returns where h is now, or [ErrStale].
func (e *Editor) Range(h Handle) (mapping.Range, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	entry := e.handles.get(h)
	if entry == nil {
		return mapping.Range{}, errGone
	}
	return entry.Range, nil
}

// Handle returns a new handle for r, which must not be empty, as it lies in the
// given revision of the document.
func (e *Editor) Handle(r mapping.Range, revision int) (Handle, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if revision != e.revision {
		return "", e.staleRevision(revision)
	}
	if _, err := resolve(e.doc, r); err != nil || r.From >= r.To {
		return "", errorf(ErrArgument, "%d to %d is not a range of the document", r.From, r.To)
	}
	return e.issue(e.handles.extra, r), nil
}

func (s *state) staleRevision(revision int) error {
	return errorf(ErrStaleRevision, "the document is at revision %d, not %d", s.revision, revision)
}

// checkUnchanged fails if someone else has changed what h names at the given
// scope since h was issued.
func (s *state) checkUnchanged(h *entry, scope Scope) error {
	if changed(h, s.doc) {
		return errChanged
	}
	r, err := widen(s.doc, h.Range, scope)
	if err != nil || r == h.Range {
		return nil // an op reports a scope that is not there
	}
	if since, ok := s.journal.last(s.revision - h.Value.revision); !ok || touchedByOthers(since, h.Value.agent, r) {
		return errorf(ErrStale, "someone else has changed the %s around it", scope)
	}
	return nil
}
