package page

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/htmlx"
)

// An item is a node of the HTML tree with its place in the source. Items are
// stored in document order, each followed by its descendants.
type item struct {
	*class
	open    span  // the start tag, or all of a text or comment; empty if implied
	close   span  // the end tag; empty if implied
	token   int32 // the start tag that has its attributes, or -1
	next    int32 // the item after its descendants
	blocks  int32 // how many of its descendants are blocks
	kind    tokenKind
	apart   bool // it is a block, or holds one
	unended bool // it needs an end tag, and has none
}

func (it *item) whole() span { return span{it.open.from, it.close.to} }

// stamp is the attribute that numbers an element in the skeleton.
const stamp = "id"

// A tree is the HTML tree of a source.
type tree struct {
	scanner
	items []item
	head  span // all before the body
	page  bool // the source is a whole page

	repaired bool // the tree may not be read from its own HTML, as when the parser has moved content or cloned tags

	thorough bool // leave nothing out of the skeleton

	cursor int      // the first token that the walk has not passed
	end    int      // the end of the body's tokens
	open   []*class // the elements around the walk
	plains int      // the plain blocks that the walk has yet to reach
	twins  []int32  // for each formatting tag, the first token spelled like it

	removed []string // what written content had that is left out
}

// read builds t.items, whose first is the root.
func (t *tree) read() error {
	start, err := t.scan()
	if err != nil {
		return err
	}
	t.cursor, t.end = t.body()
	t.head, t.page = span{0, start}, t.cursor > 0
	if t.page {
		t.head.to = t.tokens[t.cursor-1].to
	}
	t.closeAnchors(t.tokens[t.cursor:t.end])

	var skeleton []byte
	if i := slices.IndexFunc(t.tokens[t.cursor:t.end], func(k token) bool {
		return k.kind == startToken || k.kind == textToken
	}); i >= 0 && !t.page && tableParts[t.tokens[t.cursor+i].name] {
		skeleton = []byte("<table>")
		if err := htmlx.Check("<table>"+t.src, t.lim); err != nil {
			return err
		}
	} else if !t.thorough {
		t.findPlain()
	}
	nodes, err := html.ParseFragment(bytes.NewReader(t.skeleton(skeleton)), &html.Node{Type: html.ElementNode, Data: "body", DataAtom: atom.Body})
	if err != nil {
		return htmlx.ParseError(err, t.lim)
	}
	for _, n := range nodes {
		if err := htmlx.CheckDepth(n, t.lim); err != nil {
			return err
		}
		t.place(n)
	}
	t.items = append(make([]item, 0, len(t.tokens)-t.endTags+1), item{class: noClass, token: -1, open: span{t.head.to, t.head.to}})
	for _, n := range nodes {
		t.walk(n, 0)
	}
	if t.plains != 0 { // the parser has ignored the start of one
		*t = tree{scanner: scanner{src: t.src, lim: t.lim, written: t.written}, thorough: true}
		return t.read()
	}
	t.advance(t.end)
	root := &t.items[0]
	root.next, root.close = int32(len(t.items)), span{len(t.src), len(t.src)}
	if t.end < len(t.tokens) {
		root.close.from = t.tokens[t.end].from
	}
	return nil
}

