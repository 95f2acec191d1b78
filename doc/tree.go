package doc

import (
	"slices"
	"sync/atomic"
)

// A tree is a persistent B-tree of sibling nodes, so that an edit among many
// siblings copies a few short lists. Every leaf is at the same depth, and no
// tree is empty. Nearly all trees are one leaf.
type tree struct {
	nodes       []*Node // of a leaf
	size, count int32
	summary     summary
	wide        *wide // of a branch, and of a leaf that is worth a search filter
}

type wide struct {
	kids   []*tree
	height int
	filter atomic.Pointer[string] // see searcher.filter
}

const (
	fanout        = 32
	minFilterSize = 512
)

// A summary is a set of facts about the nodes of a tree. It lets validation
// pass over a whole subtree.
type summary uint64

const (
	hasInvalid   summary = 1 << 63
	hasMarks     summary = 1 << 62
	hasOtherType summary = 1 << 61 // a type with no bit of its own
	typeBits             = hasMarks - 1
)

func typeBit(index int) summary { return 1 << min(index, 61) }

func newLeaf(nodes []*Node) *tree {
	t := &tree{nodes: nodes, count: int32(len(nodes))}
	for _, n := range nodes {
		t.size += n.size
		t.summary |= n.typ.bit
		if n.invalid {
			t.summary |= hasInvalid
		}
		if n.marks.list != nil {
			t.summary |= hasMarks
		}
	}
	if t.size >= minFilterSize && nodes[0].typ.IsBlock() {
		t.wide = new(wide)
	}
	return t
}

func newBranch(kids []*tree) *tree {
	both := new(struct {
		tree
		w wide
	})
	t := &both.tree
	t.wide, both.w.kids, both.w.height = &both.w, kids, kids[0].height()+1
	for _, k := range kids {
		t.size += k.size
		t.count += k.count
		t.summary |= k.summary
	}
	return t
}

func (t *tree) height() int {
	if t.nodes != nil {
		return 0
	}
	return t.wide.height
}

// pack shares items evenly between as few trees as will hold them, and appends those to out.
func pack[T any](out []*tree, items []T, build func([]T) *tree) []*tree {
	for parts := (len(items) + fanout - 1) / fanout; parts > 0; parts-- {
		n := len(items) / parts
		part := items[:n:n]
		if cap(items) > 2*fanout { // do not keep a long list alive through one part
			part = slices.Clone(part)
		}
		out, items = append(out, build(part)), items[n:]
	}
	return out
}

// rootOf returns one tree over trees of equal height, or nil for none.
func rootOf(trees []*tree) *tree {
	for len(trees) > 1 {
		trees = pack(nil, slices.Clone(trees), newBranch)
	}
	if len(trees) == 0 {
		return nil
	}
	t := trees[0]
	for t.nodes == nil && len(t.wide.kids) == 1 {
		t = t.wide.kids[0]
	}
	return t
}

func (t *tree) at(i int) *Node {
	leaf, i := t.leafAt(i)
	return leaf.nodes[i]
}

// leafAt returns the leaf that has node i, and the index of that node in it.
func (t *tree) leafAt(i int) (*tree, int) {
	for t.nodes == nil {
		for _, t = range t.wide.kids {
			if i < int(t.count) {
				break
			}
			i -= int(t.count)
		}
	}
	return t, i
}

// find returns the node that covers the token after pos, which must exist.
func (t *tree) find(pos int) (index, start int, n *Node) {
	for t.nodes == nil {
		kids := t.wide.kids
		if 2*(pos-start) > int(t.size) { // the far end is nearer
			index, start = index+int(t.count), start+int(t.size)
			for i := len(kids) - 1; start > pos; i-- {
				t = kids[i]
				index, start = index-int(t.count), start-int(t.size)
			}
			continue
		}
		for _, t = range kids {
			if pos < start+int(t.size) {
				break
			}
			index, start = index+int(t.count), start+int(t.size)
		}
	}
	for _, n = range t.nodes {
		if pos < start+int(n.size) {
			break
		}
		index, start = index+1, start+int(n.size)
	}
	return index, start, n
}

