package page

import (
	"slices"

	"github.com/stet-engine/stet/doc"
)

// This file writes the blocks that are new, or in a new place. blocks.go patches those
// that stay where they are.
//
// A block that the source has elsewhere is copied from there, with its own edits. A new
// one is written from its node, and laid out like a model: its neighbour, if that is of
// the same kind. Given
//
//	<ul>
//	  <li>
//	    Tea
//	  </li>
//	</ul>
//
// a new item "Jam" has the old one for its model. So its text too goes on a line of its
// own, and has no p around it (implied.go decides that).
//
// Each function takes the offset at which its output will stand, to match the line ends there.

// sequence returns siblings, with sep between them. Those that were neighbours in the
// source keep the whitespace that they had. model may be nil.
func (w *writer) sequence(slots []slot, sep string, model *block, at int) []piece {
	return w.appendSequence(nil, slots, sep, model, at)
}

func (w *writer) appendSequence(out []piece, slots []slot, sep string, model *block, at int) []piece {
	for i, s := range slots {
		switch {
		case i == 0:
		case w.wereNeighbours(slots[i-1], s):
			out = append(out, copied(span{slots[i-1].from.close.to, s.from.open.from}))
		default:
			out = append(out, markup(sep))
		}
		out = w.appendBlock(out, s, model, at)
	}
	return out
}

// wereNeighbours reports whether only whitespace parted a from b in the source, and
// that will still do.
func (w *writer) wereNeighbours(a, b slot) bool {
	if a.from == nil || b.from == nil || a.from.sibling(1) != b.from {
		return false
	}
	sameTags := a.tagless == a.from.tagless() && b.tagless == b.from.tagless()
	return sameTags && !b.blank && skipSpace(w.src, a.from.close.to) == b.from.open.from
}

// appendBlock appends the block for a slot.
func (w *writer) appendBlock(out []piece, s slot, model *block, at int) []piece {
	n := s.node
	if s.from != nil {
		if isWorthCopying(s.from, n) {
			var p patches
			w.update(&p, s)
			return append(out, p.apply(s.from.whole())...)
		}
		model = s.from
	}
	if n.Type().IsLeaf() {
		return append(out, w.leaf(n, at)...)
	}
	if model != nil && !compatible(model.node, n) {
		model = nil
	}
	start, end := w.tagsFor(s, at)
	out = append(out, start...)
	switch {
	case n.Role() == doc.CodeBlock:
		out = w.appendCode(out, n, at)
	case n.Type().InlineContent():
		out = append(out, w.freshInline(n, at)...)
	default:
		out = w.appendChildren(out, n, model, at)
	}
	return append(out, end...)
}

// isWorthCopying reports whether n is made by patching a copy of b. A container that
// has given up most of its children is cheaper to write anew.
func isWorthCopying(b *block, n *doc.Node) bool {
	return b.node == n || len(b.kids) <= 2*n.Content().Len()+maxCopies
}

// tagsFor returns the tags of a slot that is written anew. If its source has a start
// tag, that keeps its spelling.
func (w *writer) tagsFor(s slot, at int) (start, end []piece) {
	t := nodeTag(s.node)
	switch {
	case s.tagless:
		return nil, nil
	case s.from == nil || s.from.tagless():
		return w.startTag(t, at), []piece{endTag(t.name)}
	}
	start = w.restarted(s.from.open, nodeTag(s.from.node), t)
	return start, []piece{endTag(w.inCaseOf(s.from.open, t.name))}
}

// appendCode appends what goes between the pre tags of the code block n.
func (w *writer) appendCode(out []piece, n *doc.Node, at int) []piece {
	content := w.freshInline(n, at)
	_, code := codeTags(n)
	switch {
	case code.name != "":
		content = slices.Concat(w.startTag(code, at), content, []piece{endTag(code.name)})
	case startsWithNewline(n): // a parser drops the first
		out = append(out, markup(w.newline(at)))
	}
	return append(out, content...)
}

// appendChildren appends what goes between the tags of the container n.
func (w *writer) appendChildren(out []piece, n *doc.Node, model *block, at int) []piece {
	slots := make([]slot, n.Content().Len())
	for i, c := range n.Content().All() {
		slots[i] = slot{node: c, from: w.origin(c)}
	}
	w.decideTags(slots, n, nil, model)
	if n.Role() == doc.Table {
		return w.appendSections(out, slots, sectionNames(n), at)
	}
	l := w.layoutOf(model)
	out = append(out, markup(l.first))
	out = w.appendSequence(out, slots, l.between, modelWithin(model), at)
	return append(out, markup(l.last))
}

// modelWithin returns the model for the children of a container that follows model: its
// first child that is not preserved markup. Either may be nil.
func modelWithin(model *block) *block {
	if model == nil {
		return nil
	}
	for _, kid := range model.kids[:min(len(model.kids), maxCopies)] {
		if !isKept(kid.node) {
			return kid
		}
	}
	return nil
}

// appendSections appends the children of a table, each in the thead, tbody or tfoot that
// names has for it, or in none for "".
func (w *writer) appendSections(out []piece, slots []slot, names []string, at int) []piece {
	for len(slots) > 0 {
		name, size := names[0], 1
		for size < len(names) && names[size] == name {
			size++
		}
		if name != "" {
			out = append(out, markup("<"+name+">"))
		}
		out = w.appendSequence(out, slots[:size], "", nil, at)
		if name != "" {
			out = append(out, endTag(name))
		}
		slots, names = slots[size:], names[size:]
	}
	return out
}
