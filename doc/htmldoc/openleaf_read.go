package htmldoc

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/css"
)

// An openLeafReader says what elements mean in the openleaf schema.
type openLeafReader struct {
	*builder
	meanings memo[*meaning]
	oneLine  map[*html.Node]bool // by cell
}

// A meaning is what a start tag stands for.
type meaning struct {
	typ   *doc.NodeType // nil if it is not a node
	attrs doc.Attrs
	marks []doc.Mark // for its content
	pre   bool       // its style keeps whitespace
	whole bool       // the marks say all that the tag does
}

func newOpenLeafReader(b *builder) *openLeafReader {
	return &openLeafReader{builder: b, oneLine: map[*html.Node]bool{}}
}

func (r *openLeafReader) apply(m *meaning, f format) format {
	for _, mark := range m.marks {
		f = r.withMark(f, mark)
	}
	f.pre = f.pre || m.pre
	return f
}

func (r *openLeafReader) element(el *html.Node, f format) {
	top := r.top()
	if top.inline && top.typ.KeepsWhitespace() {
		r.inCode(el, f)
		return
	}
	if top.inline && !top.splittable() && isBlock(el) && !r.isCaption(el) {
		// A summary or a caption is one line, and must stay whole.
		if len(el.Attr) == 0 && (el.Data == "p" || isPlainWrapper(el.Data)) {
			r.dropWrapper(el, f)
		} else {
			r.unknown(el, f)
		}
		return
	}
	switch el.Data {
	case "p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "li", "td", "th", "br", "hr":
		r.known(el, f)
	case "ul", "ol":
		nestLists(el)
		r.known(el, f)
	case "tr":
		limitSpans(el)
		r.known(el, f)
	case "table":
		r.build(r.table(el), el, f)
	case "thead", "tbody", "tfoot":
		r.dropAttrs(el)
		r.children(el, f)
	case "caption", "colgroup", "col": // those of a table are in its attributes
		r.dropWrapper(el, f)
	case "pre":
		r.knownIf(r.written || !contains(el, isMedia), el, f)
	case "img":
		_, ok := lookup(el, "src")
		r.knownIf(ok, el, f)
	case "video", "audio", "iframe":
		r.player(el, f)
	case "details":
		moveBefore(childOf(el, "summary"), el.FirstChild)
		if childOf(el, "summary") == nil {
			el.InsertBefore(&html.Node{Type: html.ElementNode, Data: "summary", DataAtom: atom.Summary}, el.FirstChild)
		}
		r.known(el, f)
	case "summary":
		r.knownIf(top.el == el.Parent && el.Parent.Data == "details" && el.PrevSibling == nil, el, f)
	case "figure":
		r.knownIf(r.isPicture(el), el, f)
	case "figcaption":
		r.knownIf(r.isCaption(el), el, f)
	case "a":
		r.anchor(el, f)
	case "b", "strong", "i", "em", "u", "s", "del", "code", "sub", "sup":
		r.marked(el, f)
	case "span", "font":
		if m := r.meanings.get(el, func() *meaning { return r.styling(el) }); m.whole {
			r.children(el, r.apply(m, f))
		} else if r.written {
			r.dropWrapper(el, r.apply(m, f))
		} else {
			r.unknown(el, f)
		}
	case "div":
		_, isBreak := lookup(el, "data-pagebreak")
		r.knownIf((isBreak || hasClass(el, pageBreakClass)) && !hasText(el) && !contains(el, isMedia), el, f)
	default:
		r.unknown(el, f)
	}
}

func hasClass(el *html.Node, class string) bool {
	v := attrOf(el, "class")
	return strings.Contains(v, class) && slices.Contains(words(v), class)
}

func isMedia(el *html.Node) bool {
	return el.Data == "img" || el.Data == "video" || el.Data == "audio" || el.Data == "iframe"
}

// isPlayer reports whether n is a block that HTML sets within a line.
func isPlayer(n *doc.Node) bool {
	if !n.Type().IsLeaf() || n.Schema().Name() != openLeafName {
		return false
	}
	tag := n.Type().Name()
	if n.Type().Keep() != "" {
		tag = n.Attrs().String("tag")
	}
	return tag == "video" || tag == "audio" || tag == "iframe"
}

// known adds the node that el stands for.
func (r *openLeafReader) known(el *html.Node, f format) {
	if el.Data == "pre" {
		r.hoistLanguage(el)
	}
	r.build(r.meanings.get(el, func() *meaning { return r.nodeMeaning(el, newClaim(el)) }), el, f)
}

