package tools

// This file has the writes that concern more than one file. Each is worked out on drafts
// (internal/joint), and then shown, proposed or committed as a whole.

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/links"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/internal/sibling"
)

// withFiles returns entries with what a library of files adds to them.
func withFiles(entries []entry) []entry {
	entries = slices.Clone(entries)
	updateLinks := Flag("update_links", "Mend links to what is renamed or moved.")
	e := &entries[slices.IndexFunc(entries, func(e entry) bool { return e.Name == "edit" })]
	e.Input = e.Input.CloneSchemas()
	e.Input.Required = []string{"ops"}
	addField(e.Input, Text("under", `In place of id: a folder, "." or a glob. All its files change, or none.`))
	addField(e.Input, updateLinks)
	op := e.Input.Properties["ops"].Items
	addField(op.Properties["to"], Text("id", "Another file."))
	e.Run = editFiles
	*e = compile(e.Definition)
	e.own = true

	content := []Field{EditorID(), Text("markdown", "Its content."), Text("html", "Or as HTML.")}
	for _, name := range []string{"plain", "meta"} {
		if schema := op.Properties[name]; schema != nil {
			field := Field{Name: name, Schema: schema.CloneSchemas()}
			field.Schema.Description = "As in edit."
			content = append(content, field)
		}
	}
	create := declaration{"create_file", "Create a file", "Make a new document. Never overwrites.",
		Annotations{Consequential: true, Additive: true, UntrustedContent: true}, Object(content...), createFile}.compile()
	create.unbound = true
	move := declaration{"move_file", "Move a file", "Rename or move a document. Never overwrites.",
		Annotations{Consequential: true, UntrustedContent: true}, Object(EditorID(), Text("to", "Its new id.").Needed(), updateLinks), moveFile}.compile()
	return append(entries, create, move)
}

// filesGuide returns the section of the guide for a library of files.
func (s *Set) filesGuide() string {
	if s.files == nil {
		return ""
	}
	return folderGuide
}

//go:embed guide_files.md
var folderGuide string

// A work is one try at a write to several files.
type work struct {
	*Call
	tx      *joint.Tx
	origin  editor.Origin
	results map[*joint.Part]editor.Result // of the ops, for each file that they ran in
	counts  []int                         // for each op
	sources map[*joint.Part][]*joint.Part // from which content was moved to each
	links   links.Outcome
}

// forFile returns a copy of c for use on another goroutine.
func (c *Call) forFile() *Call {
	return &Call{Set: c.Set, Tool: c.Tool, Args: c.Args, ctx: c.ctx, tool: c.tool}
}

// opener returns the way to the library's files, for a call that asks the gate itself.
func (c *Call) opener() joint.Opener {
	return func(id string) (*editor.Editor, func(), error) {
		if c.Set.Editor(id) != nil {
			return nil, nil, Errorf(InvalidArgument, "%s is not a file of the folder", quote(id))
		}
		return c.forFile().open(id)
	}
}

// mayRead reports whether the gate lets the agent read a file.
func (c *Call) mayRead(id string) bool {
	return c.forFile().allows(&entry{Definition: Definition{Annotations: Annotations{ReadOnly: true}}, name: c.Set.opts.Prefix + "get_document"}, id)
}

// transact calls plan to fill a transaction, and then carries that out as the options
// say. It starts again whenever a file changes in between.
func (c *Call) transact(plan func(*work) error) (reply any, err error) {
	c.ctx = c.Set.files.Passing(c.ctx)
	if c.document != nil && c.Set.opts.Proposals && c.document.Draft(c.Set.agent) != nil {
		return nil, Errorf(Refused, "%s has a draft, which this would not be part of; submit or discard that first", quote(c.id))
	}
	c.document = nil // so the reply tells of no draft
	var approved review.Diff
	for {
		var shown review.Diff
		err := safefile.Retry(c.ctx, func() error {
			w := &work{Call: c, tx: joint.Begin(c.Set.files, c.opener()),
				origin:  editor.Origin{Agent: c.Set.agent, Author: c.Set.opts.Author, Via: c.tool.name},
				results: map[*joint.Part]editor.Result{}, sources: map[*joint.Part][]*joint.Part{}}
			defer w.tx.Close()
			if err := w.plan(plan); err != nil {
				return err
			}
			if shown = w.toApprove(); shown != nil && !reflect.DeepEqual(shown, approved) {
				return nil
			}
			shown = nil
			reply, err = w.carryOut()
			return err
		})
		switch {
		case approved != nil && (shown != nil || err != nil && !errors.Is(err, editor.ErrRefused)):
			return nil, editor.ErrTargetChanged
		case shown == nil:
			return reply, err
		}
		ask := review.Ask{Tool: c.tool.name, Document: c.ID + c.Args.String("under"), Diff: shown}
		if err := c.Set.opts.Approvals.Ask(c.ctx, ask); err != nil {
			return nil, err
		}
		approved = shown
	}
}

