package oracle

import (
	"encoding/json"
	"math/rand/v2"
	"slices"

	"github.com/stet-engine/stet/doc"
)

// A Random makes documents of a schema, and ops for them. Most ops suit their
// document; some do not. Attributes get small numbers unless they must be strings.
type Random struct {
	*rand.Rand
	Schema *doc.Schema
	caret  int // near the last op, so that steps meet
}

// NewRandom returns the generator for a seed.
func NewRandom(s *doc.Schema, seed uint64) *Random {
	return &Random{Rand: rand.New(rand.NewPCG(seed, 0)), Schema: s}
}

func pick[T any](r *Random, list []T) T { return list[r.IntN(len(list))] }

func (r *Random) oneIn(n int) bool { return r.IntN(n) == 0 }

func (r *Random) text() string {
	crlf := "\r\n"
	if r.Schema.Linebreak() != nil {
		crlf = "\n" // ProseMirror makes a line break of half a CRLF
	}
	return pick(r, []string{"a", "bc", "def", "g h", " ", " i ", "é", "j\nk", crlf, "🌿", "l𝒳m"})
}

func (r *Random) value(spec doc.AttrSpec) any {
	if spec.Validate == "string" {
		return pick(r, []string{"x", "y"})
	}
	return 1 + r.IntN(2)
}

func (r *Random) attrs(specs doc.AttrSpecs) (attrs doc.Attrs) {
	for _, spec := range specs {
		value := spec.Default
		if spec.Required || spec.Validate == "" && r.oneIn(3) {
			value = r.value(spec)
		}
		attrs = attrs.With(spec.Name, value)
	}
	return attrs
}

func (r *Random) mark() doc.Mark {
	typ := pick(r, r.Schema.Marks())
	m, _ := typ.New(r.attrs(typ.Spec().Attrs))
	return m
}

func (r *Random) marks() (set doc.MarkSet) {
	for r.oneIn(3) {
		set = set.Add(r.mark())
	}
	return set
}

// Doc returns a valid document.
func (r *Random) Doc() *doc.Node { return r.node(r.Schema.Top(), 5, doc.MarkSet{}) }

// node returns a valid node that nests about depth deep at most.
func (r *Random) node(typ *doc.NodeType, depth int, marks doc.MarkSet) *doc.Node {
	if typ.IsText() {
		return r.Schema.Text(r.text(), marks)
	}
	var children []*doc.Node
	m, count := typ.Match(), r.IntN(4)
	if typ == r.Schema.Top() {
		count++
	}
	for range count {
		var options []*doc.NodeType
		for t := range m.Edges() {
			switch {
			case t.IsText():
				options = append(options, t, t, t, t)
			case depth > 0 || t.IsLeaf() || t.InlineContent() && !typ.InlineContent():
				options = append(options, t)
			}
		}
		if options == nil {
			break
		}
		t := pick(r, options)
		children, m = append(children, r.node(t, depth-1-r.IntN(2), typ.AllowedMarks(r.marks()))), m.Next(t)
	}
	n, _ := typ.NewFilled(r.attrs(typ.Spec().Attrs), doc.NewFragment(children...), marks)
	return n
}

func (r *Random) nodeType(accept func(*doc.NodeType) bool) *doc.NodeType {
	return pick(r, slices.DeleteFunc(r.Schema.Nodes(), func(t *doc.NodeType) bool { return t == r.Schema.Top() || !accept(t) }))
}

func (r *Random) anyNode() *doc.Node {
	return r.node(r.nodeType(func(*doc.NodeType) bool { return true }), 2, doc.MarkSet{})
}

// pos returns a position of d, most often in text and near hint.
func (r *Random) pos(d *doc.Node, hint int) int {
	for size := d.Content().Size(); ; {
		pos := r.IntN(size + 1)
		if !r.oneIn(3) {
			pos = hint + r.IntN(2)*(r.IntN(13)-6)
		}
		if p, err := d.Resolve(pos); err == nil && (p.Parent().Type().InlineContent() || r.oneIn(2)) {
			return pos
		}
	}
}

// Range returns a range of d.
func (r *Random) Range(d *doc.Node) (from, to int) {
	a := r.pos(d, r.caret)
	b := r.pos(d, a)
	r.caret = b
	return min(a, b), max(a, b)
}

func (r *Random) slice(d *doc.Node) doc.Slice {
	if r.oneIn(2) {
		d = r.Doc()
	}
	a := r.pos(d, r.IntN(d.Content().Size()+1))
	b := r.pos(d, a+6)
	s, _ := d.Slice(min(a, b), max(a, b))
	if r.oneIn(3) { // with all the nodes around it, as a clipboard has it
		from, _ := d.Resolve(min(a, b))
		for depth := from.SharedDepth(max(a, b)); depth > 0 && s.Size() > 0; depth-- {
			s = doc.Slice{Content: doc.NewFragment(from.Node(depth).WithContent(s.Content)), OpenStart: s.OpenStart + 1, OpenEnd: s.OpenEnd + 1}
		}
	}
	return s
}

