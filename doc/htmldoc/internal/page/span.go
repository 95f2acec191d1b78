package page

import "github.com/stet-engine/stet/doc"

// A span is a range of bytes in the source.
type span struct{ from, to int }

func (s span) in(src string) string { return src[s.from:s.to] }

func (s span) empty() bool { return s.from == s.to }

// tags is where the start and end tag of an element are. A tag that the source
// leaves out is an empty span at its place.
type tags struct{ open, close span }

func (t tags) whole() span { return span{t.open.from, t.close.to} }

func (t tags) inner() span { return span{t.open.to, t.close.from} }

func (t tags) tagless() bool { return t.open.empty() }

// around returns the tags of something in s that has none.
func around(s span) tags { return tags{span{s.from, s.from}, span{s.to, s.to}} }

// A block is a block node with its place in the source. All of a leaf is its
// start tag.
type block struct {
	tags
	node     *doc.Node
	parent   *block
	index    int // in parent.kids
	pos      int // where its content starts in the document
	kids     []*block
	line     *line    // the content of a textblock
	code     *tags    // the code element in a code block
	section  *section // the thead, tbody or tfoot that it is in
	fused    bool     // it is two textblocks of the source that are to be joined
	emptyTag bool     // its start tag is all of it, as <p /> is in XML
}

// A section is a group of table rows.
type section struct {
	tags
	name string
	size int // in blocks
}

// A line is the inline content of a block as the source has it.
type line struct {
	events   []event
	elements []element
}

type eventKind uint8

const (
	textEvent  eventKind = iota // characters
	charEvent                   // one space, or the newline of a br in a pre
	leafEvent                   // a leaf node
	deadEvent                   // whitespace that shows nothing
	openEvent                   // a start tag
	closeEvent                  // an end tag
	seamEvent                   // what was between two blocks that are now one
)

// An event is one piece of a line. The events that have a size make up the
// block's content, in order.
type event struct {
	span
	size    int32
	element int32 // for a tag, an index in line.elements
	kind    eventKind
}

// An element is an inline element of a line.
type element struct {
	tags
	mark     doc.Mark
	spelling span // its start tag, or that of the element that it is a clone of
}

// unclosed reports whether b is an element whose end tag is left out.
func (b *block) unclosed() bool {
	return b.close.empty() && !b.tagless() && !b.emptyTag && !b.node.Type().IsLeaf()
}

// content returns where the children of b are.
func (b *block) content() span {
	if b.code != nil {
		return b.code.inner()
	}
	return b.inner()
}

// sibling returns the block at a distance from b, or nil.
func (b *block) sibling(distance int) *block {
	if i := b.index + distance; b.parent != nil && i >= 0 && i < len(b.parent.kids) {
		return b.parent.kids[i]
	}
	return nil
}

// walk calls visit for b and the blocks in it.
func (b *block) walk(visit func(*block)) {
	visit(b)
	for _, k := range b.kids {
		k.walk(visit)
	}
}

// number sets the positions of b, whose content starts at pos, and of the
// blocks in it.
func (b *block) number(pos int) {
	b.pos = pos
	for _, k := range b.kids {
		k.number(pos + 1)
		pos += k.node.Size()
	}
}