// offset returns the size of the first i nodes.
func (t *tree) offset(i int) int {
	size := 0
	for t.nodes == nil {
		kids := t.wide.kids
		for t, kids = kids[0], kids[1:]; i > int(t.count); t, kids = kids[0], kids[1:] {
			i, size = i-int(t.count), size+int(t.size)
		}
	}
	for _, n := range t.nodes[:i] {
		size += int(n.size)
	}
	return size
}

// each calls f for the nodes that end after pos, with their index and start,
// until it returns false. index and start are those of t.
func (t *tree) each(pos, index, start int, f func(n *Node, index, start int) bool) bool {
	if t.nodes == nil {
		for _, k := range t.wide.kids {
			if start+int(k.size) > pos && !k.each(pos, index, start, f) {
				return false
			}
			index, start = index+int(k.count), start+int(k.size)
		}
	}
	for i, n := range t.nodes {
		if start+int(n.size) > pos && !f(n, index+i, start) {
			return false
		}
		start += int(n.size)
	}
	return true
}

// all is like each for all nodes. It does not read them, which in a long list is most of
// the cost.
func (t *tree) all(index int, f func(index int, n *Node) bool) bool {
	if t.nodes == nil {
		for _, k := range t.wide.kids {
			if !k.all(index, f) {
				return false
			}
			index += int(k.count)
		}
	}
	for i, n := range t.nodes {
		if !f(index+i, n) {
			return false
		}
	}
	return true
}

// appendTo appends the nodes of t to list.
func (t *tree) appendTo(list []*Node) []*Node {
	if t.nodes == nil {
		for _, k := range t.wide.kids {
			list = k.appendTo(list)
		}
	}
	return append(list, t.nodes...)
}

// slice returns the nodes from i up to j, at least one, in a tree of t's height.
func (t *tree) slice(i, j int) *tree {
	if i <= 0 && j >= int(t.count) {
		return t
	}
	if t.nodes != nil {
		return newLeaf(slices.Clone(t.nodes[max(i, 0):min(j, len(t.nodes))]))
	}
	var kids []*tree
	for _, k := range t.wide.kids {
		if i < int(k.count) && j > 0 {
			kids = append(kids, k.slice(i, j))
		}
		i, j = i-int(k.count), j-int(k.count)
	}
	return newBranch(kids)
}

// join appends to out the one or two trees, as high as the higher of a and b,
// that hold a and then b. It merges the two along the seam, which is what keeps
// the thin edges that slice leaves from piling up.
func join(out []*tree, a, b *tree) []*tree {
	ha, hb := a.height(), b.height()
	if ha == 0 && hb == 0 {
		return pack(out, slices.Concat(a.nodes, b.nodes), newLeaf)
	}
	var before, after []*tree
	if ha >= hb {
		kids := a.wide.kids
		before, a = kids[:len(kids)-1], kids[len(kids)-1]
	}
	if hb >= ha {
		kids := b.wide.kids
		b, after = kids[0], kids[1:]
	}
	kids := append(make([]*tree, 0, len(before)+2+len(after)), before...)
	return pack(out, append(join(kids, a, b), after...), newBranch)
}

// spliceLeaf appends to out the trees that hold t with its nodes from i up to j
// replaced by nodes. It reports false if those lie in more than one leaf.
func (t *tree) spliceLeaf(out []*tree, i, j int, nodes []*Node) ([]*tree, bool) {
	if t.nodes != nil {
		return pack(out, slices.Concat(t.nodes[:i], nodes, t.nodes[j:]), newLeaf), true
	}
	old := t.wide.kids
	for k, kid := range old {
		if j > int(kid.count) {
			i, j = i-int(kid.count), j-int(kid.count)
			continue
		}
		if i < 0 {
			break
		}
		kids, ok := kid.spliceLeaf(append(make([]*tree, 0, len(old)), old[:k]...), i, j, nodes)
		if !ok {
			break
		}
		return pack(out, append(kids, old[k+1:]...), newBranch), true
	}
	return out, false
}
