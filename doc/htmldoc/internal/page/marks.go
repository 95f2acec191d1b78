package page

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// This file is the second stage of patching a textblock. inline.go has said what becomes
// of each character. What is left is to give each the marks that the document has for it.
//
// An element of the source keeps its tags as far as its content keeps its mark. A new
// mark never cuts such an element in two, but ends and starts again around its tags. If
// "a b" is made italic in
//
//	a <a href=x>b c</a>        the result is        <em>a </em><a href=x><em>b</em> c</a>
//
// The tagger goes through the steps once, with a stack of the elements that are open in
// the output. Before a piece of content it opens the marks that this has and the stack
// lacks. After it, it closes those that the next piece does not have.

// A tagger turns the steps of a line into patches.
type tagger struct {
	*writer
	p         *patches
	steps     []step
	elements  []element
	parents   []int
	pre       bool
	spellsOut bool // write the tags that the source implies

	ahead []int // for each step, the first live one from there on, or len(steps)
	ends  []int // for each element, its closeStep
	stack []opened
}

// An opened is an element that is open in the output.
type opened struct {
	mark    doc.Mark
	element int  // or -1 for a new mark
	written bool // its start tag is not the source's own
}

func (t *tagger) run() {
	t.ahead, t.ends = make([]int, len(t.steps)+1), make([]int, len(t.elements))
	t.ahead[len(t.steps)] = len(t.steps)
	for i := len(t.steps) - 1; i >= 0; i-- {
		t.ahead[i] = t.ahead[i+1]
		if t.steps[i].live() {
			t.ahead[i] = i
		} else if t.steps[i].kind == closeStep {
			t.ends[t.steps[i].element] = i
		}
	}
	t.dropRevived()
	for i := 0; i < len(t.steps); i++ {
		s := &t.steps[i]
		if t.spellsOut && i > 0 {
			t.p.replace(strays(t.src, span{t.steps[i-1].to, s.from}))
		}
		switch s.kind {
		case dropStep:
			t.p.replace(s.span)
		case openStep:
			i = t.open(i)
		case closeStep:
			t.close(i)
		case keepStep, writeStep:
			t.reopen(s.element, s.node.Marks(), s.from)
			t.openNew(i, s.from, func(doc.Mark) bool { return true })
			if s.kind == writeStep {
				t.p.insert(s.from, t.content(s)...)
			}
			t.closeEnded(i)
		}
	}
}

func (t *tagger) content(s *step) []piece {
	switch {
	case s.node.IsText() && (t.pre || isCode(s.node.Marks())):
		return []piece{t.prose(codePiece, s.node.Text(), s.from)}
	case s.node.IsText():
		return []piece{t.prose(textPiece, s.node.Text(), s.from)}
	case s.like != nil && !strings.HasPrefix(s.like.in(t.src), "</"):
		return t.restarted(s.like.span, nodeTag(s.like.node), nodeTag(s.node))
	}
	return t.leaf(s.node, s.from)
}

// strays returns the end tags that close nothing at the start of s, which lies
// between two events of a line.
func strays(src string, s span) span {
	end := s.from
	for end < s.to && strings.HasPrefix(src[end:s.to], "</") && strings.Contains(src[end:s.to], ">") {
		end += strings.IndexByte(src[end:s.to], '>') + 1
	}
	return span{s.from, end}
}

// dropRevived drops whitespace that showed nothing only because of what is no
// longer next to it: a space, a break, an edge, or Chinese or Japanese text.
func (t *tagger) dropRevived() {
	if t.pre {
		return
	}
	var waiting []int // dead steps since before
	before := " "     // what showed last
	for i := range t.steps {
		s := &t.steps[i]
		if s.kind == deadStep && !isSpace(before[len(before)-1]) {
			waiting = append(waiting, i)
		}
		if !s.live() || s.node.Type().Keep() == doc.Hidden {
			continue
		}
		text := t.shownBy(s)
		for _, j := range waiting {
			if !isSpace(text[0]) && !isSoftWrap(before, t.steps[j].in(t.src), text) {
				t.steps[j].kind = dropStep
			}
		}
		waiting, before = waiting[:0], text
	}
}

// shownBy returns the text of a live step. A break counts as whitespace, and any
// other leaf as a character.
func (t *tagger) shownBy(s *step) string {
	switch {
	case s.node.Role() == doc.HardBreak:
		return "\n"
	case !s.node.IsText():
		return "\uFFFC"
	case s.kind == keepStep:
		return decodeText(s.in(t.src), flowText)
	}
	return s.node.Text()
}

// marksAt returns the marks of the first live step from i on.
func (t *tagger) marksAt(i int) doc.MarkSet {
	if t.ahead[i] == len(t.steps) {
		return doc.MarkSet{}
	}
	return t.steps[t.ahead[i]].node.Marks()
}

// spans reports whether all the content between two steps has the mark m.
func (t *tagger) spans(m doc.Mark, from, to int) bool {
	for i := t.ahead[from]; i < to; i = t.ahead[i+1] {
		if !hasAlike(t.steps[i].node.Marks(), m) {
			return false
		}
	}
	return true
}

func (t *tagger) isOpen(m doc.Mark) bool {
	return slices.ContainsFunc(t.stack, func(o opened) bool { return alike(o.mark, m) })
}

// around reports whether element e, or one around it, has the mark m.
func (t *tagger) around(e int, m doc.Mark) bool {
	for ; e >= 0; e = t.parents[e] {
		if alike(t.elements[e].mark, m) {
			return true
		}
	}
	return false
}

