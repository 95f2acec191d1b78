package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
)

func editCommand() command {
	return command{
		name:    "edit",
		args:    "PATH [--find TEXT --replace TEXT] [flags]",
		summary: "Edit a file or a folder, and print the change as a unified diff",
		help: `The text to find is what a reader sees, with no markup, within one block. It must
match once, unless --all or --occurrence is given. Only the bytes of the edit
change, and an edit that fails changes nothing.

PATH can be a folder or a quoted glob. Then all of its files change, or none.

Without --find, it reads ops as JSON from standard input: one op, an array of
them, or an object with "ops", "base_revision" and "dry_run". Ops can also insert,
move, format and set attributes; 'stet skill' describes them.

Examples:
  stet edit guide.md --find "30 days" --replace "60 days"
  stet edit page.html --find Acme --all --html "<b>Acme Cloud</b>" --dry-run
  stet edit docs --find Acme --replace Zenith --all
  stet edit guide.md --find Setup --replace Installing --update-links
  stet edit guide.md --find Acme --replace Apex --all --in text,fields
  stet edit guide.md --regex --find 'v1\.(\d+)' --replace 'v2.$1' --all
  echo '{"op":"delete","text":"no longer","scope":"block"}' | stet edit guide.md`,
		setup: func(flags *flag.FlagSet) action {
			e := &editFlags{
				set:          flags,
				find:         flags.String("find", "", "the `TEXT` to change"),
				replace:      flags.String("replace", "", "replace it with plain `TEXT`; empty deletes it"),
				html:         flags.String("html", "", "replace it with `HTML`, which is sanitized"),
				markdown:     flags.String("markdown", "", "replace it with `MARKDOWN`, which is sanitized"),
				all:          flags.Bool("all", false, "change every match"),
				occurrence:   flags.Int("occurrence", 0, "change match `N`, from 1, as 'stet find' numbers them"),
				ignoreCase:   flags.Bool("ignore-case", false, "match upper and lower case alike"),
				regex:        flags.Bool("regex", false, "take --find as an RE2 pattern, whose groups are $1 and ${name} in --replace"),
				in:           inFlag(flags),
				scope:        choiceFlag(flags, "scope", "widen the match to a `SCOPE`", "text", "block", "item", "row", "section", "document"),
				baseRevision: flags.Int("base-revision", 0, "edit only if the file is still at revision `N`"),
				updateLinks:  flags.Bool("update-links", false, "mend the links to renamed headings, in the whole site"),
				writeFlags:   declareWriteFlags(flags),
			}
			flags.BoolVar(e.dryRun, "dry-run", false, "print the diff, and leave the file alone")
			return e.run
		},
	}
}

type editFlags struct {
	writeFlags
	set                                  *flag.FlagSet
	find, replace, html, markdown, scope *string
	all, ignoreCase, regex, updateLinks  *bool
	in                                   *editor.In
	occurrence, baseRevision             *int
}

// An editReply is what the command shows of the edit tool's envelope.
type editReply struct {
	Error, Message, Nearest string
	Contexts, Removed       []string
	Respelled               bool
	Ops                     []struct{ Count int }
	Skipped                 []struct{ ID, Reason, Context, In string }
	SkippedCount            int `json:"skipped_count"`
}

func (f *editFlags) run(ctx context.Context, con *console, args []string) error {
	name, err := oneFile(args)
	if err != nil {
		return err
	}
	request, err := f.request(con)
	if err != nil {
		return err
	}
	if handled, err := f.editMany(ctx, con, name, request); handled {
		return err
	}
	// A dry run is a real edit that is never saved, since its diff needs the bytes.
	asked, ok := request.Get("dry_run").(bool)
	if ok {
		request = request.Without("dry_run")
	}
	dryRun := asked || *f.dryRun
	opts := *f.opts
	opts.AutoSave = !dryRun
	e, err := openEditor(name, opts)
	if err != nil {
		return err
	}
	before, revision := e.Bytes(), e.Revision()
	var written editor.Change
	defer e.OnChange(func(c editor.Change) {
		if c.Origin.Agent == "" { // the file was saved elsewhere since it was opened
			before = c.AfterBytes
		} else {
			written = c
		}
	})()
	if !dryRun {
		con.logRuns(name, e)
	}
	set := tools.New(tools.Options{Author: *f.name}).As("stet edit")
	reply := set.Call(ctx, tools.DefaultPrefix+"edit", doc.AppendValue(nil, request.With("id", set.Add(e))))
	var shown editReply
	if err := json.Unmarshal(reply.JSON, &shown); err != nil {
		return err
	}
	if reply.Error != "" {
		if *f.json {
			_ = con.printJSON(reply.JSON) // the command fails in any case
		}
		shown.explain(con, name)
		return errReported
	}

	after := e.Bytes()
	if !dryRun { // the next process starts from the bytes, not from this editor's count
		next, err := editor.OpenBytes(name, after, opts)
		if err != nil {
			return err
		}
		revision = next.Revision()
	}
	broken := con.brokenBy(ctx, name, opts, written)
	if *f.json {
		return printEnvelope(con, reply, revision, dryRun, broken)
	}
	if err := con.printDiff(name, before, after); err != nil {
		return err
	}
	shown.caveats(con)
	for _, link := range broken {
		con.notef("broken link: %s", describeBroken(link))
	}
	places := 0
	for _, op := range shown.Ops {
		places += op.Count
	}
	switch {
	case bytes.Equal(before, after):
		con.notef("%s: nothing changed; revision %d", name, revision)
	case dryRun:
		con.notef("%s: would change %s; revision %d", name, count(places, "place", "places"), revision)
	default:
		con.notef("%s: changed %s; revision %d", name, count(places, "place", "places"), revision)
	}
	return nil
}

