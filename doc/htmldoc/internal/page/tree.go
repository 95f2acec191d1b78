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

// This file builds the tree that a browser would, and ties each of its nodes to
// bytes of the source. x/net/html builds the tree but tells no offsets. So it is
// given a skeleton, in which a token's number stands for its text or attributes:
//
//	source    <p><b class=x>one<p>two</b>
//	tokens    0  1          2  3  4  5
//	skeleton  <p id=0><b id=1>2,<p id=3>4,</b>
//	tree      p0(b1(2)), p3(b1(4))
//
// A walk then goes through the tree, with a cursor in the tokens beside it. The
// cursor passes whitespace and end tags, which have no number. Here it finds no
// end tag for the first b and no start tag for the second, a clone that the
// parser has made. Each gets an empty span in place of the tag that it lacks.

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

	thorough bool // leave nothing out of the skeleton

	cursor   int      // the first token that the walk has not passed
	end      int      // the end of the body's tokens
	open     []*class // the elements around the walk
	bypassed int      // the well-nested blocks that the walk has yet to reach
	twins    []int32  // for each formatting tag, the first token spelled like it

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
	if t.startsInTable() {
		skeleton = []byte("<table>")
		if err := htmlx.Check("<table>"+t.src, t.lim); err != nil {
			return err
		}
	} else if !t.thorough {
		t.findWellNested()
	}
	body := &html.Node{Type: html.ElementNode, Data: "body", DataAtom: atom.Body}
	nodes, err := html.ParseFragment(bytes.NewReader(t.appendSkeleton(skeleton)), body)
	if err != nil {
		return htmlx.ParseError(err, t.lim)
	}
	for _, n := range nodes {
		if err := htmlx.CheckDepth(n, t.lim); err != nil {
			return err
		}
		t.place(n)
	}
	t.items = make([]item, 0, len(t.tokens)-t.endTags+1)
	t.items = append(t.items, item{class: noClass, token: -1, open: span{t.head.to, t.head.to}})
	for _, n := range nodes {
		t.walk(n, 0)
	}
	if t.bypassed != 0 { // the parser has ignored the start of one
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

// startsInTable reports whether the source is a fragment that starts with a row or
// the like, which a parser ignores outside a table.
func (t *tree) startsInTable() bool {
	for _, k := range t.tokens[t.cursor:t.end] {
		if k.kind == startToken || k.kind == textToken {
			return !t.page && tableParts[k.name]
		}
	}
	return false
}

// appendSkeleton appends the skeleton of the body.
func (t *tree) appendSkeleton(dst []byte) []byte {
	t.twins = make([]int32, t.end)
	firsts := map[string]int{}
	for i := t.cursor; i < t.end; i++ {
		k := &t.tokens[i]
		switch k.kind {
		case textToken:
			dst = appendNumber(dst, "", i, ",")
		case commentToken, pinnedToken:
			dst = appendNumber(dst, "<!--", i, "-->")
		case endToken:
			dst = appendEnd(dst, k.name)
		case startToken:
			number := i
			if k.formatting { // the parser compares their attributes, so equal tags get equal numbers
				first, found := firsts[k.in(t.src)]
				if found {
					number = first
				} else {
					firsts[k.in(t.src)] = i
				}
				t.twins[i], k.placed = int32(number), true
			}
			dst = t.appendStart(dst, k, number)
			if k.wellNested {
				i = t.placeWellNested(i)
				t.bypassed++
			}
		}
	}
	return dst
}

// appendStart appends the skeleton of a start tag, and an end tag if no content follows.
func (t *tree) appendStart(dst []byte, k *token, number int) []byte {
	dst = append(dst, '<')
	dst = append(dst, k.name...)
	dst = appendNumber(dst, " "+stamp+"=", number, "")
	if k.attrsMatter {
		tag := readTag(k.name, k.in(t.src))
		for _, name := range [...]string{"type", "encoding"} {
			dst = append(dst, " "+name+`="`...)
			dst = append(htmlx.AppendAttr(dst, tag.get(name)), '"')
		}
	}
	if k.slash && !k.closed {
		dst = append(dst, " /"...)
	}
	dst = append(dst, '>')
	if k.closed || k.wellNested {
		dst = appendEnd(dst, k.name)
	}
	return dst
}

func appendNumber(dst []byte, before string, n int, after string) []byte {
	dst = append(dst, before...)
	dst = strconv.AppendInt(dst, int64(n), 10)
	return append(dst, after...)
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
		i := t.number(digits)
		if i >= 0 {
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
	for from > t.cursor && t.passable(from-1) {
		from--
	}
	for ; from < i; from++ {
		k := &t.tokens[from]
		if k.kind == spaceToken && !k.seen {
			t.addLeaf(k)
		}
	}
	t.cursor = i
}

// passable reports whether the walk has no more to do at token i.
func (t *tree) passable(i int) bool { return !t.tokens[i].placed || t.tokens[i].seen }

// take passes token i.
func (t *tree) take(i int) span {
	t.advance(i)
	t.cursor, t.tokens[i].seen = i+1, true
	return t.tokens[i].span
}

// wants reports whether k, which is no tag, gets an item. An agent's comments get none.
func (t *tree) wants(k *token) bool { return !t.written || k.kind != commentToken }

func (t *tree) addLeaf(k *token) {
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
		case k.formatting && !c.formatting: // its end tag closes nothing else
		case t.isOpen(k.name):
			return -1
		}
	}
	return -1
}

