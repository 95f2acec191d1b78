package htmldoc

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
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
	f.pre = m.pre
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
		r.section(el, f)
	case "caption", "colgroup", "col": // those of a table are in its attributes
		r.dropWrapper(el, f)
	case "pre":
		r.knownIf(r.written || !r.keeps(el, isMedia, holdsMedia), el, f)
	case "img":
		_, ok := lookup(el, "src")
		r.knownIf(ok, el, f)
	case "video", "audio", "iframe":
		r.player(el, f)
	case "details":
		leadWithSummary(el)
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
		isBreak = isBreak || hasClass(el, pageBreakClass)
		r.knownIf(isBreak && !r.keeps(el, isMedia, holdsMedia) && !r.keeps(el, isText, holdsText), el, f)
	default:
		r.unknown(el, f)
	}
}

func hasClass(el *html.Node, class string) bool {
	v := attrOf(el, "class")
	return strings.Contains(v, class) && slices.Contains(words(v), class)
}

// keeps reports whether el still holds some content once it is disarmed. is tells
// a node that is such content, and holds an element that has any, armed or not.
func (r *openLeafReader) keeps(el *html.Node, is, holds func(*html.Node) bool) bool {
	if el.Type != html.ElementNode || !holds(el) {
		return false
	}
	r.disarmChildren(el)
	for c := range el.ChildNodes() {
		if is(c) || r.keeps(c, is, holds) {
			return true
		}
	}
	return false
}

func isText(n *html.Node) bool { return n.Type != html.ElementNode && !isBlank(n) }

func holdsText(el *html.Node) bool { return hasText(el) }

func holdsMedia(el *html.Node) bool { return contains(el, isMedia) }

func isMedia(el *html.Node) bool {
	switch el.Data {
	case "img", "video", "audio", "iframe":
		return el.Type == html.ElementNode
	}
	return false
}

// isPlayer reports whether n is a block that HTML sets within a line.
func isPlayer(n *doc.Node) bool {
	if !n.Type().IsLeaf() || n.Schema() != schemas.OpenLeaf() {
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
	r.disarmChildren(figure)
	images := 0
	for c := range figure.ChildNodes() {
		switch {
		case c.Type != html.ElementNode || c.Data == "figcaption":
		case c.Data == "img" && attrOf(c, "src") != "":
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
	r.disarmChildren(el)
	fallback := !madeOf(el, "source", "track")
	if top := r.top(); !r.written && (fallback || top.inline && !top.splittable()) {
		r.unknown(el, f)
		return
	}
	var sources strings.Builder
	for s, next := el.FirstChild, el; s != nil; s = next {
		if next = s.NextSibling; s.DataAtom != atom.Source && s.DataAtom != atom.Track {
			continue
		}
		el.RemoveChild(s)
		if attrOf(s, "src") == "" {
			r.dropElement(s.Data)
		} else {
			sources.WriteString(r.markup(s))
		}
	}
	if sources.Len() == 0 && attrOf(el, "src") == "" {
		r.dropWrapper(el, f)
		return
	}
	c := newClaim(el)
	c.set("furniture", sources.String())
	r.build(r.nodeMeaning(el, c), el, f)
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

// keepsWhitespace reports whether a style has whitespace stay as it is.
func keepsWhitespace(style []css.Declaration) bool {
	return strings.HasPrefix(strings.ToLower(css.Get(style, "white-space")), "pre")
}
