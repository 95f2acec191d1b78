package htmldoc

import (
	"slices"

	"github.com/stet-engine/stet/doc"
)

// A route is the steps that make room for a node where it may not come next.
type route struct {
	steps []step
	cost  int // 0 if there is no route
}

// A step adds an empty node, or else opens a node to go on in.
type step struct {
	fill *doc.Node
	open *doc.NodeType
}

// An empty node shows, so it costs more than a wrapper.
const fillCost = 3

type routeKey struct {
	from *doc.Match
	to   *doc.NodeType
}

// route returns the cheapest way to add a node of type t to f.
func (b *builder) route(f *frame, t *doc.NodeType) route {
	if f.match.Next(t) != nil {
		return route{cost: 1}
	}
	if f.inline {
		return route{}
	}
	key := routeKey{f.match, t}
	r, ok := b.routes[key]
	if !ok {
		if f.typ == nil {
			r = b.looseRoute(t)
		} else {
			r = findRoute(f.match, t)
		}
		b.routes[key] = r
	}
	return r
}

// looseRoute is the route to t among written blocks, where any block may stand
// but for the parts of lists and tables.
func (b *builder) looseRoute(t *doc.NodeType) route {
	var around []*doc.NodeType
	switch t.Role() {
	case doc.ListItem:
		if t.IsTask() {
			around = append(around, b.schema.TaskFor(doc.BulletList))
		}
		around = append(around, b.schema.NodeFor(doc.BulletList), b.schema.NodeFor(doc.OrderedList))
	case doc.TableRow, doc.TableCell, doc.TableHeader:
		around = append(around, b.schema.NodeFor(doc.Table))
	default:
		if t.IsBlock() {
			return route{cost: 1}
		}
		around = append(around, b.paragraph)
	}
	for _, outer := range around {
		if outer == nil || outer.HasRequiredAttrs() {
			continue
		}
		if r := findRoute(outer.Match(), t); r.cost > 0 {
			return route{append([]step{{open: outer}}, r.steps...), r.cost + 1}
		}
	}
	if t.IsBlock() {
		return route{cost: 1}
	}
	return route{}
}

// findRoute searches the states of content expressions, cheapest first.
func findRoute(from *doc.Match, t *doc.NodeType) route {
	type state struct {
		route
		at *doc.Match
	}
	seen := map[*doc.Match]bool{}
	queue := []state{{route{cost: 1}, from}}
	add := func(s state, next step, cost int, at *doc.Match) {
		s = state{route{append(slices.Clip(s.steps), next), s.cost + cost}, at}
		i, _ := slices.BinarySearchFunc(queue, s.cost+1, func(q state, cost int) int { return q.cost - cost })
		queue = slices.Insert(queue, i, s)
	}
	for len(queue) > 0 {
		s := queue[0]
		if queue = queue[1:]; seen[s.at] {
			continue
		}
		if seen[s.at] = true; s.at.Next(t) != nil {
			return s.route
		}
		for u, after := range s.at.Edges() {
			if u.IsInline() || u.HasRequiredAttrs() || u.Keep() != "" {
				continue
			}
			if !u.IsLeaf() && !seen[u.Match()] {
				add(s, step{open: u}, 1, u.Match())
			}
			if !seen[after] {
				if empty, err := u.NewFilled(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{}); err == nil {
					add(s, step{fill: empty}, fillCost, after)
				}
			}
		}
	}
	return route{}
}

// defaultTextblock returns the type that loose text is wrapped in, or nil.
func defaultTextblock(s *doc.Schema) *doc.NodeType {
	if t := s.NodeFor(doc.Paragraph); t != nil && t.InlineContent() {
		return t
	}
	var first *doc.NodeType
	for _, t := range s.Nodes() {
		switch {
		case !t.IsTextblock() || t == s.Top() || t.HasRequiredAttrs():
		case t.Spec().Group != "" && t.Role() == "":
			return t
		case first == nil:
			first = t
		}
	}
	return first
}
