package markdown

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// A save writes the edited document from top to bottom, line by line. The matching
// (match.go) says which old block each node comes from, its base. Say that the last
// paragraph is moved into the item, and a word in the item is changed:
//
//	before                after                 how
//	# Jobs                # Jobs                unchanged: its lines are copied
//	                                            the old gap between two blocks (seam.go)
//	*  Dig the __bed__    *  Dig the __plot__   the base's marker (list.go); spelled against
//	                                            the base's source (leaf.go, spell.go)
//	Then rest.               Then rest.         copied, behind its new prefixes (prefix.go)
//
// What has no base follows the file's habits (habits.go). The result is parsed again,
// and if it does not read back right, the writer runs again with more [care].

// A writer writes one document.
type writer struct {
	*tree
	habits     habits
	matching   *matching
	verbatim   verbatim
	cares      map[*doc.Node]care // by top-level block
	reader     *inlineReader
	lossy      bool // formatting that has no spelling is dropped
	exactLinks bool // the content was read from Markdown, so a URL that is no link was kept from being one

	out       []byte
	frames    []frame
	lead      string // a task box or callout marker that the next line starts with
	care      care
	lastItem  marker             // of the list that has just ended
	inherited map[*doc.Node]bool // block suffixes that have been written
	respelled bool
	err       error
}

// A care is how far a writer goes beyond the edit to have it read back right.
type care uint8

const (
	exact   care = iota
	careful      // blank lines around what has changed, and moved blocks laid out anew
	afresh       // all containers around what has changed laid out anew
)

// unlimited is for reading back what has just been written.
var unlimited = limit.Limits{MarkdownNesting: 1 << 16, TableCells: 1 << 30, LinkDefinitions: 1 << 30}

func newWriter(t *tree, h habits, m *matching, b *budget) *writer {
	return &writer{tree: t, habits: h, matching: m, reader: newInlineReader(t.environment, b), inherited: map[*doc.Node]bool{}}
}

// fail records why n cannot be written.
func (w *writer) fail(n *doc.Node, err error) {
	if w.err == nil && err != nil {
		w.err = fmt.Errorf("%s: %w", describe(n), err)
	}
}

// describe names n for an error message.
func describe(n *doc.Node) string { return fmt.Sprintf("the %s %.40q", n.Type().Name(), gist(n)) }

// ownLink reports whether the old file has a link to href, spelled just so.
func (w *writer) ownLink(href string) bool {
	w.reader.budget.spend(len(w.text)/16, 1)
	return strings.Contains(w.text, "]("+href+")") || strings.Contains(w.text, "]("+href+` "`)
}

// document returns the file that holds root.
func (w *writer) document(root *doc.Node) (_ string, err error) {
	defer catch(&err)
	w.out = make([]byte, 0, len(w.raw)+256)
	w.container(frame{node: root, base: w.root}, "")
	if w.unended {
		w.out = bytes.TrimSuffix(bytes.TrimSuffix(w.out, []byte("\n")), []byte("\r"))
	}
	if strings.HasPrefix(w.original, bom) {
		return bom + string(w.out), w.err
	}
	return string(w.out), w.err
}

// siblings writes blocks in the innermost frame.
func (w *writer) siblings(kids []child) {
	for i, kid := range kids {
		if len(w.frames) == 1 {
			w.care = w.cares[kid.Node]
		}
		if i > 0 {
			w.seam(kids[i-1], kid)
		}
		var next child
		if i+1 < len(kids) {
			next = kids[i+1]
		}
		w.block(kid, kids[:i], next)
	}
}

// block writes c, which follows the siblings before.
func (w *writer) block(c child, before []child, next child) {
	if w.losesCallout(c) || w.shifts(c) {
		w.respelled = true
	}
	if w.copyWritten(c) {
		return
	}
	defer w.fillIn(len(w.out))
	first := len(before) == 0 && w.stretchOf(w.top().base).above == 0
	if c.Role() != doc.HorizontalRule && w.copies(c, first) {
		w.copyLines(c.base.parent, c.base.first, c.base.last+1)
		if isList(c.Node) {
			w.lastItem = w.markerOf(c.base.kids[len(c.base.kids)-1])
		}
		return
	}
	if w.care == afresh && !isLeaf(c.Node) {
		c.base = nil
	}
	switch doc.Role(c.Type().Name()) { // a type that has a role is named after it
	case doc.Paragraph, doc.Heading:
		w.paragraphOrHeading(c, first)
	case doc.CodeBlock:
		w.code(c, before)
	case doc.HorizontalRule:
		w.rule(c)
	case doc.BulletList, doc.OrderedList:
		w.list(c, before, next)
	case doc.Table:
		w.table(c)
	case doc.Blockquote:
		w.blockquote(c)
	case footnote:
		w.footnote(c)
	case container, activeContainer:
		w.extensionContainer(c)
	case definitionList:
		w.definitionList(c)
	case term:
		w.term(c)
	case rawHTML:
		w.rawHTML(c)
	default:
		w.kept(c)
	}
}

// losesCallout reports whether c has left a callout whose quote, and so whose marker, is gone.
func (w *writer) losesCallout(c child) bool {
	if c.base == nil || c.base.parent.node.Attrs().String("callout") == "" {
		return false
	}
	return w.matching.Gone(c.base.parent.node) && w.top().base != c.base.parent
}

// shifts reports whether c, an indented block, comes to follow its container's marker, so
// that all its lines move left.
func (w *writer) shifts(c child) bool {
	return w.inPlace(c.base) && c.base.index > 0 && w.dedents(c) && w.indent(c.base) > 0
}

// dedents reports whether the base of c gives up its own indentation.
func (w *writer) dedents(c child) bool {
	b, holder := c.base, w.holder()
	if b.form == indented {
		return false
	}
	hadThatMarker := b.parent == holder.base && b.first == holder.base.first
	gainsMarker := w.afterMarker() && !hadThatMarker
	leavesIndentedBody := b.parent != w.top().base && b.parent.width > 0
	return w.care == afresh || gainsMarker || leavesIndentedBody
}

// copies reports whether c, which may be the first in its container, can be written as
// the lines that it had.
func (w *writer) copies(c child, first bool) bool {
	b := c.base
	switch {
	case !c.unchanged():
		return false
	case b.form == unclosed && (!c.last || w.care > exact):
		return false // it needs a closing fence now
	case c.Role() == doc.Paragraph && w.mayReadAsLead(b, first):
		return false
	case w.care > exact && (!w.inPlace(b) || c.Role() == doc.CodeBlock):
		return false
	case w.inPlace(b) && !w.afterMarker():
		return true
	}
	return !w.dedents(c) || w.indent(b) == 0
}

// mayReadAsLead reports whether a task box or callout marker is at stake for the paragraph
// b: one stands or stood before it, or it comes to be first, where it could be read as one.
func (w *writer) mayReadAsLead(b *block, first bool) bool {
	hasLead := w.lead != "" || b.form == afterLead || b.parent.lead != ""
	wasFirstHere := b.index == 0 && w.inPlace(b)
	return hasLead || first && !wasFirstHere
}
