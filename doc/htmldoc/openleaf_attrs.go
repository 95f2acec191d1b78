package htmldoc

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/css"
)

const pageBreakClass = "ol-pagebreak"

// imageAlignOf returns the alignment that a class gives an image, or "".
func imageAlignOf(class string) string {
	for _, align := range [...]string{"left", "right", "center"} {
		if class == imageClassFor(align) {
			return align
		}
	}
	return ""
}

func imageClassFor(align string) string {
	switch align {
	case "left":
		return "ol-float-left"
	case "right":
		return "ol-float-right"
	case "center":
		return "ol-align-center"
	}
	return ""
}

// nodeMeaning reads the start tag of a node, on top of what c has so far.
func (r *openLeafReader) nodeMeaning(el *html.Node, c *claim) *meaning {
	c.dropStyle(func(d css.Declaration) bool { return strings.HasPrefix(d.Name, "mso-") })
	m := &meaning{pre: keepsWhitespace(c.style)}
	m.typ = r.schema.Node(r.claimNode(el, c))
	if !m.typ.IsLeaf() {
		// Only text blocks and lists give up the styles that became marks.
		from := &claim{style: slices.Clone(c.style)}
		m.marks = r.takeEmphasis(from, nil)
		if m.typ.HasAttr("lineHeight") || m.typ.HasAttr("listStyle") {
			from = c
		}
		m.marks = r.takeFont(from, m.marks)
	}
	var err error
	m.attrs, err = fullAttrs(m.typ, c.attrs(m.typ.Spec().Carried))
	r.fail(err)
	return m
}

// claimNode takes the modelled attributes of el, and returns the name of its type.
func (r *openLeafReader) claimNode(el *html.Node, c *claim) string {
	switch el.Data {
	case "p":
		claimLayout(c)
		return "paragraph"
	case "h1", "h2", "h3", "h4", "h5", "h6":
		claimLayout(c)
		c.set("level", int(el.Data[1]-'0'))
		c.set("id", c.takeIf("id", plainID))
		return "heading"
	case "pre":
		name, rest := cutLanguage(attrOf(el, "class"))
		c.set("language", name)
		c.replace("class", rest)
		return "code_block"
	case "hr":
		if hasClass(el, pageBreakClass) {
			return "page_break"
		}
		return "horizontal_rule"
	case "div":
		return "page_break"
	case "ul", "ol":
		kind, _ := c.take("type")
		if c.declares("list-style-type") {
			c.set("listStyle", c.takeStyle("list-style-type", listStyle))
		} else {
			c.set("listStyle", listStyle(kind))
		}
		if el.Data == "ul" {
			return "bullet_list"
		}
		if start, ok := leadingInt(attrOf(el, "start")); ok {
			c.take("start")
			c.set("start", start)
		}
		return "ordered_list"
	case "li":
		return "list_item"
	case "img":
		c.copy("src", "alt", "title", "width", "height")
		align, classes := splitImageClass(attrOf(el, "class"))
		c.set("align", align)
		c.set("className", classes)
		return "image"
	case "br":
		return "hard_break"
	case "a":
		c.set("id", c.takeIf("id", plainID))
		return "named_anchor"
	case "table":
		c.copy("border", "cellpadding", "cellspacing", "width", "align", "summary", "class")
		claimTableStyle(c, "width", "height")
	case "tr":
		c.copy("class", "align", "valign")
		claimTableStyle(c, "height")
		return "table_row"
	case "td":
		claimCell(el, c)
		return "table_cell"
	case "th":
		claimCell(el, c)
		return "table_header"
	case "audio":
		c.copy("src", "title")
		c.flag("controls")
	case "video":
		c.copy("src", "title", "poster")
		c.flag("controls")
		claimSize(c)
	case "iframe":
		c.set("src", c.takeIf("src", strings.TrimSpace))
		c.copy("title", "allow")
		c.flag("allowfullscreen")
		claimSize(c)
	case "details":
		c.flag("open")
	}
	return el.Data
}

func plainID(v string) string {
	if parts := strings.Fields(v); len(parts) == 1 {
		return parts[0]
	}
	return ""
}

