package review_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
)

// fixture returns a copy of testdata/format1, which every release must be able to
// open. Never make that folder anew: add another for a new format.
func fixture(t *testing.T) (dir string, d *review.Document) {
	dir = t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, ".stet"), os.DirFS("testdata/format1/stet")))
	e := newEditor(t, "terms.md", string(must(os.ReadFile("testdata/format1/terms.md"))(t)))
	return dir, review.New(review.Folder(dir), review.Options{}).Open("terms.md", e)
}

func TestFormat1(t *testing.T) {
	dir, d := fixture(t)
	if ids := must(review.Folder(dir).Documents())(t); fmt.Sprint(ids) != "[terms.md]" {
		t.Errorf("the store has %q", ids)
	}
	threads := must(d.Threads())(t)
	if len(threads) != 2 || threads[0].Text != "30 days" || threads[0].Gone || threads[0].Comments[1].Body != "Proposed." || !threads[1].Resolved {
		t.Errorf("the threads are %+v", threads)
	}
	check(t, d.Accept(must(d.Proposals())(t)[0].Changes...))
	check(t, d.Revert(1))
	wantContent(t, d.Editor(), "# Terms\n\nPay within 60 days.\n\nWrite to __Acme__.\n\nThank you.\n")

	ownConfig(t)
	check(t, os.CopyFS(must(os.UserConfigDir())(t), os.DirFS("testdata/format1/config")))
	if grants := must(must(review.UserGrants())(t).List())(t); len(grants) != 1 || grants[0].Tool != "openleaf_edit" {
		t.Errorf("the grants are %v", grants)
	}
}

func stored(t *testing.T, dir, kind string) string {
	in := func(sub string) []string {
		return must(filepath.Glob(filepath.Join(dir, ".stet", sub, "*."+kind+".json")))(t)
	}
	return append(in("."), in("local/.git")...)[0]
}

func TestBadFilesAreLeftAlone(t *testing.T) {
	for kind, use := range map[string]func(*review.Document) error{
		"threads": func(d *review.Document) error { _, err := d.Comment(text("Pay"), "Ann", "x"); return err },
		"proposals": func(d *review.Document) error {
			_, err := d.Stage("bot", "Bot", request(remove(text("Pay"))))
			return err
		},
		"runs":  func(d *review.Document) error { return d.Revert(1) },
		"run-1": func(d *review.Document) error { return d.Revert(1) },
	} {
		for data, want := range map[string]error{
			"":                                   review.ErrDamaged,
			`{"format":1,"docu`:                  review.ErrDamaged,
			`{"format":1,"document":"terms.md"}`: review.ErrDamaged,
			`{"format":1,"document":"terms.md","threads":[{}],"proposals":[null],"runs":[{}],"before":"eA==","after":"eA=="}`: review.ErrDamaged,
			`{"format":3,"document":{}}`: review.ErrNewer,
		} {
			dir, d := fixture(t)
			path := stored(t, dir, kind)
			check(t, os.WriteFile(path, []byte(data), 0o600))
			err := use(d)
			if wantErr(t, err, want); !strings.Contains(err.Error(), path) {
				t.Errorf("%v does not name the file", err)
			}
			_, err = d.Editor().Edit(remove(text("Pay"))) // which logs a run, and moves threads
			if (err != nil) != (kind == "runs") {
				t.Errorf("with a bad %s file, a write has the error %v", kind, err)
			}
			if got := string(must(os.ReadFile(stored(t, dir, kind)))(t)); got != data {
				t.Errorf("the %s file %q became %q", kind, data, got)
			}
		}
	}
}

// A folder can come from anyone, with any content in its proposals.
func TestStoredContentIsVetted(t *testing.T) {
	paragraph := func(inline string) string { return `{"type":"paragraph","content":[` + inline + `]}` }
	const word = `{"type":"text","text":"x"}`
	for _, test := range []struct{ file, node, why string }{
		{"a.md", paragraph(word), ""},
		{"a.md", `{"type":"html_block","attrs":{"html":"<script>f()</script>"}}`, "raw markup"},
		{"a.md", paragraph(`{"type":"text","text":"x","marks":[{"type":"link","attrs":{"href":"javascript:f()"}}]}`), "javascript"},
		{"a.md", `{"type":"nothing"}`, "not valid"},
		{"a.md", word, "no longer fits"},
		{"a.html", paragraph(word), ""},
		{"a.html", `{"type":"hidden_block","attrs":{"html":"<!-- x -->"}}`, "raw markup"},
		{"a.html", `{"type":"paragraph","attrs":{"carried":{"onclick":"f()"}}}`, "onclick"},
		{"a.html", `{"type":"paragraph","attrs":{"carried":{"style":"font-size:1px;background:url(/x)"}}}`, "url"},
		{"a.html", `{"type":"wrapper","attrs":{"tag":"script"},"content":[` + paragraph(word) + `]}`, "script"},
		{"a.html", paragraph(`{"type":"image","attrs":{"src":"/a.png","carried":{"onerror":"f()"}}}`), "onerror"},
	} {
		dir := t.TempDir()
		d := open(t, review.Folder(dir), test.file, "one\n")
		honest := propose(t, d, insertAfter(block("one"), "<p>two</p>"))
		var file map[string]any
		path := stored(t, dir, "proposals")
		check(t, json.Unmarshal(must(os.ReadFile(path))(t), &file))
		edit := file
		for _, key := range []string{"proposals", "changes", "edits"} {
			edit = edit[key].([]any)[0].(map[string]any)
		}
		edit["new"] = []json.RawMessage{json.RawMessage(test.node)}
		check(t, os.WriteFile(path, must(json.Marshal(file))(t), 0o600))

		wantErr(t, d.Accept(honest.Changes...), review.ErrNotFound) // it is not what was shown
		change := must(d.Proposals())(t)[0].Changes[0]
		if err := d.Accept(change); (err == nil) != (test.why == "") || !strings.Contains(change.Conflict, test.why) {
			t.Errorf("%s in %s: shown with the conflict %q, and accepted with the error %v", test.node, test.file, change.Conflict, err)
		}
	}
}

