package main

import (
	"context"
	"flag"
	"math"
	"os"
	"path/filepath"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/tools/folder"
)

func findCommand() command {
	return command{
		name:    "find",
		args:    "PATH... TEXT",
		summary: "Find text in files or folders, as a reader sees it",
		help: `A match may cross formatting and wrapped lines, but not blocks. It is marked as
similar if it differs in quotes, spaces, soft hyphens or Unicode form. Its number
is what 'stet edit --occurrence' takes. TEXT may also come first.

Finding nothing is not a failure. A file that cannot be read is reported, the
search goes on, and the exit status is 1.

Examples:
  stet find guide.md "30 days"
  stet find docs blog acme --ignore-case --json`,
		setup: func(flags *flag.FlagSet) action {
			ignoreCase := flags.Bool("ignore-case", false, "match upper and lower case alike")
			regex := flags.Bool("regex", false, "take TEXT as an RE2 pattern")
			in := inFlag(flags)
			noIgnore := flags.Bool("no-ignore", false, "in a folder, also search the files that git ignores")
			asJSON := flags.Bool("json", false, "print a line of JSON for each file")
			opts := fileFlags(flags)
			return func(ctx context.Context, con *console, args []string) error {
				paths, text, err := splitFindArgs(args)
				if err != nil {
					return err
				}
				query, err := editor.Target{Text: text, IgnoreCase: *ignoreCase, Regex: *regex}.Query()
				if err != nil {
					return usagef("%v", err)
				}
				s := search{con: con, query: query, in: *in, opts: *opts, json: *asJSON, noIgnore: *noIgnore}
				return s.run(ctx, paths)
			}
		},
	}
}

// splitFindArgs takes the text from the end of args, unless only the start makes sense.
func splitFindArgs(args []string) (paths []string, text string, err error) {
	if len(args) < 2 {
		return nil, "", usagef("want a PATH and the TEXT to find")
	}
	searchable := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && (info.IsDir() || editor.FileFormat(path) != "")
	}
	last := len(args) - 1
	if paths, text = args[:last], args[last]; !searchable(args[0]) && searchable(args[last]) {
		paths, text = args[1:], args[0]
	}
	if text == "" {
		return nil, "", usagef("the TEXT to find is empty")
	}
	return paths, text, nil
}

type search struct {
	con      *console
	query    doc.Query
	in       editor.In
	opts     editor.Options
	json     bool
	noIgnore bool

	shown  bool
	failed error
}

type match struct {
	Occurrence int    `json:"occurrence"`
	Text       string `json:"text"`
	Context    string `json:"context"`
	Line       int    `json:"line"`
	Field      string `json:"field,omitempty"`
}

func (s *search) run(ctx context.Context, paths []string) error {
	ctx, erase := s.con.withProgress(ctx)
	var names []string
	for _, path := range paths {
		if !isFolder(path) {
			names = append(names, path)
			continue
		}
		inside, err := s.filesIn(ctx, path)
		erase()
		s.report(err)
		names = append(names, inside...)
	}
	isAlone := len(paths) == 1 && !isFolder(paths[0])
	err := parallel.InOrder(ctx, len(names), func(i int) searched { return s.file(names[i]) }, func(i int, found searched) bool {
		erase()
		s.report(found.err)
		if found.err == nil && (isAlone || len(found.matches) > 0 || found.elsewhere != editor.Elsewhere{}) {
			s.report(s.print(names[i], found))
		}
		return true
	})
	erase()
	s.report(err)
	if !s.shown && s.failed == nil {
		s.con.notef("no matches")
	}
	return s.failed
}

func (s *search) report(err error) {
	if err != nil {
		s.con.notef("%v", err)
		s.failed = errReported
	}
}

// filesIn returns the paths of the files that serving dir would offer, less some that cannot match.
func (s *search) filesIn(ctx context.Context, dir string) ([]string, error) {
	files, err := folder.Open([]string{dir}, folder.Options{Editor: s.opts, NoIgnore: s.noIgnore})
	if err != nil {
		return nil, err
	}
	defer files.Close()
	names, err := files.IDs(ctx)
	if err == nil {
		names, err = files.Candidates(ctx, names, s.query, s.in)
	}
	for i, id := range names {
		names[i] = filepath.Join(dir, filepath.FromSlash(id))
	}
	return names, err
}

// searched is what a search has found in one file.
type searched struct {
	revision  int
	matches   []editor.Match
	similar   []bool // for each match
	elsewhere editor.Elsewhere
	err       error
}

func (s *search) file(name string) searched {
	e, err := openEditor(name, s.opts)
	if err != nil {
		return searched{err: err}
	}
	found := sibling.Of(e).Survey(s.query, s.in, math.MaxInt)
	return searched{found.Revision, found.Matches, found.Similar, found.Elsewhere, nil}
}

func (s *search) print(name string, found searched) error {
	s.shown = true
	if !s.json {
		s.con.paint(bold, oneLine(name))
		s.con.printf(": %s; revision %d\n", count(len(found.matches), "match", "matches"), found.revision)
	}
	literal, similar := []match{}, []match{}
	for i, hit := range found.matches {
		m := match{i + 1, hit.Text, hit.Context, hit.Line, hit.Field}
		list, notes := &literal, ""
		if found.similar[i] {
			list, notes = &similar, "  (similar)"
		}
		if m.Field != "" {
			notes += "  (" + oneLine(m.Field) + ")"
		}
		if s.json {
			*list = append(*list, m)
		} else {
			s.con.printf("%4d  %s%s  (line %d)\n", m.Occurrence, oneLine(m.Context), notes, m.Line)
		}
	}
	if !s.json {
		s.printElsewhere(found.elsewhere)
		return nil
	}
	return s.con.printJSON(struct {
		fileResult
		Matches   []match          `json:"matches"`
		Similar   []match          `json:"similar"`
		Elsewhere editor.Elsewhere `json:"elsewhere,omitzero"`
	}{fileResult{true, name, found.revision}, literal, similar, found.elsewhere})
}

func (s *search) printElsewhere(counts editor.Elsewhere) {
	report := func(n int, where string) {
		if n > 0 {
			s.con.printf("      %d more %s\n", n, where)
		}
	}
	report(counts.Text, "with --in text")
	report(counts.Fields, "with --in fields")
	report(counts.Addresses, "with --in addresses")
	report(counts.Preserved, "in markup that only you can edit")
}

// A fileResult starts the JSON about one file, as a tool's envelope does.
type fileResult struct {
	OK       bool   `json:"ok"`
	ID       string `json:"id"`
	Revision int    `json:"revision"`
}
