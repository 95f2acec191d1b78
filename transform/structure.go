package transform

import (
	"slices"

	"github.com/stet-engine/stet/doc"
)

// Markup describes a node to be made. Attributes left out get their defaults.
type Markup struct {
	Type  *doc.NodeType
	Attrs doc.Attrs
}

func (m Markup) around(content doc.Fragment) (*doc.Node, error) {
	if m.Type == nil || m.Type.IsLeaf() {
		return nil, invalid("a node that holds content is needed here")
	}
	return m.Type.New(m.Attrs, content, doc.MarkSet{})
}

func isolating(n *doc.Node) bool { return n.Type().Spec().Isolating }

// rest returns the children of n from index i on.
func rest(n *doc.Node, i int) doc.Fragment { return n.Content().Range(i, n.Content().Len()) }

// canDrop reports whether n stays valid without its children from i up to j.
func canDrop(n *doc.Node, i, j int) bool { return n.CanReplace(i, j, doc.Fragment{}) }

// Split splits the depth innermost nodes around pos. The second half of each is
// like the first, unless after, outermost first, has a Markup with a Type for it.
func (t *Transform) Split(pos, depth int, after ...Markup) error {
	step, err := splitStep(t.doc, pos, depth, after)
	if err != nil {
		return err
	}
	return t.Step(step)
}

func splitStep(d *doc.Node, pos, depth int, after []Markup) (Step, error) {
	p, err := d.Resolve(pos)
	if err != nil {
		return nil, err
	}
	if depth < 1 || depth > p.Depth() {
		return nil, badPosition("%d levels cannot be split at %d, which is %d deep", depth, pos, p.Depth())
	}
	var ends, starts doc.Fragment
	for i := depth - 1; i >= 0; i-- {
		n := p.Node(p.Depth() - depth + 1 + i)
		second := n.WithContent(starts)
		if i < len(after) && after[i].Type != nil {
			if second, err = after[i].around(starts); err != nil {
				return nil, err
			}
		}
		ends, starts = doc.NewFragment(n.WithContent(ends)), doc.NewFragment(second)
	}
	return ReplaceStep{pos, pos, doc.Slice{Content: ends.Append(starts), OpenStart: depth, OpenEnd: depth}, true}, nil
}

// CanSplit reports whether [Transform.Split] would succeed on d and leave every
// isolating node whole.
func CanSplit(d *doc.Node, pos, depth int, after ...Markup) bool {
	step, err := splitStep(d, pos, depth, after)
	if err != nil {
		return false
	}
	p, _ := d.Resolve(pos)
	for i := range depth {
		if isolating(p.Node(p.Depth() - i)) {
			return false
		}
	}
	_, err = step.Apply(d)
	return err == nil
}

// Join joins the nodes on either side of pos, and those inside them at the seam,
// depth levels in all. Inline content that the first textblock does not allow is
// converted as by [Transform.SetBlockType].
func (t *Transform) Join(pos, depth int) error {
	if size := t.doc.Content().Size(); depth < 1 || depth > size || pos < 0 || pos > size {
		return badPosition("%d levels cannot be joined at %d", depth, pos)
	}
	a, b, err := resolveRange(t.doc, pos-depth, pos+depth)
	if err != nil {
		return err
	}
	if err := checkBare(t.doc, a.Pos(), b.Pos()); err != nil {
		return err
	}
	into := a.Parent()
	join := func() error { return t.Step(ReplaceStep{From: a.Pos(), To: b.Pos(), Structure: true}) }
	if !into.Type().InlineContent() || b.Depth() == 0 || b.ParentOffset() > 0 {
		return join()
	}
	return t.retype(b.Pos()-1, into.Type(), into.MatchAt(a.Index(a.Depth())), func() (int, error) {
		return a.Pos(), join()
	})
}

// CanJoin reports whether the blocks on either side of pos can be joined.
func CanJoin(d *doc.Node, pos int) bool {
	p, err := d.Resolve(pos)
	if err != nil {
		return false
	}
	a, b, i := p.NodeBefore(), p.NodeAfter(), p.Index(p.Depth())
	if a == nil || b == nil || a.Type().IsLeaf() || !a.Type().CompatibleContent(b.Type()) || !canDrop(p.Parent(), i, i+1) {
		return false
	}
	m := a.MatchAt(a.Content().Len())
	if b.Type().InlineContent() {
		for _, n := range b.Content().All() {
			typ := n.Type()
			if typ == d.Schema().Linebreak() {
				typ = d.Schema().TextType()
			}
			if m = m.Next(typ); !a.Type().AllowsMarks(n.Marks()) {
				return false
			}
		}
		return m.ValidEnd()
	}
	return a.CanReplace(a.Content().Len(), a.Content().Len(), b.Content())
}

// checkRange tests that r is a range of blocks, as [doc.Pos.BlockRange] gives.
func checkRange(r doc.BlockRange) error {
	if r.From == nil || r.To == nil || r.From.Node(0) != r.To.Node(0) || r.From.Pos() > r.To.Pos() ||
		r.Depth < 0 || r.Depth > r.From.SharedDepth(r.To.Pos()) {
		return badPosition("not a range of sibling blocks")
	}
	return nil
}

