package folder

// This file has the owner's side of changes to several files: their runs and proposals.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/internal/sibling"
)

// opener opens files, up to date with the disk, as a part of the pass in ctx.
func (f *Folder) opener(ctx context.Context) joint.Opener {
	return func(id string) (*editor.Editor, func(), error) {
		e, release, err := f.Open(ctx, id)
		if err == nil {
			err = e.Reload()
		}
		if err != nil && e != nil {
			release()
		}
		return e, release, err
	}
}

// A Run is one in a folder: a change to several files, or a run in one.
type Run struct {
	// Run is that of the first file, apart from its ID, which counts the folder's runs
	// from 1, and from Reverted, which says that all files are.
	review.Run
	Files []FileRun `json:"files"`
}

// A FileRun is one file's part of a [Run].
type FileRun struct {
	File string `json:"file"`
	review.Run
}

// Runs returns the runs that desk has logged for the folder's files, the latest first.
func (f *Folder) Runs(ctx context.Context, desk *review.Desk) ([]Run, error) {
	ctx = files{f}.Passing(ctx)
	ids, err := f.IDs(ctx)
	if err != nil {
		return nil, err
	}
	byFile := make([][]FileRun, len(ids))
	err = parallel.Each(ctx, len(ids), func(i int) error {
		if !sibling.Of(desk).Logged(ids[i]) {
			return nil
		}
		return f.withRecords(ctx, desk, ids[i], func(d *review.Document) error {
			if d.Editor().ID() != ids[i] { // a symbolic link
				return nil
			}
			runs, err := d.Runs()
			for _, r := range slices.Backward(runs) {
				byFile[i] = append(byFile[i], FileRun{ids[i], r})
			}
			return err
		})
	})
	return join(slices.Concat(byFile...)), err
}

func (f *Folder) withRecords(ctx context.Context, desk *review.Desk, id string, use func(*review.Document) error) error {
	e, release, err := f.opener(ctx)(id)
	if err == nil {
		defer release()
		err = use(sibling.Of(desk).Peek(id, e))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", id, err)
	}
	return nil
}

// join makes one run of the parts of each transaction.
func join(parts []FileRun) (runs []Run) {
	slices.SortStableFunc(parts, func(a, b FileRun) int { return a.Time.Compare(b.Time) })
	index := map[string]int{}
	for _, part := range parts {
		i, known := len(runs), false
		if part.Joint != nil {
			if i, known = index[part.Joint.ID]; !known {
				i, index[part.Joint.ID] = len(runs), len(runs)
			}
		}
		if !known {
			runs = append(runs, Run{Run: part.Run})
			runs[i].ID = i + 1
		}
		runs[i].Files, runs[i].Reverted = append(runs[i].Files, part), runs[i].Reverted && part.Reverted
	}
	for _, run := range runs {
		slices.SortFunc(run.Files, func(a, b FileRun) int { return cmp.Compare(a.File, b.File) })
	}
	slices.Reverse(runs)
	return runs
}

// RunDiff returns what a run did in one file.
func (f *Folder) RunDiff(ctx context.Context, desk *review.Desk, part FileRun) (diff review.Diff, err error) {
	err = f.withRecords(files{f}.Passing(ctx), desk, part.File, func(d *review.Document) error {
		diff, err = d.RunDiff(part.ID)
		return err
	})
	return diff, err
}

// A Change is one file before and after a transaction.
type Change struct {
	OldID, NewID  string // "" if the file was made, or removed
	Before, After []byte
}

func changesOf(parts []*joint.Part) (changes []Change) {
	for _, p := range parts {
		change := Change{p.ID, p.ID, p.Bytes, p.Draft.Bytes()}
		moved := slices.ContainsFunc(parts, func(other *joint.Part) bool { return p.Removed && other.From == p })
		switch {
		case moved:
			continue
		case p.Removed:
			change.NewID, change.After = "", nil
		case p.From != nil:
			change.OldID = p.From.ID
		case p.Created:
			change.OldID = ""
		}
		changes = append(changes, change)
	}
	return changes
}

// Watching returns a context in which watch is given what a tool's write to several files
// has changed, or in a dry run would.
func Watching(ctx context.Context, watch func([]Change)) context.Context {
	return joint.Watching(ctx, func(parts []*joint.Part) { watch(changesOf(parts)) })
}

