package editor_test

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform"
)

func TestMirrorPassesLocksAndKeepsHandles(t *testing.T) {
	d, _, err := htmldoc.Parse(schemas.Page(), `<p contenteditable="false">fixed</p><p>red</p>`, limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	changed := transform.New(d)
	if err := changed.InsertText(2, 2, "l"); err != nil {
		t.Fatal(err)
	}
	patch := func(tr *transform.Transform) error { return diff.Patch(tr, changed.Doc()) }
	e := editor.New(d, editor.Options{})
	red := e.Find("red")[0].Handle
	if err := e.Apply(patch); !errors.Is(err, editor.ErrLocked) {
		t.Fatalf("Apply gave %v, want ErrLocked", err)
	}
	if err := errors.Join(sibling.Of(e).Mirror(editor.Origin{Via: "view"}, patch), e.Replace(red, sanitize.Text("blue"))); err != nil {
		t.Fatal(err)
	}
	if got, want := e.HTML(), `<p contenteditable="false">flixed</p><p>blue</p>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestViaIsOnlyALabel(t *testing.T) {
	for _, via := range []string{"undo", "redo", "disk", "source"} {
		path := filepath.Join(t.TempDir(), "a.md")
		must(t, os.WriteFile(path, []byte("one\n"), 0o666))
		e, err := editor.OpenFile(path, editor.Options{AutoSave: true})
		must(t, err)
		must(t, sibling.Of(e).Mirror(editor.Origin{Via: via}, func(tr *transform.Transform) error { return tr.InsertText(1, 1, "b") }))
		if data, _ := os.ReadFile(path); string(data) != "bone\n" {
			t.Errorf("via %s, the file is %q", via, data)
		}
		must(t, e.Undo())
		wantBytes(t, e, "one\n")
	}
}

func TestListenerThatPanicsFailsNoWrite(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)

	e, heard := newEditor(t, "<p>a</p>", editor.Options{}), 0
	e.OnChange(func(editor.Change) { panic("oops") })
	e.OnChange(func(editor.Change) { heard++ })
	must(t, errors.Join(edit(e, replace("a", "b")), edit(e, replace("b", "c"))))
	wantHTML(t, e, "<p>c</p>")
	if heard != 2 || strings.Count(logged.String(), "panicked at") != 2 {
		t.Errorf("the other listener heard %d changes, and the log has %q", heard, logged.String())
	}
}
