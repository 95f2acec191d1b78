package doc

import (
	"iter"
	"slices"
	"strings"
)

// A Fragment is an immutable list of sibling nodes, in which adjacent text
// nodes differ in their marks. The zero Fragment is empty. Two fragments that
// are == are equal.
type Fragment struct {
	t *tree
}

// NewFragment returns the fragment of nodes. It leaves out nil nodes, and joins
// adjacent text that has the same marks.
func NewFragment(nodes ...*Node) Fragment {
	list := make([]*Node, 0, len(nodes))
	for i := 0; i < len(nodes); {
		n, end := nodes[i], i+1
		if n != nil {
			for end < len(nodes) && (nodes[end] == nil || joinable(n, nodes[end])) {
				end++
			}
			list = append(list, joinText(nodes[i:end]...))
		}
		i = end
	}
	switch {
	case len(list) == 0:
		return Fragment{}
	case len(list) <= fanout:
		return Fragment{newLeaf(list)}
	}
	return Fragment{rootOf(pack(nil, list, newLeaf))}
}

func joinable(a, b *Node) bool {
	return a != nil && b != nil && a.typ.isText && b.typ.isText && a.marks.Equal(b.marks)
}

// joinText returns the first of nodes, with the text of the others that are not nil.
func joinText(nodes ...*Node) *Node {
	bytes, size := 0, int32(0)
	for _, n := range nodes {
		if n != nil {
			bytes, size = bytes+len(n.text), size+n.size
		}
	}
	if size == nodes[0].size {
		return nodes[0]
	}
	var b strings.Builder
	b.Grow(bytes)
	for _, n := range nodes {
		if n != nil {
			b.WriteString(n.text)
		}
	}
	return &Node{typ: nodes[0].typ, marks: nodes[0].marks, text: b.String(), size: size}
}

// Len returns the number of nodes.
func (f Fragment) Len() int {
	if f.t == nil {
		return 0
	}
	return int(f.t.count)
}

// Size returns the number of positions that the nodes take.
func (f Fragment) Size() int {
	if f.t == nil {
		return 0
	}
	return int(f.t.size)
}

// At returns node i, or nil if there is none.
func (f Fragment) At(i int) *Node {
	if i < 0 || i >= f.Len() {
		return nil
	}
	return f.t.at(i)
}

// First returns the first node, or nil.
func (f Fragment) First() *Node { return f.At(0) }

// Last returns the last node, or nil.
func (f Fragment) Last() *Node { return f.At(f.Len() - 1) }

// Find returns the index and start of the node that starts at or spans pos. At
// or past the end it returns Len and Size.
func (f Fragment) Find(pos int) (index, start int) {
	if pos >= f.Size() || f.t == nil {
		return f.Len(), f.Size()
	}
	index, start, _ = f.t.find(pos)
	return index, start
}

// Offset returns where node i starts, for i from 0 to Len.
func (f Fragment) Offset(i int) int {
	if i == 0 {
		return 0
	}
	return f.t.offset(i)
}

// All yields each node with its index.
func (f Fragment) All() iter.Seq2[int, *Node] {
	return func(yield func(int, *Node) bool) {
		switch {
		case f.t == nil:
		case f.t.nodes == nil:
			f.t.all(0, yield)
		default:
			for i, n := range f.t.nodes {
				if !yield(i, n) {
					return
				}
			}
		}
	}
}

// From yields each node that ends after pos, with its start.
func (f Fragment) From(pos int) iter.Seq2[int, *Node] {
	return func(yield func(int, *Node) bool) {
		if f.t != nil {
			f.t.each(pos, 0, 0, func(n *Node, _, start int) bool { return yield(start, n) })
		}
	}
}

// Nodes returns the nodes in a new slice.
func (f Fragment) Nodes() []*Node {
	nodes := make([]*Node, 0, f.Len())
	if f.t == nil {
		return nodes
	}
	return f.t.appendTo(nodes)
}

// Range returns the nodes from i up to j. Like a slice expression, it panics
// unless 0 <= i <= j <= Len.
func (f Fragment) Range(i, j int) Fragment {
	if i < 0 || i > j || j > f.Len() {
		panic("doc: Range out of bounds")
	}
	if i == j {
		return Fragment{}
	}
	return Fragment{rootOf([]*tree{f.t.slice(i, j)})}
}

// Append returns f followed by g.
func (f Fragment) Append(g Fragment) Fragment {
	switch {
	case f.t == nil:
		return g
	case g.t == nil:
		return f
	}
	if a, b := f.Last(), g.First(); joinable(a, b) {
		return f.ReplaceChild(f.Len()-1, joinText(a, b)).Append(g.Range(1, g.Len()))
	}
	var buf [2]*tree
	return Fragment{rootOf(join(buf[:0], f.t, g.t))}
}

// ReplaceChild returns f with n in place of node i.
func (f Fragment) ReplaceChild(i int, n *Node) Fragment { return f.spliceNodes(i, i+1, n) }

