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
	// syntax is kept for markup that a dialect adds, and says under which name.
	syntax := func(name, group string, keep doc.Keep, attr string) doc.NodeSpec {
		spec := kept(name, group, keep, attr)
		spec.Attrs = append(spec.Attrs, optional("syntax"))
		return spec
	}
	tag := func(name string) doc.NodeSpec {
		spec := syntax(name, "", doc.Pinned, "source")
		spec.Attrs[0] = doc.AttrSpec{Name: "source", Default: "", Validate: "string"} // a child that is required needs defaults
		return spec
	}
	attachment := func(name string, side doc.Side) doc.NodeSpec {
		spec := syntax(name, "block", doc.Hidden, "source")
		spec.Attach = func(*doc.Node) doc.Side { return side }
		return spec
	}
	footnoteMark := syntax("footnote_mark", "inline", doc.Embedded, "source")
	footnoteMark.Incidental = true
	s, err := doc.NewSchema(doc.Spec{
		Name: "markdown",
		Nodes: append([]doc.NodeSpec{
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

			// An admonition, a tab or a directive. Its source is open, the title, tail, the body and close.
			{Name: "container", Content: "title? block*", Group: "block", Defining: true,
				Attrs: doc.AttrSpecs{required("syntax"), required("open"), required("tail"), required("close")}},
			{Name: "title", Content: "inline*", Defining: true},
			// A component or a shortcode, with its children.
			{Name: "active_container", Content: "opening_tag block* closing_tag", Group: "block", Defining: true, Isolating: true, Role: doc.Wrapper,
				Attrs: doc.AttrSpecs{required("syntax")}},
			{Name: "definition_list", Content: "(term* definition)+", Group: "block"},
			{Name: "term", Content: "inline*", Defining: true},
			{Name: "definition", Content: "block+", Defining: true, Attrs: doc.AttrSpecs{optional("open")}}, // open is the name of a field

			{Name: "text", Group: "inline"},
			{Name: "image", Group: "inline", Inline: true, Attrs: doc.AttrSpecs{required("src"), optional("alt"), optional("title")}},
			{Name: "hard_break", Group: "inline", Inline: true},

			kept("front_matter", "block", doc.Hidden, "source"),
			kept("link_definition", "block", doc.Hidden, "source"),
			kept("comment", "block", doc.Hidden, "html"),
			kept("html_block", "block", doc.Pinned, "html"),
			syntax("source_block", "block", doc.Pinned, "source"), // math, a lone shortcode, an include, an import
			syntax("hidden_block", "block", doc.Hidden, "source"), // a dialect's own kind of comment
			tag("opening_tag"),
			tag("closing_tag"),
			attachment("attachment_above", doc.Next),
			attachment("attachment_below", doc.Previous),

			kept("html_tag", "inline", doc.Hidden, "html"),            // a comment, or a start or end tag with no partner
			kept("html_void", "inline", doc.Embedded, "html"),         // a tag that has no end tag
			syntax("html_active", "inline", doc.Pinned, "html"),       // a script, a style or an MDX component
			syntax("source_inline", "inline", doc.Embedded, "source"), // math, a wikilink, a citation
			syntax("template", "inline", doc.Pinned, "source"),
			footnoteMark,
			syntax("hidden_inline", "inline", doc.Hidden, "source"),
			kept("empty_link", "inline", doc.Hidden, "source"),
			syntax("block_suffix", "inline", doc.Hidden, "source"), // "{#id}" or "^id" at the end of a block
		}, rawHTMLNodes()...),
		Marks: []doc.MarkSpec{
			{Name: "strong"},
			{Name: "em"},
			{Name: "strike"},
			{Name: "code"},
			{Name: "link", Inclusive: new(false), Attrs: doc.AttrSpecs{required("href"), optional("title")}},
			// Text between two delimiters of the owner's, such as "==", or "[[page|" and "]]".
			{Name: "span", Inclusive: new(false), Excludes: new(""), Attrs: doc.AttrSpecs{required("open"), required("close")}},
			// The same for the tags of an element, such as <kbd>.
			{Name: "html_span", Inclusive: new(false), Excludes: new(""), Attrs: doc.AttrSpecs{required("html"), required("close"), noneCarried}, Carried: "carried"},
		},
	})
	if err != nil {
		panic(err)
	}
	return s
})
