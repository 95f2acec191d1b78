package sanitize

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/limit"
)

// A test is an input, the HTML that it must give, and the names removed.
type test struct{ in, want, removed string }

// unchecked stands for a list of removed names that a test is not about.
const unchecked = "*"

func run(t *testing.T, sanitize func(string) Content, tests []test) {
	t.Helper()
	for _, tt := range tests {
		c := sanitize(tt.in)
		if c.Err() != nil || c.HTML() != tt.want {
			t.Errorf("%q\n got %q, %v\nwant %q", tt.in, c.HTML(), c.Err(), tt.want)
		}
		if got := strings.Join(c.Removed(), " "); tt.removed != unchecked && got != tt.removed {
			t.Errorf("%q: removed %q, want %q", tt.in, got, tt.removed)
		}
		checkSettled(t, c)
	}
}

func TestHarmlessMarkupIsUntouched(t *testing.T) {
	for _, s := range []string{
		"", " a  b ", "\ny := 2\n", "\n\t<b> a </b>\n", "<pre>\n\na</pre>", "<pre><code>\na</code></pre>", "a&#13;b",
		"<li>a</li><li>b</li>", "<tr><td>a</td><td>b</td></tr><tr><th>c</th></tr>", "<td>a</td><td>b</td>",
		"<td><table><tbody><tr><td>a</td></tr></tbody></table></td>", "<p>a</p><p></p><p>\u00a0</p>",
		`<section class="a" id="b" lang="fr" dir="rtl" data-k="v" aria-label="c"><dl><dt><kbd>a</kbd></dt></dl></section>`,
		`<a href="#">a</a><a href="tel:+1">b</a><a href="/é a?b=c&amp;d">c</a><a id="d"></a>`,
		`<video controls=""><source src="/a.mp4" type="video/mp4"></video>`,
		`<p align="center">mso-list:l0 class=MsoNormal docs-internal-guid</p><p></p>`,
		`<p class="western xl2 Table" title="mso-list:l0 level1" data-online="1">a</p>`,
	} {
		run(t, HTML, []test{{s, s, ""}})
	}
}

func TestAllowlist(t *testing.T) {
	run(t, HTML, []test{
		{`<p>a<SCRIPT src=b>go()</SCRIPT>b<!-- c --></p>`, `<p>ab</p>`, "script"},
		{`<a href=/a>a</a><script></script><a onclick=go() href="java&#9;script:go()">b</a>`, `<a href="/a">a</a>b`, "script a onclick href"},
		{`<img src=a onerror=go() srcset=b><img src="data:image/svg+xml,a">`, `<img src="a">`, "onerror srcset img src"},
		{`<video src=a poster=javascript:go() autoplay></video><audio><source src=javascript:go()></audio>`, `<video src="a"></video>`, "poster autoplay audio source src"},
		{`<p hidden inert popover aria-hidden=true contenteditable=false data-pm-slice=a>a`, `<p>a</p>`, "hidden inert popover aria-hidden contenteditable data-pm-slice"},
		{`<p v-html=a x-on:click=a @click=a :b=a ng-click=a hx-get=a data-hx-get=a data-ng_init=a data-bind=a is=a>a`, `<p>a</p>`, unchecked},
		{`<p data-src=" javascript:go()" align="left;top:0">a`, `<p>a</p>`, "data-src align"},
		{`<body onload=go()><frame src=a>a`, `a`, "body onload frame src"},
		{`<noscript><p title="</noscript><img src=a onerror=go()>">`, `<img src="a">&#34;&gt;`, unchecked},
		{`<svg><style><a title="</style><img src=a onerror=go()>"></a></style></svg>a`, `a`, unchecked},
		{`<form><p>a</p></form><template>b</template><math>c</math><object>d</object><select><option>e</select>`, ``, "form template math object select"},
		{`<iframe src="https://player.vimeo.com/video/1" srcdoc=a allow="camera; autoplay"><script>go()</script></iframe>`,
			`<iframe src="https://player.vimeo.com/video/1" allow="autoplay"></iframe>`, "srcdoc allow"},
		{`<iframe src="https://example.com/">a</iframe>`, ``, "iframe src"},
		{`<font color=red>a</font> <x-y>b</x-y>`, `a b`, "font color x-y"},
		{`<xmp><b>a</xmp>`, `<pre>&lt;b&gt;a</pre>`, "xmp"},
		{"\uFEFF<P>a\r\nb\xff\x00</P>", "<p>a\nb\uFFFD</p>", ""},
		{`<h1>a<x-y><h2>b</h2></x-y></h1>`, `<h1>a</h1><h2>b</h2>`, "x-y"},
	})
}

