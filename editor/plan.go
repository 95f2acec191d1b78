package editor

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// ErrTargetChanged reports a [Plan] whose target has changed since it was made.
// It matches [ErrRefused].
var ErrTargetChanged = errorf(ErrRefused, "the target has changed since the write was planned")

// A Plan is a request that has had a dry run, and can be carried out later.
type Plan struct {
	Result  Result // of the dry run
	editor  *Editor
	request Request
	targets []mapping.Range
}

// Plan makes a dry run of req, and notes what it aims at.
func (e *Editor) Plan(req Request) (*Plan, error) {
	p := &Plan{editor: e, request: req}
	req.DryRun, req.Check = true, func(Result) error {
		p.targets = e.targets(req)
		return nil
	}
	var err error
	if p.Result, err = e.Write(req); err != nil {
		return nil, err
	}
	return p, nil
}

// Run makes the planned write. It fails with [ErrTargetChanged] if anyone has
// touched what the ops aimed at, or they now aim elsewhere. Changes to other
// text do not matter. check is like [Request.Check], and may be nil.
func (p *Plan) Run(check func(Result) error) (Result, error) {
	e, req := p.editor, p.request
	req.Check = func(result Result) error {
		same := slices.EqualFunc(p.targets, e.targets(req), func(then, now mapping.Range) bool {
			r, alive, touched := e.followed(then, p.Result.Revision, e.revision)
			return alive && !touched && r == now
		})
		if !same {
			return ErrTargetChanged
		}
		for _, check := range [...]func(Result) error{check, p.request.Check} {
			if check != nil {
				if err := check(result); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return e.Write(req)
}

// targets returns what the ops of an admitted request name in the document as
// it is. That leaves out text which only an earlier op brings.
func (s *state) targets(req Request) []mapping.Range {
	var all []mapping.Range
	for _, op := range req.Ops {
		for _, t := range [...]Target{op.Target, op.To} {
			if t == (Target{}) || t.Scope == ScopeDocument {
				continue
			}
			places, _ := (&writer{state: s, tx: s.begin(Origin{}), op: &op}).places(t)
			for _, p := range places {
				all = append(all, p.Range)
			}
		}
	}
	return all
}

// Locate returns the one range that t names, and the document that it lies in.
func (e *Editor) Locate(t Target) (mapping.Range, *doc.Node, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch err := t.check(); {
	case err != nil:
		return mapping.Range{}, nil, err
	case t.All:
		return mapping.Range{}, nil, errorf(ErrArgument, "the target must be one place")
	case t.Handle != "" && e.handles.get(t.Handle) == nil:
		return mapping.Range{}, nil, errGone
	case e.view != nil:
		return mapping.Range{}, nil, ErrSourceView
	}
	places, err := (&writer{state: e.state, tx: e.begin(Origin{}), op: &Op{}}).places(t)
	if err != nil {
		return mapping.Range{}, nil, err
	}
	return places[0].Range, e.doc, nil
}

// Follow returns where r, a range of one revision, lies in a later one, by the
// rules of a [Handle]. It reports false where a handle would be stale, and for a
// revision that is some two thousand changes old.
func (e *Editor) Follow(r mapping.Range, from, to int) (mapping.Range, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r, alive, _ := e.followed(r, from, to)
	return r, alive
}

func (s *state) followed(r mapping.Range, from, to int) (_ mapping.Range, alive, touched bool) {
	since, ok := s.journal.last(s.revision - from)
	if !ok || to < from || to > s.revision {
		return r, false, true
	}
	for _, change := range since[:to-from] {
		var hit bool
		if r, alive, hit = change.trace.follow(r); !alive {
			return r, false, true
		}
		touched = touched || hit
	}
	return r, true, touched
}
