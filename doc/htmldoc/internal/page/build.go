package page

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/htmlx"
)

// This file writes the blocks that are new, or in a new place.

// sequence returns siblings for the place at, with sep between them. Those that
// were neighbours in the source keep the whitespace that they had. New ones are
// laid out like model, which may be nil.
func (w *writer) sequence(slots []slot, sep string, model *block, at int) []piece {
	return w.appendSequence(nil, slots, sep, model, at)
}

func (w *writer) appendSequence(out []piece, slots []slot, sep string, model *block, at int) []piece {
	for i, s := range slots {
		if i > 0 {
			between, prev := markup(sep), slots[i-1].from
			if prev != nil && s.from != nil && prev.sibling(1) == s.from && !s.blank && s.tagless == s.from.tagless() &&
				slots[i-1].tagless == prev.tagless() && skipSpace(w.src, prev.close.to) == s.from.open.from {
				between = copied(span{prev.close.to, s.from.open.from})
			}
			out = append(out, between)
		}
		out = w.build(out, s, model, at)
	}
	return out
}

// build appends the block for a slot.
func (w *writer) build(out []piece, s slot, model *block, at int) []piece {
	n := s.node
	if b := s.from; b != nil {
		// A container that gave up most of its children is cheaper to write anew.
		if b.node == n || len(b.kids) == 0 || len(b.kids) <= 2*n.Content().Len()+maxCopies {
			var p patches
			w.update(&p, s)
			return append(out, p.apply(b.whole())...)
		}
		model = b
	}
	if n.Type().IsLeaf() {
		return append(out, w.leaf(n, at)...)
	}
	if model != nil && !compatible(model.node, n) {
		model = nil
	}
	var open, end, content []piece
	switch t := nodeTag(n); {
	case s.tagless:
	case s.from != nil && !s.from.tagless():
		open, end = w.restarted(s.from.open, nodeTag(s.from.node), t), []piece{endTag(w.inCaseOf(s.from.open, t.name))}
	default:
		open, end = w.startTag(t, at), []piece{endTag(t.name)}
	}
	if !n.Type().InlineContent() {
		return append(w.buildChildren(append(out, open...), n, model, at), end...)
	}
	content = w.freshInline(n, at)
	if n.Role() == doc.CodeBlock {
		if _, code := codeTags(n); code.name != "" {
			content = slices.Concat(w.startTag(code, at), content, []piece{endTag(code.name)})
		} else if startsWithNewline(n) {
			open = append(open, markup(w.newline(at)))
		}
	}
	return append(append(append(out, open...), content...), end...)
}

func (w *writer) buildChildren(out []piece, n *doc.Node, model *block, at int) []piece {
	slots := make([]slot, n.Content().Len())
	for i, c := range n.Content().All() {
		slots[i] = slot{node: c, from: w.origin(c)}
	}
	w.decideTags(slots, n, nil, model)
	var inner *block
	if model != nil && len(slots) > 0 {
		if i := slices.IndexFunc(model.kids[:min(len(model.kids), maxCopies)], func(b *block) bool { return !isKept(b.node) }); i >= 0 {
			inner = model.kids[i]
		}
	}
	if n.Role() != doc.Table {
		l := w.layoutOf(model)
		return append(w.appendSequence(append(out, markup(l.first)), slots, l.between, inner, at), markup(l.last))
	}
	names := sectionNames(n)
	for from := 0; from < len(slots); {
		to := from + 1
		for to < len(slots) && names[to] == names[from] {
			to++
		}
		name := names[from]
		if name != "" {
			out = append(out, markup("<"+name+">"))
		}
		if out = w.appendSequence(out, slots[from:to], "", nil, at); name != "" {
			out = append(out, endTag(name))
		}
		from = to
	}
	return out
}

var (
	// optionalEnd has the elements that their parent's end, or a sibling, closes.
	optionalEnd = setOf(`caption dd dt li optgroup option p td th tr`)
	// holdsParagraphs has the elements in which text usually has a p around it.
	holdsParagraphs = setOf(`article aside blockquote center details div doc fieldset figure footer form header main nav section`)
)

