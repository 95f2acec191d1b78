package command

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// WrapInList wraps the blocks of a range in a list, with an item for each block
// that can start one. Blocks at the start of an item become a list within the
// item before.
func WrapInList(tr *transform.Transform, at mapping.Range, list transform.Markup) error {
	return attempt(tr, at, func(s span) error {
		r, err := s.blocks()
		if err != nil {
			return err
		}
		return wrapInList(tr, r, list, func(n *doc.Node) bool { return !hidden(n) })
	})
}

func wrapInList(tr *transform.Transform, r doc.BlockRange, list transform.Markup, startsItem func(*doc.Node) bool) error {
	place, from := r, r.Start()
	if list.Type != nil && r.Depth >= 2 && r.StartIndex() == 0 && r.From.Node(r.Depth-1).Type().CompatibleContent(list.Type) {
		if r.From.Index(r.Depth-1) == 0 {
			return notApplicable("the first item of a list has no item before it to go into")
		}
		from -= 2 // to the end of the item before
		s := span{r.From, r.To}.at(from, r.To.End(r.Depth))
		place = doc.BlockRange{From: s.from, To: s.from, Depth: r.Depth}
		r.To = s.to
	}
	wrappers, ok := transform.FindWrappingAt(place, r, list)
	if !ok {
		return notApplicable("the schema does not let these blocks be a list there")
	}
	var shell *doc.Node
	inside := -1 // how many of the wrappers are inside the list
	for i, w := range slices.Backward(wrappers) {
		var err error
		if shell, err = create(w.Type, w.Attrs, shell); err != nil {
			return err
		}
		if w.Type == list.Type && inside < 0 {
			inside = len(wrappers) - 1 - i
		}
	}
	if err := around(tr, from, r.End(), r.Start(), r.End(), open(0, 0, shell), len(wrappers)); err != nil {
		return err
	}
	pos := from + len(wrappers)
	for i, n := range r.Parent().Content().Range(r.StartIndex(), r.EndIndex()).All() {
		if i > 0 && startsItem(n) && transform.CanSplit(tr.Doc(), pos, inside) {
			if err := tr.Split(pos, inside); err != nil {
				return err
			}
			pos += 2 * inside
		}
		pos += n.Size()
	}
	return nil
}

func open(start, end int, nodes ...*doc.Node) doc.Slice {
	return doc.Slice{Content: doc.NewFragment(nodes...), OpenStart: start, OpenEnd: end}
}

// around applies a structure step that keeps a gap.
func around(tr *transform.Transform, from, to, gapFrom, gapTo int, s doc.Slice, insert int) error {
	return tr.Step(transform.ReplaceAroundStep{From: from, To: to, GapFrom: gapFrom, GapTo: gapTo, Slice: s, Insert: insert, Structure: true})
}

func emptied(n *doc.Node) *doc.Node { return n.WithContent(doc.Fragment{}) }

// items returns the items of the innermost list that holds all of s.
func (s span) items(item *doc.NodeType) (doc.BlockRange, error) {
	r, ok := s.from.BlockRange(s.to, func(n *doc.Node) bool {
		first := n.Content().At(pastHidden(n.Content(), 0, +1))
		return first != nil && first.Type() == item
	})
	if !ok || r.StartIndex() == r.EndIndex() {
		return r, notApplicable("the range is not within one list")
	}
	return r, nil
}

// siblings returns the range of the children from i up to j of r's parent.
func siblings(r doc.BlockRange, i, j int) doc.BlockRange {
	base, f := r.From.Start(r.Depth), r.Parent().Content()
	s := span{r.From, r.To}.at(base+f.Offset(i), base+f.Offset(j))
	return doc.BlockRange{From: s.from, To: s.to, Depth: r.Depth}
}