func TestLinksLeadNowhere(t *testing.T) {
	outside, dir := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, ".stet")); err != nil {
		t.Skip(err)
	}
	comment := func(dir string) error {
		_, err := review.New(review.Folder(dir), review.Options{}).Open("terms.md", newEditor(t, "a.md", "a\n")).Comment(text("a"), "Ann", "x")
		return err
	}
	if comment(dir) == nil {
		t.Error("a linked .stet was used")
	}
	for _, suffix := range []string{"", ".lock"} {
		dir, _ := fixture(t)
		path := stored(t, dir, "threads") + suffix
		check(t, os.RemoveAll(path))
		check(t, os.Symlink(filepath.Join(outside, "x"), path))
		if comment(dir) == nil {
			t.Errorf("the link %s was used", path)
		}
	}
	if made := must(os.ReadDir(outside))(t); len(made) > 0 {
		t.Errorf("outside there is now %v", made)
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	dir := t.TempDir()
	d := open(t, review.Folder(dir), "a.md", "a\n")
	typeOver(t, d.Editor(), "a", "b")
	if len(must(d.Threads())(t))+len(must(d.Proposals())(t))+len(must(d.Runs())(t)) > 0 {
		t.Error("an empty store has content")
	}
	_, err := os.Stat(filepath.Join(dir, ".stet"))
	wantErr(t, err, fs.ErrNotExist)
}

// Desks over one folder share nothing but its files, as processes do.
func TestSharedFolder(t *testing.T) {
	dir := t.TempDir()
	e, path := onDisk(t, "one\n")
	first := review.New(review.Folder(dir), review.Options{}).Open("doc", e)
	must(first.Comment(text("one"), "Ann", "x"))(t)
	p := propose(t, first, insertAfter(block("one"), "<p>two</p>"))
	var wg sync.WaitGroup
	for range 4 {
		d := review.New(review.Folder(dir), review.Options{}).Open("doc", must(editor.OpenFile(path, editor.Options{AutoSave: true}))(t))
		wg.Go(func() {
			_ = d.Accept(p.Changes...) // only one can
			for range 5 {
				if _, err := d.Reply(1, "Ann", "y"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	if n, data := len(must(first.Threads())(t)[0].Comments), must(os.ReadFile(path))(t); n != 21 || string(data) != "one\n\ntwo\n" {
		t.Errorf("there are %d comments, and the file is %q", n, data)
	}
}

func TestNearest(t *testing.T) {
	top := t.TempDir()
	path := filepath.Join(top, "a", "b", "c.md")
	want := func(limit, id string, exists bool) {
		t.Helper()
		if _, gotID, got := review.Nearest(path, limit); gotID != id || got != exists {
			t.Errorf("below %q it is %q, %v; want %q, %v", limit, gotID, got, id, exists)
		}
	}
	want(top, "a/b/c.md", false)
	check(t, os.MkdirAll(filepath.Join(top, "a", ".stet"), 0o700))
	want("", "b/c.md", true)
	must(review.New(review.Folder(top), review.Options{}).Open("a/b/c.md", newEditor(t, "c.md", "c\n")).Comment(text("c"), "Ann", "x"))(t)
	want("", "a/b/c.md", true)
	want(filepath.Dir(path), "c.md", false)
}

func TestDamagedGrantsRefuse(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, ".stet"), 0o700))
	check(t, os.WriteFile(filepath.Join(dir, ".stet", "grants.json"), []byte("{"), 0o600))
	a := review.NewApprovals(func(context.Context, review.Ask) (review.Answer, error) { return review.Always, nil }, review.NewGrants(review.Folder(dir)))
	err := a.Ask(t.Context(), review.Ask{Tool: "edit"})
	wantErr(t, err, review.ErrDamaged)
	wantErr(t, err, editor.ErrRefused)
}
