package fields

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/transform"
)

// A Change gives a field another value.
type Change struct {
	Field
	To string
}

// Steps returns those that make changes to d. They move no position. The fields must be
// from one listing of d, and the values must have passed [Check].
func Steps(d *doc.Node, changes []Change) (steps []transform.Step, err error) {
	var order []*Holder
	edits := map[*Holder][]edit{}
	for _, c := range changes {
		for _, p := range c.places {
			if edits[p.Holder] == nil {
				order = append(order, p.Holder)
			}
			edits[p.Holder] = append(edits[p.Holder], edit{p, c.To})
		}
	}
	slices.SortStableFunc(order, func(a, b *Holder) int { return cmp.Compare(a.extent.From, b.extent.From) })
	replaced := map[*Holder]doc.Mark{}
	for _, h := range order {
		attrs, err := h.edited(edits[h])
		if err == nil && h.isMark {
			replaced[h], err = h.mark.Type().New(attrs)
		}
		if err != nil {
			return nil, err
		}
		for name, value := range attrs.All() {
			if !h.isMark && !doc.ValueEqual(value, h.Attrs.Get(name)) {
				steps = append(steps, transform.AttrStep{Pos: h.extent.From, Attr: name, Value: value})
			}
		}
	}
	for _, h := range order {
		if h.isMark && !replaced[h].Equal(h.mark) {
			steps = append(steps, h.markSteps(d, replaced)...)
		}
	}
	return steps, nil
}

// markSteps returns the steps that replace the mark h. A mark that is added goes inside
// others of its type, so those that were inside h, and stay, are added again after it.
func (h *Holder) markSteps(d *doc.Node, replaced map[*Holder]doc.Mark) []transform.Step {
	swap := func(from, to int, old, now doc.Mark) []transform.Step {
		return []transform.Step{transform.RemoveMarkStep{From: from, To: to, Mark: old}, transform.AddMarkStep{From: from, To: to, Mark: now}}
	}
	steps := swap(h.extent.From, h.extent.To, h.mark, replaced[h])
	d.Walk(h.extent.From, h.extent.To, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		inside := false
		for m := range n.Marks().All() {
			if inside && m.Type() == h.mark.Type() {
				steps = append(steps, swap(pos, pos+n.Size(), m, m)...)
			}
			inside = inside || m.Equal(h.mark)
		}
		return true
	})
	return steps
}

// An edit gives one place a value.
type edit struct {
	place
	value string
}

// edited returns the attributes of h after edits.
func (h *Holder) edited(edits []edit) (doc.Attrs, error) {
	attrs, inSource := h.Attrs, map[int]string{}
	for _, e := range edits {
		switch {
		case e.index >= 0:
			inSource[e.index] = e.value
		case e.carried:
			attrs = attrs.With(h.Carried, attrs.Object(h.Carried).With(e.attr, e.value))
		case e.attr == "title" && e.value == "":
			attrs = attrs.With(e.attr, nil)
		default:
			attrs = attrs.With(e.attr, e.value)
		}
	}
	if len(inSource) == 0 {
		return attrs, nil
	}
	return h.respelled(attrs, inSource)
}

// respelled returns attrs with values for some of the fields in h's source, by index. It
// reads the result again, and fails unless just those values have changed.
func (h *Holder) respelled(attrs doc.Attrs, values map[int]string) (doc.Attrs, error) {
	notation := notationOf(h.Schema)
	attr, old := notation.Fields(h.Type, attrs)
	source := attrs.String(attr)
	wanted := slices.Clone(old)
	var last format.Field
	for i := range wanted {
		if value, changes := values[i]; changes {
			wanted[i].Value = value
			last = wanted[i]
		}
	}
	all := func(format.Field) bool { return true }
	sameValue := func(a, b format.Field) bool { return a.Name == b.Name && a.Value == b.Value }
	for _, spell := range [...]speller{asBefore(diff.OverlayFinely), asBefore(diff.Overlay), afresh} {
		var out strings.Builder
		done := 0
		for i, f := range old {
			if f.Value != wanted[i].Value {
				out.WriteString(source[done:f.From] + spell(f, source[f.From:f.To], wanted[i].Value))
				done = f.To
			}
		}
		text := out.String() + source[done:]
		_, now := notation.Fields(h.Type, attrs.With(attr, text))
		if slices.EqualFunc(now, wanted, sameValue) && without(text, now, blank, all) == without(source, old, blank, all) {
			return attrs.With(attr, text), nil
		}
	}
	return attrs, fmt.Errorf("the syntax around the %s has no spelling for %.60q", last.Name, last.Value)
}

// A speller returns the source for a new value of f, which has source now.
type speller func(f format.Field, source, value string) string

func afresh(f format.Field, _, value string) string { return f.Spell(value) }

// asBefore returns a speller that keeps the owner's line breaks and escapes. It merges how
// the owner's spelling differs from ours with how the new value differs from the old.
func asBefore(merge func(base, a, b []byte) ([]byte, bool)) speller {
	return func(f format.Field, source, value string) string {
		merged, _ := merge([]byte(f.Spell(f.Value)), []byte(f.Spell(value)), []byte(source))
		return string(merged)
	}
}
