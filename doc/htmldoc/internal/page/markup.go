package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/css"
)

// This file turns tags into the attributes of nodes and marks, and back.
//
// An attribute that a type models under its own name, such as href, is moved
// out of "carried". Anything else that is modelled, such as the alignment in a
// style, stays there as it was spelled and is only read from it. Writing then
// changes the spelled value only if the modelled one has come to differ.

// plainAttrs returns the attributes that a role models under their own names.
func plainAttrs(role doc.Role) []string {
	switch role {
	case doc.Heading:
		return headingAttrs
	case doc.Image:
		return imageAttrs
	case doc.Link:
		return linkAttrs
	}
	return nil
}

var (
	headingAttrs = []string{"id"}
	imageAttrs   = []string{"src", "alt", "title", "width", "height"}
	linkAttrs    = []string{"href", "title"}
)

// carry appends to list the entries for t's attributes: the plain ones, and
// "carried" unless the plain ones say it all.
func carry(list []doc.Attr, t tag, plain []string) []doc.Attr {
	needed, last := false, -1
	for _, a := range t.attrs {
		i := slices.Index(plain, a.name)
		needed, last = needed || i <= last, i
	}
	for _, name := range plain {
		var value any
		if i := t.index(name); i >= 0 {
			value = t.attrs[i].value
		}
		list = append(list, doc.Attr{Name: name, Value: value})
	}
	var carried any
	if needed {
		carried = object(t, plain)
	}
	return append(list, doc.Attr{Name: "carried", Value: carried})
}

func object(t tag, plain []string) doc.Attrs {
	list := make([]doc.Attr, len(t.attrs))
	for i, a := range t.attrs {
		if list[i].Name = a.name; !slices.Contains(plain, a.name) {
			list[i].Value = a.value
		}
	}
	return doc.NewAttrs(list)
}

// uncarry is the inverse of carry.
func uncarry(name string, attrs doc.Attrs, plain []string) tag {
	t, carried := tag{name: name}, attrs.Object("carried")
	if n := carried.Len(); n > 1 {
		t.attrs = make([]attr, 0, n)
	}
	for name, value := range carried.All() {
		if slices.Contains(plain, name) {
			value = attrs.Get(name)
		}
		t.add(name, value)
	}
	for _, name := range plain {
		if _, ok := carried.Lookup(name); !ok {
			t.add(name, attrs.Get(name))
		}
	}
	return t
}

func (t *tag) add(name string, value any) {
	if s, ok := value.(string); ok {
		t.attrs = append(t.attrs, attr{name, s})
	}
}

func orNil[T comparable](v T) any {
	if v == *new(T) {
		return nil
	}
	return v
}

// nodeAttrs returns the attributes of a node of type typ for the element t.
func nodeAttrs(typ *doc.NodeType, t tag) doc.Attrs {
	list := make([]doc.Attr, 0, len(typ.Spec().Attrs))
	add := func(name string, value any) { list = append(list, doc.Attr{Name: name, Value: value}) }
	switch typ.Role() {
	case doc.Heading:
		add("level", headingLevel(t.name))
		fallthrough
	case doc.Paragraph:
		add("align", orNil(t.align()))
		add("lineHeight", orNil(t.style("line-height")))
		add("indent", orNil(t.indent()))
		if typ.Role() == doc.Paragraph {
			add("bare", false)
		}
	case doc.OrderedList:
		add("start", t.number("start"))
	case doc.TableCell, doc.TableHeader:
		add("colspan", t.extent("colspan"))
		add("rowspan", t.extent("rowspan"))
		add("align", orNil(t.align()))
	case doc.Table:
		add("headerRows", 0)
		add("footerRows", 0)
	case doc.Wrapper:
		if typ.HasAttr("tag") {
			add("tag", t.name)
		}
	}
	return doc.NewAttrs(carry(list, t, plainAttrs(typ.Role())))
}

// nodeTag returns the element for n, which is neither text nor preserved.
func nodeTag(n *doc.Node) tag {
	attrs := n.Attrs()
	t := uncarry(nodeName(n), attrs, plainAttrs(n.Role()))
	if attrs == n.Type().DefaultAttrs() {
		return t
	}
	switch n.Role() {
	case doc.Paragraph, doc.Heading:
		t.setAlign(attrs.String("align"), t.has("align"))
		if h := attrs.String("lineHeight"); h != t.style("line-height") {
			t.setStyle("line-height", h)
		}
		if steps := attrs.Int("indent"); steps != t.indent() {
			t.setIndent(steps)
		}
	case doc.OrderedList:
		t.setNumber("start", t.number("start"), attrs.Int("start"))
	case doc.TableCell, doc.TableHeader:
		t.setNumber("colspan", t.extent("colspan"), attrs.Int("colspan"))
		t.setNumber("rowspan", t.extent("rowspan"), attrs.Int("rowspan"))
		t.setAlign(attrs.String("align"), true)
	case doc.CodeBlock:
		t, _ = codeTags(n)
	}
	return t
}

func nodeName(n *doc.Node) string {
	switch n.Role() {
	case doc.Heading:
		level := min(max(n.Attrs().Int("level"), 1), 6)
		return "h1h2h3h4h5h6"[2*level-2 : 2*level]
	case doc.Wrapper:
		return cmp.Or(n.Attrs().String("tag"), "caption")
	}
	return UsualTag(n.Role())
}

