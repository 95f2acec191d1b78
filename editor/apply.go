package editor

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// An Origin says who made a change, and how.
type Origin struct {
	// Agent is the agent's name, or "" for the author.
	Agent string
	// Via is [Request.Tool] for an agent. For the author it is "" or one of
	// "undo", "redo", "source" and "disk".
	Via string
	// Client is the one given to [Editor.ApplyAt].
	Client string
}

// A Change is one transaction.
type Change struct {
	Origin        Origin
	Steps         []transform.Step
	Before, After *doc.Node
	// BeforeBytes and AfterBytes, which nobody may change, are the file's content,
	// or nil if the editor has no file.
	BeforeBytes, AfterBytes []byte
	Revision                int // of After
	// Event numbers the undo event. The writes of an agent's run share one.
	Event int
}

// A transaction is a change being built.
type transaction struct {
	*transform.Transform
	origin Origin
	trace  trace
	back   *version // for an undo or redo of a file, what its result was
	spent  []Handle // to make stale
}

func (s *state) begin(origin Origin) *transaction {
	return &transaction{Transform: transform.New(s.doc), origin: origin}
}

// Apply makes a change as the author, in an undo event of its own. edit builds
// it, and must not call the editor. Nothing changes if edit fails, or with
// [ErrLocked] if it edits inside locked content.
//
// Steps are trusted: they bypass the sanitizer.
func (e *Editor) Apply(edit func(*transform.Transform) error) error {
	e.mu.Lock()
	defer e.unlock()
	return e.apply(Origin{}, edit)
}

// ApplyAt is like [Editor.Apply] for a change that was made elsewhere, to the
// given revision. It fails with [ErrStaleRevision] at any other. client marks the
// change's [Origin].
func (e *Editor) ApplyAt(revision int, client string, edit func(*transform.Transform) error) error {
	e.mu.Lock()
	defer e.unlock()
	if revision != e.revision {
		return e.staleRevision(revision)
	}
	return e.apply(Origin{Client: client}, edit)
}

func (s *state) apply(origin Origin, edit func(*transform.Transform) error) error {
	tx := s.begin(origin)
	if err := edit(tx.Transform); err != nil {
		return err
	}
	if err := tx.eachStep(authorMayEdit); err != nil {
		return err
	}
	return s.commit(tx)
}

// commit is the one path by which the document changes.
func (s *state) commit(tx *transaction) error {
	if !tx.Changed() && tx.back == nil {
		return nil
	}
	next, err := s.store(tx)
	if err != nil {
		return err
	}
	return s.commitStored(tx, next)
}

// commitStored finishes commit, given the form in which the result is stored.
func (s *state) commitStored(tx *transaction, next stored) error {
	change := Change{tx.origin, slices.Clip(tx.Steps()), s.doc, tx.Doc(), s.stored.data, next.data, s.revision + 1, s.history.eventFor(tx.origin)}
	if filter := s.opts.Filter; filter != nil {
		err := guarded(func() error {
			if !filter(change) {
				return ErrFiltered
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if s.opts.AutoSave && tx.origin != fromDisk {
		if err := s.file.write(next.data); err != nil {
			return err
		}
	}
	trace := tx.traced()
	s.handles.follow(tx, s.doc)
	s.history.record(tx, s.stored)
	s.journal.add(tx.origin.Agent, trace)
	m := tx.Mapping()
	s.selection = Selection{m.Pos(s.selection.Anchor, mapping.After), m.Pos(s.selection.Head, mapping.After)}
	s.doc, s.stored, s.revision = tx.Doc(), next, change.Revision
	if next.doc != nil {
		s.doc = next.doc
	}
	if len(s.events.listeners) > 0 {
		s.events.queue = append(s.events.queue, change)
	}
	return nil
}

type events struct {
	listeners  []*func(Change) // replaced, never changed in place
	queue      []Change
	delivering bool
}

// OnChange calls f after each change, in order, until cancel is called. f may
// call the editor. It runs on the goroutine of one of the callers that are
// changing the document.
func (e *Editor) OnChange(f func(Change)) (cancel func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.events.listeners = append(slices.Clip(e.events.listeners), &f)
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.events.listeners = slices.DeleteFunc(slices.Clone(e.events.listeners), func(g *func(Change)) bool { return g == &f })
	}
}

// unlock releases the lock, after delivering the queued changes without it.
func (s *state) unlock() {
	defer s.mu.Unlock()
	if s.events.delivering {
		return
	}
	s.events.delivering = true
	defer func() { s.events.delivering = false }()
	for len(s.events.queue) > 0 {
		changes, listeners := s.events.queue, s.events.listeners
		s.events.queue = nil
		func() {
			s.mu.Unlock()
			defer s.mu.Lock()
			for _, c := range changes {
				for _, f := range listeners {
					(*f)(c)
				}
			}
		}()
	}
}
