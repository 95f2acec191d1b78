package page

import (
	"errors"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/internal/wordpress"
)

// This file knows the blocks of WordPress: which one an element is, and which of
// its attributes a marker repeats.

// These start the classes that name the kind of a block, and the alignment of its text.
const (
	blockClass = "wp-block-"
	alignClass = "has-text-align-"
)

// takesMarkers reports whether b, among blocks with markers, has its own. The text of
// an item and the citation of a quote are parts of that block.
func takesMarkers(b *block) bool {
	if b.parent.node.Role() == doc.ListItem {
		return isList(b.node)
	}
	return !b.tagless() && !isKept(b.node)
}

// holdsBlocks reports whether the children of a new node n are blocks to WordPress.
func holdsBlocks(n *doc.Node) bool { return isList(n) || n.Role() == doc.Blockquote }

// holdsAnyHTML reports whether WordPress takes whatever m's block holds as it is.
func holdsAnyHTML(m wordpress.Marker) bool {
	return m.Block() == "html" || m.Block() == "freeform" || m.Block() == "shortcode"
}

// isSameKind reports whether one kind of marker suits the nodes a and b.
func isSameKind(a, b *doc.Node) bool {
	switch {
	case isKept(a) || isKept(b):
		return a.Type() == b.Type()
	case isList(a):
		return isList(b)
	}
	return a.Type() == b.Type() && a.Attrs().String("tag") == b.Attrs().String("tag")
}

func isParagraphOrHeading(n *doc.Node) bool {
	return n.Role() == doc.Paragraph || n.Role() == doc.Heading
}

// markerFor returns the marker for b, which takes the place of the block in old. old
// may be nil. It also patches the start tag of b into the form that WordPress expects.
func (m *marking) markerFor(b *block, old *pair) wordpress.Marker {
	n := b.node
	var was *doc.Node
	if old != nil {
		was = old.inner()[0].node
	}
	var t tag
	if !isKept(n) {
		t = nodeTag(n)
	}
	var marker wordpress.Marker
	switch {
	case was != nil && isSameKind(was, n):
		marker = old.marker
		marker.Attrs = withAddresses(marker.Attrs, was, n)
		if !isKept(n) && t.classAfter(blockClass) == "" {
			t.setClass(blockClass, nodeTag(was).classAfter(blockClass))
		}
	case was != nil && isParagraphOrHeading(was) && isParagraphOrHeading(n):
		marker = wordpress.Marker{Kind: wordpress.Opener, Name: string(n.Role()), Attrs: old.marker.Attrs}
		for _, name := range [...]string{"level", "align", "textAlign", "dropCap"} {
			marker.Attrs = marker.Attrs.With(nil, name)
		}
		t.setClass(blockClass, "")
		was = nil
	default:
		if was != nil && !isKept(was) && t.classAfter(blockClass) == nodeTag(was).classAfter(blockClass) {
			t.setClass(blockClass, "")
		}
		marker, was = newMarker(b, &t), nil
	}
	if isKept(n) || b.tagless() || holdsAnyHTML(marker) {
		return marker
	}
	if isParagraphOrHeading(n) {
		m.alignByClass(&t, was)
	}
	for _, mirror := range mirrors[marker.Block()] {
		value := mirror.value(t)
		if was == nil || value != mirror.value(nodeTag(was)) {
			marker.Attrs = marker.Attrs.With(value, mirror.pathIn(marker.Attrs)...)
		}
	}
	if !t.equal(nodeTag(n)) {
		m.restart(&m.patches, b.open, nodeTag(n), t)
	}
	return marker
}

// alignByClass moves a new alignment from the style of t to its class. t is the tag
// of a paragraph or a heading, and was its node before, or nil.
func (m *marking) alignByClass(t *tag, was *doc.Node) {
	var old tag
	if was != nil {
		old = nodeTag(was)
	}
	align := t.style("text-align")
	if align != "" && old.style("text-align") == "" {
		t.setStyle("text-align", "")
		t.setClass(alignClass, align)
	}
	if t.indent() != old.indent() {
		m.err = errors.New("a block of WordPress cannot be indented")
	}
}