// UsualTag returns the element that a role is written as, or "".
func UsualTag(role doc.Role) string {
	switch role {
	case doc.Paragraph:
		return "p"
	case doc.CodeBlock:
		return "pre"
	case doc.HorizontalRule:
		return "hr"
	case doc.BulletList:
		return "ul"
	case doc.OrderedList:
		return "ol"
	case doc.ListItem:
		return "li"
	case doc.Image:
		return "img"
	case doc.HardBreak:
		return "br"
	case doc.TableRow:
		return "tr"
	case doc.TableCell:
		return "td"
	case doc.TableHeader:
		return "th"
	case doc.Underline:
		return "u"
	case doc.Strike:
		return "s"
	case doc.Link:
		return "a"
	case doc.Subscript:
		return "sub"
	case doc.Superscript:
		return "sup"
	case doc.FontFamily, doc.FontSize:
		return "span"
	case doc.Blockquote, doc.Table, doc.Strong, doc.Emphasis, doc.Code:
		return string(role)
	}
	return ""
}

// codeAttrs returns the attributes of a code block. code has no name if the
// text is directly in the pre.
func codeAttrs(pre, code tag) doc.Attrs {
	var carried any
	if len(code.attrs) > 0 {
		carried = object(code, nil)
	}
	return doc.NewAttrs(carry([]doc.Attr{
		{Name: "language", Value: orNil(cmp.Or(code.language(), pre.language()))},
		{Name: "codeTag", Value: code.name != ""},
		{Name: "codeCarried", Value: carried},
	}, pre, nil))
}

// codeTags is the inverse of codeAttrs.
func codeTags(n *doc.Node) (pre, code tag) {
	attrs := n.Attrs()
	pre = uncarry("pre", attrs, nil)
	if attrs.Bool("codeTag") {
		code.name = "code"
		for name, value := range attrs.Object("codeCarried").All() {
			code.add(name, value)
		}
	}
	if lang := attrs.String("language"); lang != cmp.Or(code.language(), pre.language()) {
		if code.language() != "" || code.name != "" && pre.language() == "" {
			code.setLanguage(lang)
		}
		if pre.language() != "" || code.name == "" {
			pre.setLanguage(lang)
		}
	}
	return pre, code
}

// markFor returns the name of the mark type for the inline element t, and its
// attributes. If generic, the type is "element" whatever t is.
func markFor(t tag, generic bool) (string, doc.Attrs) {
	name, first, value := "element", "tag", any(t.name)
	switch {
	case generic:
	case t.name == "a" && t.has("href"):
		return "link", doc.NewAttrs(carry(make([]doc.Attr, 0, 3), t, linkAttrs))
	case t.name == "span":
		if decls := css.Parse(t.get("style")); len(decls) == 1 && len(t.attrs) == 1 {
			switch d := decls[0]; d.Name {
			case "font-family":
				name, first, value = "font_family", "family", d.Value
			case "font-size":
				name, first, value = "font_size", "size", d.Value
			}
		}
	default:
		if role, ok := markRoles[t.name]; ok {
			if name = string(role); UsualTag(role) == t.name {
				value = nil
			}
		}
	}
	return name, doc.NewAttrs(carry(append(make([]doc.Attr, 0, 2), doc.Attr{Name: first, Value: value}), t, nil))
}

var markRoles = map[string]doc.Role{"strong": doc.Strong, "b": doc.Strong, "em": doc.Emphasis, "i": doc.Emphasis,
	"u": doc.Underline, "s": doc.Strike, "strike": doc.Strike, "code": doc.Code, "sub": doc.Subscript, "sup": doc.Superscript}

func markName(m doc.Mark) string {
	if name := m.Attrs().String("tag"); name != "" {
		return name
	}
	return UsualTag(m.Type().Role())
}

// markTag returns the element for m.
func markTag(m doc.Mark) tag {
	role := m.Type().Role()
	t := uncarry(markName(m), m.Attrs(), plainAttrs(role))
	if role == doc.FontFamily || role == doc.FontSize {
		short := strings.TrimPrefix(string(role), "font_")
		if value := m.Attrs().String(short); value != t.style("font-"+short) {
			t.setStyle("font-"+short, value)
		}
	}
	return t
}

// alike reports whether an element that was read as one mark can stand for the
// other, as <b class="x"> can for plain bold.
func alike(a, b doc.Mark) bool {
	switch {
	case a.Type() != b.Type():
		return false
	case a.Equal(b):
		return true
	case a.Type().Role() == "":
		return false
	}
	x, y := markTag(a), markTag(b)
	if _, simple := markRoles[x.name]; simple {
		if x.name = y.name; len(x.attrs) == 0 || len(y.attrs) == 0 {
			return true
		}
	}
	return x.equal(y)
}

// hasAlike reports whether marks holds one like m.
func hasAlike(marks doc.MarkSet, m doc.Mark) bool {
	for i := range marks.Len() {
		if alike(marks.At(i), m) {
			return true
		}
	}
	return false
}

// number returns the value of a numeric attribute whose default is 1.
func (t tag) number(name string) int {
	if !t.has(name) {
		return 1
	}
	n, err := strconv.ParseInt(strings.Trim(t.get(name), spaces), 10, 32)
	if err != nil {
		return 1
	}
	return int(n)
}

// extent returns a cell's colspan or rowspan.
func (t tag) extent(name string) int { return min(max(t.number(name), 1), 1000) }

func (t *tag) setNumber(name string, old, n int) {
	switch n {
	case old:
	case 1:
		t.set(name, "")
	default:
		t.set(name, strconv.Itoa(n))
	}
}
