package schemas

import (
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/wordpress"
)

// Page returns the schema for HTML that people keep in files: whole pages,
// fragments and templates. It holds any markup, and all that a reader sees in
// it is text that can be searched and edited.
//
// The common types have the names that they have in [OpenLeaf]. Any other
// element is a "wrapper" around blocks, or an "element" mark on text. Every
// node and mark keeps its HTML attributes, in order, in "carried", where null
// holds the place of one that the type models. A paragraph is "bare" if it
// stands for text with no tags around it. Markup that is not text, such as a
// comment, an svg or a template tag, is a leaf with a [doc.Keep].
func Page() *doc.Schema { return pageSchema() }

var pageSchema = sync.OnceValue(func() *doc.Schema {
	const carried = "carried"
	type attrs = doc.AttrSpecs
	text := func(name string) doc.AttrSpec { return doc.AttrSpec{Name: name, Validate: "string|null"} }
	needed := func(name string) doc.AttrSpec { return doc.AttrSpec{Name: name, Required: true, Validate: "string"} }
	number := func(name string, n int) doc.AttrSpec { return doc.AttrSpec{Name: name, Default: n, Validate: "number"} }
	flag := func(name string, b bool) doc.AttrSpec {
		return doc.AttrSpec{Name: name, Default: b, Validate: "boolean"}
	}
	object := func(name string) doc.AttrSpec { return doc.AttrSpec{Name: name, Validate: "object|null"} }
	indent := doc.AttrSpec{Name: "indent", Validate: "number|null"}
	cell := func() attrs { return attrs{number("colspan", 1), number("rowspan", 1), text("align")} }

	nodes := []doc.NodeSpec{
		{Name: "paragraph", Group: "block", Content: "inline*",
			Attrs: attrs{text("align"), text("lineHeight"), indent, flag("bare", false)}},
		{Name: "heading", Group: "block", Content: "inline*", Defining: true,
			Attrs: attrs{number("level", 1), text("align"), text("lineHeight"), indent, text("id")}},
		{Name: "blockquote", Group: "block", Content: "block+", Defining: true},
		{Name: "code_block", Group: "block", Content: "(text | kept_inline)*", Marks: new("element"), Code: true, Defining: true,
			Attrs: attrs{text("language"), flag("codeTag", true), object("codeCarried")}},
		{Name: "horizontal_rule", Group: "block"},
		{Name: "bullet_list", Group: "block", Content: "(list_item | kept_block)+"},
		{Name: "ordered_list", Group: "block", Content: "(list_item | kept_block)+", Attrs: attrs{number("start", 1)}},
		{Name: "list_item", Content: "block+", Defining: true},
		{Name: "table", Group: "block", Content: "(table_row | table_caption | kept_block)+", Isolating: true,
			Attrs: attrs{number("headerRows", 0), number("footerRows", 0)}},
		{Name: "table_row", Content: "(table_cell | table_header | kept_block)*"},
		{Name: "table_cell", Content: "block+", Isolating: true, Attrs: cell()},
		{Name: "table_header", Content: "block+", Isolating: true, Attrs: cell()},
		{Name: "table_caption", Content: "block+", Isolating: true, Role: doc.Wrapper},
		{Name: "wrapper", Group: "block", Content: "block+", Defining: true, Isolating: true, Role: doc.Wrapper,
			Attrs: attrs{{Name: "tag", Default: "div", Validate: "string"}}},
		{Name: "image", Group: "inline", Inline: true,
			Attrs: attrs{text("src"), text("alt"), text("title"), text("width"), text("height")}},
		{Name: "hard_break", Group: "inline", Inline: true, LinebreakReplacement: true},
	}
	for i := range nodes {
		nodes[i].Carried, nodes[i].Attrs = carried, append(nodes[i].Attrs, object(carried))
	}
	source := attrs{needed("html")}
	nodes = append(nodes,
		doc.NodeSpec{Name: "text", Group: "inline"},
		doc.NodeSpec{Name: "hidden_block", Group: "block kept_block", Keep: doc.Hidden, Attrs: source, Attach: attachedSide},
		doc.NodeSpec{Name: "pinned_block", Group: "block kept_block", Keep: doc.Pinned, Attrs: source},
		doc.NodeSpec{Name: "page_head", Group: "block", Keep: doc.Hidden, Attrs: source},
		doc.NodeSpec{Name: "hidden_inline", Group: "inline kept_inline", Inline: true, Keep: doc.Hidden, Attrs: source},
		doc.NodeSpec{Name: "embedded_inline", Group: "inline kept_inline", Inline: true, Keep: doc.Embedded, Attrs: source},
		doc.NodeSpec{Name: "pinned_inline", Group: "inline kept_inline", Inline: true, Keep: doc.Pinned, Attrs: source},
	)

	marks := []doc.MarkSpec{
		{Name: "link", Inclusive: new(false), Attrs: attrs{needed("href"), text("title")}},
		{Name: "element", Excludes: new(""), Attrs: attrs{needed("tag")}},
		{Name: "font_family", Attrs: attrs{needed("family")}},
		{Name: "font_size", Attrs: attrs{needed("size")}},
		{Name: "strong", Attrs: attrs{text("tag")}},
		{Name: "em", Attrs: attrs{text("tag")}},
		{Name: "underline"},
		{Name: "strike", Attrs: attrs{text("tag")}},
		{Name: "code"},
		{Name: "subscript", Excludes: new("subscript superscript")},
		{Name: "superscript", Excludes: new("subscript superscript")},
	}
	for i := range marks {
		marks[i].Carried, marks[i].Attrs = carried, append(marks[i].Attrs, object(carried))
	}

	s, err := doc.NewSchema(doc.Spec{Name: "page", OwnHTML: true, Nodes: append([]doc.NodeSpec{{Name: "doc", Content: "block+"}}, nodes...), Marks: marks})
	if err != nil {
		panic(err) // the spec is a constant
	}
	return s
})

// attachedSide attaches to a block the comments that WordPress puts around it, and
// the settings that Confluence puts before the body of a macro or a task.
func attachedSide(n *doc.Node) doc.Side {
	if htmlx.StartsWithSetting(n.Source()) {
		return doc.Next
	}
	switch wordpress.Parse(n.Source()).Kind {
	case wordpress.Opener:
		return doc.PairStart
	case wordpress.Closer:
		return doc.PairEnd
	}
	return 0
}
