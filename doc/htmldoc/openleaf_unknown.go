package htmldoc

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/inert"
)

// unknown adds an element that the schema does not model: as a leaf that holds
// its markup, or by its content if that loses nothing or an agent wrote it.
func (r *openLeafReader) unknown(el *html.Node, f format) {
	if r.written || len(el.Attr) == 0 && isPlainWrapper(el.Data) || r.inList(el) && wrapsItem(el) {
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
		if r.afterOpenLine() && !isBlock(el) && !isMedia(el) && startsWithText(el) {
			tag, source = "div", "<div>"+source+"</div>" // or their words would run together
		}
		if r.unlinked(f).marks.Len() > 0 {
			r.dropOther("formatting around <" + printable(el.Data) + ">")
		}
	}
	r.leaf(t, doc.NewAttrs([]doc.Attr{{Name: "html", Value: source}, {Name: "tag", Value: tag}}), el, f)
}

// inList reports whether el, added now, would be written in a list item.
func (r *openLeafReader) inList(el *html.Node) bool {
	for _, f := range slices.Backward(r.frames) {
		if role := f.typ.Role(); role != doc.Paragraph && (role != doc.Heading || !isMedia(el)) {
			return role == doc.ListItem || role == doc.BulletList || role == doc.OrderedList
		}
	}
	return false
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
	return r.afterOpenLine()
}

// afterOpenLine reports whether the last node is a preserved block whose
// element does not end its line.
func (r *openLeafReader) afterOpenLine() bool {
	if r.top().inline || r.isEmpty() {
		return false
	}
	last := r.nodes[len(r.nodes)-1]
	tag := last.Attrs().String("tag")
	return last.Type().Keep() != "" && !htmlx.IsBlock(tag) && tag != "title" && !isPlayer(last)
}

// startsWithText reports whether el has text before its first block.
func startsWithText(el *html.Node) bool {
	for n := range el.Descendants() {
		if isBlock(n) {
			break
		}
		if n.Type == html.TextNode && !isBlank(n) {
			return el.Data != "title"
		}
	}
	return false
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
// in its cell, a plain wrapper that is alone in el does not, and empty ones
// that separate nothing become spans.
func (r *openLeafReader) breaksLine(el *html.Node, alone bool) bool {
	var children []*html.Node
	all := slices.DeleteFunc(slices.Collect(el.ChildNodes()), isBlank)
	for i, c := range all {
		hollow := len(c.Attr) == 0 && isPlainWrapper(c.Data) && isBlock(c) && madeOf(c)
		if !alone || !hollow || len(children) > 0 && i+1 < len(all) && !(isBlock(children[len(children)-1]) && isBlock(all[i+1])) {
			children = append(children, c)
		} else {
			c.Data, c.DataAtom = "span", atom.Span
		}
	}
	alone = alone && len(children) == 1
	for _, c := range children {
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
				isPlainWrapper(c.Data) && !slices.ContainsFunc(c.Attr, func(a html.Attribute) bool { return inert.Attr(c.Data, a.Key, a.Val, storable) }) &&
					(!alone || r.breaksLine(c, true))
		}
		if breaks {
			return true
		}
	}
	return false
}
