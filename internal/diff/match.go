package diff

// This file decides which old block each block of an edited document comes from, and
// so whose spelling it takes in a file. A wrong answer costs only spelling.
//
// The first rule that applies gives a block's origin:
//
//  1. The very same node is untouched, wherever it has moved.
//  2. A textblock comes from the one that most of its content was in, by the steps.
//  3. Where the steps do not tell, words decide (guess.go).
//  4. A container comes from the one around the origins of its children.
//
// Say the steps delete from the middle of B into C, and wrap D in a new quote:
//
//	old   A   B   C   D
//	new   A   B'      quote(D)
//
// A and D are untouched. B' comes from B or C, whichever it has more of, and is joined
// from both. The quote has no origin, since no quote was around D.

import (
	"slices"
	"sort"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// A Matching knows where the blocks of an edited document come from. The zero
// Matching knows of none.
type Matching struct {
	old   map[*doc.Node]*oldBlock // those in the part of the document that changed
	new   map[*doc.Node]*newBlock // those that are not old nodes
	edges []int                   // see [Survivors.edges]
	// siblings has, for an old container and an edited node, the origins of that node
	// among the container's children. One node can stand in several places.
	siblings map[[2]*doc.Node][]*doc.Node
}

type oldBlock struct {
	node   *doc.Node
	pos    int
	parent *oldBlock
	intact bool // the edited document has this very node
	used   bool // it is intact, or an origin
	words  bag  // nil until needed
}

type newBlock struct {
	node        *doc.Node
	pos         int
	parent      *newBlock
	origin      *oldBlock
	inPlace     *oldBlock // what stood where it does
	first, last *oldBlock // the textblocks that it starts and ends with, if those are two
	told        bool      // the steps gave its origin
	rewritten   bool
	within      *oldBlock // of a container: the origin of some block in it
}

func (b *newBlock) take(origin *oldBlock) { b.origin, origin.used = origin, true }

// isUnit reports whether n is matched by its own content, and not by its children.
func isUnit(n *doc.Node) bool { return n.Type().IsLeaf() || n.Type().InlineContent() }

// Match returns the matching of cur to old. steps are the maps of the steps between
// them, or nil if those are not known.
func Match(old, cur *doc.Node, steps []mapping.Map) *Matching {
	m := &matcher{Matching: &Matching{old: map[*doc.Node]*oldBlock{}, new: map[*doc.Node]*newBlock{}}, at: map[int]*newBlock{}}
	m.narrow(&oldBlock{node: old, pos: -1}, &newBlock{node: cur, pos: -1})
	if steps != nil {
		survivors := Compose(steps...)
		m.edges = survivors.edges()
		m.bySteps(survivors)
	}
	m.byWords()
	for i := len(m.edited) - 1; i >= 0; i-- { // children first
		if b := m.edited[i]; !isUnit(b.node) {
			m.byChildren(b)
		}
	}
	m.siblings = make(map[[2]*doc.Node][]*doc.Node, len(m.edited))
	for _, b := range m.edited {
		b.disown()
		if b.origin != nil && b.origin.parent != nil {
			key := [2]*doc.Node{b.origin.parent.node, b.node}
			m.siblings[key] = append(m.siblings[key], b.origin.node)
		}
	}
	return m.Matching
}

type matcher struct {
	*Matching
	gone   []*oldBlock       // those that are not intact, in order
	edited []*newBlock       // in order
	at     map[int]*newBlock // the same by position, since one node can stand in several places
}

func (m *matcher) addEdited(b *newBlock) {
	m.new[b.node], m.at[b.pos] = b, b
	m.edited = append(m.edited, b)
}

// narrow lists the blocks in the one stretch in which the content of a and b differs.
// As long as that is a single container on each side, it looks inside.
func (m *matcher) narrow(a *oldBlock, b *newBlock) {
	m.old[a.node] = a
	m.gone = append(m.gone, a)
	m.addEdited(b)
	b.inPlace = a
	old, now := a.node.Content(), b.node.Content()
	above, below := old.Shared(now)
	x, y := old.Range(above, old.Len()-below).Nodes(), now.Range(above, now.Len()-below).Nodes()
	start := a.pos + 1 + old.Offset(above)
	if len(x) == 1 && len(y) == 1 && editedInside(x[0], y[0]) {
		b.within = &oldBlock{parent: a}
		m.narrow(&oldBlock{node: x[0], pos: start, parent: a}, &newBlock{node: y[0], pos: start, parent: b})
		return
	}
	if above+below > 0 { // it has untouched children
		b.within = &oldBlock{parent: a}
	}
	olds := m.listOld(nil, x, start, a)
	m.listNew(y, start, b)
	for _, o := range olds {
		o.intact = o.intact || o.parent.intact
		o.used = o.intact
		if !o.intact {
			m.gone = append(m.gone, o)
		}
	}
}

// editedInside reports whether a and b are containers with the same markup that start
// or end with the very same child. That tells an edit in a from a new b around it.
func editedInside(a, b *doc.Node) bool {
	x, y := a.Content(), b.Content()
	return !isUnit(a) && a.SameMarkup(b) && x.Len() > 0 && (x.First() == y.First() || x.Last() == y.Last())
}

func (m *matcher) listOld(list []*oldBlock, nodes []*doc.Node, pos int, parent *oldBlock) []*oldBlock {
	for _, n := range nodes {
		b := &oldBlock{node: n, pos: pos, parent: parent}
		m.old[n] = b
		list = append(list, b)
		if !isUnit(n) {
			list = m.listOld(list, n.Content().Nodes(), pos+1, b)
		}
		pos += n.Size()
	}
	return list
}

func (m *matcher) listNew(nodes []*doc.Node, pos int, parent *newBlock) {
	for _, n := range nodes {
		if old := m.old[n]; old != nil {
			old.intact = true
		} else {
			b := &newBlock{node: n, pos: pos, parent: parent}
			m.addEdited(b)
			if !isUnit(n) {
				m.listNew(n.Content().Nodes(), pos+1, b)
			}
		}
		pos += n.Size()
	}
}

// bySteps gives each textblock the origin of its content. A block whose first or last
// token has survived stands in the place of the block that had it.
func (m *matcher) bySteps(s Survivors) {
	starts, ends := map[int]*oldBlock{}, map[int]*oldBlock{}
	var texts []*oldBlock
	for _, b := range m.gone {
		starts[b.pos], ends[b.pos+b.node.Size()-1] = b, b
		if b.node.Type().InlineContent() {
			texts = append(texts, b)
		}
	}
	for _, b := range m.edited[1:] {
		end := b.pos + b.node.Size() - 1
		for r := range s.into(end, end+1) {
			b.inPlace = ends[r.A]
		}
		for r := range s.into(b.pos, b.pos+1) {
			b.inPlace = starts[r.A]
		}
		if b.node.Type().InlineContent() {
			b.byContent(s, texts)
		}
	}
}

// byContent gives the textblock b its origin among texts, if some of its content has survived.
func (b *newBlock) byContent(s Survivors, texts []*oldBlock) {
	var first, last, most *oldBlock
	size, mostSize := 0, 0 // the tokens from last, and from most
	for r := range s.into(b.pos+1, b.pos+b.node.Size()-1) {
		i := sort.Search(len(texts), func(i int) bool { return texts[i].pos >= r.A }) - 1
		if i < 0 || r.A >= texts[i].pos+texts[i].node.Size() {
			continue
		}
		if texts[i] != last {
			last, size = texts[i], 0
		}
		if first == nil {
			first = last
		}
		size += r.Len
		if size > mostSize {
			most, mostSize = last, size
		}
	}
	if most == nil {
		return
	}
	b.take(most)
	b.told = true
	b.rewritten = 2*mostSize < b.node.Content().Size() && rewritten(most.bag(), bagOf(b.node, b.node.Size()))
	if first != last {
		b.first, b.last = first, last
	}
}

// byChildren matches the container b to one around the origins of its children. Of
// those it prefers the one in whose place it stands, and then the innermost.
func (m *matcher) byChildren(b *newBlock) {
	inPlace := b.inPlace
	if inPlace != nil && !sameKind(inPlace.node, b.node) {
		inPlace = nil
	}
	var found *oldBlock
	consider := func(origin *oldBlock) {
		if origin == nil {
			return
		}
		if b.within == nil {
			b.within = origin
		}
		for around := origin.parent; around != nil; around = around.parent {
			if around == inPlace || found == nil && sameKind(around.node, b.node) {
				found = around
			}
		}
	}
	consider(b.within)
	for offset, child := range b.node.Content().From(0) {
		if found != nil && found == inPlace {
			break
		}
		edited := m.at[b.pos+1+offset]
		switch {
		case edited == nil:
			consider(m.old[child])
		case edited.origin != nil:
			consider(edited.origin)
		default:
			consider(edited.within)
		}
	}
	if found == nil {
		found = inPlace
	}
	if found != nil {
		b.take(found)
	}
}

// disown drops the origin of b if a block around b has it too: a new quote around the
// content of an old one is not that one.
func (b *newBlock) disown() {
	for around := b.parent; around != nil && b.origin != nil; around = around.parent {
		if around.origin == b.origin {
			b.origin = nil
		}
	}
}

// sameKind reports whether b could be a, edited.
func sameKind(a, b *doc.Node) bool {
	if a.Type().Keep() != "" || b.Type().Keep() != "" {
		return a.Type() == b.Type() && a.Source() == b.Source()
	}
	if a.Type() == b.Type() {
		return a.Attrs().String("tag") == b.Attrs().String("tag")
	}
	bothText := a.Type().InlineContent() && b.Type().InlineContent()
	either := func(x, y doc.Role) bool { return a.Role() == x && b.Role() == y || a.Role() == y && b.Role() == x }
	return bothText || either(doc.BulletList, doc.OrderedList) || either(doc.TableCell, doc.TableHeader)
}

// Origin returns the old block that n comes from, or nil if n is new. An untouched
// block is its own origin.
func (m *Matching) Origin(n *doc.Node) *doc.Node {
	b, edited := m.new[n]
	switch {
	case !edited:
		return n
	case b.origin == nil:
		return nil
	}
	return b.origin.node
}

// Joined returns the old textblocks that n starts and ends with, if those are two.
func (m *Matching) Joined(n *doc.Node) (first, last *doc.Node) {
	if b := m.new[n]; b != nil && b.first != nil {
		return b.first.node, b.last.node
	}
	return nil, nil
}

// Rewritten reports whether n has little more than the place of its origin, so that
// the words which they share are shared by chance.
func (m *Matching) Rewritten(n *doc.Node) bool {
	b := m.new[n]
	return b != nil && b.rewritten
}

// Gone reports whether no block comes from the old block n.
func (m *Matching) Gone(n *doc.Node) bool {
	b := m.old[n]
	return b != nil && !b.used
}

// Staying returns, for each of children, which child of the old block parent it keeps
// the place of, or -1 if it is new there. Those that stay are in order. Of the parts
// of a block that was split, the largest stays.
func (m *Matching) Staying(parent *doc.Node, children []*doc.Node) []int {
	return m.StayingAmong(parent, parent.Content().Nodes(), children)
}

// StayingAmong is like [Matching.Staying] for old, which is some of the children of parent.
// It counts from the first of those.
func (m *Matching) StayingAmong(parent *doc.Node, old, children []*doc.Node) []int {
	origins := slices.Clone(children)
	seen := map[*doc.Node]int{}  // how often each edited node has occurred
	heirs := map[*doc.Node]int{} // which child has each origin
	for i, n := range children {
		list := m.siblings[[2]*doc.Node{parent, n}]
		if seen[n] >= len(list) {
			continue
		}
		origin := list[seen[n]]
		seen[n]++
		rival, contested := heirs[origin]
		if contested && n.Size() <= children[rival].Size() {
			continue
		}
		if contested {
			origins[rival] = children[rival]
		}
		origins[i], heirs[origin] = origin, i
	}
	places := make([]int, 0, len(children))
	next := 0 // in old
	for _, h := range append(Keys(old, origins), Hunk{len(old), len(old), len(children), len(children)}) {
		for ; next < h.A0; next++ {
			places = append(places, next)
		}
		for range h.B1 - h.B0 {
			places = append(places, -1)
		}
		next = h.A1
	}
	return places
}

// Inline is [Inline] for the content a of an old textblock, which starts at start.
// An insertion or deletion that could be in several places goes where a step made it.
func (m *Matching) Inline(a, b doc.Fragment, start int) []Hunk { return inline(a, b, start, m.edges) }
