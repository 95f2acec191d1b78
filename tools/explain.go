package tools

// This file decides what a model is told about an error.
//
// stet's own errors are written for it. A host's are not: they can hold a database's
// address or a password. So what a library, an extra tool or an approver returns, and
// any panic, is wrapped in an ops.HostError, and only the part of that which was meant
// for a model is shown:
//
//	the host returns                                 the model reads
//	Errorf(Refused, "the plan has ended")            the plan has ended
//	fmt.Errorf("tenant 7: %w", err of Call.Write)    what that err says
//	fmt.Errorf("%w: %w", editor.ErrUnavailable, e)   unavailableText
//	errors.New("password authentication failed")     hiddenText

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/limit"
)

const (
	unavailableText = "the host cannot do this just now"
	hiddenText      = "the call failed inside the host"
)

// Explain returns what a model may be told about err, for a tool that goes on in spite
// of it. [Options.After] gets all of err.
func (c *Call) Explain(err error) string {
	c.note(err)
	_, reason := explain(err)
	return reason
}

// note keeps err, unless it is nil, for [Options.After].
func (c *Call) note(err error) {
	if err != nil {
		c.faults = append(c.faults, err)
	}
}

// explain returns the kind of err, and the reason to give a model.
func explain(err error) (failureKind, string) {
	if errors.Is(err, editor.ErrUnavailable) {
		return kindOf(err), unavailableText
	}
	if host, ok := errors.AsType[*ops.HostError](err); ok {
		if shown := forModel(host.Err); shown != nil && shown != editor.ErrRefused {
			return explain(shown)
		}
		return kindOf(editor.ErrRefused), hiddenText
	}
	kind, reason := kindOf(err), plainText(err)
	if errors.Is(err, editor.ErrBusy) {
		return kind, strings.Replace(reason, editor.ErrRefused.Error()+": ", "", 1)
	}
	if kind.err != nil { // the token says that much
		reason = strings.Replace(reason, kind.err.Error()+": ", "", 1)
	}
	return kind, reason
}

// plainText returns the text of err, with everyday words for the end of a context.
func plainText(err error) string {
	switch text := err.Error(); {
	case errors.Is(err, context.Canceled):
		return strings.ReplaceAll(text, context.Canceled.Error(), "it was canceled")
	case errors.Is(err, context.DeadlineExceeded):
		return strings.ReplaceAll(text, context.DeadlineExceeded.Error(), "it ran out of time")
	default:
		return text
	}
}

func kindOf(err error) (kind failureKind) {
	own, _ := errors.AsType[*Error](err)
	if errors.Is(err, editor.ErrUnavailable) || errors.Is(err, editor.ErrBusy) {
		own, err = nil, editor.ErrUnavailable
	}
	for _, kind = range failureKinds() {
		if own != nil && own.Token == kind.token || own == nil && errors.Is(err, kind.err) {
			return kind
		}
	}
	if own != nil { // a token of the host's
		kind.token = own.Token
	}
	return kind
}

// forModel returns the outermost error in err's tree that is meant for a model, or nil.
func forModel(err error) error {
	if err == nil || isForModel(err) {
		return err
	}
	several, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return forModel(errors.Unwrap(err))
	}
	for _, inner := range several.Unwrap() {
		if shown := forModel(inner); shown != nil {
			return shown
		}
	}
	return nil
}

// isForModel reports whether all the text of err is stet's, or that of an [*Error].
func isForModel(err error) bool {
	switch err.(type) {
	case *Error, *ops.OwnError, *editor.MatchError, *limit.Error:
		return true
	}
	return err == editor.ErrBusy || slices.ContainsFunc(failureKinds(), func(k failureKind) bool { return k.err == err })
}

// own marks an error that a host's tool gets from its [Call], and may well return.
func own(err error) error { return ops.Own(err) }

// fromLibrary marks an error of a [Library] as the host's. Opening changes nothing, so
// a fault that says no more is taken for one that may pass.
func fromLibrary(err error) error {
	switch {
	case err == nil:
		return nil
	case forModel(err) == nil && !errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w: %w", editor.ErrUnavailable, err)
	}
	return &ops.HostError{Err: err}
}
