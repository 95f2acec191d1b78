package review_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform"
)

// must returns a function that gives v, or fails the test on err.
func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return v
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantErr(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

// open returns a document in store, as a new process would see it. With no name
// it has no file, and source is HTML.
func open(t testing.TB, store *review.Store, name, source string) *review.Document {
	t.Helper()
	desk := review.New(store, review.Options{Report: func(err error) { t.Error(err) }})
	return desk.Open("doc", newEditor(t, name, source))
}

func newEditor(t testing.TB, name, source string) *editor.Editor {
	t.Helper()
	if name != "" {
		return must(editor.OpenBytes(name, []byte(source), editor.Options{}))(t)
	}
	d, _, err := htmldoc.Parse(schemas.OpenLeaf(), source, limit.Limits{})
	check(t, err)
	return editor.New(d, editor.Options{})
}

// onDisk returns an editor that saves each change to a new file, and that file's path.
func onDisk(t testing.TB, source string) (*editor.Editor, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.md")
	check(t, os.WriteFile(path, []byte(source), 0o644))
	return must(editor.OpenFile(path, editor.Options{AutoSave: true}))(t), path
}

func content(e *editor.Editor) string {
	if data := e.Bytes(); data != nil {
		return string(data)
	}
	return e.HTML()
}

func wantContent(t testing.TB, e *editor.Editor, want string) {
	t.Helper()
	if got := content(e); got != want {
		t.Fatalf("the document is\n%q, want\n%q", got, want)
	}
}

func text(s string) editor.Target  { return editor.Target{Text: s} }
func block(s string) editor.Target { return editor.Target{Text: s, Scope: editor.ScopeBlock} }

func replace(t editor.Target, html string) editor.Op {
	return editor.Op{Kind: editor.Replace, Target: t, Content: sanitize.HTML(html)}
}

func insertAfter(t editor.Target, html string) editor.Op {
	return editor.Op{Kind: editor.Insert, Target: t, Position: editor.After, Content: sanitize.HTML(html)}
}

func moveAfter(t, to editor.Target) editor.Op {
	return editor.Op{Kind: editor.Move, Target: t, To: to, Position: editor.After}
}

func remove(t editor.Target) editor.Op { return editor.Op{Kind: editor.Delete, Target: t} }

func run(t editor.Target, command string, value ...string) editor.Op {
	op := editor.Op{Kind: editor.Command, Target: t, Command: command}
	if value != nil {
		op.Value = &value[0]
	}
	return op
}

func request(ops ...editor.Op) editor.Request { return editor.Request{Ops: ops, Tool: "edit"} }

// typeOver makes the person's edit: in the file's text, or else in the document's.
func typeOver(t testing.TB, e *editor.Editor, old, now string) {
	t.Helper()
	if data := string(e.Bytes()); data != "" {
		if !strings.Contains(data, old) {
			t.Fatalf("%q is not in %q", old, data)
		}
		e.SetSource(strings.Replace(data, old, now, 1))
		check(t, e.CloseSource())
		return
	}
	r, _, err := sibling.Of(e).Locate(editor.Target{Text: old, Occurrence: 1})
	check(t, err)
	check(t, e.Apply(func(tr *transform.Transform) error { return tr.InsertText(r.From, r.To, now) }))
}

// propose stages each op in a call of its own, and submits.
func propose(t testing.TB, d *review.Document, ops ...editor.Op) review.Proposal {
	t.Helper()
	for _, op := range ops {
		must(d.Stage("bot", "Bot", request(op)))(t)
	}
	return must(d.Submit("bot", "why"))(t)
}

// ownConfig makes the test a new user, with an empty configuration folder.
func ownConfig(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, dir)
	}
}
