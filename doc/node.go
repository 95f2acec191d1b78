package doc

import (
	"fmt"
	"strconv"
	"strings"
)

// A Node is an immutable part of a document, or a whole one. An edit reuses the
// nodes that it does not change, so equal pointers mean untouched content.
type Node struct {
	typ     *NodeType
	attrs   Attrs
	marks   MarkSet
	content Fragment
	text    string
	size    int32
	invalid bool // some content in the subtree breaks the schema
}

// Type returns the type of n.
func (n *Node) Type() *NodeType { return n.typ }

// Schema returns the schema of n.
func (n *Node) Schema() *Schema { return n.typ.schema }

// Role returns the role of n's type.
func (n *Node) Role() Role { return n.typ.spec.Role }

// Attrs returns every attribute that n's type declares.
func (n *Node) Attrs() Attrs { return n.attrs }

// Marks returns the marks on n.
func (n *Node) Marks() MarkSet { return n.marks }

// Content returns the children of n.
func (n *Node) Content() Fragment { return n.content }

// IsText reports whether n is a text node.
func (n *Node) IsText() bool { return n.typ.isText }

// Text returns the text of a text node, or "".
func (n *Node) Text() string { return n.text }

// Size returns the number of positions that n takes in its parent.
func (n *Node) Size() int { return int(n.size) }

// HTMLAttr returns the value that n has for an HTML attribute, whether its type
// models that attribute or carries it.
func (n *Node) HTMLAttr(name string) (string, bool) {
	if n.typ.labelled && name == "id" {
		return "", false // as in a mention, it names something else, and may be repeated
	}
	return htmlAttr(n.attrs, n.typ.spec.Carried, name)
}

func htmlAttr(attrs Attrs, carried, name string) (string, bool) {
	if carried != "" {
		if s, ok := attrs.Object(carried).Get(name).(string); ok {
			return s, true
		}
	}
	s, ok := attrs.Get(name).(string)
	return s, ok
}

// Source returns the markup that a preserved leaf holds.
func (n *Node) Source() string { return n.attrs.String("html") + n.attrs.String("source") }

// WithContent returns a node like n with other children.
func (n *Node) WithContent(content Fragment) *Node {
	if content == n.content || n.IsText() {
		return n
	}
	return n.typ.node(n.attrs, content, n.marks)
}

// WithMarks returns a node like n with other marks.
func (n *Node) WithMarks(marks MarkSet) *Node {
	if marks == n.marks {
		return n
	}
	c := *n
	c.marks = marks
	return &c
}

// WithAttrs returns a node like n with other attributes. See [NodeType.New].
func (n *Node) WithAttrs(attrs Attrs) (*Node, error) { return n.typ.New(attrs, n.content, n.marks) }

// Cut returns n with only its content, or its text, between from and to. It
// returns nil for no text. The positions must be as for [Fragment.Cut].
func (n *Node) Cut(from, to int) *Node {
	switch {
	case !n.IsText():
		return n.WithContent(n.content.Cut(from, to))
	case from == 0 && to == n.Size():
		return n
	case from == to:
		return nil
	}
	i, j := from, to
	if len(n.text) != n.Size() {
		var length int
		var whole, wholeEnd bool
		i, whole = byteOffset(n.text, from)
		if length, wholeEnd = len(n.text)-i, from < to; to != n.Size() {
			length, wholeEnd = byteOffset(n.text[i:], to-from)
		}
		if j = i + length; !whole || !wholeEnd || to > n.Size() {
			panic("doc: Cut at an invalid position")
		}
	}
	text := n.text[i:j]
	if len(text) < len(n.text)/8 { // kept in a history, it would keep the whole text alive
		text = strings.Clone(text)
	}
	return &Node{typ: n.typ, marks: n.marks, text: text, size: int32(to - from)}
}

// splits reports whether offset falls inside a surrogate pair of n's text.
func (n *Node) splits(offset int) bool {
	if len(n.text) == n.Size() {
		return false
	}
	_, whole := byteOffset(n.text, offset)
	return !whole
}

// SameMarkup reports whether n and o have the same type, attributes and marks.
func (n *Node) SameMarkup(o *Node) bool {
	return n.typ == o.typ && n.attrs.Equal(o.attrs) && n.marks.Equal(o.marks)
}

// Equal reports whether n and o are the same content.
func (n *Node) Equal(o *Node) bool {
	return n == o || n != nil && o != nil && n.size == o.size && n.text == o.text && n.SameMarkup(o) && n.content.Equal(o.content)
}

// Valid reports whether n and everything in it follows the schema. It takes
// constant time.
func (n *Node) Valid() bool { return !n.invalid }

// Check returns nil if n is valid, and otherwise the first reason why not.
func (n *Node) Check() error {
	if !n.invalid {
		return nil
	}
	if n.typ.ValidContent(n.content) {
		for _, child := range n.content.All() {
			if child.invalid {
				return child.Check()
			}
		}
	}
	return n.typ.contentError(n.content)
}

// NodeAt returns the innermost node that starts at pos, or the text node around
// it, or nil.
func (n *Node) NodeAt(pos int) *Node {
	for pos >= 0 && pos < n.content.Size() {
		_, start, child := n.content.t.find(pos)
		if start == pos || child.IsText() {
			return child
		}
		n, pos = child, pos-start-1
	}
	return nil
}

// MatchAt returns the state of n's content expression before child i, or nil if
// the children up to there do not follow it.
func (n *Node) MatchAt(i int) *Match { return n.typ.match.run(n.content.t, 0, i) }

// CanReplace reports whether n's children stay valid when with takes the place
// of those from i up to j.
func (n *Node) CanReplace(i, j int, with Fragment) bool {
	return n.MatchAt(i).Fragment(with).run(n.content.t, j, n.content.Len()).ValidEnd() && n.typ.allowsMarksOn(with)
}

// CanReplaceWith is like CanReplace for one unmarked node of type t.
func (n *Node) CanReplaceWith(i, j int, t *NodeType) bool {
	return n.MatchAt(i).Next(t).run(n.content.t, j, n.content.Len()).ValidEnd()
}

// String returns n in a short form for debugging, such as paragraph("a", em("b")).
func (n *Node) String() string {
	s := n.typ.Name()
	switch {
	case n.IsText():
		s = strconv.Quote(n.text)
	case n.content.Len() > 0:
		s += "(" + n.content.String() + ")"
	}
	for i := n.marks.Len() - 1; i >= 0; i-- {
		s = fmt.Sprintf("%s(%s)", n.marks.At(i).typ.Name(), s)
	}
	return s
}

// PlainText returns what a reader sees of f: a line for each textblock, with
// hard breaks as newlines, and of other leaves only their [Node.Label].
func (f Fragment) PlainText() string {
	var b strings.Builder
	started := false
	f.Walk(0, f.Size(), func(n *Node, _ int, _ *Node, _ int) bool {
		label := n.Label()
		isLine := n.typ.IsTextblock() || label != "" && n.typ.IsBlock()
		if isLine && started || n.Role() == HardBreak {
			b.WriteByte('\n')
		}
		b.WriteString(n.text)
		b.WriteString(label)
		started = started || isLine || n.IsText() || label != ""
		return true
	})
	return b.String()
}
