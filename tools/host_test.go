package tools_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools"
)

// A library has one editor, called "doc". Each of its methods first calls visit.
type library struct {
	editor *editor.Editor
	visit  func(ctx context.Context, id string) error
}

func (l library) IDs(ctx context.Context) ([]string, error) { return []string{"doc"}, l.visit(ctx, "") }
func (l library) Opened() []*editor.Editor                  { return nil }

func (l library) Open(ctx context.Context, id string) (*editor.Editor, func(), error) {
	if err := l.visit(ctx, id); err != nil {
		return nil, nil, err
	}
	return l.editor, func() {}, nil
}

type tenantKey struct{}

func TestHostSeesWhoCalls(t *testing.T) {
	var seen []string
	see := func(where string, ctx context.Context, agent, id string) {
		seen = append(seen, fmt.Sprint(where, " ", ctx.Value(tenantKey{}), " ", agent, " ", id))
	}
	set := tools.New(tools.Options{
		Library: library{openEditor(t, "a.md", "x"), func(ctx context.Context, id string) error {
			see("library", ctx, tools.AgentOf(ctx), id)
			return nil
		}},
		Allow: func(r tools.Request) bool { see("gate", r.Context, r.Agent, r.Editor); return true },
		After: func(r tools.Report) {
			see("after "+string(r.Reply.Error), r.Context, r.Agent, r.Editor)
			panic("ignored")
		},
	}).As("ann")
	ctx := context.WithValue(t.Context(), tenantKey{}, "acme")
	set.Call(ctx, "openleaf_get_document", []byte(`{"id":"./doc"}`))
	set.Call(ctx, "openleaf_list_editors", nil)
	set.Call(ctx, "other", nil)
	want := []string{
		"gate acme ann doc", "library acme ann doc", "after  acme ann doc",
		"gate acme ann ", "library acme ann ", "after  acme ann ",
		"after unknown-tool acme ann ",
	}
	if !slices.Equal(seen, want) {
		t.Errorf("got  %q\nwant %q", seen, want)
	}
}

func TestHostTextReachesOnlyTheHook(t *testing.T) {
	const secret = "password hunter2"
	cause := errors.New(secret)
	// Each place returns options in which the host's code runs fail.
	places := map[string]func(fail func() error) (tools.Options, string){
		"open": func(fail func() error) (tools.Options, string) {
			return tools.Options{Library: library{visit: func(context.Context, string) error { return fail() }}}, "get_document"
		},
		"list": func(fail func() error) (tools.Options, string) {
			return tools.Options{Library: library{visit: func(context.Context, string) error { return fail() }}}, "list_editors"
		},
		"tool": func(fail func() error) (tools.Options, string) {
			run := func(context.Context, *tools.Call) (any, error) { return nil, fail() }
			return tools.Options{Extra: []tools.Definition{{Name: "own", Input: tools.Object(), Run: run}}}, "own"
		},
		"approver": func(fail func() error) (tools.Options, string) {
			approver := func(context.Context, review.Ask) (review.Answer, error) { return "", fail() }
			return tools.Options{Approvals: review.NewApprovals(approver, nil)}, "edit"
		},
	}
	args := map[string]string{"get_document": `{"id":"other"}`, "edit": `{"id":"doc","ops":[{"op":"delete","text":"x"}]}`}
	for _, c := range []struct {
		err                 error // nil for a panic
		token, libraryToken tools.Token
		says                string
	}{
		{nil, tools.Refused, tools.Refused, ""},
		{cause, tools.Refused, tools.Unavailable, ""},
		{fmt.Errorf("%w: %w", editor.ErrUnavailable, cause), tools.Unavailable, tools.Unavailable, "repeat the call"},
		{fmt.Errorf("%w: %w", editor.ErrRefused, cause), tools.Refused, tools.Refused, ""},
		{fmt.Errorf("%s: %w", secret, fs.ErrPermission), tools.Refused, tools.Refused, ""},
		{errors.Join(editor.ErrReadOnly, cause), tools.Refused, tools.Refused, "read-only"},
		{fmt.Errorf("%s: %w", secret, tools.Errorf(tools.Refused, "the plan has ended")), tools.Refused, tools.Refused, "the plan has ended"},
		{fmt.Errorf("%s: %w", secret, tools.Errorf(tools.Unavailable, "back at noon")), tools.Unavailable, tools.Unavailable, "back at noon"},
	} {
		for place, options := range places {
			opts, tool := options(func() error {
				if c.err == nil {
					panic(secret)
				}
				return c.err
			})
			var logged error
			opts.After = func(r tools.Report) { logged = r.Err }
			reply := tools.New(opts, openEditor(t, "a.md", "x y")).Call(t.Context(), tools.DefaultPrefix+tool, []byte(args[tool]))
			want := c.token
			if opts.Library != nil {
				want = c.libraryToken
			}
			if reply.Error != want || strings.Contains(reply.String(), "hunter2") || !strings.Contains(reply.String(), c.says) {
				t.Errorf("%s, %v: got %s, want %s", place, c.err, reply, want)
			}
			if !strings.Contains(fmt.Sprint(logged), secret) {
				t.Errorf("%s, %v: the hook got %v", place, c.err, logged)
			}
		}
	}
}

func TestPanicsOfFilterAndGateReachOnlyTheHook(t *testing.T) {
	e, err := editor.OpenBytes("a.md", []byte("x y"), editor.Options{Filter: func(editor.Change) bool { panic("hunter2") }})
	if err != nil {
		t.Fatal(err)
	}
	for _, allow := range []func(tools.Request) bool{nil, func(tools.Request) bool { panic("hunter2") }} {
		var logged error
		set := tools.New(tools.Options{Allow: allow, After: func(r tools.Report) { logged = r.Err }}, e)
		a := ask(t, set, "edit", `{"id":"a.md","ops":[{"op":"delete","text":"x"}]}`)
		if a.Error != "refused" || strings.Contains(a.Message, "hunter2") || !strings.Contains(fmt.Sprint(logged), "hunter2") {
			t.Errorf("the model got %+v, and the hook %v", a, logged)
		}
	}
}

func TestAgentsKeepTheirHandles(t *testing.T) {
	e := openEditor(t, "a.md", "mine "+strings.Repeat("x ", 300))
	alive := func(h editor.Handle) bool { _, err := e.Range(h); return err == nil }
	mine := e.As("me").Find("mine")[0].Handle
	for range 10 {
		e.As("busy").Find("x")
	}
	if !alive(mine) {
		t.Fatal("one agent's searches pushed out another's handle")
	}
	var crowd []editor.Handle
	for i := range 1000 {
		crowd = append(crowd, e.As(fmt.Sprint(i)).Find("x")[0].Handle)
	}
	if !alive(mine) {
		t.Error("a crowd pushed out the handle of an agent that holds one")
	}
	// 64 agents with both tables full hold about as much as 128 with one.
	kept := slices.DeleteFunc(slices.Clone(crowd), func(h editor.Handle) bool { return !alive(h) })
	if len(kept) < 64 || len(kept) > 128 || !slices.Equal(kept, crowd[len(crowd)-len(kept):]) {
		t.Errorf("%d of the crowd keep their handles; want the latest 64 to 128", len(kept))
	}
}
