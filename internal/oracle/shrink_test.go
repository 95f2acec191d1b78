package oracle

import (
	"encoding/json"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// shrink returns a trial that fails as t does, and of which nothing more can be left out.
func shrink(t trial, fails func(trial) bool) trial {
	for again := true; again; {
		again = false
		for smaller := range t.smaller() {
			if fails(smaller) {
				t, again = smaller, true
				break
			}
		}
	}
	return t
}

// idle stands for no rival.
var idle = NewOp("delete", 0, 0)

// smaller yields trials that have one part of t less.
func (t trial) smaller() iter.Seq[trial] {
	return func(yield func(trial) bool) {
		var options []trial
		with := func(d *doc.Node, rival Op, ops ...Op) { options = append(options, trial{t.Schema, d, ops, rival}) }
		if !reflect.DeepEqual(t.Rival, idle) {
			with(t.Doc, idle, t.Ops...)
			with(t.Doc, idle, t.Rival)
		}
		if len(t.Ops) > 1 {
			first := transform.New(t.Doc)
			t.Ops[0].Run(first)
			with(first.Doc(), idle, t.Ops[1:]...)
			for i := range t.Ops {
				with(t.Doc, t.Rival, slices.Delete(slices.Clone(t.Ops), i, i+1)...)
			}
		}
		for from, to := range parts(t.Doc.Content()) {
			cut := transform.ReplaceStep{From: from, To: to}
			if d, err := cut.Apply(t.Doc); err == nil {
				ops := make([]Op, len(t.Ops))
				for i, op := range t.Ops {
					ops[i] = op.moved(cut.StepMap())
				}
				with(d, t.Rival.moved(cut.StepMap()), ops...)
			}
		}
		for i, op := range t.Ops {
			for _, less := range op.smaller(t.Doc.Schema()) {
				with(t.Doc, t.Rival, slices.Replace(slices.Clone(t.Ops), i, i+1, less)...)
			}
		}
		slices.Values(options)(yield)
	}
}

// parts yields the range of each node of f, at any depth, outer ones first.
func parts(f doc.Fragment) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		more := true
		f.Walk(0, f.Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
			more = more && yield(pos, pos+n.Size())
			return more
		})
	}
}

// moved returns op with its positions mapped. They are the numbers that its
// arguments start with, but for a depth.
func (op Op) moved(m mapping.Map) Op {
	op.Args = slices.Clone(op.Args)
	for i, arg := range op.Args {
		pos, err := strconv.Atoi(string(arg))
		if err != nil || i == 1 && slices.Contains([]string{"split", "canSplit", "join"}, op.Name) {
			break
		}
		op.Args[i] = []byte(strconv.Itoa(m.Pos(pos, mapping.Before)))
	}
	return op
}

// smaller returns copies of op whose slice lacks a node.
func (op Op) smaller(schema *doc.Schema) (options []Op) {
	if !strings.HasPrefix(op.Name, "replace") || strings.HasSuffix(op.Name, "With") {
		return nil
	}
	s, _ := schema.ParseSlice(op.Args[2], limit.Limits{})
	for from, to := range parts(s.Content) {
		less, err := s.ReplaceFlat(from-s.OpenStart, to-s.OpenStart, doc.Fragment{})
		if err == nil && less.Check() == nil && invalidNodes(less) <= invalidNodes(s) {
			data, _ := json.Marshal(less)
			options = append(options, Op{op.Name, slices.Replace(slices.Clone(op.Args), 2, 3, data)})
		}
	}
	return options
}

func invalidNodes(s doc.Slice) (count int) {
	s.Content.Walk(0, s.Content.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if !n.Type().ValidContent(n.Content()) {
			count++
		}
		return true
	})
	return count
}
