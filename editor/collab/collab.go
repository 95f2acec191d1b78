// Package collab makes an editor the authority for prosemirror-collab clients.
//
// The clients' steps are versioned, and vetted on arrival, since step JSON
// bypasses the sanitizer. Agents write to the same editor as usual, and the
// clients get their steps like anyone else's. The transport is the host's.
package collab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
)

var (
	// ErrBehind reports steps made to an older version. The client should take
	// the steps that it lacks, and send its own again.
	ErrBehind = errors.New("the client is behind")
	// ErrVersion reports a version that never was, or whose steps are no longer
	// kept. The client should start again from a [Authority.Snapshot].
	ErrVersion = errors.New("unknown version")
	// ErrUnsafe reports a step that would bring in what the policy does not allow.
	ErrUnsafe = errors.New("unsafe step")
)

// keptSteps is how many of the latest steps a client can always catch up over.
const keptSteps = 10000

// An Authority orders the steps of one document. It is safe for concurrent use.
type Authority struct {
	editor *editor.Editor
	stop   func()

	mu       sync.Mutex
	doc      *doc.Node
	revision int // of doc, in the editor
	version  int // the number of steps so far
	steps    []transform.Step
	clients  []json.RawMessage // parallel to steps
	changed  chan struct{}     // closed by the next change
	vetter   vetter
}

// New returns the authority for e, at version 0.
func New(e *editor.Editor) *Authority {
	a := &Authority{editor: e, changed: make(chan struct{}), vetter: newVetter(e.Policy())}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stop = e.OnChange(a.record)
	a.doc, a.revision = e.Snapshot()
	a.vetter.Trust(a.doc.Content())
	return a
}

// Close stops following the editor.
func (a *Authority) Close() { a.stop() }

func (a *Authority) record(c editor.Change) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if c.Revision <= a.revision { // the first snapshot has it
		return
	}
	client := json.RawMessage(c.Origin.Client)
	if !json.Valid(client) {
		client = json.RawMessage("null")
	}
	for _, step := range c.Steps {
		a.steps, a.clients = append(a.steps, step), append(a.clients, client)
		if c.Origin.Client == "" {
			a.vetter.Trust(contentOf(step))
		}
	}
	if extra := len(a.steps) - max(keptSteps, len(c.Steps)); extra > keptSteps {
		a.steps, a.clients = slices.Clone(a.steps[extra:]), slices.Clone(a.clients[extra:])
	}
	a.doc, a.revision, a.version = c.After, c.Revision, a.version+len(c.Steps)
	close(a.changed)
	a.changed = make(chan struct{})
}

// A Snapshot is what a client starts from.
type Snapshot struct {
	Version int       `json:"version"`
	Doc     *doc.Node `json:"doc"`
}

// Snapshot returns the current document and its version.
func (a *Authority) Snapshot() Snapshot {
	a.mu.Lock()
	defer a.mu.Unlock()
	return Snapshot{a.version, a.doc}
}

// A Submission is what prosemirror-collab's sendableSteps returns, as JSON.
type Submission struct {
	Version  int               `json:"version"`
	Steps    []json.RawMessage `json:"steps"`
	ClientID json.RawMessage   `json:"clientID"`
}

// Receive applies a client's steps as the author's, all or none.
func (a *Authority) Receive(s Submission) error {
	if !json.Valid(s.ClientID) || string(s.ClientID) == "null" {
		return fmt.Errorf("%w: clientID is missing", doc.ErrJSON)
	}
	limits, size := a.editor.Policy().Limits, len(s.ClientID)
	steps := make([]transform.Step, len(s.Steps))
	for i, data := range s.Steps {
		size += len(data)
		err := limit.Check("content size", size, limits.ContentBytes)
		if err == nil {
			steps[i], err = transform.ParseStep(a.editor.Schema(), data, limits)
		}
		if err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
	}
	a.mu.Lock()
	version, revision := a.version, a.revision
	a.mu.Unlock()
	switch {
	case s.Version < version:
		return ErrBehind
	case s.Version > version:
		return ErrVersion
	}
	err := sibling.Of(a.editor).ApplyAt(revision, string(s.ClientID), func(tr *transform.Transform) error {
		for i, step := range steps {
			err := tr.Step(step)
			if err == nil {
				err = a.vetter.step(step, tr.Doc())
			}
			if err != nil {
				return fmt.Errorf("step %d: %w", i, err)
			}
		}
		return limit.Check("document size", tr.Doc().Content().Size(), max(limits.DocumentBytes, tr.Before().Content().Size()))
	})
	if errors.Is(err, editor.ErrStaleRevision) {
		return ErrBehind
	}
	return err
}

// An Update is the arguments of prosemirror-collab's receiveTransaction. The
// client of a step made on the server, such as an agent's, is null.
type Update struct {
	Version   int               `json:"version"` // after the steps
	Steps     []transform.Step  `json:"steps"`
	ClientIDs []json.RawMessage `json:"clientIDs"`
}

// Since returns the steps after version. If there are none yet it waits for
// some, or returns none when ctx is done.
func (a *Authority) Since(ctx context.Context, version int) (Update, error) {
	for {
		a.mu.Lock()
		now, steps, clients, changed := a.version, a.steps, a.clients, a.changed
		a.mu.Unlock()
		if version > now || version < now-len(steps) {
			return Update{}, ErrVersion
		}
		if first := len(steps) - (now - version); version < now || ctx.Err() != nil {
			return Update{now, append([]transform.Step{}, steps[first:]...), append([]json.RawMessage{}, clients[first:]...)}, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
