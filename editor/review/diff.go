package review

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/formats"
)

// A Diff shows a change to a person. Nothing that changes is left out or cut.
// All its strings are untrusted text.
type Diff []Hunk

// A Hunk is one changed place. Old and New are whole blocks, with their
// formatting and addresses: as Markdown in a Markdown document, and else as HTML.
type Hunk struct {
	Where  string `json:"where"`            // such as `block 4, under "Pricing"`
	Before string `json:"before,omitempty"` // the end of the text before it, if whole blocks come or go
	Old    string `json:"old"`
	New    string `json:"new"`
	After  string `json:"after,omitempty"` // the start of the text after it, likewise
}

// A Piece is a run of words in a [Hunk]. Where Old and New are the same, it is unchanged.
type Piece struct {
	Old, New string
}

// Pieces returns h word by word. The pieces add up to its Old and its New.
func (h Hunk) Pieces() []Piece {
	var pieces []Piece
	add := func(old, now string) {
		if old != "" || now != "" {
			pieces = append(pieces, Piece{old, now})
		}
	}
	done := 0
	for _, p := range diff.TextPhrases(h.Old, h.New) {
		add(h.Old[done:p.A0], h.Old[done:p.A0])
		add(h.Old[p.A0:p.A1], h.New[p.B0:p.B1])
		done = p.A1
	}
	add(h.Old[done:], h.Old[done:])
	return pieces
}

// Lines returns d with each old line after "- " and each new one after "+ ". It
// is safe on a terminal.
func (d Diff) Lines() string {
	return d.format(func(h Hunk) string { return prefixed("- ", Printable(h.Old)) + prefixed("+ ", Printable(h.New)) })
}

// Words returns d with its words marked as [-old-]{+new+}, and with color also in
// red and green. Such a mark in the text itself is broken up by a backslash. It
// is safe on a terminal.
func (d Diff) Words(color bool) string {
	marks := strings.NewReplacer("[-", `[\-`, "-]", `-\]`, "{+", `{\+`, "+}", `+\}`)
	marked := func(text, open, end, paint string) string {
		if text == "" {
			return ""
		}
		text = open + marks.Replace(Printable(text)) + end
		if color && paint != "" {
			return paint + strings.ReplaceAll(text, "\n", "\x1b[0m\n"+paint) + "\x1b[0m"
		}
		return text
	}
	return d.format(func(h Hunk) string {
		var b strings.Builder
		for _, p := range h.Pieces() {
			if p.Old == p.New {
				b.WriteString(marked(p.Old, "", "", ""))
			} else {
				b.WriteString(marked(p.Old, "[-", "-]", "\x1b[31m") + marked(p.New, "{+", "+}", "\x1b[32m"))
			}
		}
		return prefixed("  ", b.String())
	})
}

func (d Diff) format(body func(Hunk) string) string {
	var b strings.Builder
	for _, h := range d {
		b.WriteString(prefixed("@@ ", Printable(h.Where)) + prefixed("  ", Printable(h.Before)) + body(h) + prefixed("  ", Printable(h.After)))
	}
	return b.String()
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix) + "\n"
}

// Printable returns untrusted text in a form that is safe on a terminal and hides
// nothing. Control, direction and zero-width characters become escapes such as
// \x1b; newlines, tabs and joiners stay.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !strings.ContainsRune("\n\t\u200c\u200d", r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// show returns the diff of edits to d.
func show(d *doc.Node, edits []edit) Diff { return newViewer(d).show(edits) }

// A viewer makes diffs of one document.
type viewer struct {
	doc      *doc.Node
	starts   []int
	headings []*doc.Node
}

func newViewer(d *doc.Node) *viewer {
	v := &viewer{doc: d}
	for pos, n := range d.Headings(0) {
		v.starts, v.headings = append(v.starts, pos), append(v.headings, n)
	}
	return v
}