// open handles the start tag at step i, and returns the last step that it has handled.
func (t *tagger) open(i int) int {
	s := &t.steps[i]
	e, end, first := &t.elements[s.element], t.ends[s.element], t.ahead[i]
	if first > end {
		// An element goes with its content, but stays if it had none.
		if slices.ContainsFunc(t.steps[i:end], func(s step) bool { return s.kind == dropStep }) {
			t.p.replace(s.span)
			return i
		}
		if t.spellsOut && !s.empty() && e.close.empty() {
			t.p.insert(e.close.from, endTag(markName(e.mark)))
		}
		return end
	}
	marks, old := t.marksAt(i), e.mark
	heir := successor(marks, old)
	changed := heir.Type() != nil && !alike(heir, old) && !t.isOpen(heir)
	if changed && !s.empty() && t.spans(heir, i, end) { // as when all of a link gets a new address
		e.mark = heir
	}
	// A new mark that is open takes in an element like it.
	merges := slices.ContainsFunc(t.stack, func(o opened) bool {
		return o.element < 0 && alike(o.mark, e.mark) && len(markTag(o.mark).attrs) == len(markTag(e.mark).attrs)
	})
	if !hasAlike(marks, e.mark) || merges {
		t.p.replace(s.span)
		return i
	}
	// New marks that would end inside the element end before it.
	cut := slices.IndexFunc(t.stack, func(o opened) bool { return o.element < 0 && !t.spans(o.mark, i, end) })
	if cut >= 0 {
		t.closeFrom(cut, s.from)
	}
	t.reopen(t.parents[s.element], marks, s.from)
	// New marks that outlast it start before it.
	t.openNew(first, s.from, func(m doc.Mark) bool {
		return !t.around(t.steps[first].element, m) && t.spans(m, i, end) && hasAlike(t.marksAt(end), m)
	})
	switch {
	case !e.mark.Equal(old):
		t.restart(t.p, s.span, markTag(old), markTag(e.mark))
	case s.empty() && t.spellsOut:
		t.p.insert(s.from, copied(e.spelling))
	}
	t.stack = append(t.stack, opened{mark: e.mark, element: s.element})
	return i
}

// close handles the end tag at step i.
func (t *tagger) close(i int) {
	s := &t.steps[i]
	k := slices.IndexFunc(t.stack, func(o opened) bool { return o.element == s.element })
	if k < 0 {
		t.p.replace(s.span)
		return
	}
	t.closeFrom(k+1, s.from)
	if s.empty() && (t.spellsOut || t.stack[k].written) { // the source has no end tag for it
		t.closeFrom(k, s.from)
	}
	t.stack = t.stack[:k]
	t.closeEnded(i)
}

// closeEnded closes, after step i, the elements that the next content is not
// in, unless the source has their end tags before it.
func (t *tagger) closeEnded(i int) {
	next, marks, from := t.ahead[i+1], t.marksAt(i+1), len(t.stack)
	for k, o := range slices.Backward(t.stack) {
		if o.element >= 0 && t.ends[o.element] < next {
			from = k + 1
			break
		}
		if !hasAlike(marks, o.mark) {
			from = k
		}
	}
	t.closeFrom(from, t.steps[i].to)
}

func (t *tagger) closeFrom(k, at int) {
	for _, o := range slices.Backward(t.stack[k:]) {
		if o.element >= 0 && !t.elements[o.element].close.empty() {
			t.p.insert(at, copied(t.elements[o.element].close))
		} else {
			t.p.insert(at, endTag(markName(o.mark)))
		}
	}
	t.stack = t.stack[:k]
}

// reopen opens again those of element e and the ones around it that were cut
// short but are among marks.
func (t *tagger) reopen(e int, marks doc.MarkSet, at int) {
	if e < 0 {
		return
	}
	if len(t.stack) >= max(marks.Len(), 1) {
		top := t.stack[len(t.stack)-1]
		if top.element == e && !top.written { // the usual case: nothing was cut
			return
		}
	}
	t.reopen(t.parents[e], marks, at)
	m := t.elements[e].mark
	if hasAlike(marks, m) && !t.isOpen(m) {
		t.p.insert(at, t.spell(e, m)...)
		t.stack = append(t.stack, opened{m, e, true})
	}
}

// spell returns the start tag of element e, with the attributes of m.
func (t *tagger) spell(e int, m doc.Mark) []piece {
	at := t.elements[e].spelling
	return t.restarted(at, readTag(markName(m), at.in(t.src)), markTag(m))
}

// openNew opens those marks of step i that are not open and that pass a test.
func (t *tagger) openNew(i, at int, test func(doc.Mark) bool) {
	var marks []doc.Mark
	for m := range t.steps[i].node.Marks().All() {
		if !t.isOpen(m) && test(m) {
			marks = append(marks, m)
		}
	}
	longestFirst(marks, func(m doc.Mark, ahead int) bool { return hasAlike(t.marksAt(min(i+ahead, len(t.steps))), m) })
	for _, m := range marks {
		near := t.elements[:min(len(t.elements), reach)]
		e := slices.IndexFunc(near, func(e element) bool { return e.mark.Equal(m) })
		if e >= 0 { // the line has such a tag, whose spelling the new one takes
			t.p.insert(at, t.spell(e, m)...)
		} else {
			t.p.insert(at, t.startTag(markTag(m), at)...)
		}
		t.stack = append(t.stack, opened{m, -1, true})
	}
}
