package main

// This file reviews the proposals that change several files. They are numbered F1, F2 and so on.

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/editor/review"
)

// folderProposals are those that concern a path.
type folderProposals struct {
	site
	all []review.FolderProposal
}

// openFolderProposals opens the folder whose .stet is nearest to a path, and else the path itself.
func (r *reviewFlags) openFolderProposals(ctx context.Context, con *console, name string) (f folderProposals, err error) {
	own := name
	if !isFolder(name) {
		own = filepath.Dir(name)
	}
	path, err := realPath(own)
	if err != nil {
		return f, nil // opening its files says why
	}
	dir := own
	store, id, _ := review.Nearest(filepath.Join(path, "index.md"), "")
	if store.HasFolderProposals() {
		dir = filepath.Join(own, strings.Repeat("../", strings.Count(id, "/")))
	} else if own != name {
		return f, nil
	}
	if f.site, err = con.openSite(dir, *r.opts); err != nil {
		return f, err
	}
	defer f.Close()
	f.all, err = f.Proposals(ctx, f.desk)
	f.all = slices.DeleteFunc(f.all, func(p review.FolderProposal) bool {
		return !slices.ContainsFunc(p.Files, func(id string) bool { return isBelow(id, f.id(name)) })
	})
	return f, err
}

func folderNumber(p review.FolderProposal) string { return fmt.Sprint("F", p.ID) }

// namesFolderProposals reports whether the flags give numbers of such proposals, and nothing else.
func (r *reviewFlags) namesFolderProposals() bool {
	numbers := splitNumbers(r.accept + "," + r.reject)
	return len(numbers) > 0 && !slices.ContainsFunc(numbers, func(n string) bool { return !strings.HasPrefix(n, "F") })
}

func splitNumbers(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

// reviewFolderProposals does for those that concern a path what the flags say, and returns how many it listed.
func (r *reviewFlags) reviewFolderProposals(ctx context.Context, talk *dialogue, name string, acts bool) (listed int, err error) {
	f, err := r.openFolderProposals(ctx, talk.console, name)
	if err != nil {
		return 0, talk.explain(name, err)
	}
	accepted, rejected := splitNumbers(r.accept), splitNumbers(r.reject)
	for _, number := range slices.Concat(accepted, rejected) {
		matches := slices.DeleteFunc(slices.Clone(f.all), func(p review.FolderProposal) bool { return folderNumber(p) != number })
		if r.namesFolderProposals() && len(matches) != 1 {
			return 0, fmt.Errorf("%s names %d proposals here; --list shows them", number, len(matches))
		}
	}
	var errs []error
	for _, p := range f.all {
		verdict := ""
		switch {
		case slices.Contains(rejected, folderNumber(p)) || r.reject == "all" && r.accept != "all":
			verdict = "reject"
		case slices.Contains(accepted, folderNumber(p)) || r.accept == "all" && r.reject != "all":
			verdict = "accept"
		case r.json:
			errs = append(errs, talk.printJSON(map[string]any{"folder": f.dir, "number": folderNumber(p), "proposal": p}))
		case r.list:
			listed++
			talk.printFolderProposal(f.site, p)
		case !acts && !talk.ended:
			talk.shown++
			talk.printFolderProposal(f.site, p)
			verdict = talk.choose("[a]ccept", "[r]eject", "[s]kip")
		}
		errs = append(errs, talk.explain(f.dir, r.decide(ctx, talk.console, f.dir, p, verdict)))
	}
	return listed, errors.Join(errs...)
}

func (r *reviewFlags) decide(ctx context.Context, con *console, dir string, p review.FolderProposal, verdict string) error {
	if verdict != "accept" && verdict != "reject" {
		return nil
	}
	s, err := con.openSite(dir, *r.opts)
	if err != nil {
		return err
	}
	defer s.Close()
	if verdict == "reject" {
		err = s.Reject(ctx, s.desk, p)
	} else {
		ctx, done := con.whileWriting(ctx)
		changes, failure := s.Accept(ctx, s.desk, p)
		done()
		if err = failure; err == nil && !r.json {
			err = con.printChanges(s, changes)
		}
	}
	if err == nil {
		con.notef("%s: %sed proposal %s", dir, verdict, folderNumber(p))
	}
	return err
}

func (c *console) printFolderProposal(s site, p review.FolderProposal) {
	c.paint(bold, fmt.Sprintf("%s: proposal %s by %s, %s, as a whole\n", label(s.dir), folderNumber(p), label(p.Author), count(len(p.Files), "file", "files")))
	if p.Summary != "" {
		c.printIndented("  | ", p.Summary)
	}
	c.printf("\n")
	c.printWords(p.Diff)
	c.printf("\n")
}
