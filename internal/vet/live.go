package vet

import (
	"fmt"
	"maps"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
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
	list := p.Live()
	for i := range list {
		list[i].Dormant = true // it may yet be
	}
	return v.repeats(list, file.Live)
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
// and pairs of tags must stay as balanced as they were.
func (v *Vetter) Live(old, now format.Native) error {
	list := now.Live()
	if !slices.ContainsFunc(list, func(m format.Markup) bool { return v.refusal(m) != nil }) {
		return nil
	}
	had := old.Live()
	if err := v.repeats(list, func() []format.Markup { return had }); err != nil {
		return err
	}
	before, after := balances(had), balances(list)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		isPair := before[name].ends+after[name].ends > 0
		if isPair && (after[name].depth != before[name].depth || after[name].least < before[name].least) {
			return fmt.Errorf("%w: the start and end tags of %.40q would not pair up", format.ErrActive, name)
		}
	}
	return nil
}

// repeats fails for the first of list that is not allowed, and that the owner does not have.
func (v *Vetter) repeats(list []format.Markup, owners func() []format.Markup) error {
	type key struct {
		kind format.MarkupKind
		text string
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
				k := key{own.Kind, own.Text}
				live[k] = live[k] || !own.Dormant
			}
		}
		wasLive, had := live[key{m.Kind, m.Text}]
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
		return fmt.Errorf("%w: the %s %q, which only the owner may add or change", format.ErrActive, m.Name, doc.Abbreviate(m.Text, 60))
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

// A balance counts the tags of one name through a file.
type balance struct {
	depth int // starts less ends
	least int // the lowest that depth got
	ends  int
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
			b.ends++
		default:
			continue
		}
		b.least = min(b.least, b.depth)
		all[m.Text] = b
	}
	return all
}
