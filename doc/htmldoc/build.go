package htmldoc

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
)

// A builder turns an HTML tree into valid nodes. A reader says what each element
// means, and the builder finds it a place.
//
// It keeps a stack of open nodes. Some stand for an element, and others are
// implied, like the paragraph around loose text. A node goes into the innermost
// that can take it, with implied nodes around or before it if need be. It may
// close implied nodes to get there, and a block may cut a paragraph or heading
// short, but nothing leaves any other element: containers stay whole.
type builder struct {
	losses
	schema    *doc.Schema
	lim       limit.Limits
	read      func(el *html.Node, f format) // adds a disarmed element
	paragraph *doc.NodeType
	lineBreak *doc.NodeType
	verbatim  bool // all whitespace in a line stays
	err       error

	frames    []frame
	nodes     []*doc.Node // the children so far of every open node
	text      []byte      // of the text node being built
	textFrom  string      // what it began with, which is often all of it
	textMarks doc.MarkSet
	repeated  int // bytes of mark attributes that writing the result would take

	routes   map[routeKey]route
	markSets map[markKey]doc.MarkSet
	scratch  []byte
}

// A frame is an open node.
type frame struct {
	typ    *doc.NodeType // nil for a root that takes any block
	attrs  doc.Attrs
	match  *doc.Match
	before *doc.Match // of the parent, without this node
	el     *html.Node // nil if the node is implied
	start  int        // of its children in builder.nodes
	inline bool
	pre    bool // its style, or an inherited one, keeps whitespace

	keepStart, keepEnd bool // a space at that edge stays
	lineEnded          bool // a break is due before more content
}

// splittable reports whether a block inside f ends it.
func (f *frame) splittable() bool {
	return f.inline && (f.el == nil || f.typ.Role() == doc.Paragraph || f.typ.Role() == doc.Heading)
}

// A format is what content inherits from the elements around it.
type format struct {
	marks  doc.MarkSet
	weight int  // bytes in the attributes of marks
	pre    bool // the node that is about to open keeps whitespace
}

type markKey struct {
	set  doc.MarkSet
	mark doc.Mark
}

func newBuilder(s *doc.Schema, lim limit.Limits, written bool) *builder {
	b := &builder{
		losses: losses{written: written}, schema: s, lim: lim,
		paragraph: defaultTextblock(s), lineBreak: s.NodeFor(doc.HardBreak),
		routes: map[routeKey]route{}, markSets: map[markKey]doc.MarkSet{},
	}
	if s == schemas.OpenLeaf() {
		b.read = newOpenLeafReader(b).element
	} else {
		b.read = newRuleReader(b).element
	}
	return b
}

// document returns the children of root as a whole document.
func (b *builder) document(root *html.Node) (*doc.Node, error) {
	top := b.schema.Top()
	b.push(top, doc.Attrs{}, root)
	b.children(root, format{})
	b.closeTo(1)
	content := b.content()
	if b.err != nil {
		return nil, b.err
	}
	return complete(top, doc.Attrs{}, content)
}

func (b *builder) top() *frame { return &b.frames[len(b.frames)-1] }

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// children adds what el holds.
func (b *builder) children(el *html.Node, f format) {
	for c := el.FirstChild; c != nil && b.err == nil; c = c.NextSibling {
		switch c.Type {
		case html.TextNode:
			b.addText(c.Data, f)
		case html.CommentNode:
			if strings.HasPrefix(c.Data, "?") {
				b.dropOther("tags that start with <?")
			} else {
				b.dropOther("comments")
			}
		case html.ElementNode:
			if b.disarm(c) {
				b.read(c, f)
			} else if isBlock(c) {
				b.endLine()
			}
		}
	}
}

// withMark returns f with m. Equal sets share their memory.
func (b *builder) withMark(f format, m doc.Mark) format {
	key := markKey{f.marks, m}
	set, ok := b.markSets[key]
	if !ok {
		set = f.marks.Add(m)
		b.markSets[key] = set
	}
	f.marks = set
	for _, v := range m.Attrs().All() {
		s, _ := v.(string)
		f.weight += len(s)
	}
	return f
}

// allowed returns the marks of f that the open node allows.
func (b *builder) allowed(f format) doc.MarkSet {
	t := b.top().typ
	if f.marks.Len() == 0 || t == nil || !t.InlineContent() {
		return doc.MarkSet{}
	}
	marks := t.AllowedMarks(f.marks)
	if marks != f.marks && !t.KeepsWhitespace() {
		b.dropOther("formatting in " + t.Name())
	}
	return marks
}

