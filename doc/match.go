package doc

import (
	"iter"
	"slices"
)

// A Match is a state of a content expression: what may come next, given the
// children so far. A nil Match is the state after a child that was not allowed;
// nothing may follow it, so calls can be chained.
type Match struct {
	edges    []edge   // in order of preference
	next     []*Match // by type index
	loops    summary  // types that lead back to this state
	validEnd bool
}

type edge struct {
	typ *NodeType
	to  *Match
}

// ValidEnd reports whether the content may end here.
func (m *Match) ValidEnd() bool { return m != nil && m.validEnd }

// Next returns the state after a node of type t.
func (m *Match) Next(t *NodeType) *Match {
	if m == nil || len(m.edges) == 0 || t.schema != m.edges[0].typ.schema {
		return nil
	}
	return m.next[t.index]
}

// Edges yields the types that may come next, the preferred first, with the state after each.
func (m *Match) Edges() iter.Seq2[*NodeType, *Match] {
	return func(yield func(*NodeType, *Match) bool) {
		if m == nil {
			return
		}
		for _, e := range m.edges {
			if !yield(e.typ, e.to) {
				return
			}
		}
	}
}

// Fragment returns the state after the nodes of f.
func (m *Match) Fragment(f Fragment) *Match { return m.run(f.t, 0, f.Len()) }

// run returns the state after the nodes of t from i up to j.
func (m *Match) run(t *tree, i, j int) *Match {
	if m == nil || t == nil || i >= j {
		return m
	}
	if t.nodes != nil {
		for _, n := range t.nodes[max(i, 0):min(j, len(t.nodes))] {
			if m = m.Next(n.typ); m == nil || m.absorbs(t) {
				break
			}
		}
		return m
	}
	for _, k := range t.wide.kids {
		if i < int(k.count) && j > 0 {
			if m = m.run(k, i, j); m == nil || m.absorbs(t) {
				break
			}
		}
		i, j = i-int(k.count), j-int(k.count)
	}
	return m
}

// absorbs reports whether every node of t leads from m back to m.
func (m *Match) absorbs(t *tree) bool { return t.summary&typeBits&^m.loops == 0 }

// DefaultType returns the preferred type that may come next and can be made up, or nil.
func (m *Match) DefaultType() *NodeType {
	for t := range m.Edges() {
		if !t.isText && !t.attrs.required {
			return t
		}
	}
	return nil
}

// FillBefore returns made-up nodes after which the nodes of f may follow, and
// with toEnd may also end the content. It reports false if there are none.
func (m *Match) FillBefore(f Fragment, toEnd bool) (Fragment, bool) {
	var fill []*Node
	var seen []*Match
	var reach func(*Match) bool
	reach = func(m *Match) bool {
		if end := m.Fragment(f); end != nil && (end.validEnd || !toEnd) {
			return true
		}
		seen = append(seen, m)
		for t, next := range m.Edges() {
			if t.emptyNode() == nil || slices.Contains(seen, next) {
				continue
			}
			if fill = append(fill, t.empty); reach(next) {
				return true
			}
			fill = fill[:len(fill)-1]
		}
		return false
	}
	ok := reach(m)
	return NewFragment(fill...), ok
}

// FindWrapping returns the fewest types, outermost first, to wrap a node of
// type t in so that it may come next. It reports false if there are none.
func (m *Match) FindWrapping(t *NodeType) ([]*NodeType, bool) {
	if m.Next(t) != nil {
		return nil, true
	}
	seen := make([]bool, len(t.schema.nodes))
	for queue := [][]*NodeType{nil}; len(queue) > 0; queue = queue[1:] {
		path, at := queue[0], m
		if len(path) > 0 {
			at = path[len(path)-1].match
		}
		if at.Next(t) != nil {
			return path, true
		}
		for w, next := range at.Edges() {
			// An inner wrapper is the only child of the one around it.
			if w.schema == t.schema && !w.leaf && !w.attrs.required && !seen[w.index] && (len(path) == 0 || next.validEnd) {
				seen[w.index] = true
				queue = append(queue, append(slices.Clip(path), w))
			}
		}
	}
	return nil, false
}
