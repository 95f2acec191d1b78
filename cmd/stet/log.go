package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools/folder"
)

func logCommand() command {
	return command{
		name:    "log",
		args:    "PATH [flags]",
		summary: "List agents' runs in a file or folder, the latest first",
		help: `A run is an agent's writes with no edit by you in between, or changes that you
accepted together. 'stet serve' logs them in the served folder's .stet, and
'stet edit' does for a folder, or once that exists. A change to several files is
one run of their folder. 'stet revert' takes one back.`,
		setup: func(flags *flag.FlagSet) action {
			diffs := flags.Bool("diff", false, "show what each run changed, word by word")
			asJSON := flags.Bool("json", false, "print each run as a line of JSON")
			opts := fileFlags(flags)
			return func(ctx context.Context, con *console, args []string) error {
				name, err := oneFile(args)
				if err != nil {
					return err
				}
				if isFolder(name) {
					return con.explain(name, printFolderLog(ctx, con, name, *opts, *diffs, *asJSON))
				}
				file, err := con.openReviewed(name, *opts)
				if err != nil {
					return err
				}
				return con.explain(name, printLog(con, file, *diffs, *asJSON))
			}
		},
	}
}

func printLog(con *console, file reviewed, diffs, asJSON bool) error {
	runs, err := file.Runs()
	if err == nil && len(runs) == 0 {
		con.notef("%s: no run is logged", file.name)
	}
	for _, run := range runs {
		var diff review.Diff
		if diffs {
			if diff, err = file.RunDiff(run.ID); err != nil {
				return err
			}
		}
		if asJSON {
			if err := con.printJSON(struct {
				review.Run
				Diff review.Diff `json:"diff,omitempty"`
			}{run, diff}); err != nil {
				return err
			}
			continue
		}
		con.printRun(run, "", diff)
	}
	return err
}

// printRun writes a line about a run, which ends with more, and then its diff.
func (c *console) printRun(run review.Run, more string, diff review.Diff) {
	c.paint(bold, fmt.Sprint("run ", run.ID))
	c.printf("  %s  %s  %s by %s%s", run.Time.Local().Format(time.DateTime), label(runBy(run)), count(run.Writes, "write", "writes"), label(strings.Join(run.Via, ", ")), more)
	if run.Reverted {
		c.printf("  (reverted)")
	}
	c.printf("\n")
	c.printWords(diff)
}

// runBy returns who made a run: the agent's name, if it was given one, and its connection.
func runBy(run review.Run) string {
	if run.Name == "" || run.Name == "agent" {
		return run.Agent
	}
	return fmt.Sprintf("%s (%s)", run.Name, run.Agent)
}

func revertCommand() command {
	return command{
		name:    "revert",
		args:    "PATH [RUN] [flags]",
		summary: "Take back an agent's run, and keep all later edits",
		help: `RUN is a number from 'stet log PATH'; without it, the latest run not yet reverted.
It prints the change as a unified diff. If what the run wrote was edited since,
it lists the conflicts and changes nothing. For a folder it reverts all files of
the run or none, and for a file only that file's part.

A .stet folder can come with a cloned repository. From a log that is not your own,
markup that no agent may write, such as a script, is restored only with --trust.`,
		setup: func(flags *flag.FlagSet) action {
			dryRun := flags.Bool("dry-run", false, "print the diff, and leave the file alone")
			trust := flags.Bool("trust", false, "restore any markup, even from someone else's log; read --dry-run first")
			opts := fileFlags(flags)
			return func(ctx context.Context, con *console, args []string) error {
				name, err := oneFile(args[:min(len(args), 1)])
				if err = cmp.Or(err, atMost(2, args)); err != nil {
					return err
				}
				run := 0
				if len(args) == 2 {
					if run, err = strconv.Atoi(args[1]); err != nil || run < 1 {
						return usagef("RUN is a number from 'stet log', not %q", args[1])
					}
				}
				how := folder.RevertOptions{DryRun: *dryRun, Trust: *trust}
				if isFolder(name) {
					return con.explain(name, revertInFolder(ctx, con, name, *opts, how, func(r folder.Run) bool {
						return r.ID == run || run == 0 && !r.Reverted
					}))
				}
				file, err := con.openReviewed(name, *opts)
				if err != nil {
					return err
				}
				return con.explain(name, revert(ctx, con, file, run, *opts, how))
			}
		},
	}
}

// revert takes back a run, or with 0 the latest that stands.
func revert(ctx context.Context, con *console, file reviewed, run int, opts editor.Options, how folder.RevertOptions) error {
	runs, err := file.Runs()
	if err != nil {
		return err
	}
	if run == 0 {
		i := slices.IndexFunc(runs, func(r review.Run) bool { return !r.Reverted })
		if i < 0 {
			return errors.New("the log has no run to revert")
		}
		run = runs[i].ID
	}
	if i := slices.IndexFunc(runs, func(r review.Run) bool { return r.ID == run }); i >= 0 && runs[i].Joint.Places() {
		return revertInFolder(ctx, con, file.storeDir(), opts, how, func(r folder.Run) bool {
			return r.Joint != nil && r.Joint.ID == runs[i].Joint.ID
		})
	}
	e, did := file.Editor(), "reverted"
	before := e.Bytes()
	defer e.OnChange(func(c editor.Change) {
		if c.Origin.Via == "disk" { // the file was saved elsewhere since it was opened
			before = c.AfterBytes
		}
	})()
	switch {
	case how.DryRun:
		e, err = file.Reverted(run)
		did = "would revert"
	case how.Trust:
		err = file.RevertTrusted(run)
	default:
		err = file.Revert(run)
	}
	if err != nil {
		return withTrustAdvice(err)
	}
	if err := con.printDiff(file.name, before, e.Bytes()); err != nil {
		return err
	}
	if slices.Equal(before, e.Bytes()) {
		con.notef("%s: nothing of run %d is left in the file", file.name, run)
	} else {
		con.notef("%s: %s run %d", file.name, did, run)
	}
	return nil
}