func (v *viewer) show(edits []edit) Diff {
	var out Diff
	for len(edits) > 0 {
		e := edits[0]
		h, old, now := Hunk{Where: v.where(e)}, e.old, e.new
		if siblings := e.parent.Content(); e.inline() {
			var content doc.Fragment
			done := 0
			for ; len(edits) > 0 && edits[0].start == e.start; edits = edits[1:] {
				content = content.Append(siblings.Cut(done, edits[0].from-e.start)).Append(edits[0].new)
				done = edits[0].to() - e.start
			}
			old, now = doc.NewFragment(e.parent), doc.NewFragment(e.parent.WithContent(content.Append(siblings.Cut(done, siblings.Size()))))
		} else {
			edits = edits[1:]
			h.Before, h.After = v.around(e)
		}
		if e.source != nil {
			h.Old, h.New = strings.TrimSuffix(e.source.Old, "\n"), strings.TrimSuffix(e.source.New, "\n")
		} else {
			h.Old, h.New = markup(old, now, e.parent)
		}
		out = append(out, h)
	}
	return out
}

// where names the place of e by its number at each depth, and its heading.
func (v *viewer) where(e edit) string {
	p, err := v.doc.Resolve(e.from)
	if err != nil {
		return ""
	}
	var path []string
	for depth := 0; depth <= p.Depth() && !p.Node(depth).Type().InlineContent(); depth++ {
		name := "block"
		switch p.Node(depth).Role() {
		case doc.BulletList, doc.OrderedList:
			name = "item"
		case doc.Table:
			name = "row"
		case doc.TableRow:
			name = "cell"
		}
		if depth == 0 || depth == p.Depth() || name != "block" || p.Node(depth).Content().Len() > 1 {
			path = append(path, fmt.Sprint(name, " ", p.Index(depth)+1))
		}
		if name == "row" && depth < p.Depth() { // a cell says little alone
			path[len(path)-1] += fmt.Sprintf(" (%q)", p.Node(depth+1).Content().Summary(60))
		}
	}
	for i := len(v.starts) - 1; i >= 0; i-- {
		if v.starts[i]+v.headings[i].Size() <= e.from {
			path = append(path, fmt.Sprintf("under %q", v.headings[i].Content().Summary(60)))
			break
		}
	}
	return strings.Join(path, ", ")
}

// around returns some text from each side of e.
func (v *viewer) around(e edit) (before, after string) {
	const shown = 72
	if rows := e.parent.Content(); e.parent.Role() == doc.Table {
		i, _ := rows.Find(e.from - e.start)
		j := i + e.old.Len()
		return rows.Range(max(i-1, 0), i).Summary(shown), rows.Range(j, min(j+1, rows.Len())).Summary(shown)
	}
	v.doc.Walk(max(e.from-4*shown, 0), min(e.to()+4*shown, v.doc.Content().Size()), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if !n.Type().InlineContent() {
			return true
		}
		text := []rune(strings.Join(strings.Fields(n.Content().PlainText()), " "))
		switch {
		case pos < e.from && len(text) > shown:
			before = "…" + string(text[len(text)-shown:])
		case pos < e.from && len(text) > 0:
			before = string(text)
		case pos >= e.to() && after == "":
			after = doc.Abbreviate(string(text), shown)
		}
		return false
	})
	return before, after
}

// markup writes two runs of blocks in the first notation that tells them apart.
func markup(old, now doc.Fragment, parent *doc.Node) (x, y string) {
	own := formats.OfSchema(parent.Schema())
	renderOwn := func(f doc.Fragment) string { return strings.Trim(own.Render(f), "\n") }
	notations := []func(doc.Fragment) string{renderOwn, renderHTML, renderJSON}
	role := parent.Role()
	needsContext := role == doc.Table || role == doc.TableRow || role == doc.OrderedList // alone, a row would read as a header, and an item as the first
	if !own.Traits().ReadAsSource || needsContext {
		notations = notations[1:]
	}
	for _, render := range notations {
		x, y = render(old), render(now)
		if x != y {
			break
		}
	}
	return x, y
}

func renderHTML(f doc.Fragment) string {
	var lines []string
	for _, n := range f.All() {
		if n.Type().Keep() != "" {
			lines = append(lines, n.Source())
		} else {
			lines = append(lines, htmldoc.RenderFragment(doc.NewFragment(n)))
		}
	}
	return strings.Join(lines, "\n")
}

func renderJSON(f doc.Fragment) string {
	var b []byte
	for _, n := range f.All() {
		b = n.AppendJSON(b)
	}
	return string(b)
}
