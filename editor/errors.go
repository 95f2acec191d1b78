package editor

import (
	"errors"

	"github.com/stet-engine/stet/internal/ops"
)

// Errors of an agent's calls. A call that fails changes nothing.
var (
	// ErrArgument reports a request that is malformed, or a scope that nothing has.
	ErrArgument = ops.ErrArgument
	// ErrStale reports a handle that is unknown, spent or forgotten, or whose
	// content was deleted. For a write that would remove the content, it is
	// enough that someone else has changed it.
	ErrStale = ops.ErrStale
	// ErrStaleRevision reports a base revision or cursor that is outdated.
	ErrStaleRevision = errors.New("stale revision")
	// ErrUnknownCommand reports a command that the editor does not offer.
	ErrUnknownCommand = ops.ErrUnknownCommand
	// ErrUnsupportedCommand reports a command that cannot run on a range, or lacks its value.
	ErrUnsupportedCommand = ops.ErrUnsupportedCommand
	// ErrNoMatch reports target text that is not there. See [MatchError].
	ErrNoMatch = ops.ErrNoMatch
	// ErrAmbiguous reports a target that names several places. See [MatchError].
	ErrAmbiguous = ops.ErrAmbiguous
	// ErrPreserved reports a target that holds markup which must stay as it is.
	ErrPreserved = ops.ErrPreserved
	// ErrRejected reports content that is empty once sanitized, or past a limit.
	ErrRejected = ops.ErrRejected
	// ErrPosition reports content that has no clean place at its target.
	ErrPosition = ops.ErrPosition
	// ErrUnavailable reports a fault that may pass, such as a database that cannot be
	// reached. Wrap the cause with it: package tools then tells an agent to try again,
	// and keeps the cause's text to itself.
	ErrUnavailable = ops.ErrUnavailable
	// ErrRefused reports a call that is well formed but not allowed, or a command
	// that does not apply. The errors below match it too.
	ErrRefused = ops.ErrRefused

	ErrLocked        = ops.ErrLocked
	ErrReadOnly      = ops.Errorf(ErrRefused, "the editor is read-only")
	ErrSourceView    = ops.Errorf(ErrRefused, "the author is editing the source")
	ErrFiltered      = ops.Errorf(ErrRefused, "the host does not allow this change")
	ErrConflict      = ops.Errorf(ErrRefused, "the file on disk was changed in the same place as unsaved edits")
	ErrMergeMarkers  = ops.Errorf(ErrRefused, "the file has git conflict markers")
	ErrTargetChanged = ops.Errorf(ErrRefused, "the target has changed since the write was planned")
)

// An OpError says which op of a request failed: its Index, from 0, and its Err.
type OpError = ops.OpError

// A MatchError reports target text that does not name exactly one place. It matches
// [ErrNoMatch] or [ErrAmbiguous].
//
// Count is how often the text occurs, and Contexts shows the first few. If it does not
// occur, Nearest is the text most like it, and Skipped lists where it does outside
// editable text.
type MatchError = ops.MatchError
