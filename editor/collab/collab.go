// Package collab makes an editor the authority for prosemirror-collab clients.
//
// The clients' steps are versioned, and vetted on arrival, since step JSON
// bypasses the sanitizer. Agents write to the same editor as usual, and the
// clients get their steps like anyone else's. The transport is the host's.
package collab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/store"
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

const (
	// keptSteps is how many of the latest steps a client can always catch up over.
	keptSteps = 10000
	// pollEvery is how often the store is asked for other replicas' steps, while a client waits.
	pollEvery = 100 * time.Millisecond
	// maxLost is how many submissions in a row lose to agents before those give way.
	maxLost = 2
)

// Options configures an [Authority]. The zero Options are the defaults.
type Options struct {
	// Allow lets people's steps carry more than the editor's policy lets agents write.
	// It is asked about each value that the policy refuses, but that cannot run a
	// script: an address such as sms:, a bitmap in a data: address, a style's value
	// such as var(--red). It must not call the editor.
	Allow func(Value) bool
}

// A Value is what a step gives an attribute of a node or mark, or a property in its style.
type Value struct {
	Type string // of the node or mark, as in "link"
	Name string // as in "href" or "color"
	Text string
}

// An Authority orders the steps of one document. It is safe for concurrent use.
//
// For an editor from [editor.Load], the store has the last word, and a client may
// turn from the authority of one replica to that of another at any time.
type Authority struct {
	editor *editor.Editor
	stop   func()
	vetter vetter
	lost   atomic.Int64 // submissions that have lost to agents since one was last taken

	mu      sync.Mutex
	version int // after steps
	steps   []transform.Step
	clients []json.RawMessage // parallel to steps
	changed chan struct{}     // closed by the next change
	polled  time.Time
}

// New returns the authority for e. Its first version is not 0: a client gets it from
// [Authority.Snapshot]. No version from before a restart is taken for a current one.
func New(e *editor.Editor) *Authority { return NewWith(e, Options{}) }

// NewWith is like [New], with options.
func NewWith(e *editor.Editor, opts Options) *Authority {
	a := &Authority{editor: e, changed: make(chan struct{}), vetter: newVetter(e.Policy(), opts.Allow)}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stop = e.OnChange(a.record)
	var d *doc.Node
	d, a.version = sibling.Of(e).Versioned()
	a.vetter.Trust(d.Content())
	return a
}

// Close stops following the editor.
func (a *Authority) Close() { a.stop() }

func (a *Authority) record(c editor.Change) {
	a.mu.Lock()
	defer a.mu.Unlock()
	follows := c.Version-len(c.Steps) == a.version
	a.steps, a.clients = appendChange(a.steps, a.clients, c)
	if c.Origin.Client == "" {
		for _, step := range c.Steps {
			a.vetter.Trust(contentOf(step))
		}
	}
	if !follows { // it was under way as the authority began, or the editor has started over
		a.steps, a.clients = nil, nil
	}
	if extra := len(a.steps) - max(keptSteps, len(c.Steps)); extra > keptSteps {
		a.steps, a.clients = slices.Clone(a.steps[extra:]), slices.Clone(a.clients[extra:])
	}
	a.version = c.Version
	close(a.changed)
	a.changed = make(chan struct{})
}

// appendChange appends the steps of c, and for each its client.
func appendChange(steps []transform.Step, clients []json.RawMessage, c editor.Change) ([]transform.Step, []json.RawMessage) {
	client := json.RawMessage(c.Origin.Client)
	if !json.Valid(client) {
		client = json.RawMessage("null")
	}
	return append(steps, c.Steps...), append(clients, slices.Repeat([]json.RawMessage{client}, len(c.Steps))...)
}

// A Snapshot is what a client starts from.
type Snapshot struct {
	Version int       `json:"version"`
	Doc     *doc.Node `json:"doc"`
}

// Snapshot returns the current document and its version.
func (a *Authority) Snapshot() Snapshot {
	d, version := sibling.Of(a.editor).Versioned()
	return Snapshot{version, d}
}

