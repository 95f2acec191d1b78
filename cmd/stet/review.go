package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
)

func reviewCommand() command {
	return command{
		name:    "review",
		args:    "PATH [flags]",
		summary: "Accept or reject agents' proposals, and comment",
		help: `With no flags it goes through each proposed change and open thread of a file, or
of all files below a folder, and asks what to do. It reads one answer a line, from
a terminal or a pipe. It is safe to run while 'stet serve' does.

The flags do the same from a script. CHANGES is "all", or for one file numbers
from --list with commas between: 2 is proposal 2, and 2.1 its first change. A
change whose text was edited since is a conflict; then that file stays as it is.
A proposal for several files has a number like F1, and is decided as a whole.

Examples:
  stet review docs
  stet review docs/terms.md --accept 1.1 --reject 1.2
  stet review docs/terms.md --on "30 days" --comment "Too short?"
  stet review docs/terms.md --reply 1 --comment "Thanks." --resolve 1`,
		setup: func(flags *flag.FlagSet) action {
			r := new(reviewFlags)
			flags.BoolVar(&r.list, "list", false, "print the proposals and threads, and ask nothing")
			flags.BoolVar(&r.json, "json", false, "like --list, as one line of JSON for each file")
			flags.StringVar(&r.accept, "accept", "", "accept `CHANGES`, and print the file's diff")
			flags.StringVar(&r.reject, "reject", "", "reject `CHANGES`")
			flags.StringVar(&r.comment, "comment", "", "add the comment `TEXT`, with --on or --reply")
			flags.StringVar(&r.on.Text, "on", "", "start a thread on `TEXT`, as a reader sees it")
			flags.IntVar(&r.on.Occurrence, "occurrence", 0, "with --on, take match `N`, from 1")
			flags.IntVar(&r.reply, "reply", 0, "add the comment to thread `N`")
			flags.IntVar(&r.resolve, "resolve", 0, "resolve thread `N`")
			flags.IntVar(&r.reopen, "reopen", 0, "reopen thread `N`")
			flags.StringVar(&r.name, "name", "owner", "the `NAME` that your comments carry (default owner)")
			r.set, r.opts = flags, fileFlags(flags)
			return r.run
		},
	}
}

type reviewFlags struct {
	set                           *flag.FlagSet
	list, json                    bool
	accept, reject, comment, name string
	on                            editor.Target
	reply, resolve, reopen        int
	opts                          *editor.Options
}

func (r *reviewFlags) given(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return given(r.set, name) })
}

// decidesAll reports whether the flags mean the same for every file.
func (r *reviewFlags) decidesAll() bool {
	return r.accept+r.reject == "all" && !r.given("comment", "resolve", "reopen")
}

func (r *reviewFlags) run(ctx context.Context, con *console, args []string) error {
	acts := r.given("accept", "reject", "comment", "resolve", "reopen")
	switch err := atMost(1, args); {
	case err != nil:
		return err
	case len(args) == 0:
		return usagef("missing PATH: name a file, or the served folder")
	case r.given("comment") != r.given("on", "reply") || r.given("on") && r.given("reply"):
		return usagef("--comment goes with either --on or --reply")
	case r.given("occurrence") && !r.given("on"):
		return usagef("--occurrence needs --on")
	}
	talk := newDialogue(con, r.name, *r.opts)
	if r.namesFolderProposals() {
		_, err := r.reviewFolderProposals(ctx, talk, args[0], acts)
		return err
	}
	names, folder := args, ""
	var unread error
	if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
		folder = args[0]
		if names, unread = reviewedBelow(folder); acts && !r.decidesAll() && (len(names) != 1 || r.given("on")) {
			return usagef("%s is a folder, and these flags act on one file", folder)
		}
	}
	listed := 0
	errs, reported := []error{unread}, error(nil)
	for _, name := range names {
		file, err := con.openReviewed(name, *r.opts)
		if err == nil && acts {
			err = r.act(con, file)
		}
		if err == nil && (r.list || r.json) {
			var n int
			n, err = r.print(con, file)
			listed += n
		} else if err == nil && !acts {
			err = talk.about(file)
		}
		switch {
		case err != nil && folder == "":
			return err
		case errors.Is(err, errReported):
			reported = err
		default:
			errs = append(errs, err)
		}
	}
	n, err := r.reviewFolderProposals(ctx, talk, args[0], acts) // last, since they may move files
	listed += n
	err = cmp.Or(errors.Join(errs...), err, reported)
	switch {
	case r.list && !r.json && listed == 0 && err == nil:
		con.printf("Nothing to review.\n")
	case !acts && !r.list && !r.json:
		if talk.finish(args[0], folder != ""); talk.failed && !con.interactive {
			return cmp.Or(err, errReported)
		}
	}
	return err
}