func TestWordsStayApart(t *testing.T) {
	run(t, HTML, []test{
		{`a<center>b</center>c`, `a<p>b</p>c`, "center"},
		{`<h1>a<center>b</center>c</h1>`, `<h1>a<br>b<br>c</h1>`, "center"},
		{`a<fieldset>b<p>c</p>d</fieldset><b>e</b>`, `a<br>b<p>c</p>d<b><br>e</b>`, "fieldset"},
		{`a<form>b</form>c`, `a<br>c`, "form"},
		{`<p>a</p><tr><td>b</td><td>c</td></tr>d`, `<p>a</p><table><tbody><tr><td>b</td><td>c</td></tr></tbody></table>d`, ""},
		{`<col><tr><td>a<td>b`, `<table><colgroup><col></colgroup><tbody><tr><td>a</td><td>b</td></tr></tbody></table>`, ""},
		{`<meta charset=utf-8><tr><td>a</td></tr><script></script>`, `<tr><td>a</td></tr>`, "meta script"},
		{`<p>Use the <td> tag</p>`, `<p>Use the  tag</p>`, unchecked},
	})
}

func TestStyles(t *testing.T) {
	run(t, HTML, []test{
		{`<span style="FONT-WEIGHT:600">a</span><span style="font-weight:500">b</span>`, `<strong>a</strong>b`, "style"},
		{`<span style="font:oblique 700 12px/2 Arial">a</span><span style="font:12px Bold Italic">b</span>`, `<strong><em>a</em></strong>b`, "style"},
		{`<span style="font-weight:bold!important;font-weight:400">a</span>`, `<strong>a</strong>`, "style"},
		{`<span style="text-decoration:underline line-through">a</span>`, `<u><s>a</s></u>`, "style"},
		{`x<span style="vertical-align:super">2</span><span style="vertical-align:sub">i</span>`, `x<sup>2</sup><sub>i</sub>`, "style"},
		{`a<span style="font-weight:bold"> </span>b`, `a<strong> </strong>b`, "style"},
		{`<b style="font-weight:bold">a</b><em style="font-style:normal">b</em>`, `<b>a</b>b`, "style em"},
		{`<b>a<span style="font-weight:normal">b</span>c</b>`, `<strong>a</strong>b<strong>c</strong>`, unchecked},
		{`<div style="font-style:italic"> <p>a</p> <p style="font-style:normal">b</p></div>`, `<div> <p><em>a</em></p> <p>b</p></div>`, "style"},
		{`<tr style="font-weight:bold"><td>a<td style="font-weight:bold">b`, `<tr><td>a</td><td><strong>b</strong></td></tr>`, "style"},
		{`<a href=a><span style="text-decoration:underline">a</span></a>`, `<a href="a">a</a>`, "style"},
		{`<pre><span style="font-weight:bold">if</span> a</pre>`, `<pre>if a</pre>`, "style"},
	})
}

func TestMarkdown(t *testing.T) {
	run(t, Markdown, []test{
		{" only", " only", ""},
		{"**a** ", "<strong>a</strong> ", ""},
		{" ", " ", ""},
		{" a\n\nb ", "<p>a</p>\n<p>b</p>", ""},
		{"- [x] a\n- [ ] b\n", "<ul>\n<li data-checked=\"true\">a</li>\n<li data-checked=\"false\">b</li>\n</ul>", ""},
		{"```go\r\n\r\nif a {\r\n```", "<pre><code class=\"language-go\">\nif a {</code></pre>", ""},
		{"```\na\n\n```", "<pre><code>a\n</code></pre>", ""},
		{"[a](javascript:go()) <b onclick=go()>b</b><script>go()</script>", "<p>a <b>b</b></p>", "a href onclick script"},
	})
	c := Markdown("a|b\n:-:|-\n- [ ] c|d\n\n1. [x] e\n\n   f")
	for _, want := range []string{`<th align="center">a</th>`, `<li data-checked="true">`, `<p>e</p>`} {
		if !strings.Contains(c.HTML(), want) || c.Removed() != nil {
			t.Errorf("got %q, removed %q; want %s and nothing removed", c.HTML(), c.Removed(), want)
		}
	}
}

func TestText(t *testing.T) {
	run(t, Text, []test{{"\n <b>&amp;</b>\r\n", "\n &lt;b&gt;&amp;amp;&lt;/b&gt;\n", ""}})
}

func TestZero(t *testing.T) {
	if !(Content{}).IsZero() || !Default().Narrow(Content{}).IsZero() {
		t.Error("the zero Content is not zero")
	}
	if HTML("").IsZero() || Text("").IsZero() || Markdown("").IsZero() {
		t.Error("content made from an empty string is zero")
	}
}

