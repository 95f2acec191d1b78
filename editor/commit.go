package editor

// Every change, whoever makes it, takes the same three stages:
//
//  1. begin starts a transaction on the document, and the caller adds steps to it.
//  2. prepare works out the file's new bytes, or refuses a result that the file cannot
//     hold. Nothing has changed yet, so a dry run ends here. An undo, and a change that
//     comes as bytes, have their bytes already.
//  3. commit asks the host's filter, tells the logs, writes the file if it saves by itself,
//     and only then makes the result current. Handles, history and the selection follow.
//
// All of that is under the lock, but for the wait for a store (replica.go). Listeners
// hear of the change once the lock is released.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/internal/vet"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// An Origin says who made a change, and how.
type Origin struct {
	// Agent is the agent's name, or "" for the author.
	Agent string
	// Author is [Request.Author].
	Author string
	// Via is a label, and nothing in the editor depends on it. It is [Request.Tool]
	// for an agent. The editor itself uses "undo", "redo", "source" and "disk".
	Via string
	// Client names the collab client that the change came from, if any.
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
	// Version is that of After, as collab clients count: it goes up by one with each step.
	Version int
	// Replicated is set if another editor has made the change, and this one has it from the store.
	Replicated bool
	// Event numbers the undo event. The writes of an agent's run share one.
	Event int
	// Guessed is set if the change came as a whole new document, as one from disk does,
	// and Steps were found by comparing the two. They lead to After, but may take one
	// of two equal passages for the other.
	Guessed bool
}

// A transaction is a change being built.
type transaction struct {
	*trace.Transform
	origin   Origin
	cause    cause
	guessed  bool             // see [Change.Guessed]
	spent    []Handle         // to make stale
	passages []format.Written // the Markdown that its content comes from
	// wroteCode is [ops.Outcome.WroteCode].
	wroteCode bool

	// From prepare:
	file      *filestate.State // nil if there is no file
	respelled bool
}

// A cause is why a transaction is made, as far as that changes how it is treated.
type cause int

const (
	ordinary   cause = iota
	undo             // it takes back the top event of the history
	redo             // it applies the last undone event again
	reloaded         // its result is on disk already
	client           // a collab client has made it, and must get back just these steps
	replicated       // another editor has made it, and it is in the store already
)

func (s *state) begin(origin Origin) *transaction {
	return &transaction{Transform: trace.New(s.doc), origin: origin}
}

// become adds the steps that turn the document of tx into d.
func (tx *transaction) become(d *doc.Node) error {
	tx.guessed = true
	return diff.PatchTraced(tx.Transform, d)
}

// Apply makes a change as the author, in an undo event of its own. edit builds
// it, must not call the editor, and is called again if the file was busy. Nothing changes if edit fails, or with
// [ErrLocked] if it edits inside locked content.
//
// Steps are trusted: they bypass the sanitizer.
func (e *Editor) Apply(edit func(*transform.Transform) error) error {
	return e.change(func() error {
		tx := e.begin(Origin{})
		if err := edit(tx.Transform.Transform); err != nil {
			return err
		}
		return e.applyAsAuthor(tx)
	})
}

// applyAsAuthor is apply, for a transaction that must respect locked content.
func (s *state) applyAsAuthor(tx *transaction) error {
	if err := tx.EachStep(ops.AuthorMayEdit); err != nil {
		return err
	}
	return s.apply(tx)
}

// apply prepares and commits tx, unless it has no steps.
func (s *state) apply(tx *transaction) error {
	if !tx.Changed() {
		return nil
	}
	if err := s.prepare(tx); err != nil {
		return err
	}
	return s.commit(tx)
}

// prepare sets the file of tx, or refuses tx if the file cannot hold its result. It
// may add steps to tx, so that the document agrees with the file.
func (s *state) prepare(tx *transaction) error {
	if s.file == nil {
		return nil
	}
	var err error
	if tx.cause == client {
		tx.file, tx.respelled, err = s.file.SaveExactly(tx.Transform)
	} else {
		tx.file, tx.respelled, err = s.file.Save(tx.Transform, tx.passages)
	}
	if errors.Is(err, format.ErrActive) {
		return ops.RejectMarkup("the file would have", err)
	}
	if past, ok := errors.AsType[*limit.Error](err); ok {
		return fmt.Errorf("%w: the file would be %w", ErrRejected, past)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	if len(tx.passages) > 0 || tx.wroteCode { // what was safe alone may mean more with its neighbours
		if err := vet.New(s.engine.Policy).Live(s.file.Native(), tx.file.Native()); err != nil {
			return ops.RejectMarkup("the file would have", err)
		}
	}
	return nil
}

// commit publishes tx, once the host has allowed it and it is kept where it must be.
func (s *state) commit(tx *transaction) error {
	change := s.changeOf(tx)
	if err := s.filter(change); err != nil {
		return err
	}
	if tx.cause != reloaded {
		if err := s.persist(change); err != nil {
			return err
		}
	}
	s.publish(tx, change)
	return nil
}

func (s *state) changeOf(tx *transaction) Change {
	return Change{
		Origin: tx.origin, Steps: slices.Clip(tx.Steps()),
		Before: s.doc, After: tx.Doc(),
		BeforeBytes: s.file.Bytes(), AfterBytes: tx.file.Bytes(),
		Revision: s.revision + 1, Event: s.history.eventFor(tx.origin), Guessed: tx.guessed,
		Version: s.version + len(tx.Steps()), Replicated: tx.cause == replicated,
	}
}

// publish makes the result of tx current. It is the one path by which the document changes.
func (s *state) publish(tx *transaction, change Change) {
	s.handles.follow(tx)
	s.history.record(tx, s.file)
	s.journal.add(journalEntry{tx.origin.Agent, tx.Trace(), tx.guessed})
	m := tx.Mapping()
	s.selection = Selection{m.Pos(s.selection.Anchor, mapping.After), m.Pos(s.selection.Head, mapping.After)}
	s.doc, s.file, s.revision, s.version = tx.Doc(), tx.file, change.Revision, change.Version
	if s.file != nil {
		s.doc = s.file.Doc() // equal, and made of the nodes that the next save knows
	}
	if b := s.branch; b != nil {
		b.commits, b.changes = append(b.commits, tx), append(b.changes, change)
	}
	s.events.add(change)
}

// filter asks the host whether it allows change.
func (s *state) filter(change Change) error {
	return ops.Guard(func() error {
		if s.opts.Filter != nil && !s.opts.Filter(change) {
			return ErrFiltered
		}
		return nil
	})
}
