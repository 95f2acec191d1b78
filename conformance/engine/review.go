package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
)

// A reviewStep has the keys of the author steps that docs/review-cases.md describes.
type reviewStep struct {
	Answer    review.Answer
	Meanwhile []conformance.Action
	Tool      string
	Body      string
	Thread    int
	Proposal  int
	Changes   []int
	Run       int
}

// approve takes the next answer that the case has given.
func (s *session) approve(ctx context.Context, _ review.Ask) (review.Answer, error) {
	if len(s.answers) == 0 {
		return review.Deny, nil
	}
	next := s.answers[0]
	s.answers = s.answers[1:]
	for _, a := range next.Meanwhile {
		if err := s.Author(ctx, a); err != nil {
			s.failed = err
		}
	}
	return next.Answer, nil
}

// review takes one of the owner's steps. Like typing in locked text, one that
// meets a conflict is no failure: the snapshots decide.
func (s *session) review(e *editor.Editor, a conformance.Action) error {
	var step reviewStep
	if a.Raw != nil {
		if err := json.Unmarshal(a.Raw, &step); err != nil {
			return err
		}
	}
	var d *review.Document
	if s.desk != nil {
		d = s.desk.Open(a.ID, e)
	}
	var err error
	switch kind := a.Kind; {
	case s.approvals != nil && kind == "answer":
		s.answers = append(s.answers, step)
	case s.approvals != nil && kind == "revoke":
		err = s.approvals.Grants().Revoke(step.Tool)
	case d != nil && kind == "comment":
		_, err = d.Comment(editor.Target{Text: a.Text}, "owner", step.Body)
	case d != nil && kind == "resolve":
		_, err = d.Resolve(step.Thread)
	case d != nil && kind == "accept":
		err = step.decide(d, d.Accept)
	case d != nil && kind == "reject":
		err = step.decide(d, d.Reject)
	case d != nil && kind == "revert":
		err = d.Revert(step.Run)
	default:
		return fmt.Errorf("%w: author step %q", conformance.ErrUnsupported, a.Kind)
	}
	if errors.Is(err, review.ErrConflict) {
		return nil
	}
	return err
}

func (step reviewStep) decide(d *review.Document, decide func(...review.Change) error) error {
	all, err := d.Proposals()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all, func(p review.Proposal) bool { return p.ID == step.Proposal })
	if i < 0 {
		return fmt.Errorf("there is no proposal %d", step.Proposal)
	}
	return decide(slices.DeleteFunc(all[i].Changes, func(c review.Change) bool {
		return step.Changes != nil && !slices.Contains(step.Changes, c.Number)
	})...)
}
