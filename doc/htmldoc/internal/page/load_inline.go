package page

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// An inlineMode says how inline content is read.
type inlineMode struct {
	pre         bool // whitespace stays
	code        bool // it is in a code block, which has no formatting, images or breaks
	skipNewline bool // a newline at the start is not content
	edges       bool // a space at either end stays
}

// An inlineRun gathers the content of one textblock. Its slices are reused.
type inlineRun struct {
	inlineMode
	parts    []part
	elements []element
	nodes    []*doc.Node
	midLine  bool   // a space here would show
	space    int    // the part of a space that nothing has followed yet, or -1
	lastText string // the last that was shown, or "" if a leaf was
}

// A part is an event with its content.
type part struct {
	event
	text  string
	leaf  *doc.Node
	marks doc.MarkSet
}

// A markedStack is the marks of the content of an inline element.
type markedStack struct {
	top doc.Mark
	all doc.MarkSet
}

type markKey struct {
	outer   doc.MarkSet
	raw     string
	generic bool
}

// inline returns the content of items, and its events if l records spans.
func (l *loader) inline(items []int, mode inlineMode) (doc.Fragment, *line) {
	r := &l.run
	*r = inlineRun{inlineMode: mode, parts: r.parts[:0], elements: r.elements[:0], nodes: r.nodes[:0], midLine: mode.edges, space: -1}
	for _, i := range items {
		l.inlineItem(i, doc.MarkSet{})
	}
	if !mode.edges {
		r.hideSpace()
	}
	l.weighMarks()
	for i := 0; i < len(r.parts); i++ {
		switch p := &r.parts[i]; {
		case p.leaf != nil:
			r.nodes = append(r.nodes, p.leaf.WithMarks(p.marks))
		case p.text != "":
			var text string
			text, i = r.join(l.src, i)
			r.nodes = append(r.nodes, l.schema.Text(text, p.marks))
		}
	}
	content := doc.NewFragment(r.nodes...)
	if !l.spans {
		return content, nil
	}
	ln := &line{events: make([]event, len(r.parts)), elements: slices.Clone(r.elements)}
	for i, p := range r.parts {
		if ln.events[i] = p.event; p.kind == textEvent {
			ln.events[i].size = int32(doc.Units(p.text))
		}
	}
	return content, ln
}

// Writing a node compares each of its marks with each that is open. These bound
// the sum of that work, in content with more marks than is usual.
const (
	usualMarks      = 8
	freeMarkWork    = 4 << 20
	markWorkPerByte = 2
)

// weighMarks charges for the marks of the parts that have been gathered.
func (l *loader) weighMarks() {
	if len(l.run.elements) <= usualMarks {
		return
	}
	for _, p := range l.run.parts {
		if n := int64(p.marks.Len() - usualMarks); n > 0 {
			l.markWork += n * n
		}
	}
	if most := freeMarkWork + markWorkPerByte*len(l.src); l.markWork > int64(most) && l.err == nil {
		l.err = &limit.Error{Name: "nested formatting", Max: most}
	}
}

// join returns the text of part i and of those after it with the same marks,
// and the last of them. Where it can, the text shares the memory of src.
func (r *inlineRun) join(src string, i int) (text string, last int) {
	size, last := len(r.parts[i].text), i
	for j := i + 1; j < len(r.parts) && r.parts[j].text != "" && r.parts[j].marks == r.parts[i].marks; j++ {
		size, last = size+len(r.parts[j].text), j
	}
	if last == i {
		return r.parts[i].text, i
	}
	run, from := r.parts[i:last+1], r.parts[i].from
	if at := from; !slices.ContainsFunc(run, func(p part) bool {
		apart := p.from != at || p.in(src) != p.text
		at = p.to
		return apart
	}) {
		return src[from : from+size], last
	}
	var b strings.Builder
	b.Grow(size)
	for _, p := range run {
		b.WriteString(p.text)
	}
	return b.String(), last
}

func (r *inlineRun) add(kind eventKind, at span, text string, leaf *doc.Node, marks doc.MarkSet) {
	e := event{span: at, kind: kind}
	if kind == charEvent || kind == leafEvent {
		e.size = 1
	}
	r.parts = append(r.parts, part{e, text, leaf, marks})
}

// shown notes that something visible has been added.
func (r *inlineRun) shown() { r.midLine, r.space, r.lastText = true, -1, "" }

// hideSpace makes the space that nothing has followed yet, if any, show nothing.
func (r *inlineRun) hideSpace() {
	if r.space >= 0 {
		r.parts[r.space] = part{event: event{span: r.parts[r.space].span, kind: deadEvent}}
	}
}

// words adds text that has no whitespace at its ends.
func (r *inlineRun) words(src string, at span, marks doc.MarkSet) {
	if !at.empty() {
		r.decoded(src, at, decodeText(at.in(src), r.textMode()), marks)
	}
}

// decoded is like words, for a span that reads as text.
func (r *inlineRun) decoded(src string, at span, text string, marks doc.MarkSet) {
	if r.space >= 0 && isSoftWrap(r.lastText, r.parts[r.space].in(src), text) {
		r.hideSpace()
	}
	r.add(textEvent, at, text, nil, marks)
	r.shown()
	r.lastText = text
}

