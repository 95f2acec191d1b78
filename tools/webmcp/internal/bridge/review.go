package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/mapping"
)

type object = map[string]any

// each returns f of each item, as a list that is not null in JSON.
func each[T any](items []T, f func(T) any) []any {
	out := make([]any, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func span(r mapping.Range) any { return object{"from": r.From, "to": r.To} }

func hunk(h review.Hunk) any {
	return object{"where": h.Where, "old": h.Old, "new": h.New,
		"pieces": each(h.Pieces(), func(p review.Piece) any { return object{"old": p.Old, "new": p.New} })}
}

func thread(t review.Thread) any {
	out := object{"id": t.ID, "resolved": t.Resolved, "comments": t.Comments, "text": t.Text, "range": nil}
	if !t.Gone {
		out["range"] = span(t.Range)
	}
	return out
}

func proposal(p review.Proposal) any {
	return object{"id": p.ID, "author": p.Author, "summary": p.Summary, "draft": p.Draft,
		"changes": each(p.Changes, func(c review.Change) any {
			return object{"number": c.Number, "diff": each(c.Diff, hunk), "conflict": c.Conflict}
		})}
}

// approve is the session's [review.Approver].
func (s *Session) approve(ctx context.Context, a review.Ask) (review.Answer, error) {
	defer context.AfterFunc(ctx, func() { ask[any](s.host, "askEnded", object{"id": a.ID}) })()
	return ask[review.Answer](s.host, "approve",
		object{"id": a.ID, "call": ctx.Value(callKey{}), "tool": a.Tool, "editor": a.Document, "diff": each(a.Diff, hunk), "action": a.Action}), nil
}

func (s *Session) grants(method, tool string) (any, error) {
	if s.approvals == nil {
		return nil, errors.New("grants need the option approve")
	}
	if method == "revoke" {
		return nil, s.approvals.Grants().Revoke(tool)
	}
	grants, err := s.approvals.Grants().List()
	return each(grants, func(g review.Grant) any { return g.Tool }), err
}

// A reviewAction is what the owner does to a thread, a proposal or a run.
type reviewAction struct {
	ID                    string
	From, To              int
	Text, Author, Body    string
	Thread, Proposal, Run int
	Changes               []int // nil for all
}

func (s *Session) review(method string, a reviewAction) (any, error) {
	m, err := s.mounted(a.ID)
	if err != nil {
		return nil, err
	}
	if m.review == nil {
		return nil, fmt.Errorf("%s needs the option comments, proposals or runs", method)
	}
	var t review.Thread
	switch d := m.review; method {
	case "threads":
		all, err := d.Threads()
		return each(all, thread), err
	case "proposals":
		all, err := d.Proposals()
		m.shown.Store(&all)
		return each(all, proposal), err
	case "accept":
		return nil, m.decide(a, d.Accept)
	case "reject":
		return nil, m.decide(a, d.Reject)
	case "runs":
		all, err := d.Runs()
		return each(all, func(r review.Run) any { return r }), err
	case "revert":
		return nil, d.Revert(a.Run)
	case "comment":
		target := editor.Target{Text: a.Text}
		if a.Text == "" {
			target.Handle, err = m.Handle(mapping.Range{From: a.From, To: a.To}, m.Revision())
		}
		if err == nil {
			t, err = d.Comment(target, a.Author, a.Body)
		}
	case "reply":
		t, err = d.Reply(a.Thread, a.Author, a.Body)
	case "resolve":
		t, err = d.Resolve(a.Thread)
	case "reopen":
		t, err = d.Reopen(a.Thread)
	}
	return thread(t), err
}

// decide accepts or rejects changes as the page was shown them, so that a draft
// which has grown since brings nothing unseen.
func (m *mounted) decide(a reviewAction, decision func(...review.Change) error) error {
	var changes []review.Change
	if shown := m.shown.Load(); shown != nil {
		for _, p := range *shown {
			for _, c := range p.Changes {
				if p.ID == a.Proposal && (a.Changes == nil || slices.Contains(a.Changes, c.Number)) {
					changes = append(changes, c)
				}
			}
		}
	}
	if len(changes) == 0 || len(changes) < len(a.Changes) {
		return fmt.Errorf("proposal %d was not listed with those changes", a.Proposal)
	}
	return decision(changes...)
}
