package editor

import (
	"slices"

	"github.com/stet-engine/stet/mapping"
)

// A plan is a request that has had a dry run, and can be carried out later.
type plan struct {
	Result  Result // of the dry run
	editor  *Editor
	request Request
	targets []mapping.Range
}

// Plan makes a dry run of req, and notes what it aims at.
func (in internals) Plan(req Request) (*plan, error) {
	p := &plan{editor: in.e, request: req}
	req.DryRun = true
	req.Check = func(Result) error {
		p.targets = in.e.targets(req)
		return nil
	}
	var err error
	if p.Result, err = in.e.Write(req); err != nil {
		return nil, err
	}
	return p, nil
}

// Run makes the planned write. It fails with [ErrTargetChanged] if anyone has
// touched what the ops aimed at, or they now aim elsewhere. Changes to other
// text do not matter. check is like [Request.Check], and may be nil.
func (p *plan) Run(check func(Result) error) (Result, error) {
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
			if t != (Target{}) && t.Scope != ScopeDocument {
				places, _ := s.engine.Places(s.doc, t, op, s.handleView())
				all = append(all, places...)
			}
		}
	}
	return all
}