// transact calls do with a new transaction, and again if a file changes meanwhile.
func (f *Folder) transact(ctx context.Context, do func(*joint.Tx) error) error {
	return safefile.Retry(ctx, func() error {
		tx := joint.Begin(files{f}, f.opener(files{f}.Passing(ctx)))
		defer tx.Close()
		return do(tx)
	})
}

// RevertOptions are those of [Folder.Revert].
type RevertOptions struct {
	DryRun bool
	Trust  bool // see [review.Document.RevertTrusted]
}

// Revert takes back a run in all of its files or in none, and keeps later edits, as
// [review.Document.Revert] does. A file that the run made is removed, and one that it
// moved goes back.
func (f *Folder) Revert(ctx context.Context, desk *review.Desk, run Run, opts RevertOptions) (changes []Change, err error) {
	parts := slices.DeleteFunc(slices.Clone(run.Files), func(part FileRun) bool { return part.Reverted })
	if len(parts) == 0 {
		return nil, fmt.Errorf("run %d was %w", run.ID, review.ErrReverted)
	}
	if err := f.checkNoneMoved(ctx, desk, run); err != nil {
		return nil, err
	}
	records := sibling.Of(desk)
	err = f.transact(ctx, func(tx *joint.Tx) error {
		documents, numbers := make([]*review.Document, len(parts)), make([]int, len(parts))
		reasons := make([][]string, len(parts))
		err := parallel.Each(ctx, len(parts), func(i int) (err error) {
			numbers[i] = parts[i].ID
			documents[i], err = records.Undo(tx, parts[i].File, parts[i].Run, opts.Trust || opts.DryRun)
			if conflict, ok := errors.AsType[*review.ConflictError](err); ok {
				for _, reason := range conflict.Reasons {
					reasons[i] = append(reasons[i], parts[i].File+": "+reason)
				}
			} else if err != nil {
				return fmt.Errorf("%s: %w", parts[i].File, err)
			}
			return nil
		})
		if all := slices.Concat(reasons...); err == nil && len(all) > 0 {
			err = &review.ConflictError{Reasons: all}
		}
		if err != nil {
			return err
		}
		if changes = changesOf(tx.Changed()); opts.DryRun {
			return nil
		}
		if err := records.Commit(ctx, tx, editor.Origin{}); err != nil {
			return err
		}
		return records.Undone(documents, numbers)
	})
	return changes, err
}

// checkNoneMoved fails if some of a run's files are missing, and a later run may have moved them.
// A file's earlier runs stay with its old name.
func (f *Folder) checkNoneMoved(ctx context.Context, desk *review.Desk, run Run) error {
	if run.Joint == nil || len(run.Files) >= run.Joint.Files {
		return nil
	}
	runs, err := f.Runs(ctx, desk)
	for _, later := range runs {
		for _, part := range later.Files {
			if part.Time.After(run.Time) && !part.Reverted && part.Joint != nil && part.Joint.From != "" {
				return &review.ConflictError{Reasons: []string{fmt.Sprintf("run %d has moved a file since, so revert that first", later.ID)}}
			}
		}
	}
	return err
}

// Proposals returns the proposals for several files that wait in desk.
func (f *Folder) Proposals(ctx context.Context, desk *review.Desk) ([]review.FolderProposal, error) {
	ids, err := f.IDs(ctx)
	if err != nil {
		return nil, err
	}
	ids = slices.CompactFunc(ids, func(a, b string) bool { return path.Dir(a) == path.Dir(b) })
	for _, m := range f.mounts {
		ids = slices.Insert(ids, 0, place{m, cmp.Or(m.only, "index.md")}.id()) // which need not exist
	}
	return sibling.Of(desk).Proposals(ids...)
}

// Accept makes all the changes of p or none, as one run. If their text has changed since,
// it fails with a [*review.ConflictError].
func (f *Folder) Accept(ctx context.Context, desk *review.Desk, p review.FolderProposal) (changes []Change, err error) {
	records := sibling.Of(desk)
	err = records.Decide(ctx, p, func() error {
		return f.transact(ctx, func(tx *joint.Tx) error {
			origin, err := records.Apply(ctx, tx, p)
			if err != nil {
				return err
			}
			changes = changesOf(tx.Changed())
			return records.Commit(ctx, tx, origin)
		})
	})
	return changes, err
}

// Reject drops p.
func (f *Folder) Reject(ctx context.Context, desk *review.Desk, p review.FolderProposal) error {
	return sibling.Of(desk).Decide(ctx, p, nil)
}
