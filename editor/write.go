package editor

import (
	"cmp"
	"context"
	"fmt"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/trace"
)

// A Request is ops to run in order as one transaction, each on the result of
// the last: all of them happen, or none.
type Request struct {
	Ops []Op
	// BaseRevision, if set, must be the current revision. Replacing or deleting
	// the whole document needs it.
	BaseRevision *int
	// DryRun reports what would happen, and changes nothing.
	DryRun bool
	// Tool marks the change's [Origin].
	Tool string
	// Author is the name by which the owner knows the agent, for the run log.
	Author string
	// Context, if set, ends any wait for the file. Once it is done, nothing is written.
	Context context.Context
	// Check, if set, sees the result just before it is applied, and stops it by
	// returning an error. It must not call the editor, and is called for each try.
	Check func(Result) error
}

// A Result says what a request did.
type Result struct {
	Revision      int
	Ops           []OpResult
	Skipped       []Skip   // occurrences that an op on all of them could not change
	Removed       []string // names of the elements and attributes dropped from the content
	Respelled     bool     // more of the file than the edits had to be written anew
	Before, After *doc.Node

	oldFile, newFile *filestate.State // nil if there is no file
	written          bool             // some of its content went into the file as it was written
	trace            trace.Trace
}

// An OpResult says what one op did.
type OpResult struct {
	Count  int    // how many places it changed
	Handle Handle // to what it wrote or moved, at the first place; none in a dry run
}

// Write runs an agent's request. The failure of an op is an [*OpError].
//
// It checks in this order: the request's form, the base revision, handles,
// commands, read-only, source view, conflict markers, and then for each op its text,
// preserved markup, its content, its position and locks; then whether the file can
// hold the result, and last the filter. Only then is anything written.
//
// With [Options.AutoSave] it first takes in what was saved to the file elsewhere, and
// starts again if more is saved meanwhile. See [ErrBusy].
func (e *Editor) Write(req Request) (result Result, err error) {
	ctx := cmp.Or(req.Context, context.Background())
	if !req.DryRun {
		e.giveWay(ctx)
	}
	err = e.changeLatest(ctx, e.opts.AutoSave && !req.DryRun, func() error {
		result, err = e.write(req)
		return err
	})
	return result, err
}

func (e *Editor) write(req Request) (Result, error) {
	if err := e.admit(req); err != nil {
		return Result{}, err
	}
	tx := e.begin(Origin{Agent: e.agent, Author: req.Author, Via: req.Tool})
	outcome, err := e.engine.Run(tx.Transform, req.Ops, e.handleView(), e.file.Source())
	if err != nil {
		return Result{}, err
	}
	tx.spent, tx.passages, tx.wroteCode = outcome.Spent, outcome.Passages, outcome.WroteCode
	opSteps := len(tx.Steps())
	if err := e.prepare(tx); err != nil {
		return Result{}, err
	}
	result := Result{Revision: e.revision, Before: e.doc, After: tx.Doc(),
		Skipped: outcome.Skipped, Removed: outcome.Removed, Respelled: tx.respelled, oldFile: e.file, newFile: tx.file, trace: tx.Trace()}
	result.written = len(tx.passages) > 0
	for _, count := range outcome.Counts {
		result.Ops = append(result.Ops, OpResult{Count: count})
	}
	if req.Check != nil {
		if err := ops.Guard(func() error { return req.Check(result) }); err != nil {
			return Result{}, err
		}
	}
	if req.DryRun || !tx.Changed() {
		return result, nil
	}
	if err := e.commit(tx); err != nil {
		return Result{}, err
	}
	result.Revision = e.revision
	for i, written := range outcome.Written {
		r, alive, _ := tx.Trace()[opSteps:].Follow(written) // prepare may have added steps
		if alive && r.From < r.To {
			result.Ops[i].Handle = e.issue(extraHandle, r)
		}
	}
	return result, nil
}

// admit makes the checks that come before any op runs.
func (s *state) admit(req Request) error {
	if err := s.engine.Check(req.Ops, req.BaseRevision != nil); err != nil {
		return err
	}
	if req.BaseRevision != nil && *req.BaseRevision != s.revision {
		return s.staleRevision(*req.BaseRevision)
	}
	if err := s.engine.Admit(req.Ops, s.handleView()); err != nil {
		return err
	}
	if s.readOnly {
		return ErrReadOnly
	}
	if s.view != nil {
		return ErrSourceView
	}
	return s.checkMerged()
}

// checkMerged fails if the file is in the middle of a merge, which only a person may end.
func (s *state) checkMerged() error {
	if line := s.file.Conflict(); line > 0 {
		return fmt.Errorf("%w, from line %d; its owner must resolve the conflict first", ErrMergeMarkers, line)
	}
	return nil
}
