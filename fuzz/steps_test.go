package fuzz

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"unicode/utf16"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// A token is what lies between two positions.
type token struct {
	node *doc.Node // nil for the end of one
	unit uint16    // of text
}

// tokens returns d's content as a flat list, indexed by position.
func tokens(d *doc.Node) (list []token) {
	for _, n := range d.Content().All() {
		for _, unit := range utf16.Encode([]rune(n.Text())) {
			list = append(list, token{n, unit})
		}
		if !n.IsText() {
			list = append(list, token{node: n})
		}
		if !n.Type().IsLeaf() {
			list = append(append(list, tokens(n)...), token{})
		}
	}
	return list
}

// like reports whether a and b are the same but for marks and attributes.
func (a token) like(b token) bool {
	return a.node == nil && b.node == nil || a.node != nil && b.node != nil && a.node.Type() == b.node.Type() && a.unit == b.unit
}

func (a token) same(b token) bool { return a.like(b) && (a.node == nil || a.node.SameMarkup(b.node)) }

func jsonOf(step transform.Step) []byte {
	data, _ := step.MarshalJSON()
	return data
}

// checkStepJSON checks that step comes back from its JSON, and returns that copy.
func checkStepJSON(t testing.TB, s *doc.Schema, step transform.Step) transform.Step {
	t.Helper()
	back, err := transform.ParseStep(s, jsonOf(step), limit.Limits{})
	if errors.Is(err, limit.ErrExceeded) {
		t.Skip()
	}
	if err != nil || !bytes.Equal(jsonOf(back), jsonOf(step)) {
		t.Fatalf("%s reads back as %v, %v", jsonOf(step), back, err)
	}
	return back
}

// checkStep checks a step that applies to before, and returns the result.
func checkStep(t testing.TB, before *doc.Node, step transform.Step) *doc.Node {
	t.Helper()
	after, err := checkStepJSON(t, before.Schema(), step).Apply(before)
	if err != nil {
		t.Fatalf("%s, read from its JSON, does not apply to %v: %v", jsonOf(step), before, err)
	}
	checkValid(t, after)
	inverse, err := step.Invert(before)
	if err != nil {
		t.Fatalf("%s on %v has no inverse: %v", jsonOf(step), before, err)
	}
	old, now, m := tokens(before), tokens(after), step.StepMap()
	back, err := checkStepJSON(t, before.Schema(), inverse).Apply(after)
	if err != nil || !back.Equal(before) || !slices.EqualFunc(tokens(back), old, token.same) {
		t.Fatalf("the inverse does not restore the document: %v\n    step %s\n inverse %s\n  before %v\n    back %v", err, jsonOf(step), jsonOf(inverse), before, back)
	}
	for pos := range len(old) + 1 {
		left, right := m.Result(pos, mapping.Before), m.Result(pos, mapping.After)
		if left.Pos > right.Pos || right.Pos > len(now) ||
			pos > 0 && (m.Pos(pos-1, mapping.Before) > left.Pos || m.Pos(pos-1, mapping.After) > right.Pos) {
			t.Fatalf("%s maps %d out of order", jsonOf(step), pos)
		}
		replaced := slices.ContainsFunc(m.Spans(), func(s mapping.Span) bool { return s.Start <= pos && pos < s.Start+s.OldSize })
		r, alive := mapping.Range{From: pos, To: pos + 1}.Follow(m)
		if alive == replaced {
			t.Fatalf("%s says of the token at %d that deleted is %v", jsonOf(step), pos, !alive)
		}
		if alive && pos < len(old) && (r.To != r.From+1 || r.To > len(now) || !old[pos].like(now[r.From])) {
			t.Fatalf("%s maps the token at %d of %v to another, at %d of %v", jsonOf(step), pos, before, r.From, after)
		}
	}
	return after
}

func FuzzSteps(f *testing.F) {
	addScripts(f, 60, openLeaf, htmlFile, markdownFile)
	f.Fuzz(func(t *testing.T, kind uint8, src string, script []byte) { fuzzSteps(t, kind, src, script) })
}

func fuzzSteps(t testing.TB, kind uint8, src string, script []byte) {
	c := decode(script)
	checkTransforms(t, c.document(kind, src).open(t).Doc(), c)
}

