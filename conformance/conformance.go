// Package conformance holds stet's golden cases and runs them against any
// implementation of the editing tools.
//
// A [Case] mounts some editors, then takes steps: an agent's tool calls and an
// author's actions, each with what must be observed afterwards. [Suite] returns
// the embedded cases and [Load] reads others. [Run], [Test], [Update] and
// [Replay] play them against an [Implementation].
//
// The package imports nothing else of stet. The case format is described in
// docs/conformance.md.
package conformance

import (
	"context"
	"encoding/json"
	"errors"
)

// ErrUnsupported is how an implementation says that it cannot express a case.
// Any method may return it, wrapped with the reason; the case is then skipped.
var ErrUnsupported = errors.New("unsupported")

// An Implementation is the system under test.
type Implementation interface {
	// Start returns a session with no editors, which shares no state with
	// earlier sessions.
	Start(ctx context.Context, setup Setup) (Session, error)
}

// A Session is one tool set and its editors, for the length of one case.
// Its methods are called one at a time.
type Session interface {
	// Mount adds an editor, at the start of a case or for a "mount" step.
	Mount(ctx context.Context, editor Editor) error

	// Call runs a tool and returns its JSON result. The arguments may be any
	// JSON value. A tool's refusal is a result; an error means that no result
	// could be had, and fails the case.
	Call(ctx context.Context, tool string, args json.RawMessage) (json.RawMessage, error)

	// Author does what the person at the editor does. An editor may decline,
	// as it does an edit to locked text, so no error but [ErrUnsupported]
	// ends the case: the snapshots decide. An unknown kind of action is
	// ErrUnsupported.
	Author(ctx context.Context, action Action) error

	// Snapshot returns one view of the editor with the given id, whatever the
	// policy. For [Doc] the string is JSON text.
	Snapshot(ctx context.Context, view View, id string) (string, error)

	// Close releases the session. It is called once, however the case ended.
	Close() error
}

// Setup is what the host decides when it makes the tool set.
type Setup struct {
	// Policy is "" (allow all), "read-only", "deny-all", or "only:ID" (read
	// anywhere, write to editor ID).
	Policy string `json:"policy,omitempty"`

	// Options is the case's "options" value, or nil: further settings of the
	// host. An implementation that does not know one returns [ErrUnsupported].
	Options json.RawMessage `json:"options,omitempty"`
}

// A View is a way to observe an editor's document.
type View string

// The views that a step can list.
const (
	HTML   View = "html"   // the editor's value
	Source View = "source" // the text that a save would write
	Doc    View = "doc"    // ProseMirror JSON
)
