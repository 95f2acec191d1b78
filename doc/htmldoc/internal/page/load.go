package page

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// This file turns the HTML tree into blocks, and load_inline.go the content of each
// textblock. The schema is stricter than HTML, so the loader adds nodes that have no tags:
//
//	<div>a<li>b</li></div>      wrapper(paragraph("a"), bullet_list(list_item(paragraph("b"))))
//
// Here both paragraphs and the list are such. Each has an empty span for its tags, so a
// save knows to write none. Markup that is not text becomes a preserved leaf.

// A loader turns the tree of a source into a document.
type loader struct {
	tree
	types
	spans bool // record the events of each line
	err   error

	bare  doc.Attrs                // of a bare paragraph
	attrs map[attrsKey]doc.Attrs   // shared among nodes with the same start tag
	marks map[markKey]*markedStack // likewise among marks
	nodes map[nodeKey]*doc.Node    // a node with each type and attributes
	run   inlineRun

	markWork int64 // see weighMarks
}

// maxShared bounds the tags that a loader remembers. Those that repeat come early.
const maxShared = 1 << 13

type attrsKey struct {
	typ *doc.NodeType
	raw string
}

type nodeKey struct {
	typ   *doc.NodeType
	attrs doc.Attrs
}

func newLoader(s *doc.Schema, src string, lim limit.Limits) *loader {
	l := &loader{types: typesOf(s), attrs: map[attrsKey]doc.Attrs{}, marks: map[markKey]*markedStack{}}
	l.src, l.lim, l.nodes = src, lim, map[nodeKey]*doc.Node{}
	l.bare = l.paragraph.DefaultAttrs().With("bare", true)
	return l
}

// document returns the whole source as a block.
func (l *loader) document() (*block, error) {
	if err := l.read(); err != nil {
		return &block{}, err
	}
	at := l.tagsOf(0)
	kids := l.blocks(l.children(0), !l.page)
	kids = l.withPlace(kids, at, doc.Attrs{})
	if strings.TrimPrefix(l.head.in(l.src), bom) != "" {
		kids = slices.Insert(kids, 0, l.kept(l.pageHead, l.head, strings.TrimPrefix(l.head.in(l.src), bom)))
	}
	root := l.container(l.schema.Top(), doc.Attrs{}, at, kids)
	if l.err != nil {
		return &block{}, l.err
	}
	return root, nil
}

func (l *loader) tagsOf(i int) tags { return tags{l.items[i].open, l.items[i].close} }

func (l *loader) node(typ *doc.NodeType, attrs doc.Attrs, content doc.Fragment) *doc.Node {
	key := nodeKey{typ, attrs}
	like := l.nodes[key]
	if like != nil && like.Content() != content { // which spares checking attrs again
		return like.WithContent(content)
	}
	n, err := typ.New(attrs, content, doc.MarkSet{})
	if err != nil {
		// Only a schema other than the page schema can get here.
		l.err = cmp.Or(l.err, err)
		n, _ = l.paragraph.New(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{})
		return n
	}
	if len(l.nodes) < maxShared {
		l.nodes[key] = n
	}
	return n
}

// attrsOf returns the attributes of a node of type typ for item i.
func (l *loader) attrsOf(typ *doc.NodeType, i int) doc.Attrs {
	if raw := l.rawTag(i); len(raw) <= len(l.items[i].name)+2 && typ != l.heading && typ != l.wrapper {
		return typ.DefaultAttrs()
	}
	key := attrsKey{typ, l.rawTag(i)}
	attrs, ok := l.attrs[key]
	if !ok {
		attrs = nodeAttrs(typ, l.tag(i))
		if len(l.attrs) < maxShared {
			l.attrs[key] = attrs
		}
	}
	return attrs
}

// keptNode returns a preserved leaf.
func (l *loader) keptNode(typ *doc.NodeType, source string) *doc.Node {
	key := attrsKey{raw: source}
	attrs, ok := l.attrs[key]
	if !ok {
		attrs = doc.NewAttrs([]doc.Attr{{Name: "html", Value: unixLines(source)}})
		if len(l.attrs) < maxShared {
			l.attrs[key] = attrs
		}
	}
	return l.node(typ, attrs, doc.Fragment{})
}

