package transform_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/oracle"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

var stepJSON = []string{
	`{"stepType":"replace","from":1,"to":2,"slice":{"content":[{"type":"p"},{"type":"p"}],"openStart":1,"openEnd":1},"structure":true}`,
	`{"stepType":"replace","from":1,"to":2}`,
	`{"stepType":"replaceAround","from":0,"to":6,"gapFrom":0,"gapTo":6,"insert":1,"slice":{"content":[{"type":"quote"}]}}`,
	`{"stepType":"addMark","mark":{"type":"link","attrs":{"href":"/"}},"from":1,"to":2}`,
	`{"stepType":"removeMark","mark":{"type":"em"},"from":1,"to":2}`,
	`{"stepType":"addNodeMark","pos":4,"mark":{"type":"em"}}`,
	`{"stepType":"removeNodeMark","pos":4,"mark":{"type":"em"}}`,
	`{"stepType":"attr","pos":0,"attr":"level","value":2}`,
	`{"stepType":"docAttr","attr":"lang","value":{"z":null,"a":["x"]}}`,
	`{"stepType":"markSet","steps":[{"stepType":"addMark","mark":{"type":"em"},"from":1,"to":2}]}`,
}

func TestJSONRoundTrip(t *testing.T) {
	for _, data := range stepJSON {
		step, err := transform.ParseStep(schema, []byte("\uFEFF"+data+"\r\n"), limit.Limits{})
		if got := toJSON(step); err != nil || got != data {
			t.Errorf("got %s (error: %v), want %s", got, err, data)
		}
	}
}

func TestParseStepRefuses(t *testing.T) {
	for data, want := range map[string]error{
		``: doc.ErrJSON, `null`: doc.ErrJSON, `[]`: doc.ErrJSON, `{"stepType":"nope"}`: doc.ErrJSON,
		`{"stepType":"replace","from":1}`:                                       doc.ErrJSON,
		`{"stepType":"replace","from":1,"TO":1}`:                                doc.ErrJSON,
		`{"stepType":"replace","from":null,"to":1}`:                             doc.ErrJSON,
		`{"stepType":"replace","from":-1,"to":1}`:                               doc.ErrJSON,
		`{"stepType":"replace","from":0.5,"to":1}`:                              doc.ErrJSON,
		`{"stepType":"replace","from":0,"to":1e18}`:                             doc.ErrJSON,
		`{"stepType":"replace","from":0,"to":1,"structure":1}`:                  doc.ErrJSON,
		`{"stepType":"replace","from":0,"to":1,"slice":{"openEnd":1}}`:          doc.ErrInvalid,
		`{"stepType":"addMark","from":0,"to":1}`:                                doc.ErrJSON,
		`{"stepType":"addMark","from":0,"to":1,"mark":{"type":"link"}}`:         doc.ErrInvalid,
		`{"stepType":"docAttr","attr":"lang","value":"\ud800"}`:                 doc.ErrJSON,
		`{"stepType":"markSet","steps":[{"stepType":"markSet","steps":[]}]}`:    doc.ErrJSON,
		`{"stepType":"docAttr","attr":"a","value":"` + strings.Repeat("x", 200): limit.ErrExceeded,
	} {
		if step, err := transform.ParseStep(schema, []byte(data), limit.Limits{DocumentBytes: 200}); step != nil || !errors.Is(err, want) {
			t.Errorf("%s: error = %v, want %v", data, err, want)
		}
	}
}

func TestApplyRefuses(t *testing.T) {
	d := root(h("a🌿b"), ul(li(p("c"))))
	foreign, _ := schemas.Basic().Mark("em").New(doc.Attrs{})
	for want, steps := range map[error][]transform.Step{
		doc.ErrPosition: {
			transform.ReplaceStep{From: 3, To: 4},
			transform.AddMarkStep{From: 1, To: 3, Mark: em},
			transform.RemoveMarkStep{From: 2, To: 1, Mark: em},
			transform.ReplaceAroundStep{From: 0, To: 13, GapFrom: 1, GapTo: 7},
			transform.AttrStep{Pos: 1, Attr: "level"},
			transform.AddNodeMarkStep{Pos: 13, Mark: em},
		},
		doc.ErrInvalid: {
			nil,
			transform.ReplaceStep{From: 4, To: 5, Structure: true},
			transform.ReplaceStep{From: 8, To: 11},
			transform.AddMarkStep{From: 1, To: 2},
			transform.AddMarkStep{From: 1, To: 2, Mark: foreign},
			transform.AddNodeMarkStep{Mark: em},
			transform.AttrStep{Attr: "level", Value: "two"},
			transform.AttrStep{Attr: "colour", Value: "red"},
			transform.DocAttrStep{Attr: "lang", Value: math.NaN()},
			transform.MarkSetStep{Steps: []transform.Step{transform.ReplaceStep{From: 1, To: 2}}},
		},
	} {
		for _, step := range steps {
			if err := transform.New(d).Step(step); !errors.Is(err, want) {
				t.Errorf("%#v: error = %v, want %v", step, err, want)
			}
		}
	}
}