// nodeIn returns a node of d that is not text, and its position; d and -1 if there is none.
func (r *Random) nodeIn(d *doc.Node) (*doc.Node, int) {
	chosen, at, count := d, -1, 0
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if !n.IsText() {
			if count++; r.oneIn(count) {
				chosen, at = n, pos
			}
		}
		return true
	})
	return chosen, at
}

// NewOp returns the op with the arguments, which must marshal.
func NewOp(name string, args ...any) Op {
	op := Op{Name: name}
	for _, arg := range args {
		data, _ := json.Marshal(arg)
		op.Args = append(op.Args, data)
	}
	return op
}

// Op returns an op for d.
func (r *Random) Op(d *doc.Node) Op {
	from, to := r.Range(d)
	switch kind := r.IntN(10); {
	case kind < 4:
		return r.replacement(d, from, to)
	case kind < 6:
		return r.marking(d, from, to)
	}
	return r.restructuring(d, from, to)
}

func (r *Random) replacement(d *doc.Node, from, to int) Op {
	switch r.IntN(9) {
	case 0:
		return NewOp(pick(r, []string{"delete", "deleteRange"}), from, to)
	case 1:
		return NewOp("insertText", from, to, pick(r, []string{r.text(), r.text(), ""}))
	case 2:
		return NewOp("replaceRangeWith", from, to, r.anyNode())
	case 3:
		return pick(r, []Op{NewOp("insert", from, []any{r.anyNode()}), NewOp("replaceWith", from, to, []any{r.anyNode()})})
	case 4:
		return NewOp("replaceStep", from, to, pick(r, []doc.Slice{{}, r.slice(d)}), r.oneIn(3))
	}
	return NewOp(pick(r, []string{"replace", "replaceRange"}), from, to, r.slice(d))
}

func (r *Random) marking(d *doc.Node, from, to int) Op {
	mark := r.mark()
	_, pos := r.nodeIn(d)
	switch r.IntN(6) {
	case 0:
		return NewOp("removeMark", from, to, pick(r, []any{nil, mark, mark.Type().Name()}))
	case 1:
		return NewOp(pick(r, []string{"addMarkStep", "removeMarkStep"}), from, to, mark)
	case 2:
		return pick(r, []Op{NewOp("addNodeMark", pos, mark), NewOp("removeNodeMark", pos, pick(r, []any{mark, mark.Type().Name()}))})
	case 3, 4:
		if from < to {
			options := map[string]bool{"removeWhenPresent": !r.oneIn(3), "enterInlineAtoms": !r.oneIn(3), "includeWhitespace": r.oneIn(3)}
			return NewOp("command.toggleMark", from, to, mark.Type().Name(), mark.Attrs(), options)
		}
	}
	return NewOp("addMark", from, to, mark)
}

func (r *Random) restructuring(d *doc.Node, from, to int) Op {
	n, pos := r.nodeIn(d)
	container := r.nodeType(func(t *doc.NodeType) bool { return !t.IsLeaf() && t.IsBlock() })
	textblock := r.nodeType((*doc.NodeType).IsTextblock)
	list := r.nodeType(func(t *doc.NodeType) bool { return t.Role() == doc.BulletList || t.Role() == doc.OrderedList })
	attrs := func(t *doc.NodeType) doc.Attrs { return r.attrs(t.Spec().Attrs) }
	switch r.IntN(12) {
	case 0:
		return NewOp(pick(r, []string{"split", "split", "canSplit"}), from, 1+r.IntN(2), nil)
	case 1:
		return NewOp(pick(r, []string{"split", "canSplit"}), from, 1, []any{map[string]any{"type": textblock.Name(), "attrs": attrs(textblock)}})
	case 2:
		return pick(r, []Op{NewOp("join", pos, 1), NewOp("join", pos, 2), NewOp("canJoin", max(pos, 0))})
	case 3:
		return NewOp(pick(r, []string{"setBlockType", "command.setBlockType"}), from, to, textblock.Name(), attrs(textblock))
	case 4:
		typ := pick(r, []*doc.NodeType{n.Type(), container})
		return NewOp("setNodeMarkup", pos, typ.Name(), attrs(typ), pick(r, []any{nil, nil, append([]doc.Mark{}, slices.Collect(r.marks().All())...)}))
	case 5:
		if specs := n.Type().Spec().Attrs; len(specs) > 0 && pos >= 0 {
			spec := pick(r, specs)
			return NewOp("setNodeAttribute", pos, spec.Name, r.value(spec))
		}
		if specs := d.Type().Spec().Attrs; len(specs) > 0 && r.oneIn(2) {
			return NewOp("setDocAttribute", specs[0].Name, r.value(specs[0]))
		}
		return NewOp("insertPoint", from, container.Name())
	case 6:
		return NewOp("command.wrapIn", from, to, container.Name(), attrs(container))
	case 7:
		return NewOp("command.lift", from, to)
	case 8, 9:
		return NewOp("command.wrapInList", from, to, list.Name(), attrs(list))
	}
	return NewOp(pick(r, []string{"command.liftListItem", "command.sinkListItem"}), from, to, r.Schema.NodeFor(doc.ListItem).Name())
}
