// Package fields finds and changes what a document says outside its text: prose such as
// a title or alt text, and addresses.
//
// A field is in an attribute of a node or a mark. It is either that attribute's whole
// value, in any schema, or a stretch of the source that the attribute preserves. Only the
// format can find those, through its [format.Notation]:
//
//	image{alt: "A frog"}                            the field "A frog"
//	front_matter{source: "---\ntitle: 'Frogs'\n…"}  the field "Frogs", spelled 'Frogs'
//
// So a change is an ordinary step (write.go), which is saved, undone and proposed like any
// other. One set of rules says which values an agent may write (rules.go). Source with
// those values left out is its shape, and a change that keeps the shape is safe (shape.go).
package fields

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/internal/tagfield"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
)

// A Field is a [format.Field] of a document.
type Field struct {
	format.Field
	// Range is the first token of its node, or all that its mark covers.
	Range mapping.Range
	// Lines is how many lines below the start of Range it is.
	Lines int

	places []place // where the document holds it, which is mostly once
	policy *sanitize.Policy
}

// IsOwners reports whether only the owner may change f, for its key or for markup in its value.
func (f Field) IsOwners() bool { return !writable(f.Field, *f.policy) }

// IsAddress reports whether f is the address of a link or an image.
func (f Field) IsAddress() bool { return isAddress(f.Kind) }

func isAddress(kind format.FieldKind) bool { return kind == format.Link || kind == format.Image }

// A Holder is a node or a mark.
type Holder struct {
	Schema  *doc.Schema
	Type    string
	Role    doc.Role
	Attrs   doc.Attrs
	Carried string // the attribute that holds HTML attributes, or ""

	extent mapping.Range
	mark   doc.Mark
	isMark bool
}

// NodeHolder returns n as a holder.
func NodeHolder(n *doc.Node) *Holder {
	t := n.Type()
	return &Holder{Schema: n.Schema(), Type: t.Name(), Role: t.Role(), Attrs: n.Attrs(), Carried: t.Spec().Carried}
}

// MarkHolder returns m as a holder.
func MarkHolder(m doc.Mark) *Holder {
	t := m.Type()
	return &Holder{Schema: t.Schema(), Type: t.Name(), Role: t.Role(), Attrs: m.Attrs(), Carried: t.Spec().Carried, mark: m, isMark: true}
}

// A place is where in a holder a field is.
type place struct {
	*Holder
	attr    string
	carried bool // attr is among the carried ones
	index   int  // among the fields in the source that attr holds, or -1 for all of attr
}

// notationOf returns what finds the fields in the source that a schema preserves, or nil.
func notationOf(s *doc.Schema) format.Notation {
	if f := formats.OfSchema(s); f.Schema() == s {
		return f
	}
	return nil
}

// holders returns those in d that have attributes, in order. A mark is one holder for as
// long as it goes on.
func holders(d *doc.Node) (list []*Holder) {
	var open []*Holder
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		open = slices.DeleteFunc(open, func(h *Holder) bool { return h.extent.To != pos })
		for m := range n.Marks().All() {
			i := slices.IndexFunc(open, func(h *Holder) bool { return h.mark.Equal(m) })
			if i >= 0 {
				open[i].extent.To += n.Size()
			} else if hasText(m.Attrs()) {
				h := MarkHolder(m)
				h.extent = mapping.Range{From: pos, To: pos + n.Size()}
				list, open = append(list, h), append(open, h)
			}
		}
		if !n.IsText() && hasText(n.Attrs()) {
			h := NodeHolder(n)
			h.extent = mapping.Range{From: pos, To: pos + 1}
			list = append(list, h)
		}
		return true
	})
	return list
}

func hasText(attrs doc.Attrs) bool {
	for _, value := range attrs.All() {
		switch value.(type) {
		case string, doc.Attrs:
			return true
		}
	}
	return false
}

