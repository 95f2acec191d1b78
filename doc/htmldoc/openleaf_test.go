package htmldoc_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
)

func TestContainersStayWhole(t *testing.T) {
	checkLoading(t, schemas.OpenLeaf(), []loadCase{
		{src: `<ol><li><h3>a</h3>b<li>c</ol>`, want: `<ol><li><p></p><h3>a</h3><p>b</p></li><li><p>c</p></li></ol>`},
		{src: `<ul><ul><li>a</ul><h2>b</h2></ul>`, want: `<ul><li><p></p><ul><li><p>a</p></li></ul><h2>b</h2></li></ul>`},
		{src: `<details>a<summary>s</summary></details>`, want: `<details><summary>s</summary><p>a</p></details>`},
		{src: `<details><summary><h3>a</h3></summary><p>b</p></details>`},
		{src: `<figure><img src="a"><figcaption><p>a</p><p>b</p></figcaption></figure>`,
			want: `<figure><img src="a"><figcaption>a<br>b</figcaption></figure>`, lost: []string{"the element <p>"}},
		{src: `<pre><div>a</div><div>b<br>c</div></pre>`, want: "<pre><code>a\nb\nc</code></pre>"},
		{src: `<pre>a<img src="i"></pre>`},
		{src: `<table><tfoot><tr><td>f<tbody><tr><td>b</table>`, want: `<table><tbody><tr><td>b</td></tr></tbody><tfoot><tr><td>f</td></tr></tfoot></table>`},
		{src: `<table><tbody><tr><td><p>a</p><div class="c">b</div></td><td>a<div class="c">b</div></td></tr></tbody></table>`},
		{src: `<small>a</small> b`, want: `<p><small>a</small> b</p>`},
		{src: `<h2><div>a</div>b</h2>`, want: `<h2>a</h2><p>b</p>`},
	})
}

func TestLoadingKeepsWhatItCan(t *testing.T) {
	checkLoading(t, schemas.OpenLeaf(), []loadCase{
		{src: "\uFEFF<P>a</P>\r\nb", want: `<p>a</p><p>b</p>`},
		{src: `<a href="/x"><div class="card">a</div></a>`},
		{src: `<div class="c"><a target="_top" href="/x">a</a><a href="/x" target="_top">b</a></div>`},
		{src: "<div class=\"c\"><pre>\n\na</pre></div>"},
		{src: `<p style="background-color:yellow;line-height:9">a</p><ul style="text-align:right"><li><p>b</p></li></ul>`},
		{src: `<p style="text-align:left;content:'a">a</p>`, want: `<p style="text-align:left">a</p>`},
		{src: `<p><img class="w-1/2 md:flex" src="a"></p>`},
		{src: `<hr class="ol-pagebreak wide"><div class="ol-pagebreak">words</div>`},
		{src: `<p><span style="color:hsl(120, 100%, 25%)">a</span><span style="color:#ff000080">b</span><span style="color:nocolor">c</span></p>`,
			want: `<p><span style="color:#008000">a</span><span style="color:rgba(255, 0, 0, 0.5)">b</span><span style="color:nocolor">c</span></p>`},
		{src: `<form><h1>a</h1><input></form><form><label>Name</label></form>`, want: `<h1>a</h1>`, lost: []string{"the element <form>", "the element <input>"}},
		{src: `<xmp><b></xmp>`, want: `<pre><code>&lt;b&gt;</code></pre>`, lost: []string{"the element <xmp>"}},
		{src: `<col><p>a</p>`, want: `<p>a</p>`},
	})
}

func TestLoadingDropsWhatIsActive(t *testing.T) {
	checkLoading(t, schemas.OpenLeaf(), []loadCase{
		{src: `<body class="home"><p onclick="x">a<!-- c --><?php x ?><script>x</script>`, want: `<p>a</p>`, lost: []string{
			"the attribute class of <body>", "the attribute onclick of <p>", "comments", "tags that start with <?", "the element <script>"}},
		{src: `<p><img src="data:image/svg+xml;base64,AA"><img src="a" srcset="b 1x,javascript:x 2x"></p>`, want: `<p><img><img src="a"></p>`,
			lost: []string{"the attribute src of <img>", "the attribute srcset of <img>"}},
		{src: `<div class="c"><iframe src="https://example.com/"></iframe><math><mtext><img src="a"></mtext></math></div>`, want: `<div class="c"></div>`,
			lost: []string{"the element <iframe>", "the element <math>"}},
		{src: `<table><caption onclick="x">a<style>b</style></caption><td>c</table>`, want: `<table><caption>a</caption><tbody><tr><td>c</td></tr></tbody></table>`,
			lost: []string{"the attribute onclick of <caption>", "the element <style>"}},
	})
}

