package htmldoc

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/internal/inert"
)

// A ruleReader says what elements mean by the rules of a schema.
type ruleReader struct {
	*builder
	byTag    map[string][]*rule
	writing  map[*doc.NodeType]*rule
	meanings memo[*ruleMeaning]
	inner    map[*html.Node]bool // elements that belong to the rule of one around them
}

// A ruleMeaning is what the rules make of a start tag.
type ruleMeaning struct {
	nodes []reading // the types that it may be, the best first
	marks []doc.Mark
	left  *html.Node // the tag with the attributes that the marks do not hold
}

type reading struct {
	typ   *doc.NodeType
	attrs doc.Attrs
	left  *html.Node
}

func newRuleReader(b *builder) *ruleReader {
	r := &ruleReader{builder: b, byTag: map[string][]*rule{}, writing: map[*doc.NodeType]*rule{}, inner: map[*html.Node]bool{}}
	var rules []rule
	for _, t := range b.schema.Nodes() {
		isOwners := t.Keep() != "" || b.schema == schemas.Markdown() && strings.HasPrefix(t.Name(), "raw_")
		if !isOwners && !t.IsText() && t != b.schema.Top() {
			rules = append(rules, nodeRules(t)...)
		}
	}
	for _, t := range b.schema.Marks() {
		rules = append(rules, markRules(t)...)
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return b.Match.Len() - a.Match.Len() })
	for i := range rules {
		tag := rules[i].tags[0]
		r.byTag[tag] = append(r.byTag[tag], &rules[i])
	}
	return r
}

func (r *ruleReader) element(el *html.Node, f format) {
	top := r.top()
	switch {
	case r.inner[el]:
		delete(r.inner, el)
		r.children(el, f)
		return
	case top.inline && top.typ.KeepsWhitespace() && el.Data == "br":
		r.addText("\n", f)
		return
	}
	if isTiptap(r.schema) && !prepareTiptap(el) {
		r.unwrap(el, f)
		return
	}
	header, footer := r.prepare(el, f)
	var m *ruleMeaning
	if slices.ContainsFunc(r.byTag[el.Data], func(u *rule) bool { return len(u.tags) > 1 }) {
		m = r.interpret(el) // it depends on more than the tag
	} else {
		m = r.meanings.get(el, func() *ruleMeaning { return r.interpret(el) })
	}
	switch top = r.top(); {
	case len(m.nodes) > 0:
		n := m.nodes[max(slices.IndexFunc(m.nodes, func(n reading) bool { return top.match.Next(n.typ) != nil }), 0)]
		if header > 0 && n.typ.HasAttr("headerRows") {
			n.attrs = n.attrs.With("headerRows", header)
		}
		if footer > 0 && n.typ.HasAttr("footerRows") {
			n.attrs = n.attrs.With("footerRows", footer)
		}
		r.dropAttrs(n.left)
		r.node(n.typ, n.attrs, el, f)
		if n.typ.IsLeaf() && !showsLabel(el, n) {
			r.children(el, f)
		}
	case len(m.marks) > 0:
		r.dropAttrs(m.left)
		for _, mark := range m.marks {
			if top.inline && !top.typ.AllowsMark(mark.Type()) {
				r.dropElement(el.Data)
			}
			f = r.withMark(f, mark)
		}
		r.unwrap(el, f)
	case el.Data == "thead" || el.Data == "tbody" || el.Data == "tfoot":
		r.section(el, f)
	case el.Data == "p" && len(r.byTag["p"]) == 0:
		r.dropAttrs(el)
		r.unwrap(el, f)
	case el.Data == "br":
		r.dropElement(el.Data)
		r.endLine()
	default:
		r.dropWrapper(el, f)
	}
}

// showsLabel reports whether the text of el, which is read as a leaf, only shows
// that leaf, as "@Alice" does in a mention.
func showsLabel(el *html.Node, leaf reading) bool {
	n, err := leaf.typ.New(leaf.attrs, doc.Fragment{}, doc.MarkSet{})
	text := el.FirstChild
	if err != nil || n.Label() == "" || text == nil || text != el.LastChild || text.Type != html.TextNode {
		return false
	}
	// Tiptap shows "@" whatever character began a mention, unless it is set up for that one.
	_, mark := utf8.DecodeRuneInString(n.Label())
	return strings.HasSuffix(strings.Join(strings.Fields(text.Data), " "), n.Label()[mark:])
}

// prepare puts the children of el in order. For a table it adds the caption,
// which has no place inside, and returns the numbers of head and foot rows.
func (r *ruleReader) prepare(el *html.Node, f format) (header, footer int) {
	switch el.Data {
	case "ul", "ol":
		nestLists(el)
		r.partTasks(el)
	case "li":
		r.markTask(el)
	case "tr":
		limitSpans(el)
	case "table":
		for c, next := el.FirstChild, el; c != nil; c = next {
			if next = c.NextSibling; c.Type == html.ElementNode && c.Data == "caption" && len(r.byTag["caption"]) == 0 {
				el.RemoveChild(c)
				r.dropWrapper(c, f)
			}
		}
		return orderSections(el)
	}
	return 0, 0
}

