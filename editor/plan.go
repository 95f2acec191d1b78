package editor

import (
	"slices"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/mapping"
)

// A plan is a request that has had a dry run, and can be carried out later.
type plan struct {
	Result  Result // of the dry run
	editor  *Editor
	request Request
	doc     *doc.Node // as it was
	targets []mapping.Range
}

// Plan makes a dry run of req, and notes what it aims at.
func (in internals) Plan(req Request) (*plan, error) {
	p := &plan{editor: in.e, request: req}
	req.DryRun = true
	req.Check = func(Result) error {
		p.doc, p.targets = in.e.doc, in.e.targets(req)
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
		if !p.aimsAt(e.targets(req)) {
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

// aimsAt reports whether targets, which are of the current document, are those that
// were planned, untouched.
func (p *plan) aimsAt(targets []mapping.Range) bool {
	e := p.editor
	guessed := e.guessedSince(p.Result.Revision)
	finder := sync.OnceValue(func() anchor.Finder { return anchor.NewFinder(p.doc, e.doc) })
	return slices.EqualFunc(p.targets, targets, func(then, now mapping.Range) bool {
		r, alive, touched := e.followed(then, p.Result.Revision, e.revision)
		if alive && guessed { // the steps may have taken it for a twin
			r, alive = finder().Follow(then, r)
		}
		return alive && !touched && r == now
	})
}

// targets returns what the ops of an admitted request name in the document as
// it is. That leaves out text which only an earlier op brings.
func (s *state) targets(req Request) []mapping.Range {
	var all []mapping.Range
	for _, op := range req.Ops {
		for _, t := range [...]Target{op.Target, op.To} {
			if t != (Target{}) && t.Scope != ScopeDocument {
				places, _ := s.engine.Places(s.doc, t, op, s.handleView(), s.file.Source())
				all = append(all, places...)
			}
		}
	}
	return all
}
