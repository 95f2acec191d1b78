package editor

// This file is all that the editor knows of a store.
//
// The store orders the changes of a document, and each editor of it is a replica. A
// write catches up, builds its transaction, and offers that as the next commit. If
// another replica was first, it starts again, with handles that have followed that
// replica's steps. So whatever a write checks, it checks in the very document that its
// commit follows.
//
// The editor's lock is never held while the store works, so readers do not wait. The
// writers of one editor take turns instead.

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/store"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

const (
	// storeTimeout bounds the wait for a turn to write, and any one exchange with the store.
	storeTimeout = 30 * time.Second
	// snapshotEvery is how many commits an editor that opens has to apply, at most.
	snapshotEvery = 100
)

// ErrInDoubt reports a change that the store may have taken, though it has not said so.
// It matches [ErrUnavailable]. Look at the document before making the change again.
var ErrInDoubt = fmt.Errorf("%w: it is not known whether the change was stored", ErrUnavailable)

// A replica is an editor's tie to its store.
type replica struct {
	store store.Store
	id    string
	turn  chan struct{} // holds a value while a writer has its turn

	// Under the editor's lock:
	last    landmark      // the latest commit that the editor has
	offered string        // the id of the commit that the store is deciding on, or ""
	settled chan struct{} // closed once that is decided
}

// storedLimits are the limits on what a store gives back. Its size was checked when it
// was written, and as JSON it is several times that.
func storedLimits(lim limit.Limits) limit.Limits {
	lim = lim.OrDefault()
	lim.DocumentBytes, lim.ContentBytes = 1<<30, 1<<30
	return lim
}

// A commitData is the [store.Commit.Data] of one change.
type commitData[Step any] struct {
	ID      string `json:"id"` // tells its writer whether it was taken, if the answer is lost
	Agent   string `json:"agent,omitempty"`
	Author  string `json:"author,omitempty"`
	Via     string `json:"via,omitempty"`
	Client  string `json:"client,omitempty"`
	Guessed bool   `json:"guessed,omitempty"`
	Steps   []Step `json:"steps"`
}

// A pastChange is a commit that has been read.
type pastChange struct {
	commitData[transform.Step]
	base int
}

func (c pastChange) origin() Origin {
	return Origin{Agent: c.Agent, Author: c.Author, Via: c.Via, Client: c.Client}
}

// Create adds d, which must be valid, to a store. It fails with [store.ErrExists] if
// the id is taken.
func Create(ctx context.Context, s store.Store, id string, d *doc.Node) error {
	if err := d.Check(); err != nil {
		return err
	}
	revision, version := newLife()
	return s.Create(ctx, id, store.Snapshot{Version: version, Revision: revision, Doc: d.AppendJSON(nil)})
}

// Load returns an editor of a stored document, whose [Options.ID] defaults to id. It
// fails with [store.ErrNotFound] if there is none.
//
// Each change is committed to the store before it is made, and fails with
// [ErrUnavailable] if it cannot be. Any number of editors, in any processes, may have
// one document. A write first takes in the changes of the others; before a read, call
// [Editor.Sync].
func Load(ctx context.Context, s store.Store, id string, schema *doc.Schema, opts Options) (*Editor, error) {
	r := &replica{store: s, id: id, turn: make(chan struct{}, 1)}
	last, err := r.latest(ctx, schema, opts.Limits)
	if err != nil {
		return nil, err
	}
	if opts.ID == "" {
		opts.ID = id
	}
	e := newEditor(last.doc, formats.OfSchema(schema), opts, command.DefaultToolbar+" "+command.TableToolbar)
	e.replica, e.version, e.revision = r, last.version, last.revision
	r.last = last.commit
	return e, nil
}

// A head is the latest state of a stored document.
type head struct {
	doc               *doc.Node
	version, revision int
	commit            landmark // that led to it, if it is not the snapshot
}

