package doc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A Spec declares a schema. Order matters: the first type of a group is its
// default, and marks nest in the order given.
type Spec struct {
	Name    string
	Nodes   []NodeSpec
	Marks   []MarkSpec
	TopNode string // "doc" if empty
	// OwnHTML says that package htmldoc has code for every type, so that none
	// needs a role or rules.
	// Such a schema holds HTML as it is, so its tables need not be rectangles, nor
	// its attributes those of an editor.
	OwnHTML bool
}

// A NodeSpec declares a node type. Up to Role, its fields mean what they do in
// ProseMirror.
type NodeSpec struct {
	Name                 string    `json:"-"`
	Content              string    `json:"content"` // a content expression; empty for a leaf
	Group                string    `json:"group"`   // group names, separated by spaces
	Marks                *string   `json:"marks"`   // marks allowed on children: names or groups, "_" for all; nil for all if they are inline, else none
	Attrs                AttrSpecs `json:"attrs"`
	Inline               bool      `json:"inline"`
	Atom                 bool      `json:"atom"`
	Code                 bool      `json:"code"`
	Whitespace           string    `json:"whitespace"` // "pre" or "normal"; "pre" if empty and Code is set
	Defining             bool      `json:"defining"`   // both of the next two
	DefiningAsContext    bool      `json:"definingAsContext"`
	DefiningForContent   bool      `json:"definingForContent"`
	Isolating            bool      `json:"isolating"`
	LinebreakReplacement bool      `json:"linebreakReplacement"`

	Role    Role       `json:"role"`    // inferred from a conventional Name if empty
	Keep    Keep       `json:"keep"`    // for preserved markup, whose source is the attribute "html" or "source"
	Carried string     `json:"carried"` // the attribute that holds, as an object, the HTML attributes that no other models
	HTML    []HTMLRule `json:"html"`    // the usual element for Role if empty

	// Incidental says that an inline leaf, such as a footnote's mark, is no part of the
	// wording around it. Searches look through it.
	Incidental bool `json:"incidental"`

	// Attach, which may be nil, tells for a [Hidden] block which sibling it belongs to.
	Attach func(*Node) Side `json:"-"`
}

// A MarkSpec declares a mark type. Role, Carried and HTML are as in [NodeSpec].
type MarkSpec struct {
	Name      string    `json:"-"`
	Group     string    `json:"group"`
	Attrs     AttrSpecs `json:"attrs"`
	Inclusive *bool     `json:"inclusive"` // whether text typed at its end gets it; nil for true
	Excludes  *string   `json:"excludes"`  // marks that it drives out: names or groups, "_" for all; nil for its own type
	Code      bool      `json:"code"`

	Role    Role       `json:"role"`
	Carried string     `json:"carried"`
	HTML    []HTMLRule `json:"html"`
}

// An AttrSpec declares an attribute.
type AttrSpec struct {
	Name     string
	Default  any
	Required bool
	Validate string // the allowed kinds, as in "string|null"; any if empty
	// Optional leaves the attribute out of the JSON of a node or mark that was
	// not given it. One schema then serves editors with and without an extension.
	Optional bool
}

// AttrSpecs is a list of attributes. In JSON it is an object, and an attribute
// with no "default" is required.
type AttrSpecs []AttrSpec

// UnmarshalJSON implements [json.Unmarshaler].
func (a *AttrSpecs) UnmarshalJSON(data []byte) error {
	var object Attrs
	if err := object.UnmarshalJSON(data); err != nil {
		return err
	}
	for name := range object.All() {
		spec := object.Object(name)
		value, ok := spec.Lookup("default")
		*a = append(*a, AttrSpec{Name: name, Default: value, Required: !ok, Validate: spec.String("validate"), Optional: spec.Bool("optional")})
	}
	return nil
}

// ParseSchema builds a schema from a JSON spec:
//
//	{"nodes": [["doc", {"content": "text*"}], ["text", {}]], "marks": [], "topNode": "doc"}
//
// "nodes" and "marks" may also be objects, or what JSON.stringify(schema.spec) makes
// of them. Keys that stet has no use for are ignored.
func ParseSchema(data []byte) (*Schema, error) {
	var object Attrs
	if err := object.UnmarshalJSON(data); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSchema, err)
	}
	nodes, err := namedSpecs(object, "nodes", parseNodeSpec)
	if err != nil {
		return nil, err
	}
	marks, err := namedSpecs(object, "marks", parseMarkSpec)
	if err != nil {
		return nil, err
	}
	return NewSchema(Spec{Nodes: nodes, Marks: marks, TopNode: object.String("topNode")})
}

func parseNodeSpec(name string, spec Attrs) (NodeSpec, error) {
	n := NodeSpec{Name: name}
	err := json.Unmarshal(AppendValue(nil, spec), &n)
	isAtom := n.Atom || n.Content == ""
	if len(n.HTML) == 0 && nodeRole(n) == "" && !isAtom {
		n.HTML = rulesFromParseDOM(spec, nil)
	}
	return n, err
}

func parseMarkSpec(name string, spec Attrs) (MarkSpec, error) {
	m := MarkSpec{Name: name}
	err := json.Unmarshal(AppendValue(nil, spec), &m)
	if len(m.HTML) == 0 && markRole(m) == "" {
		m.HTML = rulesFromParseDOM(spec, styleRules(m.Attrs))
	}
	return m, err
}

