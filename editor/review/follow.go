package review

import (
	"slices"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// This file takes threads through the changes that an editor sees.
//
// A thread outlasts more than a handle does. An agent replaces the paragraph "Pay
// within 30 days." by "You have 30 days to pay.", in one step. A handle on "30 days"
// is stale, as its text was deleted. The thread on it finds the same words in what
// the step put there, and stays on them.

// followThreads takes the stored anchors through c. It writes only if one of them
// no longer describes its place as that is.
func (d *Document) followThreads(c editor.Change) error {
	var peek, f threadsFile
	if err := d.store.load(d.id, threadsKind, &peek); err != nil || len(peek.Threads) == 0 || len(c.Steps) == 0 {
		return err
	}
	w := follower{anchor.NewFinder(c.Before, c.After), c, d.editor}
	return d.store.update(d.id, threadsKind, &f, func() error {
		result := errUnchanged
		if f.upgrade(w.Before) {
			result = nil
		}
		for i, t := range f.Threads {
			if next := w.next(t.Anchor); next != t.Anchor {
				f.Threads[i].Anchor, result = next, nil
			}
		}
		return result
	})
}

// A follower takes threads through one change.
type follower struct {
	anchor.Finder
	change editor.Change
	editor *editor.Editor
}

// next returns the anchor that a thread needs after the change, which may be a itself.
func (w follower) next(a *anchor.Anchor) *anchor.Anchor {
	if w.change.Guessed { // another process may have made the change, and followed it
		if r, err := w.After.Find(a); err == nil && w.After.Traceable(r, a) == a {
			return a
		}
	}
	r, there := w.Before.Trace(a)
	if !there {
		if r, back := w.After.Trace(a); back {
			return w.After.Traceable(r, a)
		}
		return a
	}
	if now, ok := w.follow(r); ok {
		return w.After.Traceable(now, a)
	}
	lost := *w.Before.Traceable(r, a)
	lost.Lost = true
	return &lost
}

// follow returns where a thread on r is after the change.
func (w follower) follow(r mapping.Range) (mapping.Range, bool) {
	c := w.change
	mapped, alive := sibling.Of(w.editor).Follow(r, c.Revision-1, c.Revision)
	if alive && !c.Guessed {
		return mapped, true
	}
	if !alive {
		mapped = mapping.Range{}
	}
	if now, ok := w.Follow(r, mapped); ok {
		return now, true
	}
	if alive && w.SameCell(r, mapped) {
		return mapped, true
	}
	if c.Guessed { // as if it had been made while nothing ran
		if now, ok := w.After.Trace(w.Before.Traceable(r, nil)); ok {
			return now, true
		}
	} else if rest, ok := remainder(r, c.Steps); ok && w.ShareWord(r, rest) {
		return rest, true
	}
	old, replacement := replaced(r, c.Steps)
	now, left := w.Rewritten(r, old, replacement)
	switch {
	case !c.Guessed && left:
		return now, true
	case !c.Guessed:
		return w.pasted(r)
	}
	// A diff may take one block for the rewrite of another, so here a few shared words
	// are not enough, unless the change is an agent's proposal.
	intact := w.After.Text(now) == w.Before.Text(r)
	return now, left && (intact || c.Origin.Agent != "") && w.SameIdentity(r, now)
}

// pasted returns the one place where a step inserts just the text of r, as one
// that takes back a move does.
func (w follower) pasted(r mapping.Range) (mapping.Range, bool) {
	var found []mapping.Range
	for i, step := range w.change.Steps {
		insert, _ := step.(transform.ReplaceStep)
		if insert.Slice.Size() != r.To-r.From || insert.From != insert.To {
			continue
		}
		at, alive := remainder(between(insert.From, insert.From+insert.Slice.Size()), w.change.Steps[i+1:])
		if alive && w.After.Text(at) == w.Before.Text(r) {
			found = append(found, at)
		}
	}
	if len(found) != 1 {
		return r, false
	}
	return found[0], true
}

// remainder returns what steps leave of r, and false if one of them covers it all.
func remainder(r mapping.Range, steps []transform.Step) (mapping.Range, bool) {
	for _, step := range steps {
		m := step.StepMap()
		for _, s := range m.Spans() {
			if s.Start <= r.From && r.To <= s.Start+s.OldSize {
				return r, false
			}
		}
		r = between(m.Pos(r.From, mapping.After), m.Pos(r.To, mapping.Before))
	}
	return r, r.From < r.To
}

// replaced widens r to all that steps replaced along with any of it. It returns
// that range as it was, and as it is.
func replaced(r mapping.Range, steps []transform.Step) (old, now mapping.Range) {
	now = r
	for _, step := range steps {
		m := step.StepMap()
		from, to := m.Pos(now.From, mapping.After), m.Pos(now.To, mapping.Before)
		for _, s := range m.Spans() {
			if s.Start <= now.From && now.From < s.Start+s.OldSize {
				from = m.Pos(s.Start, mapping.Before)
			}
			if s.Start < now.To && now.To <= s.Start+s.OldSize {
				to = m.Pos(s.Start+s.OldSize, mapping.After)
			}
		}
		now = between(from, max(from, to))
	}
	old = now
	for _, step := range slices.Backward(steps) {
		m := step.StepMap().Invert()
		old = between(m.Pos(old.From, mapping.Before), m.Pos(old.To, mapping.After))
	}
	return between(min(old.From, r.From), max(old.To, r.To)), now
}

func between(from, to int) mapping.Range { return mapping.Range{From: from, To: to} }