// A Submission is what prosemirror-collab's sendableSteps returns, as JSON.
type Submission struct {
	Version  int               `json:"version"`
	Steps    []json.RawMessage `json:"steps"`
	ClientID json.RawMessage   `json:"clientID"`
}

// Receive applies a client's steps as the author's, all or none. If clients keep
// falling behind agents, those wait for up to two seconds to let one in.
func (a *Authority) Receive(s Submission) error { return a.ReceiveContext(context.Background(), s) }

// ReceiveContext is like [Authority.Receive], but gives up once ctx is done. After
// [editor.ErrUnavailable], a client does as after [ErrBehind]: if its steps were taken
// after all, it gets them back as its own.
func (a *Authority) ReceiveContext(ctx context.Context, s Submission) error {
	if !json.Valid(s.ClientID) || isServer(s.ClientID) {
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
	err := sibling.Of(a.editor).ApplyAt(ctx, s.Version, string(s.ClientID), func(tr *transform.Transform) error {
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
	if err == nil {
		a.noteTaken(ctx)
	}
	if !errors.Is(err, editor.ErrStaleRevision) {
		return err
	}
	missed, _, err := a.after(ctx, s.Version)
	if slices.ContainsFunc(missed.ClientIDs, isServer) {
		a.noteLost(ctx)
	}
	return cmp.Or(err, ErrBehind)
}

func isServer(client json.RawMessage) bool { return string(client) == "null" }

// noteLost has agents give way if clients keep losing to them.
func (a *Authority) noteLost(ctx context.Context) {
	if a.lost.Add(1) >= maxLost {
		sibling.Of(a.editor).PauseAgents(ctx)
	}
}

// noteTaken lets the agents go on that gave way.
func (a *Authority) noteTaken(ctx context.Context) {
	if a.lost.Swap(0) >= maxLost {
		sibling.Of(a.editor).ResumeAgents(ctx)
	}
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
	var poll <-chan time.Time
	if sibling.Of(a.editor).Stored() {
		poll = time.Tick(pollEvery)
	}
	asking := context.WithoutCancel(ctx) // ctx bounds the wait, and may be done already
	for {
		if err := a.poll(asking); err != nil {
			return Update{}, err
		}
		update, changed, err := a.after(asking, version)
		if err != nil || len(update.Steps) > 0 || ctx.Err() != nil {
			return update, err
		}
		select {
		case <-changed:
		case <-poll:
		case <-ctx.Done():
		}
	}
}

// poll takes in other replicas' steps, unless another client's call has just done so.
func (a *Authority) poll(ctx context.Context) error {
	a.mu.Lock()
	due := time.Since(a.polled) > pollEvery/2
	if due {
		a.polled = time.Now()
	}
	a.mu.Unlock()
	if !due {
		return nil
	}
	return a.editor.Sync(ctx)
}

// after returns the steps after version that are known, and what tells of the next.
func (a *Authority) after(ctx context.Context, version int) (_ Update, changed <-chan struct{}, _ error) {
	a.mu.Lock()
	heard, steps, clients, changed := a.version, a.steps, a.clients, a.changed
	a.mu.Unlock()
	_, latest := sibling.Of(a.editor).Versioned()
	update := Update{version, []transform.Step{}, []json.RawMessage{}}
	switch first := len(steps) - (heard - version); {
	case heard-len(steps) <= version && version <= heard:
		update = Update{heard, append(update.Steps, steps[first:]...), append(update.ClientIDs, clients[first:]...)}
	case sibling.Of(a.editor).Stored(): // another replica may have told the client that version
		changes, err := sibling.Of(a.editor).StoredSince(ctx, version)
		if errors.Is(err, store.ErrGone) {
			err = ErrVersion
		}
		for _, c := range changes {
			update.Steps, update.ClientIDs = appendChange(update.Steps, update.ClientIDs, c)
			update.Version = c.Version
		}
		return update, changed, err
	case version < heard || version > latest: // in between, the editor has yet to tell of it
		return Update{}, nil, ErrVersion
	}
	return update, changed, nil
}