func (r *openLeafReader) knownIf(ok bool, el *html.Node, f format) {
	if ok {
		r.known(el, f)
	} else {
		r.unknown(el, f)
	}
}

func (r *openLeafReader) build(m *meaning, el *html.Node, f format) {
	r.node(m.typ, m.attrs, el, r.apply(m, f))
}

// isPicture reports whether a figure is what the schema models: an image with
// its caption. A written one may have any inline content.
func (r *openLeafReader) isPicture(figure *html.Node) bool {
	images := 0
	for c := range figure.ChildNodes() {
		switch {
		case c.Type != html.ElementNode || c.Data == "figcaption":
		case c.Data == "img" && (!r.written || attrOf(c, "src") != ""):
			images++
		case !r.written || isBlock(c) || isMedia(c) || contains(c, func(el *html.Node) bool { return isBlock(el) || isMedia(el) && el.Data != "img" }):
			return false
		case contains(c, func(el *html.Node) bool { return el.Data == "img" && attrOf(el, "src") != "" }):
			images++
		}
	}
	return images == 1 || r.written && images > 1
}

// isCaption reports whether el is the caption of the figure that is open.
func (r *openLeafReader) isCaption(el *html.Node) bool {
	return el.Data == "figcaption" && r.top().el == el.Parent && el.Parent.Data == "figure"
}

// inCode adds the text of an element in a code block.
func (r *openLeafReader) inCode(el *html.Node, f format) {
	switch {
	case el.Data == "br":
		r.addText("\n", f)
	case el.Data == "code":
		r.dropAttrs(el)
		r.children(el, f)
	default:
		r.dropWrapper(el, f)
	}
}

// hoistLanguage moves the class that names a language from the code in pre to pre.
func (r *openLeafReader) hoistLanguage(pre *html.Node) {
	contains(pre, func(code *html.Node) bool {
		if code.Data != "code" {
			return false
		}
		restoreOrder(code)
		c := newClaim(code)
		name, rest := cutLanguage(attrOf(code, "class"))
		c.replace("class", rest)
		code.Attr = c.left()
		if i := slices.IndexFunc(pre.Attr, func(a html.Attribute) bool { return a.Key == "class" }); name != "" && i >= 0 {
			pre.Attr[i].Val += " language-" + name
		} else if name != "" {
			pre.Attr = append(pre.Attr, html.Attribute{Key: "class", Val: "language-" + name})
		}
		return true
	})
}

// player adds a video, an audio or an iframe element.
func (r *openLeafReader) player(el *html.Node, f format) {
	fallback := !madeOf(el, "source", "track")
	if top := r.top(); !r.written && (fallback || top.inline && !top.splittable()) {
		r.unknown(el, f)
		return
	}
	c, sources := newClaim(el), ""
	for s, next := el.FirstChild, el; s != nil; s = next {
		if next = s.NextSibling; s.DataAtom != atom.Source && s.DataAtom != atom.Track {
			continue
		}
		el.RemoveChild(s)
		if r.disarm(s); attrOf(s, "src") == "" {
			r.dropElement(s.Data)
		} else {
			sources += r.markup(s)
		}
	}
	if c.set("furniture", sources); sources == "" && attrOf(el, "src") == "" {
		r.dropElement(el.Data)
	} else {
		r.build(r.nodeMeaning(el, c), el, f)
	}
	if fallback {
		r.children(el, f)
		r.endLine()
	}
}

// anchor adds a link, or a place to link to.
func (r *openLeafReader) anchor(el *html.Node, f format) {
	if _, ok := lookup(el, "href"); ok {
		r.marked(el, f)
		return
	}
	if plainID(attrOf(el, "id")) == "" {
		r.unknown(el, f)
		return
	}
	r.known(el, r.unlinked(f))
	r.children(el, f)
}

// unlinked returns f without its link, for markup that cannot be inside one.
func (r *openLeafReader) unlinked(f format) format {
	f.marks = f.marks.Filter(func(m doc.Mark) bool { return m.Type().Role() != doc.Link })
	return f
}

// marked adds the content of an element that stands for a mark.
func (r *openLeafReader) marked(el *html.Node, f format) {
	if el.FirstChild == nil && len(el.Attr) > 0 {
		// With a class or the like it is an icon or a target, and the page needs it.
		if slices.ContainsFunc(el.Attr, func(a html.Attribute) bool { return a.Key != "href" && a.Key != "style" }) {
			r.unknown(el, f)
		} else {
			r.dropElement(el.Data)
		}
		return
	}
	r.children(el, r.apply(r.meanings.get(el, func() *meaning { return r.markMeaning(el) }), f))
}

