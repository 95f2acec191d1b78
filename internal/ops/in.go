package ops

// A document has three parts in which text can be found: its text, its fields and its
// addresses. This file says which of them a target names, and finds matches in the last two.

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/fields"
	"github.com/stet-engine/stet/internal/weburl"
	"github.com/stet-engine/stet/sanitize"
)

// An In is a set of the parts of a document. The zero In means [InText].
type In uint8

const (
	InText      In = 1 << iota // what a reader sees in the body
	InFields                   // prose outside the body, such as a title or alt text
	InAddresses                // where links lead, and where images are loaded from
)

var inNames = [...]string{"text", "fields", "addresses"}

// ParseIn returns the set of the parts with these names.
func ParseIn(names ...string) (in In, err error) {
next:
	for _, name := range names {
		for i, own := range inNames {
			if name == own {
				in |= 1 << i
				continue next
			}
		}
		return 0, Errorf(ErrArgument, "in lists text, fields or addresses, and not %.40q", name)
	}
	return in, nil
}

// String returns the names of the parts, with commas between them.
func (in In) String() string {
	var names []string
	for i, name := range inNames {
		if in&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// Has reports whether in names any of parts.
func (in In) Has(parts In) bool { return max(in, InText)&parts != 0 }

// maxPattern bounds the bytes of a pattern. A search costs the size of its program for each character.
const maxPattern = 1000

// Query returns what finds the text of t. It fails if that is a bad pattern.
func (t Target) Query() (doc.Query, error) {
	q := doc.Query{Text: t.Text, IgnoreCase: t.IgnoreCase, Similar: true, WholeGraphemes: true}
	if !t.Regex {
		return q, nil
	}
	if len(t.Text) > maxPattern {
		return q, Errorf(ErrArgument, "a pattern has at most %d bytes", maxPattern)
	}
	pattern, err := regexp.Compile(t.Text)
	if err == nil && t.IgnoreCase {
		pattern, err = regexp.Compile("(?i)" + t.Text)
	}
	if err != nil {
		return q, Errorf(ErrArgument, "text is not an RE2 pattern: %v", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	q.Pattern = pattern
	return q, nil
}

// An Index has all that a document says outside its text.
type Index struct {
	doc    *doc.Node
	file   string // its text, or ""
	fields []fields.Field
	rest   []string // all other text in attributes
}

// NewIndex returns the index of d. source is its file, or nil.
func NewIndex(d *doc.Node, source format.Source, policy sanitize.Policy) *Index {
	x := &Index{doc: d}
	if source != nil {
		x.file = source.Text()
	}
	x.fields, x.rest = fields.Of(d, policy)
	x.fields = fields.Join(x.fields, x.file)
	return x
}

// Doc returns the document of x.
func (x *Index) Doc() *doc.Node { return x.doc }

// A FieldHit is a match in a field.
type FieldHit struct {
	doc.Hit
	Field *fields.Field
}

// In returns the part that reaches h, or 0 if none does.
func (h FieldHit) In() In {
	switch {
	case h.Field.Kind == format.Box, h.Field.IsOwners():
		return 0
	case h.Field.IsAddress():
		return InAddresses
	}
	return InFields
}

// hits returns the matches of q in any field.
func (x *Index) hits(q doc.Query) (hits []FieldHit) {
	find := q.Finder()
	for i := range x.fields {
		for _, hit := range find(x.fields[i].Value) {
			hits = append(hits, FieldHit{hit, &x.fields[i]})
		}
	}
	return hits
}

// Search returns the matches of q in the fields that in reaches, in order.
func (x *Index) Search(q doc.Query, in In) (hits []FieldHit) {
	for _, hit := range x.hits(q) {
		if in.Has(hit.In()) {
			hits = append(hits, hit)
		}
	}
	return hits
}

// shownAs returns the text of a link that shows its own address, or "".
func (x *Index) shownAs(f *fields.Field) string {
	n := x.doc.NodeAt(f.Range.From)
	if f.Kind != format.Link || n == nil || n.Size() != f.Range.To-f.Range.From || !weburl.IsShownAs(f.Value, n.Text()) {
		return ""
	}
	return n.Text()
}

// Repeats returns a function that reports whether a match in the text is one of hits
// again, because a link shows its own address.
func (x *Index) Repeats(hits []FieldHit) func(doc.Hit) bool {
	links := map[*doc.Node]bool{}
	for _, hit := range hits {
		if x.shownAs(hit.Field) != "" {
			links[x.doc.NodeAt(hit.Field.Range.From)] = true
		}
	}
	return func(hit doc.Hit) bool {
		return len(links) > 0 && links[x.doc.NodeAt(hit.From)] && links[x.doc.NodeAt(hit.To-1)]
	}
}

// fieldIndex returns that of the document as it is now.
func (w *writer) fieldIndex() *Index {
	if w.indexed == nil || w.indexed.doc != w.tx.Doc() {
		w.indexed = NewIndex(w.tx.Doc(), w.source, w.Policy)
	}
	return w.indexed
}

// withFields returns the matches in the text, followed by those in the fields that t names.
func (w *writer) withFields(inText []place, t Target, q doc.Query) (found []place) {
	x := w.fieldIndex()
	hits := x.Search(q, t.In)
	repeats := x.Repeats(hits)
	for _, p := range inText {
		if t.In.Has(InText) && !repeats(p.hit) {
			found = append(found, p)
		}
	}
	for _, hit := range hits {
		found = append(found, place{hit.Field.Range, hit.Hit, hit.Field})
	}
	return found
}

// checkIn reports what is wrong with where op looks, whatever the document.
func (op *Op) checkIn() error {
	switch {
	case op.To.In > InText:
		return Errorf(ErrArgument, "to is a place in the text")
	case op.Target.In <= InText:
		return nil
	case op.Kind == Move || op.Kind == Command:
		return Errorf(ErrArgument, "%s acts only in text", op.Kind)
	case op.Target.Scope != "" && op.Target.Scope != ScopeText:
		return Errorf(ErrArgument, "a match in fields or addresses has no scope")
	}
	return nil
}

// fieldError returns err, which is about a value for a field, as a refusal of content.
func fieldError(err error) error { return Own(fmt.Errorf("%w: %w", ErrRejected, err)) }
