package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/links"
	"github.com/stet-engine/stet/tools/folder"
)

func checkCommand() command {
	return command{
		name:    "check",
		args:    "PATH... [flags]",
		summary: "List the links within a site that lead nowhere",
		help: `It prints FILE:LINE for each link, image or definition whose file or anchor is
missing, by the rules of that file's dialect, and exits with 1 if there is any.
Links to other sites are not followed.

Example:
  stet check docs README.md`,
		setup: func(flags *flag.FlagSet) action {
			asJSON := flags.Bool("json", false, "print each link as a line of JSON")
			opts := fileFlags(flags)
			return func(ctx context.Context, con *console, paths []string) error {
				if len(paths) == 0 {
					return usagef("missing PATH: name the files or folders to check")
				}
				return check(ctx, con, paths, *opts, *asJSON)
			}
		},
	}
}

func check(ctx context.Context, con *console, paths []string, opts editor.Options, asJSON bool) error {
	var roots []string
	byRoot := map[string][]string{}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return inFile(path, err)
		}
		root := siteRoot(path)
		if byRoot[root] == nil {
			roots = append(roots, root)
		}
		byRoot[root] = append(byRoot[root], path)
	}
	var errs []error
	found := 0
	for _, root := range roots {
		broken, err := checkSite(ctx, con, root, byRoot[root], opts)
		errs, found = append(errs, err), found+len(broken)
		for _, link := range broken {
			if asJSON {
				errs = append(errs, con.printJSON(link))
			} else {
				con.printf("%s\n", describeBroken(link))
			}
		}
	}
	if found > 0 {
		errs = append(errs, errors.New(count(found, "broken link", "broken links")))
	}
	return errors.Join(errs...)
}

// checkSite returns the broken links in paths, which lie in root, each with its file's path as ID.
func checkSite(ctx context.Context, con *console, root string, paths []string, opts editor.Options) ([]folder.BrokenLink, error) {
	s, err := con.openSite(root, opts, paths...)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	tops := make([]string, len(paths))
	for i, path := range paths {
		tops[i] = s.id(path)
	}
	ctx, erase := con.withProgress(ctx)
	defer erase()
	broken, err := s.Check(ctx, func(id string) bool {
		return slices.ContainsFunc(tops, func(top string) bool { return isBelow(id, top) })
	})
	for i, link := range broken {
		broken[i].ID = s.name(link.ID)
	}
	return broken, err
}

func describeBroken(link folder.BrokenLink) string {
	return oneLine(fmt.Sprintf("%s:%d: %s: %s", link.ID, link.Line, link.Address, link.Reason))
}

// brokenBy returns the links in its site that an edit of the file at name has broken. It
// returns none for a file that is no part of a site, such as one that git ignores.
func (c *console) brokenBy(ctx context.Context, name string, opts editor.Options, change editor.Change) []folder.BrokenLink {
	if change.Before == nil || !links.Matters(change.Before, change.After) {
		return nil
	}
	s, err := c.openSite(siteRoot(name), opts)
	if err != nil {
		return nil
	}
	defer s.Close()
	ctx, erase := c.withProgress(ctx)
	defer erase()
	broken, _ := s.BrokenBy(ctx, s.id(name), change.BeforeBytes, change.AfterBytes)
	for i, link := range broken {
		broken[i].ID = s.name(link.ID)
	}
	return broken
}