// latest returns the store's snapshot with the commits that follow it.
func (r *replica) latest(ctx context.Context, schema *doc.Schema, lim limit.Limits) (head, error) {
	snapshot, err := r.store.Load(ctx, r.id)
	if err != nil {
		return head{}, storeError(err)
	}
	d, err := schema.ParseDoc(snapshot.Doc, storedLimits(lim))
	if err != nil {
		return head{}, unreadable(err)
	}
	changes, err := r.since(ctx, snapshot.Version, schema, lim)
	if errors.Is(err, store.ErrGone) { // the snapshot has just been replaced
		err = fmt.Errorf("%w: %v", ErrUnavailable, err)
	}
	if err != nil {
		return head{}, err
	}
	h := head{doc: d, version: snapshot.Version, revision: snapshot.Revision + len(changes)}
	for _, c := range changes {
		for _, step := range c.Steps {
			if h.doc, err = step.Apply(h.doc); err != nil {
				return head{}, unreadable(err)
			}
		}
		h.version, h.commit = h.version+len(c.Steps), landmark{c.base, c.ID}
	}
	return h, nil
}

// since returns the changes that follow version.
func (r *replica) since(ctx context.Context, version int, schema *doc.Schema, lim limit.Limits) ([]pastChange, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	commits, err := r.store.Since(ctx, r.id, version)
	if err != nil {
		return nil, storeError(err)
	}
	changes := make([]pastChange, len(commits))
	for i, c := range commits {
		var raw commitData[json.RawMessage]
		if err := json.Unmarshal(c.Data, &raw); err != nil {
			return nil, unreadable(err)
		}
		if c.Base+len(raw.Steps) != c.Version { // a renewal, which no steps lead over
			return nil, store.ErrGone
		}
		steps := make([]transform.Step, len(raw.Steps))
		for j, data := range raw.Steps {
			if steps[j], err = transform.ParseStep(schema, data, storedLimits(lim)); err != nil {
				return nil, unreadable(err)
			}
		}
		changes[i] = pastChange{commitData[transform.Step]{raw.ID, raw.Agent, raw.Author, raw.Via, raw.Client, raw.Guessed, steps}, c.Base}
	}
	return changes, nil
}

// storeError returns err, as [ErrUnavailable] unless it is one of a store's answers.
func storeError(err error) error {
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrGone) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

func unreadable(err error) error {
	return fmt.Errorf("%w: the stored document does not fit the schema: %w", ErrRefused, err)
}

// Sync takes in the changes that other editors have committed to the store. It does
// nothing if the editor is not from [Load].
func (e *Editor) Sync(ctx context.Context) error {
	if e.replica == nil {
		return nil
	}
	defer e.tellListeners()
	return e.catchUp(ctx, false)
}

func (s *state) tellListeners() {
	s.mu.Lock()
	s.unlock()
}

// catchUp is Sync, but leaves the listeners for later. It is called without the lock.
func (s *state) catchUp(ctx context.Context, toWrite bool) error {
	for {
		s.mu.Lock()
		from, last := s.version, s.replica.last
		s.mu.Unlock()
		changes, err := s.replica.since(ctx, from, s.engine.Schema, s.opts.Limits)
		if err == nil && (toWrite || len(changes) > 0) {
			err = s.confirm(ctx, last)
		}
		if errors.Is(err, store.ErrGone) {
			return s.startOver(ctx, from)
		}
		if err != nil {
			return err
		}
		settled, err := s.takeIn(changes)
		if settled == nil {
			return err
		}
		select {
		case <-settled:
		case <-ctx.Done():
			return storeError(ctx.Err())
		}
	}
}

// takeIn applies those of changes that the editor lacks. It leaves the editor's own
// commit to its writer, who knows more of it than the steps tell. If others follow
// that, it returns what to wait for.
func (s *state) takeIn(changes []pastChange) (settled <-chan struct{}, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, c := range changes {
		switch {
		case c.base != s.version: // another goroutine was faster
			continue
		case c.ID == s.replica.offered && i+1 < len(changes):
			return s.replica.settled, nil
		case c.ID == s.replica.offered:
			return nil, nil
		}
		tx := s.begin(c.origin())
		tx.cause, tx.guessed = replicated, c.Guessed
		for _, step := range c.Steps {
			if err := tx.Step(step); err != nil {
				return nil, unreadable(err)
			}
		}
		s.replica.last = landmark{c.base, c.ID}
		s.publish(tx, s.changeOf(tx))
	}
	return nil, nil
}

