// Package editor holds one live document that a person and agents edit together.
//
// An agent finds text and gets a [Handle] that follows later edits. A write
// through it lands where it was aimed or not at all. Every guard is here, so a
// Go caller is as safe as an agent that uses package tools.
//
// The person's side is [Editor.Apply], undo, the selection, read-only and source
// view. The agent's side is [Editor.Search], [Editor.Outline], [Editor.Write] and
// their shorthands.
package editor

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform/command"
)

// Options configures an editor. The zero Options are the defaults.
type Options struct {
	// ID names the editor to agents. For a file it defaults to the file's name.
	ID string
	// Label is a title for people, or nil.
	Label *string
	// Toolbar lists, separated by spaces, the commands that agents may use. Nil
	// means [command.DefaultToolbar], and for a file also [command.TableToolbar].
	Toolbar *string
	// Commands is where the toolbar's commands come from; nil for [command.Default].
	Commands *command.Registry
	// Policy narrows what agents may write; nil for the default. Its Limits are
	// not used.
	Policy *sanitize.Policy
	// Filter, if set, sees each change last of all, and refuses it by returning
	// false or panicking. It must not call the editor.
	Filter func(Change) bool
	// ReadOnly is the first value for [Editor.SetReadOnly].
	ReadOnly bool
	// AutoSave makes each change to a file fail unless it is saved first.
	AutoSave bool
	// Handles is how many handles from searches and outlines are kept; 256 if
	// zero. As many again are kept of those that writes return.
	Handles int
	// History is how many undo events are kept; 200 if zero.
	History int
	// Limits bound the document and all that is written to it.
	Limits limit.Limits
}

// An Editor is a live document, as one agent sees it. It is safe for concurrent use.
type Editor struct {
	*state
	agent string
}

// state is what the views of one document share.
type state struct {
	opts     Options
	policy   sanitize.Policy
	commands []command.Command
	schema   *doc.Schema
	file     *file // nil unless the document is a file's

	mu        sync.Mutex
	doc       *doc.Node
	stored    stored
	revision  int
	readOnly  bool
	view      *sourceView // nil unless source view is open
	selection Selection
	handles   handles
	history   history
	journal   journal
	events    events
}

// New returns an editor of d, which must be valid.
func New(d *doc.Node, opts Options) *Editor {
	return newEditor(d, opts, command.DefaultToolbar)
}

func newEditor(d *doc.Node, opts Options, toolbar string) *Editor {
	opts.Limits = opts.Limits.OrDefault()
	s := &state{opts: opts, schema: d.Schema(), doc: d, readOnly: opts.ReadOnly, handles: newHandles(opts.Handles)}
	s.history.depth = cmp.Or(opts.History, 200)
	if opts.Policy != nil {
		s.policy = *opts.Policy
	}
	s.policy.Limits = opts.Limits
	registry := command.Default()
	if opts.Commands != nil {
		registry = *opts.Commands
	}
	if opts.Toolbar != nil {
		toolbar = *opts.Toolbar
	}
	offered := strings.Fields(toolbar)
	for _, c := range registry.All() {
		if slices.Contains(offered, c.ID) && (c.Available == nil || c.Available(s.schema)) {
			s.commands = append(s.commands, c)
		}
	}
	return &Editor{s, "agent"}
}

// As returns the same live document as the named agent sees it. What one agent
// writes counts, for another's handles, as someone else's change. An editor
// starts as "agent", which is also what the empty name means.
func (e *Editor) As(agent string) *Editor { return &Editor{e.state, cmp.Or(agent, "agent")} }

// ID returns [Options.ID].
func (e *Editor) ID() string { return e.opts.ID }

// Label returns [Options.Label], and whether it is set.
func (e *Editor) Label() (string, bool) {
	if e.opts.Label == nil {
		return "", false
	}
	return *e.opts.Label, true
}

// Schema returns the schema of the document.
func (e *Editor) Schema() *doc.Schema { return e.schema }

// Policy returns the policy that writes are held to, with the editor's limits.
func (e *Editor) Policy() sanitize.Policy { return e.policy }

// Commands returns the toolbar's commands that the schema can store the result
// of, in the registry's order.
func (e *Editor) Commands() []command.Command { return slices.Clone(e.commands) }

// Doc returns the document as it is now.
func (e *Editor) Doc() *doc.Node {
	d, _ := e.Snapshot()
	return d
}

// Revision returns a number that goes up by one with each change. For a file it
// starts from a hash of the bytes, so it also tells versions apart across runs.
func (e *Editor) Revision() int {
	_, revision := e.Snapshot()
	return revision
}

// Snapshot returns the document together with its revision.
func (e *Editor) Snapshot() (*doc.Node, int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.doc, e.revision
}

// ReadOnly reports whether agents' writes are refused.
func (e *Editor) ReadOnly() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.readOnly
}

// SetReadOnly refuses agents' writes, or allows them again.
func (e *Editor) SetReadOnly(on bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.readOnly = on
}

// A Selection is the author's. Head is the end that moves.
type Selection struct {
	Anchor, Head int
}

// Selection returns the author's selection, which follows every change.
func (e *Editor) Selection() Selection {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.selection
}

// Select sets the author's selection.
func (e *Editor) Select(s Selection) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if _, err := resolve(e.doc, s.span()); err != nil {
		return err
	}
	e.selection = s
	return nil
}

func (s Selection) span() mapping.Range {
	return mapping.Range{From: min(s.Anchor, s.Head), To: max(s.Anchor, s.Head)}
}