// plan fills the transaction, sees to the links, and asks the gate about each file that would change.
func (w *work) plan(fill func(*work) error) error {
	if err := fill(w); err != nil {
		return err
	}
	if err := w.followLinks(); err != nil {
		return err
	}
	for _, p := range w.tx.Changed() {
		if !w.allows(w.tool, p.ID) {
			return Errorf(Refused, "the host does not permit %s in %s, so no file was changed", w.tool.name, quote(p.ID))
		}
		if p.Live.ReadOnly() {
			return inFile(p.ID, editor.ErrReadOnly)
		}
	}
	return nil
}

// toApprove returns what the owner must allow first, or nil.
func (w *work) toApprove() review.Diff {
	opts := w.Set.opts
	if opts.Approvals == nil || opts.Proposals || w.Args.Bool("dry_run") {
		return nil
	}
	return sibling.Of(opts.Approvals).Show(w.tx, w.tool.name)
}

func (w *work) carryOut() (any, error) {
	opts, parts := w.Set.opts, w.tx.Changed()
	var staged any
	var err error
	switch {
	case len(parts) == 0 || w.Args.Bool("dry_run"):
	case opts.Proposals:
		staged, err = w.propose()
	case opts.Review != nil:
		err = sibling.Of(opts.Review).Commit(w.ctx, w.tx, w.origin)
	default:
		err = w.tx.Commit(w.ctx, nil)
	}
	if err != nil {
		return nil, err
	}
	joint.Tell(w.ctx, parts)
	return joinObjects(w.reply(parts), staged), nil
}

func (w *work) propose() (any, error) {
	id, err := sibling.Of(w.Set.opts.Review).Propose(w.ctx, w.tx, w.Set.opts.Author)
	next := fmt.Sprintf("No file has changed. This is already submitted, as proposal F%d, which the owner accepts or rejects as a whole.", id)
	return folderProposal{id, "pending", next}, err
}

type folderProposal struct {
	Proposal int    `json:"proposal"`
	State    string `json:"state"`
	Next     string `json:"next"`
}

// submitFolderProposal gives its summary to the latest proposal for several files that has c's
// among them. It returns nil if there is none.
func (c *Call) submitFolderProposal(ctx context.Context) (any, error) {
	if c.Set.files == nil {
		return nil, nil
	}
	desk := sibling.Of(c.Set.opts.Review)
	all, err := desk.Proposals(c.id)
	for _, p := range slices.Backward(all) {
		if p.Author == c.Set.opts.Author && slices.Contains(p.Files, c.id) {
			return folderProposal{p.ID, "pending", "The owner now accepts or rejects it."}, desk.Summarize(ctx, p, c.Args.String("summary"))
		}
	}
	return nil, err
}

// inFile returns err, if any, with the file that it is about.
func inFile(id string, err error) error {
	if err == nil {
		return nil
	}
	return &fileError{id, err}
}

type fileError struct {
	id  string
	err error
}

func (e *fileError) Error() string { return fmt.Sprintf("%s: %v", e.id, e.err) }
func (e *fileError) Unwrap() error { return e.err }

type changedFile struct {
	ID       string `json:"id"`
	Revision int    `json:"revision"`
	Count    int    `json:"count,omitempty"`
	From     string `json:"from,omitempty"`
	Created  bool   `json:"created,omitempty"`
}

type fileSkip struct {
	ID string `json:"id"`
	skip
}

type opCount struct {
	Count int `json:"count"`
}

type filesReply struct {
	DryRun       bool             `json:"dry_run,omitempty"`
	Revision     int              `json:"revision,omitempty"`
	Ops          []opCount        `json:"ops,omitempty"`
	Files        []changedFile    `json:"files"`
	FileCount    int              `json:"file_count"`
	Diff         string           `json:"diff"`
	Removed      []string         `json:"removed"`
	Respelled    bool             `json:"respelled,omitempty"`
	Skipped      []fileSkip       `json:"skipped"`
	SkippedCount int              `json:"skipped_count,omitempty"`
	Elsewhere    editor.Elsewhere `json:"elsewhere,omitzero"`
	linkReport
}

// reply says what the transaction does, in as much detail as fits.
func (w *work) reply(parts []*joint.Part) filesReply {
	r := filesReply{DryRun: w.Args.Bool("dry_run"), Files: []changedFile{}, Skipped: []fileSkip{}, linkReport: w.reportLinks(w.links)}
	for _, n := range w.counts {
		r.Ops = append(r.Ops, opCount{n})
	}
	if p := w.tx.Part(w.id); p != nil && !p.Removed {
		r.Revision = p.Live.Revision()
	}
	room, diff := &budget{w.MaxChars() / 6}, newDiffText(w.MaxChars())
	for _, p := range parts {
		if p.Removed {
			continue
		}
		file := changedFile{ID: p.ID, Revision: p.Live.Revision(), Created: p.Created && p.From == nil}
		if p.From != nil {
			file.From = p.From.ID
		}
		if p.Created {
			file.Revision = sibling.Of(p.Draft).RevisionOnOpening()
			r.Revision = file.Revision
		}
		for _, op := range w.results[p].Ops {
			file.Count += op.Count
		}
		if r.FileCount++; room.take(file.ID+file.From, 45) {
			r.Files = append(r.Files, file)
		}
		if !file.Created && !diff.full() {
			diff.add("@@ " + p.ID)
			diff.addAll(sibling.Of(p.Draft).Changes().Diff())
		}
	}
	r.Diff = diff.String()
	w.addCaveats(&r)
	return r
}