func (l *loader) kept(typ *doc.NodeType, at span, source string) *block {
	return &block{tags: tags{at, span{at.to, at.to}}, node: l.keptNode(typ, source)}
}

// keptBlock returns item i as a preserved block.
func (l *loader) keptBlock(i int, keep doc.Keep) *block {
	typ := l.pinnedBlock
	if keep == doc.Hidden {
		typ = l.hiddenBlock
	}
	return l.kept(typ, l.items[i].whole(), l.contained(i))
}

func (l *loader) container(typ *doc.NodeType, attrs doc.Attrs, at tags, kids []*block) *block {
	b := &block{tags: at, kids: kids}
	var buf [8]*doc.Node
	nodes := buf[:0]
	for i, k := range kids {
		k.parent, k.index = b, i
		nodes = append(nodes, k.node)
	}
	b.node = l.node(typ, attrs, doc.NewFragment(nodes...))
	return b
}

// implied returns a container with no tags around kids.
func (l *loader) implied(typ *doc.NodeType, kids []*block) *block {
	return l.container(typ, doc.Attrs{}, around(span{kids[0].open.from, max(kids[0].open.from, kids[len(kids)-1].close.to)}), kids)
}

// withPlace adds an empty paragraph to kids if they give no place to write.
func (l *loader) withPlace(kids []*block, in tags, attrs doc.Attrs) []*block {
	at := in.open.to
	for _, k := range kids {
		if k.node.Type().Keep() != doc.Hidden {
			return kids
		}
		at = k.close.to
	}
	return append(kids, &block{tags: around(span{at, at}), node: l.node(l.paragraph, attrs, doc.Fragment{}), line: &line{}})
}

// keep returns how item i is preserved, or "".
func (l *loader) keep(i int) doc.Keep {
	switch it := &l.items[i]; {
	case it.kind == commentToken:
		return doc.Hidden
	case it.kind == pinnedToken:
		return doc.Pinned
	case it.kind != startToken, it.name == "img", it.name == "br":
		return ""
	case it.name == "input" && strings.EqualFold(l.tag(i).get("type"), "hidden"):
		return doc.Hidden
	case it.keep != "":
		return it.keep
	case l.isConfluenceAtom(i):
		return doc.Embedded
	case it.apart, it.close.empty() && it.formatting && !l.tokens[it.token].closed:
		return ""
	case int(it.next) == i+1:
		return doc.Hidden
	case int(it.next) == i+2 && l.items[i+1].kind == spaceToken && it.name == "a" && !l.tag(i).has("href"):
		return doc.Hidden
	}
	return ""
}

// remove notes that written content had an element that is left out.
func (l *loader) remove(name string) {
	if !slices.Contains(l.removed, name) {
		l.removed = append(l.removed, name)
	}
}

// blocks returns the blocks for a list of siblings, with a list around any
// list items. If classic is set, a blank line ends a paragraph.
func (l *loader) blocks(items []int, classic bool) []*block {
	kids := l.siblings(items, classic && !l.written)
	isItem := func(b *block) bool { return b.node.Type() == l.listItem }
	if !slices.ContainsFunc(kids, isItem) {
		return kids
	}
	var out []*block
	for i := 0; i < len(kids); i++ {
		if !isItem(kids[i]) {
			out = append(out, kids[i])
			continue
		}
		last := i
		for j := i; j < len(kids) && (isItem(kids[j]) || isKept(kids[j].node)); j++ {
			if isItem(kids[j]) {
				last = j
			}
		}
		out, i = append(out, l.implied(l.bulletList, kids[i:last+1:last+1])), last
	}
	return out
}

// siblings returns the blocks for a list of siblings, whatever their types.
func (l *loader) siblings(items []int, classic bool) []*block {
	var kids []*block
	start := 0
	for n, i := range items {
		it := &l.items[i]
		if it.apart || classic && it.kind == spaceToken && strings.Count(it.open.in(l.src), "\n") > 1 {
			kids, start = l.loose(kids, items[start:n]), n+1
			if it.apart {
				kids = l.block(kids, i)
			}
		}
	}
	return l.loose(kids, items[start:])
}

