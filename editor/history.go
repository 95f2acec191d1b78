package editor

import (
	"errors"
	"slices"

	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// ErrNoHistory reports that there is nothing to undo, or to redo.
var ErrNoHistory = errors.New("no event in the history")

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
	inverses []transform.Step      // in the order of their steps
	refined  map[int]mapping.Map   // for the inverses whose steps had a finer map than their own
	before   *filestate.Checkpoint // nil if there is no file
	guessed  bool                  // so are its inverses; see [Change.Guessed]
	cost     int
}

func (s *stack) top() *event { return &s.events[len(s.events)-1] }

func (s *stack) pop() {
	s.cost -= s.top().cost
	*s.top() = event{}
	s.events = s.events[:len(s.events)-1]
}

// trim forgets the oldest events, until at most depth are left and their cost is in bounds.
func (s *stack) trim(depth int) {
	for len(s.events) > max(depth, 1) || s.cost-s.top().cost > maxHistoryCost {
		s.cost -= s.events[0].cost
		s.events[0] = event{}
		s.events = s.events[1:]
	}
}

// joins reports whether a change from origin belongs to the top event.
func (h *history) joins(origin Origin) bool { return h.running && origin.Agent != "" }

func (h *history) eventFor(origin Origin) int {
	if h.joins(origin) {
		return h.events
	}
	return h.events + 1
}

// record adds tx, before which the file was old.
func (h *history) record(tx *transaction, old *filestate.State) {
	to := &h.done
	switch tx.cause {
	case undo:
		h.done.pop()
		to = &h.undone
	case redo:
		h.undone.pop()
	default:
		h.undone = stack{}
	}
	cost := 0
	if !h.joins(tx.origin) {
		to.events = append(to.events, event{before: old.Checkpoint()})
		cost = len(old.Bytes())
		h.events++
	}
	top := to.top()
	cost += top.add(tx)
	top.cost += cost
	to.cost += cost
	h.running = tx.origin.Agent != "" && top.cost < maxHistoryCost
	to.trim(h.depth)
}

// add appends the inverse steps of tx, and returns their cost.
func (ev *event) add(tx *transaction) (cost int) {
	ev.guessed = ev.guessed || tx.guessed
	effects := tx.Trace()
	for i, step := range tx.Inverses() {
		e := &effects[i]
		cost += 256 + e.Before.To - e.Before.From
		if e.Refined {
			if ev.refined == nil {
				ev.refined = map[int]mapping.Map{}
			}
			ev.refined[len(ev.inverses)] = e.Invert()
			cost += 24 * len(e.Spans())
		}
		if tx.file != nil {
			step = filestate.DetachStep(step, tx.Before().Schema())
		}
		ev.inverses = append(ev.inverses, step)
	}
	return cost
}

// Undo takes back the latest event: one change by the author, or a run of
// writes by agents with no change by the author in between.
func (e *Editor) Undo() error {
	return e.change(func() error { return e.takeBack(&e.history.done, undo, "undo") })
}

// Redo applies the latest undone event again. Any other change forgets those.
func (e *Editor) Redo() error {
	return e.change(func() error { return e.takeBack(&e.history.undone, redo, "redo") })
}

// takeBack applies the inverse steps of the top event of from.
func (s *state) takeBack(from *stack, why cause, via string) error {
	if len(from.events) == 0 {
		return ErrNoHistory
	}
	top := from.top()
	tx := s.begin(Origin{Via: via})
	tx.cause, tx.guessed = why, top.guessed
	for i, step := range slices.Backward(top.inverses) {
		if err := tx.Step(step); err != nil {
			return err
		}
		if m, ok := top.refined[i]; ok {
			tx.Refine(m)
		}
	}
	if s.file != nil {
		var err error
		if tx.file, err = s.file.Restore(tx.Transform, top.before); err != nil {
			return err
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
