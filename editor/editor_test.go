package editor_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// The golden suite covers what a case can say. These tests cover the rest.

func newEditor(t testing.TB, html string, opts editor.Options) *editor.Editor {
	t.Helper()
	d, _, err := htmldoc.Parse(schemas.OpenLeaf(), html, limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return editor.New(d, opts)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

func wantHTML(t testing.TB, e *editor.Editor, want string) {
	t.Helper()
	if got := e.HTML(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func typing(pos int, text string) func(*transform.Transform) error {
	return func(tr *transform.Transform) error { return tr.InsertText(pos, pos, text) }
}

func replace(text, html string) editor.Op {
	return editor.Op{Kind: editor.Replace, Target: editor.Target{Text: text}, Content: sanitize.HTML(html)}
}

func edit(e *editor.Editor, ops ...editor.Op) error {
	_, err := e.Edit(ops...)
	return err
}

func TestHandlesRememberTheirContent(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(e *editor.Editor) error
		want      error
	}{
		"own write":       {func(e *editor.Editor) error { return edit(e, replace("green", "teal")) }, nil},
		"another agent":   {func(e *editor.Editor) error { return edit(e.As("other"), replace("green", "teal")) }, editor.ErrStale},
		"another's marks": {func(e *editor.Editor) error { return e.As("other").Command(e.Find("green")[0].Handle, "bold") }, editor.ErrStale},
		"own write over the author's": {func(e *editor.Editor) error {
			return errors.Join(e.Apply(typing(3, "x")), edit(e, replace("green", "teal")))
		}, editor.ErrStale},
		"the author's, undone": {func(e *editor.Editor) error {
			return errors.Join(edit(e, replace("green", "teal")), e.Apply(typing(3, "x")), e.Undo())
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t, "<p>red green blue</p>", editor.Options{})
			h := e.Find("red green blue")[0].Handle
			must(t, c.meanwhile(e))
			must(t, e.Insert(h, editor.After, sanitize.Text("!")))
			wantError(t, e.Replace(h, sanitize.Text("new")), c.want)
		})
	}
}

func TestHandleTableSize(t *testing.T) {
	e := newEditor(t, "<p>a a a</p>", editor.Options{Handles: 2})
	first, err := e.Search(doc.Query{Text: "a"}, editor.Page{})
	must(t, err)
	if len(first.Matches) != 2 || first.Next == nil {
		t.Fatalf("a page has %d matches, and must not outgrow the table", len(first.Matches))
	}
	_, err = e.Search(doc.Query{Text: "a"}, editor.Page{Cursor: first.Next})
	must(t, err)
	wantError(t, e.Delete(first.Matches[0].Handle), editor.ErrStale)
	must(t, e.Delete(first.Matches[1].Handle))
}

func TestFilter(t *testing.T) {
	for _, filter := range []func(editor.Change) bool{
		func(c editor.Change) bool { return !strings.Contains(c.After.String(), "teal") },
		func(editor.Change) bool { panic("no") },
	} {
		e := newEditor(t, "<p>green</p>", editor.Options{Filter: filter})
		h, revision := e.Find("green")[0].Handle, e.Revision()
		wantError(t, e.Replace(h, sanitize.Text("teal")), editor.ErrRefused)
		wantError(t, e.Apply(typing(1, "teal")), editor.ErrRefused)
		wantError(t, e.Undo(), editor.ErrNoHistory)
		wantHTML(t, e, "<p>green</p>")
		if _, err := e.Range(h); err != nil || e.Revision() != revision {
			t.Errorf("a refused write left revision %d, and the handle with %v", e.Revision(), err)
		}
	}
}

func TestChangeEvents(t *testing.T) {
	e := newEditor(t, "<p>a b</p>", editor.Options{})
	var got []string
	replayed, first := transform.New(e.Doc()), e.Revision()
	cancel := e.OnChange(func(c editor.Change) {
		got = append(got, fmt.Sprint(c.Origin, c.Revision-first, c.Event))
		for _, step := range c.Steps {
			must(t, replayed.Step(step))
		}
		if c.Revision == first+2 { // a listener may call the editor
			must(t, e.Apply(typing(1, "!")))
		}
	})
	for _, op := range []editor.Op{replace("a", "x"), replace("b", "y")} {
		_, err := e.As("bot").Write(editor.Request{Ops: []editor.Op{op}, Tool: "t", Author: "Bo"})
		must(t, err)
	}
	must(t, e.Undo())
	if !replayed.Doc().Equal(e.Doc()) {
		t.Errorf("the steps lead to %v, not %v", replayed.Doc(), e.Doc())
	}
	cancel()
	must(t, e.Redo())
	if want := []string{"{bot Bo t } 1 1", "{bot Bo t } 2 1", "{   } 3 2", "{  undo } 4 3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSelectionStaysWithItsText(t *testing.T) {
	e := newEditor(t, "<p>red green</p>", editor.Options{})
	must(t, e.Select(editor.Selection{Anchor: 10, Head: 5}))
	must(t, edit(e, replace("red", "crimson")))
	must(t, e.Command(e.Find("crimson")[0].Handle, "blockquote"))
	if got, want := e.Selection(), (editor.Selection{Anchor: 15, Head: 10}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	wantError(t, e.Select(editor.Selection{Head: 99}), doc.ErrPosition)
}

func TestHostCommands(t *testing.T) {
	type run = func(*transform.Transform, mapping.Range, string) error
	var kept *transform.Transform
	const before = `<p>a</p><p contenteditable="false">b</p><div class="x">c</div>`
	for name, c := range map[string]struct {
		run  run
		want error
	}{
		"writes": {func(tr *transform.Transform, at mapping.Range, _ string) error {
			kept = tr
			return typing(at.To, "!")(tr)
		}, nil},
		"fails halfway": {func(tr *transform.Transform, _ mapping.Range, _ string) error {
			return errors.Join(typing(1, "!")(tr), errors.New("no"))
		}, editor.ErrRefused},
		"panics": {func(*transform.Transform, mapping.Range, string) error { panic("no") }, editor.ErrRefused},
		"changes nothing": {func(tr *transform.Transform, at mapping.Range, _ string) error {
			return tr.InsertText(at.From, at.To, "a")
		}, editor.ErrRefused},
		"reaches a lock":    {func(tr *transform.Transform, _ mapping.Range, _ string) error { return typing(4, "!")(tr) }, editor.ErrLocked},
		"reaches preserved": {func(tr *transform.Transform, _ mapping.Range, _ string) error { return tr.Delete(6, 7) }, editor.ErrPreserved},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t, before, editor.Options{Commands: new(command.Default().With(command.Command{ID: "own", Run: c.run})), Toolbar: new("own")})
			wantError(t, e.Command(e.Find("a")[0].Handle, "own"), c.want)
			if c.want != nil {
				wantHTML(t, e, before)
				return
			}
			must(t, typing(1, "late")(kept))
			wantHTML(t, e, strings.Replace(before, ">a<", ">a!<", 1))
		})
	}
}

func TestNarrowedPolicyHoldsForAnyContent(t *testing.T) {
	e := newEditor(t, "<p>a</p>", editor.Options{Policy: &sanitize.Policy{Schemes: []string{"https"}}})
	result, err := e.Edit(replace("a", `<a href="http://x.test/">a</a>`))
	must(t, err)
	wantHTML(t, e, "<p>a</p>")
	if !slices.Contains(result.Removed, "href") {
		t.Errorf("removed: %v", result.Removed)
	}
	wantError(t, edit(e, editor.Op{Kind: editor.Command, Target: editor.Target{Text: "a"}, Command: "link", Value: new("http://x.test/")}), editor.ErrRejected)
}

func TestLimits(t *testing.T) {
	all := replace("a", strings.Repeat("b", 30))
	all.Target.All = true
	for name, c := range map[string]struct {
		limits limit.Limits
		ops    []editor.Op
	}{
		"ops":      {limit.Limits{Ops: 1}, []editor.Op{replace("x", "y"), replace("y", "x")}},
		"content":  {limit.Limits{ContentBytes: 3}, []editor.Op{replace("x", "four")}},
		"document": {limit.Limits{DocumentBytes: 50}, []editor.Op{all}},
		"nesting":  {limit.Limits{Nesting: 3}, []editor.Op{replace("x", "<blockquote>y</blockquote>"), replace("y", "<blockquote><blockquote>z")}},
	} {
		e := newEditor(t, "<p>a a</p><p>x</p>", editor.Options{Limits: c.limits})
		revision := e.Revision()
		if err := edit(e, c.ops...); !errors.Is(err, limit.ErrExceeded) || !strings.Contains(err.Error(), name) || e.Revision() != revision {
			t.Errorf("%s: got %v at revision %d", name, err, e.Revision())
		}
	}
}

func TestHistoryIsBounded(t *testing.T) {
	e := newEditor(t, "<p></p>", editor.Options{History: 2})
	for _, text := range []string{"c", "b", "a"} {
		must(t, e.Apply(typing(1, text)))
	}
	must(t, errors.Join(e.Undo(), e.Undo()))
	wantError(t, e.Undo(), editor.ErrNoHistory)
	wantHTML(t, e, "<p>c</p>")
}

// While a person types, each agent keeps counting up its own word through handles.
func TestConcurrentUse(t *testing.T) {
	e := newEditor(t, "<p>typed</p><p>A0; B0; C0;</p>", editor.Options{})
	revisions, first := 0, e.Revision()
	e.OnChange(func(c editor.Change) {
		if revisions++; c.Revision != first+revisions {
			t.Errorf("change %d arrives as number %d", c.Revision, revisions)
		}
	})
	var wg sync.WaitGroup
	for _, name := range []string{"A", "B", "C"} {
		wg.Go(func() {
			for i := range 50 {
				agent := e.As(name)
				if err := agent.Replace(agent.Find(fmt.Sprint(name, i, ";"))[0].Handle, sanitize.Text(fmt.Sprint(name, i+1, ";"))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 50 {
		must(t, e.Apply(typing(1, "x")))
	}
	wg.Wait()
	wantHTML(t, e, "<p>"+strings.Repeat("x", 50)+"typed</p><p>A50; B50; C50;</p>")
	if revisions != 200 {
		t.Errorf("%d changes were delivered", revisions)
	}
}

func TestNearestTextCanBeATarget(t *testing.T) {
	for _, page := range []string{"<p>one<br>two</p>", `<p>one<img src="a.png">two</p>`} {
		e := newEditor(t, page, editor.Options{})
		miss, ok := errors.AsType[*editor.MatchError](edit(e, replace("one two", "X")))
		if !ok {
			t.Fatalf("%s: the text was found", page)
		}
		must(t, edit(e, replace(miss.Nearest, "X")))
		wantHTML(t, e, "<p>X</p>")
	}
}