func TestMapAndMerge(t *testing.T) {
	type R = transform.ReplaceStep
	cut := mapping.NewMap(mapping.Span{Start: 2, OldSize: 4})
	result := func(s transform.Step, _ bool) transform.Step { return s }
	for _, test := range [][2]transform.Step{
		{result(R{From: 7, To: 8, Structure: true}.Map(cut)), R{From: 3, To: 4, Structure: true}},
		{result(R{From: 3, To: 4}.Map(cut)), nil},
		{result(transform.AddMarkStep{From: 1, To: 4, Mark: em}.Map(cut)), transform.AddMarkStep{From: 1, To: 2, Mark: em}},
		{result(transform.RemoveMarkStep{From: 2, To: 6, Mark: em}.Map(cut)), nil},
		{result(transform.AttrStep{Pos: 6}.Map(cut)), transform.AttrStep{Pos: 2}},
		{result(transform.AttrStep{Pos: 2}.Map(cut)), nil},
		{result(R{From: 1, To: 1, Slice: slice(0, 0, "a")}.Merge(R{From: 2, To: 3, Slice: slice(0, 0, "b")})), R{From: 1, To: 2, Slice: slice(0, 0, "ab")}},
		{result(R{From: 3, To: 4}.Merge(R{From: 2, To: 3})), R{From: 2, To: 4}},
		{result(R{From: 3, To: 4}.Merge(R{From: 1, To: 2})), nil},
		{result(transform.AddMarkStep{From: 1, To: 2, Mark: em}.Merge(transform.AddMarkStep{From: 2, To: 3, Mark: em})), transform.AddMarkStep{From: 1, To: 3, Mark: em}},
		{result(transform.AddMarkStep{From: 1, To: 2, Mark: em}.Merge(transform.RemoveMarkStep{From: 2, To: 3, Mark: em})), nil},
	} {
		if got, want := toJSON(test[0]), toJSON(test[1]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// exercise calls every method of step. None may panic, and if it applies to d it
// must leave d valid, and move its end as its map says.
func exercise(t *testing.T, d *doc.Node, step transform.Step) *T {
	step.Map(step.StepMap().Invert())
	step.Merge(step)
	step.Invert(d)
	step.MarshalJSON()
	tr := transform.New(d)
	if tr.Step(step) == nil && (!tr.Doc().Valid() || tr.Mapping().Pos(d.Size(), mapping.After) != tr.Doc().Size()) {
		t.Fatalf("%s on %v gives %v", toJSON(step), d, tr.Doc())
	}
	return tr
}

func TestWildArguments(t *testing.T) {
	for seed := range uint64(6000) {
		r := oracle.NewRandom(schema, seed)
		d, other := r.Doc(), r.Doc()
		last := r.IntN(d.Size()) - 1
		pos := func() int {
			if r.IntN(20) == 0 {
				return []int{-1, math.MaxInt, math.MinInt}[r.IntN(3)]
			}
			last += r.IntN(3)
			return last
		}
		small := func() int { return r.IntN(5) - 1 }
		s, _ := other.Slice(r.Range(other))
		if r.IntN(3) == 0 {
			s.OpenStart, s.OpenEnd = small(), small()
		}
		types := append(schema.Nodes(), nil, schemas.Basic().Node("paragraph"))
		m := transform.Markup{Type: types[r.IntN(len(types))]}
		a, b, c, e := pos(), pos(), pos(), pos()
		for _, step := range []transform.Step{
			transform.ReplaceStep{From: a, To: b, Slice: s, Structure: seed%2 == 0},
			transform.ReplaceAroundStep{From: a, GapFrom: b, GapTo: c, To: e, Slice: s, Insert: small(), Structure: seed%2 == 0},
			transform.AddMarkStep{From: a, To: e, Mark: big},
			transform.AddNodeMarkStep{Pos: a, Mark: big},
			transform.AttrStep{Pos: a, Attr: "level", Value: 3},
		} {
			if tr := exercise(t, d, step); !strings.Contains(d.String(), "note") {
				checkUndo(t, tr)
			}
		}
		from, _ := d.Resolve(a)
		to, _ := d.Resolve(e)
		blocks := doc.BlockRange{From: from, To: to, Depth: small()}
		transform.CanSplit(d, a, small(), m)
		transform.CanJoin(d, a)
		transform.InsertPoint(d, a, m.Type)
		transform.LiftTarget(blocks)
		transform.FindWrapping(blocks, m)
		for i, edit := range []func(*T) error{
			func(tr *T) error { return tr.Replace(a, e, s) },
			func(tr *T) error { return tr.ReplaceRange(a, e, s) },
			func(tr *T) error { return tr.ReplaceRangeWith(a, a, s.Content.First()) },
			func(tr *T) error { return tr.DeleteRange(a, e) },
			func(tr *T) error { return tr.Split(a, small(), m) },
			func(tr *T) error { return tr.Join(a, small()) },
			func(tr *T) error { return tr.Lift(blocks, small()) },
			func(tr *T) error { return tr.Wrap(blocks, m) },
			func(tr *T) error { return tr.SetBlockType(a, e, m.Type, doc.Attrs{}) },
			func(tr *T) error { return tr.SetNodeMarkup(a, m.Type, doc.Attrs{}, doc.MarkSet{}) },
		} {
			tr := transform.New(d)
			if err := edit(tr); !tr.Doc().Valid() || err != nil && tr.Changed() {
				t.Fatalf("seed %d, edit %d: %v (error: %v)", seed, i, tr.Doc(), err)
			}
			checkUndo(t, tr)
		}
	}
}

func FuzzParseStep(f *testing.F) {
	for _, data := range stepJSON {
		f.Add([]byte(data))
	}
	d := root(h("a🌿", br()), ul(li(p(marked("b", em)))))
	f.Fuzz(func(t *testing.T, data []byte) {
		if step, err := transform.ParseStep(schema, data, limit.Limits{}); err == nil {
			exercise(t, d, step)
		}
	})
}
