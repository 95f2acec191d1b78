package transform_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/oracle"
	"github.com/stet-engine/stet/transform"
)

type T = transform.Transform

func blocks(tr *T, from, to int) doc.BlockRange {
	a, _ := tr.Doc().Resolve(from)
	b, _ := tr.Doc().Resolve(to)
	r, _ := a.BlockRange(b, nil)
	return r
}

func checkUndo(t *testing.T, tr *T) {
	t.Helper()
	back := transform.New(tr.Doc())
	for _, step := range slices.Backward(tr.Inverses()) {
		must(t, back.Step(step))
	}
	if !back.Doc().Equal(tr.Before()) {
		t.Fatalf("undoing %s\ngives %v\n want %v", toJSON(tr.Steps()), back.Doc(), tr.Before())
	}
}

func TestEdits(t *testing.T) {
	for _, test := range []struct {
		name string
		doc  *doc.Node
		edit func(*T) error
		want *doc.Node
	}{
		{"typing continues a mark", root(p(marked("a", em))), func(tr *T) error { return tr.InsertText(2, 2, "b") }, root(p(marked("ab", em)))},
		{"typing ends a link", root(p(marked("a", link))), func(tr *T) error { return tr.InsertText(2, 2, "b") }, root(p(marked("a", link), "b"))},
		{"deleting joins", root(h("ab"), p("cd")), func(tr *T) error { return tr.Delete(2, 6) }, root(h("ad"))},
		{"deleting pulls text out of a list", root(p("ab"), ul(li(p("cd")))), func(tr *T) error { return tr.Delete(2, 8) }, root(p("ad"))},
		{"deleting all leaves a block", root(h("a")), func(tr *T) error { return tr.Delete(0, 3) }, root(p())},
		{"a range takes what it empties", root(hr(), ul(li(p("a")))), func(tr *T) error { return tr.DeleteRange(3, 6) }, root(hr())},
		{"a block splits text", root(p("ab")), func(tr *T) error { return tr.Insert(2, fragment(hr())) }, root(p("a"), hr(), p("b"))},
		{"a block goes beside text", root(p("ab")), func(tr *T) error { return tr.ReplaceRangeWith(3, 3, hr()) }, root(p("ab"), hr())},
		{"an item gets a list", root(hr()), func(tr *T) error { return tr.Insert(1, fragment(li(p("a")))) }, root(hr(), ul(li(p("a"))))},
		{"a cut item is completed", root(hr()), func(tr *T) error { return tr.Replace(1, 1, slice(1, 0, li(), li(p("a")))) }, root(hr(), ul(li(p("a"))))},
		{"a paste keeps its heading", root(p()), func(tr *T) error { return tr.ReplaceRange(1, 1, slice(1, 1, h("a"))) }, root(h("a"))},
		{"code takes no marks", root(pre()), func(tr *T) error { return tr.Insert(1, fragment(marked("a", em))) }, root(pre("a"))},
		{"a mark drives others out", root(p("a", marked("b", link, em))), func(tr *T) error { return tr.AddMark(0, 4, big) }, root(p(marked("ab", big)))},
		{"a node mark drives others out", root(p(marked(br(), link, em))), func(tr *T) error { return tr.AddNodeMark(1, big) }, root(p(marked(br(), big)))},
		{"marking a caption", root(p(caption("a", marked("b", em)))), func(tr *T) error { return tr.AddMark(0, 6, em) }, root(p(caption(marked("ab", em))))},
		{"unmarking a caption", root(p(marked(caption("a"), em))), func(tr *T) error { return tr.Step(transform.RemoveMarkStep{To: 5, Mark: em}) }, root(p(caption("a")))},
		{"marking a note", root(p(note("a", marked("b", em)))), func(tr *T) error { return tr.AddMark(0, 6, em) }, root(p(marked(note(marked("ab", em)), em)))},
		{"marking marked text in a note", root(p(note(marked("a", em)))), func(tr *T) error { return tr.AddMark(2, 3, em) }, root(p(note(marked("a", em))))},
		{"split", root(quote(h("ab"))), func(tr *T) error { return tr.Split(3, 2, transform.Markup{}, transform.Markup{Type: p().Type()}) }, root(quote(h("a")), quote(p("b")))},
		{"join converts", root(pre("a"), p(marked("b", em), br())), func(tr *T) error { return tr.Join(3, 1) }, root(pre("ab\n"))},
		{"lift", root(quote(p("a"), p("b"), p("c"))), func(tr *T) error { return tr.Lift(blocks(tr, 5, 5), 0) }, root(quote(p("a")), p("b"), quote(p("c")))},
		{"wrap", root(p("a")), func(tr *T) error {
			wrappers, _ := transform.FindWrapping(blocks(tr, 1, 1), transform.Markup{Type: ul().Type()})
			return tr.Wrap(blocks(tr, 1, 1), wrappers...)
		}, root(ul(li(p("a"))))},
		{"every line end becomes one break", root(pre("a\r\n🌿\rb\n"), pre("c")), func(tr *T) error { return tr.SetBlockType(0, 12, p().Type(), doc.Attrs{}) },
			root(p("a", br(), "🌿", br(), "b", br()), p("c"))},
		{"a structure step that adds content", root(p("a")), func(tr *T) error {
			return tr.Step(transform.ReplaceAroundStep{To: 3, GapTo: 3, Slice: slice(0, 0, quote(hr())), Insert: 1, Structure: true})
		}, root(quote(p("a"), hr()))},
	} {
		t.Run(test.name, func(t *testing.T) {
			tr := transform.New(test.doc)
			if err := test.edit(tr); err != nil || !tr.Doc().Equal(test.want) {
				t.Errorf("got %v (error: %v), want %v", tr.Doc(), err, test.want)
			}
			checkUndo(t, tr)
		})
	}
}

