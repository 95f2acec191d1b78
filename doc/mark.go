package doc

import (
	"iter"
	"slices"
)

// A MarkType is one kind of mark in a [Schema].
type MarkType struct {
	schema   *Schema
	spec     MarkSpec
	rank     int
	attrs    attrSet
	excludes []bool // by rank
}

// Name returns the name of t in its schema.
func (t *MarkType) Name() string { return t.spec.Name }

// Schema returns the schema that t belongs to.
func (t *MarkType) Schema() *Schema { return t.schema }

// Spec returns the declaration of t, which the caller must not change.
func (t *MarkType) Spec() *MarkSpec { return &t.spec }

// Role returns what t means, or "".
func (t *MarkType) Role() Role { return t.spec.Role }

// HasAttr reports whether t declares the attribute.
func (t *MarkType) HasAttr(name string) bool { return t.attrs.has(name) }

// Inclusive reports whether text typed at the end of such a mark gets it.
func (t *MarkType) Inclusive() bool { return t.spec.Inclusive == nil || *t.spec.Inclusive }

// Excludes reports whether a mark of type t drives out one of type u.
func (t *MarkType) Excludes(u *MarkType) bool { return t.schema == u.schema && t.excludes[u.rank] }

// New returns a mark of type t. It treats attrs as [NodeType.New] does.
func (t *MarkType) New(attrs Attrs) (Mark, error) {
	attrs, err := t.attrs.complete(t.Name(), attrs)
	if err != nil {
		return Mark{}, err
	}
	return Mark{t, attrs}, nil
}

// A Mark is formatting, such as emphasis or a link, on a node.
type Mark struct {
	typ   *MarkType
	attrs Attrs
}

// Type returns the type of m, or nil for the zero Mark.
func (m Mark) Type() *MarkType { return m.typ }

// Attrs returns the attributes of m.
func (m Mark) Attrs() Attrs { return m.attrs }

// HTMLAttr is like [Node.HTMLAttr].
func (m Mark) HTMLAttr(name string) (string, bool) {
	return htmlAttr(m.attrs, m.typ.spec.Carried, name)
}

// Equal reports whether m and o have the same type and attributes.
func (m Mark) Equal(o Mark) bool { return m.typ == o.typ && m.attrs.Equal(o.attrs) }

// A MarkSet is an immutable set of marks, in the order of their schema, none of
// which excludes another. The zero MarkSet is empty.
type MarkSet struct {
	list *[]Mark
}

// NewMarkSet returns the set that adding each of marks in turn gives.
func NewMarkSet(marks ...Mark) MarkSet {
	var s MarkSet
	for _, m := range marks {
		s = s.Add(m)
	}
	return s
}

func (s MarkSet) entries() []Mark {
	if s.list == nil {
		return nil
	}
	return *s.list
}

// Len returns the number of marks.
func (s MarkSet) Len() int { return len(s.entries()) }

// At returns mark i.
func (s MarkSet) At(i int) Mark { return s.entries()[i] }

// All yields the marks in order.
func (s MarkSet) All() iter.Seq[Mark] { return slices.Values(s.entries()) }

// Has reports whether s holds m.
func (s MarkSet) Has(m Mark) bool { return slices.ContainsFunc(s.entries(), m.Equal) }

// OfType returns the first mark of type t.
func (s MarkSet) OfType(t *MarkType) (Mark, bool) {
	for _, m := range s.entries() {
		if m.typ == t {
			return m, true
		}
	}
	return Mark{}, false
}

// Equal reports whether s and o hold the same marks in the same order.
func (s MarkSet) Equal(o MarkSet) bool {
	return s.list == o.list || slices.EqualFunc(s.entries(), o.entries(), Mark.Equal)
}

// Add returns s with m and without the marks that m excludes. If one of the
// others excludes m, it returns s.
func (s MarkSet) Add(m Mark) MarkSet {
	list, at := make([]Mark, 0, s.Len()+1), 0
	for _, o := range s.entries() {
		switch {
		case m.Equal(o):
			return s
		case m.typ.Excludes(o.typ):
			continue
		case o.typ.Excludes(m.typ):
			return s
		case o.typ.rank <= m.typ.rank:
			at++
		}
		list = append(list, o)
	}
	list = slices.Insert(list, at, m)
	return MarkSet{&list}
}

// Remove returns s without m.
func (s MarkSet) Remove(m Mark) MarkSet {
	return s.Filter(func(o Mark) bool { return !m.Equal(o) })
}

// Filter returns the marks of s for which keep is true.
func (s MarkSet) Filter(keep func(Mark) bool) MarkSet {
	drop := func(m Mark) bool { return !keep(m) }
	if !slices.ContainsFunc(s.entries(), drop) {
		return s
	}
	list := slices.DeleteFunc(slices.Clone(s.entries()), drop)
	if len(list) == 0 {
		return MarkSet{}
	}
	return MarkSet{&list}
}
