package main

import (
	"context"
	"flag"
	"os"
	"path/filepath"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/tools/folder"
)

// contextUnits is how much text is shown on each side of a match.
const contextUnits = 40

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
			noIgnore := flags.Bool("no-ignore", false, "in a folder, also search the files that git ignores")
			asJSON := flags.Bool("json", false, "print a line of JSON for each file")
			opts := fileFlags(flags)
			return func(ctx context.Context, con *console, args []string) error {
				paths, text, err := splitFindArgs(args)
				if err != nil {
					return err
				}
				s := search{con: con, query: doc.Query{Text: text, IgnoreCase: *ignoreCase, Similar: true, WholeGraphemes: true},
					opts: *opts, json: *asJSON, noIgnore: *noIgnore}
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
}

func (s *search) run(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			s.report(s.file(path, len(paths) == 1))
			continue
		}
		names, err := s.filesIn(ctx, path)
		s.report(err)
		for _, name := range names {
			s.report(s.file(name, false))
		}
	}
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
	ctx, erase := s.con.withProgress(ctx)
	defer erase()
	names, err := files.IDs(ctx)
	if err == nil {
		names, err = files.Candidates(ctx, names, s.query.Text)
	}
	for i, id := range names {
		names[i] = filepath.Join(dir, filepath.FromSlash(id))
	}
	return names, err
}

// file prints the matches in one file, if it has any or always is set.
func (s *search) file(name string, always bool) error {
	e, err := openEditor(name, s.opts)
	if err != nil {
		return err
	}
	d, revision, line := sibling.Of(e).Lines()
	total := 0
	for range d.Search(s.query, 0) {
		total++
	}
	if total == 0 && !always {
		return nil
	}
	if s.shown = true; !s.json {
		s.con.paint(bold, oneLine(name))
		s.con.printf(": %s; revision %d\n", count(total, "match", "matches"), revision)
	}
	literal, similar := []match{}, []match{}
	n := 0
	for hit := range d.Search(s.query, 0) {
		n++
		switch m := (match{n, hit.Text(), hit.Context(contextUnits), line(hit.From)}); {
		case s.json && hit.Similar:
			similar = append(similar, m)
		case s.json:
			literal = append(literal, m)
		case hit.Similar:
			s.con.printf("%4d  %s  (similar)  (line %d)\n", n, oneLine(m.Context), m.Line)
		default:
			s.con.printf("%4d  %s  (line %d)\n", n, oneLine(m.Context), m.Line)
		}
	}
	if !s.json {
		return nil
	}
	return s.con.printJSON(struct {
		fileResult
		Matches []match `json:"matches"`
		Similar []match `json:"similar"`
	}{fileResult{true, name, revision}, literal, similar})
}

// A fileResult starts the JSON about one file, as a tool's envelope does.
type fileResult struct {
	OK       bool   `json:"ok"`
	ID       string `json:"id"`
	Revision int    `json:"revision"`
}