// unknown adds an element that the schema does not model: as a leaf that holds
// its markup, or by its content if that loses nothing or an agent wrote it.
func (r *openLeafReader) unknown(el *html.Node, f format) {
	if r.written || len(el.Attr) == 0 && isPlainWrapper(el.Data) {
		r.dropWrapper(el, f)
		return
	}
	tag, source := el.Data, r.markup(el)
	isAnchor := func(el *html.Node) bool { return el.Data == "a" }
	if isAnchor(el) || contains(el, isAnchor) {
		f = r.unlinked(f)
	}
	t := r.schema.Node("unknown_inline")
	if !r.staysInLine(el, f) {
		t = r.schema.Node("unknown_block")
		if link, ok := f.marks.OfType(r.schema.MarkFor(doc.Link)); ok { // a block takes no mark
			w := newWriter(r.schema, len(source))
			end := w.openMark(link)
			tag, source = "a", string(w.buf)+source+end
			r.spend(f)
		}
		if r.unlinked(f).marks.Len() > 0 {
			r.dropOther("formatting around <" + printable(el.Data) + ">")
		}
	}
	r.leaf(t, doc.NewAttrs([]doc.Attr{{Name: "html", Value: source}, {Name: "tag", Value: tag}}), el, f)
}

// staysInLine reports whether el, preserved, is to be an inline leaf.
func (r *openLeafReader) staysInLine(el *html.Node, f format) bool {
	top := r.top()
	switch {
	case top.inline && !top.splittable():
		return true
	case isMedia(el) && el.Data != "img":
		return false
	case top.typ.Role() == doc.Heading:
		return true
	case isBlock(el) || contains(el, isBlock):
		// A paragraph cannot hold it, unless that is written without its tags.
		if top.el == nil && top.inline {
			top = &r.frames[len(r.frames)-2]
		}
		return top.el != nil && isCell(top.typ) && r.isOneLine(top.el)
	case top.inline || top.typ != r.schema.Top() && top.typ.Name() != "details":
		return true
	case el.Data == "title":
		return false
	case f.marks.Len() > 0:
		return true
	}
	// It is a block unless that would cut a sentence, or run two together.
	if !hasText(el) {
		return false
	}
	next := el.NextSibling
	for next != nil && isBlank(next) {
		next = next.NextSibling
	}
	if next != nil && !isBlock(next) && !isMedia(next) && hasText(next) && !contains(next, isBlock) {
		return true
	}
	if r.isEmpty() {
		return false
	}
	last := r.nodes[len(r.nodes)-1]
	return last.Type().Keep() != "" && !isBlock(&html.Node{Type: html.ElementNode, Data: last.Attrs().String("tag")}) && last.Attrs().String("tag") != "title"
}

func isCell(t *doc.NodeType) bool { return t.Role() == doc.TableCell || t.Role() == doc.TableHeader }

// isOneLine reports whether the content of a cell makes one implied paragraph.
func (r *openLeafReader) isOneLine(cell *html.Node) bool {
	one, ok := r.oneLine[cell]
	if !ok {
		one = !r.breaksLine(cell, true)
		r.oneLine[cell] = one
	}
	return one
}

// breaksLine reports whether some child of el ends a paragraph. If el is alone
// in its cell, a plain wrapper that is alone in el does not.
func (r *openLeafReader) breaksLine(el *html.Node, alone bool) bool {
	shown := 0
	for c := range el.ChildNodes() {
		if !isBlank(c) {
			shown++
		}
	}
	alone = alone && shown == 1
	for c := range el.ChildNodes() {
		if c.Type != html.ElementNode {
			continue
		}
		breaks := false
		switch c.Data {
		case "p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "hr", "ul", "ol", "li", "table",
			"details", "figure", "video", "audio", "iframe", "form", "xmp", "plaintext":
			breaks = true
		case "a", "b", "strong", "i", "em", "u", "s", "del", "code", "sub", "sup", "span", "font":
			breaks = r.breaksLine(c, alone)
		default:
			_, pageBreak := lookup(c, "data-pagebreak")
			breaks = pageBreak || hasClass(c, pageBreakClass) ||
				isPlainWrapper(c.Data) && !slices.ContainsFunc(c.Attr, func(a html.Attribute) bool { return safeAttr(c.Data, a.Key, a.Val, storable) }) &&
					(!alone || r.breaksLine(c, true))
		}
		if breaks {
			return true
		}
	}
	return false
}

// keepsWhitespace reports whether a style has whitespace stay as it is.
func keepsWhitespace(style []css.Declaration) bool {
	return strings.HasPrefix(strings.ToLower(css.Get(style, "white-space")), "pre")
}
