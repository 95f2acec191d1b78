// Package ops turns an agent's ops into steps. It is a function of a document: it
// keeps no state, holds no lock and writes no bytes.
//
// An op runs in four stages. For "replace the block that says Support":
//
//  1. Its target is found, and widened to its scope (target.go, scope.go). That gives
//     one place, or many if it asks for all.
//  2. The guards check the place for preserved markup and locks (guard.go).
//  3. Its content, which is already sanitized, is parsed for that place (content.go).
//     A Markdown file reads Markdown itself (passage.go).
//  4. The file for its kind fits the content there, and makes the steps (replace.go).
//
// Many places are visited last to first, so that an edit rarely moves the rest.
package ops

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform/command"
)

// An Engine runs ops on the documents of one editor.
type Engine struct {
	Schema *doc.Schema
	Traits format.Traits
	// Notation is that of the format whose own schema Schema is, or nil.
	Notation format.Notation
	Boxes    []string // see [format.Vocabulary]
	// Policy says what may be written. Its Limits bound the document too.
	Policy sanitize.Policy
	// Narrowed is set if Policy may forbid what the default allows, so that content
	// must be sanitized again.
	Narrowed bool
	Commands []command.Command
}

// Handles are what an [Engine] needs of the handles in a document.
type Handles interface {
	// Range returns where h is, or an error that matches [ErrStale].
	Range(h mapping.Handle) (mapping.Range, error)
	// Unchanged fails if someone else has changed what h names at scope.
	Unchanged(h mapping.Handle, scope Scope) error
}

// An Outcome says what ops did.
type Outcome struct {
	Counts   []int            // for each op, how many places it changed
	Written  []mapping.Range  // for each op, what it wrote at the first of them; empty if that is gone
	Skipped  []Skip           // occurrences that an op on all of them could not change
	Removed  []string         // names of the elements and attributes dropped from the content
	Spent    []mapping.Handle // those whose content was removed
	Passages []format.Written // the Markdown that was written as it is
	// WroteCode is set if content that has gone through HTML may have put code into a file that has
	// passages. Like those, it must be vetted where it stands.
	WroteCode bool
}

// Check reports what is wrong with ops, whatever the document. atRevision says whether
// the caller has named the revision that they are meant for.
func (e *Engine) Check(ops []Op, atRevision bool) error {
	if len(ops) == 0 {
		return Errorf(ErrArgument, "there are no ops")
	}
	if err := limit.Check("ops in a call", len(ops), e.Policy.Limits.Ops); err != nil {
		return fmt.Errorf("%w: %w", ErrArgument, err)
	}
	return each(ops, func(op *Op) error {
		if op.removes() && op.Target.Scope == ScopeDocument && !atRevision {
			return Errorf(ErrArgument, "to %s the whole document, give base_revision", op.Kind)
		}
		return op.check()
	})
}

// Admit checks that the handles and commands which ops name can be used.
func (e *Engine) Admit(ops []Op, handles Handles) error {
	return each(ops, func(op *Op) error {
		for _, t := range [...]Target{op.Target, op.To} {
			if t.Handle == "" {
				continue
			}
			_, err := handles.Range(t.Handle)
			if err == nil && op.discards() && t.Scope != ScopeDocument {
				err = handles.Unchanged(t.Handle, t.Scope)
			}
			if err != nil {
				return err
			}
		}
		if op.Kind != Command {
			return nil
		}
		_, err := e.command(op)
		return err
	})
}

// each calls f for each op, and names the first for which it fails.
func each(ops []Op, f func(*Op) error) error {
	for i := range ops {
		if err := f(&ops[i]); err != nil {
			return &OpError{i, err}
		}
	}
	return nil
}

// Run adds the steps of ops, which have passed Check and Admit, to tx. After an error,
// which is an [*OpError], tx is of no use. source is the document's file, or nil.
func (e *Engine) Run(tx *trace.Transform, ops []Op, handles Handles, source format.Source) (Outcome, error) {
	file, _ := source.(format.Native)
	w := &writer{Engine: e, tx: tx, ops: ops, handles: handles, source: source, file: file}
	w.outcome.Counts = make([]int, len(ops))
	firsts := make([]written, len(ops))
	for i, op := range ops {
		if op.Plain != "" {
			op.Content, op.KeepFormatting = e.Policy.Text(op.Plain), true
		}
		if op.Content.Err() != nil { // this editor's limits may be higher
			op.Content = e.Policy.Narrow(op.Content)
		}
		w.current = current{index: i, op: &op, content: map[*doc.NodeType]content{}}
		if err := w.run(); err != nil {
			return Outcome{}, &OpError{i, err}
		}
		firsts[i] = w.first
		w.notePassages()
	}
	w.outcome.Passages = w.passages()
	w.outcome.Written = make([]mapping.Range, len(ops))
	for i, first := range firsts {
		if r, alive, _ := tx.Trace()[first.steps:].Follow(first.Range); alive {
			w.outcome.Written[i] = r
		}
	}
	return w.outcome, nil
}

