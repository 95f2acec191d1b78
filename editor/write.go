package editor

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
)

// Write runs an agent's request. The failure of an op is an [*OpError].
//
// It checks in this order: the request's form, the base revision, handles,
// commands, read-only, source view, and then for each op its text, preserved
// markup, its content, its position and locks; last come saving and the filter.
func (e *Editor) Write(req Request) (Result, error) {
	e.mu.Lock()
	defer e.unlock()
	if err := e.admit(req); err != nil {
		return Result{}, err
	}
	w := &writer{state: e.state, tx: e.begin(Origin{Agent: e.agent, Via: req.Tool})}
	places := make([]written, len(req.Ops))
	w.result = Result{Revision: e.revision, Before: e.doc, Ops: make([]OpResult, len(req.Ops))}
	for i := range req.Ops {
		w.index, w.op, w.content, w.first = i, &req.Ops[i], nil, written{}
		if w.op.Content.Err() != nil { // this editor's limits may be higher
			w.op = new(*w.op)
			w.op.Content = e.policy.Narrow(w.op.Content)
		}
		if err := w.run(); err != nil {
			return Result{}, &OpError{i, err}
		}
		places[i] = w.first
	}
	next, err := e.store(w.tx)
	if err != nil {
		return Result{}, err
	}
	result := w.result
	result.After, result.Respelled = w.tx.Doc(), next.respelled
	if req.Check != nil {
		if err := guarded(func() error { return req.Check(result) }); err != nil {
			return Result{}, err
		}
	}
	if req.DryRun || !w.tx.Changed() {
		return result, nil
	}
	if err := e.commitStored(w.tx, next); err != nil {
		return Result{}, err
	}
	result.Revision = e.revision
	for i, p := range places {
		if r, alive, _ := w.tx.trace[p.steps:].follow(p.Range); alive && r.From < r.To {
			result.Ops[i].Handle = e.issue(e.handles.extra, r)
		}
	}
	return result, nil
}

// admit makes the checks that come before any op runs.
func (s *state) admit(req Request) error {
	if len(req.Ops) == 0 {
		return errorf(ErrArgument, "there are no ops")
	}
	if err := limit.Check("ops in a call", len(req.Ops), s.opts.Limits.Ops); err != nil {
		return fmt.Errorf("%w: %w", ErrArgument, err)
	}
	each := func(check func(*Op) error) error {
		for i := range req.Ops {
			if err := check(&req.Ops[i]); err != nil {
				return &OpError{i, err}
			}
		}
		return nil
	}
	err := each(func(op *Op) error {
		if op.removes() && op.Target.Scope == ScopeDocument && req.BaseRevision == nil {
			return errorf(ErrArgument, "to %s the whole document, give base_revision", op.Kind)
		}
		return op.check()
	})
	if err != nil {
		return err
	}
	if req.BaseRevision != nil && *req.BaseRevision != s.revision {
		return s.staleRevision(*req.BaseRevision)
	}
	switch err := each(s.admitOp); {
	case err != nil:
		return err
	case s.readOnly:
		return ErrReadOnly
	case s.view != nil:
		return ErrSourceView
	}
	return nil
}

func (s *state) admitOp(op *Op) error {
	for _, t := range [...]Target{op.Target, op.To} {
		if t.Handle == "" {
			continue
		}
		h := s.handles.get(t.Handle)
		if h == nil {
			return errGone
		}
		if op.discards() && t.Scope != ScopeDocument {
			if err := s.checkUnchanged(h, t.Scope); err != nil {
				return err
			}
		}
	}
	if op.Kind == Command {
		_, err := s.command(op)
		return err
	}
	return nil
}

// A writer runs the ops of one request.
type writer struct {
	*state
	tx     *transaction
	result Result
	ids    map[string]int // how often each id occurs in the document; nil until needed

	// Of the current op:
	index   int
	op      *Op
	content map[*doc.NodeType]doc.Fragment // parsed for each type of parent
	first   written
	marking bool // its command toggles a mark on at some place, so it does at all
}

// written is the range of what an op wrote, after a number of steps.
type written struct {
	mapping.Range
	steps int
}

// wrote notes where the current op wrote. Places are visited last to first.
func (w *writer) wrote(from, size int) {
	w.first = written{mapping.Range{From: from, To: from + size}, len(w.tx.Steps())}
}

