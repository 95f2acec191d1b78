package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/tokens"
	"github.com/stet-engine/stet/transform/command"
)

func target(args doc.Attrs) editor.Target {
	return editor.Target{Handle: editor.Handle(args.String("handle")), Text: args.String("text"), Occurrence: args.Int("occurrence"),
		All: args.Bool("all"), IgnoreCase: args.Bool("ignore_case"), Regex: args.Bool("regex"), In: parts(args), Scope: editor.Scope(args.String("scope"))}
}

// parts returns the argument "in", which has been validated.
func parts(args doc.Attrs) (in editor.In) {
	list, _ := args.Get("in").([]any)
	for _, name := range list {
		part, _ := ops.ParseIn(fmt.Sprint(name))
		in |= part
	}
	return in
}

// op translates the arguments of one op.
func (c *Call) op(kind string, args doc.Attrs) (editor.Op, error) {
	to := args.Object("to")
	op := editor.Op{Kind: editor.Kind(kind), Target: target(args), To: target(to), Command: args.String("command"), Attrs: args.Object("attrs"),
		Plain: args.String("plain"), Meta: args.Object("meta"),
		Position: editor.Position(cmp.Or(to.String("position"), args.String("position")))}
	if value, ok := args.Get("value").(string); ok && (value != "" || c.takesValue(op.Command)) {
		op.Value = &value
	}
	switch html, markdown := args.String("html"), args.String("markdown"); {
	case html != "" && markdown != "":
		return op, Errorf(InvalidArgument, "give one of plain, html and markdown")
	case args.String("position") != "" && args.String("position") != string(op.Position):
		return op, Errorf(InvalidArgument, "position and to.position differ")
	case html != "":
		op.Content = c.Editor.Policy().HTML(html)
	case markdown != "":
		if op.Target.Scope == editor.ScopeRow {
			markdown = asTable(markdown)
		}
		op.Content = c.Editor.Policy().Markdown(markdown)
	}
	return op, nil
}

// takesValue reports whether a command takes a value. For any other, an empty one is none.
func (c *Call) takesValue(id string) bool {
	return slices.ContainsFunc(c.Editor.Commands(), func(cmd command.Command) bool { return cmd.ID == id && cmd.TakesValue })
}

// Write runs ops on the editor that c names, with c's dry_run and base_revision if
// it has them. With [Options.Proposals] they go to the agent's draft. Otherwise,
// with [Options.Approvals], they wait for the owner, who is asked about c's tool.
func (c *Call) Write(ctx context.Context, ops ...editor.Op) (editor.Result, error) {
	result, err := c.write(ctx, ops)
	return result, own(err)
}

func (c *Call) write(ctx context.Context, ops []editor.Op) (editor.Result, error) {
	if c.live == nil {
		return editor.Result{}, Errorf(InvalidArgument, "the call names no editor")
	}
	req := editor.Request{Ops: ops, Tool: c.tool.name, Author: c.Set.opts.Author, Context: ctx, DryRun: c.Args.Bool("dry_run")}
	if _, ok := c.Args.Lookup("base_revision"); ok {
		req.BaseRevision = new(c.Args.Int("base_revision"))
	}
	switch opts := c.Set.opts; {
	case opts.Proposals:
		return c.document.Stage(c.Set.agent, opts.Author, req)
	case opts.Approvals != nil:
		ctx, stop := c.whileAdded(ctx)
		defer stop()
		req.Context = ctx
		return opts.Approvals.Write(ctx, c.id, c.live, req)
	}
	return c.live.Write(req)
}

// asTable makes a table of bare Markdown rows, by giving the first a delimiter row.
func asTable(rows string) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(rows), "\n")
	if second, _, _ := strings.Cut(rest, "\n"); !strings.Contains(first, "|") || strings.Contains(second, "-") && strings.Trim(second, "|:- \r") == "" {
		return rows
	}
	inner := strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(first), `\|`, "x"), "|"), "|")
	return first + "\n" + strings.Repeat("|-", strings.Count(inner, "|")+1) + "|\n" + rest
}