func (r *inlineRun) whitespace(src string, at span, marks doc.MarkSet) {
	switch {
	case r.pre:
		if text, width := nextChar(at.in(src), preText); r.skipNewline && len(r.parts) == 0 && text == "\n" {
			r.add(deadEvent, span{at.from, at.from + width}, "", nil, marks)
			at.from += width
		}
		if !at.empty() {
			r.add(textEvent, at, decodeText(at.in(src), preText), nil, marks)
		}
	case r.midLine:
		r.midLine, r.space = false, len(r.parts)
		r.add(charEvent, at, " ", nil, marks)
	default:
		r.add(deadEvent, at, "", nil, marks)
	}
}

// inlineText adds a text token. Most whitespace in it collapses to a space as it
// is decoded. The token is taken word by word if some may read otherwise: that
// which a reference spells, and a line end between Chinese or Japanese characters.
func (l *loader) inlineText(at span, marks doc.MarkSet) {
	r, raw := &l.run, at.in(l.src)
	if raw != "" && readsAsSpelled(raw) {
		r.decoded(l.src, at, raw, marks)
		return
	}
	spelled := strings.IndexByte(raw, '&') >= 0 && spelledSpace.MatchString(raw)
	if r.pre || !spelled && !mayHaveSoftWrap(raw) {
		r.words(l.src, at, marks)
		return
	}
	from := at.from
	for i := from; i < at.to; {
		text, width := nextChar(l.src[i:at.to], flowText)
		if text == " " {
			r.words(l.src, span{from, i}, marks)
			r.whitespace(l.src, span{i, i + width}, marks)
			from = i + width
		}
		i += width
	}
	r.words(l.src, span{from, at.to}, marks)
}

// spelledSpace matches at least every reference to whitespace.
var spelledSpace = regexp.MustCompile(`&(#0*(9|1[023]|32)|#[xX]0*([9aAcCdD]|20)|Tab;|NewLine;)`)

func (r *inlineRun) textMode() textMode {
	if r.pre {
		return preText
	}
	return flowText
}

func (l *loader) inlineItem(i int, marks doc.MarkSet) {
	r, it := &l.run, &l.items[i]
	switch it.kind {
	case spaceToken:
		r.whitespace(l.src, it.open, marks)
		return
	case textToken:
		l.inlineText(it.open, marks)
		return
	}
	keep := l.keep(i)
	if r.code && (it.name == "img" || it.name == "hr") {
		keep = doc.Embedded
	}
	switch {
	case keep != "" && l.written:
		l.remove(it.name)
		if it.name == "svg" || it.name == "template" {
			return
		}
		l.inlineChildren(i, marks)
	case keep != "":
		typ := l.embeddedInline
		if keep == doc.Hidden {
			typ = l.hiddenInline
		} else if it.kind == pinnedToken {
			typ = l.pinnedInline
		}
		if keep != doc.Hidden {
			r.shown()
		}
		r.add(leafEvent, it.whole(), "", l.keptNode(typ, l.contained(i)), marks)
	case it.name == "br" && r.code:
		r.add(charEvent, it.open, "\n", nil, marks)
	case it.name == "br":
		r.add(leafEvent, it.open, "", l.node(l.hardBreak, l.attrsOf(l.hardBreak, i), doc.Fragment{}), marks)
		r.midLine, r.space = false, -1
	case it.name == "img":
		r.add(leafEvent, it.open, "", l.node(l.image, l.attrsOf(l.image, i), doc.Fragment{}), marks)
		r.shown()
	case it.token < 0:
		l.inlineChildren(i, marks)
	default:
		stack, index := l.marked(i, marks), int32(len(r.elements))
		r.elements = append(r.elements, element{l.tagsOf(i), stack.top, l.tokens[it.token].span})
		r.parts = append(r.parts, part{event: event{span: it.open, element: index, kind: openEvent}})
		l.inlineChildren(i, stack.all)
		r.parts = append(r.parts, part{event: event{span: it.close, element: index, kind: closeEvent}})
	}
}

func (l *loader) inlineChildren(i int, marks doc.MarkSet) {
	for c := i + 1; c < int(l.items[i].next); c = int(l.items[c].next) {
		l.inlineItem(c, marks)
	}
}

// marked returns the marks inside item i, an inline element in text that has
// the marks outer. A mark that would drive out an outer one is made generic.
func (l *loader) marked(i int, outer doc.MarkSet) *markedStack {
	key := markKey{outer, l.rawTag(i), l.run.code}
	if stack, ok := l.marks[key]; ok {
		return stack
	}
	t := l.tag(i)
	mark := func(generic bool) doc.Mark {
		name, attrs := markFor(t, generic)
		m, err := l.schema.Mark(name).New(attrs)
		l.err = cmp.Or(l.err, err)
		return m
	}
	stack := &markedStack{top: mark(key.generic), all: outer}
	if !hasAlike(outer, stack.top) {
		for m := range outer.All() {
			if stack.top.Type().Excludes(m.Type()) {
				stack.top = mark(true)
			}
		}
		stack.all = outer.Add(stack.top)
	}
	if len(l.marks) < maxShared {
		l.marks[key] = stack
	}
	return stack
}