// SinkListItem moves the items of a range into a list within the item before them.
func SinkListItem(tr *transform.Transform, at mapping.Range, item *doc.NodeType) error {
	return attempt(tr, at, func(s span) error {
		r, err := s.items(item)
		if err != nil {
			return err
		}
		list := r.Parent()
		i := pastHidden(list.Content(), r.StartIndex()-1, -1)
		previous := list.Content().At(i)
		if previous == nil || previous.Type() != item {
			return notApplicable("the first item of a list cannot be indented")
		}
		r = siblings(r, i+1, r.EndIndex())

		// The items go at the end of the list that previous ends with, or into a new one.
		var lastItem *doc.Node
		depth, offset := 1, 1
		if last := previous.Content().Last(); last != nil && last.Type() == list.Type() {
			if depth, offset = 2, 0; last.Content().Len() > 0 && !last.Content().Last().Type().IsLeaf() {
				depth, offset = 3, 1
				if lastItem, err = create(item, doc.Attrs{}); err != nil {
					return err
				}
			}
		}
		inner, err := create(list.Type(), doc.Attrs{}, lastItem)
		if err != nil {
			return err
		}
		outer, err := create(item, doc.Attrs{}, inner)
		if err != nil {
			return err
		}
		return around(tr, r.Start()-depth, r.End(), r.Start(), r.End(), open(depth, 0, outer), offset)
	})
}

// LiftListItem moves the items of a range to the list around theirs or, if there
// is none, turns them into plain blocks.
func LiftListItem(tr *transform.Transform, at mapping.Range, item *doc.NodeType) error {
	return attempt(tr, at, func(s span) error {
		r, err := s.items(item)
		if err != nil {
			return err
		}
		if r.Depth == 0 {
			return notApplicable("the list is the whole document")
		}
		// No list may be left that has only hidden leaves.
		f, i, j := r.Parent().Content(), r.StartIndex(), r.EndIndex()
		if pastHidden(f, i-1, -1) < 0 {
			i = 0
		}
		if pastHidden(f, j, +1) == f.Len() {
			j = f.Len()
		}
		if r = siblings(r, i, j); r.From.Node(r.Depth-1).Type() == item {
			return promote(tr, r, item)
		}
		return dissolve(tr, r)
	})
}

// promote lifts the items of r into the outer list. The items after them stay at
// their level, under the last of them.
func promote(tr *transform.Transform, r doc.BlockRange, item *doc.NodeType) error {
	first, start, end, listEnd := tr.Mapping().Len(), r.Start(), r.End(), r.To.End(r.Depth)
	if end < listEnd {
		tail, err := create(item, doc.Attrs{}, emptied(r.Parent()))
		if err != nil {
			return err
		}
		if err := around(tr, end-1, listEnd, end, listEnd, open(1, 0, tail), 1); err != nil {
			return err
		}
		s, err := resolve(tr.Doc(), mapping.Range{From: start, To: listEnd + 2})
		if err != nil {
			return err
		}
		r.From, r.To = s.from, s.to
	}
	if err := lift(tr, r); err != nil {
		return err
	}
	m := tr.Mapping().Slice(first, tr.Mapping().Len())
	start, end = m.Pos(start, mapping.After), m.Pos(end, mapping.Before)

	// No item may be left that has only hidden leaves.
	outer, i := r.From.Node(r.Depth-1).Content(), r.From.Index(r.Depth-1)
	if hidden(outer.Last()) && pastHidden(outer, i+1, +1) == outer.Len() {
		if err := tr.Join(m.Pos(listEnd+1, mapping.After)-1, 1); err != nil {
			return err
		}
	}
	// The items that followed join a list that the last one lifted ends with.
	if p, err := tr.Doc().Resolve(end - 1); err == nil && transform.CanJoin(tr.Doc(), end-1) && p.NodeBefore().Type() == p.NodeAfter().Type() {
		if err := tr.Join(end-1, 1); err != nil {
			return err
		}
	}
	if hidden(outer.First()) && r.StartIndex() == 0 && pastHidden(outer, i-1, -1) < 0 {
		return tr.Join(start, 1)
	}
	return nil
}

