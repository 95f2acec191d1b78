package page_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc/internal/page"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
)

func parse(t testing.TB, src string) *doc.Node {
	t.Helper()
	d, _, err := page.Parse(schemas.Page(), src, limit.Limits{})
	if err == nil {
		err = d.Check()
	}
	if err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	return d
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ src, want string }{
		{"", `paragraph`},
		{"<!-- c -->", `hidden_block, paragraph`},
		{"<!doctype html><title>t</title><body><p> a\n b </p></body>", `page_head, paragraph("a b")`},
		{"---\na: b\n---\nx", `page_head, paragraph("x")`},
		{"<dl><dt>a<dd>b</dl>", `wrapper(wrapper(paragraph("a")), wrapper(paragraph("b")))`},
		{"<a href=x><h2>a</h2></a><x-y><p>b</p></x-y>", `wrapper(heading("a")), wrapper(paragraph("b"))`},
		{"<h2><a id=x></a><div>a</div></h2>", `heading(hidden_inline, element("a"))`},
		{"<p><x-y>a</x-y> <kbd>b</kbd><svg><text>c</text></svg><input></p>", `paragraph(element("a"), " ", element("b"), embedded_inline, embedded_inline)`},
		{"<p>a <!--c--> b<br>\n c</p>", `paragraph("a ", hidden_inline, "b", hard_break, "c")`},
		{"<!-- wp:paragraph -->\n<p>a</p>\n<!-- /wp:paragraph -->", `hidden_block, paragraph("a"), hidden_block`},
		{"<iframe src=x></iframe><p><video></video></p>", `pinned_block, paragraph(embedded_inline)`},
		{"a\nb\n\n<b>c\n\nd</b>\n\n[gallery]", `paragraph("a b"), paragraph(strong("c d")), pinned_block`},
		{"<body>a\n\nb", `page_head, paragraph("a b")`},
		{"<ul><!--c--><li>a</li><ul><li>b</ul></ul>", `bullet_list(hidden_block, list_item(paragraph("a")), list_item(bullet_list(list_item(paragraph("b")))))`},
		{"<table><caption>a</caption><col>{% x %}<tr><!--c--><td>b</table>",
			`table(table_caption(paragraph("a")), hidden_block, pinned_block, table_row(hidden_block, table_cell(paragraph("b"))))`},
		{"<td>a", `table(table_row(table_cell(paragraph("a"))))`},
		{"<pre>\n<b>a</b>  {{ b }}\r\n[gallery]</pre>", `code_block(element("a"), "  {{ b }}\n[gallery]")`},
		{"<p>{{ a < b }} {% c %} <?= 1 > 0 ?> <% d %> {{ open</p>", `paragraph(pinned_inline, " ", pinned_inline, " ", pinned_inline, " ", pinned_inline, " {{ open")`},
		{"<p>[1] [edit] [citation needed] [x = 1] [video game] <code>{{ a }}</code></p>", `paragraph("[1] [edit] [citation needed] [x = 1] [video game] ", code("{{ a }}"))`},
		{`<p>[note]a[/note] [form id="1"]</p>`, `paragraph(pinned_inline, "a", pinned_inline, " ", pinned_inline)`},
		{`<ac:a /><p>a</p><ac:b><![CDATA[x > y]]></ac:b>`, `hidden_block, paragraph("a"), paragraph(element(hidden_inline))`},
		{"<p>Pick <select><option>a<option>b</select> <button>c</button></p>",
			`wrapper(paragraph("Pick"), wrapper(wrapper(paragraph("a")), wrapper(paragraph("b"))), paragraph(element("c")))`},
	} {
		if got := parse(t, c.src).Content().String(); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.src, got, c.want)
		}
	}
}

func TestRender(t *testing.T) {
	for _, c := range []struct{ src, want string }{
		{src: `<p dir="rtl" style="color: red; text-align: center">a&nbsp;&lt;b&gt; "c"</p>`},
		{src: `<h2 class="k" id="x"><a class="l" href="/?a&amp;b" title="t"><b>a</b> <i>b</i></a></h2>`},
		{src: `<p><em><a href="x">a</a> b</em><img alt="" src="s"><br></p>`},
		{src: `<ol start="3"><li>a<ul><li><p>b</p></li></ul></li></ol>`},
		{src: `<table><caption>c</caption><thead><tr><th colspan="2">h</th></tr></thead><tbody><tr><td></td></tr></tbody><tfoot><tr><td>f</td></tr></tfoot></table>`},
		{src: "<pre><code class=\"language-go\">\n<span class=\"k\">if</span>  x</code></pre><pre>\n\na</pre>"},
		{src: "<!--  c --><SCRIPT>a<b</SCRIPT>{{ x }}<p>a</p>b\n\nc\n\n[gallery]\n\nd"},
		{"<html><head><title>t</title></head><body><P CLASS=a>x&eacute;</body></html>", `<p class="a">xé</p>`},
		{`<a href="?a&copy=1&copy;">x</a>`, `<a href="?a&amp;copy=1©">x</a>`},
	} {
		if c.want == "" {
			c.want = c.src
		}
		if got := page.Render(parse(t, c.src)); got != c.want {
			t.Errorf("%q\n got %q\nwant %q", c.src, got, c.want)
		}
	}
}

