package page

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/htmlx"
)

// HTML can leave tags out: text needs no p around it, and many elements need no end tag.
// A save leaves them out too, as long as the blocks still read apart. This file decides
// that for the children of one container. If the heading is deleted from
//
//	<div>One<h2>Gone</h2>Two</div>         <div><p>One<h2>Gone</h2>Two</div>
//
// the two texts would run together in either. So the results are
//
//	<div>One<p>Two</p></div>               <div><p>One</p>Two</div>
//
// The edit did not ask for those tags, so such a save counts as respelled.

var (
	// optionalEnd has the elements that their parent's end, or a sibling, closes.
	optionalEnd = setOf(`caption dd dt li optgroup option p td th tr`)
	// holdsParagraphs has the elements in which text usually has a p around it.
	holdsParagraphs = setOf(`article aside blockquote center details div doc fieldset figure footer form header main nav section`)
)

// A family is a container that is being written, with a slot for each child.
type family struct {
	*writer
	slots  []slot
	parent *doc.Node
	old    *block // the source of parent, or nil if it is written anew
	model  *block // if so, the block whose habits it follows, or nil
}

// decideTags sets tagless, blank and close in the slots for the children of parent.
func (w *writer) decideTags(slots []slot, parent *doc.Node, old, model *block) {
	f := family{w, slots, parent, old, model}
	for i := range slots {
		if !isKept(slots[i].node) {
			slots[i].tagless = f.prefersNoTags(i) && !f.mustHaveTags(slots[i])
		}
	}
	f.separateBareText()
	for i := range slots {
		if slots[i].from != nil && slots[i].from.unclosed() {
			slots[i].close = f.needsEndTag(i)
			w.addedTags = w.addedTags || slots[i].close
		}
	}
}

// isClassic reports whether blank lines set the paragraphs of f apart.
func (f family) isClassic() bool { return f.old == f.root && f.classic }

// prefersNoTags reports whether slot i is written with no tags, if its neighbours let it.
func (f family) prefersNoTags(i int) bool {
	s := f.slots[i]
	switch {
	case s.from != nil && !s.from.tagless(): // tags are never taken away
		return false
	case s.node.Role() != doc.Paragraph: // a list or a table that the parser has implied
		return s.stays && sameMarkup(s.from.node, s.node)
	case !isPlain(s.node):
		return false
	case s.stays && s.from.node.Equal(s.node):
		return true
	case f.isClassic():
		return s.stays || isBare(s.node)
	case isBare(s.node):
		return f.staysBare(s)
	}
	return f.becomesBare(i)
}

// holdsBareText reports whether text usually has no p around it in f, as in an item.
func (f family) holdsBareText() bool {
	return f.parent.Role() != "" && !holdsParagraphs[nodeName(f.parent)]
}

// staysBare reports whether text that has no tags gets none in f.
func (f family) staysBare(s slot) bool {
	switch {
	case s.stays, f.old == nil, f.holdsBareText():
		return true
	case s.from == nil:
		return false
	case s.from.parent == f.old:
		return true
	}
	// It comes from another container. The text of an item or a quote was a paragraph
	// by virtue of that one's tags, and a part of some text is a new paragraph.
	role := s.from.parent.node.Role()
	return role != doc.ListItem && role != doc.Blockquote && s.from.node == s.node
}

// becomesBare reports whether slot i, a paragraph that was written with tags, drops them
// because that is the habit in f.
func (f family) becomesBare(i int) bool {
	isParagraph := func(i int) bool { return i >= 0 && i < len(f.slots) && f.slots[i].node.Role() == doc.Paragraph }
	switch {
	case !f.holdsBareText(), isParagraph(i - 1), isParagraph(i + 1):
		return false
	case f.slots[i].stays: // it takes the place of bare text
		return true
	case f.old != nil || i > 0: // only the start of a new container follows a model
		return false
	case f.model == nil:
		return f.slots[i].node.Content().Len() == 0
	}
	start := f.model.kids[:min(len(f.model.kids), 2)]
	return slices.ContainsFunc(start, func(b *block) bool { return isBare(b.node) })
}

// mustHaveTags reports whether an earlier attempt at the save has shown that s needs its tags.
func (f family) mustHaveTags(s slot) bool {
	switch {
	case s.node.Content().Len() == 0:
		return false
	case f.rewritten[s.node]:
		return true
	case s.from != nil && s.from.line == nil && f.spelledOut[s.from]:
		return true
	}
	undisturbed := s.follows && s.from.node == s.node
	return f.rewritten[f.parent] && !undisturbed
}

// separateBareText keeps apart each two paragraphs with no tags that have come to follow
// one another. Preserved markup between them does not part them.
func (f family) separateBareText() {
	var previous *slot // the last block, if it is such a paragraph
	asBefore := false  // nothing has changed since previous, so the source has them apart
	for i := range f.slots {
		s := &f.slots[i]
		asBefore = asBefore && s.follows
		bare := s.tagless && s.node.Role() == doc.Paragraph
		if isKept(s.node) || bare && s.node.Content().Len() == 0 {
			continue
		}
		if bare && previous != nil && !asBefore {
			f.separate(previous, s)
		}
		previous, asBefore = nil, true
		if bare && s.tagless {
			previous = s
		}
	}
}

// separate parts two paragraphs with no tags. The one that is new, or has moved, gets a p.
func (f family) separate(first, second *slot) {
	if f.isClassic() {
		second.blank = true
		return
	}
	gets, other := second, first
	onlyFirstIsNew := first.from == nil && second.from != nil
	if onlyFirstIsNew || second.stays && !first.stays {
		gets, other = first, second
	}
	gets.tagless = false
	// The tags are part of the edit only if the text is new, or was split from the other.
	f.addedTags = f.addedTags || gets.from != nil && gets.from != other.from
}

// needsEndTag reports whether slot i, whose source leaves its end tag out, now needs it.
func (f family) needsEndTag(i int) bool {
	s := &f.slots[i]
	var next *slot
	if i+1 < len(f.slots) {
		next = &f.slots[i+1]
	}
	sameNext := next == nil || next.follows && next.from.tagless() == next.tagless
	if !s.stays || !sameNext {
		return f.rewritten[f.parent] || !closesItself(s.node, next)
	}
	// What ended it still does, unless an earlier attempt has shown otherwise.
	nextUnchanged := f.old == f.root
	if next != nil {
		nextUnchanged = next.from.node == next.node
	}
	unchanged := s.from.node == s.node && nextUnchanged
	return f.rewritten[f.parent] && !unchanged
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