// checkTransforms edits start as c says, and checks each step.
func checkTransforms(t testing.TB, start *doc.Node, c *choices) {
	tr := transform.New(start)
	for c.more() && tr.Doc().Size() < 2*maxSource {
		before, n := tr.Doc(), len(tr.Steps())
		if err := c.transform(tr); err != nil && (tr.Doc() != before || len(tr.Steps()) != n) {
			t.Fatalf("an edit failed with %q, and changed %v to %v", err, before, tr.Doc())
		}
	}
	docs, steps := []*doc.Node{start}, tr.Steps()
	for i, step := range steps {
		docs = append(docs, checkStep(t, docs[i], step))
		if i == 0 {
			continue
		}
		if merged, ok := steps[i-1].Merge(step); ok {
			if got, err := merged.Apply(docs[i-1]); err != nil || !got.Equal(docs[i+1]) {
				t.Fatalf("%s and %s merge into %s, which gives %v, %v", jsonOf(steps[i-1]), jsonOf(step), jsonOf(merged), got, err)
			}
		}
		// Rebased to before the previous step, a step may fail, but must not do harm.
		if moved, ok := step.Map(steps[i-1].StepMap().Invert()); ok {
			if _, err := moved.Apply(docs[i-1]); err == nil {
				checkStep(t, docs[i-1], moved)
			}
		}
	}
	if !docs[len(steps)].Equal(tr.Doc()) {
		t.Fatalf("the steps give %v, and their transform %v", docs[len(steps)], tr.Doc())
	}
}

// transform tries one edit of any kind, as a person or a host might make it.
func (c *choices) transform(tr *transform.Transform) error {
	d := tr.Doc()
	s, all := d.Schema(), tokens(d)
	kind := c.below(16)
	from, to := c.span(d)
	model := func() *doc.Node { // a node of the document, to take attributes and marks from
		if n := pick(c, all...).node; n != nil {
			return n
		}
		return d
	}
	switch kind {
	case 0, 1:
		return tr.InsertText(from, to, c.text())
	case 2:
		return tr.Delete(from, to)
	case 3:
		return tr.DeleteRange(from, to)
	case 4, 5:
		slice, err := d.Slice(c.span(d))
		if err != nil {
			return err
		}
		return pick(c, tr.Replace, tr.ReplaceRange)(from, to, slice)
	case 6:
		return tr.Split(from, 1+c.below(3))
	case 7:
		return tr.Join(from, 1+c.below(2))
	case 8, 9, 10:
		mark := pick(c, slices.Collect(model().Marks().All())...)
		if typ := pick(c, s.Marks()...); mark.Type() == nil && typ != nil {
			mark, _ = typ.New(doc.Attrs{})
		}
		if mark.Type() == nil {
			return errors.ErrUnsupported
		}
		if kind == 10 {
			return tr.Step(pick[transform.Step](c,
				transform.AddMarkStep{From: from, To: to, Mark: mark}, transform.RemoveMarkStep{From: from, To: to, Mark: mark},
				transform.AddNodeMarkStep{Pos: from, Mark: mark}, transform.RemoveNodeMarkStep{Pos: from, Mark: mark}))
		}
		return pick(c, tr.AddMark, tr.RemoveMark)(from, to, mark)
	case 11:
		n := model()
		return tr.SetBlockType(from, to, n.Type(), n.Attrs())
	case 12:
		return tr.SetNodeAttribute(from, pick(c, "level", "start"), 1+c.below(6))
	case 13:
		return command.Lift(tr, mapping.Range{From: from, To: to})
	}
	name, value := c.command()
	if cmd, _ := command.Default().Lookup(name); cmd.Run != nil && (cmd.Available == nil || cmd.Available(s)) {
		return cmd.Run(tr, mapping.Range{From: from, To: to}, value)
	}
	return errors.ErrUnsupported
}

// command picks a toolbar command, and its value if it takes one.
func (c *choices) command() (name, value string) {
	name = pick(c, "bold", "italic", "underline", "strikethrough", "code", "alignLeft", "alignCenter", "indent", "outdent",
		"bulletList", "orderedList", "blockquote", "codeBlock", "unlink", "horizontalRule", "addRowBefore", "addRowAfter", "deleteRow",
		"addColumnBefore", "addColumnAfter", "deleteColumn", "blockType", "link", "image", "fontFamily", "fontSize", "lineHeight")
	switch name {
	case "blockType":
		value = pick(c, "paragraph", "h1", "h3", "codeBlock")
	case "link", "image":
		value = c.url()
	case "fontFamily":
		value = pick(c, "Georgia", `"A B", serif`, "x;background:url(y)")
	case "fontSize", "lineHeight":
		value = pick(c, "2", "14px")
	}
	return name, value
}

func (c *choices) url() string {
	return pick(c, "/new", "https://a.org/?b=1&c=(2)", "a b.png", "#x", `"><x`, "javascript:go()", "javascript&colon;go()", "{{ u }}")
}