// newMarker returns the marker for a new block, and gives its tag t the class that
// WordPress insists on. What fits no other kind is a block of custom HTML.
func newMarker(b *block, t *tag) wordpress.Marker {
	n, name, class := b.node, "html", ""
	plain := !slices.ContainsFunc(t.attrs, func(a attr) bool { return !isMirrored(*t, a) })
	switch {
	case n.Role() == doc.ListItem:
		name = "list-item"
	case !plain:
	case isParagraphOrHeading(n):
		name = string(n.Role())
	case isList(n):
		name = "list"
	case n.Role() == doc.Blockquote:
		name, class = "quote", "wp-block-quote"
	case n.Role() == doc.HorizontalRule:
		name, class = "separator", "wp-block-separator has-alpha-channel-opacity"
	case n.Role() == doc.Table && !slices.ContainsFunc(b.kids, func(k *block) bool { return k.node.Role() != doc.TableRow }):
		name, class = "table", "wp-block-table"
	case n.Role() == doc.CodeBlock && b.code == nil:
		name, class = "preformatted", "wp-block-preformatted"
	case n.Role() == doc.CodeBlock && b.code.open.to-b.code.open.from == len("<code>"):
		name, class = "code", "wp-block-code"
	}
	if class != "" && t.classAfter(blockClass) == "" {
		t.set("class", strings.TrimSpace(class+" "+t.get("class")))
	}
	return wordpress.Marker{Kind: wordpress.Opener, Name: name}
}

// isMirrored reports whether a block of WordPress can have the attribute a of t.
func isMirrored(t tag, a attr) bool {
	switch a.name {
	case "class", "id", "start":
		return true
	case "style":
		return !slices.ContainsFunc(css.Parse(a.value), func(d css.Declaration) bool {
			return d.Name != "text-align" && d.Name != "line-height" || t.name != "p" && headingLevel(t.name) == 0
		})
	}
	return false
}

// A mirror is a value in a marker that repeats what the block's tag says.
type mirror struct {
	path  []string
	value func(tag) any // nil for the default, which a marker leaves out
}

// pathIn returns where attrs have the value. WordPress 7 has moved the alignment of text.
func (r mirror) pathIn(attrs wordpress.Attrs) []string {
	moved := []string{"style", "typography", "textAlign"}
	if strings.HasSuffix(r.path[0], "lign") && attrs.Get(moved...) != nil {
		return moved
	}
	return r.path
}

var (
	lineHeight = mirror{[]string{"style", "typography", "lineHeight"}, func(t tag) any { return orNil(t.style("line-height")) }}

	// mirrors holds those of each kind of block.
	mirrors = map[string][]mirror{
		"paragraph": {{[]string{"align"}, alignOf}, lineHeight},
		"heading": {
			{[]string{"textAlign"}, alignOf},
			{[]string{"level"}, func(t tag) any { return unless(headingLevel(t.name), 2) }},
			lineHeight,
		},
		"list": {
			{[]string{"ordered"}, func(t tag) any { return orNil(t.name == "ol") }},
			{[]string{"start"}, func(t tag) any { return unless(t.number("start"), 1) }},
		},
	}
)

func alignOf(t tag) any { return orNil(t.classAfter(alignClass)) }

// unless returns n, or nil if it is the default.
func unless(n, usual int) any {
	if n == usual {
		return nil
	}
	return n
}

// withAddresses returns attrs, the attributes of a block that has changed from was to
// now. A value that repeated an address, an alt text or an id in it follows that.
func withAddresses(attrs wordpress.Attrs, was, now *doc.Node) wordpress.Attrs {
	before, after := repeatable(was, nil), repeatable(now, nil)
	if len(before) != len(after) { // nothing tells which is which
		return attrs
	}
	for _, name := range attrs.Names() {
		value, _ := attrs.Get(name).(string)
		i := slices.IndexFunc(before, func(a attr) bool { return a.value == value && mayRepeat(name, a.name) })
		if value != "" && i >= 0 && after[i].name == before[i].name && after[i].value != value {
			attrs = attrs.With(orNil(after[i].value), name)
		}
	}
	return attrs
}

// mayRepeat reports whether the member of a marker with some name is one that can
// repeat an HTML attribute. An address can have any name, such as url or mediaLink.
func mayRepeat(member, attribute string) bool {
	switch attribute {
	case "id":
		return member == "anchor"
	case "alt", "title", "width", "height":
		return strings.HasSuffix(strings.ToLower(member), attribute)
	}
	return true
}

// repeatable appends the attributes in n that its marker may repeat, in order. Those
// of blocks with markers of their own are left out.
func repeatable(n *doc.Node, list []attr) []attr {
	switch n.Role() {
	case doc.Heading:
		list = append(list, attr{"id", n.Attrs().String("id")})
	case doc.Image:
		for _, name := range imageAttrs {
			list = append(list, attr{name, n.Attrs().String(name)})
		}
	}
	depth, link := 0, doc.Mark{}
	for _, c := range n.Content().All() {
		switch c.Attached() {
		case doc.PairStart:
			depth++
		case doc.PairEnd:
			depth--
		}
		next, linked := c.Marks().OfType(n.Schema().MarkFor(doc.Link))
		if linked && (link.Type() == nil || !next.Equal(link)) {
			list = append(list, attr{"href", next.Attrs().String("href")})
		}
		link = next
		if depth == 0 {
			list = repeatable(c, list)
		}
	}
	return list
}