func claimLayout(c *claim) {
	// Only "auto" means anything without being modelled.
	dir := c.takeIf("dir", func(v string) string {
		if css.Keyword(v, "auto") != "" {
			return ""
		}
		return cmp.Or(css.Keyword(v, "ltr", "rtl"), "invalid")
	})
	c.set("dir", css.Keyword(dir, "ltr", "rtl"))

	align, _ := c.take("align")
	if c.declares("text-align") {
		align = c.takeStyle("text-align", func(v string) string { return alignment(v, dir) })
	}
	c.set("align", alignment(align, dir))
	c.set("lineHeight", c.takeStyle("line-height", lineHeight))

	for i, property := range [...]string{"padding-inline-start", "margin-inline-start", "padding-left", "margin-left"} {
		steps := 0
		c.takeStyle(property, func(v string) string {
			if steps = indentSteps(v); steps == 0 {
				return ""
			}
			return v
		})
		if steps > 0 {
			c.set("indent", steps)
		}
		if steps > 0 || i == 0 && c.declares(property) { // an indent is written over the first
			break
		}
	}
}

// cutLanguage returns the first language that classes name, and those that name none.
func cutLanguage(classes string) (name, rest string) {
	others := slices.DeleteFunc(words(classes), func(class string) bool {
		prefix, after, ok := strings.Cut(strings.ToLower(class), "-")
		if ok = ok && (prefix == "language" || prefix == "lang"); ok {
			name = cmp.Or(name, after)
		}
		return ok
	})
	return name, strings.Join(others, " ")
}

func splitImageClass(classes string) (align, rest string) {
	seen := map[string]bool{}
	others := slices.DeleteFunc(words(classes), func(class string) bool {
		align = cmp.Or(align, imageAlignOf(class))
		drop := seen[class] || imageAlignOf(class) != ""
		seen[class] = true
		return drop
	})
	return align, strings.Join(others, " ")
}

func claimSize(c *claim) {
	for _, name := range [...]string{"width", "height"} {
		c.set(name, c.takeIf(name, func(v string) string {
			if amount, unit := css.Measure(v); math.IsNaN(amount) || unit != "" && unit != "%" {
				return ""
			}
			return v
		}))
	}
}

// claimTableStyle models the background of a table or its part, and some lengths.
func claimTableStyle(c *claim, properties ...string) {
	color := c.takeIf("bgcolor", tableColor)
	if c.declares("background-color") {
		color = c.takeStyle("background-color", tableColor)
	}
	style := []css.Declaration{{Name: "background-color", Value: color}}
	for _, name := range properties {
		most := 1
		if name == "padding" {
			most = 4
		}
		style = append(style, css.Declaration{Name: name, Value: c.takeStyle(name, func(v string) string { return lengths(v, most) })})
	}
	c.set("style", joinStyle(slices.DeleteFunc(style, func(d css.Declaration) bool { return d.Value == "" })))
}

func claimCell(el *html.Node, c *claim) {
	span := func(name string, most int) int {
		v, _ := c.take(name)
		n, _ := leadingInt(v)
		n = min(max(n, 1), most)
		c.set(name, n)
		return n
	}
	span("rowspan", 65534)
	columns := span("colspan", 1000)
	var widths []any
	for v := range strings.SplitSeq(attrOf(el, "data-colwidth"), ",") {
		n, _ := strconv.Atoi(v)
		if !spelledWith(v, digits, 1, 5) || n < 1 || n > 10000 {
			widths = nil
			break
		}
		widths = append(widths, n)
	}
	if len(widths) == columns {
		c.set("colwidth", widths)
	}
	if attrOf(el, "valign") == "" {
		c.take("valign")
		c.set("valign", c.takeStyle("vertical-align", func(v string) string { return css.Keyword(v, "top", "middle", "bottom", "baseline") }))
	}
	c.copy("align", "valign", "width", "height", "class", "scope", "headers", "abbr")
	claimTableStyle(c, "padding")
}

// table reads a table, and takes its caption and columns out of the tree.
func (r *openLeafReader) table(el *html.Node) *meaning {
	c := newClaim(el)
	header, footer := orderSections(el)
	c.set("headerRows", header)
	c.set("footerRows", footer)
	var caption, columns strings.Builder
	for part, next := el.FirstChild, el; part != nil; part = next {
		next = part.NextSibling
		to := &columns
		if part.Data == "caption" {
			to = &caption
		}
		if part.Type == html.ElementNode && (part.Data == "caption" || part.Data == "colgroup") {
			el.RemoveChild(part)
			r.disarm(part)
			to.WriteString(r.markup(part))
		}
	}
	c.set("caption", strings.Clone(caption.String()))
	c.set("colgroup", strings.Clone(columns.String()))
	return r.nodeMeaning(el, c)
}