func TestParseContent(t *testing.T) {
	s := schemas.OpenLeaf()
	for _, c := range []struct{ into, src, want, removed string }{
		{"paragraph", ``, ``, ""},
		{"doc", " \n", ``, ""},
		{"paragraph", " ", `" "`, ""},
		{"paragraph", " a \n <b>b</b> ", `" a ", strong("b"), " "`, ""},
		{"paragraph", `<p class="c"> a </p>`, `"a"`, "class"},
		{"paragraph", `<div>a</div>`, `"a"`, "div"},
		{"paragraph", `<p>a</p><p>b</p>`, `paragraph("a"), paragraph("b")`, ""},
		{"paragraph", `<h2>a</h2>`, `heading("a")`, ""},
		{"paragraph", ` a <video src="v"></video> b `, `paragraph("a"), video, paragraph("b")`, ""},
		{"paragraph", `<video src="v"></video> b`, `video, paragraph("b")`, ""},
		{"code_block", "\n a  <b>b</b><br>\n", `"\n a  ", strong("b"), hard_break, "\n"`, ""},
		{"doc", " a ", `paragraph("a")`, ""},
		{"doc", `<dl class="c"><dt>a</dt><dd><kbd title="t">b</kbd><kbd>c</kbd></dd></dl>`, `paragraph("a"), paragraph("bc")`, "dl class dt dd kbd title"},
		{"doc", `<li>a</li> <li>b</li>`, `list_item(paragraph("a")), list_item(paragraph("b"))`, ""},
		{"doc", `<li>a</li><p>b</p>`, `bullet_list(list_item(paragraph("a"))), paragraph("b")`, ""},
		{"table", `<tr><td>a</td></tr>`, `table_row(table_cell(paragraph("a")))`, ""},
		{"table_row", `<th>a</th><td>b</td>`, `table_header(paragraph("a")), table_cell(paragraph("b"))`, ""},
		{"bullet_list", `<p>a</p>`, `paragraph("a")`, ""},
		{"doc", `<p><iframe src="https://player.vimeo.com/video/1"></iframe></p>`, `iframe`, ""},
		{"doc", `<video src="v">No video</video>`, `video, paragraph("No video")`, ""},
		{"doc", `<figure><a href="/x"><img src="a"></a><figcaption>c</figcaption></figure>`, `figure(link(image), figcaption("c"))`, ""},
		{"doc", `<figure><pre>a</pre><figcaption>c</figcaption></figure>`, `code_block("a"), paragraph("c")`, "figure figcaption"},
		{"doc", `<details><summary><h3>a</h3></summary>b</details>`, `details(summary("a"), paragraph("b"))`, "h3"},
	} {
		f, removed, err := htmldoc.ParseContent(s, c.src, s.Node(c.into), limit.Limits{})
		if err != nil || f.String() != c.want || !slices.Equal(removed, strings.Fields(c.removed)) {
			t.Errorf("%q into %s: error %v\n got %s, removed %q\nwant %s, removed %q", c.src, c.into, err, f, removed, c.want, c.removed)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		name, src string
		lim       limit.Limits
	}{
		{"document size", "<p>abc</p>", limit.Limits{DocumentBytes: 9}},
		{"document size", `<a href="` + strings.Repeat("x", 400) + `"><div>` + strings.Repeat("<p>a", 100), limit.Limits{DocumentBytes: 1000}},
		{"reopened attribute bytes", `<p><font face="` + strings.Repeat("x", 10_000) + `">` + strings.Repeat("<p>a", 1000), limit.Limits{}},
		{"nesting", strings.Repeat("<div>", 501), limit.Limits{}},
		{"nesting", strings.Repeat("<ul>", 300), limit.Limits{}}, // each implies an item
		{"table cells", "<table><td><td><td>", limit.Limits{TableCells: 2}},
		{"table cells", "<td><td><td>", limit.Limits{TableCells: 2}},
		{"table cells", "<table>" + strings.Repeat("<tr><td colspan=1000>", 251), limit.Limits{}},
	} {
		s := schemas.OpenLeaf()
		_, _, loading := htmldoc.Parse(s, c.src, c.lim)
		_, _, writing := htmldoc.ParseContent(s, c.src, s.NodeFor(doc.Paragraph), c.lim)
		for _, err := range []error{loading, writing} {
			if e, ok := errors.AsType[*limit.Error](err); !ok || e.Name != c.name {
				t.Errorf("%.40q: got %v, want the %s limit", c.src, err, c.name)
			}
		}
	}
}
