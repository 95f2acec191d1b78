package editor_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

// An op on many places in one long text does what it does on a few.
func TestManyPlacesInLongText(t *testing.T) {
	const n = 500
	all := editor.Target{Text: "Acme", All: true}
	for _, c := range []struct {
		op   editor.Op
		each string
	}{
		{editor.Op{Kind: editor.Replace, Content: sanitize.HTML("<em>A</em> Inc")}, "<em>A</em> Inc"},
		{editor.Op{Kind: editor.Delete}, ""},
		{editor.Op{Kind: editor.Insert, Position: editor.After, Content: sanitize.Text("™")}, "Acme™"},
		{editor.Op{Kind: editor.Command, Command: "bold"}, "<strong>Acme</strong>"},
	} {
		half := strings.Repeat("Acme-sé😀-", n)
		src := "<ul><li><p>a</p><p>" + half + "kept-" + half + "Acme</p></li></ul><p>Acme.</p>"
		e := newEditor(t, src, editor.Options{})
		src, kept := e.HTML(), e.Find("kept")[0].Handle
		c.op.Target = all
		result, err := e.Edit(c.op)
		must(t, err)
		want := strings.ReplaceAll(src, "Acme", c.each)
		if wantHTML(t, e, want); result.Ops[0].Count != 2*n+2 {
			t.Errorf("%s counts %d places", c.op.Kind, result.Ops[0].Count)
		}
		must(t, errors.Join(e.Undo(), e.Redo()))
		must(t, e.Replace(kept, sanitize.Text("found")))
		wantHTML(t, e, strings.Replace(want, "kept", "found", 1))
		must(t, errors.Join(e.Undo(), e.Undo()))
		wantHTML(t, e, src)
	}
}

// A change that comes as bytes takes one step for many places in a long text, too.
func TestManyPlacesChangedElsewhere(t *testing.T) {
	half := strings.Repeat("Acme sé😀 is here. ", 300)
	src := "# Title\n\n" + half + "kept " + half + "Acme\n"
	e, err := editor.OpenBytes("a.md", []byte(src), editor.Options{Filter: func(c editor.Change) bool { return len(c.Steps) == 1 }})
	must(t, err)
	kept := e.Find("kept")[0].Handle
	theirs := strings.ReplaceAll(src, "Acme", "**Zenith** Cloud")
	must(t, e.Merge([]byte(theirs)))
	must(t, errors.Join(e.Undo(), e.Redo(), e.Replace(kept, sanitize.Text("found"))))
	if got, want := string(e.Bytes()), strings.Replace(theirs, "kept", "found", 1); got != want {
		t.Errorf("the file is %q, want %q", got, want)
	}
}

func TestManyPlacesThatCannotShareAStep(t *testing.T) {
	text := strings.Repeat("Acme and so on, ", 300) + "end"
	e := newEditor(t, "<p>"+text+"</p>", editor.Options{})
	must(t, edit(e, editor.Op{Kind: editor.Command, Command: "blockquote", Target: editor.Target{Text: "Acme", All: true}}))
	wantHTML(t, e, "<blockquote><p>"+text+"</p></blockquote>")

	must(t, edit(e, editor.Op{Kind: editor.Replace, Target: editor.Target{Text: "Acme", All: true}, Content: sanitize.HTML(`<a href="/" id="a">A</a>`)}))
	if got := e.HTML(); strings.Count(got, `id="a"`) != 1 || strings.Count(got, "</a>") != 300 {
		t.Errorf("got %.200s", got)
	}

	e = newEditor(t, "<p>"+strings.Repeat(text, 40)+"</p>", editor.Options{})
	wantError(t, edit(e, editor.Op{Kind: editor.Replace, Target: editor.Target{Text: "Acme", All: true}, Content: sanitize.HTML("<h2>A</h2>")}), limit.ErrExceeded)
}