// markMeaning reads the start tag of a mark, which has nowhere to keep the
// attributes that it does not model.
func (r *openLeafReader) markMeaning(el *html.Node) *meaning {
	c, name := newClaim(el), ""
	switch el.Data {
	case "a":
		name = "link"
		c.copy("href", "title", "target", "rel")
		c.set("id", c.takeIf("id", plainID))
	case "b", "strong":
		name = "strong"
		if c.takeStyle("font-weight", func(v string) string { return css.Keyword(v, "normal", "400") }) != "" {
			name = ""
		}
	case "i", "em":
		name = "em"
		if c.takeStyle("font-style", func(v string) string { return css.Keyword(v, "normal") }) != "" {
			name = ""
		}
	case "u":
		name = "underline"
	case "s", "del":
		name = "strike"
	case "code":
		name = "code"
	case "sub":
		name = "subscript"
	case "sup":
		name = "superscript"
	}
	m := &meaning{marks: r.takeInlineStyle(c)}
	if name == "" {
		r.dropElement(el.Data)
	} else {
		m.marks = append(m.marks, r.mark(name, c.attrs("")))
	}
	r.dropAttrs(&html.Node{Data: el.Data, Attr: c.left()})
	return m
}

// styling reads a span or a font element.
func (r *openLeafReader) styling(el *html.Node) *meaning {
	c, m := newClaim(el), &meaning{}
	switch {
	case el.Data == "span":
		m.marks = r.withValue(r.takeInlineStyle(c), "language", c.takeIf("lang", language))
	case len(el.Attr) == 1:
		m.marks = r.withValue(m.marks, "text_color", c.takeIf("color", textColor))
		m.marks = r.withValue(m.marks, "font_family", c.takeIf("face", css.FontFamily))
	}
	m.whole = len(c.left()) == 0 && len(m.marks) > 0
	return m
}

func (r *openLeafReader) mark(name string, attrs doc.Attrs) doc.Mark {
	m, err := r.schema.Mark(name).New(attrs)
	r.fail(err)
	return m
}

// withValue appends a mark that has one attribute, unless value is empty.
func (r *openLeafReader) withValue(marks []doc.Mark, name, value string) []doc.Mark {
	if value == "" {
		return marks
	}
	attr := r.schema.Mark(name).Spec().Attrs[0].Name
	return append(marks, r.mark(name, doc.Attrs{}.With(attr, value)))
}

func (r *openLeafReader) takeInlineStyle(c *claim) []doc.Mark {
	if len(c.style) == 0 {
		return nil
	}
	background := c.takeStyle("background", textColor)
	background = cmp.Or(c.takeStyle("background-color", textColor), background)
	return r.withValue(r.takeFont(c, r.takeEmphasis(c, nil)), "background_color", background)
}

func (r *openLeafReader) takeFont(c *claim, marks []doc.Mark) []doc.Mark {
	marks = r.withValue(marks, "text_color", c.takeStyle("color", textColor))
	marks = r.withValue(marks, "font_family", c.takeStyle("font-family", css.FontFamily))
	return r.withValue(marks, "font_size", c.takeStyle("font-size", css.FontSize))
}

func (r *openLeafReader) takeEmphasis(c *claim, marks []doc.Mark) []doc.Mark {
	for _, e := range [...]struct{ property, value, mark string }{
		{"font-weight", "bold", "strong"},
		{"font-weight", "700", "strong"},
		{"font-style", "italic", "em"},
		{"text-decoration", "underline", "underline"},
		{"text-decoration", "line-through", "strike"},
		{"vertical-align", "sub", "subscript"},
		{"vertical-align", "super", "superscript"},
	} {
		if c.takeStyle(e.property, func(v string) string { return css.Keyword(v, e.value) }) != "" {
			marks = append(marks, r.mark(e.mark, doc.Attrs{}))
		}
	}
	return marks
}
