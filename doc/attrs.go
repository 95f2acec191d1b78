package doc

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Attrs is an immutable JSON object that remembers the order of its keys.
//
// A value is nil, a bool, a float64, a string, a []any or an Attrs. An int or a
// map[string]any is converted on the way in. The zero Attrs is empty.
type Attrs struct {
	list *attrList
}

type attrList struct {
	entries []Attr
	// omitted has a bit for each entry that is an [AttrSpec.Optional] attribute
	// which was never given. Only the JSON of a node or mark depends on it.
	omitted uint64
}

// maxOptional is how many of a type's first attributes can be optional.
const maxOptional = 64

// An Attr is one entry of an [Attrs].
type Attr struct {
	Name  string
	Value any
}

// NewAttrs returns the Attrs of list, whose names must differ. It keeps list,
// which the caller must not use again.
func NewAttrs(list []Attr) Attrs {
	if len(list) == 0 {
		return Attrs{}
	}
	for i := range list {
		list[i].Value = normalize(list[i].Value)
	}
	return Attrs{&attrList{entries: list}}
}

func (a Attrs) omitted() uint64 {
	if a.list == nil {
		return 0
	}
	return a.list.omitted
}

// given returns the value of name, unless it is missing or omitted. It looks
// first at the index hint.
func (a Attrs) given(name string, hint int) (any, bool) {
	list, i := a.entries(), hint
	if i >= len(list) || list[i].Name != name {
		i = slices.IndexFunc(list, func(e Attr) bool { return e.Name == name })
	}
	if i < 0 || a.omitted()&(1<<i) != 0 {
		return nil, false
	}
	return list[i].Value, true
}

func (a Attrs) entries() []Attr {
	if a.list == nil {
		return nil
	}
	return a.list.entries
}

// Len returns the number of entries.
func (a Attrs) Len() int { return len(a.entries()) }

// All yields the entries in order.
func (a Attrs) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, e := range a.entries() {
			if !yield(e.Name, e.Value) {
				return
			}
		}
	}
}

// Lookup returns the value of name, and whether it is there.
func (a Attrs) Lookup(name string) (any, bool) {
	for _, e := range a.entries() {
		if e.Name == name {
			return e.Value, true
		}
	}
	return nil, false
}

// Get returns the value of name, or nil.
func (a Attrs) Get(name string) any { v, _ := a.Lookup(name); return v }

// String returns the value of name if it is a string, or "".
func (a Attrs) String(name string) string { s, _ := a.Get(name).(string); return s }

// Int returns the value of name if it is a number, or 0.
func (a Attrs) Int(name string) int {
	f, _ := a.Get(name).(float64)
	return int(max(min(f, math.MaxInt32), math.MinInt32))
}

// Bool reports whether the value of name is true.
func (a Attrs) Bool(name string) bool { b, _ := a.Get(name).(bool); return b }

// Object returns the value of name if it is an object, or the empty Attrs.
func (a Attrs) Object(name string) Attrs { o, _ := a.Get(name).(Attrs); return o }

// With returns a with name set to value, in its old place or else at the end.
func (a Attrs) With(name string, value any) Attrs {
	old, entry := a.entries(), Attr{name, normalize(value)}
	list := append(make([]Attr, 0, len(old)+1), old...)
	i := slices.IndexFunc(list, func(e Attr) bool { return e.Name == name })
	if i < 0 {
		return Attrs{&attrList{append(list, entry), a.omitted()}}
	}
	list[i] = entry
	return Attrs{&attrList{list, a.omitted() &^ (1 << i)}}
}

// Without returns a without name.
func (a Attrs) Without(name string) Attrs {
	i := slices.IndexFunc(a.entries(), func(e Attr) bool { return e.Name == name })
	switch {
	case i < 0:
		return a
	case a.Len() == 1:
		return Attrs{}
	}
	before, after := a.omitted()&(1<<i-1), a.omitted()>>(i+1)
	return Attrs{&attrList{slices.Delete(slices.Clone(a.entries()), i, i+1), before | after<<i}}
}

