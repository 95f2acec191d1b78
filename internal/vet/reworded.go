package vet

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/fields"
)

// repeatsButForFields reports whether list, which is of a file of the given schema, repeats
// the owner's markup in all but values that an agent may write. One request can both write a
// passage and change a field, as when it translates a page and the title in a shortcode.
func (v *Vetter) repeatsButForFields(schema *doc.Schema, list, owners []format.Markup) bool {
	shapes := func(list []format.Markup) []format.Markup {
		list = slices.Clone(list)
		for i, m := range list {
			switch {
			case m.Kind == format.HTMLTag:
				list[i].Text = fields.PageShape(m.Text, v.policy)
			case m.Kind == format.Active && strings.HasPrefix(m.Text, "{{"):
				h := fields.Holder{Schema: schema, Attrs: doc.Attrs{}.With("source", m.Text).With("syntax", m.Name)}
				list[i].Text = h.SourceShape(v.policy)
			}
		}
		return list
	}
	return v.repeats(shapes(list), func() []format.Markup { return shapes(owners) }) == nil
}
