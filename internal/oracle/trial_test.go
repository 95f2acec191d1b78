package oracle

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// A trial is a run of ops on a document, and one more that is made on the same
// document at the same time and then mapped over them.
type trial struct {
	Schema string    `json:"schema"`
	Doc    *doc.Node `json:"doc"`
	Ops    []Op      `json:"ops"`
	Rival  Op        `json:"rival"`
}

const opsPerTrial = 5 // the rival included

func newTrial(name string, r *Random) trial {
	t := trial{Schema: name, Doc: r.Doc()}
	t.Rival = r.Op(t.Doc)
	tr := transform.New(t.Doc)
	for range opsPerTrial - 1 {
		op := r.Op(tr.Doc())
		op.Run(tr)
		t.Ops = append(t.Ops, op)
	}
	return t
}

// An observation is one result of a trial.
type observation struct {
	What  string
	Value json.RawMessage
	Flaw  string // why a call failed, or "inexact" for inverses that do not lead back
}

type observations []observation

func (seen *observations) see(what string, value any, flaw string) {
	data, err := json.Marshal(value)
	if err != nil {
		data = []byte(err.Error())
	}
	*seen = append(*seen, observation{what, data, flaw})
}

// observe makes a call, and returns its transform if it changes something.
func (seen *observations) observe(name string, d *doc.Node, op Op) *transform.Transform {
	tr := transform.New(d)
	switch answer, err := op.Run(tr); {
	case errors.Is(err, ErrMalformed), err != nil && (tr.Changed() || tr.Doc() != d):
		panic(err)
	case err != nil:
		seen.see(name, "failed", err.Error())
		return nil
	case answer != nil:
		seen.see(name, answer, "")
		return nil
	}
	seen.see(name, struct {
		Steps []transform.Step `json:"steps"`
		Doc   *doc.Node        `json:"doc"`
	}{tr.Steps(), tr.Doc()}, "")
	back := transform.New(tr.Doc())
	for _, step := range slices.Backward(tr.Inverses()) {
		back.Step(step)
	}
	seen.see(name+" inverses", tr.Inverses(), inexactUnless(back.Doc().Equal(d)))
	if !tr.Changed() {
		return nil
	}
	return tr
}

func inexactUnless(exact bool) string {
	if exact {
		return ""
	}
	return "inexact"
}

// mapped returns the positions 0 to size, mapped both ways, each with its four flags.
func mapped(m *mapping.Mapping, size int) []int {
	var out []int
	for pos := range size + 1 {
		for _, bias := range []mapping.Bias{mapping.Before, mapping.After} {
			r := m.Result(pos, bias)
			code := r.Pos
			for _, flag := range []bool{r.Deleted, r.DeletedBefore, r.DeletedAfter, r.DeletedAcross} {
				if code *= 2; flag {
					code++
				}
			}
			out = append(out, code)
		}
	}
	return out
}

func stepOrNil(s transform.Step, _ bool) transform.Step { return s }

// play returns what stet makes of t. play in oracle.js does the same for ProseMirror.
func (t trial) play() (seen observations) {
	defer func() {
		if p := recover(); p != nil {
			seen.see("panic", fmt.Sprint(p), "")
		}
	}()
	all, ed := transform.New(t.Doc), editor.New(t.Doc, editor.Options{})
	versions := []*doc.Node{t.Doc}
	for i, op := range t.Ops {
		tr := seen.observe(fmt.Sprint("op ", i), all.Doc(), op)
		if tr == nil {
			continue
		}
		err := ed.Apply(func(event *transform.Transform) (err error) {
			for _, step := range tr.Steps() {
				err = errors.Join(err, all.Step(step), event.Step(step))
			}
			return err
		})
		if err != nil {
			panic(err)
		}
		versions = append(versions, ed.Doc())
	}

	m, steps := all.Mapping(), all.Steps()
	seen.see("positions", mapped(m, t.Doc.Content().Size()), "")
	seen.see("positions back", mapped(m.Invert(), all.Doc().Content().Size()), "")
	mirrored, merged, inverses := m.Slice(0, m.Len()), []transform.Step{}, []transform.Step{}
	for i, step := range steps {
		last := len(steps) - 1 - i
		mirrored.Append(m.At(last).Invert())
		mirrored.SetMirror(last, mirrored.Len()-1)
		if i > 0 {
			merged = append(merged, stepOrNil(steps[i-1].Merge(step)))
		}
		inverses = append(inverses, stepOrNil(all.Inverses()[i].Map(m.Slice(i+1, m.Len()))))
	}
	seen.see("positions mirrored", mapped(mirrored, t.Doc.Content().Size()), "")
	seen.see("merged", merged, "")
	seen.see("inverses mapped", inverses, "")

	if rival := seen.observe("rival", t.Doc, t.Rival); rival != nil {
		var after *doc.Node
		var err error
		rebased, ok := rival.Steps()[0].Map(m)
		if ok {
			after, err = rebased.Apply(all.Doc())
		}
		seen.see("rival mapped", rebased, "")
		seen.see("rival applied", after, fmt.Sprint(err))
	}

	for i, name := range []string{"undo", "redo", "undo again"} {
		move, docs := []func() error{ed.Undo, ed.Redo}[i%2], []*doc.Node{}
		for move() == nil {
			docs = append(docs, ed.Doc())
		}
		slices.Reverse(versions)
		seen.see(name, docs, inexactUnless(slices.EqualFunc(docs, versions[1:], (*doc.Node).Equal)))
	}
	return seen
}
