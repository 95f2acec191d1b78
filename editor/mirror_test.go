package editor_test

import (
	"errors"
	"testing"

	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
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
	patch := func(tr *transform.Transform) error { return editor.Patch(tr, changed.Doc()) }
	e := editor.New(d, editor.Options{})
	red := e.Find("red")[0].Handle
	if err := e.Apply(patch); !errors.Is(err, editor.ErrLocked) {
		t.Fatalf("Apply gave %v, want ErrLocked", err)
	}
	if err := errors.Join(e.Mirror(editor.Origin{Via: "view"}, patch), e.Replace(red, sanitize.Text("blue"))); err != nil {
		t.Fatal(err)
	}
	if got, want := e.HTML(), `<p contenteditable="false">flixed</p><p>blue</p>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
