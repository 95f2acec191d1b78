package editor

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// A trace is what the steps of a transaction did to positions.
type trace []effect

// An effect is what one step did.
type effect struct {
	mapping.Map
	before, after mapping.Range // all that it touched, in the documents before and after it
	reshapes      bool          // a command changed the blocks around content, which keeps its handles
	crowd         bool          // the map tells the places within the one range that the step replaced
	moved         mapping.Range // the original of the content that it inserted
}

func effectOf(step transform.Step) effect {
	e := effect{Map: step.StepMap()}
	switch s := step.(type) {
	case transform.AddMarkStep:
		e.before = mapping.Range{From: s.From, To: s.To}
	case transform.RemoveMarkStep:
		e.before = mapping.Range{From: s.From, To: s.To}
	case transform.AddNodeMarkStep:
		e.before = mapping.Range{From: s.Pos, To: s.Pos + 1}
	case transform.RemoveNodeMarkStep:
		e.before = mapping.Range{From: s.Pos, To: s.Pos + 1}
	case transform.AttrStep:
		e.before = mapping.Range{From: s.Pos, To: s.Pos + 1}
	case transform.MarkSetStep:
		for i, part := range s.Steps {
			r := effectOf(part).before
			if i > 0 {
				r = mapping.Range{From: min(r.From, e.before.From), To: max(r.To, e.before.To)}
			}
			e.before = r
		}
	}
	grown := 0
	for i, span := range e.Spans() {
		if i == 0 {
			e.before.From = span.Start
		}
		e.before.To, grown = span.Start+span.OldSize, grown+span.NewSize-span.OldSize
	}
	e.after = mapping.Range{From: e.before.From, To: e.before.To + grown}
	return e
}

// traced returns the trace of the steps so far.
func (tx *transaction) traced() trace {
	for _, step := range tx.Steps()[len(tx.trace):] {
		tx.trace = append(tx.trace, effectOf(step))
	}
	return tx.trace
}

// extent returns a range of after, the document that t leads to, that holds all that t touched.
func (t trace) extent(after *doc.Node) mapping.Range {
	size := after.Content().Size()
	from, tail := size, size
	for i, now := len(t)-1, size; i >= 0; i-- {
		from, tail = min(from, t[i].after.From), min(tail, now-t[i].after.To)
		now -= t[i].after.To - t[i].before.To
	}
	return mapping.Range{From: from, To: max(size-tail, from)}
}

func overlap(a, b mapping.Range) bool { return a.From < b.To && b.From < a.To }

func within(inner, outer mapping.Range) bool { return outer.From <= inner.From && inner.To <= outer.To }

// follow returns where r is after t, whether it is still there, and whether its
// content may have changed.
func (t trace) follow(r mapping.Range) (_ mapping.Range, alive, touched bool) {
	for i := range t {
		e := &t[i]
		switch {
		case within(r, e.moved):
			shift := e.after.From - e.moved.From
			r = mapping.Range{From: r.From + shift, To: r.To + shift}
		case r.To < e.before.From:
		case r.From > e.before.To:
			shift := e.after.To - e.before.To
			r = mapping.Range{From: r.From + shift, To: r.To + shift}
		default:
			touched = touched || overlap(r, e.before)
			if r, alive = r.Follow(e.Map); !alive && !(e.reshapes && r.From < r.To) {
				return r, false, true
			}
		}
	}
	return r, true, touched
}

// eachStep calls check for each step, with the document before it.
func (tx *transaction) eachStep(check func(*doc.Node, transform.Step, *effect) error) error {
	d, steps, trace := tx.Before(), tx.Steps(), tx.traced()
	for i := range steps {
		err := check(d, steps[i], &trace[i])
		if err == nil && i+1 < len(steps) {
			d, err = steps[i].Apply(d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A journal holds the traces of the latest changes, one for each revision.
type journal struct {
	entries []journalEntry
	steps   int
}

type journalEntry struct {
	agent string
	trace trace
}

const (
	maxJournalEntries = 2048
	maxJournalSteps   = 1 << 17
)

func (j *journal) add(agent string, t trace) {
	j.entries, j.steps = append(j.entries, journalEntry{agent, t}), j.steps+len(t)
	for len(j.entries) > maxJournalEntries || j.steps > maxJournalSteps && len(j.entries) > 1 {
		j.steps -= len(j.entries[0].trace)
		j.entries[0], j.entries = journalEntry{}, j.entries[1:]
	}
}

// last returns the entries of the last n changes, if it has them all.
func (j *journal) last(n int) ([]journalEntry, bool) {
	if n < 0 || n > len(j.entries) {
		return nil, false
	}
	return j.entries[len(j.entries)-n:], true
}

// touchedByOthers reports whether anyone but agent changed what is now r, in
// entries. They end with the latest change.
func touchedByOthers(entries []journalEntry, agent string, r mapping.Range) bool {
	for i := len(entries) - 1; i >= 0; i-- {
		for k := len(entries[i].trace) - 1; k >= 0; k-- {
			e := &entries[i].trace[k]
			if entries[i].agent != agent && overlap(e.after, r) {
				return true
			}
			back := e.Invert()
			r = mapping.Range{From: back.Pos(r.From, mapping.After), To: back.Pos(r.To, mapping.Before)}
		}
	}
	return false
}
