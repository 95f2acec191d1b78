package page

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/tagfield"
)

// A textblock is patched in two stages. This file merges the events of its
// source with the edits into steps, so that each character is kept, dropped or
// written. marks.go then keeps, drops and adds tags until each has its marks.
// If "old" becomes "new" in
//
//	An  <b>old</b> tale
//
// the steps are: keep "An  ", open <b>, write "new", drop "old", close </b>, keep " tale".
// A step that keeps content keeps its bytes, so the two spaces stay.

type stepKind uint8

const (
	keepStep  stepKind = iota // content that stays
	writeStep                 // new content
	dropStep                  // content that goes
	deadStep                  // whitespace that showed nothing
	openStep
	closeStep
)

type step struct {
	span
	kind    stepKind
	element int       // that of a tag; else the innermost around the step, or -1
	node    *doc.Node // the content that is kept or written, or the leaf that is dropped
	like    *step     // for a written leaf, the dropped one whose tag it takes over
}

func (s *step) live() bool { return s.kind <= writeStep }

// inline patches the content of the textblock b into that of n.
func (w *writer) inline(p *patches, b *block, n *doc.Node) {
	wasPre, pre := b.node.Type().KeepsWhitespace(), n.Type().KeepsWhitespace()
	needsNewline := pre && !n.Attrs().Bool("codeTag") && startsWithNewline(n)
	if w.rewritten[n] {
		at := b.content()
		if needsNewline {
			p.insert(at.from, markup(w.newline(at.from)))
		}
		p.replace(at, w.freshInline(n, at.from)...)
		return
	}
	m := merger{src: w.src, line: b.line, old: b.node.Content(), end: b.content().from, top: -1, parents: make([]int, len(b.line.elements))}
	if wasPre {
		m.mode = preText
	}
	hunks := w.matching.Inline(m.old, n.Content(), b.pos)
	steps := m.merge(n.Content(), hunks)
	gainsCodeTag := b.code == nil && n.Attrs().Bool("codeTag")
	if pre && (!wasPre || gainsCodeTag) {
		steps = w.preformatted(steps, m.mode)
	}
	sameStart := len(hunks) == 0 || hunks[0].A0 > 0
	startedSo := wasPre && b.code == nil && startsWithNewline(b.node)
	if needsNewline && !(sameStart && startedSo) && w.losesFirstNewline(steps) {
		p.insert(b.open.to, markup(w.newline(b.open.to)))
	}
	t := tagger{writer: w, p: p, steps: steps, elements: slices.Clone(b.line.elements), parents: m.parents, pre: pre, spellsOut: w.spelledOut[b]}
	t.run()
}

// losesFirstNewline reports whether a parser would drop the newline that the steps of a
// pre start with. It keeps one that a br spells, or that follows one which it drops.
func (w *writer) losesFirstNewline(steps []step) bool {
	first := slices.IndexFunc(steps, func(s step) bool { return s.kind != dropStep })
	if first >= 0 && steps[first].kind == keepStep && w.src[steps[first].from] == '<' {
		return false
	}
	return !slices.ContainsFunc(steps, func(s step) bool { return s.kind == deadStep })
}

// preformatted returns steps without the whitespace that showed nothing, for a
// block in which it would now show.
func (w *writer) preformatted(steps []step, was textMode) (out []step) {
	for _, s := range steps {
		if s.kind == deadStep {
			s.kind = dropStep
		}
		for i := s.from; i < s.to && s.kind == keepStep && s.node.IsText() && was == flowText; i++ {
			if end := skipSpace(w.src[:s.to], i); end > i && w.src[i:end] != " " {
				space := s.node.Schema().Text(" ", s.node.Marks())
				out = append(out, step{span{s.from, i}, keepStep, s.element, s.node, nil},
					step{span{i, i}, writeStep, s.element, space, nil}, step{span{i, end}, dropStep, s.element, nil, nil})
				s.from, i = end, end
			}
		}
		out = append(out, s)
	}
	return out
}

// freshInline returns the content of the textblock n, written anew for the place at.
func (w *writer) freshInline(n *doc.Node, at int) []piece {
	var p patches
	t := tagger{writer: w, p: &p, pre: n.Type().KeepsWhitespace()}
	for _, c := range n.Content().All() {
		t.steps = append(t.steps, step{span: span{at, at}, kind: writeStep, element: -1, node: c})
	}
	t.run()
	return p.apply(span{at, at})
}

// A merger turns the events of a line into steps.
type merger struct {
	src     string
	line    *line
	old     doc.Fragment
	mode    textMode
	parents []int // of each element, or -1

	steps []step
	next  int   // the next event
	rest  event // what is left of the one before it
	pos   int   // in old
	end   int   // in the source, of the last step
	top   int   // the innermost open element
}

func (m *merger) merge(content doc.Fragment, hunks []diff.Hunk) []step {
	keep := func(from, to int) {
		for _, n := range content.Cut(from, to).All() {
			m.pass(keepStep, n.Size(), n)
		}
	}
	done := 0
	for _, h := range hunks {
		keep(done, h.B0)
		first := len(m.steps)
		m.pass(dropStep, h.A1-h.A0, nil)
		m.passTags()
		m.write(first, content.Cut(h.B0, h.B1))
		done = h.B1
	}
	keep(done, content.Size())
	m.passTags()
	return m.steps
}

