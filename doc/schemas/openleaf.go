package schemas

import (
	"slices"
	"sync"

	"github.com/stet-engine/stet/doc"
)

// OpenLeaf returns the schema of the OpenLeaf browser editor. An element that it
// does not model, or a wrapper with an attribute, is a sealed leaf that holds
// its markup. Other nodes carry the HTML attributes that they do not model.
func OpenLeaf() *doc.Schema { return openLeafSchema() }

var openLeafSchema = sync.OnceValue(func() *doc.Schema {
	const carried = "__openleafCarried"
	optional := func(names ...string) (attrs doc.AttrSpecs) {
		for _, name := range names {
			attrs = append(attrs, doc.AttrSpec{Name: name})
		}
		return attrs
	}
	with := func(name string, value any) doc.AttrSpecs { return doc.AttrSpecs{{Name: name, Default: value}} }
	required := func(name string) doc.AttrSpecs { return doc.AttrSpecs{{Name: name, Required: true}} }
	all := slices.Concat[doc.AttrSpecs]

	layout := optional("dir", "align", "lineHeight", "indent")
	cell := all(with("colspan", 1), with("rowspan", 1),
		optional("colwidth", "align", "valign", "width", "height", "class", "scope", "headers", "abbr", "style"))
	media := all(optional("src", "furniture", "title"), with("controls", false))

	nodes := []doc.NodeSpec{
		{Name: "doc", Content: "block+"},
		{Name: "paragraph", Content: "inline*", Group: "block", Attrs: layout},
		{Name: "heading", Content: "inline*", Group: "block", Defining: true, Attrs: all(with("level", 1), layout, optional("id"))},
		{Name: "blockquote", Content: "block+", Group: "block", Defining: true},
		{Name: "code_block", Content: "text*", Group: "block", Marks: new(""), Code: true, Defining: true, Attrs: optional("language")},
		{Name: "horizontal_rule", Group: "block"},
		{Name: "bullet_list", Content: "list_item+", Group: "block", Attrs: optional("listStyle")},
		{Name: "ordered_list", Content: "list_item+", Group: "block", Attrs: all(with("start", 1), optional("listStyle"))},
		{Name: "list_item", Content: "paragraph block*", Defining: true},
		{Name: "image", Group: "inline", Inline: true,
			Attrs: all(required("src"), optional("alt", "title", "width", "height", "align", "className"))},
		{Name: "hard_break", Group: "inline", Inline: true},
		{Name: "text", Group: "inline"},
		{Name: "table", Content: "table_row+", Group: "block", Isolating: true, Attrs: all(
			optional("border", "cellpadding", "cellspacing", "width", "align", "summary", "class", "caption", "colgroup"),
			with("headerRows", 0), with("footerRows", 0), optional("style"))},
		{Name: "table_row", Content: "(table_cell | table_header)*", Attrs: optional("class", "align", "valign", "style")},
		{Name: "table_cell", Content: "block+", Isolating: true, Attrs: cell},
		{Name: "table_header", Content: "block+", Isolating: true, Attrs: cell},
		{Name: "video", Group: "block", Atom: true, Attrs: all(media, optional("width", "height", "poster"))},
		{Name: "audio", Group: "block", Atom: true, Attrs: media},
		{Name: "iframe", Group: "block", Atom: true,
			Attrs: all(required("src"), optional("title", "width", "height", "allow"), with("allowfullscreen", true))},
		{Name: "details", Content: "summary block+", Group: "block", Defining: true, Isolating: true, Attrs: with("open", false)},
		{Name: "summary", Content: "inline*", Defining: true},
		{Name: "figure", Content: "inline+", Group: "block", Isolating: true},
		{Name: "figcaption", Content: "inline*", Group: "inline", Inline: true},
		{Name: "page_break", Group: "block", Atom: true},
		{Name: "named_anchor", Group: "inline", Inline: true, Atom: true, Attrs: required("id")},
		{Name: "unknown_block", Group: "block", Atom: true, Isolating: true, Keep: doc.Sealed, Attrs: all(with("html", ""), with("tag", "div"))},
		{Name: "unknown_inline", Group: "inline", Inline: true, Atom: true, Keep: doc.Sealed, Attrs: all(with("html", ""), with("tag", "span"))},
	}
	for i := range nodes {
		if n := &nodes[i]; n.Name != "doc" && n.Name != "text" && n.Keep == "" {
			n.Attrs, n.Carried = all(n.Attrs, optional(carried)), carried
		}
	}
	return mustCompile(doc.NewSchema(doc.Spec{Name: "openleaf", OwnHTML: true, Nodes: nodes, Marks: []doc.MarkSpec{
		{Name: "strong"},
		{Name: "em"},
		{Name: "underline"},
		{Name: "strike"},
		{Name: "code"},
		{Name: "text_color", Attrs: required("color")},
		{Name: "background_color", Attrs: required("color")},
		{Name: "font_family", Attrs: required("family")},
		{Name: "font_size", Attrs: required("size")},
		{Name: "subscript", Excludes: new("superscript")},
		{Name: "superscript", Excludes: new("subscript")},
		{Name: "language", Inclusive: new(false), Attrs: required("lang")},
		{Name: "link", Inclusive: new(false), Attrs: all(required("href"), optional("title", "target", "rel", "id"))},
	}}))
})
