// Package htmldoc reads HTML into documents and writes documents as HTML.
//
// [schemas.OpenLeaf] and [schemas.Page] have their own readers and writers. Any
// other schema, whatever its name, goes by its [doc.HTMLRule] values, and a type
// that has none by its role.
package htmldoc

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc/internal/page"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
)

// Parse reads stored HTML, a whole page or a fragment, as a document of s. lost
// describes, once each, what s could not hold.
//
// The error matches [limit.ErrExceeded], or [doc.ErrInvalid] if s has no place
// for some of the text.
func Parse(s *doc.Schema, src string, lim limit.Limits) (d *doc.Node, lost []string, err error) {
	if s == schemas.Page() {
		return page.Parse(s, src, lim)
	}
	lim = lim.OrDefault()
	if err := limit.Check("document size", len(src), lim.DocumentBytes); err != nil {
		return nil, nil, err
	}
	b := newBuilder(s, lim, false)
	root, err := parseTree(src, lim, &b.losses)
	if err != nil {
		return nil, nil, err
	}
	if d, err = b.document(root); err != nil {
		return nil, nil, err
	}
	return d, b.list, nil
}

// ParseContent reads sanitized HTML that is to be written into a node of type
// into. It never makes a node with a [doc.Keep]: what s cannot model is
// unwrapped, and removed names each element and attribute that was dropped,
// once, in order. The first rule that applies gives the result:
//
//  1. If into has inline content, and html is inline content or one paragraph,
//     it is inline nodes, whether or not into allows their types and marks. A
//     space at an edge of bare inline content stays, and all whitespace does
//     if into keeps whitespace.
//  2. If html is only list items, only rows or only cells, it is those.
//  3. It is blocks, or the empty fragment.
func ParseContent(s *doc.Schema, html string, into *doc.NodeType, lim limit.Limits) (f doc.Fragment, removed []string, err error) {
	if s == schemas.Page() {
		return page.ParseContent(s, html, into, lim)
	}
	lim = lim.OrDefault()
	if err := limit.Check("document size", len(html), lim.DocumentBytes); err != nil {
		return doc.Fragment{}, nil, err
	}
	if into != nil && into.InlineContent() {
		if f, removed, ok, err := parseInline(s, html, into, lim); ok || err != nil {
			return f, removed, err
		}
	}
	return parseBlocks(s, html, lim)
}

// Render returns the content of d as HTML, spelled as a browser spells it.
func Render(d *doc.Node) string {
	if d.Schema() == schemas.Page() {
		return page.Render(d)
	}
	return RenderFragment(d.Content())
}

// RenderFragment is like [Render] for any siblings: inline nodes, blocks, list
// items, rows or cells.
func RenderFragment(f doc.Fragment) string {
	if f.Len() == 0 {
		return ""
	}
	s := f.First().Schema()
	if s == schemas.Page() {
		return page.RenderFragment(f)
	}
	w := newWriter(s, 2*f.Size())
	w.fragment(f)
	return string(w.buf)
}