// passTags adds the events up to the next content.
func (m *merger) passTags() {
	for m.rest.size == 0 && m.next < len(m.line.events) {
		e := m.line.events[m.next]
		s := step{span: e.span, kind: deadStep, element: m.top}
		switch m.next++; e.kind {
		case openEvent:
			s.kind, s.element = openStep, int(e.element)
			m.parents[s.element], m.top = m.top, s.element
		case closeEvent:
			s.kind, m.top = closeStep, m.parents[m.top]
		case seamEvent:
			s.kind = dropStep
		case deadEvent:
		default:
			m.rest = e
			return
		}
		m.add(s)
	}
}

func (m *merger) add(s step) { m.steps, m.end = append(m.steps, s), s.to }

// pass adds steps for the next size positions of the old content, which have become n.
func (m *merger) pass(kind stepKind, size int, n *doc.Node) {
	for size > 0 {
		if m.passTags(); m.rest.size == 0 {
			return
		}
		s, taken := step{span: m.rest.span, kind: kind, element: m.top, node: n}, int(m.rest.size)
		if taken > size {
			for s.to, taken = s.from, 0; taken < size; {
				text, width := nextChar(m.src[s.to:m.rest.to], m.mode)
				s.to, taken = s.to+width, taken+doc.Units(text)
			}
		}
		if kind == dropStep && m.rest.kind == leafEvent {
			i, _ := m.old.Find(m.pos)
			s.node = m.old.At(i)
		}
		m.add(s)
		m.rest.from, m.rest.size = s.to, m.rest.size-int32(taken)
		m.pos, size = m.pos+taken, size-taken
	}
}

// reach bounds the steps that are weighed as places for one new node.
const reach = 64

// write adds new content among the steps from first on, which lie between two
// pieces of content that stay. Each node goes where the elements around it best
// match its marks, and of such places nearest to the text that it replaces.
func (m *merger) write(first int, content doc.Fragment) {
	between, end := slices.Clone(m.steps[first:]), m.end
	m.steps = m.steps[:first]
	// Text goes after whitespace that shows nothing, unless that ends the line.
	home := slices.IndexFunc(between, func(s step) bool { return s.kind == dropStep })
	if home < 0 {
		isDead := func(s step) bool { return s.kind == deadStep }
		if home = 0; (m.rest.size > 0 || m.mode == preText) && slices.ContainsFunc(between, isDead) {
			home = len(between)
		}
	}
	around := func(i int) int {
		switch {
		case i == len(between):
			return m.top
		case between[i].kind == openStep:
			return m.parents[between[i].element]
		}
		return between[i].element
	}
	at, spare := 0, 0
	for _, n := range content.All() {
		best, bestScore := -1, 0
		for i := max(at, home-reach); i <= min(len(between), max(at, home)+reach); i++ {
			score := -max(i-home, home-i, 0)
			for e := around(i); e >= 0; e = m.parents[e] {
				switch mark := m.line.elements[e].mark; {
				case hasAlike(n.Marks(), mark):
					if !m.repeats(e) {
						score += 4 * reach
					}
				case successor(n.Marks(), mark).Type() == nil:
					score -= 6 * reach
				}
			}
			if best < 0 || score > bestScore {
				best, bestScore = i, score
			}
		}
		m.steps, at, home = append(m.steps, between[at:best]...), best, max(home, best)
		s := step{span: span{end, end}, kind: writeStep, element: around(at), node: n}
		if at < len(between) {
			s.span = span{between[at].from, between[at].from}
		} else if m.rest.size > 0 {
			s.span = span{m.rest.from, m.rest.from}
		}
		for ; !n.IsText() && !isKept(n) && s.like == nil && spare < len(between); spare++ {
			if d := &between[spare]; d.kind == dropStep && d.node != nil && d.node.Type() == n.Type() {
				s.like = d
			}
		}
		m.steps = append(m.steps, s)
	}
	m.steps = append(m.steps, between[at:]...)
}

// repeats reports whether element e adds nothing to the marks of those around it.
func (m *merger) repeats(e int) bool {
	for outer := m.parents[e]; outer >= 0; outer = m.parents[outer] {
		if alike(m.line.elements[outer].mark, m.line.elements[e].mark) {
			return true
		}
	}
	return false
}

// successor returns the mark of marks that is old with other attributes, as a
// link with a new address is, or the zero Mark.
func successor(marks doc.MarkSet, old doc.Mark) doc.Mark {
	if t := old.Type(); t.Excludes(t) {
		if m, ok := marks.OfType(t); ok {
			return m
		}
	}
	for m := range marks.All() {
		if m.Type() == old.Type() && !marks.Has(old) && differsInProse(markTag(m), markTag(old)) {
			return m
		}
	}
	return doc.Mark{}
}

// differsInProse reports whether two tags are the same but for a title or the like.
func differsInProse(a, b tag) bool {
	same := func(x, y attr) bool { return x == y || x.name == y.name && tagfield.IsProse(x.name) }
	return a.name == b.name && slices.EqualFunc(a.attrs, b.attrs, same)
}
