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
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/tokens"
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
	Unavailable        Token = "unavailable"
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
		{UnknownCommand, editor.ErrUnknownCommand, "The editor does not offer that command.", "Use one of the commands that the message lists."},
		{UnsupportedCommand, editor.ErrUnsupportedCommand, "The command needs a value, or does not act on a range.", "Use one of the commands that the message lists, with a value if it takes one."},
		{NoMatch, editor.ErrNoMatch, "The text is not there; `nearest` is the most like it.", "Use the text as a reader sees it, with no markup, from within one block."},
		{AmbiguousMatch, editor.ErrAmbiguous, "The text is there `count` times; `contexts` shows the first ones.", "Give longer text, or occurrence, or all."},
		{PreservedRegion, editor.ErrPreserved, "The target holds the owner's own markup, such as an embed or a template tag.", "Aim at the text beside it, one op for each side."},
		{RejectedContent, editor.ErrRejected, "Nothing is left once the content is sanitized, or it is past a limit.", "Send text or ordinary HTML. To remove something, use the delete op."},
		{InvalidPosition, editor.ErrPosition, "The content has no clean place there.", "Change the target, its scope or the content: text goes beside text, blocks beside a block, `<li>` beside an item and `<tr>` beside a row."},
		{Unavailable, editor.ErrUnavailable, "A fault that may pass, such as a busy file or a database that cannot be reached.", "Wait a little, then repeat the call."},
		{Refused, editor.ErrRefused, "The host, a lock, read-only, source view or a git conflict stops the call, the command does not apply, or the file cannot hold the result.", "Do not repeat the call as it is."},
	}
}

// advice returns what to do about err, which is of the given kind.
func (c *Call) advice(kind failureKind, err error) string {
	is := func(targets ...error) bool {
		return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
	}
	match, _ := errors.AsType[*editor.MatchError](err)
	_, hasMarkup := errors.AsType[*ops.MarkupError](err)
	switch {
	case is(editor.ErrInDoubt):
		return "This write may have been made all the same. Read the document before you repeat it."
	case kind.token == Unavailable:
	case is(limit.ErrExceeded) && kind.token == Refused: // it is the document that is too large
		return "Only the owner can raise the limit."
	case is(limit.ErrExceeded):
		return "Send less, or ask the owner to raise the limit."
	case is(editor.ErrSourceView, review.ErrCanceled, context.Canceled, context.DeadlineExceeded):
		return "Nothing was changed, and the same call may work later."
	case is(editor.ErrTargetChanged, review.ErrDraftEnded):
		return "Check that the edit still makes sense, then call again."
	case is(editor.ErrMergeMarkers):
		return "Tell the owner; no edit of this file can work until then."
	case hasMarkup:
		return markupAdvice
	case is(editor.ErrAmbiguous) && c.Args.String("under") != "":
		return "Give longer text, or all."
	case is(editor.ErrAmbiguous) && editor.FileFormat(c.ID) == editor.Markdown:
		return kind.advice + ` To aim at a heading, quote it with its marks, as in "## Prices".`
	case match != nil && len(match.Skipped) > 0:
		return reachAdvice(match.Skipped)
	case is(editor.ErrUnknownCommand, editor.ErrUnsupportedCommand) && c.Editor != nil:
		return "The commands that run are: " + commandList(c.Editor) + "."
	}
	return kind.advice
}

const markupAdvice = `Repeat the file's own markup exactly as it was read. To reword a title, caption or alt in it, ` +
	`add an op with "in":["fields"]. To show markup as text, escape it or send it as plain.`

// reachAdvice says how to reach the occurrences that a target has missed.
func reachAdvice(skipped []editor.Skip) string {
	var in editor.In
	for _, s := range skipped {
		in |= s.In
	}
	if in == 0 {
		return "Those places are the owner's, and no op reaches them; `skipped` lists them."
	}
	return `Repeat the op with "in":["` + strings.ReplaceAll(in.String(), ",", `","`) + `"].`
}

func commandList(e *editor.Editor) string {
	var ids []string
	for _, cmd := range e.Commands() {
		switch {
		case cmd.Run == nil:
		case cmd.TakesValue:
			ids = append(ids, cmd.ID+" (with value)")
		default:
			ids = append(ids, cmd.ID)
		}
	}
	return cmp.Or(strings.Join(ids, ", "), "none")
}

// An Error is a failure with its token. Its message is for the model to read.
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
	ID       string   `json:"id,omitempty"` // of the file that stopped a write to several
	Op       *int     `json:"op,omitempty"`
	Count    *int     `json:"count,omitempty"`
	Contexts []string `json:"contexts,omitempty"`
	Nearest  string   `json:"nearest,omitempty"`
	Skipped  []skip   `json:"skipped,omitempty"`
}

// failure returns the envelope for err.
func (c *Call) failure(err error) Reply {
	kind, reason := explain(err)
	if kept, ok := errors.AsType[*ops.KeptError](err); ok && !c.tool.Annotations.UntrustedContent {
		reason = strings.Replace(reason, kept.Quote(), "", 1) // its hint says that it quotes no document
	}
	reason = strings.TrimSuffix(tokens.Abbreviate(reason, 500), ".")
	f := failure{Error: kind.token, Message: reason + ". " + c.Set.named(c.advice(kind, err))}
	if file, ok := errors.AsType[*fileError](err); ok {
		f.ID = file.id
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