// written is what every write answers.
type written struct {
	Revision  int           `json:"revision"`
	Handle    editor.Handle `json:"handle,omitempty"`
	Removed   []string      `json:"removed"`
	Respelled bool          `json:"respelled,omitempty"`
}

// maxRemoved bounds the names of dropped markup that a result lists.
const maxRemoved = 100

func summarize(r editor.Result) written {
	w := written{Revision: r.Revision, Removed: []string{}, Respelled: r.Respelled}
	for _, name := range r.Removed[:min(len(r.Removed), maxRemoved)] {
		w.Removed = append(w.Removed, doc.Abbreviate(name, 60))
	}
	for _, op := range r.Ops {
		w.Handle = cmp.Or(op.Handle, w.Handle)
	}
	return w
}

// writeOne returns the tool that runs one op of a kind. Its result quotes nothing
// of the document.
func writeOne(kind string) func(context.Context, *Call) (any, error) {
	return func(ctx context.Context, c *Call) (any, error) {
		op, err := c.op(kind, c.Args)
		if err != nil {
			return nil, err
		}
		result, err := c.Write(ctx, op)
		if failed, ok := errors.AsType[*editor.OpError](err); ok {
			err = failed.Err
		}
		return struct {
			Command string `json:"command,omitempty"`
			written
			linkReport
		}{op.Command, summarize(result), c.brokenBy(result).withoutAddresses()}, err
	}
}

type skip struct {
	Op      int    `json:"op"`
	Reason  string `json:"reason"`
	Context string `json:"context"`
	In      string `json:"in,omitempty"`
}

func skipOf(s editor.Skip) skip { return skip{s.Op, s.Reason, s.Context, s.In.String()} }

// skips returns as many of all as fit in b, and at least one.
func skips(all []editor.Skip, b *budget) []skip {
	list := []skip{}
	for i, s := range all {
		if !b.take(s.Context, 70) && i > 0 {
			break
		}
		list = append(list, skipOf(s))
	}
	return list
}

// maxDiff bounds the diff in a result.
const maxDiff = 2000

func edit(ctx context.Context, c *Call) (any, error) {
	var ops []editor.Op
	for i, item := range c.Args.Get("ops").([]any) {
		args := item.(doc.Attrs)
		op, err := c.op(args.String("op"), args)
		if err != nil {
			return nil, &editor.OpError{Index: i, Err: err}
		}
		op.KeepFormatting = true
		ops = append(ops, op)
	}
	result, err := c.Write(ctx, ops...)
	if err != nil {
		return nil, err
	}
	type opResult struct {
		Count  int           `json:"count"`
		Handle editor.Handle `json:"handle,omitempty"`
	}
	reply := struct {
		written
		DryRun       bool             `json:"dry_run,omitempty"`
		Ops          []opResult       `json:"ops"`
		Diff         string           `json:"diff"`
		Skipped      []skip           `json:"skipped"`
		SkippedCount int              `json:"skipped_count,omitempty"`
		Elsewhere    editor.Elsewhere `json:"elsewhere,omitzero"`
		linkReport
	}{written: summarize(result), linkReport: c.brokenBy(result), DryRun: c.Args.Bool("dry_run"), Skipped: skips(result.Skipped, &budget{c.MaxChars() / 3}), SkippedCount: len(result.Skipped)}
	reply.Elsewhere.Add(result.Skipped)
	for _, op := range result.Ops {
		reply.Ops = append(reply.Ops, opResult(op))
	}
	diff := newDiffText(c.MaxChars())
	diff.addAll(result.Diff())
	reply.Diff = diff.String()
	return reply, nil
}

// A diffText is the start of a diff, for a result.
type diffText struct {
	text  strings.Builder
	limit int
}

func newDiffText(maxChars int) *diffText { return &diffText{limit: min(maxDiff, maxChars/3)} }

func (d *diffText) full() bool      { return d.text.Len() > 4*d.limit }
func (d *diffText) add(line string) { d.text.WriteString(doc.Abbreviate(line, 300) + "\n") }
func (d *diffText) String() string  { return tokens.Abbreviate(d.text.String(), d.limit) }

func (d *diffText) addAll(lines iter.Seq[string]) {
	for line := range lines {
		if d.full() {
			break
		}
		d.add(line)
	}
}
