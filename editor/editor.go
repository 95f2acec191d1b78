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
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/sibling"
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
	// Dialect names the Markdown dialect of a file, such as "mkdocs". If it is
	// empty, the file's extension decides, or else the nearest config file of a site
	// generator above it. An HTML file ignores it.
	Dialect string
	// Toolbar lists, separated by spaces, the commands that agents may use. Nil
	// means [command.DefaultToolbar], and for a file or from [Load] also [command.TableToolbar].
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
	// Handles is how many handles from searches and outlines are kept for each
	// agent; 256 if zero. As many again are kept of those that writes return.
	Handles int
	// History is how many undo events are kept; 200 if zero.
	History int
	// Limits bound the document and all that is written to it.
	Limits limit.Limits
}

// An Editor is a live document, as one agent sees it. It is safe for concurrent use.
type Editor struct {
	*state
	door
	agent string
}

// state is what the views of one document share.
type state struct {
	opts    Options
	engine  *ops.Engine
	format  format.Format
	reading format.Options // how its file is read

	pauseEnd atomic.Pointer[time.Time] // until when agents give way, unless a store keeps that

	mu        sync.Mutex
	doc       *doc.Node
	file      *filestate.State // nil unless the document is a file's
	index     *ops.Index       // of doc or an earlier version; nil until a search needs it
	disk      disk
	replica   *replica // nil unless the document is in a store
	revision  int
	version   int // see [Change.Version]
	readOnly  bool
	view      *sourceView // nil unless source view is open
	selection Selection
	handles   handles
	history   history
	journal   journal
	events    events
	branch    *branch // nil unless it is one
	logs      []*changeLog
	attempt   attempt // the change that is being tried
}

// New returns an editor of d, which must be valid.
func New(d *doc.Node, opts Options) *Editor {
	return newEditor(d, formats.OfSchema(d.Schema()), opts, command.DefaultToolbar)
}

func newEditor(d *doc.Node, f format.Format, opts Options, toolbar string) *Editor {
	opts.Limits = opts.Limits.OrDefault()
	engine := &ops.Engine{Schema: d.Schema(), Traits: f.Traits(), Commands: opts.commands(d.Schema(), toolbar)}
	if opts.Policy != nil {
		engine.Policy, engine.Narrowed = *opts.Policy, true
	}
	engine.Policy.Limits = opts.Limits
	if f.Schema() == d.Schema() {
		vocabulary := f.Vocabulary(opts.Dialect)
		engine.Notation, engine.Boxes = f, vocabulary.Boxes
		if vocabulary.FreeMeta {
			engine.Policy.MetaKeys = []string{"*"}
		}
	}
	s := &state{opts: opts, engine: engine, format: f, doc: d, readOnly: opts.ReadOnly, handles: newHandles(opts.Handles)}
	s.revision, s.version = newLife()
	s.history.depth = cmp.Or(opts.History, 200)
	return s.as("")
}

// newLife returns the first revision and version of a document. They are random, so that
// a number from before a restart is not taken for a current one, and far from 0, where a
// client that was told none starts. A revision must be hit exactly, and like a file's it
// fits 32 bits. Any of the last thousands of versions is of use to a client, so those have more.
func newLife() (revision, version int) {
	const revisions, versions = 1 << 29, min(1<<43, math.MaxInt/4)
	return revisions + rand.IntN(revisions), versions + rand.IntN(versions)
}

// commands returns those that opts offers and schema can store the result of. toolbar
// is the default.
func (opts Options) commands(schema *doc.Schema, toolbar string) []command.Command {
	registry := command.Default()
	if opts.Commands != nil {
		registry = *opts.Commands
	}
	if opts.Toolbar != nil {
		toolbar = *opts.Toolbar
	}
	offered := strings.Fields(toolbar)
	var commands []command.Command
	for _, c := range registry.All() {
		if slices.Contains(offered, c.ID) && (c.Available == nil || c.Available(schema)) {
			commands = append(commands, c)
		}
	}
	return commands
}

// As returns the same live document as the named agent sees it. What one agent
// writes counts, for another's handles, as someone else's change. An editor
// starts as "agent", which is also what the empty name means.
func (e *Editor) As(agent string) *Editor { return e.as(agent) }

func (s *state) as(agent string) *Editor {
	e := &Editor{state: s, agent: cmp.Or(agent, "agent")}
	e.door = sibling.To(internals{e})
	return e
}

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
func (e *Editor) Schema() *doc.Schema { return e.engine.Schema }

// Policy returns the policy that writes are held to, with the editor's limits.
func (e *Editor) Policy() sanitize.Policy { return e.engine.Policy }

// Commands returns the toolbar's commands that the schema can store the result
// of, in the registry's order.
func (e *Editor) Commands() []command.Command { return slices.Clone(e.engine.Commands) }

// Doc returns the document as it is now.
func (e *Editor) Doc() *doc.Node {
	d, _ := e.Snapshot()
	return d
}

// Revision returns a number that goes up by one with each change. It tells versions
// apart across runs too: for a file it starts from a hash of the bytes, for a stored
// document it goes on where it was, and otherwise it starts at random.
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
	if err := checkRange(e.doc, s.span()); err != nil {
		return err
	}
	e.selection = s
	return nil
}

func (s Selection) span() mapping.Range {
	return mapping.Range{From: min(s.Anchor, s.Head), To: max(s.Anchor, s.Head)}
}

// checkRange fails unless both ends of r are positions in d.
func checkRange(d *doc.Node, r mapping.Range) error {
	_, err := d.Resolve(r.From)
	if err == nil {
		_, err = d.Resolve(r.To)
	}
	return err
}