func TestLimits(t *testing.T) {
	small := Policy{Limits: limit.Limits{ContentBytes: 10, Nesting: 1, ReopenedFormatting: 2}}
	repeated := Policy{Limits: limit.Limits{ReopenedFormatting: 2}}
	for name, c := range map[string]Content{
		"HTML size":       HTML(strings.Repeat("a", 1<<20+1)),
		"text size":       small.Text("12345678901"),
		"Markdown size":   small.Markdown("12345678901"),
		"narrowed size":   small.Narrow(Text("12345678901")),
		"nesting":         HTML(strings.Repeat("<div>", 501) + "a"),
		"narrowed depth":  small.Narrow(HTML("<b><i>a")),
		"repeated styles": repeated.HTML(`<div style="font-weight:bold"><p>a<p>b<p>c`),
	} {
		if _, ok := errors.AsType[*limit.Error](c.Err()); !ok || c.HTML() != "" || c.IsZero() {
			t.Errorf("%s: got %.20q, %v; want a limit error", name, c.HTML(), c.Err())
		}
	}
	for _, c := range []Content{HTML(strings.Repeat("a", 1<<20)), HTML(strings.Repeat("<div>", 500) + "a")} {
		if c.Err() != nil {
			t.Errorf("at a limit: %v", c.Err())
		}
	}
}

func TestPolicyCannotWiden(t *testing.T) {
	p := Default()
	p.Elements["script"] = []string{"src"}
	p.Attributes = append(p.Attributes, "onclick", "style", "hidden", "aria-hidden", "data-pm-slice", "href")
	p.Schemes = append(p.Schemes, "javascript")
	p.Embeds = append(p.Embeds, Embed{Host: "example.com"})
	const in = `<p onclick=a style=a hidden aria-hidden=true data-pm-slice=a href=a><a href=javascript:a>a</a></p>` +
		`<script src=a></script><iframe src=https://example.com/></iframe>`
	run(t, p.HTML, []test{{in, "<p>a</p>", unchecked}})
	if _, ok := Default().Elements["script"]; ok {
		t.Error("changing one Default changed the next")
	}
}

func TestPolicyNarrows(t *testing.T) {
	p := Policy{
		Elements:   map[string][]string{"p": nil, "a": {"href"}, "ul": nil, "li": nil, "td": nil, "iframe": {"src"}},
		Attributes: []string{"data-k"},
		Schemes:    []string{"https"},
		Embeds:     []Embed{},
	}
	tests := []test{
		{`<h1>a</h1><ol><li>b<li>c</ol>`, `<p>a</p><p>b</p><p>c</p>`, "h1 ol li"},
		{`<table><tr><td>a<td>b</table>`, `<p>a</p><p>b</p>`, unchecked},
		{`<p id=a data-k=b data-l=c>a<br>b`, "<p data-k=\"b\">a\nb</p>", "id data-l br"},
		{`<a href=http://example.com>a</a><a href=/b>b</a>`, `a<a href="/b">b</a>`, "a href"},
		{`<iframe src=https://youtube.com/embed/a></iframe>`, ``, "iframe src"},
	}
	run(t, p.HTML, tests)
	run(t, func(s string) Content { return p.Narrow(HTML(s)) }, tests)

	c := p.Narrow(HTML(`<i id=a onclick=b>a</i>`))
	if want := []string{"onclick", "i", "id"}; !slices.Equal(c.Removed(), want) {
		t.Errorf("Narrow removed %q, want %q", c.Removed(), want)
	}
}

func TestAllowsAttr(t *testing.T) {
	for _, tt := range []struct {
		element, name, value string
		want                 bool
	}{
		{"A", "HREF", "https://example.com", true},
		{"a", "href", "\x01JavaScript:go()", false},
		{"img", "alt", `"><script>`, true},
		{"img", "src", "", false},
		{"td", "align", "right", true},
		{"td", "width", "1;top:0", false},
		{"p", "style", "color:red", false},
		{"p", "href", "/a", false},
		{"p", "data-a onclick", "go()", false},
		{"p", "data-*", "a", false},
		{"script", "id", "a", false},
		{"iframe", "src", "https://example.com", false},
		{"iframe", "allow", "autoplay;fullscreen", true},
		{"iframe", "allow", "autoplay; camera", false},
	} {
		if got := (Policy{}).AllowsAttr(tt.element, tt.name, tt.value); got != tt.want {
			t.Errorf("AllowsAttr(%q, %q, %q) = %v", tt.element, tt.name, tt.value, got)
		}
	}
}

// The second check must hold by itself, and pass all that the filter passes.
func TestSecondCheck(t *testing.T) {
	const in = `<p onclick="a" style="a" hidden>a<script>go()</script><a href=" java&#9;script:a">b</a></p>`
	if got, want := secondCheck().Sanitize(in), `<p>a<a>b</a></p>`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, url := range []string{"", " ", "a", "a b:c", "1:a", "/a:b", " HT\tTP:a", "ſ:a", "a\u212A:a", "#"} {
		s := `<a href="` + url + `">a</a>`
		run(t, HTML, []test{{s, s, ""}})
	}
}

func BenchmarkHTML(b *testing.B) {
	for _, bm := range []struct{ name, in string }{
		{"text", "60 days"},
		{"clean", `<p>Now <b>60</b> <a href="/terms">days</a></p>`},
		{"styled", `<p onclick="go()">Now <span style="font-weight:700">60</span> days</p>`},
	} {
		b.Run(bm.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				HTML(bm.in)
			}
		})
	}
}
