package htmldoc

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// parseInline reads written HTML as inline nodes. It reports false if the HTML
// is more than one paragraph's worth.
func parseInline(s *doc.Schema, src string, into *doc.NodeType, lim limit.Limits) (f doc.Fragment, removed []string, ok bool, err error) {
	b := newBuilder(s, lim, true)
	root, err := parseTree(src, lim, &b.losses)
	if err != nil {
		return f, nil, false, err
	}
	if b.paragraph == nil {
		b.paragraph = into
	}
	b.frames = []frame{{}}
	if !contains(root, isBlock) {
		b.push(b.paragraph, doc.Attrs{}, nil)
		b.top().keepStart, b.top().keepEnd = true, true
	}
	b.verbatim = into.KeepsWhitespace()
	b.children(root, format{})
	if len(b.frames) == 2 && b.top().start == 0 && b.top().typ == b.paragraph {
		f = b.content() // it need not be complete
		return f, b.list, b.err == nil, b.err
	}
	b.closeTo(1)
	if f = b.content(); b.err != nil || f.Len() != 1 || f.First().Type() != b.paragraph {
		return doc.Fragment{}, nil, false, b.err
	}
	contains(root, func(el *html.Node) bool {
		if el.Data == "p" {
			b.dropAttrs(el)
		}
		return false
	})
	return f.First().Content(), b.list, true, nil
}

// parseBlocks reads written HTML as blocks, list items, rows or cells.
func parseBlocks(s *doc.Schema, src string, lim limit.Limits) (doc.Fragment, []string, error) {
	b := newBuilder(s, lim, true)
	root, err := parseTree(src, lim, &b.losses)
	if err != nil {
		return doc.Fragment{}, nil, err
	}
	b.frames = []frame{{}}
	if b.paragraph == nil { // the root is the only place for text
		b.frames = nil
		b.push(s.Top(), doc.Attrs{}, root)
	}
	items, rows, cells := madeOf(root, "li"), madeOf(root, "tr", "thead", "tbody", "tfoot"), madeOf(root, "td", "th")
	b.children(root, format{})
	b.closeTo(1)
	f := b.content()
	if b.err != nil {
		return doc.Fragment{}, nil, b.err
	}
	peel := func(roles ...doc.Role) {
		if f.Len() == 1 && slices.Contains(roles, f.First().Role()) {
			f = f.First().Content()
		}
	}
	switch {
	case items:
		peel(doc.BulletList, doc.OrderedList)
	case rows:
		peel(doc.Table)
	case cells:
		peel(doc.Table)
		peel(doc.TableRow)
	}
	return f, b.list, nil
}

// madeOf reports whether each child of el that shows has one of the tags.
func madeOf(el *html.Node, tags ...string) bool {
	for c := range el.ChildNodes() {
		if !isBlank(c) && (c.Type != html.ElementNode || !slices.Contains(tags, c.Data)) {
			return false
		}
	}
	return true
}