func TestQuestions(t *testing.T) {
	tr := transform.New(root(box(p("ab")), quote(p("c")), quote(p("d")), hr()))
	d := tr.Doc()
	_, liftsFromBox := transform.LiftTarget(blocks(tr, 2, 2))
	depth, liftsFromQuote := transform.LiftTarget(blocks(tr, 8, 8))
	beside, _ := transform.InsertPoint(d, 4, hr().Type())
	_, inText := transform.InsertPoint(d, 3, hr().Type())
	for name, ok := range map[string]bool{
		"text can be split":              transform.CanSplit(d, 3, 1),
		"an isolating node cannot":       !transform.CanSplit(d, 3, 2),
		"nor can the root":               !transform.CanSplit(d, 8, 3),
		"quotes can be joined":           transform.CanJoin(d, 11),
		"a quote and a rule cannot":      !transform.CanJoin(d, 16),
		"nothing leaves an isolating":    !liftsFromBox,
		"a paragraph leaves its quote":   liftsFromQuote && depth == 0,
		"a rule goes after a text's end": beside == 5 && !inText,
	} {
		if !ok {
			t.Errorf("not true: %s", name)
		}
	}
}

func TestFailureLeavesNoTrace(t *testing.T) {
	tr := transform.New(root(p("a")))
	must(t, tr.InsertText(2, 2, "b"))
	d, failure := tr.Doc(), errors.New("failure")
	err := tr.Try(func() error { return errors.Join(tr.Split(2, 1), tr.AddMark(0, 6, em), failure) })
	if !errors.Is(err, failure) || tr.Doc() != d || len(tr.Steps()) != 1 || len(tr.Inverses()) != 1 || tr.Mapping().Len() != 1 {
		t.Errorf("after %v: %v, steps %s", err, tr.Doc(), toJSON(tr.Steps()))
	}
	must(t, tr.Delete(1, 2))
	checkUndo(t, tr)
}

func TestMarksKeepPointers(t *testing.T) {
	d := root(p("a"), quote(p(marked("b", em)), pre("c"), p("d", br())), hr())
	tr := transform.New(d)
	must(t, tr.Step(transform.AddMarkStep{To: 12, Mark: em}))
	for _, pos := range []int{4, 7, 12, 15} {
		if d.NodeAt(pos) == nil || tr.Doc().NodeAt(pos) != d.NodeAt(pos) {
			t.Errorf("the node at %d, %v, was copied", pos, d.NodeAt(pos))
		}
	}
	if after, _ := (transform.RemoveMarkStep{To: 16, Mark: link}).Apply(d); after != d {
		t.Error("a step that changes nothing copied the document")
	}
}

func TestRandomEditsStayValidAndUndo(t *testing.T) {
	for seed := range uint64(1500) {
		r := oracle.NewRandom(schema, seed)
		tr := transform.New(r.Doc())
		for range 6 {
			d, n, op := tr.Doc(), len(tr.Steps()), r.Op(tr.Doc())
			_, err := op.Run(tr)
			if !tr.Doc().Valid() || errors.Is(err, oracle.ErrMalformed) || err != nil && (tr.Doc() != d || len(tr.Steps()) != n) {
				t.Fatalf("seed %d: %s on %v gives %v (error: %v)", seed, toJSON(op), d, tr.Doc(), err)
			}
		}
		checkUndo(t, tr)
	}
}