// LiftTarget returns the greatest depth, less than r's, to which its blocks can
// be lifted without leaving an isolating node.
func LiftTarget(r doc.BlockRange) (depth int, ok bool) {
	if checkRange(r) != nil {
		return 0, false
	}
	blocks := r.Parent().Content().Range(r.StartIndex(), r.EndIndex())
	// Once a node is split, a part of it stays behind in each node further out.
	staysBefore, staysAfter := 0, 0
	for d := r.Depth; ; d-- {
		n, i, j := r.From.Node(d), r.From.Index(d)+staysBefore, r.To.IndexAfter(d)-staysAfter
		if d < r.Depth && n.CanReplace(i, j, blocks) {
			return d, true
		}
		count := n.Content().Len()
		if d == 0 || isolating(n) || i > 0 && !canDrop(n, i, count) || j < count && !canDrop(n, 0, j) {
			return 0, false
		}
		staysBefore, staysAfter = min(i, 1), min(count-j, 1)
	}
}

// Lift moves the blocks of r out to the ancestor at depth target, splitting the
// nodes between where they have other content. See [LiftTarget].
func (t *Transform) Lift(r doc.BlockRange, target int) error {
	if err := checkRange(r); err != nil {
		return err
	}
	if target < 0 || target > r.Depth {
		return badPosition("blocks at depth %d cannot be lifted to depth %d", r.Depth, target)
	}
	// edge returns, for one side, the ends that split nodes need, and how many they are.
	edge := func(p *doc.Pos, hasMore func(depth int) bool) (ends doc.Fragment, split int) {
		for d := r.Depth; d > target; d-- {
			if split > 0 || hasMore(d) {
				ends, split = doc.NewFragment(p.Node(d).WithContent(ends)), split+1
			}
		}
		return ends, split
	}
	before, openStart := edge(r.From, func(d int) bool { return r.From.Index(d) > 0 })
	after, openEnd := edge(r.To, func(d int) bool { return r.To.After(d+1) < r.To.End(d) })
	levels := r.Depth - target
	return t.Step(ReplaceAroundStep{
		From: r.Start() - levels + openStart, To: r.End() + levels - openEnd,
		GapFrom: r.Start(), GapTo: r.End(),
		Slice:  doc.Slice{Content: before.Append(after), OpenStart: openStart, OpenEnd: openEnd},
		Insert: openStart, Structure: true,
	})
}

// FindWrapping returns the nodes, outermost first, that wrap the blocks of r in
// wrapper: that one, and any that the schema requires around and inside it.
func FindWrapping(r doc.BlockRange, wrapper Markup) ([]Markup, bool) {
	return FindWrappingAt(r, r, wrapper)
}

// FindWrappingAt is like [FindWrapping] for a wrapper that would take the place
// of the blocks of at and hold those of r.
func FindWrappingAt(at, r doc.BlockRange, wrapper Markup) ([]Markup, bool) {
	if checkRange(at) != nil || checkRange(r) != nil || wrapper.Type == nil || r.StartIndex() == r.EndIndex() {
		return nil, false
	}
	blocks := r.Parent().Content().Range(r.StartIndex(), r.EndIndex())
	outer, fitsOut := at.Parent().MatchAt(at.StartIndex()).FindWrapping(wrapper.Type)
	inner, fitsIn := wrapper.Type.Match().FindWrapping(blocks.First().Type())
	types := slices.Concat(outer, []*doc.NodeType{wrapper.Type}, inner)
	if !fitsOut || !fitsIn || !at.Parent().CanReplaceWith(at.StartIndex(), at.EndIndex(), types[0]) ||
		!types[len(types)-1].Match().Fragment(blocks).ValidEnd() {
		return nil, false
	}
	wrappers := make([]Markup, len(types))
	for i, typ := range types {
		wrappers[i].Type = typ
	}
	wrappers[len(outer)] = wrapper
	return wrappers, true
}

// Wrap puts the blocks of r inside wrappers, outermost first. See [FindWrapping].
func (t *Transform) Wrap(r doc.BlockRange, wrappers ...Markup) error {
	if err := checkRange(r); err != nil {
		return err
	}
	var shell doc.Slice
	for _, w := range slices.Backward(wrappers) {
		n, err := w.around(shell.Content)
		if err != nil {
			return err
		}
		shell = closed(n)
	}
	return t.Step(ReplaceAroundStep{r.Start(), r.End(), r.Start(), r.End(), shell, len(wrappers), true})
}

// InsertPoint returns where a node of type typ can be inserted: at pos or, if pos
// is at the start or end of its parent, just outside that or a further ancestor.
func InsertPoint(d *doc.Node, pos int, typ *doc.NodeType) (int, bool) {
	p, err := d.Resolve(pos)
	if err != nil || typ == nil {
		return 0, false
	}
	fits := func(depth, i int) bool { return p.Node(depth).CanReplaceWith(i, i, typ) }
	if fits(p.Depth(), p.Index(p.Depth())) {
		return pos, true
	}
	atStart := p.ParentOffset() == 0
	for depth := p.Depth() - 1; atStart && depth >= 0; depth-- {
		if fits(depth, p.Index(depth)) {
			return p.Before(depth + 1), true
		}
		if p.Index(depth) > 0 {
			return 0, false
		}
	}
	for depth := p.Depth() - 1; depth >= 0 && p.End(depth+1)-pos == p.Depth()-depth-1; depth-- {
		if fits(depth, p.IndexAfter(depth)) {
			return p.After(depth + 1), true
		}
	}
	return 0, false
}
