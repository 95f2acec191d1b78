package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
)

// MaxAsks is how many asks can wait at once.
const MaxAsks = 16

// Ways in which an ask ends without a write. They match [editor.ErrRefused].
var (
	ErrDenied   = fmt.Errorf("%w: the owner denied the call", editor.ErrRefused)
	ErrCanceled = fmt.Errorf("%w: the ask ended before the owner answered", editor.ErrRefused)
)

// An Answer is what the owner says to an [Ask].
type Answer string

const (
	Once   Answer = "once"
	Always Answer = "always" // to this and all later calls of the tool
	Deny   Answer = "deny"   // any other Answer means this too
)

// An Ask is a call that waits for the owner.
type Ask struct {
	ID       int // set by [Approvals]
	Tool     string
	Document string
	Diff     Diff   // all that a write would change
	Action   string // what a call that has no diff would do
}

// String returns the question, with the whole diff, in a form that is safe on a terminal.
func (a Ask) String() string {
	question := fmt.Sprintf("Allow %s on %q?\n\n", Printable(a.Tool), a.Document)
	if a.Action != "" {
		question += Printable(a.Action) + "\n"
	}
	return question + a.Diff.Lines()
}

// An Approver puts an ask to the owner. It runs on a goroutine of its own, and ctx
// ends when the ask does; what it returns after that has no effect. An error or a
// panic refuses the call.
type Approver func(ctx context.Context, ask Ask) (Answer, error)

// Approvals makes calls wait for their owner.
type Approvals struct {
	approvalDoor
	approver Approver
	grants   *Grants

	mu      sync.Mutex
	waiting []*waiter
	asked   int
}

type waiter struct {
	Ask
	end        context.CancelCauseFunc
	mustAnswer bool
	released   bool // it waits only for its caller to come back
}

// errReleased ends an ask because another call of its tool was answered with [Always].
var errReleased = errors.New("the tool is now always allowed")

// NewApprovals returns approvals that ask approver, and remember [Always] in
// grants, or in memory if that is nil.
func NewApprovals(approver Approver, grants *Grants) *Approvals {
	if grants == nil {
		grants = NewGrants(Memory())
	}
	a := &Approvals{approver: approver, grants: grants}
	a.approvalDoor = sibling.To(approvalInternals{a})
	return a
}

// Grants returns what a remembers.
func (a *Approvals) Grants() *Grants { return a.grants }

// Waiting returns the asks that wait now, the oldest first.
func (a *Approvals) Waiting() []Ask {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.asks()
}

func (a *Approvals) asks() []Ask {
	asks := []Ask{}
	for _, w := range a.waiting {
		if !w.released {
			asks = append(asks, w.Ask)
		}
	}
	return asks
}

// Cancel ends the ask with the given ID, if it is waiting, with [ErrCanceled].
func (a *Approvals) Cancel(id int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, w := range a.waiting {
		if w.ID == id {
			w.end(errors.New("it was canceled"))
		}
	}
}

type mustAnswerKey struct{}

// MustAnswer returns a context for a transport that cannot tell whether its caller
// is still there. Once another's [Always] has released an ask in it, that no longer
// counts as waiting, but its call goes on only when the approver returns an answer.
// Any answer will do, as long as the grant stands.
func MustAnswer(ctx context.Context) context.Context {
	return context.WithValue(ctx, mustAnswerKey{}, true)
}