// namedSpecs parses each of the types that object lists under key.
func namedSpecs[T any](object Attrs, key string, parse func(name string, spec Attrs) (T, error)) ([]T, error) {
	var entries []Attr
	switch list := object.Get(key).(type) {
	case nil:
	case Attrs:
		flat, isOrderedMap := list.Get("content").([]any) // names and specs in turn
		if !isOrderedMap {
			entries = list.entries()
		}
		for pair := range slices.Chunk(flat, 2) {
			name, ok := pair[0].(string)
			if !ok || len(pair) != 2 {
				return nil, fmt.Errorf("%w: %s.content does not hold names and specs in turn", ErrSchema, key)
			}
			entries = append(entries, Attr{name, pair[1]})
		}
	case []any:
		for i, item := range list {
			pair, _ := item.([]any)
			if len(pair) != 2 || kindOf(pair[0]) != "string" {
				return nil, fmt.Errorf("%w: %s[%d] is not a [name, spec] pair", ErrSchema, key, i)
			}
			entries = append(entries, Attr{pair[0].(string), pair[1]})
		}
	default:
		return nil, fmt.Errorf("%w: %s is not a list of [name, spec] pairs", ErrSchema, key)
	}
	specs := make([]T, len(entries))
	for i, e := range entries {
		spec, ok := e.Value.(Attrs)
		if !ok && e.Value != nil {
			return nil, fmt.Errorf("%w: %s: the spec is not an object", ErrSchema, e.Name)
		}
		var err error
		if specs[i], err = parse(e.Name, spec); err != nil {
			return nil, fmt.Errorf("%w: %s: %w", ErrSchema, e.Name, err)
		}
	}
	return specs, nil
}

// A Role is what a node or mark type means. Commands, scopes and the writers of
// HTML and Markdown go by role, so that they work whatever a schema calls things.
type Role string

// Roles of nodes.
const (
	Paragraph      Role = "paragraph"
	Heading        Role = "heading" // has the attribute "level"
	Blockquote     Role = "blockquote"
	CodeBlock      Role = "code_block"
	HorizontalRule Role = "horizontal_rule"
	BulletList     Role = "bullet_list"
	OrderedList    Role = "ordered_list"
	ListItem       Role = "list_item" // may have "checked"; see [NodeType.IsTask]
	Image          Role = "image"     // has "src", and may have "alt" and "title"
	HardBreak      Role = "hard_break"
	Table          Role = "table"
	TableRow       Role = "table_row"
	TableCell      Role = "table_cell" // may have "colspan" and "rowspan"
	TableHeader    Role = "table_header"
	Wrapper        Role = "wrapper" // only groups blocks; outlines look through it
)

// Roles of marks.
const (
	Strong      Role = "strong"
	Emphasis    Role = "em"
	Underline   Role = "underline"
	Strike      Role = "strike"
	Code        Role = "code"
	Link        Role = "link" // has "href", and may have "title"
	Subscript   Role = "subscript"
	Superscript Role = "superscript"
	FontFamily  Role = "font_family" // has "family"
	FontSize    Role = "font_size"   // has "size"
)

// nodeRole returns the role that n states, or else the one that its name spells.
func nodeRole(n NodeSpec) Role {
	return cmp.Or(n.Role, inferRole(n.Name, Paragraph, Heading, Blockquote, CodeBlock, HorizontalRule,
		BulletList, OrderedList, ListItem, Image, HardBreak, Table, TableRow, TableCell, TableHeader))
}

// markRole is like nodeRole for a mark.
func markRole(m MarkSpec) Role {
	return cmp.Or(m.Role, inferRole(m.Name, Strong, Emphasis, Underline, Strike, Code, Link, Subscript, Superscript, FontFamily, FontSize))
}

// inferRole returns the one of roles that name spells, in snake or camel case.
func inferRole(name string, roles ...Role) Role {
	squash := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
	name = squash(name)
	switch name {
	case "bold":
		name = string(Strong)
	case "italic":
		name = string(Emphasis)
	case "strikethrough":
		name = string(Strike)
	case "tasklist", "todolist", "checklist":
		name = squash(string(BulletList))
	case "taskitem", "todoitem", "checkitem", "tasklistitem", "checklistitem":
		name = squash(string(ListItem))
	}
	for _, r := range roles {
		if squash(string(r)) == name {
			return r
		}
	}
	return ""
}

// Keep says how an agent's writes treat a leaf that holds the owner's own
// markup. An agent can never write such a leaf.
type Keep string

const (
	// Hidden markup, such as a comment or an empty anchor, shows a reader
	// nothing. Searches look through it, and writes carry it across.
	Hidden Keep = "hidden"
	// Embedded markup, such as an icon or a formula, cannot be written over. It
	// goes only when the block around it is deleted.
	Embedded Keep = "embedded"
	// Pinned markup, such as a template tag, cannot be written over or deleted.
	Pinned Keep = "pinned"
	// Sealed markup is pinned, and also stops an insertion or command whose
	// target holds it.
	Sealed Keep = "sealed"
)
