package schemas

import (
	"strings"

	"github.com/stet-engine/stet/doc"
)

// noneCarried makes a type count as an HTML element, though it has no attributes to carry.
// Such a node goes with its content, and such marks keep their order of nesting.
var noneCarried = doc.AttrSpec{Name: "carried", Validate: "null"}

// rawHTMLNodes returns the types with which the markdown schema holds a block of raw
// HTML: "raw_html" around it, and in that the types of [Page], with "raw_" before their
// names. They also take Markdown's own nodes, which is what is written there.
func rawHTMLNodes() []doc.NodeSpec {
	content := strings.NewReplacer(
		"kept_block", "comment | html_block",
		"kept_inline", "html_tag | html_void | html_active | template",
		"block", "(block | raw_block)",
		"inline", "(inline | raw_inline)",
		"list_item", "list_item | raw_list_item",
		"table_row", "table_row | raw_table_row",
		"table_cell", "table_cell | raw_table_cell",
		"table_header", "table_header | raw_table_header",
		"table_caption", "raw_table_caption",
	)
	specs := []doc.NodeSpec{{
		Name: "raw_html", Group: "block", Content: "opening_tag? (block | raw_block)+", Defining: true, Isolating: true, Role: doc.Wrapper,
		Attrs: doc.AttrSpecs{noneCarried}, Carried: "carried",
	}}
	for _, t := range Page().Nodes() {
		if t.Keep() != "" || t.IsText() || t == Page().Top() {
			continue
		}
		spec := *t.Spec()
		spec.Name, spec.Content, spec.LinebreakReplacement = "raw_"+spec.Name, content.Replace(spec.Content), false
		if spec.Group != "" {
			spec.Group = "raw_" + spec.Group
		}
		if spec.Marks != nil {
			spec.Marks = new("html_span")
		}
		specs = append(specs, spec)
	}
	return specs
}
