package htmldoc

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/inert"
)

// The tiptap schema goes by its rules. This file adds what Tiptap's generateHTML
// writes and rules cannot say: markup that follows from other data, such as a
// table's columns or a task's checkbox. Reading takes that markup away again.

func isTiptap(s *doc.Schema) bool { return s == schemas.Tiptap() }

// withUniqueID returns rules that keep the attribute id as UniqueID does.
func withUniqueID(specs []doc.HTMLRule) []doc.HTMLRule {
	specs = slices.Clone(specs)
	for i, spec := range specs {
		others := slices.DeleteFunc(slices.Clone(spec.Attrs), func(a doc.HTMLAttrRule) bool { return a.Name == "id" })
		specs[i].Attrs = slices.Insert(others, 0, doc.HTMLAttrRule{Name: "id", Attr: "data-id", Kind: "string"})
	}
	return specs
}

// writeTiptap writes n by r if it needs more than r says, and reports whether it did.
func (w *ruleWriter) writeTiptap(r *rule, n *doc.Node) bool {
	switch n.Type().Name() {
	case "mention":
		w.startTags(r, n.Attrs())
		w.buf = htmlx.AppendText(w.buf, n.Label())
	case "taskItem":
		w.gather(r, n.Attrs(), 0)
		w.start("li")
		w.raw(`<label><input type="checkbox"`)
		if n.Attrs().Bool("checked") {
			w.raw(` checked="checked"`)
		}
		w.raw(`><span></span></label><div>`)
		w.fragment(n.Content())
	case "table":
		w.gather(r, n.Attrs(), 0)
		w.startTable(columnWidths(n))
		w.sections(n.Content(), 0, 0)
	default:
		return false
	}
	w.raw(r.end)
	return true
}

// minColumnWidth is the default of the Table extension's cellMinWidth, in pixels.
const minColumnWidth = 25

// maxColumns is the most that a browser lets a cell span.
const maxColumns = 1000

// columnWidths returns the width of each column by the table's first row, or 0
// where it has none.
func columnWidths(table *doc.Node) (widths []float64) {
	if table.Content().Len() == 0 {
		return nil
	}
	for _, cell := range table.Content().First().Content().All() {
		own, _ := cell.Attrs().Get("colwidth").([]any)
		for i := range min(cell.Attrs().Int("colspan"), max(maxColumns-len(widths), 1)) {
			var width float64
			if i < len(own) {
				width, _ = own[i].(float64)
			}
			widths = append(widths, width)
		}
	}
	return widths
}

// startTable writes the start tag of a table, and its columns.
func (w *ruleWriter) startTable(widths []float64) {
	property, total := "width", 0.0
	for _, width := range widths {
		if width == 0 {
			property, width = "min-width", minColumnWidth
		}
		total += width
	}
	w.declareAsDOM(property, formatNumber(total)+"px")
	w.start("table")
	w.start("colgroup")
	for _, width := range widths {
		property := "width"
		if width == 0 {
			property = "min-width"
		}
		w.declareAsDOM(property, formatNumber(max(width, minColumnWidth))+"px")
		w.start("col")
	}
	w.end("colgroup")
}

func (w *ruleWriter) startHighlight(color string) {
	if inert.Value(color) {
		w.attr("data-color", color)
		w.declareAsDOM("background-color", color)
		w.declareAsDOM("color", "inherit")
	}
	w.start("mark")
}

// declareAsDOM adds a declaration as an element's style.cssText spells it.
func (w *ruleWriter) declareAsDOM(property, value string) {
	if property == "font-family" {
		value = quoteFamilies(value)
	}
	if inert.Value(value) {
		w.extend("style", " ", property+": "+value+";")
	}
}

// quoteFamilies puts double quotes around the names of several words in a list
// of fonts, and around no others.
func quoteFamilies(list string) string {
	if strings.Contains(list, "(") { // as in var(--font, serif)
		return list
	}
	names := strings.Split(list, ",")
	for i, name := range names {
		names[i] = strings.Trim(name, ` '"`)
		if strings.Contains(names[i], " ") {
			names[i] = `"` + names[i] + `"`
		}
	}
	return strings.Join(names, ", ")
}

// prepareTiptap takes from el what Tiptap derives from other data. It reports
// false if el only wraps its content.
func prepareTiptap(el *html.Node) bool {
	switch el.DataAtom {
	case atom.Table:
		if columns := childOf(el, "colgroup"); columns != nil && !hasText(columns) {
			el.RemoveChild(columns)
			dropDeclarations(el, "width", "min-width")
		}
	case atom.Li:
		label := childOf(el, "label")
		if attrOf(el, "data-type") == "taskItem" && label != nil && !hasText(label) {
			el.RemoveChild(label)
		}
	case atom.Mark:
		if attrOf(el, "data-color") != "" {
			dropDeclarations(el, "background-color", "color")
		}
	case atom.P: // an image is a block, so the paragraph that Markdown gives it would be left empty
		only := el.FirstChild
		return len(el.Attr) > 0 || only == nil || only != el.LastChild || only.DataAtom != atom.Img
	}
	return true
}

func dropDeclarations(el *html.Node, properties ...string) {
	c := newClaim(el)
	c.dropStyle(func(d css.Declaration) bool { return slices.Contains(properties, d.Name) })
	el.Attr = c.left()
}