// run runs the current op at each of its places.
func (w *writer) run() error {
	op := w.op
	places, err := w.places(op.Target)
	if err != nil {
		return err
	}
	if op.Target.All && op.Kind != Set {
		w.result.Skipped = append(w.result.Skipped, w.unreachable(op.Target)...)
	}
	if op.removes() && op.Target.Handle != "" {
		w.tx.spent = append(w.tx.spent, op.Target.Handle)
	}
	if grown := len(places) * len(op.Content.HTML()); len(places) > 1 && grown > w.opts.Limits.DocumentBytes {
		return fmt.Errorf("%w: %w", ErrRejected, &limit.Error{Name: "document size", Max: w.opts.Limits.DocumentBytes})
	}
	w.ids, w.marking = nil, op.Kind == Command && len(places) > 1 && w.marksSome(places)
	// Going backwards, an edit rarely moves the places still to come. lowest[i]
	// is the least position that this op's steps up to i touched.
	start := len(w.tx.Steps())
	lowest := make([]int, 0, len(places))
	w.tx.trace = slices.Grow(w.tx.traced(), len(places))
	var skipped []Skip
	var done mapping.Range // places in here are done with
	alone := len(places)   // no crowd is looked for from here on
	for i := len(places) - 1; i >= 0; i-- {
		p := places[i]
		trace := w.tx.traced()[start:]
		for _, e := range trace[len(lowest):] {
			lowest = append(lowest, e.before.From)
			if n := len(lowest); n > 1 {
				lowest[n-1] = min(lowest[n-1], lowest[n-2])
			}
		}
		r, alive, _ := trace[sort.Search(len(lowest), func(i int) bool { return lowest[i] < p.To }):].follow(p.Range)
		if !alive || done.To > 0 && within(p.Range, done) {
			continue
		}
		before, steps := w.tx.Doc(), len(w.tx.Steps())
		if i < alone && op.Kind != Set && (len(lowest) == 0 || lowest[len(lowest)-1] >= p.To) {
			many := crowd(before, places[:i+1])
			if alone = i + 1 - max(len(many), pieceSize); many != nil && w.atCrowd(many) {
				w.result.Ops[w.index].Count, i = w.result.Ops[w.index].Count+len(many), alone
				continue
			}
			if err := checkCrowd(before, many); err != nil && op.Kind != Command { // one on blocks runs only once there
				return fmt.Errorf("%w: %w", ErrRejected, err)
			}
		}
		if op.Target.All && op.Kind != Command && op.Kind != Set && inAddress(before, r) {
			err = errAddress
		} else if err = w.at(r); err == nil {
			err = w.keepFirstID(idMarks(before, r), steps)
		}
		switch {
		case err == nil:
			w.result.Ops[w.index].Count++
			if op.Kind == Command && changesBlocks(w.tx.Steps()[steps:]) {
				done, _ = widen(before, r, ScopeBlock) // running it again there would toggle it back
			}
		case op.Target.All && len(w.tx.Steps()) == steps && skipReason(err) != "":
			skipped = append(skipped, Skip{w.index, skipReason(err), p.context()})
		default:
			return err
		}
	}
	if w.result.Ops[w.index].Count == 0 {
		return err
	}
	slices.Reverse(skipped)
	w.result.Skipped = append(w.result.Skipped, skipped...)
	if err := limit.Check("document size", w.tx.Doc().Content().Size(), max(w.opts.Limits.DocumentBytes, w.doc.Content().Size())); err != nil {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return nil
}

// skipReason names why an op on all occurrences may pass over one, or returns "".
func skipReason(err error) string {
	switch {
	case errors.Is(err, ErrLocked):
		return "locked"
	case errors.Is(err, errAddress):
		return "address"
	case errors.Is(err, ErrPreserved):
		return "preserved-markup"
	case errors.Is(err, ErrRefused):
		return "not-applicable"
	}
	return ""
}

// at runs the current op at one place.
func (w *writer) at(r mapping.Range) error {
	d := w.tx.Doc()
	s, err := resolve(d, r)
	if err != nil {
		return err
	}
	var kept []doc.Keep
	switch kind := w.op.Kind; {
	case kind == Replace, kind == Delete && s.inline():
		kept = []doc.Keep{doc.Sealed, doc.Pinned, doc.Embedded}
	case kind == Delete:
		kept = []doc.Keep{doc.Sealed, doc.Pinned}
	case kind != Move && w.op.Target.Scope != ScopeDocument:
		kept = []doc.Keep{doc.Sealed}
	}
	if err := checkKept(d, r, kept...); err != nil {
		return err
	}
	if !s.flat() && !s.inline() && w.op.Kind != Command && w.op.Kind != Set {
		return errorf(ErrStale, "its blocks no longer stand together")
	}
	switch w.op.Kind {
	case Replace:
		return w.replace(s)
	case Insert:
		return w.insert(s)
	case Delete:
		return w.delete(s)
	case Move:
		return w.move(s)
	case Command:
		return w.runCommand(r)
	}
	return w.set(s)
}