// skeleton appends HTML that has the structure of the body, with a token's
// number in place of each text, each comment and each tag's attributes. It has
// no whitespace: the walk finds that between the other tokens.
func (t *tree) skeleton(dst []byte) []byte {
	t.twins = make([]int32, t.end)
	firsts := map[string]int{}
	for i := t.cursor; i < t.end; i++ {
		k := &t.tokens[i]
		switch k.kind {
		case textToken:
			dst = append(strconv.AppendInt(dst, int64(i), 10), ',')
		case commentToken, pinnedToken:
			dst = append(strconv.AppendInt(append(dst, "<!--"...), int64(i), 10), "-->"...)
		case endToken:
			dst = appendEnd(dst, k.name)
		case startToken:
			number := i
			if k.formatting {
				if first, ok := firsts[k.in(t.src)]; ok {
					number = first
				} else {
					firsts[k.in(t.src)] = i
				}
				t.twins[i], k.placed = int32(number), true
			}
			dst = append(append(append(dst, '<'), k.name...), " "+stamp+"="...)
			dst = strconv.AppendInt(dst, int64(number), 10)
			if k.attrsMatter {
				tag := readTag(k.name, k.in(t.src))
				for _, name := range [...]string{"type", "encoding"} {
					dst = append(htmlx.AppendAttr(append(append(append(dst, ' '), name...), `="`...), tag.get(name)), '"')
				}
			}
			if k.slash && !k.closed {
				dst = append(dst, " /"...)
			}
			if dst = append(dst, '>'); k.closed || k.plain {
				dst = appendEnd(dst, k.name)
			}
			if k.plain {
				i, t.plains = t.placePlain(i), t.plains+1
			}
		}
	}
	return dst
}

// number returns the token that digits name, or -1.
func (t *tree) number(digits string) int {
	i, err := strconv.Atoi(digits)
	if err != nil || i < 0 || i >= t.end {
		return -1
	}
	return i
}

func (t *tree) stampOf(n *html.Node) int {
	for _, a := range n.Attr {
		if a.Key == stamp {
			return t.number(a.Val)
		}
	}
	return -1
}

// eachToken calls visit for the tokens that a text or comment node stands for.
func (t *tree) eachToken(n *html.Node, visit func(int)) {
	for rest := n.Data; rest != ""; {
		var digits string
		digits, rest, _ = strings.Cut(rest, ",")
		if i := t.number(digits); i >= 0 {
			visit(i)
		}
	}
}

// place marks the tokens that n and its descendants stand for.
func (t *tree) place(n *html.Node) {
	if n.Type != html.ElementNode {
		t.eachToken(n, func(i int) { t.tokens[i].placed = true })
	} else if i := t.stampOf(n); i >= 0 {
		t.tokens[i].placed = true
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		t.place(c)
	}
}

// advance moves the cursor to token i, and adds the whitespace on the way. It
// jumps where the parser has moved content out of a table.
func (t *tree) advance(i int) {
	from := i
	t.repaired = t.repaired || i < t.cursor
	for from > t.cursor && t.passable(from-1) {
		from--
	}
	for ; from < i; from++ {
		if k := &t.tokens[from]; k.kind == spaceToken && !k.seen {
			t.leaf(k)
		}
	}
	t.cursor = i
}

func (t *tree) passable(i int) bool { return !t.tokens[i].placed || t.tokens[i].seen }

// take passes token i.
func (t *tree) take(i int) span {
	t.advance(i)
	t.cursor, t.tokens[i].seen = i+1, true
	return t.tokens[i].span
}

func (t *tree) leaf(k *token) {
	k.seen = true
	t.items = append(t.items, item{class: noClass, kind: k.kind, open: k.span, close: span{k.to, k.to}, token: -1, next: int32(len(t.items) + 1)})
}

// maxStray bounds the ignored tags that a search for one tag looks past.
const maxStray = 256

// findStart returns the next token if it is a formatting tag spelled like token
// twin. Otherwise the element is a clone, and it returns -1.
func (t *tree) findStart(twin int) int {
	for i := t.cursor; i < min(t.end, t.cursor+maxStray); i++ {
		if !t.passable(i) {
			if int(t.twins[i]) == twin && t.tokens[i].name == t.tokens[twin].name {
				return i
			}
			break
		}
	}
	return -1
}

// findEnd returns the end tag of an element whose content has been passed, or -1.
func (t *tree) findEnd(c *class) int {
	for i := t.cursor; i < min(t.end, t.cursor+maxStray) && t.passable(i); i++ {
		switch k := &t.tokens[i]; {
		case k.seen && k.placed && c.name == "colgroup":
			return -1 // content that was moved out of the table has ended it
		case k.kind != endToken || k.seen:
		case k.name == c.name, headingLevel(c.name) > 0 && headingLevel(k.name) > 0:
			return i
		case (c.formatting || !k.formatting) && slices.ContainsFunc(t.open, func(o *class) bool { return o.name == k.name }):
			return -1
		}
	}
	return -1
}

