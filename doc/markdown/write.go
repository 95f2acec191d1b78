package markdown

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// A writer writes a document line by line. Whatever comes from a block of the
// old file is copied from there, between the prefixes of the containers that it
// is in now; the rest follows the file's habits.
type writer struct {
	*tree
	habits     habits
	matching   *matching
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

// A child is a node that is to be written.
type child struct {
	*doc.Node
	base  *block
	stays bool // it is in the same container as before, and in the same order
	last  bool
}

func (c child) unchanged() bool { return c.base != nil && c.Equal(c.base.node) }

// children returns the children of f that are to be written.
func (w *writer) children(f *frame) []child {
	nodes := frontMatterFirst(slices.DeleteFunc(f.node.Content().Nodes(), func(n *doc.Node) bool {
		return isEmptyParagraph(n) && w.matching.blocks[n] == nil
	}))
	kids := make([]child, len(nodes))
	var places []int
	if f.base != nil {
		places = w.matching.Staying(f.base.node, nodes)
	}
	for i, n := range nodes {
		if src := n.Source(); w.lossy && is(n, sourceBlock) && strings.ContainsAny(src[:min(len(src), 1)], "$:{") && !w.grammar.opensBlock(src+"\n", true, true, w.reader.budget) {
			// Its end lay outside its container, so on its own it is text.
			n = newNode("paragraph", doc.NewFragment(newText(strings.Join(strings.Fields(src), " "), doc.MarkSet{})))
		}
		kids[i] = child{Node: n, base: w.matching.source(n), last: i == len(nodes)-1}
		if places != nil && 0 <= places[i] && places[i] < len(f.base.kids) {
			kids[i].base, kids[i].stays = f.base.kids[places[i]], true
		}
	}
	return kids
}

// push enters f, and returns its children.
func (w *writer) push(f frame) []child {
	w.enter(f)
	return w.children(w.top())
}

func (w *writer) enter(f frame) {
	f.intact = len(w.frames) == 0 || w.inPlace(f.base) && (f.base.width == 0 || f.intact)
	f.itemAt = len(w.out)
	w.frames = append(w.frames, f)
}

func (w *writer) pop() { w.frames = w.frames[:len(w.frames)-1] }

// container writes the document, a quote, an item or a footnote, which starts
// with lead if that is not empty.
func (w *writer) container(f frame, lead string) {
	kids, b := w.push(f), f.base
	defer w.pop()
	sameLead := b != nil && strings.EqualFold(readable(trimEnd(b.lead)), lead)
	hadKids := b != nil && len(b.kids) > 0
	titled := hadKids && b.kids[0].form == afterLead
	leadLine := false
	switch {
	case b == w.root && !hadKids && len(kids) == 0:
		w.copyLines(b, 0, b.last+1)
	case sameLead && hadKids && len(kids) > 0:
		w.copyLines(b, b.first, b.kids[0].first)
		if leadLine = lead != "" && !titled; leadLine {
			lead = ""
			leadLine = !isBlank(strings.ReplaceAll(w.line(b.kids[0].first-1), ">", ""))
		}
	}
	isItem := f.node.Role() == doc.ListItem
	switch {
	case is(f.node, footnote) && len(kids) > 0 && (!isProse(kids[0].Node) || w.lossy && kids[0].Role() == doc.Paragraph && onlyKept(kids[0].Content())) && !w.top().started &&
		(!kids[0].stays || kids[0].base.first != b.first || !w.keepsPrefix(b, b.first)):
		if isList(kids[0].Node) && w.care == exact && w.ownSign(kids[0]) == 0 {
			w.top().rest += " " // the space after the label counts as the list's indentation
		} else {
			w.newLine("")
		}
	case lead == "":
	case len(kids) > 0 && kids[0].Role() == doc.Paragraph && (isItem || titled && (kids[0].base == b.kids[0] || len(kids) == 1 && kids[0].base == nil)):
		if w.lead = lead + " "; titled {
			w.lead = lead + b.lead[len(trimEnd(b.lead)):]
		}
	default:
		w.newLine(lead)
		leadLine = true
	}
	if leadLine && len(kids) > 0 && !w.followsLead(kids[0]) {
		w.newLine("")
	}
	w.siblings(kids)
	if len(kids) == 0 && !w.top().started && b != w.root {
		w.newLine("")
	}
	if hadKids && len(kids) > 0 {
		w.copyLines(b, b.kids[len(b.kids)-1].last+1, b.last+1)
	}
}

// followsLead reports whether c can start on the line after a task box or callout marker.
func (w *writer) followsLead(c child) bool {
	wasFirst := c.stays && c.base.index == 0
	if wasFirst && (c.unchanged() || w.care == exact && c.Type() == c.base.node.Type()) {
		return true
	}
	return c.Role() == doc.Paragraph || w.interrupts(c)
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

// dedents reports whether the block of c gives up its indentation.
func (w *writer) dedents(c child) bool {
	f := w.holder()
	return c.base.form != indented && (w.care == afresh ||
		w.afterMarker() && (c.base.parent != f.base || c.base.first != f.base.first) ||
		c.base.parent != w.top().base && c.base.parent.width > 0)
}

// copies reports whether c can be written as the lines that it had.
func (w *writer) copies(c child, first bool) bool {
	b := c.base
	switch {
	case !c.unchanged() || b.form == unclosed && (!c.last || w.care > exact):
		return false
	case c.Role() == doc.Paragraph && (w.lead != "" || b.form == afterLead || b.parent.lead != "" || first && (b.index > 0 || !w.inPlace(b))):
		return false
	case w.care > exact && (!w.inPlace(b) || c.Role() == doc.CodeBlock):
		return false
	}
	return w.inPlace(b) && !w.afterMarker() || !w.dedents(c) || w.indent(b) == 0
}

// block writes c, which follows the siblings before.
func (w *writer) block(c child, before []child, next child) {
	if b := c.base; b != nil && b.parent.node.Attrs().String("callout") != "" && w.matching.Gone(b.parent.node) && w.top().base != b.parent {
		w.respelled = true // the callout's marker goes with its quote
	}
	if w.inPlace(c.base) && c.base.index > 0 && w.dedents(c) && w.indent(c.base) > 0 {
		w.respelled = true // it comes to follow the marker, so all its lines shift
	}
	if c.Role() == doc.HorizontalRule {
		w.rule(c)
		return
	}
	if w.copies(c, len(before) == 0) {
		w.copyLines(c.base.parent, c.base.first, c.base.last+1)
		if isList(c.Node) {
			w.lastItem = w.markerOf(c.base.kids[len(c.base.kids)-1])
		}
		return
	}
	if w.care == afresh && !isLeaf(c.Node) {
		c.base = nil
	}
	switch c.Type().Name() {
	case container, activeContainer:
		w.extensionContainer(c)
		return
	case definitionList:
		w.definitionList(c)
		return
	case rawHTML:
		w.rawHTML(c)
		return
	case term:
		w.term(c)
		return
	}
	switch c.Role() {
	case doc.Paragraph, doc.Heading:
		if c.base == nil || c.base.form != tagged {
			w.prose(c, len(before) == 0)
		} else if c.Type() == c.base.node.Type() {
			w.taggedParagraph(c)
		} else {
			w.prose(child{Node: c.Node}, len(before) == 0)
		}
	case doc.CodeBlock:
		w.code(c, before)
	case doc.BulletList, doc.OrderedList:
		w.list(c, before, next)
	case doc.Table:
		w.table(c)
	case doc.Blockquote:
		prefix := "> "
		if w.inPlace(c.base) && !w.dedents(c) && w.holder().rest != "\t" {
			prefix = spaces(w.indent(c.base)) + prefix
		}
		w.container(frame{node: c.Node, base: c.base, first: prefix, rest: prefix}, c.Attrs().String("callout"))
	case doc.Wrapper:
		label := c.Attrs().String("label")
		same := c.base != nil && c.base.node.Attrs().String("label") == label
		w.container(frame{node: c.Node, base: c.base, first: "[^" + label + "]: ", rest: spaces(4), intact: true, sameMarker: same}, "")
	default:
		w.kept(c)
	}
}

// seam writes what goes between two siblings: the lines that were there, if any
// were, and whatever else keeps the two apart.
func (w *writer) seam(x, y child) {
	if w.movedTogether(x, y) {
		w.copyLines(x.base.parent, x.base.last+1, y.base.first)
		return
	}
	from, to, known := 0, 0, false
	after := func(b *block) {
		if next := b.sibling(1); next != nil && from == to {
			from, to, known = b.last+1, next.first, true
		}
	}
	if y.stays && y.base.index > 0 && (!x.stays || x.base != y.base) {
		after(y.base.sibling(-1))
	}
	neighbours := x.stays && y.stays && x.base.index+1 == y.base.index
	if x.stays && !neighbours && x.base != y.base && (y.stays || w.replaces(y, x.base.sibling(1))) {
		after(x.base)
	}
	w.copyLines(w.top().base, from, to)
	if neighbours && x.unchanged() && y.unchanged() && w.care < afresh {
		return
	}
	if from == to && !w.touches(x, y, known, neighbours) {
		w.newLine("")
	}
	if w.runTogether(x, y) {
		w.newLine(w.separator())
		w.newLine("")
		w.respelled = true
	}
}

// movedTogether reports whether x and y, which are unchanged, were neighbours elsewhere.
func (w *writer) movedTogether(x, y child) bool {
	if x.stays && y.stays || w.care > exact || y.Role() == doc.ListItem {
		return false
	}
	return x.unchanged() && y.unchanged() && x.base.sibling(1) == y.base && x.base.parent == w.top().base
}

// touched reports whether no blank line parted b from the sibling on one side of it.
// For a new block, b is nil.
func touched(b *block, side int) bool {
	if b == nil || b.sibling(side) == nil {
		return true
	}
	other := b.sibling(side)
	return other.first == b.last+1 || b.first == other.last+1
}

var blankLine = regexp.MustCompile(`\n[ \t>]*\r?\n`)

// endsLoosely reports whether the list item that was written last has a blank line in it.
// Python-Markdown takes any line that follows such an item directly as more of its text.
func (w *writer) endsLoosely() bool {
	if role := w.top().node.Role(); role != doc.ListItem && !isList(w.top().node) {
		return false
	}
	return blankLine.Match(w.out[w.top().itemAt:])
}

func (w *writer) separator() string {
	if w.mdx {
		return mdxSeparator
	}
	return separator
}

// replaces reports whether y has been made out of b, as by wrapping it.
func (w *writer) replaces(y child, b *block) bool {
	for n := y.Node; n != nil && b != nil; n = n.Content().First() {
		if from := w.matching.source(n); from != nil && from.first == b.first {
			return true
		}
	}
	return false
}

// touches reports whether y follows x without a blank line. known says that
// there was none at this place, and neighbours that both were there.
func (w *writer) touches(x, y child, known, neighbours bool) bool {
	switch {
	case x.Attached() == doc.Next:
		return touched(x.base, 1)
	case y.Attached() == doc.Previous:
		return touched(y.base, -1)
	case w.grammar.departs(fourSpaceItems) && !(neighbours && x.unchanged()) && w.endsLoosely():
		return false
	case y.Role() == doc.ListItem:
		return known || w.top().tight
	case w.care > exact || !known && !w.top().tight && !(is(x.Node, linkDefinition) && is(y.Node, linkDefinition)):
		return false
	case neighbours && x.Type() == x.base.node.Type() && y.Type() == y.base.node.Type() && (!isList(y.Node) || !w.interrupts(child{Node: y.base.node})):
		return true
	case isHTML(x.Node) && neighbours: // it has an end of its own
		return true
	case isHTML(x.Node), x.Role() == doc.Blockquote && y.Role() == doc.Blockquote:
		return false
	case is(x.Node, linkDefinition) && is(y.Node, linkDefinition), isList(x.Node) && isList(y.Node):
		return true
	case x.Role() == doc.Heading, x.Role() == doc.HorizontalRule, x.Role() == doc.CodeBlock, x.Type().Keep() != "" && !is(x.Node, linkDefinition):
		return true
	}
	return w.interrupts(y)
}

// interrupts reports whether c can start on the line after a paragraph.
func (w *writer) interrupts(c child) bool {
	switch c.Role() {
	case doc.BulletList, doc.OrderedList:
		item := c.Content().First()
		return (c.Role() == doc.BulletList || c.Attrs().Int("start") == 1) && (len(written(item)) > 0 || item.Attrs().Get("checked") != nil)
	case doc.Heading:
		return !w.underlines(c)
	case doc.CodeBlock:
		return c.base == nil || c.base.form != indented
	}
	return c.Role() == doc.Blockquote || is(c.Node, comment) || is(c.Node, footnote)
}

// runTogether reports whether y, even after a blank line, would be part of x.
func (w *writer) runTogether(x, y child) bool {
	indent := 0
	switch {
	case strings.HasPrefix(y.Source(), " "):
		indent = len(indentOf(y.Source()))
	case y.base == nil || y.Role() == doc.ListItem:
	case y.base.form == indented && w.indents(y, nil):
		indent = max(4, len(indentOf(codeLines(y.Node)[0]))+4)
	case y.base.form != indented && sameKind(y.Node, y.base.node) && !w.dedents(y):
		indent = w.indent(y.base)
	}
	switch {
	case isList(x.Node):
		return indent >= w.contentWidth(w.lastItem) || isList(y.Node) && w.ownSign(y) == w.lastItem.sign
	case x.Role() == doc.CodeBlock:
		return indent >= 4 && x.base != nil && w.indents(x, nil)
	}
	return indent >= 4 && hasIndentedBody(x.Node)
}

// isLeaf reports whether n is written as a whole, and not child by child.
func isLeaf(n *doc.Node) bool {
	return n.Type().IsLeaf() || n.Type().InlineContent() || n.Role() == doc.TableRow || is(n, rawHTML)
}
