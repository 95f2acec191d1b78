package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools/folder"
)

func printFolderLog(ctx context.Context, con *console, dir string, opts editor.Options, diffs, asJSON bool) error {
	s, err := con.openSite(dir, opts)
	if err != nil {
		return err
	}
	defer s.Close()
	listing, erase := con.withProgress(ctx)
	runs, err := s.Runs(listing, s.desk)
	erase()
	if err == nil && len(runs) == 0 {
		con.notef("%s: no run is logged", dir)
	}
	for _, run := range runs {
		var diff review.Diff
		if diffs {
			if diff, err = s.runDiff(ctx, run); err != nil {
				return err
			}
		}
		if !asJSON {
			con.printRun(run.Run, "  "+s.describeFiles(run), diff)
			continue
		}
		if err := con.printJSON(struct {
			folder.Run
			Diff review.Diff `json:"diff,omitempty"`
		}{run, diff}); err != nil {
			return err
		}
	}
	return err
}

func (s site) runDiff(ctx context.Context, run folder.Run) (all review.Diff, err error) {
	for _, part := range run.Files {
		diff, err := s.RunDiff(ctx, s.desk, part)
		if err != nil {
			return nil, err
		}
		for _, hunk := range diff {
			hunk.Where = s.name(part.File) + ", " + hunk.Where
			all = append(all, hunk)
		}
	}
	return all, nil
}

// describeFiles names the first few files of a run.
func (s site) describeFiles(run folder.Run) string {
	const most = 3
	var names []string
	for _, part := range run.Files[:min(len(run.Files), most)] {
		names = append(names, label(s.name(part.File)))
	}
	if len(run.Files) > most {
		names = append(names, "…")
	}
	return count(len(run.Files), "file", "files") + ": " + strings.Join(names, ", ")
}

// revertInFolder takes back the latest run in dir for which pick is true.
func revertInFolder(ctx context.Context, con *console, dir string, opts editor.Options, how folder.RevertOptions, pick func(folder.Run) bool) error {
	s, err := con.openSite(dir, opts)
	if err != nil {
		return err
	}
	defer s.Close()
	ctx, done := con.whileWriting(ctx)
	defer done()
	runs, err := s.Runs(ctx, s.desk)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(runs, pick)
	if i < 0 {
		return errors.New("the log has no such run to revert")
	}
	run := runs[i]
	changes, err := s.Revert(ctx, s.desk, run, how)
	done()
	if err != nil {
		return withTrustAdvice(err)
	}
	if err := con.printChanges(s, changes); err != nil {
		return err
	}
	did := "reverted"
	if how.DryRun {
		did = "would revert"
	}
	con.notef("%s: %s run %d in %s", dir, did, run.ID, count(len(changes), "file", "files"))
	if run.Joint != nil && run.Joint.Files > len(run.Files) {
		con.notef("the run changed %d more that are not here now, and those are left as they are", run.Joint.Files-len(run.Files))
	}
	return nil
}

func withTrustAdvice(err error) error {
	if errors.Is(err, review.ErrUntrusted) {
		return fmt.Errorf("%w; nothing was changed\n--dry-run shows all that it would restore, and --trust allows that", err)
	}
	return err
}

// storeDir returns the folder whose .stet has the file.
func (file reviewed) storeDir() string {
	return filepath.Join(file.name, strings.Repeat("../", 1+strings.Count(file.ID(), "/")))
}
