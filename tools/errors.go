package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/limit"
)

// A Token names a kind of failure. Tokens are stable; messages are not.
type Token string

// The tokens of the contract. [Set.Guide] says what each means.
const (
	InvalidArgument    Token = "invalid-argument"
	UnknownTool        Token = "unknown-tool"
	UnknownEditor      Token = "unknown-editor"
	StaleHandle        Token = "stale-handle"
	StaleRevision      Token = "stale-revision"
	UnknownCommand     Token = "unknown-command"
	UnsupportedCommand Token = "unsupported-command"
	NoMatch            Token = "no-match"
	AmbiguousMatch     Token = "ambiguous-match"
	PreservedRegion    Token = "preserved-region"
	RejectedContent    Token = "rejected-content"
	InvalidPosition    Token = "invalid-position"
	Refused            Token = "refused"
)

// A failureKind ties a token to the editor's error, and to what a model should do next.
type failureKind struct {
	token           Token
	err             error
	meaning, advice string
}

// failureKinds ends with the kind of any other error.
func failureKinds() []failureKind {
	return []failureKind{
		{InvalidArgument, editor.ErrArgument, "An argument is missing, unknown or wrong; the message names it.", "Correct the arguments and call again."},
		{UnknownTool, nil, "No tool has that name.", "Use a tool from the list of tools."},
		{UnknownEditor, nil, "No editor has that id.", "Call openleaf_list_editors for the ids."},
		{StaleHandle, editor.ErrStale, "The handle is spent or forgotten, or its content was deleted or changed by someone else.", "Find the text again for a new handle, and check that the edit still makes sense."},
		{StaleRevision, editor.ErrStaleRevision, "The document has changed since that revision or cursor.", "Read the document again."},
		{UnknownCommand, editor.ErrUnknownCommand, "The editor does not offer that command.", "Call openleaf_get_capabilities for its commands."},
		{UnsupportedCommand, editor.ErrUnsupportedCommand, "The command needs a value, or does not act on a range.", "Call openleaf_get_capabilities to see which commands run and which take a value."},
		{NoMatch, editor.ErrNoMatch, "The text is not there; `nearest` is the most like it.", "Use the text as a reader sees it, with no markup, from within one block."},
		{AmbiguousMatch, editor.ErrAmbiguous, "The text is there `count` times; `contexts` shows the first ones.", "Give longer text, or occurrence, or all."},
		{PreservedRegion, editor.ErrPreserved, "The target holds the owner's own markup, such as an embed or a template tag.", "Aim at the text beside it."},
		{RejectedContent, editor.ErrRejected, "Nothing is left once the content is sanitized, or it is past a limit.", "Send text or ordinary HTML. To remove something, use the delete op."},
		{InvalidPosition, editor.ErrPosition, "The content has no clean place there.", "Change the target, its scope or the content: text goes beside text, blocks beside a block, `<li>` beside an item and `<tr>` beside a row."},
		{Refused, editor.ErrRefused, "The host, a lock, read-only or source view stops the call, the command does not apply, or the file cannot hold the result.", "Do not repeat the call as it is."},
	}
}

// specialAdvice returns what to do about err, where that is not what its token suggests.
func specialAdvice(err error) string {
	is := func(targets ...error) bool {
		return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
	}
	switch {
	case is(limit.ErrExceeded):
		return "Send less, or ask the owner to raise the limit."
	case is(editor.ErrBusy, editor.ErrSourceView, review.ErrCanceled, context.Canceled, context.DeadlineExceeded):
		return "Nothing was changed, and the same call may work later."
	case is(editor.ErrTargetChanged, review.ErrDraftEnded):
		return "Check that the edit still makes sense, then call again."
	}
	return ""
}

// An Error is a failure with its token.
type Error struct {
	Token   Token
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an [*Error].
func Errorf(token Token, format string, args ...any) error {
	return &Error{token, fmt.Sprintf(format, args...)}
}

// quote shows a caller's string in a message, briefly.
func quote(s string) string { return strconv.Quote(doc.Abbreviate(s, 80)) }

type failure struct {
	OK       bool     `json:"ok"`
	Error    Token    `json:"error"`
	Message  string   `json:"message"`
	Op       *int     `json:"op,omitempty"`
	Count    *int     `json:"count,omitempty"`
	Contexts []string `json:"contexts,omitempty"`
	Nearest  string   `json:"nearest,omitempty"`
	Skipped  []skip   `json:"skipped,omitempty"`
}

// failure returns the envelope for err.
func (c *Call) failure(err error) Reply {
	var kind failureKind
	own, _ := errors.AsType[*Error](err)
	for _, kind = range failureKinds() {
		if own != nil && own.Token == kind.token || own == nil && kind.err != nil && errors.Is(err, kind.err) {
			break
		}
	}
	reason := err.Error()
	if kind.err != nil { // the token says that much
		reason = strings.Replace(reason, kind.err.Error()+": ", "", 1)
	}
	kind.advice = cmp.Or(specialAdvice(err), kind.advice)
	f := failure{Error: kind.token, Message: strings.TrimSuffix(doc.Abbreviate(reason, 500), ".") + ". " + c.Set.named(kind.advice)}
	if own != nil {
		f.Error = own.Token
	}
	if op, ok := errors.AsType[*editor.OpError](err); ok {
		f.Op = &op.Index
	} else if item, ok := errors.AsType[*itemError](err); ok {
		f.Op = &item.index
	}
	if match, ok := errors.AsType[*editor.MatchError](err); ok {
		b := &budget{c.MaxChars() - len(f.Message)}
		f.Count, f.Nearest, f.Contexts = &match.Count, match.Nearest, match.Contexts
		for i, context := range match.Contexts {
			if !b.take(context, 3) {
				f.Contexts = match.Contexts[:i]
				break
			}
		}
		f.Skipped = skips(match.Skipped, b)
	}
	return Reply{joinObjects(f), f.Error}
}
