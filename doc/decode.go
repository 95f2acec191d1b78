package doc

import (
	"fmt"
	"strings"

	"github.com/stet-engine/stet/limit"
)

// ParseDoc reads a whole document in ProseMirror's JSON, and checks it against s.
func (s *Schema) ParseDoc(data []byte, limits limit.Limits) (*Node, error) {
	n, err := s.ParseNode(data, limits)
	if err != nil {
		return nil, err
	}
	if n.typ != s.top {
		return nil, fmt.Errorf("%w: the document is a %s, not a %s", ErrInvalid, n.typ.Name(), s.top.Name())
	}
	if err := n.Check(); err != nil {
		return nil, err
	}
	return n, nil
}

// ParseNode reads a node in ProseMirror's JSON. Its types, attributes and marks
// must be those of s, but its content is left for [Node.Check].
func (s *Schema) ParseNode(data []byte, limits limit.Limits) (*Node, error) {
	d := decoder{scanner: newScanner(data, limits), schema: s}
	n := d.node()
	if err := d.finish(); err != nil {
		return nil, err
	}
	return n, nil
}

// ParseMark reads a mark in ProseMirror's JSON.
func (s *Schema) ParseMark(data []byte) (Mark, error) {
	d := decoder{scanner: newScanner(data, limit.Limits{}), schema: s}
	m := d.mark()
	return m, d.finish()
}

// ParseSlice reads a slice in ProseMirror's JSON. Null is the empty slice.
func (s *Schema) ParseSlice(data []byte, limits limit.Limits) (Slice, error) {
	d := decoder{scanner: newScanner(data, limits), schema: s}
	var slice Slice
	for more := d.open('{', '}'); more; more = d.more('}') {
		switch d.key() {
		case "content":
			slice.Content = d.fragment()
		case "openStart":
			slice.OpenStart = d.count()
		case "openEnd":
			slice.OpenEnd = d.count()
		default:
			d.value()
		}
	}
	if err := d.finish(); err != nil {
		return Slice{}, err
	}
	return slice, slice.Check()
}

type decoder struct {
	scanner
	schema *Schema
	stack  []*Node     // children of the nodes being read
	recent [4]struct { // the mark sets last used, tried before parsing
		json string
		set  MarkSet
	}
	turn int
}

func (d *decoder) count() int {
	f := d.number()
	if f != float64(int32(f)) {
		d.fail("expected a whole number")
	}
	return int(int32(f))
}

func (d *decoder) fragment() Fragment {
	d.enter()
	base := len(d.stack)
	for more := d.open('[', ']'); more; more = d.more(']') {
		n := d.node()
		d.stack = append(d.stack, n)
	}
	d.depth--
	f := NewFragment(d.stack[base:]...)
	d.stack = d.stack[:base]
	return f
}

func (d *decoder) node() *Node {
	var (
		t       *NodeType
		text    string
		attrs   Attrs
		content Fragment
		marks   MarkSet
	)
	for more := d.open('{', '}'); more; more = d.more('}') {
		switch d.key() {
		case "type":
			name := d.string()
			if t = d.schema.text; name != "text" {
				t = d.schema.nodeNames[name]
			}
			if t == nil {
				d.abort(fmt.Errorf("%w: the schema has no node type %q", ErrInvalid, name))
			} else if !t.attrs.required && strings.HasPrefix(d.src[d.i:], t.jsonDefaults) {
				d.i += len(t.jsonDefaults)
			}
		case "text":
			text = d.string()
		case "attrs":
			attrs = d.object()
		case "content":
			content = d.fragment()
		case "marks":
			marks = d.marks()
		default:
			d.value()
		}
	}
	switch {
	case d.err != nil:
	case t == nil:
		d.fail("a node has no type")
	case t.isText && (text == "" || content.t != nil), !t.isText && text != "":
		d.abort(fmt.Errorf("%w: a text node must have text and no content, and no other node has text", ErrInvalid))
	case t.isText:
		return &Node{typ: t, text: strings.Clone(text), size: int32(Units(text)), marks: marks}
	default:
		return t.node(d.attrs(&t.attrs, t.Name(), attrs), content, marks)
	}
	return nil
}

// attrs completes given. It refuses a value that the schema has no place for,
// which would otherwise be lost.
func (d *decoder) attrs(set *attrSet, owner string, given Attrs) Attrs {
	for name, value := range given.All() {
		if value != nil && !set.has(name) {
			d.abort(fmt.Errorf("%w: the schema gives %s no attribute %q", ErrInvalid, owner, name))
		}
	}
	attrs, err := set.complete(owner, given)
	if err != nil {
		d.abort(err)
	}
	return attrs
}

func (d *decoder) marks() MarkSet {
	for _, r := range d.recent {
		if r.json != "" && strings.HasPrefix(d.src[d.i:], r.json) {
			d.i += len(r.json)
			return r.set
		}
	}
	start := d.i
	var set MarkSet
	for more := d.open('[', ']'); more; more = d.more(']') {
		m, n := d.mark(), set.Len()
		if d.err != nil {
			return MarkSet{}
		}
		if set = set.Add(m); set.Len() != n+1 {
			d.abort(fmt.Errorf("%w: the mark %s is repeated or excluded by another", ErrInvalid, m.typ.Name()))
		} else if n >= d.limits.Nesting {
			d.abort(&limit.Error{Name: "nesting", Max: d.limits.Nesting})
		}
	}
	d.turn = (d.turn + 1) % len(d.recent)
	d.recent[d.turn].json, d.recent[d.turn].set = d.src[start:d.i], set
	return set
}

func (d *decoder) mark() Mark {
	var name string
	var attrs Attrs
	for more := d.open('{', '}'); more; more = d.more('}') {
		switch d.key() {
		case "type":
			name = d.string()
		case "attrs":
			attrs = d.object()
		default:
			d.value()
		}
	}
	t := d.schema.markNames[name]
	if t == nil {
		d.abort(fmt.Errorf("%w: the schema has no mark type %q", ErrInvalid, name))
		return Mark{}
	}
	return Mark{t, d.attrs(&t.attrs, name, attrs)}
}