// spend counts the marks of one more node. A long link around many nodes is
// written once for each.
func (b *builder) spend(f format) {
	if b.repeated += f.weight; b.repeated/4 > b.lim.DocumentBytes {
		b.fail(&limit.Error{Name: "document size", Max: b.lim.DocumentBytes})
	}
}

// place makes room for a node of type t, and reports whether there is any.
func (b *builder) place(t *doc.NodeType) bool {
	top := b.top()
	if top.match.Next(t) != nil {
		return true
	}
	if b.written && t.IsBlock() && len(b.frames) > 1 && top.splittable() && b.isEmpty() {
		b.discard() // it would be left as a husk
	}
	var best route
	depth := 0
	for i := len(b.frames) - 1; i >= 0; i-- {
		f := &b.frames[i]
		if r := b.route(f, t); r.cost > 0 && (depth == 0 || r.cost < best.cost) {
			best, depth = r, i+1
		}
		if best.cost == 1 || f.el != nil && !(f.splittable() && t.IsBlock()) {
			break
		}
	}
	if depth == 0 {
		return false
	}
	b.closeTo(depth)
	for _, s := range best.steps {
		if s.fill != nil {
			b.add(s.fill)
		} else {
			b.push(s.open, doc.Attrs{}, nil)
		}
	}
	return true
}

func (b *builder) push(t *doc.NodeType, attrs doc.Attrs, el *html.Node) {
	b.flush()
	f := frame{typ: t, attrs: attrs, match: t.Match(), el: el, start: len(b.nodes), inline: t.InlineContent()}
	if len(b.frames) > 0 {
		parent := b.top()
		f.before, parent.match = parent.match, parent.match.Next(t)
		f.pre = parent.pre
		f.keepStart = t == b.paragraph && b.continuesLine(el)
	}
	b.frames = append(b.frames, f)
}

// continuesLine reports whether the paragraph that opens now, for el if that is
// not nil, is the rest of a line that a player cut in two.
func (b *builder) continuesLine(el *html.Node) bool {
	if b.written || len(b.nodes) == b.top().start {
		return false
	}
	last := b.nodes[len(b.nodes)-1]
	return isPlayer(last) && (el == nil || len(el.Attr) == 0 && el.PrevSibling != nil && el.PrevSibling.Type == html.ElementNode)
}

func (b *builder) add(n *doc.Node) {
	b.flush()
	top := b.top()
	top.match = top.match.Next(n.Type())
	b.nodes = append(b.nodes, n)
}

func (b *builder) isEmpty() bool { return len(b.text) == 0 && len(b.nodes) == b.top().start }

// discard removes the innermost open node, whose content is gone.
func (b *builder) discard() {
	before := b.top().before
	b.frames = b.frames[:len(b.frames)-1]
	b.top().match = before
}

// content takes the children out of the innermost open node.
func (b *builder) content() doc.Fragment {
	top := b.top()
	if top.inline && !top.keepEnd && !b.verbatim && !top.typ.KeepsWhitespace() {
		b.trimEnd()
	}
	b.flush()
	content := doc.NewFragment(b.nodes[top.start:]...)
	b.nodes = b.nodes[:top.start]
	return content
}

// closeTo closes open nodes until depth of them are left.
func (b *builder) closeTo(depth int) {
	for len(b.frames) > depth {
		content, top := b.content(), b.top()
		if top.typ.Role() == doc.Table {
			b.fail(limit.Check("table cells", gridSize(content), b.lim.TableCells))
		}
		n, err := complete(top.typ, top.attrs, content)
		if err != nil {
			if content.PlainText() != "" {
				b.fail(err)
			} else if top.el != nil {
				b.dropElement(top.el.Data)
			}
			b.discard()
			continue
		}
		b.frames = b.frames[:len(b.frames)-1]
		b.nodes = append(b.nodes, n)
	}
}

// complete returns a valid node, with the empty children that it lacks.
func complete(t *doc.NodeType, attrs doc.Attrs, content doc.Fragment) (*doc.Node, error) {
	n, err := t.New(attrs, content, doc.MarkSet{})
	if err != nil || n.Valid() {
		return n, err
	}
	if n, err = t.NewFilled(attrs, content, doc.MarkSet{}); err != nil {
		return nil, err
	}
	return n, n.Check()
}

