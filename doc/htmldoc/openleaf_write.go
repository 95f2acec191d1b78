package htmldoc

import (
	"strconv"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc/internal/page"
	"github.com/stet-engine/stet/internal/css"
)

// openLeafNode writes n as the OpenLeaf editor does, down to the order of its attributes.
func (w *writer) openLeafNode(n *doc.Node) {
	t, a := n.Type(), n.Attrs()
	tag := openLeafTag(n)
	if a != t.DefaultAttrs() || !t.InlineContent() && t.IsLeaf() {
		w.openLeafAttrs(n)
	}
	w.start(tag)
	switch tag {
	case "br", "hr", "img":
		return
	case "pre":
		if name := a.String("language"); name != "" {
			w.attr("class", "language-"+name)
		}
		w.start("code")
		w.fragment(n.Content())
		w.end("code")
	case "table":
		w.raw(a.String("caption"))
		w.raw(a.String("colgroup"))
		w.sections(n.Content(), a.Int("headerRows"), a.Int("footerRows"))
	case "td", "th":
		content := n.Content()
		if p := content.First(); content.Len() == 1 && p.Role() == doc.Paragraph && p.Attrs().Equal(p.Type().DefaultAttrs()) {
			content = p.Content()
		}
		w.fragment(content)
	case "video", "audio":
		w.raw(a.String("furniture"))
	default:
		w.fragment(n.Content())
	}
	w.end(tag)
}

func headingTag(level int) string {
	return [...]string{"h1", "h2", "h3", "h4", "h5", "h6"}[min(max(level, 1), 6)-1]
}

func openLeafTag(n *doc.Node) string {
	if n.Role() == doc.Heading {
		return headingTag(n.Attrs().Int("level"))
	}
	if tag := page.UsualTag(n.Role()); tag != "" {
		return tag
	}
	switch name := n.Type().Name(); name {
	case "page_break":
		return "hr"
	case "named_anchor":
		return "a"
	case "doc":
		return "div"
	default:
		return name
	}
}

// copyAttrs adds the named attributes that have a value.
func (w *writer) copyAttrs(a doc.Attrs, names ...string) {
	for _, name := range names {
		if v, ok := spell(a.Get(name)); ok {
			w.attr(name, v)
		}
	}
}

// tableAttrs is like copyAttrs, but leaves out the empty ones that mean nothing.
func (w *writer) tableAttrs(a doc.Attrs, names ...string) {
	for _, name := range names {
		if v, ok := spell(a.Get(name)); ok && (v != "" || name == "border") {
			w.attr(name, v)
		}
	}
}

func (w *writer) tableStyle(a doc.Attrs) {
	for _, d := range css.Parse(a.String("style")) {
		w.declare(d.Name, d.Value)
	}
}

func (w *writer) openLeafAttrs(n *doc.Node) {
	a := n.Attrs()
	carried := a.Object(n.Type().Spec().Carried)
	plain := true // the editor puts the carried attributes of a plain element first
	switch n.Type().Name() {
	case "paragraph", "heading":
		w.tableAttrs(a, "dir", "id")
		w.declare("text-align", a.String("align"))
		if v, ok := spell(a.Get("lineHeight")); ok {
			w.declare("line-height", v)
		}
		if steps := a.Int("indent"); steps > 0 {
			w.declare("padding-inline-start", strconv.Itoa(2*steps)+"em")
		}
	case "ordered_list", "bullet_list":
		if start, ok := a.Get("start").(float64); ok && start != 1 {
			w.attr("start", formatNumber(start))
		}
		w.declare("list-style-type", a.String("listStyle"))
	case "image":
		w.copyAttrs(a, "src", "alt", "title", "width", "height")
		class := strings.TrimSpace(imageClassFor(a.String("align")) + " " + a.String("className"))
		if class != "" {
			w.attr("class", class)
		} else if align, _ := splitImageClass(carried.String("class")); align != "" {
			carried = carried.Without("class") // the alignment has been taken off
		}
	case "table":
		w.tableAttrs(a, "border", "cellpadding", "cellspacing", "width", "align", "summary", "class")
		w.tableStyle(a)
		plain = a.String("caption") == "" && a.String("colgroup") == "" && a.Int("headerRows") == 0 && a.Int("footerRows") == 0
	case "table_row":
		w.tableAttrs(a, "class", "align", "valign")
		w.tableStyle(a)
	case "table_cell", "table_header":
		w.tableAttrs(a, "align", "valign", "width", "height", "class", "scope", "headers", "abbr")
		for _, name := range [...]string{"colspan", "rowspan"} {
			if span := a.Int(name); span > 1 {
				w.attr(name, strconv.Itoa(span))
			}
		}
		if v, ok := spell(a.Get("colwidth")); ok {
			w.attr("data-colwidth", v)
		}
		w.tableStyle(a)
	case "video", "audio":
		w.copyAttrs(a, "src", "title", "controls", "width", "height", "poster")
		plain = a.String("furniture") == ""
	case "iframe":
		w.copyAttrs(a, "src", "title", "width", "height", "allow", "allowfullscreen")
	case "details":
		w.copyAttrs(a, "open")
	case "named_anchor":
		w.copyAttrs(a, "id")
	case "page_break":
		class := carried.String("class")
		if !strings.Contains(" "+strings.Join(words(class), " ")+" ", " "+pageBreakClass+" ") {
			class = strings.TrimSpace(class + " " + pageBreakClass)
		}
		w.attr("class", class)
	}
	if carried.Len() > 0 {
		w.carry(carried, plain && w.find("style") < 0 && carried.Get("style") == nil)
	}
}

func (w *writer) openLeafMark(m doc.Mark) (end string) {
	a := m.Attrs()
	switch m.Type().Name() {
	case "strong":
		w.raw("<strong>")
		return "</strong>"
	case "em":
		w.raw("<em>")
		return "</em>"
	case "link":
		w.copyAttrs(a, "href", "title", "target", "rel")
		if !w.repeatsID(m) {
			w.copyAttrs(a, "id")
		}
		w.start("a")
		return "</a>"
	case "text_color":
		w.declare("color", a.String("color"))
	case "background_color":
		w.declare("background-color", a.String("color"))
	case "font_family":
		w.declare("font-family", a.String("family"))
	case "font_size":
		w.declare("font-size", a.String("size"))
	case "language":
		w.copyAttrs(a, "lang")
	default:
		tag := page.UsualTag(m.Type().Role())
		w.start(tag)
		return "</" + tag + ">"
	}
	w.start("span")
	return "</span>"
}