// dissolve puts the content of the items of r beside their list.
func dissolve(tr *transform.Transform, r doc.BlockRange) error {
	list, start := r.Parent(), r.Start()
	if err := mergeItems(tr, r); err != nil {
		return err
	}
	end := start + tr.Doc().NodeAt(start).Size()
	step := transform.ReplaceAroundStep{From: start - 1, To: end + 1, GapFrom: start + 1, GapTo: end - 1}
	var before, after *doc.Node // the parts of the list that stay
	if r.StartIndex() > 0 {
		before, step.From, step.Insert = emptied(list), start, 1
	}
	openEnd := 0
	if r.EndIndex() < list.Content().Len() {
		after, step.To, openEnd = emptied(list), end, 1
	}
	step.Slice = open(step.Insert, openEnd, before, after)
	return tr.Step(step)
}

// mergeItems makes one item of all that r holds, working from its end.
func mergeItems(tr *transform.Transform, r doc.BlockRange) error {
	nodes := r.Parent().Content().Range(r.StartIndex(), r.EndIndex())
	var next *doc.Node // the item that begins at nextStart, and has taken in all after it
	pos, nextStart := r.End(), r.End()
	for _, n := range slices.Backward(nodes.Nodes()) {
		var err error
		switch {
		case n.Type().IsLeaf():
			pos--
			continue
		case next == nil && pos < nextStart:
			err = around(tr, pos-1, nextStart, pos, nextStart, open(1, 0, emptied(n)), 0)
		case next != nil && pos < nextStart:
			err = around(tr, pos-1, nextStart+1, pos, nextStart, doc.Slice{}, 0)
		case next != nil:
			err = replace(tr, pos-1, pos+1)
		}
		if err != nil {
			return err
		}
		pos -= n.Size()
		next, nextStart = n, pos
	}
	switch {
	case next == nil:
		return notApplicable("the range holds no list item")
	case pos < nextStart:
		return around(tr, pos, nextStart+1, pos, nextStart, open(0, 1, emptied(next)), 1)
	}
	return nil
}

func isList(n *doc.Node) bool { return n.Role() == doc.BulletList || n.Role() == doc.OrderedList }

// listDepth returns the depth of the innermost list that s starts in, or 0.
func (s span) listDepth() int {
	return ancestor(s.from, s.from.Depth(), doc.BulletList, doc.OrderedList)
}

// itemType returns the type of the item that s starts in.
func (s span) itemType() *doc.NodeType {
	if d := ancestor(s.from, s.from.Depth(), doc.ListItem); d > 0 {
		return s.from.Node(d).Type()
	}
	return s.root().Schema().NodeFor(doc.ListItem)
}

// liftItems is [LiftListItem] with no id repeated.
func liftItems(tr *transform.Transform, at mapping.Range, item *doc.NodeType) error {
	return attempt(tr, at, func(s span) error {
		r, err := s.items(item)
		if err != nil {
			return err
		}
		return keepNodeIDs(tr, s, max(r.Depth-1, 1), func() error { return LiftListItem(tr, at, item) })
	})
}

// toggleList takes items out of a list of the role, gives another list the role,
// or makes such a list of paragraphs.
func toggleList(role doc.Role) action {
	return func(tr *transform.Transform, s span) error {
		typ := s.root().Schema().NodeFor(role)
		s = s.selection()
		if d := s.listDepth(); d > 0 {
			list := s.from.Node(d)
			if list.Role() == role {
				return liftItems(tr, s.bounds(), s.itemType())
			}
			return tr.SetNodeMarkup(s.from.Before(d), typ, inherit(list, typ), list.Marks())
		}
		r, err := s.blocks()
		if err != nil {
			return err
		}
		isParagraph := func(n *doc.Node) bool { return n != nil && n.Role() == doc.Paragraph }
		if !isParagraph(r.Parent().Content().At(r.StartIndex())) {
			return notApplicable("only a paragraph can start a list item")
		}
		return wrapInList(tr, r, transform.Markup{Type: typ}, isParagraph)
	}
}