// act does what the flags say, having checked first which changes they name.
func (r *reviewFlags) act(con *console, file reviewed) error {
	var accepted, rejected []review.Change
	if r.given("accept", "reject") {
		proposals, err := file.Proposals()
		if err != nil {
			return con.explain(file.name, err)
		}
		var errA, errR error
		taken := map[string]bool{}
		// Numbers go first, so that "all" beside them means all the others.
		if r.accept == "all" {
			rejected, errR = pick(proposals, r.reject, taken)
			accepted, errA = pick(proposals, r.accept, taken)
		} else {
			accepted, errA = pick(proposals, r.accept, taken)
			rejected, errR = pick(proposals, r.reject, taken)
		}
		if r.accept == r.reject {
			return usagef("--accept and --reject name the same changes")
		}
		if err := cmp.Or(errA, errR); err != nil {
			return con.explain(file.name, err)
		}
		before := file.Editor().Bytes()
		if err = file.Accept(accepted...); err == nil {
			err = file.Reject(rejected...)
		}
		if err != nil {
			return con.explain(file.name, err)
		}
		if !r.json {
			if err := con.printDiff(file.name, before, file.Editor().Bytes()); err != nil {
				return err
			}
		}
		con.notef("%s: accepted %s, rejected %d", file.name, count(len(accepted), "change", "changes"), len(rejected))
	}
	for _, step := range []struct {
		flag, did string
		do        func() (review.Thread, error)
	}{
		{"on", "started", func() (review.Thread, error) { return file.Comment(r.on, r.name, r.comment) }},
		{"reopen", "reopened", func() (review.Thread, error) { return file.Reopen(r.reopen) }},
		{"reply", "replied to", func() (review.Thread, error) { return file.Reply(r.reply, r.name, r.comment) }},
		{"resolve", "resolved", func() (review.Thread, error) { return file.Resolve(r.resolve) }},
	} {
		if !r.given(step.flag) {
			continue
		}
		t, err := step.do()
		if err != nil {
			return con.explain(file.name, withMatchAdvice(err))
		}
		con.notef("%s: %s thread %d", file.name, step.did, t.ID)
	}
	return nil
}

// withMatchAdvice says what to do about text that does not name one place.
func withMatchAdvice(err error) error {
	match, ok := errors.AsType[*editor.MatchError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, editor.ErrAmbiguous):
		return fmt.Errorf("the text occurs %d times; quote more of it, or use --on with --occurrence", match.Count)
	case match.Count == 0 && match.Nearest != "":
		return fmt.Errorf("the text is not there; the nearest is %q", match.Nearest)
	}
	return err
}

// pick returns the changes that list names, and notes them in taken. "all" leaves
// out drafts, and what is taken already.
func pick(proposals []review.Proposal, list string, taken map[string]bool) ([]review.Change, error) {
	var picked []review.Change
	for _, item := range splitNumbers(list) {
		before := len(picked)
		for _, p := range proposals {
			for _, c := range p.Changes {
				switch number := changeNumber(p, c); {
				case item == "all" && (p.Draft || taken[number]):
				case item != "all" && item != number && item != fmt.Sprint(p.ID):
				case taken[number]:
					return nil, fmt.Errorf("change %s is named twice", number)
				default:
					picked, taken[number] = append(picked, c), true
				}
			}
		}
		if len(picked) == before && item != "all" {
			return nil, fmt.Errorf("no proposal or change has the number %q; --list shows them", item)
		}
	}
	return picked, nil
}

func changeNumber(p review.Proposal, c review.Change) string { return fmt.Sprint(p.ID, ".", c.Number) }

// print lists what file has, and returns how much that is.
func (r *reviewFlags) print(con *console, file reviewed) (int, error) {
	proposals, errP := file.Proposals()
	threads, errT := file.Threads()
	unread := con.explain(file.name, errors.Join(errP, errT))
	if r.json && unread != nil { // an empty list would be untrue
		return 0, unread
	}
	if r.json {
		return 0, con.printJSON(map[string]any{"file": file.name,
			"proposals": append([]review.Proposal{}, proposals...), "threads": append([]review.Thread{}, threads...)})
	}
	for _, p := range proposals {
		con.printProposal(file, p)
		for _, c := range p.Changes {
			con.printChange(p, c)
		}
	}
	for _, t := range threads {
		con.printThread(file, t)
	}
	return len(proposals) + len(threads), unread
}

func (c *console) printProposal(file reviewed, p review.Proposal) {
	state := ""
	if p.Draft {
		state = ", a draft that was not submitted"
	}
	c.paint(bold, fmt.Sprintf("%s: proposal %d by %s, %s%s\n", label(file.name), p.ID, label(p.Author), count(len(p.Changes), "change", "changes"), state))
	if p.Summary != "" {
		c.printIndented("  | ", p.Summary)
	}
	c.printf("\n")
}

func (c *console) printChange(p review.Proposal, change review.Change) {
	if c.paint(cyan, "Change "+changeNumber(p, change)); change.Conflict != "" {
		c.paint(red, " is a conflict: "+label(change.Conflict))
	}
	c.printf("\n")
	c.printWords(change.Diff)
	c.printf("\n")
}

func (c *console) printThread(file reviewed, t review.Thread) {
	title := fmt.Sprintf("%s: thread %d on %q", label(file.name), t.ID, doc.Abbreviate(t.Text, 200))
	if t.Gone {
		title += ", whose text is gone"
	}
	if t.Resolved {
		title += ", resolved"
	}
	c.paint(bold, title+"\n")
	for _, comment := range t.Comments {
		c.printf("  %s:\n", label(comment.Author))
		c.printIndented("  | ", comment.Body)
	}
	c.printf("\n")
}