// decideTags decides which children of parent are written with no tags, and
// which need an end tag. old is the source of parent, or else nil, and model is
// then a block whose habits it follows, or nil.
func (w *writer) decideTags(slots []slot, parent *doc.Node, old, model *block) {
	wide, classic := w.wide[parent], old == w.root && w.classic
	lastBare, together := -1, false // together: nothing has changed since lastBare
	for i := range slots {
		s := &slots[i]
		together = together && s.follows
		if isKept(s.node) {
			continue
		}
		s.tagless = w.goesTagless(slots, i, parent, old, model)
		if (wide && !(s.follows && s.from.node == s.node) || w.wide[s.node] || s.from != nil && w.explicit[s.from] && s.from.line == nil) && s.node.Content().Len() > 0 {
			s.tagless = false
		}
		if s.tagless && s.node.Role() == doc.Paragraph {
			if s.node.Content().Len() == 0 {
				continue
			}
			switch {
			case lastBare < 0 || together:
			case classic:
				s.blank = true
			case s.from != nil && slots[lastBare].from == nil, s.stays && !slots[lastBare].stays:
				w.giveTags(&slots[lastBare], s)
			default:
				w.giveTags(s, &slots[lastBare])
			}
		}
		if lastBare, together = -1, true; s.tagless && s.node.Role() == doc.Paragraph {
			lastBare = i
		}
	}
	for i := range slots {
		s := &slots[i]
		if s.from == nil || !s.from.unclosed() {
			continue
		}
		var next *slot
		if i+1 < len(slots) {
			next = &slots[i+1]
		}
		asBefore := s.stays && (next == nil || next.follows && next.from.tagless() == next.tagless)
		calm := asBefore && s.from.node == s.node && (next == nil && old == w.root || next != nil && next.from.node == next.node)
		s.close = wide && !calm || !asBefore && !closesItself(s.node, next)
		w.tagged = w.tagged || s.close
	}
}

// giveTags puts a p around bare text that would run into other bare text. That
// is part of the edit only if the text is new, or was split from the other.
func (w *writer) giveTags(s, other *slot) {
	s.tagless, w.tagged = false, w.tagged || s.from != nil && s.from != other.from
}

// goesTagless reports whether slot i would be written with no tags, if its
// neighbours let it.
func (w *writer) goesTagless(slots []slot, i int, parent *doc.Node, old, model *block) bool {
	s := slots[i]
	switch {
	case s.from != nil && !s.from.tagless():
		return false
	case s.node.Role() != doc.Paragraph:
		return s.stays && sameMarkup(s.from.node, s.node)
	case !isPlain(s.node):
		return false
	case s.stays && s.from.node.Equal(s.node):
		return true
	case old == w.root && w.classic:
		return s.stays || isBare(s.node)
	}
	tight := parent.Role() != "" && !holdsParagraphs[nodeName(parent)]
	if isBare(s.node) {
		return s.stays || tight || old == nil || s.from != nil && (s.from.parent == old || !isLifted(s))
	}
	// A paragraph that was written with tags drops them where that is the habit.
	for _, j := range [...]int{i - 1, i + 1} {
		if j >= 0 && j < len(slots) && slots[j].node.Role() == doc.Paragraph {
			return false
		}
	}
	switch {
	case !tight:
		return false
	case s.stays:
		return true
	case old != nil || i > 0:
		return false
	case model == nil:
		return s.node.Content().Len() == 0
	}
	return slices.ContainsFunc(model.kids[:min(len(model.kids), 2)], func(b *block) bool { return isBare(b.node) })
}

// isLifted reports whether s was the text of an item or a quote, whose tags made
// it a paragraph, or else a part of some text that was split.
func isLifted(s slot) bool {
	role := s.from.parent.node.Role()
	return role == doc.ListItem || role == doc.Blockquote || s.from.node != s.node
}

// closesItself reports whether n needs no end tag before next, which is nil at
// the end of the parent.
func closesItself(n *doc.Node, next *slot) bool {
	name := nodeName(n)
	switch {
	case !optionalEnd[name]:
		return false
	case next == nil:
		return true
	case isKept(next.node) || next.tagless:
		return false
	case name == "p":
		return htmlx.IsBlock(nodeName(next.node))
	}
	return optionalEnd[nodeName(next.node)] && next.node.Role() != doc.Paragraph
}
