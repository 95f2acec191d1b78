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
	ErrUnavailable        = errors.New("unavailable")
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
	Skipped  []Skip   // if it does not occur, where it does outside the parts that were searched
}

func (e *MatchError) Error() string {
	if len(e.Skipped) > 0 {
		return fmt.Sprintf("%v: the text occurs only outside the parts that were searched, %d times, first in %s", e.Err, len(e.Skipped), e.Skipped[0].Reason)
	}
	return fmt.Sprintf("%v: the text occurs %d times", e.Err, e.Count)
}

// Unwrap returns e.Err.
func (e *MatchError) Unwrap() error { return e.Err }

// A KeptError reports preserved markup that stands in an op's way. It matches [ErrPreserved].
type KeptError struct {
	Type   string // of its node
	Markup string // or "" if it has none to show
}

func (e *KeptError) Error() string {
	return fmt.Sprintf("%v: the target holds a node of type %s%s, which stays as it is", ErrPreserved, e.Type, e.Quote())
}

// Quote returns the part of e's text that comes from the document.
func (e *KeptError) Quote() string {
	if e.Markup == "" {
		return ""
	}
	return " (`" + e.Markup + "`)"
}

// Unwrap returns [ErrPreserved].
func (e *KeptError) Unwrap() error { return ErrPreserved }

// Errorf returns an error that matches kind, and says more.
func Errorf(kind error, format string, args ...any) error {
	return Own(fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...)))
}

// An OwnError has a text that stet wrote. A model may read that, even when the error has
// come through a host's code.
type OwnError struct{ error }

// Own returns err as an [*OwnError], or nil for nil.
func Own(err error) error {
	if err == nil {
		return nil
	}
	return &OwnError{err}
}

// Unwrap returns what [Own] was given.
func (e *OwnError) Unwrap() error { return e.error }

// A HostError is a failure of code that the host has supplied. Its text may tell of the
// host's systems, so package tools does not show it to a model. It matches [ErrRefused].
type HostError struct {
	Err error
}

func (e *HostError) Error() string { return fmt.Sprintf("%v: %v", ErrRefused, e.Err) }

// Unwrap returns [ErrRefused] and e.Err.
func (e *HostError) Unwrap() []error { return []error{ErrRefused, e.Err} }

// Panicked returns the error for a value that was recovered from a host's code.
func Panicked(p any) error {
	return &HostError{fmt.Errorf("the host's code panicked: %v", p)}
}

// Guard calls a host's function, and turns a panic into an error.
func Guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = Panicked(p)
		}
	}()
	return f()
}
