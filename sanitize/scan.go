package sanitize

import (
	"strings"

	"golang.org/x/net/html"
)

// An input is what the tokens of some HTML tell, and its tree would not.
type input struct {
	html    string       // the source, with a table around rows and cells that had none
	tags    []html.Token // the start tags
	vendors vendors
	styled  bool // some tag has a style attribute
}

func scan(src string) input {
	var (
		in     input
		tables orphanWrapper
		offset int
	)
	z := html.NewTokenizer(strings.NewReader(src))
	for tt := z.Next(); tt != html.ErrorToken; tt = z.Next() {
		raw := src[offset : offset+len(z.Raw())]
		t := html.Token{Type: tt, Data: raw}
		if tt != html.TextToken {
			t = z.Token()
		}
		switch tt {
		case html.SelfClosingTagToken:
			t.Type = html.StartTagToken
			fallthrough
		case html.StartTagToken:
			in.tags = append(in.tags, t)
			in.vendors |= vendorsOf(t)
			in.styled = in.styled || attrIn(t.Attr, "style") != ""
		case html.CommentToken:
			if condition(t.Data) != "" {
				in.vendors |= office
			}
		}
		tables.token(t, offset)
		offset += len(raw)
	}
	in.html = tables.apply(src)
	return in
}

// impliedTable is the attribute that marks a table put around orphans. Its value
// is the name of the first of them.
const impliedTable = "stet-implied"

// An orphanWrapper finds the runs of rows and cells that lie outside any table.
// A parser ignores their tags, which would join the words of adjacent cells.
type orphanWrapper struct {
	runs    []orphanRun
	depth   int  // of real tables
	inRun   bool // the last run has not ended
	inCell  bool // of that run
	started bool // some content has been seen
}

type orphanRun struct {
	start, end int // byte offsets; an end of 0 is the end of the input
	first      string
	certain    bool // it begins the input or has an end tag, so it is no tag named in prose
}

func (w *orphanWrapper) token(t html.Token, offset int) {
	switch {
	case t.Type == html.TextToken:
		if !isBlank(t.Data) {
			w.other(offset)
		}
		return
	case t.Type != html.StartTagToken && t.Type != html.EndTagToken:
		return
	}
	opens := t.Type == html.StartTagToken
	switch t.Data {
	case "html", "head", "body", "meta":
	case "table":
		if opens || w.depth == 0 {
			w.inCell = w.inCell && opens
			w.other(offset)
		}
		if opens {
			w.depth++
		} else {
			w.depth = max(w.depth-1, 0)
		}
	case "caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr", "td", "th":
		if w.depth > 0 {
			return
		}
		if opens && !w.inRun {
			w.runs = append(w.runs, orphanRun{start: offset, first: t.Data, certain: !w.started})
			w.inRun = true
		} else if w.inRun && !opens {
			w.runs[len(w.runs)-1].certain = true
		}
		w.inCell = w.inRun && opens && (t.Data == "td" || t.Data == "th" || t.Data == "caption")
	default:
		w.other(offset)
	}
}

// other notes content that is no part of a table's structure.
func (w *orphanWrapper) other(offset int) {
	w.started = true
	if w.inRun && !w.inCell {
		w.runs[len(w.runs)-1].end, w.inRun = offset, false
	}
}

func (w *orphanWrapper) apply(src string) string {
	if len(w.runs) == 0 {
		return src
	}
	var b strings.Builder
	done := 0
	for _, r := range w.runs {
		if !r.certain {
			continue
		}
		b.WriteString(src[done:r.start] + "<table " + impliedTable + "=" + r.first + ">")
		if done = r.start; r.end > 0 {
			b.WriteString(src[r.start:r.end] + "</table>")
			done = r.end
		}
	}
	b.WriteString(src[done:])
	return b.String()
}

// restoreOrphans takes the implied table away again where its rows, or the cells
// of its one row, are all the content. Beside other content it stays a table.
func (c *cleaner) restoreOrphans(root *html.Node) {
	if table := onlyChild(root); is(table, "table") && hasAttr(table, impliedTable) {
		holder := onlyChild(table)
		if first := attr(table, impliedTable); is(holder, "tbody") {
			if row := onlyChild(holder); is(row, "tr") && (first == "td" || first == "th") {
				holder = row
			}
			if skipFiller(holder.FirstChild) != nil {
				detach(holder)
				for n := range children(root) {
					detach(n)
				}
				root.AppendChild(holder)
				lift(holder)
			}
		}
	}
	eachElement(root, func(n *html.Node) {
		if is(n, "table") {
			c.dropNamed(n, impliedTable)
		}
	})
}