// Of returns the fields of d, in order, and all other text that its attributes have.
func Of(d *doc.Node, policy sanitize.Policy) (list []Field, rest []string) {
	notation := notationOf(d.Schema())
	for _, h := range holders(d) {
		found, other := h.split(notation)
		rest = append(rest, other...)
		for _, f := range found {
			f.Range, f.policy = h.extent, &policy
			list = appendOnce(list, f)
		}
	}
	return list, rest
}

// appendOnce appends f, unless another mark on the same text holds it too. A link in raw
// HTML is both a link and a pair of tags.
func appendOnce(list []Field, f Field) []Field {
	for i := len(list) - 1; i >= 0 && list[i].Range == f.Range; i-- {
		first := &list[i]
		isTwin := first.places[0].Role == doc.Link && f.places[0].isMark && f.places[0].index >= 0
		if isTwin && first.Name == f.Name && first.Value == f.Value {
			first.places = append(first.places, f.places...)
			return list
		}
	}
	return append(list, f)
}

// split returns the fields of h, and the rest of the text in its attributes.
func (h *Holder) split(notation format.Notation) (list []Field, rest []string) {
	var sourceAttr string
	var inSource []format.Field
	if notation != nil {
		sourceAttr, inSource = notation.Fields(h.Type, h.Attrs)
	}
	add := func(name, value string, carried bool) {
		if kind, ok := h.kindOf(name); ok {
			list = append(list, Field{Field: format.Field{Kind: kind, Name: name, Value: value}, places: []place{{h, name, carried, -1}}})
		} else {
			rest = append(rest, value)
		}
	}
	for name, value := range h.Attrs.All() {
		switch value := value.(type) {
		case string:
			if name == sourceAttr {
				rest = append(rest, without(value, inSource, "", func(format.Field) bool { return true }))
			} else if name != "syntax" && name != "tag" { // those two name the holder
				add(name, value, false)
			}
		case doc.Attrs:
			for inner, value := range value.All() {
				if text, ok := value.(string); ok && name == h.Carried {
					add(inner, text, true)
				}
			}
		}
	}
	source, done, lines := h.Attrs.String(sourceAttr), 0, 0
	for i, f := range inSource {
		lines += strings.Count(source[done:f.From], "\n")
		done = f.From
		list = append(list, Field{Field: f, Lines: lines, places: []place{{h, sourceAttr, false, i}}})
	}
	return list, rest
}

// kindOf returns the kind of field that an attribute of h is, if it is one.
func (h *Holder) kindOf(name string) (format.FieldKind, bool) {
	switch name {
	case "href":
		return format.Link, h.Role == doc.Link
	case "src":
		return format.Image, h.Role == doc.Image
	}
	return format.Prose, tagfield.IsProse(name)
}

// Join returns list with each link by reference as a part of its definition, so that
// the two are one field. Only file, the text of the file, tells such a link from one that
// spells out the same value; where there is one of those, all stay apart.
func Join(list []Field, file string) []Field {
	type key struct {
		isAddress bool
		value     string
	}
	definitions := map[key][]int{}
	for i, f := range list {
		if k := (key{f.IsAddress(), f.Value}); f.Shared {
			definitions[k] = append(definitions[k], i)
		}
	}
	if len(definitions) == 0 {
		return list
	}
	list = slices.Clone(list)
	isAlone := map[key]bool{}
	for i, f := range list {
		k := key{f.IsAddress(), f.Value}
		if len(definitions[k]) != 1 || f.places[0].index >= 0 || f.Name == "alt" {
			continue
		}
		if _, known := isAlone[k]; !known {
			isAlone[k] = timesSpelled(file, f.Value) <= 1
		}
		if isAlone[k] {
			definition := &list[definitions[k][0]]
			definition.places = slices.Concat(definition.places, f.places)
			list[i].places = nil
		}
	}
	return slices.DeleteFunc(list, func(f Field) bool { return f.places == nil })
}

// timesSpelled counts how often file has value with a delimiter after it.
func timesSpelled(file, value string) (n int) {
	if value == "" {
		return 0
	}
	for _, after := range strings.Split(file, value)[1:] {
		if after == "" || strings.ContainsAny(after[:1], " \t\n)>\"'.,") {
			n++
		}
	}
	return n
}