// Places returns the ranges of d that t names as a target of op, in order and apart.
func (e *Engine) Places(d *doc.Node, t Target, op Op, handles Handles, source format.Source) ([]mapping.Range, error) {
	file, _ := source.(format.Native)
	w := &writer{Engine: e, tx: trace.New(d), handles: handles, source: source, file: file, current: current{op: &op}}
	places, err := w.places(t)
	ranges := make([]mapping.Range, len(places))
	for i, p := range places {
		ranges[i] = p.Range
	}
	return ranges, err
}

// A writer runs the ops of one request.
type writer struct {
	*Engine
	tx      *trace.Transform
	ops     []Op
	handles Handles
	source  format.Source // or nil
	file    format.Native // the same, if it takes Markdown as it is written
	outcome Outcome
	placed  []placed
	// The indexes of the document as it is and as it was; nil until needed.
	indexed, original *Index
	current
}

// current is what a writer knows of the op that it is running.
type current struct {
	index    int
	op       *Op
	content  map[*doc.NodeType]content // parsed for each type of parent
	passage  *passage                  // of the content that was parsed last, or nil
	quote    doc.Fragment              // its target's text as Markdown, if it was found as that
	ids      map[string]int            // how often each id occurs in the document; nil until needed
	pattern  *regexp.Regexp            // of its target, or nil
	expanded int                       // the bytes that its plain text has come to, over all matches
	first    written
	marking  bool // its command toggles a mark on at some place, so it does at all
}

// written is the range of what an op wrote, after a number of steps.
type written struct {
	mapping.Range
	steps int
}

// wrote notes where the current op wrote. Places are visited last to first.
func (w *writer) wrote(from, size int) {
	w.first = written{mapping.Range{From: from, To: from + size}, len(w.tx.Steps())}
	if p := w.passage; p != nil && p.inline {
		rest := w.tx.Doc().Content().Size() - from
		p.fromEnd = append(p.fromEnd, mapping.Range{From: rest - p.lead, To: rest - size + p.trail})
	}
}

// run runs the current op.
func (w *writer) run() error {
	op, maxBytes := w.op, w.Policy.Limits.DocumentBytes
	if op.Meta.Len() > 0 {
		return w.setMeta()
	}
	places, err := w.places(op.Target)
	if err != nil {
		return err
	}
	q, _ := op.Target.Query() // places has made it too
	w.pattern = q.Pattern
	if op.Target.All && (op.Kind != Set || op.Target.In > InText) {
		w.outcome.Skipped = append(w.outcome.Skipped, w.left(op.Target)...)
	}
	if op.removes() && op.Target.Handle != "" {
		w.outcome.Spent = append(w.outcome.Spent, op.Target.Handle)
	}
	if len(places) > 1 {
		err = limit.Check("document size", len(places)*len(op.Content.HTML()), maxBytes)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	w.marking = op.Kind == Command && len(places) > 1 && w.marksSome(places)
	if err := w.atPlaces(places); err != nil {
		return err
	}
	maxBytes = max(maxBytes, w.tx.Before().Content().Size()) // what is too large may still shrink
	if err := limit.Check("document size", w.tx.Doc().Content().Size(), maxBytes); err != nil {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return nil
}

// at runs the current op at one place.
func (w *writer) at(r mapping.Range) error {
	s, err := resolve(w.tx.Doc(), r)
	if err != nil {
		return err
	}
	return w.atSpan(s)
}

// atSpan is at for a range that is resolved.
func (w *writer) atSpan(s span) error {
	d, r := w.tx.Doc(), s.extent()
	if w.op.Kind == Replace {
		return w.replaceAt(w.asRead(s))
	}
	if err := checkKept(d, r, w.op.stoppedBy(s)...); err != nil {
		return err
	}
	switch w.op.Kind {
	case Command:
		return w.runCommand(r)
	case Set:
		return w.set(s)
	}
	if !s.flat() && !s.inline() {
		return errApart
	}
	switch w.op.Kind {
	case Insert:
		return w.insert(s)
	case Delete:
		return w.delete(s)
	}
	return w.move(s)
}

var errApart = Errorf(ErrStale, "its blocks no longer stand together")

// stoppedBy returns the kinds of preserved markup that s must not hold for op to run there.
func (op *Op) stoppedBy(s span) []doc.Keep {
	switch {
	case op.Kind == Replace, op.Kind == Delete && s.inline():
		return []doc.Keep{doc.Sealed, doc.Pinned, doc.Embedded}
	case op.Kind == Delete:
		return []doc.Keep{doc.Sealed, doc.Pinned}
	case op.Kind != Move && op.Target.Scope != ScopeDocument:
		return []doc.Keep{doc.Sealed}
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
