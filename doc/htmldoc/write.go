package htmldoc

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/inert"
)

// A writer spells nodes as HTML.
type writer struct {
	buf      []byte
	node     func(*doc.Node)             // writes one that is not text or preserved
	openMark func(doc.Mark) (end string) // writes the start tags, and returns the end tags
	attrs    []attribute                 // of the next start tag
	open     []openMark
	link     doc.Mark // the last that was written with an id
}

type attribute struct{ name, value string }

type openMark struct {
	mark doc.Mark
	end  string
}

func newWriter(s *doc.Schema, size int) *writer {
	w := &writer{buf: make([]byte, 0, size+64)}
	if s == schemas.OpenLeaf() {
		w.node, w.openMark = w.openLeafNode, w.openLeafMark
	} else {
		r := &ruleWriter{writer: w, nodes: map[*doc.NodeType][]rule{}, marks: map[*doc.MarkType][]rule{}, tiptap: isTiptap(s)}
		w.node, w.openMark = r.writeNode, r.writeMark
	}
	return w
}

func (w *writer) raw(s string) { w.buf = append(w.buf, s...) }

// fragment writes f. A mark that neighbours share is one element, if all the
// marks outside it are shared too.
func (w *writer) fragment(f doc.Fragment) {
	base := len(w.open)
	for _, n := range f.All() {
		if marks := n.Marks(); marks.Len() > 0 || len(w.open) > base {
			shared := 0
			for shared < marks.Len() && base+shared < len(w.open) && marks.At(shared).Equal(w.open[base+shared].mark) {
				shared++
			}
			w.closeMarks(base + shared)
			for i := shared; i < marks.Len(); i++ {
				w.open = append(w.open, openMark{marks.At(i), w.openMark(marks.At(i))})
			}
		}
		switch t := n.Type(); {
		case t.IsText():
			w.buf = htmlx.AppendText(w.buf, n.Text())
		case t.Keep() == "" || !t.IsLeaf():
			w.node(n)
		case t.HasAttr("html"):
			w.raw(n.Attrs().String("html"))
		case t.Keep() == doc.Hidden:
		case t.IsBlock():
			w.raw("<p>")
			w.buf = htmlx.AppendText(w.buf, n.Source())
			w.raw("</p>")
		default:
			w.buf = htmlx.AppendText(w.buf, n.Source())
		}
	}
	w.closeMarks(base)
}

func (w *writer) closeMarks(depth int) {
	for i := len(w.open) - 1; i >= depth; i-- {
		w.raw(w.open[i].end)
	}
	w.open = w.open[:depth]
}

// repeatsID reports whether m has an id that was written for an earlier piece
// of the same link, which another mark has cut.
func (w *writer) repeatsID(m doc.Mark) bool {
	if m.Attrs().String("id") == "" || m.Type().Role() != doc.Link {
		return false
	}
	repeats := w.link.Equal(m)
	w.link = m
	return repeats
}

func (w *writer) find(name string) int {
	return slices.IndexFunc(w.attrs, func(a attribute) bool { return a.name == name })
}

func (w *writer) attr(name, value string) { w.attrs = append(w.attrs, attribute{name, value}) }

// extend adds to the value of an attribute that is a list.
func (w *writer) extend(name, separator, value string) {
	if i := w.find(name); i >= 0 {
		w.attrs[i].value += separator + value
	} else {
		w.attr(name, value)
	}
}

func (w *writer) declare(property, value string) {
	if inert.Value(value) {
		w.extend("style", ";", property+":"+value)
	}
}

// spell returns an attribute's value as HTML has it, and false for null and false.
func spell(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case float64:
		return formatNumber(v), true
	case bool:
		return "", v
	case []any:
		parts := make([]string, len(v))
		for i, item := range v {
			parts[i], _ = spell(item)
		}
		return strings.Join(parts, ","), true
	}
	return "", false
}

// carry adds carried attributes, before the others or after them. A modelled
// attribute wins, and so does a modelled declaration.
func (w *writer) carry(carried doc.Attrs, first bool) {
	modelled, at := len(w.attrs), 0
	for name, v := range carried.All() {
		value, ok := v.(string)
		if !ok {
			continue
		}
		i := slices.IndexFunc(w.attrs[at:modelled], func(a attribute) bool { return a.name == name })
		switch {
		case i < 0 && first:
			w.attrs = slices.Insert(w.attrs, at, attribute{name, value})
			at, modelled = at+1, modelled+1
		case i < 0:
			w.attr(name, value)
		case name == "style":
			w.attrs[at+i].value = overlay(value, w.attrs[at+i].value)
		case first:
			own := w.attrs[at+i]
			copy(w.attrs[at+1:], w.attrs[at:at+i])
			w.attrs[at] = own
			at++
		}
	}
}

// overlay returns the declarations of under that over lacks, and then over.
func overlay(under, over string) string {
	own := css.Parse(over)
	rest := joinStyle(slices.DeleteFunc(css.Parse(under), func(d css.Declaration) bool { return css.Get(own, d.Name) != "" }))
	if rest == "" {
		return over
	}
	return rest + ";" + over
}

// start writes a start tag with the safe ones of the attributes gathered.
func (w *writer) start(tag string) {
	buf := append(append(w.buf, '<'), tag...)
	for _, a := range w.attrs {
		if inert.Attr(tag, a.name, a.value, inert.URL) {
			buf = append(append(append(buf, ' '), a.name...), `="`...)
			buf = append(htmlx.AppendAttr(buf, a.value), '"')
		}
	}
	w.buf, w.attrs = append(buf, '>'), w.attrs[:0]
}

func (w *writer) end(tag string) { w.buf = append(append(append(w.buf, "</"...), tag...), '>') }

// sections writes the rows of a table, the given numbers of them as its head and foot.
func (w *writer) sections(rows doc.Fragment, header, footer int) {
	n := rows.Len()
	header = min(max(header, 0), n)
	footer = min(max(footer, 0), n-header)
	section := func(tag string, from, to int) {
		if from < to {
			w.start(tag)
			w.fragment(rows.Range(from, to))
			w.end(tag)
		}
	}
	section("thead", 0, header)
	section("tbody", header, n-footer)
	section("tfoot", n-footer, n)
}