// addCaveats says where the ops did less or more than was asked.
func (w *work) addCaveats(r *filesReply) {
	var all editor.Result
	room := &budget{w.MaxChars() / 5}
	for _, p := range sortedParts(w.results) {
		result := w.results[p]
		all.Removed, all.Respelled = append(all.Removed, result.Removed...), all.Respelled || result.Respelled
		r.Elsewhere.Add(result.Skipped)
		for _, s := range result.Skipped {
			if r.SkippedCount++; room.take(p.ID+s.Context, 90) {
				r.Skipped = append(r.Skipped, fileSkip{p.ID, skipOf(s)})
			}
		}
	}
	slices.Sort(all.Removed)
	all.Removed = slices.Compact(all.Removed)
	r.Removed, r.Respelled = summarize(all).Removed, all.Respelled
}

func sortedParts(results map[*joint.Part]editor.Result) (parts []*joint.Part) {
	for p := range results {
		parts = append(parts, p)
	}
	slices.SortFunc(parts, func(a, b *joint.Part) int { return strings.Compare(a.ID, b.ID) })
	return parts
}

// write runs ops in the draft of p.
func (w *work) write(p *joint.Part, ops []editor.Op, baseRevision *int) (editor.Result, error) {
	return p.Draft.Write(editor.Request{Ops: ops, BaseRevision: baseRevision, Tool: w.origin.Via, Author: w.origin.Author})
}

// opIn translates the arguments of an op for the file of p.
func (c *Call) opIn(p *joint.Part, args doc.Attrs) (editor.Op, error) {
	in := c.forFile()
	in.Editor = p.Draft
	op, err := in.op(args.String("op"), args)
	op.KeepFormatting = true
	return op, err
}

// emptyPage is what a new HTML file starts as if it needs a head. Otherwise it has only its content.
const emptyPage = `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<title></title>
</head>
<body>
<p></p>
</body>
</html>
`

// rewrite makes data, which must be safe, the content of the draft of p.
func (w *work) rewrite(p *joint.Part, data []byte) error {
	return sibling.Of(p.Draft).Rewrite(w.origin, func(filestate.Version) (filestate.Version, error) {
		return filestate.Version{Bytes: data}, nil
	})
}

func createFile(_ context.Context, c *Call) (any, error) {
	c.id = c.ID
	whole := doc.Attrs{}.With("scope", "document")
	var steps []doc.Attrs
	content := whole.With("op", "replace")
	for name, value := range c.Args.All() {
		if name != "id" && name != "meta" {
			content = content.With(name, value)
			steps = []doc.Attrs{content}
		}
	}
	if meta := c.Args.Object("meta"); meta.Len() > 0 {
		steps = append(steps, whole.With("op", "set").With("meta", meta))
	}
	if steps == nil {
		return nil, Errorf(InvalidArgument, "a new file needs content or meta")
	}
	return c.transact(func(w *work) error {
		p, err := w.tx.Create(c.ID, c.Set.agent)
		if err != nil {
			return err
		}
		if editor.FileFormat(c.ID) == editor.HTML && c.Args.Object("meta").Len() > 0 {
			if err := w.rewrite(p, []byte(emptyPage)); err != nil {
				return err
			}
		}
		var ops []editor.Op
		for _, args := range steps {
			op, err := c.opIn(p, args)
			if err != nil {
				return err
			}
			ops = append(ops, op)
		}
		w.results[p], err = w.write(p, ops, new(p.Draft.Revision()))
		if failed, ok := errors.AsType[*editor.OpError](err); ok {
			return failed.Err
		}
		return err
	})
}

func moveFile(_ context.Context, c *Call) (any, error) {
	to := c.Set.canonical(c.Args.String("to"))
	if err := c.permit(to); err != nil {
		return nil, err
	}
	return c.transact(func(w *work) error {
		from, err := w.tx.Edit(c.id)
		if err != nil {
			return err
		}
		if from.ID != c.id {
			return Errorf(Refused, "%s is a symbolic link, and only files are moved", quote(c.id))
		}
		p, err := w.tx.Move(from, to, c.Set.agent)
		if err == nil && p.Draft.Dialect() != from.Draft.Dialect() {
			return Errorf(Refused, "%s would be read in another dialect, where the same text may run as code", quote(to))
		}
		return err
	})
}