func TestModelledAttributes(t *testing.T) {
	d := parse(t, `<h3 id=a align=RIGHT style="line-height:2;padding-inline-start:4em" contenteditable=false>x</h3>`+
		`<table><tbody contenteditable=false><tr><td>y</table>`)
	h := d.Content().First()
	if a := h.Attrs(); a.Int("level") != 3 || a.String("id") != "a" || a.String("align") != "right" || a.String("lineHeight") != "2" || a.Int("indent") != 2 {
		t.Errorf("the heading is %s", h.AppendJSON(nil))
	}
	for _, n := range []*doc.Node{h, d.Content().Last().Content().First()} {
		if lock, _ := n.HTMLAttr("contenteditable"); lock != "false" {
			t.Errorf("%v has lost its lock", n)
		}
	}
}

func TestParseContent(t *testing.T) {
	s := schemas.Page()
	for _, c := range []struct{ into, src, want, removed string }{
		{"paragraph", " a  <b>b</b> ", `" a ", strong("b"), " "`, ""},
		{"paragraph", "\n<p> a </p>\n", `"a"`, ""},
		{"paragraph", "<p>a</p>b", `paragraph("a"), paragraph("b")`, ""},
		{"paragraph", "{{ a }} [gallery]<!--c--><a id=x></a>", `"{{ a }} [gallery]"`, "a"},
		{"code_block", "\n a  <b>b</b><br>", `"\n a  ", strong("b"), hard_break`, ""},
		{"doc", " a\n\nb ", `paragraph("a b")`, ""},
		{"doc", "<li>a</li>\n<li>b</li>", `list_item(paragraph("a")), list_item(paragraph("b"))`, ""},
		{"doc", "<tr><td>a</td></tr>", `table_row(table_cell(paragraph("a")))`, ""},
		{"doc", "<td>a</td><th>b</th>", `table_cell(paragraph("a")), table_header(paragraph("b"))`, ""},
		{"doc", "<iframe src=x></iframe><video><p>a</p></video><ul></ul>", `paragraph("a")`, "iframe video ul"},
		{"doc", " ", ``, ""},
	} {
		f, removed, err := page.ParseContent(s, c.src, s.Node(c.into), limit.Limits{})
		if err != nil || f.String() != c.want || !slices.Equal(removed, strings.Fields(c.removed)) {
			t.Errorf("%q into %s\n got %s, %q, %v\nwant %s, %q", c.src, c.into, f, removed, err, c.want, c.removed)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		src string
		lim limit.Limits
	}{
		{"<p>abc</p>", limit.Limits{DocumentBytes: 9}},
		{strings.Repeat("<div>", 501), limit.Limits{}},
		{"<p a b c>", limit.Limits{Attributes: 2}},
		{"<table><tr><td>a<td>b<td>c</table>", limit.Limits{TableCells: 2}},
		{"<tr><td>a<td>b<td>c", limit.Limits{TableCells: 2}},
		{"<p><b class=a>" + strings.Repeat("<p>x", 20), limit.Limits{ReopenedFormatting: 10}},
	} {
		if _, err := page.Open(schemas.Page(), []byte(c.src), c.lim); !errors.Is(err, limit.ErrExceeded) {
			t.Errorf("%.40q with %+v: %v", c.src, c.lim, err)
		}
	}
	// Neither piles up open elements.
	parse(t, strings.Repeat("<ac:macro />", 1000))
	parse(t, strings.Repeat("<p><font size=2>x", 1000))
}

// FuzzOpen checks that any bytes give a valid document, and that a paragraph can
// be put before it or is refused.
func FuzzOpen(f *testing.F) {
	f.Add("<table>{{ a }}<b>x<tr><td><a name=x/>y</b></table><svg><![CDATA[")
	f.Add("\xff\xfe<\x00p\x00>\x00a")
	f.Add("<p {{ a }}=\"<?php ?>\">&notit;<pre>\r\n[a b=1]</p ><select><option>&#x1F600")
	f.Fuzz(func(t *testing.T, src string) {
		s, err := page.Open(schemas.Page(), []byte(src), limit.Limits{})
		if err != nil {
			return
		}
		d := s.Doc()
		if err := d.Check(); err != nil {
			t.Fatal(err)
		}
		page.Render(d)
		for _, content := range []doc.Fragment{parse(t, "<p>a</p>").Content().Append(d.Content()), reworded(d).Content()} {
			if _, _, err := s.Save(d.WithContent(content), nil); err != nil && !errors.Is(err, doc.ErrUnsavable) {
				t.Fatal(err)
			}
		}
	})
}

// reworded returns n with each "a" doubled and its children in reverse order.
func reworded(n *doc.Node) *doc.Node {
	if n.IsText() {
		return n.Schema().Text(strings.ReplaceAll(n.Text(), "a", "aa"), n.Marks())
	}
	nodes := n.Content().Nodes()
	for i, c := range nodes {
		nodes[i] = reworded(c)
	}
	slices.Reverse(nodes)
	return n.WithContent(doc.NewFragment(nodes...))
}
