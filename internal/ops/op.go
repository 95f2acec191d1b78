package ops

import (
	"cmp"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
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
	Handle mapping.Handle
	// Text must match exactly once, literally or in a similar spelling (see
	// [doc.Query]), unless Occurrence or All is set.
	Text       string
	Occurrence int // which match, from 1
	All        bool
	IgnoreCase bool
	// Regex makes Text an RE2 pattern.
	Regex bool
	In    In // where Text is looked for
	Scope Scope
}

// An Op is one edit. Its Kind says which other fields it takes.
type Op struct {
	Kind    Kind
	Target  Target
	Content sanitize.Content
	// Plain is literal text, in place of Content. Words that stay keep their formatting.
	// With a pattern, "$1" and "${name}" stand for its groups, and "$$" for a dollar sign.
	Plain    string
	Position Position
	To       Target
	Command  string
	Value    *string // for a command that takes one
	// Attrs may set alt, src, width and height on an image; href on a link; title
	// on either; align on a cell or else a paragraph; and level, language, start
	// and checked on a heading, code block, ordered list and list item; and kind on an
	// alert or admonition.
	Attrs doc.Attrs
	// Meta makes a Set with [ScopeDocument] set, add or (for nil) remove keys of front
	// matter, or a page's title and description. A value that is a [doc.Attrs] changes the
	// items of a list, with the keys "rename", "remove" and "add".
	Meta doc.Attrs
	// KeepFormatting makes a Replace with bare text leave the words that stay as they
	// are, with their formatting and the footnote marks among them.
	KeepFormatting bool
}

// A Skip is an occurrence of an op's text that the op could not change.
type Skip struct {
	Op      int    // the op's index
	Reason  string // "text", "alt-text", "title", "field", "address", "preserved-markup", "locked" or "not-applicable"
	Context string
	In      In // the part that would reach it, or 0
}

// check reports what is wrong with op, whatever the document.
func (op *Op) check() error {
	if !slices.Contains([]Kind{Replace, Insert, Delete, Move, Command, Set}, op.Kind) {
		return Errorf(ErrArgument, "there is no op %q", op.Kind)
	}
	for _, field := range []struct {
		name        string
		set, needed bool
	}{
		{"plain, html or markdown", !op.Content.IsZero() || op.Plain != "", op.Kind == Replace || op.Kind == Insert},
		{"position", op.Position != "", op.Kind == Insert || op.Kind == Move},
		{"to", op.To != Target{}, op.Kind == Move},
		{"command", op.Command != "", op.Kind == Command},
		{"value", op.Value != nil, op.Kind == Command && op.Value != nil},
		{"attrs or meta", op.Attrs.Len()+op.Meta.Len() > 0, op.Kind == Set},
	} {
		if field.needed && !field.set {
			return Errorf(ErrArgument, "%s needs %s", op.Kind, field.name)
		}
		if field.set && !field.needed {
			return Errorf(ErrArgument, "%s takes no %s", op.Kind, field.name)
		}
	}
	switch {
	case op.Plain != "" && !op.Content.IsZero():
		return Errorf(ErrArgument, "give one of plain, html and markdown")
	case op.Meta.Len() > 0 && (op.Target != Target{Scope: ScopeDocument} || op.Attrs.Len() > 0):
		return Errorf(ErrArgument, "meta takes scope document, and no text, handle or attrs")
	}
	if op.Position != "" && op.Position != Before && op.Position != After {
		return Errorf(ErrArgument, "position is before or after")
	}
	if op.Kind == Move {
		if op.Target.All || op.To.All {
			return Errorf(ErrArgument, "move takes no all")
		}
		if err := op.To.Check(); err != nil {
			return err
		}
	}
	return cmp.Or(op.Target.Check(), op.checkIn(), op.checkGroups())
}

// Check reports what is wrong with t, whatever the document.
func (t Target) Check() error {
	switch {
	case !slices.Contains([]Scope{"", ScopeText, ScopeBlock, ScopeItem, ScopeRow, ScopeSection, ScopeDocument}, t.Scope):
		return Errorf(ErrArgument, "there is no scope %q", t.Scope)
	case t.Handle != "" && t.Text != "":
		return Errorf(ErrArgument, "a target is handle or text, not both")
	case t.Handle == "" && t.Text == "" && t.Scope != ScopeDocument:
		return Errorf(ErrArgument, "a target needs handle or text, or scope document")
	case t.Text == "" && (t.Occurrence != 0 || t.All || t.IgnoreCase || t.Regex || t.In > InText):
		return Errorf(ErrArgument, "occurrence, all, ignore_case, regex and in go with text")
	case t.Occurrence < 0 || t.Occurrence > 0 && t.All:
		return Errorf(ErrArgument, "occurrence counts from 1, and does not go with all")
	}
	_, err := t.Query()
	return err
}

// removes reports whether op removes what it targets.
func (op *Op) removes() bool { return op.Kind == Replace || op.Kind == Delete }

// discards reports whether op removes content, so that it must not run where
// someone else has changed that.
func (op *Op) discards() bool {
	return op.removes() || op.Command == "deleteRow" || op.Command == "deleteColumn"
}
