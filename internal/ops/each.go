package ops

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/mapping"
)

// atEach runs the current op at each of places, last to first.
func (w *writer) atEach(places []place) error {
	w.tx.Grow(len(places))
	moves := follower{tx: w.tx, start: len(w.tx.Steps())}
	count := &w.outcome.Counts[w.index]
	var skipped []Skip
	var done mapping.Range // a block that a command has changed; again would toggle it back
	single := len(places)  // the places from here on have been found to be in no batch
	for i := len(places) - 1; i >= 0; i-- {
		p := places[i]
		r, alive, unmoved := moves.follow(p.Range)
		if !alive || done.To > 0 && trace.Within(p.Range, done) {
			continue
		}
		before, steps := w.tx.Doc(), len(w.tx.Steps())
		if i < single && unmoved && w.op.Kind != Set {
			batch := lastBatch(before, places[:i+1])
			single = i + 1 - max(len(batch), pieceSize)
			if batch != nil && w.atBatch(batch) {
				*count += len(batch)
				i -= len(batch) - 1
				continue
			}
			if err := checkUnbatched(before, batch); err != nil && w.op.Kind != Command { // one on blocks runs only once there
				return fmt.Errorf("%w: %w", ErrRejected, err)
			}
		}
		err := w.expand(p)
		if err == nil {
			err = w.atOne(r)
		}
		switch {
		case err == nil:
			*count++
			if w.op.Kind == Command && changesBlocks(w.tx.Steps()[steps:]) {
				done, _ = Widen(before, r, ScopeBlock)
			}
		case w.op.Target.All && len(w.tx.Steps()) == steps && skipReason(err) != "":
			skipped = append(skipped, w.skipOf(p, err))
		default:
			return err
		}
	}
	slices.Reverse(skipped)
	w.outcome.Skipped = append(w.outcome.Skipped, skipped...)
	return nil
}

// skipOf reports that the current op has passed over p because of err.
func (w *writer) skipOf(p place, err error) Skip {
	skip := Skip{Op: w.index, Reason: skipReason(err), Context: p.context()}
	if errors.Is(err, errAddress) {
		skip.In = InAddresses
	}
	return skip
}

// atOne runs the current op at a place that is in no batch.
func (w *writer) atOne(r mapping.Range) error {
	before, steps := w.tx.Doc(), len(w.tx.Steps())
	s, err := resolve(before, r)
	if err != nil {
		return err
	}
	changesText := w.op.Kind != Command && w.op.Kind != Set
	if w.op.Target.All && changesText && inAddress(s.from.Parent().Content().At(s.from.Index(s.from.Depth())), r) {
		return errAddress
	}
	if w.op.Target.All && changesText && inTemplatedPath(s.from) {
		return errPath
	}
	if err := w.atSpan(s); err != nil {
		return err
	}
	return w.keepFirstID(idMarks(before, r), steps)
}

// A follower finds the places of an op again while its steps are being made. Nearly
// all steps lie after the places that are still to come, and it passes over those
// without looking at each.
type follower struct {
	tx     *trace.Transform
	start  int   // the op's first step
	lowest []int // for each of its steps, the least position that it or an earlier one touched
}

// follow returns where r is now, whether it is still there, and whether all steps so
// far lie after it.
func (f *follower) follow(r mapping.Range) (_ mapping.Range, alive, unmoved bool) {
	effects := f.tx.Trace()[f.start:]
	for _, e := range effects[len(f.lowest):] {
		low := e.Before.From
		if len(f.lowest) > 0 {
			low = min(low, f.lowest[len(f.lowest)-1])
		}
		f.lowest = append(f.lowest, low)
	}
	first := sort.Search(len(f.lowest), func(i int) bool { return f.lowest[i] < r.To })
	r, alive, _ = effects[first:].Follow(r)
	return r, alive, first == len(f.lowest)
}
