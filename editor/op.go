package editor

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/sanitize"
)

// A Kind says what an [Op] does.
type Kind string

const (
	// Replace puts Content in place of the target, fitting it there. Inline
	// content inherits the marks common to the target. It spends a handle.
	Replace Kind = "replace"
	// Insert puts Content at Position, and never splits the target's block.
	Insert Kind = "insert"
	// Delete removes the target, and any block, item, list or quote left empty.
	Delete Kind = "delete"
	// Move puts the target, exactly as it is, at Position beside To.
	Move Kind = "move"
	// Command runs a toolbar command on the target.
	Command Kind = "command"
	// Set changes Attrs of the image, link, cell or block in or around the target.
	Set Kind = "set"
)

// A Position is one side of a target.
type Position string

const (
	Before Position = "before"
	After  Position = "after"
)

// A Target says where an op acts: at a Handle or at Text, widened to Scope.
// [ScopeDocument] needs neither.
type Target struct {
	Handle Handle
	// Text must match exactly once, literally or in a similar spelling (see
	// [doc.Query]), unless Occurrence or All is set.
	Text       string
	Occurrence int // which match, from 1
	All        bool
	IgnoreCase bool
	Scope      Scope
}

// An Op is one edit. Its Kind says which other fields it takes.
type Op struct {
	Kind     Kind
	Target   Target
	Content  sanitize.Content
	Position Position
	To       Target
	Command  string
	Value    *string // for a command that takes one
	// Attrs may set alt, src, width and height on an image; href on a link; title
	// on either; align on a cell or else a paragraph; and level, language, start
	// and checked on a heading, code block, ordered list and list item.
	Attrs doc.Attrs
}

// A Request is ops to run in order as one transaction, each on the result of
// the last: all of them happen, or none.
type Request struct {
	Ops []Op
	// BaseRevision, if set, must be the current revision. Replacing or deleting
	// the whole document needs it.
	BaseRevision *int
	// DryRun reports what would happen, and changes nothing.
	DryRun bool
	// Tool marks the change's [Origin].
	Tool string
	// Check, if set, sees the result just before it is applied, and stops it by
	// returning an error. It must not call the editor.
	Check func(Result) error
}

// A Result says what a request did.
type Result struct {
	Revision      int
	Ops           []OpResult
	Skipped       []Skip   // occurrences that an op on all of them could not change
	Removed       []string // names of the elements and attributes dropped from the content
	Respelled     bool     // more of the file than the edits had to be written anew
	Before, After *doc.Node
}

// An OpResult says what one op did.
type OpResult struct {
	Count  int    // how many places it changed
	Handle Handle // to what it wrote or moved, at the first place; none in a dry run
}

// A Skip is an occurrence of an op's text that the op could not change.
type Skip struct {
	Op      int    // the op's index
	Reason  string // "alt-text", "title", "preserved-markup", "address", "locked" or "not-applicable"
	Context string
}

// check reports what is wrong with op, whatever the document.
func (op *Op) check() error {
	if !slices.Contains([]Kind{Replace, Insert, Delete, Move, Command, Set}, op.Kind) {
		return errorf(ErrArgument, "there is no op %q", op.Kind)
	}
	for _, field := range []struct {
		name        string
		set, needed bool
	}{
		{"html or markdown", !op.Content.IsZero(), op.Kind == Replace || op.Kind == Insert},
		{"position", op.Position != "", op.Kind == Insert || op.Kind == Move},
		{"to", op.To != Target{}, op.Kind == Move},
		{"command", op.Command != "", op.Kind == Command},
		{"value", op.Value != nil, op.Kind == Command && op.Value != nil},
		{"attrs", op.Attrs.Len() > 0, op.Kind == Set},
	} {
		if field.needed && !field.set {
			return errorf(ErrArgument, "%s needs %s", op.Kind, field.name)
		}
		if field.set && !field.needed {
			return errorf(ErrArgument, "%s takes no %s", op.Kind, field.name)
		}
	}
	if op.Position != "" && op.Position != Before && op.Position != After {
		return errorf(ErrArgument, "position is before or after")
	}
	if op.Kind == Move {
		if op.Target.All || op.To.All {
			return errorf(ErrArgument, "move takes no all")
		}
		if err := op.To.check(); err != nil {
			return err
		}
	}
	return op.Target.check()
}

func (t Target) check() error {
	switch {
	case !slices.Contains([]Scope{"", ScopeText, ScopeBlock, ScopeItem, ScopeRow, ScopeSection, ScopeDocument}, t.Scope):
		return errorf(ErrArgument, "there is no scope %q", t.Scope)
	case t.Handle != "" && t.Text != "":
		return errorf(ErrArgument, "a target is handle or text, not both")
	case t.Handle == "" && t.Text == "" && t.Scope != ScopeDocument:
		return errorf(ErrArgument, "a target needs handle or text, or scope document")
	case t.Text == "" && (t.Occurrence != 0 || t.All || t.IgnoreCase):
		return errorf(ErrArgument, "occurrence, all and ignore_case go with text")
	case t.Occurrence < 0 || t.Occurrence > 0 && t.All:
		return errorf(ErrArgument, "occurrence counts from 1, and does not go with all")
	}
	return nil
}

// removes reports whether op removes what it targets.
func (op *Op) removes() bool { return op.Kind == Replace || op.Kind == Delete }

// Edit runs ops as one [Request].
func (e *Editor) Edit(ops ...Op) (Result, error) { return e.Write(Request{Ops: ops}) }

// Replace puts content in place of what h names, and spends h.
func (e *Editor) Replace(h Handle, content sanitize.Content) error {
	return e.one(Op{Kind: Replace, Target: Target{Handle: h}, Content: content})
}

// Insert puts content before or after what h names.
func (e *Editor) Insert(h Handle, position Position, content sanitize.Content) error {
	return e.one(Op{Kind: Insert, Target: Target{Handle: h}, Position: position, Content: content})
}

// Delete removes what h names.
func (e *Editor) Delete(h Handle) error { return e.one(Op{Kind: Delete, Target: Target{Handle: h}}) }

// Command runs a toolbar command that takes no value on what h names.
func (e *Editor) Command(h Handle, id string) error {
	return e.one(Op{Kind: Command, Target: Target{Handle: h}, Command: id})
}

func (e *Editor) one(op Op) error {
	_, err := e.Edit(op)
	if failed, ok := err.(*OpError); ok {
		return failed.Err
	}
	return err
}
