package doc

import (
	"fmt"
	"slices"
)

// A NodeType is one kind of node in a [Schema].
type NodeType struct {
	schema        *Schema
	spec          NodeSpec
	index         int
	bit           summary
	attrs         attrSet
	match         *Match
	marks         []bool // by rank: allowed on children
	allMarks      bool
	isText        bool
	leaf          bool
	labelled      bool // see [Node.Label]
	inlineContent bool
	empty         *Node // the least valid node, if one can be made up
	emptyTried    bool
	jsonHead      []byte // {"type":"name"
	jsonDefaults  string // ,"attrs":{…} for the default attributes
}

func newNodeType(s *Schema, index int, spec NodeSpec) *NodeType {
	spec.Role = nodeRole(spec)
	t := &NodeType{schema: s, spec: spec, index: index, bit: typeBit(index), attrs: newAttrSet(spec.Attrs), isText: spec.Name == "text"}
	t.jsonHead = appendString([]byte(`{"type":`), spec.Name)
	t.jsonDefaults = string(appendAttrsField(nil, t.attrs.defaults))
	return t
}

// Name returns the name of t in its schema.
func (t *NodeType) Name() string { return t.spec.Name }

// Schema returns the schema that t belongs to.
func (t *NodeType) Schema() *Schema { return t.schema }

// Spec returns the declaration of t, which the caller must not change.
func (t *NodeType) Spec() *NodeSpec { return &t.spec }

// Role returns what t means, or "".
func (t *NodeType) Role() Role { return t.spec.Role }

// Keep returns how t's markup is preserved, or "" for an ordinary node.
func (t *NodeType) Keep() Keep { return t.spec.Keep }

// IsText reports whether t is the type of text.
func (t *NodeType) IsText() bool { return t.isText }

// IsInline reports whether nodes of t sit in a line of text.
func (t *NodeType) IsInline() bool { return t.isText || t.spec.Inline }

// IsBlock reports whether t is not inline.
func (t *NodeType) IsBlock() bool { return !t.IsInline() }

// IsLeaf reports whether t allows no content.
func (t *NodeType) IsLeaf() bool { return t.leaf }

// IsAtom reports whether t is a leaf or is edited as one.
func (t *NodeType) IsAtom() bool { return t.leaf || t.spec.Atom }

// IsOpaque reports whether t is an atom that has no role and no HTML rules. Reads
// show such a node by its [Node.Label]. Nothing that an agent writes can make one.
func (t *NodeType) IsOpaque() bool { return t.labelled && len(t.spec.HTML) == 0 }

// IsTask reports whether t is a list item that always has a checkbox, or a list
// of such items.
func (t *NodeType) IsTask() bool {
	if t.spec.Role == BulletList {
		return len(t.match.edges) > 0 && t.match.edges[0].typ.spec.Role == ListItem && t.match.edges[0].typ.IsTask()
	}
	_, always := t.attrs.defaults.Get("checked").(bool)
	return t.spec.Role == ListItem && always
}

// InlineContent reports whether t holds inline nodes.
func (t *NodeType) InlineContent() bool { return t.inlineContent }

// IsTextblock reports whether t is a block that holds inline nodes.
func (t *NodeType) IsTextblock() bool { return t.inlineContent && t.IsBlock() }

// KeepsWhitespace reports whether whitespace in t is significant.
func (t *NodeType) KeepsWhitespace() bool {
	return t.spec.Whitespace == "pre" || t.spec.Whitespace == "" && t.spec.Code
}

// HasAttr reports whether t declares the attribute.
func (t *NodeType) HasAttr(name string) bool { return t.attrs.has(name) }

// AttrFor returns the name under which t declares what is usually called name, or "".
// Tiptap has "textAlign" for "align", and prosemirror-schema-list "order" for "start".
func (t *NodeType) AttrFor(name string) string {
	switch {
	case t.HasAttr(name):
		return name
	case name == "align" && t.HasAttr("textAlign"):
		return "textAlign"
	case name == "start" && t.HasAttr("order"):
		return "order"
	}
	return ""
}

// HasRequiredAttrs reports whether some attribute of t has no default.
func (t *NodeType) HasRequiredAttrs() bool { return t.attrs.required }

// DefaultAttrs returns every attribute of t with its default, nil if it has none.
func (t *NodeType) DefaultAttrs() Attrs { return t.attrs.defaults }

// Match returns the state of t's content expression before any child.
func (t *NodeType) Match() *Match { return t.match }

