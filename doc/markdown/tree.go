package markdown

import (
	"github.com/yuin/goldmark/v2/text"

	"github.com/stet-engine/stet/doc"
)

// A tree is a file, with the place in it of each block of its document. For
//
//	0  > Sow:
//	1  >
//	2  > - beans
//	3  >   in May
//
// it has a quote on lines 0 to 3. That holds a paragraph on line 0, and a list, an item
// and a paragraph on lines 2 to 3. Line 1 belongs to the quote alone. A save copies the
// lines of each block that is unchanged, and those between such blocks.
type tree struct {
	*file
	environment
	reach
	cost      cost
	root      *block
	templated bool           // a site generator may run template tags in it, even in code
	marks     map[string]int // how often each emphasis delimiter and hard break occurs
}

// A block is where a node stands in a file. It takes whole lines, apart from
// the prefixes of the containers around it; only a table cell or a title takes less.
type block struct {
	node        *doc.Node
	parent      *block
	kids        []*block       // an empty paragraph that only fills a container has none
	lines       []text.Segment // the content of a textblock or cell
	lead        string         // of a container: its task box or callout marker, and the spaces after it
	fences      *fences        // of an extension's container or code
	raw         *rawBlock      // of raw HTML with text
	index       int            // among parent.kids
	first, last int            // lines
	start       int            // the offset of its marker or its first content, or after a cell's pipe
	width       int32          // of a container: the columns by which its content is indented
	form        form
}

// A form is one of several ways to spell a block.
type form uint8

const (
	usual     form = iota
	afterLead      // a paragraph on the line of its container's lead
	setext         // an underlined heading
	indented       // code without fences
	unclosed       // code without a closing fence
	tagged         // code or a paragraph between the lines of an extension
	loose          // a list with blank lines
	hanging        // a container whose width does not follow from a marker
)

// walk calls visit for b and the blocks in it, down to the rows of tables.
func (b *block) walk(visit func(*block)) {
	visit(b)
	if b.node.Role() == doc.TableRow {
		return
	}
	for _, kid := range b.kids {
		kid.walk(visit)
	}
}

// index returns the block of the document, and of each node in part.
func (t *tree) index(part stretch) map[*doc.Node]*block {
	blocks := map[*doc.Node]*block{t.root.node: t.root}
	for _, top := range part.blocks(t) {
		top.walk(func(b *block) { blocks[b.node] = b })
	}
	return blocks
}

// inline returns the content of a textblock or cell.
func (b *block) inline() doc.Fragment {
	if b.node.Type().InlineContent() {
		return b.node.Content()
	}
	return b.node.Content().First().Content()
}

// contentPos returns the position in the document at which b's content starts.
func (b *block) contentPos() int {
	if b.parent == nil {
		return 0
	}
	return b.parent.contentPos() + b.parent.node.Content().Offset(b.index) + 1
}

// sibling returns the block that is n places after b, or nil.
func (b *block) sibling(n int) *block {
	i := b.index + n
	if i < 0 || i >= len(b.parent.kids) {
		return nil
	}
	return b.parent.kids[i]
}
