package editor

import (
	"errors"
	"fmt"
)

// Errors of an agent's calls. A call that fails changes nothing.
var (
	// ErrArgument reports a request that is malformed, or a scope that nothing has.
	ErrArgument = errors.New("invalid argument")
	// ErrStale reports a handle that is unknown, spent or forgotten, or whose
	// content was deleted. For a write that would remove the content, it is
	// enough that someone else has changed it.
	ErrStale = errors.New("stale handle")
	// ErrStaleRevision reports a base revision or cursor that is outdated.
	ErrStaleRevision = errors.New("stale revision")
	// ErrUnknownCommand reports a command that the editor does not offer.
	ErrUnknownCommand = errors.New("unknown command")
	// ErrUnsupportedCommand reports a command that cannot run on a range, or lacks its value.
	ErrUnsupportedCommand = errors.New("unsupported command")
	// ErrNoMatch reports target text that is not there. See [MatchError].
	ErrNoMatch = errors.New("no match")
	// ErrAmbiguous reports a target that names several places. See [MatchError].
	ErrAmbiguous = errors.New("ambiguous match")
	// ErrPreserved reports a target that holds markup which must stay as it is.
	ErrPreserved = errors.New("preserved markup")
	// ErrRejected reports content that is empty once sanitized, or past a limit.
	ErrRejected = errors.New("rejected content")
	// ErrPosition reports content that has no clean place at its target.
	ErrPosition = errors.New("invalid position")
	// ErrRefused reports a call that is well formed but not allowed, or a command
	// that does not apply. The errors below match it too.
	ErrRefused = errors.New("refused")

	ErrReadOnly   = fmt.Errorf("%w: the editor is read-only", ErrRefused)
	ErrSourceView = fmt.Errorf("%w: the author is editing the source", ErrRefused)
	ErrLocked     = fmt.Errorf("%w: the content is locked", ErrRefused)
	ErrFiltered   = fmt.Errorf("%w: the host does not allow this change", ErrRefused)
	ErrConflict   = fmt.Errorf("%w: the file on disk was changed in the same place as unsaved edits", ErrRefused)
)

// An OpError says which op of a request failed.
type OpError struct {
	Index int // from 0
	Err   error
}

func (e *OpError) Error() string { return fmt.Sprintf("ops[%d]: %v", e.Index, e.Err) }

// Unwrap returns e.Err.
func (e *OpError) Unwrap() error { return e.Err }

// A MatchError reports target text that does not name exactly one place. It
// matches [ErrNoMatch] or [ErrAmbiguous].
type MatchError struct {
	Err      error
	Count    int      // how often the text occurs
	Contexts []string // of the first few occurrences
	Nearest  string   // if it does not occur, the text most like it
	Skipped  []Skip   // if it does not occur, where it does outside editable text
}

func (e *MatchError) Error() string {
	if len(e.Skipped) > 0 {
		return fmt.Sprintf("%v: the text occurs only outside editable text, %d times, first in %s", e.Err, len(e.Skipped), e.Skipped[0].Reason)
	}
	return fmt.Sprintf("%v: the text occurs %d times", e.Err, e.Count)
}

// Unwrap returns e.Err.
func (e *MatchError) Unwrap() error { return e.Err }

func errorf(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

// guarded calls a host's function, and turns a panic into an error.
func guarded(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = errorf(ErrRefused, "the host's code panicked: %v", p)
		}
	}()
	return f()
}