func (t *tree) isOpen(name string) bool {
	return slices.ContainsFunc(t.open, func(c *class) bool { return c.name == name })
}

// walk adds the items for n, a child of the item parent.
func (t *tree) walk(n *html.Node, parent int) {
	if n.Type != html.ElementNode {
		t.eachToken(n, func(i int) {
			t.take(i)
			if t.wants(&t.tokens[i]) {
				t.addLeaf(&t.tokens[i])
			}
		})
		return
	}
	it, start := t.startOf(n)
	implied := start < 0
	if implied && n.FirstChild == nil {
		return
	}
	if !implied {
		it.open = t.take(start)
	}
	self := len(t.items)
	t.items = append(t.items, it)
	if !implied && t.tokens[start].wellNested {
		t.addWellNested(self)
		t.bypassed--
	}
	t.open = append(t.open, it.class)
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		t.walk(c, self)
	}
	t.open = t.open[:len(t.open)-1]

	needsEnd := implied || !t.tokens[start].isWhole(n.Namespace != "")
	if needsEnd {
		t.takeEnd(self)
	}
	if implied && len(t.items) == self+1 {
		t.items = t.items[:self]
		return
	}
	t.complete(self, start, needsEnd)
	t.finish(self, parent)
}

// startOf returns the item for the element n, and its own start tag, or -1 if the
// parser has implied or cloned it.
func (t *tree) startOf(n *html.Node) (it item, start int) {
	start = t.stampOf(n)
	it.token = int32(start)
	if start < 0 {
		it.class = t.classOf(n.Data)
		return it, -1
	}
	it.class = t.tokens[start].class
	if it.formatting {
		return it, t.findStart(start)
	}
	return it, start
}

// isWhole reports whether the start tag k is all of its element, which may be SVG or MathML.
func (k *token) isWhole(foreign bool) bool {
	if foreign {
		return k.closed || k.slash
	}
	return k.closed || k.void
}

// takeEnd gives item self its end tag, if that comes next.
func (t *tree) takeEnd(self int) {
	end := t.findEnd(t.items[self].class)
	if end >= 0 {
		at := t.take(end) // which may add whitespace to t.items
		t.items[self].close = at
	}
}

// complete gives item self an empty span for each tag that it lacks. start is as
// from startOf.
func (t *tree) complete(self, start int, needsEnd bool) {
	it, inner := &t.items[self], t.items[self+1:]
	if start < 0 {
		it.open = span{inner[0].open.from, inner[0].open.from}
	}
	if it.name == "select" && slices.ContainsFunc(inner, misplacedInSelect) {
		pinned := *it.class
		pinned.keep, it.class = doc.Pinned, &pinned
	}
	if it.keep != "" && slices.ContainsFunc(inner, func(c item) bool { return c.close.to > it.close.from }) {
		it.close = span{} // the parser ignored that tag, as it does inside a table
	}
	if !it.close.empty() {
		return
	}
	end := it.open.to
	if start >= 0 && start+1 < t.end && t.tokens[start+1].kind == rawToken {
		end = t.tokens[start+1].to
	}
	for c := self + 1; c < len(t.items); c = int(t.items[c].next) {
		end = max(end, t.items[c].close.to)
	}
	it.close, it.unended = span{end, end}, start >= 0 && needsEnd
}

// finish counts the blocks of item self, all of whose descendants have been added.
func (t *tree) finish(self, parent int) {
	it := &t.items[self]
	it.next = int32(len(t.items))
	if it.keep != "" && !t.written {
		it.blocks = 0
	}
	it.apart = it.block || it.blocks > 0
	t.items[parent].blocks += it.blocks
	if it.block {
		t.items[parent].blocks++
	}
}

// misplacedInSelect reports whether it is an element that a select neither shows
// nor parses by the usual rules. Such a select is preserved whole.
func misplacedInSelect(it item) bool {
	switch it.name {
	case "option", "optgroup", "hr":
		return false
	}
	return it.block || it.name == "a"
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