// interpret tries each rule for the tag of el. An element is one node, but may
// be several marks.
func (r *ruleReader) interpret(el *html.Node) *ruleMeaning {
	m, rest := &ruleMeaning{}, &html.Node{Data: el.Data, Attr: el.Attr}
	for _, u := range r.byTag[el.Data] {
		if u.mark != nil && (len(m.nodes) > 0 || slices.ContainsFunc(m.marks, func(m doc.Mark) bool { return m.Type() == u.mark })) {
			continue
		}
		inside := innerElements(el, u.tags[1:])
		c, inner := newClaim(rest), newClaim(&html.Node{})
		if u.node != nil {
			c = newClaim(el)
		}
		if len(u.tags) == 1 {
			inner = c
		} else if len(inside) == len(u.tags)-1 {
			r.disarm(inside[len(inside)-1])
			inner = newClaim(inside[len(inside)-1])
		}
		if !u.claim(c, inner) {
			continue
		}
		attrs, left := c.attrs(u.carried), &html.Node{Data: el.Data}
		if u.carried == "" {
			left.Attr = c.left()
		}
		if u.mark != nil {
			mark, err := u.mark.New(attrs)
			if err != nil {
				continue
			}
			m.marks, rest = append(m.marks, mark), left
		} else {
			attrs, err := fullAttrs(u.node, attrs)
			if err != nil {
				continue
			}
			m.nodes = append(m.nodes, reading{u.node, attrs, left})
		}
		for i, in := range inside {
			if r.inner[in] = true; i == len(u.tags)-2 {
				in = &html.Node{Data: in.Data, Attr: inner.left()}
			}
			r.dropAttrs(in)
		}
	}
	m.left = rest
	return m
}

// innerElements returns as many as el has of the nested elements with the tags.
func innerElements(el *html.Node, tags []string) (found []*html.Node) {
	for _, tag := range tags {
		if el = childOf(el, tag); el == nil {
			break
		}
		found = append(found, el)
	}
	return found
}

// claim takes what r names from the outermost and innermost elements, and
// reports whether r applies to them.
func (r *rule) claim(c, inner *claim) bool {
	if !r.matches(c) {
		return false
	}
	for name, v := range r.Implies.All() {
		c.model(name, v)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(c.modelled, func(a doc.Attr) bool { return a.Name == name })
	}
	for _, a := range r.Attrs {
		from := c
		if a.Inner {
			from = inner
		}
		if !has(a.Name) {
			if v, ok := from.takeValue(a); ok && r.fitsStyle(a.Name, v) {
				c.model(a.Name, v)
			}
		}
	}
	if r.mark != nil && r.Tag == "span" && r.Match.Len() == 0 && len(r.Attrs) > 0 && len(c.modelled) == 0 {
		return false // a span that says nothing
	}
	return !slices.ContainsFunc(r.Attrs, func(a doc.HTMLAttrRule) bool { return a.Required && !has(a.Name) })
}

// matches takes the attributes that the element of r always has, and reports
// whether they were there.
func (r *rule) matches(c *claim) bool {
	for name, v := range r.Match.All() {
		if want, _ := spell(v); !c.takeExactly(strings.ToLower(name), want) {
			return false
		}
	}
	return true
}

// fitsStyle reports whether v can be the value of an attribute, which an editor
// may put in a style wherever it was read from.
func (r *rule) fitsStyle(name string, v any) bool {
	s, isText := v.(string)
	isStyle := slices.ContainsFunc(r.Attrs, func(a doc.HTMLAttrRule) bool { return a.Name == name && a.Style != "" })
	return !isText || !isStyle || inert.Value(s)
}

// takeExactly takes an attribute's value, or some of its classes or
// declarations, and reports whether they were there.
func (c *claim) takeExactly(name, want string) bool {
	switch name {
	case "class":
		return !slices.ContainsFunc(words(want), func(want string) bool {
			return c.takeClass(func(class string) bool { return class == want }) == ""
		})
	case "style":
		return !slices.ContainsFunc(css.Parse(want), func(d css.Declaration) bool {
			return c.takeStyle(d.Name, func(v string) string { return css.Keyword(v, strings.ToLower(d.Value)) }) == ""
		})
	}
	v, ok := c.take(name)
	return ok && v == want
}

// takeClass takes the first class that passes test, or returns "".
func (c *claim) takeClass(test func(string) bool) string {
	classes := words(attrOf(&html.Node{Attr: c.rest}, "class"))
	i := slices.IndexFunc(classes, test)
	if i < 0 {
		return ""
	}
	class := classes[i]
	c.replace("class", strings.Join(slices.Delete(classes, i, i+1), " "))
	return class
}

// takeValue takes the value that a describes, if it is there and of its kind.
func (c *claim) takeValue(a doc.HTMLAttrRule) (value any, ok bool) {
	accept := func(s string) bool {
		value, ok = parseValue(a, s)
		return ok
	}
	switch {
	case a.Class != "":
		c.takeClass(func(class string) bool {
			rest, found := strings.CutPrefix(class, a.Class)
			return found && rest != "" && accept(rest)
		})
	case a.Style != "":
		c.takeStyle(a.Style, func(s string) string {
			if inert.Value(s) && accept(s) {
				return s
			}
			return ""
		})
	default:
		if s, found := lookup(&html.Node{Attr: c.rest}, a.Attr); found && accept(s) {
			c.take(a.Attr)
		}
	}
	return value, ok
}

func parseValue(a doc.HTMLAttrRule, s string) (any, bool) {
	switch a.Kind {
	case "number":
		f, err := strconv.ParseFloat(strings.Trim(s, space), 64)
		return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
	case "numbers":
		var list []any
		for part := range strings.SplitSeq(s, ",") {
			number, ok := parseValue(doc.HTMLAttrRule{Kind: "number"}, part)
			if !ok {
				return nil, false
			}
			list = append(list, number)
		}
		return list, true
	case "boolean":
		return !spellsOut(a.Attr) || css.Keyword(s, "false") == "", true
	case "indent":
		steps := indentSteps(s)
		return steps, steps > 0
	}
	if a.Attr == "align" || a.Style == "text-align" {
		s = alignment(s, "")
		return s, s != ""
	}
	return s, true
}
