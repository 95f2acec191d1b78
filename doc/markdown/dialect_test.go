package markdown_test

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/limit"
)

// openIn opens src in the dialect with a name, or in none for "".
func openIn(t testing.TB, name, src string) *markdown.Source {
	t.Helper()
	d, ok := markdown.LookupDialect(name)
	if !ok && name != "" {
		t.Fatalf("no dialect %q", name)
	}
	s, err := d.Open([]byte(src), limit.Limits{})
	if err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	if err := s.Doc().Check(); err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	return s
}

// shape abbreviates the children of a document.
func shape(d *doc.Node) string {
	s := strings.TrimSuffix(strings.TrimPrefix(d.String(), "doc("), ")")
	return strings.NewReplacer("paragraph", "p", "active_container(opening_tag, ", "tags(", ", closing_tag)", ")").Replace(s)
}

func TestReadDialects(t *testing.T) {
	for _, c := range []struct{ dialect, src, want string }{
		{"mkdocs", "!!! note \"A *b*\"\n    c\n\n    - d\ne", `container(title("A ", em("b")), p("c"), bullet_list(list_item(p("d")))), p("e")`},
		{"mkdocs", "=== \"A\"\n\n    ??? tip\n\t\tb\n", `container(title("A"), container(p("b")))`},
		{"mkdocs", "/// tip | A\n    open: true\nb\n///\n/// lone", `container(title("A"), p("b")), p("/// lone")`},
		{"mkdocs", "- a\n\n    b\n\n  c", `bullet_list(list_item(p("a"), p("b"))), p("c")`},
		{"mkdocs", "a\nb\n:   c\n\n    d\n: e\n\nf\n\n: g", `definition_list(term("a"), term("b"), definition(p("c"), p("d")), definition(p("e")), term("f"), definition(p("g")))`},
		{"mkdocs", "--8<-- \"a\"\n::: b.c\n    d: e\n\n*[F]: g\n[TOC]", `source_block, source_block, hidden_block, source_block`},
		{"mkdocs", "![a](b){ width=3 } ==c== a == b :material-d: ++e+f++", `p(image, " ", span("c"), " a == b ", source_inline, " ", source_inline)`},
		{"mkdocs", "<div markdown>\n<div>\n</div>\n\na\n</div>", `tags(html_block, p("a"))`},
		{"mkdocs", "<small>\n*a*\n</small>\n\n<div>\n\n<hr>\n\n</div>\n# b", `p(html_span(" "), em(html_span("a")), html_span(" ")), html_block, heading("b")`},
		{"jekyll", "<p markdown=\"1\">\n  *a*\n  b\n</p>", `p(em("a"), " b")`},
		{"mdx", "<A>\n    <B />\n\n  - c\n    - d\n</A>", `tags(source_block, bullet_list(list_item(p("c"), bullet_list(list_item(p("d"))))))`},
		{"myst", "a\n:b c: d\n  e\n:f:", `p("a"), definition_list(definition(p("d e")), definition(p))`},
		{"jekyll", "# a\n{: .b }\n\n{: .c }\n- d\n{:toc}", `heading("a"), attachment_below, attachment_above, bullet_list(list_item(p("d"))), attachment_below`},
		{"jekyll", "{% highlight c %}\n# a\n{% endhighlight %}\n{% if b %}\nc\n{% endif %}", `code_block("# a"), tags(p("c"))`},
		{"jekyll", "[a]({% link b.md %}){: .c } [d][e]\n\n[e]: {{ site.url }}/f", `p(link("a"), " ", link("d")), link_definition`},
		{"jekyll", "{% if a %}\nb {% endif %}", `source_block, p("b ", template)`},
		{"hugo", "{\n\"a\": 1\n}\n## b {c=d}\n{{ e }}", `front_matter, heading("b", block_suffix), p("{{ e }}")`},
		{"hugo", "{{< a >}}\n    {{% b %}}\n    c\n    {{% /b %}} {{% b %}}\n    d\n    {{% /b %}}\n{{< /a >}}", `tags(tags(p("c"), source_block, p("d")))`},
		{"hugo", "a\n{{< b >}}\nc", `p("a ", template, " c")`},
		{"mdx", "<A b=\">\"\n  c={'}'}>\n      d\n\n      ```\n</A>\n      ```\n</A>", `tags(p("d"), code_block("</A>"))`},
		{"mdx", "a\n\n     - b\n\n<p>c {d}</p>", `p("a"), container(bullet_list(list_item(p("b")))), p(html_span("c "), html_span(template))`},
		{"mdx", "export const a = {\n\n}\n\n{/* b */}\n# c {#d}", `source_block, hidden_block, heading("c", block_suffix)`},
		{"mdx", "::::tip[A]{.b}\n:::note C\nd\n:::\n::::\n:::", `container(title("A"), container(title("C"), p("d"))), source_block`},
		{"myst", "(a)=\n```{note} B\n:class: c\nd\n```\n% e", `attachment_above, container(title("B"), p("d")), hidden_block`},
		{"myst", "```{code-block} c\n---\na: b\n---\nd\n```\n:::{include} e\n:::", `code_block("d"), source_block`},
		{"myst", "{term}`a` {ref}`b <c>` {doc}`d` [e]{.f}", `p(code("a"), " ", code("b"), " ", source_inline, " ", span("e"))`},
		{"vitepress", "<<< a\n::: tip B {c}\n{{ d }} <Badge />\n:::", `source_block, container(title("B"), p(template, " ", html_active))`},
		{"pandoc", "::: {.a}\n::: b\n@c d@e.f `r g`\n:::\n:::\n```{r}\nh\n```", `container(container(p(source_inline, " ", link("d@e.f"), " ", template))), source_block`},
		{"obsidian", "- [/] [[a|b]] %%c%%\n^d\n\n%%\ne\n\n%%", `bullet_list(list_item(p(span("b"), " ", hidden_inline))), attachment_below, hidden_block`},
		{"github", "<a id=\"a\"></a>\n## b\n:::\n{{ c }}", `attachment_above, heading("b"), p("::: {{ c }}")`},
		{"github", "東京\n駅 서울\n역", `p("東京駅 서울 역")`},
		{"github", "<a id=b>c</a> <kbd>d</kbd> <i></i>", `p(html_tag, "c", html_tag, " ", html_span("d"), " ", html_tag, html_tag)`},
		{"", "!!! note\n    a\n\n!!! Read this\n\n```{python}\nb\n```", `container(p("a")), p("!!! Read this"), code_block("b")`},
		{"", "<Note>\n  a\n</Note>\n\n    b", `tags(p("a")), code_block("b")`},
	} {
		if got := shape(openIn(t, c.dialect, c.src).Doc()); got != c.want {
			t.Errorf("%s %q:\n got %s\nwant %s", c.dialect, c.src, got, c.want)
		}
	}
}