// Write is like [editor.Editor.Write], once the owner has allowed what req would
// do to e, which is called document. It holds no lock while it waits. What it
// applies is what was shown: if the target has changed meanwhile, in e or on disk,
// it fails with [editor.ErrTargetChanged].
//
// The owner is not asked about a dry run, a request that fails or changes
// nothing, or a tool that has a grant.
func (a *Approvals) Write(ctx context.Context, document string, e *editor.Editor, req editor.Request) (editor.Result, error) {
	if granted, _ := a.grants.has(req.Tool); granted || req.DryRun { // Ask reports an error
		return e.Write(req)
	}
	plan, err := sibling.Of(e).Plan(req)
	if err != nil {
		return editor.Result{}, err
	}
	policy := e.Policy()
	editsOf := func(r editor.Result) []edit {
		before, after, written := sibling.Of(e).Versions(r)
		return compareVersions(before, after, written, policy)
	}
	shown := editsOf(plan.Result)
	if len(shown) == 0 {
		return plan.Result, nil
	}
	if err := a.Ask(ctx, Ask{Tool: req.Tool, Document: document, Diff: show(plan.Result.Before, shown)}, e); err != nil {
		return editor.Result{}, err
	}
	result, err := plan.Run(func(r editor.Result) error {
		if ctx.Err() != nil {
			return canceled(ctx)
		}
		if !slices.EqualFunc(shown, editsOf(r), edit.sameContent) {
			return editor.ErrTargetChanged
		}
		return nil
	})
	if err != nil && !errors.Is(err, editor.ErrRefused) { // it worked before the wait
		err = fmt.Errorf("%w (%v)", editor.ErrTargetChanged, err)
	}
	return result, err
}

func canceled(ctx context.Context) error {
	return fmt.Errorf("%w: %w", ErrCanceled, context.Cause(ctx))
}

// Ask returns nil once the owner has allowed ask, or at once if its tool has a
// grant. Every error matches [editor.ErrRefused].
//
// The editors that the call is about take in what was saved elsewhere during the
// wait. If one cannot, as when its file was removed, the answer comes too late.
func (a *Approvals) Ask(call context.Context, ask Ask, about ...*editor.Editor) error {
	ctx, end := context.WithCancelCause(call)
	defer end(nil)
	w := &waiter{Ask: ask, end: end, mustAnswer: call.Value(mustAnswerKey{}) != nil}
	if wait, err := a.join(ctx, w); !wait {
		return err
	}
	type reply struct {
		answer Answer
		err    error
	}
	replies := make(chan reply, 1)
	go func() {
		var r reply
		r.err = ops.Guard(func() (err error) {
			r.answer, err = a.approver(ctx, w.Ask)
			return err
		})
		replies <- r
	}()
	var r reply
	select {
	case r = <-replies:
	case <-ctx.Done():
	}
	var gone error
	for _, e := range about {
		gone = cmp.Or(gone, e.Reload())
	}
	granted, _ := a.grants.has(ask.Tool)

	a.mu.Lock()
	defer a.mu.Unlock()
	a.waiting = slices.DeleteFunc(a.waiting, func(other *waiter) bool { return other == w })
	switch {
	case call.Err() != nil:
		return canceled(call)
	case gone != nil:
		return fmt.Errorf("%w: %w", ErrCanceled, gone)
	case context.Cause(ctx) == errReleased:
		return nil
	case ctx.Err() != nil:
		return canceled(ctx)
	case r.err != nil:
		return &ops.HostError{Err: r.err}
	case r.answer == Once, w.mustAnswer && granted:
		return nil
	case r.answer != Always:
		return ErrDenied
	}
	if err := a.grants.add(ask.Tool); err != nil {
		return refusal(err)
	}
	for _, other := range a.waiting {
		if other.Tool != ask.Tool {
			continue
		}
		other.released = true
		if !other.mustAnswer {
			other.end(errReleased)
		}
	}
	return nil
}

// join adds w to those who wait, unless it need not or cannot.
func (a *Approvals) join(ctx context.Context, w *waiter) (wait bool, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if ctx.Err() != nil {
		return false, canceled(ctx)
	}
	granted, err := a.grants.has(w.Tool)
	if granted {
		return false, nil
	}
	if err == nil {
		err = limit.Check("waiting asks", len(a.asks())+1, MaxAsks)
	}
	if err != nil {
		return false, refusal(err)
	}
	a.asked++
	w.ID, a.waiting = a.asked, append(a.waiting, w)
	return true, nil
}

// refusal makes err match [editor.ErrRefused].
func refusal(err error) error { return fmt.Errorf("%w: %w", editor.ErrRefused, err) }
