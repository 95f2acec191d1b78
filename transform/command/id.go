package command

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// withoutHTMLAttr returns attrs with no value for an HTML attribute, modelled or carried.
func withoutHTMLAttr(attrs doc.Attrs, carried, name string) doc.Attrs {
	if attrs.Get(name) != nil {
		attrs = attrs.With(name, nil)
	}
	switch rest := attrs.Object(carried).Without(name); {
	case rest.Len() == attrs.Object(carried).Len():
		return attrs
	case rest.Len() == 0:
		return attrs.With(carried, nil)
	default:
		return attrs.With(carried, rest)
	}
}

// inherit returns the attributes that a node of type typ takes over from old:
// those named, the carried ones and the id.
func inherit(old *doc.Node, typ *doc.NodeType, names ...string) doc.Attrs {
	if old.Type() == typ {
		return old.Attrs()
	}
	var attrs doc.Attrs
	for _, name := range names {
		if value, ok := old.Attrs().Lookup(name); ok {
			attrs = attrs.With(name, value)
		}
	}
	carried, into := old.Attrs().Object(old.Type().Spec().Carried), typ.Spec().Carried
	if id, ok := old.HTMLAttr("id"); ok && typ.HasAttr("id") {
		if attrs = attrs.With("id", id); carried.Get("id") != nil {
			carried = carried.Without("id")
		}
	} else if ok {
		carried = carried.With("id", id)
	}
	if into != "" && carried.Len() > 0 {
		attrs = attrs.With(into, carried)
	}
	return attrs
}

// keepNodeIDs runs edit, which may split the ancestors of s from depth inwards,
// and leaves each of their ids on the first part alone.
func keepNodeIDs(tr *transform.Transform, s span, depth int, edit func() error) error {
	seen := map[string]bool{}
	for _, p := range []*doc.Pos{s.from, s.to} {
		for d := depth; d <= p.Depth(); d++ {
			if id, ok := p.Node(d).HTMLAttr("id"); ok && !p.Node(d).Type().InlineContent() {
				seen[id] = false
			}
		}
	}
	first := tr.Mapping().Len()
	err := edit()
	if err != nil || len(seen) == 0 {
		return err
	}
	m := tr.Mapping().Slice(first, tr.Mapping().Len())
	from, to := m.Pos(s.from.Before(depth), mapping.Before), m.Pos(s.from.After(depth), mapping.After)
	tr.Doc().Walk(from, to, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		id, ok := n.HTMLAttr("id")
		if again, split := seen[id]; ok && split && err == nil && n.Content().Len() > 0 && !n.Type().InlineContent() {
			if seen[id] = true; again {
				err = setAttrs(tr, placed{n, pos}, withoutHTMLAttr(n.Attrs(), n.Type().Spec().Carried, "id"))
			}
		}
		return !n.Type().InlineContent()
	})
	return err
}

// setAttrs sets those of attrs that n has otherwise. No position moves.
func setAttrs(tr *transform.Transform, n placed, attrs doc.Attrs) error {
	for name, value := range attrs.All() {
		if !doc.ValueEqual(n.Attrs().Get(name), value) {
			if err := tr.SetNodeAttribute(n.pos, name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// An element is a stretch of inline content that HTML writes as one element of a mark.
type element struct {
	mapping.Range
	mark doc.Mark
}

// markedIDs returns, by id, the elements in the textblocks of a range whose marks have one.
func markedIDs(d *doc.Node, at mapping.Range) map[string][]element {
	var ids map[string][]element
	var previous doc.MarkSet
	d.Walk(at.From, at.To, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		marks, goesOn := n.Marks(), true
		for i := range marks.Len() {
			m := marks.At(i)
			goesOn = goesOn && i < previous.Len() && previous.At(i).Equal(m) // an outer mark that ends closes this one
			id, ok := m.HTMLAttr("id")
			if !ok || !n.Type().IsInline() {
				continue
			}
			if ids == nil {
				ids = map[string][]element{}
			}
			if last := len(ids[id]) - 1; goesOn && last >= 0 {
				ids[id][last].To = pos + n.Size()
			} else {
				ids[id] = append(ids[id], element{mapping.Range{From: pos, To: pos + n.Size()}, m})
			}
		}
		previous = marks
		return true
	})
	return ids
}

// keepMarkIDs runs edit, which changes marks in s. Where that breaks up a mark
// that has an id, such as a link, the id stays on the first part alone.
func keepMarkIDs(tr *transform.Transform, s span, edit func() error) error {
	around := mapping.Range{From: s.from.Start(s.from.Depth()), To: s.to.End(s.to.Depth())}
	if !s.from.Parent().Type().InlineContent() || !s.to.Parent().Type().InlineContent() {
		around = s.bounds()
	}
	before := markedIDs(tr.Doc(), around)
	if err := edit(); err != nil || before == nil {
		return err
	}
	var repeats []element
	for id, elements := range markedIDs(tr.Doc(), around) {
		if len(elements) > len(before[id]) {
			repeats = append(repeats, elements[1:]...)
		}
	}
	slices.SortFunc(repeats, func(a, b element) int { return a.From - b.From })
	for _, e := range repeats {
		typ := e.mark.Type()
		bare, err := typ.New(withoutHTMLAttr(e.mark.Attrs(), typ.Spec().Carried, "id"))
		if err == nil {
			err = swapMark(tr, e.From, e.To, e.mark, bare)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
