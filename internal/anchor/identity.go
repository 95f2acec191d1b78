package anchor

import (
	"slices"

	"github.com/stet-engine/stet/doc"
)

// An identity is what tells a line from others with the same text. It is made of
// the line's labels: the headings above it, its column's header, and the first
// line of each item, tab or other container that it is in. A cell's identity
// also has the other cells of its row, in any order.
type identity struct {
	top     digest // the outermost heading, which may be the page's title
	context digest // all the rest
	row     *row   // nil outside tables, and in a table's first row
	name    digest // that of its row, unless it is in the cell that has the name
	heading *label // the nearest heading
	owner   *label // the nearest label of any other kind
}

// A label is a heading, a column's header or a container's first line.
type label struct {
	digest digest
	outer  *label // the next one out
}

// equal reports whether l and m, which may be nil, are alike all the way out.
func (l *label) equal(m *label) bool {
	if l == nil || m == nil {
		return l == m
	}
	return l.digest == m.digest && l.outer.equal(m.outer)
}

// home returns the digest of the nearest label, or 0 if there is none.
func (id identity) home() digest {
	switch {
	case id.owner != nil:
		return id.owner.digest
	case id.heading != nil:
		return id.heading.digest
	}
	return 0
}

// under reports whether one of id's labels has the stored digest d.
func (id identity) under(d digest) bool {
	for _, l := range [...]*label{id.owner, id.heading} {
		for ; l != nil; l = l.outer {
			if l.digest.stored() == d {
				return true
			}
		}
	}
	return false
}

// inOtherRow reports whether id is in a row that has no cell with the stored digest name.
func (id identity) inOtherRow(name digest) bool {
	if name == 0 || id.row == nil {
		return false
	}
	return !slices.ContainsFunc(id.row.columns, func(d digest) bool { return d.stored() == name })
}

// surroundings is the part of an identity that comes from a line's ancestors.
type surroundings struct {
	item          *row // the parent list item or term, as a row whose one cell is its first line
	context, name digest
	row           *row
	owner         *label
}

// A heading is one that is above the builder's next line.
type heading struct {
	level int
	label *label
	path  digest // of it and those above it, but the outermost
}

func (b *builder) identify(around surroundings) identity {
	id := identity{row: around.row, name: around.name, owner: around.owner}
	var path digest
	if n := len(b.headings); n > 0 {
		id.top, id.heading = b.headings[0].label.digest, b.headings[n-1].label
		path = b.headings[n-1].path
	}
	id.context = path.and(around.context)
	return id
}

// endSections ends the sections that a heading of the given level is not in.
func (b *builder) endSections(level int) {
	for len(b.headings) > 0 && b.headings[len(b.headings)-1].level >= level {
		b.headings = b.headings[:len(b.headings)-1]
	}
}

func (b *builder) startSection(level int, d digest) *label {
	h := heading{level: level}
	if len(b.headings) == 0 {
		h.label = b.newLabel(d, nil)
		b.outermost++
	} else {
		above := b.headings[len(b.headings)-1]
		h.label, h.path = b.newLabel(d, above.label), above.path.and(d)
	}
	b.headings = append(b.headings, h)
	return h.label
}

func (b *builder) newLabel(d digest, outer *label) *label {
	b.labels[d.stored()] = true
	return &label{d, outer}
}

// labelled returns around with one more label.
func (b *builder) labelled(around surroundings, d digest) surroundings {
	around.context, around.owner = around.context.and(d), b.newLabel(d, around.owner)
	return around
}

// container adds the content of n, which starts at the position start.
func (b *builder) container(n *doc.Node, start int, around surroundings) {
	if attrs := digestAttrs(n.Attrs(), n.Type().DefaultAttrs()); attrs != 0 {
		around.context = around.context.and(attrs)
	}
	content := n.Content()
	switch {
	case n.Role() == doc.Table:
		b.table(content, start, around)
	case hasLabel(n):
		b.labelledBlocks(n, start, around)
	default:
		b.blocks(content, start, around)
	}
}

// hasLabel reports whether the first child of n names the others, as that of a
// list item, a tab or a details block does.
func hasLabel(n *doc.Node) bool {
	if n.Content().Len() < 2 || n.Role() == doc.BulletList || n.Role() == doc.OrderedList {
		return false
	}
	first := n.Content().First()
	return isTerm(first) || first.Type().InlineContent() && first.Role() != doc.Heading
}

// isTerm reports whether n is there to name what follows it, as a defined term or a tab's title is.
func isTerm(n *doc.Node) bool {
	if n.Role() == doc.Wrapper {
		tag := n.Attrs().String("tag")
		return tag == "dt" || tag == "summary"
	}
	return n.Role() == "" && n.Type().InlineContent()
}

// labelledBlocks adds the content of parent, whose first child names the others. If that is no
// paragraph but a term, say, each later term names what follows it.
func (b *builder) labelledBlocks(parent *doc.Node, start int, around surroundings) {
	first, inner := parent.Content().First(), around
	for pos, n := range parent.Content().From(0) {
		if pos == 0 || n.Type() == first.Type() && isTerm(n) {
			b.block(n, start+pos, around)
			inner = b.labelled(around, digestOf(n))
			if parent.Role() == doc.ListItem || isTerm(n) {
				inner.item = &row{columns: []digest{inner.owner.digest}, worded: []bool{false}}
			}
		} else {
			b.block(n, start+pos, inner)
		}
	}
}
