package main

// This file has the commands that write to several files, make one or move one.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
)

// writeFlags are the flags of every command that writes.
type writeFlags struct {
	dryRun, json *bool
	name         *string
	opts         *editor.Options
}

func declareWriteFlags(flags *flag.FlagSet) writeFlags {
	return writeFlags{
		dryRun: new(false),
		json:   flags.Bool("json", false, "print the result as JSON, in place of the diff"),
		name:   flags.String("name", "", "the `NAME` that 'stet log' shows for the edit"),
		opts:   fileFlags(flags),
	}
}

func createCommand() command {
	return command{
		name:    "create",
		args:    "FILE [flags]",
		summary: "Make a new document, from standard input",
		help: `The content is Markdown or HTML, as the file's name says, and is checked like any
edit. An existing file is never overwritten. 'stet revert' removes the new one.

Example:
  echo '# Plans' | stet create docs/plans.md --meta '{"title":"Plans"}'`,
		setup: func(flags *flag.FlagSet) action {
			meta := flags.String("meta", "", "its front matter, or title and description, as a `JSON` object")
			w := declareWriteFlags(flags)
			return func(ctx context.Context, con *console, args []string) error {
				name, err := oneFile(args)
				if err != nil {
					return err
				}
				content, err := con.read("-", w.opts.Limits.DocumentBytes)
				if err != nil {
					return err
				}
				return w.call(ctx, con, siteRoot(name), "create_file", func(s site) doc.Attrs {
					request := doc.Attrs{}.With("id", s.id(name)).With(string(cmp.Or(editor.FileFormat(name), editor.Markdown)), string(withoutBOM(content)))
					if *meta != "" {
						request = request.With("meta", *meta)
					}
					return request
				})
			}
		},
	}
}

func moveCommand() command {
	return command{
		name:    "move",
		args:    "FILE TO [flags]",
		summary: "Rename or move a document, and mend the links",
		help: `It lists the links that the move breaks, or with --update-links mends them, in the
git repository or site that the file is in. An existing file is never overwritten.

Example:
  stet move docs/setup.md docs/guide/install.md --update-links`,
		setup: func(flags *flag.FlagSet) action {
			update := flags.Bool("update-links", false, "mend the links to the file, and those in it")
			w := declareWriteFlags(flags)
			return func(ctx context.Context, con *console, args []string) error {
				if len(args) != 2 {
					return usagef("want a FILE, and the path TO move it to")
				}
				from, to := args[0], args[1]
				if isFolder(to) {
					to = filepath.Join(to, filepath.Base(from))
				}
				return w.call(ctx, con, siteRoot(from), "move_file", func(s site) doc.Attrs {
					return doc.Attrs{}.With("id", s.id(from)).With("to", s.id(to)).With("update_links", *update)
				})
			}
		},
	}
}

// editMany runs an edit that concerns more than the file at name. It reports false for any other.
func (w writeFlags) editMany(ctx context.Context, con *console, name string, request doc.Attrs) (bool, error) {
	if *w.dryRun {
		request = request.With("dry_run", true)
	}
	root, key, value := name, "under", cmp.Or(request.String("under"), ".")
	_, missing := os.Stat(name)
	switch {
	case isFolder(name) && request.Get("id") != nil:
		key, value = "id", request.String("id")
	case isFolder(name):
	case missing != nil && strings.ContainsAny(name, "*?[{"):
		root, value = doublestar.SplitPattern(filepath.ToSlash(name))
	case request.Bool("update_links") || movesElsewhere(request):
		root, key = siteRoot(name), "id"
		value = site{dir: root}.id(name)
		request = withDestinations(request, site{dir: root})
	default:
		return false, nil
	}
	return true, w.call(ctx, con, root, "edit", func(site) doc.Attrs { return request.With(key, value) })
}

func movesElsewhere(request doc.Attrs) bool {
	ops, _ := request.Get("ops").([]any)
	return slices.ContainsFunc(ops, func(item any) bool {
		op, _ := item.(doc.Attrs)
		return op.Object("to").String("id") != ""
	})
}

// withDestinations returns request with the id in s of each file that a move names by its path.
func withDestinations(request doc.Attrs, s site) doc.Attrs {
	ops, _ := request.Get("ops").([]any)
	ops = slices.Clone(ops)
	for i, item := range ops {
		op, _ := item.(doc.Attrs)
		to := op.Object("to")
		if _, err := os.Stat(to.String("id")); err == nil {
			ops[i] = op.With("to", to.With("id", s.id(to.String("id"))))
		}
	}
	return request.With("ops", ops)
}

// call runs a tool on the files in root, and prints what it did.
func (w writeFlags) call(ctx context.Context, con *console, root, tool string, request func(site) doc.Attrs) error {
	s, err := con.openSite(root, *w.opts)
	if err != nil {
		return err
	}
	defer s.Close()
	var changes []folder.Change
	ctx, done := con.whileWriting(folder.Watching(ctx, func(c []folder.Change) { changes = c }))
	set := tools.New(tools.Options{Library: s.Folder, Review: s.desk, Author: *w.name}).As("stet " + strings.TrimSuffix(tool, "_file"))
	reply := set.Call(ctx, tools.DefaultPrefix+tool, doc.AppendValue(nil, request(s)))
	done()

	var shown struct {
		editReply
		DryRun      bool                `json:"dry_run"`
		Broken      []folder.BrokenLink `json:"broken_links"`
		BrokenCount int                 `json:"broken_link_count"`
		Updated     int                 `json:"updated_links"`
	}
	err = json.Unmarshal(reply.JSON, &shown)
	if *w.json {
		err = errors.Join(err, con.printJSON(reply.JSON))
	}
	if reply.Error != "" {
		shown.explain(con, root)
		return errReported
	}
	if err != nil || *w.json {
		return err
	}
	if err := con.printChanges(s, changes); err != nil {
		return err
	}
	shown.caveats(con)
	for _, link := range shown.Broken {
		link.ID = s.name(link.ID)
		con.notef("broken link: %s", describeBroken(link))
	}
	if more := shown.BrokenCount - len(shown.Broken); more > 0 {
		con.notef("%d more broken links; 'stet check' lists them", more)
	}
	did := "changed"
	if shown.DryRun {
		did = "would change"
	}
	summary := count(len(changes), "file", "files")
	if shown.Updated > 0 {
		summary += ", with " + count(shown.Updated, "link", "links") + " mended"
	}
	con.notef("%s %s", did, summary)
	return nil
}