// AllowsMark reports whether children of t may have marks of type m.
func (t *NodeType) AllowsMark(m *MarkType) bool { return m.schema == t.schema && t.marks[m.rank] }

// AllowsMarks reports whether children of t may have all of marks.
func (t *NodeType) AllowsMarks(marks MarkSet) bool {
	return !slices.ContainsFunc(marks.entries(), func(m Mark) bool { return !t.AllowsMark(m.typ) })
}

// AllowedMarks returns those of marks that children of t may have.
func (t *NodeType) AllowedMarks(marks MarkSet) MarkSet {
	return marks.Filter(func(m Mark) bool { return t.AllowsMark(m.typ) })
}

// allowsMarksOn reports whether t allows the marks of each node of f.
func (t *NodeType) allowsMarksOn(f Fragment) bool {
	if t.allMarks || f.t == nil || f.t.summary&hasMarks == 0 {
		return true
	}
	for _, n := range f.All() {
		if !t.AllowsMarks(n.marks) {
			return false
		}
	}
	return true
}

// ValidContent reports whether f is complete, allowed content for t. It does
// not look inside the nodes of f.
func (t *NodeType) ValidContent(f Fragment) bool {
	return t.match.Fragment(f).ValidEnd() && t.allowsMarksOn(f)
}

// CompatibleContent reports whether nodes of t and u can be joined: some type
// can start the content of both. Preserved leaves do not count, since a schema
// may allow them among list items, rows and blocks alike.
func (t *NodeType) CompatibleContent(u *NodeType) bool {
	return t == u || slices.ContainsFunc(t.match.edges, func(e edge) bool { return e.typ.Keep() == "" && u.match.Next(e.typ) != nil })
}

// New returns a node of type t. Attributes that t does not declare are left
// out, and missing ones get their defaults. It fails on a missing required
// attribute or a value of the wrong kind.
//
// The content may be incomplete, as it is at the open edge of a [Slice];
// [Node.Valid] tells.
func (t *NodeType) New(attrs Attrs, content Fragment, marks MarkSet) (*Node, error) {
	if t.isText {
		return nil, fmt.Errorf("%w: text nodes are made by Schema.Text", ErrInvalid)
	}
	attrs, err := t.attrs.complete(t.Name(), attrs)
	if err != nil {
		return nil, err
	}
	return t.node(attrs, content, marks), nil
}

// NewFilled is like New, but adds the nodes that content needs before and after
// it to be complete, and fails if there are none.
func (t *NodeType) NewFilled(attrs Attrs, content Fragment, marks MarkSet) (*Node, error) {
	if content.Len() > 0 {
		before, _ := t.match.FillBefore(content, false)
		content = before.Append(content)
	}
	after, ok := t.match.Fragment(content).FillBefore(Fragment{}, true)
	if !ok {
		return nil, t.contentError(content)
	}
	return t.New(attrs, content.Append(after), marks)
}

func (t *NodeType) node(attrs Attrs, content Fragment, marks MarkSet) *Node {
	n := &Node{typ: t, attrs: attrs, content: content, marks: marks, size: 1}
	if !t.leaf {
		n.size = int32(content.Size() + 2)
	}
	n.invalid = content.t != nil && content.t.summary&hasInvalid != 0 || !t.ValidContent(content)
	return n
}

// maxEmptySize bounds a made-up node, which a schema could make exponentially large.
const maxEmptySize = 1 << 12

// emptyNode returns the least valid node of type t, or nil. Compiling a schema
// calls it for every type, so that later calls only read.
func (t *NodeType) emptyNode() *Node {
	if !t.emptyTried {
		t.emptyTried = true // a type that needs itself finds nil and takes another
		if n, err := t.NewFilled(Attrs{}, Fragment{}, MarkSet{}); err == nil && n.Size() <= maxEmptySize {
			t.empty = n
		}
	}
	return t.empty
}

// contentError says why f is not valid content for t.
func (t *NodeType) contentError(f Fragment) error {
	m := t.match
	for i, child := range f.All() {
		if m = m.Next(child.typ); m == nil {
			return fmt.Errorf("%w: %s holds %q, and cannot have %s as child %d", ErrInvalid, t.Name(), t.spec.Content, child.typ.Name(), i)
		}
		for mark := range child.marks.All() {
			if !t.AllowsMark(mark.typ) {
				return fmt.Errorf("%w: %s does not allow the mark %s", ErrInvalid, t.Name(), mark.typ.Name())
			}
		}
	}
	return fmt.Errorf("%w: %s holds %q, and is incomplete", ErrInvalid, t.Name(), t.spec.Content)
}
