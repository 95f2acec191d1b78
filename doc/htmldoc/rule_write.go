package htmldoc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/htmlx"
)

// A ruleWriter writes nodes and marks by the rules of their types.
type ruleWriter struct {
	*writer
	nodes  map[*doc.NodeType][]rule
	marks  map[*doc.MarkType][]rule
	tiptap bool
}

// choose returns the rule that writes attrs: the first that agrees with them,
// or else the first that writes at all, or nil.
func choose(rules []rule, attrs doc.Attrs) *rule {
	var first *rule
next:
	for i := range rules {
		r := &rules[i]
		if r.ReadOnly {
			continue
		}
		if first == nil {
			first = r
		}
		for name, want := range r.Implies.All() {
			if !doc.ValueEqual(attrs.Get(name), want) {
				continue next
			}
		}
		return r
	}
	return first
}

func (w *ruleWriter) writeNode(n *doc.Node) {
	t := n.Type()
	rules, ok := w.nodes[t]
	if !ok {
		rules = nodeRules(t)
		w.nodes[t] = rules
	}
	r := choose(rules, n.Attrs())
	switch {
	case r == nil:
		w.writePlain(n)
		return
	case w.tiptap && w.writeTiptap(r, n):
		return
	}
	w.startTags(r, n.Attrs())
	last := r.tags[len(r.tags)-1]
	switch content := n.Content(); {
	case htmlx.IsVoid(last):
		w.fragment(content)
		w.raw(r.end[len("</>")+len(last):])
		return
	case last == "table" && t.Role() == doc.Table:
		w.sections(content, headerRows(n), n.Attrs().Int("footerRows"))
	case isCell(t) && holdsOneLine(n):
		w.fragment(content.First().Content())
	default:
		if last == "pre" && content.Len() > 0 && strings.HasPrefix(content.First().Text(), "\n") {
			w.raw("\n") // a parser skips one
		}
		w.fragment(content)
	}
	w.raw(r.end)
}

// holdsOneLine reports whether n has one plain paragraph, and room for no other.
func holdsOneLine(n *doc.Node) bool {
	p := n.Content().First()
	return n.Content().Len() == 1 && p.Role() == doc.Paragraph && p.Attrs().Len() == 0 && n.MatchAt(1).Next(p.Type()) == nil
}

// writePlain writes a node that no rule does, such that its text stays apart.
func (w *ruleWriter) writePlain(n *doc.Node) {
	t, tag := n.Type(), "div"
	switch {
	case t.IsOpaque():
		w.writeOpaque(n)
		return
	case t.IsLeaf() || t.IsInline():
		w.fragment(n.Content())
		return
	case t.KeepsWhitespace() && t.InlineContent():
		w.raw("<pre><code>")
		w.fragment(n.Content())
		w.raw("</code></pre>")
		return
	case t.InlineContent():
		tag = "p"
	}
	w.start(tag)
	w.fragment(n.Content())
	w.end(tag)
}

// writeOpaque shows an atom that has no rule, by its type and its label.
func (w *ruleWriter) writeOpaque(n *doc.Node) {
	tag := "div"
	if n.Type().IsInline() {
		tag = "span"
	}
	w.attr("data-type", n.Type().Name())
	w.attr("contenteditable", "false")
	w.start(tag)
	w.buf = htmlx.AppendText(w.buf, n.Label())
	w.fragment(n.Content())
	w.end(tag)
}

// headerRows returns how many rows of a table are its head: as many as it says,
// or else those at its top that have only header cells.
func headerRows(table *doc.Node) int {
	if table.Type().HasAttr("headerRows") {
		return table.Attrs().Int("headerRows")
	}
	for i, row := range table.Content().All() {
		for _, cell := range row.Content().All() {
			if cell.Role() != doc.TableHeader {
				return i
			}
		}
		if row.Content().Len() == 0 {
			return i
		}
	}
	return table.Content().Len()
}

func (w *ruleWriter) writeMark(m doc.Mark) (end string) {
	if t := m.Type(); t.Schema() == schemas.Markdown() && t.Name() == "html_span" { // the owner's own tags
		w.raw(m.Attrs().String("html"))
		return m.Attrs().String("close")
	}
	rules, ok := w.marks[m.Type()]
	if !ok {
		rules = markRules(m.Type())
		w.marks[m.Type()] = rules
	}
	attrs := m.Attrs()
	r := choose(rules, attrs)
	if r == nil {
		return ""
	}
	if w.repeatsID(m) {
		attrs = attrs.Without("id")
	}
	if w.tiptap && m.Type().Name() == "highlight" {
		w.startHighlight(attrs.String("color"))
	} else {
		w.startTags(r, attrs)
	}
	return r.end
}

func (w *ruleWriter) startTags(r *rule, attrs doc.Attrs) {
	for depth, tag := range r.tags {
		w.gather(r, attrs, depth)
		w.start(tag)
	}
}

// gather adds the attributes of the element at depth in the tags of r.
func (w *ruleWriter) gather(r *rule, attrs doc.Attrs, depth int) {
	matchLast := w.tiptap && r.node != nil && r.node.IsBlock()
	if depth == 0 && !matchLast {
		w.match(r)
	}
	for i, a := range r.Attrs {
		here := depth == 0 && !a.Inner || depth == len(r.tags)-1 && a.Inner
		if here && !slices.ContainsFunc(r.Attrs[:i], func(b doc.HTMLAttrRule) bool { return b.Name == a.Name }) {
			w.value(r, a, attrs.Get(a.Name))
		}
	}
	if depth == 0 && matchLast {
		w.match(r)
	}
	if depth == 0 && r.carried != "" {
		w.carry(attrs.Object(r.carried), false)
	}
}

// match adds the attributes that the element of r always has.
func (w *ruleWriter) match(r *rule) {
	for name, v := range r.Match.All() {
		if value, ok := spell(v); ok {
			w.attr(strings.ToLower(name), value)
		}
	}
}

// value adds v where a says. It leaves out null, and a number that is the default.
func (w *ruleWriter) value(r *rule, a doc.HTMLAttrRule, v any) {
	s, ok := spell(v)
	switch v := v.(type) {
	case bool:
		if spellsOut(a.Attr) {
			s, ok = strconv.FormatBool(v), true
		}
	case float64:
		declared, _ := r.spec(a.Name)
		ok = declared.Default != any(v) && declared.Default != any(int(v))
		if a.Kind == "indent" {
			s, ok = formatNumber(2*v)+"em", v > 0
		}
	}
	switch {
	case !ok:
	case a.Class != "":
		if parts := words(s); len(parts) > 0 {
			w.extend("class", " ", a.Class+parts[0])
		}
	case a.Style != "" && w.tiptap:
		w.declareAsDOM(a.Style, s)
	case a.Style != "":
		w.declare(a.Style, s)
	case a.Attr == "class":
		w.extend("class", " ", s)
	case w.find(a.Attr) < 0:
		w.attr(a.Attr, s)
	}
}
