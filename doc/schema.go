package doc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stet-engine/stet/limit"
)

// A Schema says which nodes and marks a document may hold, and where.
type Schema struct {
	name      string
	ownHTML   bool
	nodes     []*NodeType
	marks     []*MarkType
	nodeNames map[string]*NodeType
	markNames map[string]*MarkType
	top, text *NodeType
	linebreak *NodeType
}

// maxTypes bounds the node types, and the mark types, of a schema.
const maxTypes = 256

// NewSchema compiles spec. Its errors match [ErrSchema].
func NewSchema(spec Spec) (*Schema, error) {
	s := &Schema{name: spec.Name, ownHTML: spec.OwnHTML, nodeNames: map[string]*NodeType{}, markNames: map[string]*MarkType{}}
	if err := s.compile(spec); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSchema, err)
	}
	return s, nil
}

func (s *Schema) compile(spec Spec) error {
	if err := limit.Check("schema types", max(len(spec.Nodes), len(spec.Marks)), maxTypes); err != nil {
		return err
	}
	for i, m := range spec.Marks {
		if m.Name == "" || s.markNames[m.Name] != nil {
			return fmt.Errorf("mark name %q is empty or repeated", m.Name)
		}
		m.Role = markRole(m)
		t := &MarkType{schema: s, spec: m, rank: i, attrs: newAttrSet(m.Attrs)}
		s.marks, s.markNames[m.Name] = append(s.marks, t), t
	}
	for i, n := range spec.Nodes {
		if n.Name == "" || s.nodeNames[n.Name] != nil || s.markNames[n.Name] != nil {
			return fmt.Errorf("node name %q is empty or repeated", n.Name)
		}
		t := newNodeType(s, i, n)
		s.nodes, s.nodeNames[n.Name] = append(s.nodes, t), t
		if n.LinebreakReplacement {
			s.linebreak = t
		}
	}
	top := cmp.Or(spec.TopNode, "doc")
	s.top, s.text = s.nodeNames[top], s.nodeNames["text"]
	switch {
	case s.top == nil || s.top == s.text:
		return fmt.Errorf("the top node type %q is missing", top)
	case s.text == nil:
		return fmt.Errorf("the node type %q is missing", "text")
	case len(s.text.spec.Attrs) > 0 || s.text.spec.Content != "":
		return fmt.Errorf("text cannot have attributes or content")
	}
	var err error
	for _, t := range s.marks {
		if t.excludes, err = s.markSubset(t.spec.Excludes, func(m *MarkType) bool { return m == t }); err != nil {
			return fmt.Errorf("%s: %w", t.Name(), err)
		}
	}
	compiled := map[string]*Match{}
	for _, t := range s.nodes {
		if compiled[t.spec.Content] == nil {
			if compiled[t.spec.Content], err = compileContent(s, t.spec.Content); err != nil {
				return fmt.Errorf("content of %s: %w", t.Name(), err)
			}
		}
		t.match = compiled[t.spec.Content]
		t.leaf = strings.TrimSpace(t.spec.Content) == ""
		t.inlineContent = len(t.match.edges) > 0 && t.match.edges[0].typ.IsInline()
		if t.marks, err = s.markSubset(t.spec.Marks, func(*MarkType) bool { return t.inlineContent }); err != nil {
			return fmt.Errorf("%s: %w", t.Name(), err)
		}
		t.allMarks = !slices.Contains(t.marks, false)
		t.labelled = t.IsAtom() && !t.isText && t.Role() == "" && t.Keep() == "" && !s.ownHTML
	}
	for _, t := range s.nodes {
		t.emptyNode()
	}
	return nil
}

// markSubset returns, by rank, which marks the list of names and groups holds.
func (s *Schema) markSubset(list *string, byDefault func(*MarkType) bool) ([]bool, error) {
	in := make([]bool, len(s.marks))
	if list == nil {
		for i, m := range s.marks {
			in[i] = byDefault(m)
		}
		return in, nil
	}
	for name := range strings.FieldsSeq(*list) {
		found := name == "_"
		for i, m := range s.marks {
			if name == "_" || m.Name() == name || s.markNames[name] == nil && inGroup(m.spec.Group, name) {
				in[i], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no mark or group is called %q", name)
		}
	}
	return in, nil
}

func inGroup(groups, name string) bool { return slices.Contains(strings.Fields(groups), name) }

// Name returns the name of a built-in schema, or "".
func (s *Schema) Name() string { return s.name }

// OwnHTML returns [Spec.OwnHTML].
func (s *Schema) OwnHTML() bool { return s.ownHTML }

// Top returns the type of a document's root.
func (s *Schema) Top() *NodeType { return s.top }

// TextType returns the type of text nodes.
func (s *Schema) TextType() *NodeType { return s.text }

// Linebreak returns the type that stands for a newline outside code, or nil.
func (s *Schema) Linebreak() *NodeType { return s.linebreak }

// Nodes returns the node types in order.
func (s *Schema) Nodes() []*NodeType { return slices.Clone(s.nodes) }

// Marks returns the mark types in order.
func (s *Schema) Marks() []*MarkType { return slices.Clone(s.marks) }

// Node returns the node type called name, or nil.
func (s *Schema) Node(name string) *NodeType { return s.nodeNames[name] }

// Mark returns the mark type called name, or nil.
func (s *Schema) Mark(name string) *MarkType { return s.markNames[name] }

// NodeFor returns the first node type with the role, or nil. It prefers one that
// is not for tasks.
func (s *Schema) NodeFor(role Role) *NodeType {
	for _, t := range s.nodes {
		if t.spec.Role == role && !t.IsTask() {
			return t
		}
	}
	return s.TaskFor(role)
}

// TaskFor returns the first node type with the role that is for tasks, or nil.
func (s *Schema) TaskFor(role Role) *NodeType {
	for _, t := range s.nodes {
		if t.spec.Role == role && t.IsTask() {
			return t
		}
	}
	return nil
}

// MarkFor returns the first mark type with the role, or nil.
func (s *Schema) MarkFor(role Role) *MarkType {
	for _, t := range s.marks {
		if t.spec.Role == role {
			return t
		}
	}
	return nil
}

// Text returns a text node, or nil if text is empty. Invalid UTF-8 becomes U+FFFD.
func (s *Schema) Text(text string, marks MarkSet) *Node {
	if text == "" {
		return nil
	}
	text, units := measure(text)
	return &Node{typ: s.text, text: text, size: int32(units), marks: marks}
}