// loose appends the blocks for inline content that is in no paragraph. Markup
// that stands apart from the text, before or after it, is not in its paragraph.
func (l *loader) loose(kids []*block, items []int) []*block {
	if len(items) == 0 || len(items) == 1 && l.items[items[0]].kind == spaceToken {
		return kids
	}
	from := l.margin(slices.All(items))
	to := len(items) - l.margin(slices.Backward(items[from:]))
	leaves := func(items []int) {
		for _, i := range items {
			if l.items[i].kind != spaceToken {
				kids = append(kids, l.keptBlock(i, l.keep(i)))
			}
		}
	}
	leaves(items[:from])
	if from < to {
		start := l.items[items[from]].open.from
		at := around(span{start, max(start, l.items[items[to-1]].close.to)})
		if b := l.textblock(l.paragraph, l.bare, at, items[from:to], inlineMode{}); !l.written || b.node.Content().Len() > 0 {
			kids = append(kids, b)
		}
	}
	leaves(items[to:])
	return kids
}

// margin returns how many of the first items stand apart from the text that
// follows: whitespace, markup that is no part of a line, and leaves that have a
// line end between them and the text.
func (l *loader) margin(items iter.Seq2[int, int]) int {
	seen, apart := 0, 0
	for _, i := range items {
		switch it, keep := &l.items[i], l.keep(i); {
		case it.kind == spaceToken:
			if apart == seen || strings.Contains(it.open.in(l.src), "\n") {
				apart = seen + 1
			}
		case l.written || keep == "" || keep == doc.Embedded:
			return apart
		case apart == seen && keep == doc.Hidden && (it.kind == commentToken || it.keep != ""):
			apart++
		}
		seen++
	}
	return seen
}

func (l *loader) textblock(typ *doc.NodeType, attrs doc.Attrs, at tags, items []int, mode inlineMode) *block {
	content, line := l.inline(items, mode)
	return &block{tags: at, node: l.node(typ, attrs, content), line: line}
}

// block appends the blocks for item i, which is a block or holds one.
func (l *loader) block(kids []*block, i int) []*block {
	it, at := &l.items[i], l.tagsOf(i)
	if keep := it.keep; keep != "" {
		if l.written {
			l.remove(it.name)
			return append(kids, l.blocks(l.children(i), false)...)
		}
		return append(kids, l.keptBlock(i, keep))
	}
	typ := l.wrapper
	switch it.name {
	case "p":
		if it.blocks == 0 {
			return append(kids, l.textblock(l.paragraph, l.attrsOf(l.paragraph, i), at, l.children(i), inlineMode{}))
		}
	case "h1", "h2", "h3", "h4", "h5", "h6":
		if it.blocks <= 1 && l.onlyDivs(i) {
			return append(kids, l.textblock(l.heading, l.attrsOf(l.heading, i), at, l.children(i), inlineMode{}))
		}
	case "pre":
		if l.onlyDivs(i) {
			return append(kids, l.pre(i))
		}
	case "hr":
		return append(kids, &block{tags: at, node: l.node(l.rule, l.attrsOf(l.rule, i), doc.Fragment{})})
	case "ul", "ol":
		return l.list(kids, i)
	case "table":
		return l.tableOf(kids, i)
	case "blockquote":
		typ = l.blockquote
	case "li":
		typ = l.listItem
	}
	return append(kids, l.holder(typ, i))
}

// onlyDivs reports whether the blocks in item i can pass for inline elements.
func (l *loader) onlyDivs(i int) bool {
	return l.items[i].blocks == 0 || !slices.ContainsFunc(l.items[i+1:l.items[i].next], func(it item) bool {
		return it.block && it.name != "div" && it.name != "p"
	})
}

// holder returns item i as a node that holds any blocks.
func (l *loader) holder(typ *doc.NodeType, i int) *block {
	at := l.tagsOf(i)
	return l.container(typ, l.attrsOf(typ, i), at, l.withPlace(l.blocks(l.children(i), false), at, l.bare))
}