// Equal reports whether a and b have the same entries, in any order.
func (a Attrs) Equal(b Attrs) bool {
	if a.list == b.list {
		return true
	}
	x, y := a.entries(), b.entries()
	if len(x) != len(y) {
		return false
	}
	for i, e := range x {
		v, ok := y[i].Value, y[i].Name == e.Name
		if !ok {
			v, ok = b.Lookup(e.Name)
		}
		if !ok || !ValueEqual(e.Value, v) {
			return false
		}
	}
	return true
}

// ValueEqual reports whether two attribute values are the same JSON.
func ValueEqual(a, b any) bool {
	switch a := a.(type) {
	case Attrs:
		b, ok := b.(Attrs)
		return ok && a.Equal(b)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, ValueEqual)
	case nil, bool, float64, string:
		return a == b
	}
	return false
}

func normalize(v any) any {
	switch x := v.(type) {
	case int:
		return float64(x)
	case string:
		if !utf8.ValidString(x) {
			return strings.ToValidUTF8(x, "\uFFFD")
		}
	case []any:
		list := make([]any, len(x))
		for i, e := range x {
			list[i] = normalize(e)
		}
		return list
	case map[string]any:
		var list []Attr
		for _, name := range slices.Sorted(maps.Keys(x)) {
			list = append(list, Attr{name, x[name]})
		}
		return NewAttrs(list)
	}
	return v
}

// kindOf names the type of v as [AttrSpec.Validate] does, or returns "" if JSON
// cannot hold v.
func kindOf(v any) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			return "number"
		}
	case Attrs, []any:
		return "object"
	}
	return ""
}

// attrSet is the attributes that a node or mark type declares.
type attrSet struct {
	specs    []AttrSpec
	defaults Attrs
	required bool
}

func newAttrSet(specs []AttrSpec) attrSet {
	set, list := attrSet{specs: specs}, make([]Attr, len(specs))
	for i, s := range specs {
		list[i] = Attr{s.Name, s.Default}
		set.required = set.required || s.Required
	}
	set.defaults = NewAttrs(list)
	for i, s := range specs[:min(len(specs), maxOptional)] {
		if s.Optional {
			set.defaults.list.omitted |= 1 << i
		}
	}
	return set
}

func (s *attrSet) has(name string) bool { _, ok := s.defaults.Lookup(name); return ok }

// complete returns the declared attributes in order, with their values from
// given or else their defaults. It shares memory where it can.
func (s *attrSet) complete(owner string, given Attrs) (Attrs, error) {
	if !s.required && (given.list == nil || given.list == s.defaults.list) {
		return s.defaults, nil
	}
	var buf [16]Attr
	list, in, defaults := buf[:0], given.entries(), s.defaults.entries()
	asGiven, asDefault := len(in) == len(s.specs), !s.required
	var omitted uint64
	for i := range s.specs {
		spec := &s.specs[i]
		asGiven = asGiven && in[i].Name == spec.Name
		v, ok := given.given(spec.Name, i)
		switch kind := kindOf(v); {
		case !ok && spec.Required:
			return Attrs{}, fmt.Errorf("%w: %s needs the attribute %s", ErrInvalid, owner, spec.Name)
		case !ok:
			v = defaults[i].Value
			omitted |= s.defaults.omitted() & (1 << i)
		case kind == "":
			return Attrs{}, fmt.Errorf("%w: attribute %s of %s is not a JSON value", ErrInvalid, spec.Name, owner)
		case spec.Validate != "" && !strings.Contains(spec.Validate, kind):
			return Attrs{}, fmt.Errorf("%w: attribute %s of %s must be %s, not %s", ErrInvalid, spec.Name, owner, spec.Validate, kind)
		}
		asDefault = asDefault && ValueEqual(v, defaults[i].Value)
		asGiven = asGiven && (ok || ValueEqual(v, in[i].Value))
		list = append(list, Attr{spec.Name, v})
	}
	switch {
	case asDefault && omitted == s.defaults.omitted():
		return s.defaults, nil
	case asGiven && omitted == given.omitted():
		return given, nil
	}
	return Attrs{&attrList{slices.Clone(list), omitted}}, nil
}
