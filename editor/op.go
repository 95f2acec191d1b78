package editor

import (
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/sanitize"
)

// An Op is one edit. Its Kind says which other fields it takes:
//
//	Op{Kind: Replace, Target: t, Content: c}
//	Op{Kind: Insert, Target: t, Position: After, Content: c}
//	Op{Kind: Delete, Target: t}
//	Op{Kind: Move, Target: t, To: other, Position: Before}
//	Op{Kind: Command, Target: t, Command: "link", Value: new("/terms")}
//	Op{Kind: Set, Target: t, Attrs: attrs}
//	Op{Kind: Set, Target: Target{Scope: ScopeDocument}, Meta: meta}
//
// Plain is literal text, in place of Content; words that stay keep their formatting.
//
// Attrs may set alt, src, width and height on an image; href on a link; title on
// either; align on a cell or else a paragraph; and level, language, start and checked
// on a heading, code block, ordered list and list item; and kind on an alert or admonition.
//
// Meta sets, adds or (for nil) removes descriptive keys of front matter, or a page's title
// and description.
type Op = ops.Op

// A Kind says what an [Op] does.
type Kind = ops.Kind

const (
	// Replace puts Content in place of the target, fitting it there. Inline
	// content inherits the marks common to the target. It spends a handle.
	Replace = ops.Replace
	// Insert puts Content at Position, and never splits the target's block.
	Insert = ops.Insert
	// Delete removes the target, and any block, item, list or quote left empty.
	Delete = ops.Delete
	// Move puts the target, exactly as it is, at Position beside To.
	Move = ops.Move
	// Command runs a toolbar command on the target.
	Command = ops.Command
	// Set changes Attrs of the image, link, cell or block in or around the target.
	Set = ops.Set
)

// A Target says where an op acts: at a Handle or at Text, widened to Scope.
//
//	Target{Handle: h, Scope: ScopeBlock}
//	Target{Text: "30 days", Occurrence: 2}
//	Target{Text: "acme", All: true, IgnoreCase: true}
//	Target{Text: "Acme", All: true, In: InText | InFields}
//	Target{Text: `v1\.(\d+)`, Regex: true}
//	Target{Scope: ScopeDocument}
//
// Text must match exactly once, literally or in a similar spelling, unless Occurrence
// or All is set. Occurrence counts from 1, first through the text and then through fields
// and addresses. Regex makes Text an RE2 pattern, whose groups are "$1" and "${name}" in Plain.
type Target = ops.Target

// An In is a set of the parts of a document in which to look for text. The zero In means [InText].
type In = ops.In

const (
	InText      = ops.InText      // what a reader sees in the body
	InFields    = ops.InFields    // prose outside the body: descriptive front matter, a page's title, alt text and the like
	InAddresses = ops.InAddresses // of links, images, link definitions and wikilinks
)

// A Position is one side of a target.
type Position = ops.Position

const (
	Before = ops.Before
	After  = ops.After
)

// A Scope widens a target to what encloses it.
type Scope = ops.Scope

const (
	ScopeText     = ops.ScopeText     // the target itself; also the zero Scope
	ScopeBlock    = ops.ScopeBlock    // the paragraph, heading or other textblock
	ScopeItem     = ops.ScopeItem     // the innermost list item
	ScopeRow      = ops.ScopeRow      // the innermost table row
	ScopeSection  = ops.ScopeSection  // from a heading up to the next of its level or higher
	ScopeDocument = ops.ScopeDocument // everything
)

// A Skip is an occurrence of an op's text that the op could not change. It has the
// index of the Op, the Context of the occurrence, and the In that would reach it, if any,
// and a Reason: "text", "alt-text", "title", "field", "address", "preserved-markup", "locked"
// or "not-applicable".
type Skip = ops.Skip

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