// Splice returns f with g in place of its nodes from i up to j.
func (f Fragment) Splice(i, j int, g Fragment) Fragment {
	if g.t != nil && g.t.nodes != nil {
		return f.spliceNodes(i, j, g.t.nodes...)
	}
	return f.Range(0, i).Append(g).Append(f.Range(j, f.Len()))
}

// spliceNodes is Splice for a few nodes, which may be nil or joinable.
func (f Fragment) spliceNodes(i, j int, nodes ...*Node) Fragment {
	if f.t == nil {
		return NewFragment(nodes...)
	}
	if f.t.nodes != nil {
		var buf [2 * fanout]*Node
		return NewFragment(append(append(append(buf[:0], f.t.nodes[:i]...), nodes...), f.t.nodes[j:]...)...)
	}
	if f.t.summary&f.First().typ.schema.text.bit != 0 { // take in the neighbours, which may join
		nodes = append(append([]*Node{f.At(i - 1)}, nodes...), f.At(j))
		i, j = max(i-1, 0), min(j+1, f.Len())
	}
	g := NewFragment(nodes...)
	if g.t != nil && g.t.nodes != nil {
		var buf [2]*tree
		if trees, ok := f.t.spliceLeaf(buf[:0], i, j, g.t.nodes); ok {
			return Fragment{rootOf(trees)}
		}
	}
	return f.Range(0, i).Append(g).Append(f.Range(j, f.Len()))
}

// Cut returns the content between two positions; nodes that they fall in are
// cut open. Like a slice expression, it panics unless 0 <= from <= to <= Size,
// and also inside a surrogate pair. [Node.Slice] checks its positions.
func (f Fragment) Cut(from, to int) Fragment {
	switch {
	case from < 0 || from > to || to > f.Size():
		panic("doc: Cut out of bounds")
	case from == to:
		return Fragment{}
	case from == 0 && to == f.Size():
		return f
	}
	cut := func(n *Node, start int) *Node {
		switch {
		case from <= start && start+n.Size() <= to:
			return n
		case n.IsText():
			return n.Cut(max(from-start, 0), min(to-start, n.Size()))
		}
		return n.Cut(max(from-start-1, 0), min(to-start-1, n.content.Size()))
	}
	i, firstStart, first := f.t.find(from)
	j, lastStart, last := f.t.find(to - 1)
	if i == j {
		return NewFragment(cut(first, firstStart))
	}
	return f.Range(i, j+1).ReplaceChild(0, cut(first, firstStart)).ReplaceChild(j-i, cut(last, lastStart))
}

// Walk calls visit for each node, at any depth, that overlaps the range, in
// document order. visit gets the node's position, its parent (nil for the nodes
// of f) and its index there, and says whether to go inside it.
func (f Fragment) Walk(from, to int, visit func(n *Node, pos int, parent *Node, index int) bool) {
	f.walk(from, to, 0, nil, visit)
}

// Walk is like [Fragment.Walk] on the content of n, with n as the first parent.
func (n *Node) Walk(from, to int, visit func(n *Node, pos int, parent *Node, index int) bool) {
	n.content.walk(from, to, 0, n, visit)
}

func (f Fragment) walk(from, to, base int, parent *Node, visit func(*Node, int, *Node, int) bool) {
	if f.t == nil {
		return
	}
	f.t.each(from, 0, base, func(n *Node, i, pos int) bool {
		if pos >= to {
			return false
		}
		if visit(n, pos, parent, i) {
			n.content.walk(from, to, pos+1, n, visit)
		}
		return true
	})
}

// Equal reports whether f and g are the same content.
func (f Fragment) Equal(g Fragment) bool {
	if f == g {
		return true
	}
	if f.Len() != g.Len() || f.Size() != g.Size() {
		return false
	}
	if f.t.nodes != nil && g.t.nodes != nil {
		return slices.EqualFunc(f.t.nodes, g.t.nodes, (*Node).Equal)
	}
	start, end := f.Shared(g)
	for i := start; i < f.Len()-end; i++ {
		if !f.t.at(i).Equal(g.t.at(i)) {
			return false
		}
	}
	return true
}

// Shared returns how many nodes at the start of f and g are the very same, and how many
// of the others at the end. It is quick if one is an edit of the other.
func (f Fragment) Shared(g Fragment) (start, end int) {
	most := min(f.Len(), g.Len())
	for start < most {
		x, i := f.t.leafAt(start)
		y, j := g.t.leafAt(start)
		if x.nodes[i] != y.nodes[j] {
			break
		}
		start++
		if x == y && i == j {
			start += len(x.nodes) - 1 - i
		}
	}
	for start+end < most {
		x, i := f.t.leafAt(f.Len() - 1 - end)
		y, j := g.t.leafAt(g.Len() - 1 - end)
		if x.nodes[i] != y.nodes[j] {
			break
		}
		end++
		if x == y && i == j {
			end += i
		}
	}
	return start, min(end, most-start)
}

// String returns the nodes in the form of [Node.String].
func (f Fragment) String() string {
	parts := make([]string, f.Len())
	for i, n := range f.All() {
		parts[i] = n.String()
	}
	return strings.Join(parts, ", ")
}
