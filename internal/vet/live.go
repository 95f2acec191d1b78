package vet

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/fields"
)

// Passage vets text in a file's own notation, before it is known where in the file it
// will stand. Each piece of its markup must be allowed, or be in the file already.
func (v *Vetter) Passage(file format.Native, p format.Passage) error {
	if v.elements(p.Content()) != nil {
		v.Trust(file.Doc().Content())
		if err := v.elements(p.Content()); err != nil {
			return err
		}
	}
	// Whether something is a hazard depends on its place, so that is left to Live.
	list := slices.DeleteFunc(p.Live(), func(m format.Markup) bool { return m.Kind == format.Hazard })
	for i := range list {
		list[i].Dormant = true // it may yet be
	}
	owners := sync.OnceValue(file.Live)
	if err := v.repeats(list, owners); err != nil {
		return err
	}
	// A part of the file may well have one of a pair. Whether that pairs up, only Live can tell.
	for name, b := range sorted(balances(list)) {
		unpaired := b.depth != 0 || b.least < 0
		if unpaired && b.isHTML && !slices.ContainsFunc(owners(), func(m format.Markup) bool { return m.Text == name }) {
			return fmt.Errorf("a %s that does not pair up", name)
		}
	}
	return nil
}

// elements is like [Vetter.Content], but looks only at the types of nodes and marks.
func (v *Vetter) elements(content doc.Fragment) error {
	for n := range nodes(content) {
		pieces := slices.DeleteFunc(piecesOf(n), func(p piece) bool { return p.kind != element })
		if err := v.check(pieces); err != nil {
			return err
		}
	}
	return nil
}

// Live vets the step from one version of a file to another, when text has gone into it as
// it was written. Markup that the policy does not allow must repeat what was live there,
// and pairs of tags must be no less balanced than they were.
func (v *Vetter) Live(old, now format.Native) error {
	list := now.Live()
	owners := sync.OnceValue(old.Live)
	err := v.repeats(list, owners)
	if err != nil && !v.repeatsButForFields(now.Doc().Schema(), list, owners()) {
		return err
	}
	before := sync.OnceValue(func() map[string]balance { return balances(owners()) })
	for name, b := range sorted(balances(list)) {
		if b.depth == 0 && b.least == 0 {
			continue
		}
		was := before()[name]
		noWorse := min(was.depth, 0) <= b.depth && b.depth <= max(was.depth, 0) && b.least >= was.least
		if (b.needsEnd || was.needsEnd) && !noWorse {
			return fmt.Errorf("start and end tags of %.40q that do not pair up", name)
		}
	}
	return nil
}

func sorted[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

// repeats fails for the first of list that is not allowed, and that the owner does not have.
func (v *Vetter) repeats(list []format.Markup, owners func() []format.Markup) error {
	type key struct {
		kind         format.MarkupKind
		text, reason string
	}
	keyOf := func(m format.Markup) key {
		switch {
		case m.Leaf != nil:
			return key{kind: m.Kind, text: v.shapeOf(m.Leaf)}
		case m.Kind == format.Hazard:
			return key{m.Kind, m.Text, m.Name}
		}
		return key{kind: m.Kind, text: m.Text}
	}
	var live map[key]bool // all that the owner has, and whether it is live; nil until needed
	for _, m := range list {
		err := v.refusal(m)
		if err == nil {
			continue
		}
		if live == nil {
			live = map[key]bool{}
			for _, own := range owners() {
				k := keyOf(own)
				live[k] = live[k] || !own.Dormant
			}
		}
		wasLive, had := live[keyOf(m)]
		if !had || !wasLive && !m.Dormant {
			return err
		}
	}
	return nil
}

// refusal returns why the policy does not allow m, or nil.
func (v *Vetter) refusal(m format.Markup) error {
	list := []tag{{"a", "href", m.Text}}
	switch m.Kind {
	case format.PairStart, format.PairEnd:
		return nil
	case format.Active:
		if m.Leaf != nil {
			return v.newMeta(fields.NodeHolder(m.Leaf))
		}
		return fmt.Errorf("%w: the %s %q, which only the owner may add or change", format.ErrActive, m.Name, doc.Abbreviate(m.Text, 60))
	case format.Unchecked:
		return fmt.Errorf("too much markup to check (%s)", m.Name)
	case format.Hazard:
		return fmt.Errorf("%q, which %s", doc.Abbreviate(m.Text, 60), m.Name)
	case format.ImageAddress:
		list = []tag{{"img", "src", m.Text}}
	case format.HTMLTag:
		list = tags(m.Text)
	}
	for _, t := range list {
		if !v.allowsTag(t) {
			return t.refusal()
		}
	}
	return nil
}

// newMeta returns why an agent may not add the front matter h, or nil.
func (v *Vetter) newMeta(h *fields.Holder) error {
	if h.IsNewMeta(v.policy) {
		return nil
	}
	return fmt.Errorf("%w: front matter that is not the file's own: %s", format.ErrActive, h.OwnersMeta(v.policy))
}

// A balance counts the tags of one name through a file.
type balance struct {
	depth            int // starts less ends
	least            int // the lowest that depth got
	isHTML, needsEnd bool
}

func balances(list []format.Markup) map[string]balance {
	all := map[string]balance{}
	for _, m := range list {
		b := all[m.Text]
		switch m.Kind {
		case format.PairStart:
			b.depth++
		case format.PairEnd:
			b.depth--
		default:
			continue
		}
		b.isHTML = m.Name == format.HTMLPair
		b.needsEnd = b.needsEnd || b.isHTML || m.Kind == format.PairEnd
		b.least = min(b.least, b.depth)
		all[m.Text] = b
	}
	return all
}