// startOver takes the stored document whole, when there are no steps from the version
// from: the editor is too far behind, or the document was made anew, renewed or restored.
// Nothing then says where handles and undo events belong, so they go.
func (s *state) startOver(ctx context.Context, from int) error {
	last, err := s.replica.latest(ctx, s.engine.Schema, s.opts.Limits)
	if err == nil && last.precedes(from) {
		last, err = s.renew(ctx)
	}
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.version != from { // another goroutine was faster
		return nil
	}
	tx := s.begin(Origin{})
	tx.cause = replicated
	if err := tx.become(last.doc); err != nil {
		return err
	}
	change := s.changeOf(tx)
	change.Version, change.Revision = last.version, last.revision
	s.replica.last = last.commit
	s.publish(tx, change)
	s.handles, s.journal = newHandles(s.opts.Handles), journal{}
	s.history = history{depth: s.history.depth, events: s.history.events}
	return nil
}

// retryStored calls do with the editor locked and up to date, again and again until
// it does not lose to another replica.
func (s *state) retryStored(ctx context.Context, do func() error) error {
	waiting, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	select {
	case s.replica.turn <- struct{}{}:
	case <-waiting.Done():
		return storeError(waiting.Err())
	}
	defer s.tellListeners() // after the turn, since they may write
	defer func() { <-s.replica.turn }()
	return safefile.Retry(ctx, func() error {
		if err := s.catchUp(ctx, true); err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.attempt = attempt{ctx: ctx}
		defer s.attempt.end()
		return do()
	})
}

// errBehind ends a try that another replica's commit has made useless.
var errBehind = fmt.Errorf("%w: %w", ErrUnavailable, safefile.ErrChanged)

// offer is persist for a stored document. It is called with the lock, and releases
// that meanwhile. Whatever Sync takes in by then makes the commit fail.
func (s *state) offer(change Change) error {
	r, id, base := s.replica, rand.Text(), s.version
	r.offered, r.settled = id, make(chan struct{})
	logs, attempt := slices.Clone(s.logs), s.attempt
	err := func() error {
		s.mu.Unlock()
		defer func() {
			s.mu.Lock()
			r.offered = ""
			close(r.settled)
		}()
		return logged(logs, change, func() error {
			if err := attempt.canceled(); err != nil {
				return err
			}
			return r.commit(id, base, change)
		})
	}()
	if err != nil {
		return err
	}
	if s.version != base { // it has started over meanwhile
		return ErrInDoubt
	}
	r.last = landmark{base, id}
	return nil
}

// commit finds out, as far as it can, whether the store takes change. It does not end
// with the caller's context, since that would leave the outcome open.
func (r *replica) commit(id string, base int, change Change) error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	origin := change.Origin
	data, err := json.Marshal(commitData[transform.Step]{id, origin.Agent, origin.Author, origin.Via, origin.Client, change.Guessed, change.Steps})
	if err != nil {
		return err
	}
	var after *store.Snapshot
	if change.Revision%snapshotEvery == 0 {
		after = &store.Snapshot{Version: change.Version, Revision: change.Revision, Doc: change.After.AppendJSON(nil)}
	}
	c := store.Commit{Base: base, Version: change.Version, Data: data}
	fault := r.store.Commit(ctx, r.id, c, after)
	if fault == nil {
		return nil
	}
	if errors.Is(fault, store.ErrBehind) {
		return errBehind
	}

	// The commit may have been taken and the answer lost. To offer it again is safe, and
	// after that either this commit follows base, or another does.
	err = r.store.Commit(ctx, r.id, c, after)
	if err == nil {
		return nil
	}
	var first commitData[json.RawMessage]
	commits, err := r.store.Since(ctx, r.id, base)
	switch {
	case err != nil, len(commits) == 0, json.Unmarshal(commits[0].Data, &first) != nil:
		return fmt.Errorf("%w: %w", ErrInDoubt, fault)
	case first.ID != id:
		return errBehind
	}
	return nil
}

// Stored reports whether the editor is from [Load].
func (in internals) Stored() bool { return in.e.replica != nil }

// StoredSince returns from the store the changes that follow version, with only their
// Origin, Steps and Version. It fails with [store.ErrGone] if they are not kept.
func (in internals) StoredSince(ctx context.Context, version int) ([]Change, error) {
	past, err := in.e.replica.since(ctx, version, in.e.engine.Schema, in.e.opts.Limits)
	changes := make([]Change, len(past))
	for i, c := range past {
		changes[i] = Change{Origin: c.origin(), Steps: c.Steps, Version: c.base + len(c.Steps)}
	}
	return changes, err
}
