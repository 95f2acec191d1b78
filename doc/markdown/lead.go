package markdown

import (
	"strings"

	"github.com/stet-engine/stet/doc"
)

// This file writes the containers that have a prefix: quotes, items, footnotes and
// definitions. One may start with a lead, which is a task box or a callout marker. That
// has a line to itself, or shares it with the first paragraph:
//
//	> [!NOTE]        > [!NOTE] Title        - [x] Dig
//	> Body.          > Body.

func (w *writer) blockquote(c child) {
	prefix := "> "
	if w.inPlace(c.base) && !w.dedents(c) && w.holder().rest != "\t" {
		prefix = spaces(w.indent(c.base)) + prefix
	}
	w.container(frame{node: c.Node, base: c.base, first: prefix, rest: prefix}, c.Attrs().String("callout"))
}

func (w *writer) footnote(c child) {
	label := c.Attrs().String("label")
	same := c.base != nil && c.base.node.Attrs().String("label") == label
	w.container(frame{node: c.Node, base: c.base, first: "[^" + label + "]: ", rest: spaces(4), intact: true, sameMarker: same}, "")
}

// container writes the document, or a container that has a prefix. It starts with lead
// if that is not empty.
func (w *writer) container(f frame, lead string) {
	kids, b := w.push(f), f.base
	defer w.pop()
	old := w.oldKids(b)
	hadKids := len(old) > 0
	if b == w.root && !hadKids && len(kids) == 0 {
		w.copyLines(b, 0, b.last+1)
	}
	if w.top().node.Role() == doc.Wrapper && len(kids) > 0 {
		w.startFootnote(kids[0])
	} else if w.startWithLead(lead, kids) && len(kids) > 0 && !w.followsLead(kids[0]) {
		w.newLine("")
	}
	w.siblings(kids)
	if len(kids) == 0 && !w.top().started && b != w.root {
		w.newLine("")
	}
	if hadKids && len(kids) > 0 {
		w.copyLines(b, old[len(old)-1].last+1, b.last+1)
	}
}

// startWithLead writes what comes before kids in the innermost frame. It reports whether
// the last line that it wrote is that of the lead.
func (w *writer) startWithLead(lead string, kids []child) (onLeadLine bool) {
	f := w.top()
	b := f.base
	hadKids := b != nil && len(b.kids) > 0
	sharedLine := hadKids && b.kids[0].form == afterLead
	if hadKids && len(kids) > 0 && strings.EqualFold(readable(trimEnd(b.lead)), lead) {
		w.copyLines(b, b.first, w.oldKids(b)[0].first)
		if lead != "" && !sharedLine {
			return !isBlank(strings.ReplaceAll(w.line(b.kids[0].first-1), ">", ""))
		}
	}
	if lead == "" {
		return false
	}
	if len(kids) > 0 && kids[0].Role() == doc.Paragraph {
		isNewTitle := len(kids) == 1 && kids[0].base == nil
		hasTitle := sharedLine && (kids[0].base == b.kids[0] || isNewTitle)
		if hasTitle || f.node.Role() == doc.ListItem {
			w.lead = lead + " "
			if sharedLine {
				w.lead = lead + b.lead[len(trimEnd(b.lead)):]
			}
			return false
		}
	}
	w.newLine(lead)
	return true
}

// startFootnote writes what comes before the first block of a footnote. Only prose follows
// the label on its line, unless another block did before.
func (w *writer) startFootnote(first child) {
	f := w.top()
	b := f.base
	if b != nil && len(b.kids) > 0 {
		w.copyLines(b, b.first, b.kids[0].first)
	}
	readsAsBlock := w.lossy && first.Role() == doc.Paragraph && onlyKept(first.Content())
	asBefore := first.stays && first.base.first == b.first && w.keepsPrefix(b, b.first)
	switch {
	case f.started || asBefore:
	case isProse(first.Node) && !readsAsBlock:
	case isList(first.Node) && w.care == exact && w.ownSign(first) == 0:
		f.rest += " " // the space after the label counts as the list's indentation
	default:
		w.newLine("")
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