func (l *loader) pre(i int) *block {
	items, mode := l.children(i), inlineMode{pre: true, code: true, skipNewline: true}
	var code tag
	var codeAt *tags
	if len(items) == 1 && l.items[items[0]].name == "code" && !l.tagsOf(items[0]).tagless() {
		code, codeAt, items, mode.skipNewline = l.tag(items[0]), new(l.tagsOf(items[0])), l.children(items[0]), false
	}
	b := l.textblock(l.codeBlock, codeAttrs(l.tag(i), code), l.tagsOf(i), items, mode)
	b.code = codeAt
	return b
}

// empty appends item i, a list or table with nothing in it.
func (l *loader) empty(kids []*block, i int) []*block {
	if l.written {
		l.remove(l.items[i].name)
		return kids
	}
	return append(kids, l.keptBlock(i, doc.Hidden))
}

// list appends the list that item i is. Content that is in no item gets one with no tags.
func (l *loader) list(kids []*block, i int) []*block {
	items := l.siblings(l.children(i), false)
	if len(items) == 0 {
		return l.empty(kids, i)
	}
	for n, b := range items {
		if b.node.Type() != l.listItem && !isKept(b.node) {
			items[n] = l.implied(l.listItem, []*block{b})
		}
	}
	typ := l.bulletList
	if l.items[i].name == "ol" {
		typ = l.orderedList
	}
	return append(kids, l.container(typ, l.attrsOf(typ, i), l.tagsOf(i), items))
}

// tableOf appends the table that item i is.
func (l *loader) tableOf(kids []*block, i int) []*block {
	var parts []*block
	for _, c := range l.children(i) {
		switch name := l.items[c].name; name {
		case "thead", "tbody", "tfoot":
			s, first := &section{tags: l.tagsOf(c), name: name}, len(parts)
			lock := l.tag(c).get("contenteditable")
			for _, r := range l.children(c) {
				parts = l.tablePart(parts, r)
			}
			for _, b := range parts[first:] {
				b.section, s.size = s, s.size+1
				if carried := b.node.Attrs().Object("carried"); lock == "false" && b.node.Type() == l.row {
					b.node = l.node(l.row, b.node.Attrs().With("carried", carried.With("contenteditable", lock)), b.node.Content())
				}
			}
		default:
			parts = l.tablePart(parts, c)
		}
	}
	if len(parts) == 0 {
		if len(kids) > 0 && kids[len(kids)-1].close.to > l.items[i].open.from {
			return kids // all that it had has been moved out in front of it
		}
		return l.empty(kids, i)
	}
	header, footer, rows := 0, 0, 0
	for _, b := range parts {
		if b.node.Type() != l.row {
			continue
		}
		switch rows++; {
		case b.section.name == "thead" && header == rows-1:
			header++
		case b.section.name == "tfoot":
			footer++
		default:
			footer = 0
		}
	}
	attrs := l.attrsOf(l.table, i)
	if header+footer > 0 {
		attrs = attrs.With("headerRows", header).With("footerRows", footer)
	}
	return append(kids, l.container(l.table, attrs, l.tagsOf(i), parts))
}

// tablePart appends item i, a child of a table, a section or a row.
func (l *loader) tablePart(parts []*block, i int) []*block {
	switch it := &l.items[i]; {
	case it.kind == spaceToken:
		return parts
	case it.name == "colgroup" && it.open.empty():
		for _, c := range l.children(i) {
			parts = l.tablePart(parts, c)
		}
		return parts
	case it.name == "caption":
		return append(parts, l.holder(l.caption, i))
	case it.name == "td":
		return append(parts, l.holder(l.cell, i))
	case it.name == "th":
		return append(parts, l.holder(l.header, i))
	case it.name == "tr":
		var cells []*block
		for _, c := range l.children(i) {
			cells = l.tablePart(cells, c)
		}
		return append(parts, l.container(l.row, l.attrsOf(l.row, i), l.tagsOf(i), cells))
	case it.kind == pinnedToken:
		return append(parts, l.keptBlock(i, doc.Pinned))
	}
	return l.empty(parts, i)
}
