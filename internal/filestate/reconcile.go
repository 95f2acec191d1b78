package filestate

// This file runs after a save. It compares the changed document with the one that
// was parsed from the new bytes, and settles what the live document is from now on.
//
// The two are walked side by side. With ¶ for a paragraph:
//
//	changed   ¶one   ¶"two "   ¶""   ¶three
//	parsed    ¶one   ¶"two"          ¶three
//	live      ¶one   ¶"two "   ¶""   ¶three
//
// The live document takes ¶one and ¶three from the parse, and keeps the other two as
// unsaved blocks. If the two differ in any other way, the walk fails.

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/trace"
)

// A policy says what becomes of a changed document that differs from its file.
type policy int

const (
	leave   policy = iota // it stays as it is
	adopt                 // it keeps its unsaved content, and takes the rest from the file
	conform               // it takes everything from the file
)

// reconcile sets the live document of s, a new state that has only its bytes and its
// source. tr leads to it from the state before.
func (s *State) reconcile(tr *trace.Transform, before *State, p policy) error {
	parsed := s.source.Doc()
	if parsed.Equal(tr.Doc()) {
		s.doc = parsed
		return nil
	}
	// If only attributes differ, such as whether a paragraph has tags, nothing is worth keeping.
	paired := false
	if p == leave || p == adopt && !sameShape(parsed, tr.Doc()) {
		paired = s.pairUp(tr.Doc(), before)
	}
	if paired && p == adopt {
		steps := len(tr.Steps())
		s.adoptMarks(tr)
		if len(tr.Steps()) > steps {
			paired = s.pairUp(tr.Doc(), before)
		}
	}
	if paired {
		return nil
	}
	if p == leave {
		s.doc, s.adrift = tr.Doc(), true
		return nil
	}
	s.doc, s.unsaved = parsed, nil
	return diff.Patch(tr.Transform, parsed)
}

// sameShape reports whether a and b differ at most in attributes of their nodes,
// so that a position means the same in both.
func sameShape(a, b *doc.Node) bool {
	if a.Type() != b.Type() || a.Text() != b.Text() {
		return false
	}
	if !a.Marks().Equal(b.Marks()) || a.Content().Len() != b.Content().Len() {
		return false
	}
	for i, child := range a.Content().All() {
		if !sameShape(child, b.Content().At(i)) {
			return false
		}
	}
	return true
}

// adoptMarks gives the visible text of tr the marks that it has in the file, as a bare
// URL has a link.
func (s *State) adoptMarks(tr *trace.Transform) {
	for _, b := range s.unsaved {
		for _, p := range b.pieces() {
			text := p.saved.PlainText()
			live := b.live.Content().Cut(p.From-b.pos-1, p.To-b.pos-1)
			if strings.TrimSpace(text) != "" && text == live.PlainText() {
				_ = diff.SetMarks(tr.Transform, p.From, p.To, p.saved.First().Marks()) // marks that do not fit stay unsaved
			}
		}
	}
}

// pairUp makes a copy of changed the live document of s, and lists its unsaved blocks.
// It reports false if changed and the source differ in more than those.
func (s *State) pairUp(changed *doc.Node, before *State) bool {
	p := pairing{format: s.format, detached: map[*doc.Node]bool{}}
	for _, b := range before.unsaved {
		p.detached[b.live] = true
	}
	live := p.node(changed, s.source.Doc(), -1)
	if live == nil {
		return false
	}
	s.doc, s.unsaved = live, p.unsaved
	return true
}

// A pairing is the walk over a changed document and a parsed one.
type pairing struct {
	format   format.Format
	detached map[*doc.Node]bool // blocks that share no memory with a source, and are not in unsaved yet
	unsaved  []unsavedBlock
}

// small bounds the containers that are first compared whole, which is quicker but is
// done again at each depth.
const small = 256

// node returns the live node for changed, which is at pos, or nil if parsed is too
// different.
func (p *pairing) node(changed, parsed *doc.Node, pos int) *doc.Node {
	isText := changed.Type().InlineContent()
	switch {
	case changed.Type() != parsed.Type():
		return nil
	case (isText || changed.Size() < small) && changed.Equal(parsed):
		return parsed
	case isText && preservedLeaves(changed) == preservedLeaves(parsed): // or else one has gone to a neighbour
		return p.keep(changed, parsed, pos)
	case isText || !changed.SameMarkup(parsed):
		return nil
	}
	children := p.children(changed.Content(), parsed.Content(), pos+1)
	if children == nil {
		return nil
	}
	if slices.Equal(children, parsed.Content().Nodes()) {
		return parsed
	}
	return parsed.WithContent(doc.NewFragment(children...))
}

// children is like node, for the children of a container.
func (p *pairing) children(changed, parsed doc.Fragment, pos int) []*doc.Node {
	live := make([]*doc.Node, 0, changed.Len())
	for j := 0; len(live) < changed.Len() || j < parsed.Len(); {
		a, b := changed.At(len(live)), parsed.At(j)
		var n *doc.Node
		switch {
		case p.hasNoBytes(a, changed.At(len(live)+1), b):
			n = p.keep(a, nil, pos)
		case p.isBlank(b) && !p.isBlank(a) && parsed.Invisible(): // the parser only gives a place to write
			p.unsaved = append(p.unsaved, unsavedBlock{pos: pos, saved: b})
			j++
			continue
		case a != nil && b != nil:
			n = p.node(a, b, pos)
			j++
		}
		if n == nil {
			return nil
		}
		live = append(live, n)
		pos += a.Size()
	}
	return live
}

// hasNoBytes reports whether n is a blank paragraph that the file lacks. next is its
// sibling, and parsed is what the file has in its place.
func (p *pairing) hasNoBytes(n, next, parsed *doc.Node) bool {
	if !p.isBlank(n) {
		return false
	}
	if !p.isBlank(parsed) {
		return true
	}
	return n.Content().Len() == 0 && !n.Equal(parsed) && p.isBlank(next) // parsed is that of next
}

// isBlank reports whether n is a paragraph that the format cannot tell from an empty one.
func (p *pairing) isBlank(n *doc.Node) bool {
	if n == nil || n.Role() != doc.Paragraph {
		return false
	}
	breaks := false
	for _, child := range n.Content().All() {
		if child.Role() == doc.HardBreak {
			breaks = true
		} else if !child.IsText() || strings.Trim(child.Text(), " \t\n\v\f\r") != "" {
			return false
		}
	}
	return !breaks || sameBlock(p.format, n, n.WithContent(doc.Fragment{}))
}

// keep lists n as an unsaved block, and returns the node that stands for it.
func (p *pairing) keep(n, saved *doc.Node, pos int) *doc.Node {
	if p.detached[n] {
		delete(p.detached, n) // a second place gets a node of its own
	} else {
		n = DetachSlice(doc.Slice{Content: doc.NewFragment(n)}, n.Schema()).Content.First()
	}
	p.unsaved = append(p.unsaved, unsavedBlock{pos, n, saved})
	return n
}

func preservedLeaves(textblock *doc.Node) (count int) {
	for _, child := range textblock.Content().All() {
		if child.Type().Keep() != "" {
			count++
		}
	}
	return count
}