// gridSize returns how many places in a table's grid the cells of rows cover.
func gridSize(rows doc.Fragment) int {
	var size int64
	for i, row := range rows.All() {
		for _, cell := range row.Content().All() {
			a := cell.Attrs()
			size += int64(max(a.Int("colspan"), 1)) * int64(min(max(a.Int("rowspan"), 1), rows.Len()-i))
			if size > 1<<30 {
				return 1 << 30
			}
		}
	}
	return int(size)
}

// end closes the open nodes past depth, as their element has ended. Where no
// text could follow such a node, it stays open, as an implied one, to take it.
func (b *builder) end(depth int) {
	keep := depth
	for keep < len(b.frames) && b.route(&b.frames[keep-1], b.schema.TextType()).cost == 0 {
		b.frames[keep].el = nil
		keep++
	}
	if keep < len(b.frames) {
		b.closeTo(keep)
	} else if keep > depth {
		b.top().lineEnded = b.top().inline && !b.isEmpty()
	}
}

// endLine keeps what follows apart from the text so far.
func (b *builder) endLine() {
	switch top := b.top(); {
	case !top.inline || b.isEmpty():
	case top.splittable() && len(b.frames) > 1:
		b.end(len(b.frames) - 1)
	default:
		top.lineEnded = true
	}
}

// enter makes room for a node of type t that is about to be added.
func (b *builder) enter(t *doc.NodeType, f format) bool {
	if !b.place(t) {
		return false
	}
	if b.top().lineEnded {
		b.top().lineEnded = false
		b.breakLine(f)
	}
	return b.top().typ == nil || b.top().match.Next(t) != nil
}

// node adds a node of type t with the content of el. If there is no place for
// one, it adds the content alone.
func (b *builder) node(t *doc.NodeType, attrs doc.Attrs, el *html.Node, f format) {
	if t.IsLeaf() {
		b.leaf(t, attrs, el, f)
		return
	}
	if !b.enter(t, f) {
		f.pre = false
		b.dropWrapper(el, f)
		return
	}
	depth := len(b.frames)
	b.fail(limit.Check("nesting", depth, b.lim.Nesting))
	b.push(t, attrs, el)
	b.top().pre, f.pre = b.top().pre || f.pre, false
	b.children(el, f)
	b.end(depth)
	if t.IsBlock() {
		b.endLine()
	}
}

func (b *builder) leaf(t *doc.NodeType, attrs doc.Attrs, el *html.Node, f format) {
	switch {
	case b.enter(t, f):
		n, err := t.New(attrs, doc.Fragment{}, b.allowed(f))
		if err != nil {
			b.fail(err)
			return
		}
		b.spend(f)
		b.add(n)
	case t == b.lineBreak:
		b.breakLine(f)
	default:
		b.dropElement(el.Data)
		if t.IsBlock() {
			b.endLine()
		}
	}
}

// unwrap adds the content of el, on lines of its own if el is a block.
func (b *builder) unwrap(el *html.Node, f format) {
	switch {
	case el.Data == "video" || el.Data == "audio": // it stood between the words around it
		b.addText(" ", f)
		b.children(el, f)
		b.addText(" ", f)
		return
	case !isBlock(el):
		b.children(el, f)
		return
	}
	b.endLine()
	depth := len(b.frames)
	b.children(el, f)
	b.end(depth)
	b.endLine()
}

// section adds the rows in the head, body or foot of a table.
func (b *builder) section(el *html.Node, f format) {
	b.dropAttrs(el)
	b.endLine()
	b.children(el, f)
	b.endLine()
}

// dropWrapper is like unwrap, and notes that el is lost.
func (b *builder) dropWrapper(el *html.Node, f format) {
	if b.written || len(el.Attr) > 0 || !isPlainWrapper(el.Data) {
		b.dropElement(el.Data)
	}
	b.dropAttrs(el)
	if el.Data != "title" {
		b.unwrap(el, f)
	}
}

// isPlainWrapper reports whether an element with the tag and no attributes only
// groups its content.
func isPlainWrapper(tag string) bool {
	switch tag {
	case "div", "span", "section", "article", "main", "aside", "header", "footer", "nav", "hgroup":
		return true
	}
	return false
}
