package ops

import (
	"errors"
	"fmt"
)

// The kinds of failure. Package editor documents them.
var (
	ErrArgument           = errors.New("invalid argument")
	ErrStale              = errors.New("stale handle")
	ErrUnknownCommand     = errors.New("unknown command")
	ErrUnsupportedCommand = errors.New("unsupported command")
	ErrNoMatch            = errors.New("no match")
	ErrAmbiguous          = errors.New("ambiguous match")
	ErrPreserved          = errors.New("preserved markup")
	ErrRejected           = errors.New("rejected content")
	ErrPosition           = errors.New("invalid position")
	ErrRefused            = errors.New("refused")
	ErrLocked             = Errorf(ErrRefused, "the content is locked")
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

// Errorf returns an error that matches kind, and says more.
func Errorf(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

// Guard calls a host's function, and turns a panic into an error.
func Guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = Errorf(ErrRefused, "the host's code panicked: %v", p)
		}
	}()
	return f()
}
