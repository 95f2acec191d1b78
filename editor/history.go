package editor

import (
	"errors"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// ErrNoHistory reports that there is nothing to undo, or to redo.
var ErrNoHistory = errors.New("no event in the history")

// The origins of changes that the editor makes for the author.
var (
	fromUndo   = Origin{Via: "undo"}
	fromRedo   = Origin{Via: "redo"}
	fromSource = Origin{Via: "source"}
	fromDisk   = Origin{Via: "disk"}
)

// maxHistoryCost bounds, roughly in bytes, what the undo stack keeps alive
// besides its latest event.
const maxHistoryCost = 64 << 20

// history holds inverse steps, never documents. Every change goes through it, so
// the top event always applies to the current document.
type history struct {
	depth        int
	done, undone stack
	events       int  // how many there have been
	running      bool // the top event is an agent's run that may go on
}

type stack struct {
	events []event
	cost   int
}

type event struct {
	inverses []transform.Step    // in the order of their steps
	refined  map[int]mapping.Map // of the inverses of crowds
	before   *version            // the file before the event, if there is one
	cost     int
}

func (s *stack) pop() {
	last := len(s.events) - 1
	s.cost -= s.events[last].cost
	s.events[last], s.events = event{}, s.events[:last]
}

// joins reports whether a change from origin belongs to the top event.
func (h *history) joins(origin Origin) bool { return h.running && origin.Agent != "" }

func (h *history) eventFor(origin Origin) int {
	if h.joins(origin) {
		return h.events
	}
	return h.events + 1
}

// record adds tx, before which the document was stored as old.
func (h *history) record(tx *transaction, old stored) {
	to := &h.done
	switch tx.origin {
	case fromUndo:
		h.done.pop()
		to = &h.undone
	case fromRedo:
		h.undone.pop()
	default:
		h.undone = stack{}
	}
	cost := 0
	if !h.joins(tx.origin) {
		to.events, cost = append(to.events, event{before: old.version()}), len(old.data)
		h.events++
	}
	for _, e := range tx.traced() {
		cost += 256 + e.before.To - e.before.From
	}
	top := &to.events[len(to.events)-1]
	for i, step := range tx.Inverses() {
		if e := tx.trace[i]; e.crowd {
			if top.refined == nil {
				top.refined = map[int]mapping.Map{}
			}
			top.refined[len(top.inverses)], cost = e.Invert(), cost+24*len(e.Spans())
		}
		if old.base != nil {
			step = detached(step, tx.Before().Schema())
		}
		top.inverses = append(top.inverses, step)
	}
	top.cost, to.cost = top.cost+cost, to.cost+cost
	h.running = tx.origin.Agent != "" && top.cost < maxHistoryCost
	for len(to.events) > max(h.depth, 1) || to.cost-top.cost > maxHistoryCost {
		to.cost -= to.events[0].cost
		to.events[0], to.events = event{}, to.events[1:]
	}
}

// detached returns a copy of step that shares no memory with its document. A node
// of a file shares that of the whole source, and each write has a new source.
func detached(step transform.Step, schema *doc.Schema) transform.Step {
	if s, ok := step.(transform.ReplaceStep); ok && s.Slice.Content.Len() <= 1 { // the usual case
		if n := s.Slice.Content.First(); n == nil {
			return s
		} else if n.IsText() && n.Marks().Len() == 0 {
			s.Slice.Content = doc.NewFragment(schema.Text(strings.Clone(n.Text()), doc.MarkSet{}))
			return s
		}
	}
	if data, err := step.MarshalJSON(); err == nil {
		if own, err := transform.ParseStep(schema, data, limit.Limits{}); err == nil {
			return own
		}
	}
	return step
}

// detachedSlice is like detached, for a slice.
func detachedSlice(s doc.Slice, schema *doc.Schema) doc.Slice {
	return detached(transform.ReplaceStep{Slice: s}, schema).(transform.ReplaceStep).Slice
}

// Undo takes back the latest event: one change by the author, or a run of
// writes by agents with no change by the author in between.
func (e *Editor) Undo() error { return e.revert(&e.history.done, fromUndo) }

// Redo applies the latest undone event again. Any other change forgets those.
func (e *Editor) Redo() error { return e.revert(&e.history.undone, fromRedo) }

func (s *state) revert(from *stack, origin Origin) error {
	s.mu.Lock()
	defer s.unlock()
	if len(from.events) == 0 {
		return ErrNoHistory
	}
	top, tx := from.events[len(from.events)-1], s.begin(origin)
	tx.back = top.before
	for i, step := range slices.Backward(top.inverses) {
		if err := tx.Step(step); err != nil {
			return err
		}
		if m, ok := top.refined[i]; ok {
			tx.refine(m)
		}
	}
	return s.commit(tx)
}

// EndRun makes the next write by an agent start a new undo event.
func (e *Editor) EndRun() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.history.running = false
}
