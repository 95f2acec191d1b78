package markdown

import (
	"slices"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
)

// Types of the markdown schema that have no role to go by.
const (
	frontMatter     = "front_matter"
	linkDefinition  = "link_definition"
	comment         = "comment"
	htmlBlock       = "html_block"
	rawHTML         = "raw_html"
	sourceBlock     = "source_block"
	footnote        = "footnote"
	htmlTag         = "html_tag"
	htmlVoid        = "html_void"
	htmlActive      = "html_active"
	sourceInline    = "source_inline"
	templateTag     = "template"
	footnoteMark    = "footnote_mark"
	hiddenInline    = "hidden_inline"
	hiddenBlock     = "hidden_block"
	attachmentAbove = "attachment_above"
	attachmentBelow = "attachment_below"
	container       = "container"
	titleBlock      = "title"
	activeContainer = "active_container"
	openingTag      = "opening_tag"
	closingTag      = "closing_tag"
	definitionList  = "definition_list"
	term            = "term"
	definition      = "definition"
	emptyLink       = "empty_link"
	blockSuffix     = "block_suffix"
)

func is(n *doc.Node, name string) bool { return n != nil && n.Type().Name() == name }

func isList(n *doc.Node) bool { return n.Role() == doc.BulletList || n.Role() == doc.OrderedList }

// isHTML reports whether n is a block of HTML other than a comment.
func isHTML(n *doc.Node) bool { return is(n, htmlBlock) || is(n, rawHTML) }

// isProse reports whether n is a paragraph or a heading.
func isProse(n *doc.Node) bool { return n.Role() == doc.Paragraph || n.Role() == doc.Heading }

// prototypes are the nodes and marks that need no attributes, made once.
type prototypes struct {
	nodes map[string]*doc.Node
	marks map[doc.Role]doc.MarkSet // each alone
}

var prototype = sync.OnceValue(func() prototypes {
	p := prototypes{map[string]*doc.Node{}, map[doc.Role]doc.MarkSet{}}
	for _, t := range schemas.Markdown().Nodes() {
		if n, err := t.New(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{}); err == nil {
			p.nodes[t.Name()] = n
		}
	}
	for _, t := range schemas.Markdown().Marks() {
		if m, err := t.New(doc.Attrs{}); err == nil {
			p.marks[t.Role()] = doc.NewMarkSet(m)
		}
	}
	return p
})

// newNode returns a node of the markdown schema, in which each type that has a
// role is named after it.
func newNode[Name ~string](name Name, content doc.Fragment, attrs ...doc.Attr) *doc.Node {
	if content.Len() > 0 && (len(attrs) == 0 || len(attrs) == 1 && attrs[0].Value == nil) {
		return prototype().nodes[string(name)].WithContent(content)
	}
	return must(schemas.Markdown().Node(string(name)).New(doc.NewAttrs(slices.Clone(attrs)), content, doc.MarkSet{}))
}

// newKept returns a leaf that preserves source.
func newKept(name, source string) *doc.Node {
	return newNode(name, doc.Fragment{}, attr(sourceAttr(name), readable(source)))
}

// sourceAttr returns the attribute in which a type of leaf keeps its source.
func sourceAttr(name string) string { return schemas.Markdown().Node(name).Spec().Attrs[0].Name }

func newCode(code, language string) *doc.Node {
	return newNode(doc.CodeBlock, doc.NewFragment(newText(readable(code), doc.MarkSet{})), optional("language", readable(language)))
}

// newSpan returns the mark for text between two delimiters.
func newSpan(open, shut string) doc.Mark {
	return must(schemas.Markdown().Mark("span").New(doc.NewAttrs([]doc.Attr{attr("open", readable(open)), attr("close", readable(shut))})))
}

// newElement returns the mark for text between two HTML tags.
func newElement(start, end string) doc.Mark {
	return must(schemas.Markdown().Mark("html_span").New(doc.NewAttrs([]doc.Attr{attr("html", readable(start)), attr("close", readable(end))})))
}

// isSpan reports whether m is a mark that holds its own delimiters.
func isSpan(m doc.Mark) bool { return m.Type().Role() == "" }

// spanDelimiters returns the source before and after the text of a span.
func spanDelimiters(m doc.Mark) (open, shut string) {
	return m.Attrs().String("open") + m.Attrs().String("html"), m.Attrs().String("close")
}

func hardBreak() *doc.Node { return prototype().nodes[string(doc.HardBreak)] }

func newText(text string, marks doc.MarkSet) *doc.Node { return schemas.Markdown().Text(text, marks) }

func newMark(role doc.Role) doc.Mark { return prototype().marks[role].At(0) }

func newLink(href, title string) doc.Mark {
	return must(schemas.Markdown().Mark(string(doc.Link)).New(doc.NewAttrs([]doc.Attr{attr("href", href), optional("title", title)})))
}

func newImage(src, alt, title string) *doc.Node {
	return newNode(doc.Image, doc.Fragment{}, attr("src", src), attr("alt", alt), optional("title", title))
}

func attr(name string, value any) doc.Attr { return doc.Attr{Name: name, Value: value} }

// optional returns an attribute that is null for the empty string.
func optional(name, value string) doc.Attr {
	if value == "" {
		return attr(name, nil)
	}
	return attr(name, value)
}

// must is for attributes that this package gives the right kinds.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// filled returns blocks as a container's content, which needs at least one.
func filled(blocks []*doc.Node) doc.Fragment {
	if len(blocks) == 0 {
		return doc.NewFragment(newNode(doc.Paragraph, doc.Fragment{}))
	}
	return doc.NewFragment(blocks...)
}

// markFor returns the mark with a role among marks.
func markFor(marks doc.MarkSet, role doc.Role) (doc.Mark, bool) {
	for i := range marks.Len() {
		if m := marks.At(i); m.Type().Role() == role {
			return m, true
		}
	}
	return doc.Mark{}, false
}
