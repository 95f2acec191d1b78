package markdown

import (
	"fmt"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/template"
)

// This file turns nodes of the page schema into those of a block of raw HTML, and back.
//
// A node keeps its attributes, and takes the prefix "raw_". A preserved leaf becomes the
// markdown schema's of its kind. A mark becomes Markdown's own if that says all, and else an
// html_span with its tags. A link with further attributes becomes both. A template tag in
// code is text to the page schema, but a site generator runs it, so here it is a leaf.

const rawPrefix = "raw_"

// rawLeaves has, for each preserved leaf of the page schema, that of the markdown schema.
var rawLeaves = map[string]string{
	"hidden_block":    comment,
	"pinned_block":    htmlBlock,
	"hidden_inline":   htmlTag,
	"embedded_inline": htmlVoid,
	"pinned_inline":   htmlActive,
}

// fromPage returns siblings of the page schema in the markdown schema.
func (r *rawBlock) fromPage(f doc.Fragment) doc.Fragment {
	var nodes []*doc.Node
	for _, n := range f.All() {
		name, marks := n.Type().Name(), r.marksFromPage(n.Marks())
		switch {
		case n.IsText():
			nodes = r.appendText(nodes, n.Text(), marks)
		case n.Type().Keep() != "":
			nodes = append(nodes, newKept(rawLeaves[name], n.Source()).WithMarks(marks))
		default:
			typ := schemas.Markdown().Node(rawPrefix + name)
			nodes = append(nodes, must(typ.New(n.Attrs(), r.fromPage(n.Content()), marks)))
		}
		if !n.Type().IsInline() {
			r.origins[nodes[len(nodes)-1]] = n
		}
	}
	return doc.NewFragment(nodes...)
}

// appendText appends text, with a leaf for each template tag that the source has unescaped.
func (r *rawBlock) appendText(nodes []*doc.Node, text string, marks doc.MarkSet) []*doc.Node {
	for tag := range template.All(text) {
		if tag[0] == '{' && r.liveTags[tag] {
			before, after, _ := strings.Cut(text, tag)
			nodes = append(nodes, newText(before, marks), newKept(templateTag, tag).WithMarks(marks))
			text = after
		}
	}
	return append(nodes, newText(text, marks))
}

func (r *rawBlock) marksFromPage(marks doc.MarkSet) (out doc.MarkSet) {
	for m := range marks.All() {
		role, plain := m.Type().Role(), m.Attrs().Get("carried") == nil
		if role == doc.Link {
			plain = plain && m.Attrs().Get("title") != "" // Markdown cannot tell an empty title from none
			out = out.Add(newLink(m.Attrs().String("href"), m.Attrs().String("title")))
		}
		switch {
		case !plain || role == "" || schemas.Markdown().MarkFor(role) == nil:
			element := htmldoc.RenderFragment(doc.NewFragment(schemas.Page().Text("x", doc.NewMarkSet(m))))
			end := strings.LastIndex(element, "x</")
			out = out.Add(newElement(element[:end], element[end+1:]))
			r.elements[element[:end]] = m
		case role != doc.Link:
			out = out.Add(newMark(role))
		}
	}
	return out
}

// toPage returns n, a block of raw HTML or a node in one, in the page schema.
func (r *rawBlock) toPage(n *doc.Node) (*doc.Node, error) {
	origin := r.origins[n]
	if origin != nil {
		return origin, nil
	}
	var kids []*doc.Node
	for _, kid := range n.Content().All() {
		if is(kid, openingTag) {
			continue
		}
		marks, err := r.marksToPage(kid.Marks(), n.Role() == doc.CodeBlock)
		if err != nil {
			return nil, err
		}
		kid, err = r.toPage(kid)
		if err != nil {
			return nil, err
		}
		if kid.Type() == schemas.Page().Top() { // raw HTML in raw HTML, as a new list's item holds
			kids = append(kids, kid.Content().Nodes()...)
		} else {
			kids = append(kids, kid.WithMarks(marks))
		}
	}
	isOwnTag := is(n, templateTag) && (r.source == nil || r.liveTags[n.Source()])
	if n.IsText() || isOwnTag {
		return schemas.Page().Text(n.Text()+n.Source(), doc.MarkSet{}), nil
	}
	typ := schemas.Page().Node(pageName(n))
	if typ == nil || n.Attrs().Get("checked") != nil || n.Attrs().Get("callout") != nil {
		return nil, fmt.Errorf("raw HTML cannot hold %s", describe(n))
	}
	attrs := doc.Attrs{}
	if is(n, string(doc.Paragraph)) && len(kids) == 0 { // it only fills a cell or the like
		attrs = attrs.With("bare", true)
	}
	for name, value := range n.Attrs().All() {
		if typ.HasAttr(name) {
			attrs = attrs.With(name, value)
		}
	}
	return typ.New(attrs, doc.NewFragment(kids...), doc.MarkSet{})
}

// pageName returns the name that the page schema has for the type of n, or "".
func pageName(n *doc.Node) string {
	switch {
	case is(n, rawHTML):
		return "doc"
	case n.Type().Keep() == "":
		return strings.TrimPrefix(n.Type().Name(), rawPrefix)
	}
	for name, own := range rawLeaves {
		if is(n, own) {
			return name
		}
	}
	return ""
}

// marksToPage is the inverse of marksFromPage, for content that may be in a code block.
func (r *rawBlock) marksToPage(marks doc.MarkSet, inCode bool) (out doc.MarkSet, err error) {
	link, linked := markFor(marks, doc.Link)
	for m := range marks.All() {
		var own doc.Mark
		if isSpan(m) {
			own, err = r.elementOf(m, inCode)
		} else {
			own, err = schemas.Page().MarkFor(m.Type().Role()).New(m.Attrs())
		}
		switch {
		case err != nil:
			return out, err
		case own.Type().Role() != doc.Link || !isSpan(m):
			out = out.Add(own)
		case linked: // the link has the address, and the span the other attributes
			attrs := own.Attrs().With("href", link.Attrs().Get("href"))
			if link.Attrs().String("title") != attrs.String("title") {
				attrs = attrs.With("title", link.Attrs().Get("title"))
			}
			out = out.Add(must(own.Type().New(attrs)))
		}
	}
	return out, nil
}

// elementOf returns the mark of the page schema that a span's tags are read as.
func (r *rawBlock) elementOf(span doc.Mark, inCode bool) (doc.Mark, error) {
	start, end := spanDelimiters(span)
	if own, ok := r.elements[start]; ok { // it may have more than could be written
		return own, nil
	}
	around := "<h1>" // in which even a div is inline
	if inCode {
		around = "<pre>."
	}
	d, _, err := htmldoc.Parse(schemas.Page(), around+start+"x"+end, unlimited)
	if err != nil {
		return doc.Mark{}, err
	}
	last := d.Content().First().Content().Last()
	if last == nil || last.Text() != "x" || last.Marks().Len() != 1 {
		return doc.Mark{}, fmt.Errorf("raw HTML cannot hold %s%s", start, end)
	}
	return last.Marks().At(0), nil
}
