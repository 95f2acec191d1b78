package review_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"testing/synctest"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/limit"
)

// An owner answers asks when a test tells it to, even those that have ended.
type owner struct {
	*review.Approvals
	answers [2 * review.MaxAsks]chan review.Answer // by ID
}

func newOwner(t *testing.T) *owner {
	o := &owner{}
	for i := range o.answers {
		o.answers[i] = make(chan review.Answer, 1)
		t.Cleanup(func() { close(o.answers[i]) })
	}
	o.Approvals = review.NewApprovals(func(_ context.Context, ask review.Ask) (review.Answer, error) { return <-o.answers[ask.ID], nil }, nil)
	return o
}

// start begins a write, and returns when that waits or has ended.
func (o *owner) start(ctx context.Context, e *editor.Editor, tool string, op editor.Op) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := o.Write(ctx, "doc", e, editor.Request{Ops: ops{op}, Tool: tool})
		done <- err
	}()
	synctest.Wait()
	return done
}

func (o *owner) answer(id int, a review.Answer) {
	o.answers[id] <- a
	synctest.Wait()
}

func TestEachWayAnAskEnds(t *testing.T) {
	for name, test := range map[string]struct {
		end    func(o *owner, cancel func())
		err    error
		grants int
	}{
		"once":           {func(o *owner, _ func()) { o.answer(1, review.Once) }, nil, 0},
		"always":         {func(o *owner, _ func()) { o.answer(1, review.Always) }, nil, 1},
		"deny":           {func(o *owner, _ func()) { o.answer(1, review.Deny) }, review.ErrDenied, 0},
		"no such answer": {func(o *owner, _ func()) { o.answer(1, "yes") }, review.ErrDenied, 0},
		"context":        {func(o *owner, cancel func()) { cancel(); o.answer(1, review.Always) }, context.Canceled, 0},
		"canceled":       {func(o *owner, _ func()) { o.Cancel(1); o.answer(1, review.Always) }, review.ErrCanceled, 0},
		"never answered": {func(_ *owner, cancel func()) { cancel() }, review.ErrCanceled, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				o, e := newOwner(t), newEditor(t, "a.md", "one\n")
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				done := o.start(ctx, e, "edit", replace(text("one"), "two"))
				if got, want := o.Waiting()[0].String(), "Allow edit on \"doc\"?\n\n@@ block 1\n- one\n+ two\n"; got != want {
					t.Errorf("asked %q, want %q", got, want)
				}
				wantContent(t, e, "one\n")
				test.end(o, cancel)
				if wantErr(t, <-done, test.err); test.err == nil {
					wantContent(t, e, "two\n")
				} else {
					wantContent(t, e, "one\n")
				}
				if grants := must(o.Grants().List())(t); len(grants) != test.grants || len(o.Waiting()) > 0 {
					t.Errorf("left behind: %v and %v", grants, o.Waiting())
				}
			})
		})
	}
}

func TestBrokenApprover(t *testing.T) {
	for _, approver := range []review.Approver{
		func(context.Context, review.Ask) (review.Answer, error) { panic("oops") },
		func(context.Context, review.Ask) (review.Answer, error) { return review.Once, errors.New("oops") },
	} {
		e := newEditor(t, "a.md", "one\n")
		_, err := review.NewApprovals(approver, nil).Write(t.Context(), "doc", e, request(remove(text("one"))))
		wantErr(t, err, editor.ErrRefused)
		wantContent(t, e, "one\n")
	}
}

func TestAlwaysReleasesItsOwnTool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o, e, ctx := newOwner(t), newEditor(t, "a.md", "a\n\nb\n\nc\n\nd\n"), t.Context()
		first, second := o.start(ctx, e, "edit", replace(text("a"), "1")), o.start(ctx, e, "edit", replace(text("b"), "2"))
		o.start(ctx, e, "other", replace(text("c"), "3"))
		back := o.start(review.MustAnswer(ctx), e, "edit", replace(text("d"), "4"))
		late := o.start(review.MustAnswer(ctx), e, "edit", replace(text("c"), "3"))
		o.answer(1, review.Always)
		check(t, errors.Join(<-first, <-second))
		wantContent(t, e, "1\n\n2\n\nc\n\nd\n")
		if asks := o.Waiting(); len(asks) != 1 || asks[0].Tool != "other" {
			t.Errorf("waiting: %v", asks)
		}
		o.answer(4, "")
		check(t, <-back)
		wantContent(t, e, "1\n\n2\n\nc\n\n4\n")
		check(t, <-o.start(ctx, e, "edit", replace(text("1"), "one")))
		check(t, o.Grants().Revoke("edit"))
		o.answer(5, review.Deny)
		wantErr(t, <-late, review.ErrDenied)
		wantErr(t, o.Grants().Revoke("edit"), review.ErrNotFound)
		if o.start(ctx, e, "edit", replace(text("2"), "two")); len(o.Waiting()) != 2 {
			t.Errorf("waiting: %v", o.Waiting())
		}
	})
}

func TestAsksAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o, e, op := newOwner(t), newEditor(t, "a.md", "a\n"), replace(text("a"), "b")
		for range 16 {
			o.start(t.Context(), e, "edit", op)
		}
		wantErr(t, <-o.start(t.Context(), e, "edit", op), limit.ErrExceeded)
		o.answer(3, review.Deny)
		if o.start(t.Context(), e, "edit", op); len(o.Waiting()) != 16 {
			t.Errorf("%d asks wait", len(o.Waiting()))
		}
	})
}

func TestNotAsked(t *testing.T) {
	a := review.NewApprovals(func(context.Context, review.Ask) (review.Answer, error) { t.Error("asked"); return review.Once, nil }, nil)
	e := newEditor(t, "a.md", "a\n")
	must(a.Write(t.Context(), "doc", e, editor.Request{Ops: ops{remove(text("a"))}, DryRun: true}))(t)
	must(a.Write(t.Context(), "doc", e, request(replace(text("a"), "a"))))(t)
	_, err := a.Write(t.Context(), "doc", e, request(remove(text("b"))))
	wantErr(t, err, editor.ErrNoMatch)
	wantContent(t, e, "a\n")
}

func TestSavedWhileWaiting(t *testing.T) {
	const source = "red fox runs\n\nred hen\n"
	for name, test := range map[string]struct {
		op          editor.Op
		saved, want string // no want for a refusal
	}{
		"another paragraph":  {replace(text("fox"), "cat"), "New.\n\nred fox runs\n\nblue hen\n", "New.\n\nred cat runs\n\nblue hen\n"},
		"other words":        {replace(text("fox"), "cat"), "red fox sleeps\n\nred hen\n", "red cat sleeps\n\nred hen\n"},
		"the text":           {replace(text("fox"), "cat"), "red dog runs\n\nred hen\n", ""},
		"its formatting":     {replace(text("fox"), "cat"), "red [fox](/x) runs\n\nred hen\n", ""},
		"the block":          {remove(block("fox")), "red fox runs far\n\nred hen\n", ""},
		"an insertion's":     {insertAfter(block("fox"), "<p>x</p>"), "red fox runs far\n\nred hen\n", ""},
		"a new match":        {replace(editor.Target{Text: "red", All: true}, "tan"), source + "\nred ant\n", ""},
		"another occurrence": {replace(editor.Target{Text: "red", Occurrence: 2}, "tan"), "red ant\n\n" + source, ""},
	} {
		t.Run(name, func(t *testing.T) {
			e, path := onDisk(t, source)
			a := review.NewApprovals(func(context.Context, review.Ask) (review.Answer, error) {
				e.Find("fox") // no lock is held
				return review.Once, os.WriteFile(path, []byte(test.saved), 0o644)
			}, nil)
			_, err := a.Write(t.Context(), "doc", e, request(test.op))
			if test.want == "" {
				wantErr(t, err, editor.ErrTargetChanged)
				test.want = test.saved
			}
			if got := string(must(os.ReadFile(path))(t)); got != test.want {
				t.Errorf("the file is %q, want %q (error: %v)", got, test.want, err)
			}
		})
	}
}

func TestAnswerAfterTheFileIsRemoved(t *testing.T) {
	e, path := onDisk(t, "one\n")
	a := review.NewApprovals(func(context.Context, review.Ask) (review.Answer, error) { return review.Always, os.Remove(path) }, nil)
	_, err := a.Write(t.Context(), "a.md", e, request(replace(text("one"), "1")))
	wantErr(t, err, review.ErrCanceled)
	if _, err := os.Stat(path); err == nil || len(must(a.Grants().List())(t)) > 0 {
		t.Error("the file is back, or the answer was remembered")
	}
}