// walk adds the items for n, a child of the item parent.
func (t *tree) walk(n *html.Node, parent int) {
	if n.Type != html.ElementNode {
		t.eachToken(n, func(i int) {
			if t.take(i); !t.written || t.tokens[i].kind == textToken {
				t.leaf(&t.tokens[i])
			}
		})
		return
	}
	start := t.stampOf(n)
	it := item{token: int32(start)}
	if start < 0 {
		it.class = t.classOf(n.Data)
	} else if it.class = t.tokens[start].class; it.formatting {
		start = t.findStart(start)
		t.repaired = t.repaired || start < 0
	}
	if start >= 0 {
		it.open = t.take(start)
	} else if n.FirstChild == nil {
		return
	}
	self := len(t.items)
	t.items = append(t.items, it)
	if start >= 0 && t.tokens[start].plain {
		t.plainContent(self)
		t.plains--
	}
	t.open = append(t.open, it.class)
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		t.walk(c, self)
	}
	t.open = t.open[:len(t.open)-1]

	last := it.open.to
	if start >= 0 && start+1 < t.end && t.tokens[start+1].kind == rawToken {
		last = t.tokens[start+1].to
	}
	whole := start >= 0 && (t.tokens[start].closed || it.void && n.Namespace == "" || t.tokens[start].slash && n.Namespace != "")
	if !whole {
		if end := t.findEnd(it.class); end >= 0 {
			it.close = t.take(end)
		}
	}
	if len(t.items) == self+1 && start < 0 {
		t.items = t.items[:self]
		return
	}
	if start < 0 {
		from := t.items[self+1].open.from
		it.open = span{from, from}
	}
	if it.name == "select" && slices.ContainsFunc(t.items[self+1:], misplacedInSelect) {
		pinned := *it.class
		pinned.keep, it.class = doc.Pinned, &pinned
	}
	if it.keep != "" && slices.ContainsFunc(t.items[self+1:], func(c item) bool { return c.close.to > it.close.from }) {
		it.close = span{} // the parser ignored that tag, as it does inside a table
	}
	if it.close.empty() {
		it.unended = start >= 0 && !whole
		for c := self + 1; c < len(t.items); c = int(t.items[c].next) {
			last = max(last, t.items[c].close.to)
		}
		it.close = span{last, last}
	}
	it.blocks = t.items[self].blocks
	t.items[self] = it
	t.finish(self, parent)
}

// finish completes item self, all of whose descendants have been added.
func (t *tree) finish(self, parent int) {
	it := &t.items[self]
	if it.next = int32(len(t.items)); it.keep != "" && !t.written {
		it.blocks = 0
	}
	it.apart = it.block || it.blocks > 0
	if t.items[parent].blocks += it.blocks; it.block {
		t.items[parent].blocks++
	}
}

// misplacedInSelect reports whether it is an element that a select neither shows
// nor parses by the usual rules. Such a select is preserved whole.
func misplacedInSelect(it item) bool {
	return it.name == "a" || it.block && it.name != "option" && it.name != "optgroup" && it.name != "hr"
}

// children returns the items directly inside item i.
func (t *tree) children(i int) []int {
	n, end := 0, int(t.items[i].next)
	for c := i + 1; c < end; c = int(t.items[c].next) {
		n++
	}
	list := make([]int, 0, n)
	for c := i + 1; c < end; c = int(t.items[c].next) {
		list = append(list, c)
	}
	return list
}

// rawTag returns the start tag of item i as it is spelled, or "".
func (t *tree) rawTag(i int) string {
	if k := t.items[i].token; k >= 0 {
		return t.tokens[k].in(t.src)
	}
	return ""
}

func (t *tree) tag(i int) tag { return readTag(t.items[i].name, t.rawTag(i)) }
