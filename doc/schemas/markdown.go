package schemas

import (
	"sync"

	"github.com/stet-engine/stet/doc"
)

// Markdown returns the schema of Markdown files. It holds only what GitHub
// Flavored Markdown can store, under the names that [OpenLeaf] uses. Syntax that
// stet does not edit, from front matter to shortcodes, is kept in leaves.
func Markdown() *doc.Schema { return markdownSchema() }

var markdownSchema = sync.OnceValue(func() *doc.Schema {
	optional := func(name string) doc.AttrSpec { return doc.AttrSpec{Name: name, Validate: "string|null"} }
	required := func(name string) doc.AttrSpec { return doc.AttrSpec{Name: name, Required: true, Validate: "string"} }
	number := func(name string) doc.AttrSpecs { return doc.AttrSpecs{{Name: name, Default: 1, Validate: "number"}} }
	kept := func(name, group string, keep doc.Keep, attr string) doc.NodeSpec {
		return doc.NodeSpec{Name: name, Group: group, Inline: group == "inline", Atom: true, Keep: keep, Attrs: doc.AttrSpecs{required(attr)}}
	}
	s, err := doc.NewSchema(doc.Spec{
		Name: "markdown",
		Nodes: []doc.NodeSpec{
			{Name: "doc", Content: "block+"},
			{Name: "paragraph", Content: "inline*", Group: "block"},
			{Name: "heading", Content: "inline*", Group: "block", Defining: true, Attrs: number("level")},
			{Name: "blockquote", Content: "block+", Group: "block", Defining: true, Attrs: doc.AttrSpecs{optional("callout")}},
			{Name: "code_block", Content: "text*", Group: "block", Marks: new(""), Code: true, Defining: true, Attrs: doc.AttrSpecs{optional("language")}},
			{Name: "horizontal_rule", Group: "block"},
			{Name: "bullet_list", Content: "list_item+", Group: "block"},
			{Name: "ordered_list", Content: "list_item+", Group: "block", Attrs: number("start")},
			{Name: "list_item", Content: "block+", Defining: true, Attrs: doc.AttrSpecs{{Name: "checked", Validate: "boolean|null"}}},
			{Name: "table", Content: "table_row+", Group: "block", Isolating: true},
			{Name: "table_row", Content: "(table_cell | table_header)+"},
			{Name: "table_cell", Content: "paragraph", Isolating: true, Attrs: doc.AttrSpecs{optional("align")}},
			{Name: "table_header", Content: "paragraph", Isolating: true, Attrs: doc.AttrSpecs{optional("align")}},
			{Name: "footnote", Content: "block+", Group: "block", Defining: true, Isolating: true, Role: doc.Wrapper, Attrs: doc.AttrSpecs{required("label")}},
			{Name: "text", Group: "inline"},
			{Name: "image", Group: "inline", Inline: true, Attrs: doc.AttrSpecs{required("src"), optional("alt"), optional("title")}},
			{Name: "hard_break", Group: "inline", Inline: true},

			kept("front_matter", "block", doc.Hidden, "source"),
			kept("link_definition", "block", doc.Hidden, "source"),
			kept("comment", "block", doc.Hidden, "html"),
			kept("html_block", "block", doc.Pinned, "html"),
			kept("source_block", "block", doc.Pinned, "source"), // math, shortcodes, directives, MDX imports

			kept("html_tag", "inline", doc.Hidden, "html"),          // a comment, or a start or end tag
			kept("html_void", "inline", doc.Embedded, "html"),       // a tag that has no end tag
			kept("html_active", "inline", doc.Pinned, "html"),       // a script, a style or an MDX component
			kept("source_inline", "inline", doc.Embedded, "source"), // math, a wikilink or a footnote reference
			kept("template", "inline", doc.Pinned, "source"),
			kept("empty_link", "inline", doc.Hidden, "source"),
			kept("block_suffix", "inline", doc.Hidden, "source"), // "{#id}" or "^id" at the end of a block
		},
		Marks: []doc.MarkSpec{
			{Name: "strong"},
			{Name: "em"},
			{Name: "strike"},
			{Name: "code"},
			{Name: "link", Inclusive: new(false), Attrs: doc.AttrSpecs{required("href"), optional("title")}},
		},
	})
	if err != nil {
		panic(err)
	}
	return s
})