// request returns the arguments of the edit tool, apart from the id.
func (f *editFlags) request(con *console) (request doc.Attrs, err error) {
	fromFlags := false
	for _, name := range []string{"find", "replace", "html", "markdown", "all", "occurrence", "ignore-case", "regex", "in", "scope"} {
		fromFlags = fromFlags || given(f.set, name)
	}
	if fromFlags {
		var op doc.Attrs
		op, err = f.op()
		request = request.With("ops", []any{op})
	} else {
		request, err = readRequest(con, f.opts.Limits.DocumentBytes)
	}
	if *f.updateLinks {
		request = request.With("update_links", true)
	}
	if given(f.set, "base-revision") {
		request = request.With("base_revision", *f.baseRevision)
	}
	return request, err
}

// op returns the op that the flags spell.
func (f *editFlags) op() (doc.Attrs, error) {
	contents := 0
	for _, name := range []string{"replace", "html", "markdown"} {
		if given(f.set, name) {
			contents++
		}
	}
	switch {
	case *f.find == "" && *f.scope != "document":
		return doc.Attrs{}, usagef("missing --find TEXT")
	case contents != 1:
		return doc.Attrs{}, usagef("give one of --replace, --html and --markdown")
	case given(f.set, "occurrence") && *f.occurrence < 1:
		return doc.Attrs{}, usagef("--occurrence counts from 1")
	case *f.occurrence > 0 && *f.all:
		return doc.Attrs{}, usagef("give --all or --occurrence, not both")
	}
	op := doc.Attrs{}.With("op", "replace")
	if given(f.set, "replace") && *f.replace == "" {
		op = op.With("op", "delete")
	}
	for _, arg := range []struct {
		name  string
		value any
	}{
		{"text", *f.find}, {"plain", *f.replace}, {"html", *f.html}, {"markdown", *f.markdown},
		{"scope", *f.scope}, {"occurrence", *f.occurrence}, {"all", *f.all}, {"ignore_case", *f.ignoreCase}, {"regex", *f.regex},
	} {
		if arg.value != "" && arg.value != 0 && arg.value != false {
			op = op.With(arg.name, arg.value)
		}
	}
	var in []any
	for _, name := range splitList(f.in.String()) {
		in = append(in, name)
	}
	if in != nil {
		op = op.With("in", in)
	}
	return op, nil
}

// readRequest reads one op, an array of ops, or the edit tool's arguments.
func readRequest(con *console, maxBytes int) (doc.Attrs, error) {
	missing := usagef("nothing to do: give --find and --replace, or ops as JSON on standard input")
	if con.interactive {
		return doc.Attrs{}, missing
	}
	data, err := con.read("-", maxBytes)
	if err != nil {
		return doc.Attrs{}, err
	}
	if data = withoutBOM(data); len(bytes.TrimSpace(data)) == 0 {
		return doc.Attrs{}, missing
	}
	value, err := doc.ParseValue(data)
	if err != nil {
		return doc.Attrs{}, inFile("-", err)
	}
	switch v := value.(type) {
	case []any:
		return doc.Attrs{}.With("ops", v), nil
	case doc.Attrs:
		if _, ok := v.Lookup("ops"); ok {
			return v, nil
		}
		return doc.Attrs{}.With("ops", []any{v}), nil
	}
	return doc.Attrs{}, inFile("-", errors.New(`want an op, an array of ops, or an object with "ops"`))
}

// printEnvelope prints the reply to an edit as it holds for the next process:
// with the file's revision, and with no handles.
func printEnvelope(con *console, reply tools.Reply, revision int, dryRun bool, broken []folder.BrokenLink) error {
	var envelope doc.Attrs
	if err := json.Unmarshal(reply.JSON, &envelope); err != nil {
		return err
	}
	var ops []any
	for _, op := range envelope.Get("ops").([]any) {
		ops = append(ops, op.(doc.Attrs).Without("handle"))
	}
	envelope = envelope.Without("handle").With("ops", ops).With("revision", revision)
	if dryRun {
		envelope = envelope.With("dry_run", true)
	}
	var list []any
	for _, link := range broken {
		list = append(list, doc.Attrs{}.With("id", link.ID).With("line", link.Line).With("address", link.Address).With("reason", link.Reason))
	}
	if list != nil {
		envelope = envelope.With("broken_links", list)
	}
	return con.printJSON(envelope)
}

// explain says why an edit failed.
func (r editReply) explain(con *console, name string) {
	con.notef("%s: %s: %s", name, r.Error, oneLine(r.Message))
	if r.Nearest != "" {
		con.notef("nearest: %s", oneLine(r.Nearest))
	}
	for i, context := range r.Contexts {
		con.notef("match %d: %s", i+1, oneLine(context))
	}
	r.caveats(con)
}

// caveats says where an edit did less or more than was asked.
func (r editReply) caveats(con *console) {
	for _, s := range r.Skipped {
		if s.In != "" {
			s.Context += "  (--in " + s.In + " reaches it)"
		}
		con.notef("skipped (%s): %s", s.Reason, oneLine(strings.TrimPrefix(s.ID+": "+s.Context, ": ")))
	}
	if more := r.SkippedCount - len(r.Skipped); more > 0 {
		con.notef("skipped %d more", more)
	}
	if len(r.Removed) > 0 {
		con.notef("removed from the new content: %s", oneLine(strings.Join(r.Removed, ", ")))
	}
	if r.Respelled {
		con.notef("respelled: more than the edit had to be written anew; see the diff")
	}
}
