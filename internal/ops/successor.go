package ops

// Content says little about the blocks that it makes: Markdown has no ids, and the
// sanitizer drops styles. So a block that takes the place of another keeps that one's
// attributes, but for those that the content gives. With
//
//	old   <h2 data-id="a" style="text-align: center">Prices</h2>
//	new   ### Our prices
//
// the heading keeps its id and alignment, and gets level 3. The same goes for what
// the blocks hold, down to the paragraphs in a row's cells.

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/diff"
)

// keepAttrs returns blocks, which replace old, with the attributes that they keep.
func (w *writer) keepAttrs(old, blocks doc.Fragment) doc.Fragment {
	if w.Schema == schemas.OpenLeaf() && w.op.Target.Handle != "" {
		return blocks // as OpenLeaf's own tool does, which the core golden cases record
	}
	if w.passage != nil {
		return blocks // Markdown says all that its file can hold
	}
	h := heritage{writer: w, givenIDs: map[string]bool{}, hasBoxes: strings.Contains(w.op.Content.HTML(), "data-checked")}
	eachID(blocks, func(id string) { h.givenIDs[id] = true })
	return h.pass(old, blocks)
}

// A heritage knows what the content gives, which its blocks then do not inherit.
type heritage struct {
	writer   *writer
	givenIDs map[string]bool
	hasBoxes bool // it says whether its items are ticked
}

func (h heritage) pass(old, blocks doc.Fragment) doc.Fragment {
	nodes := blocks.Nodes()
	for i, before := range predecessors(old.Nodes(), nodes) {
		if before == nil {
			continue
		}
		if n, err := nodes[i].WithAttrs(h.attrs(before, nodes[i])); err == nil {
			nodes[i] = n
		}
		if !before.Type().InlineContent() {
			nodes[i] = nodes[i].WithContent(h.pass(before.Content(), nodes[i].Content()))
		} else {
			nodes[i] = nodes[i].WithContent(h.writer.keepUnsaid(before.Content(), nodes[i].Content(), nodes[i].Type()))
		}
	}
	return doc.NewFragment(nodes...)
}

// attrs returns the attributes of n, with those that it keeps of before.
func (h heritage) attrs(before, n *doc.Node) doc.Attrs {
	attrs, t := n.Attrs(), n.Type()
	for name, value := range before.Attrs().All() {
		own := attrs.Get(name)
		if name == t.Spec().Carried && t == before.Type() {
			attrs = h.carried(attrs, name, before.Attrs().Object(name))
			continue
		}
		isGiven := !doc.ValueEqual(own, t.DefaultAttrs().Get(name))
		if t.HasAttr(name) && !isGiven && !doc.ValueEqual(own, value) && h.passes(name, before, n) {
			attrs = attrs.With(name, value)
		}
	}
	return attrs
}

// carried adds to the object called name in attrs those entries of old that it lacks.
func (h heritage) carried(attrs doc.Attrs, name string, old doc.Attrs) doc.Attrs {
	for key, value := range old.All() {
		_, isGiven := attrs.Object(name).Lookup(key)
		isTaken := key == "id" && h.givenIDs[old.String(key)]
		isModelled := value != nil && attrs.Get(key) != nil // null only keeps the place of a modelled one
		if !isGiven && !isTaken && !isModelled {
			attrs = attrs.With(name, attrs.Object(name).With(key, value))
		}
	}
	return attrs
}

// passes reports whether n, which has the default of an attribute, takes it from before.
func (h heritage) passes(name string, before, n *doc.Node) bool {
	switch name {
	case "level", "start", "order", "colspan", "rowspan", "headerRows", "footerRows", "tag", "bare":
		return false // content gives these even where it seems not to, as h1 gives level 1
	case "id":
		return !h.givenIDs[before.Attrs().String(name)]
	case "checked":
		return !h.hasBoxes
	case "colwidth":
		return n.Attrs().Int("colspan") == before.Attrs().Int("colspan")
	}
	return name != n.Type().Spec().Carried
}

// predecessors returns, for each of blocks, the one of old whose place it takes, or nil.
// The surest signs come first, so that blocks which are only put in another order
// keep what is theirs. The rest are paired by [diff.Blocks]; no steps exist yet for [diff.Match].
func predecessors(old, blocks []*doc.Node) []*doc.Node {
	p := pairing{old: slices.DeleteFunc(old, hidden), blocks: blocks, found: make([]*doc.Node, len(blocks))}
	isRow := len(blocks) > 0 && isCell(blocks[0]) && len(p.old) == len(blocks) // a cell is known by its column
	if !isRow {
		p.by(func(n *doc.Node) string { id, _ := n.HTMLAttr("id"); return id })
		p.by(func(n *doc.Node) string { return n.Content().PlainText() + n.Attrs().String("src") })
	}
	p.inOrder()
	return p.found
}

type pairing struct {
	old    []*doc.Node // nil where one is paired
	blocks []*doc.Node
	found  []*doc.Node // for each of blocks
}

// alike reports whether b can be a reworded.
func alike(a, b *doc.Node) bool {
	sameKind := a.Type() == b.Type() || a.Role() != "" && a.Role() == b.Role() || isCell(a) && isCell(b)
	if a.Type().IsLeaf() { // another image is not the same one reworded
		return sameKind && a.Type().Keep() == "" && a.Attrs().String("src") == b.Attrs().String("src")
	}
	if a.Role() == doc.Wrapper {
		return sameKind && a.Attrs().String("tag") == b.Attrs().String("tag")
	}
	return sameKind || a.Type().IsTextblock() && b.Type().IsTextblock()
}

func (p *pairing) pair(i, j int) bool {
	ok := p.old[i] != nil && p.found[j] == nil && alike(p.old[i], p.blocks[j])
	if ok {
		p.found[j], p.old[i] = p.old[i], nil
	}
	return ok
}

// by pairs the blocks that have the same key, unless that is "".
func (p *pairing) by(key func(*doc.Node) string) {
	waiting := map[string][]int{}
	for i, n := range p.old {
		if n != nil {
			k := key(n)
			waiting[k] = append(waiting[k], i)
		}
	}
	delete(waiting, "")
	for j, n := range p.blocks {
		k := key(n)
		if len(waiting[k]) > 0 && p.pair(waiting[k][0], j) {
			waiting[k] = waiting[k][1:]
		}
	}
}

// inOrder pairs the blocks that are left: one for one if there are as many old as
// new, and otherwise those that have words in common.
func (p *pairing) inOrder() {
	var is, js []int
	var old, blocks []*doc.Node
	for i, n := range p.old {
		if n != nil {
			is, old = append(is, i), append(old, n)
		}
	}
	for j, n := range p.blocks {
		if p.found[j] == nil {
			js, blocks = append(js, j), append(blocks, n)
		}
	}
	if len(is) == len(js) {
		for k := range is {
			p.pair(is[k], js[k])
		}
		return
	}
	for _, pair := range diff.Blocks(doc.NewFragment(old...), doc.NewFragment(blocks...)) {
		if pair.A >= 0 && pair.B >= 0 {
			p.pair(is[pair.A], js[pair.B])
		}
	}
	if len(p.old) == 1 { // one block is made into several, of which the first of its type goes on
		if j := slices.IndexFunc(p.blocks, func(n *doc.Node) bool { return p.old[0] != nil && n.Type() == p.old[0].Type() }); j >= 0 {
			p.pair(0, j)
		}
	}
}
