package markdown_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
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
		{"hugo", "- a\n  {{< b >}}\nc\n\n{{< /b >}}\n- d", `bullet_list(list_item(p("a"), tags(p("c"))), list_item(p("d")))`},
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
		{"pandoc", "+--+\n|a |\n+--+\n\nTable: b\n\n|c|\n|-|\n\n: d {#e}", `source_block, definition_list(definition(p("b"))), table(table_row(table_header(p("c")))), definition_list(definition(p("d", block_suffix)))`},
		{"pandoc", `\ref{a} \cite[b]{c}[d] \def{\e{f}\}}{g} \\h{i} \j`, `p(source_inline, " ", source_inline, "[d] ", source_inline, " \\h{i} \\j")`},
		{"", "[see @a, p. 3; -@b] @c [@d](e) [@f] \\[@g]\n\n[@f]: h", `p("[see ", source_inline, ", p. 3; -", source_inline, "] @c ", link("@d"), " ", link("@f"), " [@g]"), link_definition`},
		{"myst", "[@a] @b", `p("[", source_inline, "] @b")`},
		{"mkdocs", "=== \"A\"\n    ```c\n    --8<-- \"a.c\"\n    ```\n~~~\n{!b!}\n~~~\n```\nc\n```", `container(title("A"), source_block), source_block, code_block("c")`},
		{"github", ":tada: 10:30:00 std::map::find a:b:", `p(source_inline, " 10:30:00 std::map::find a:b:")`},
		{"", "Hi *|FNAME|*", `p("Hi ", template)`},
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

func TestSyntaxOf(t *testing.T) {
	d := openIn(t, "myst", "(a)=\n:::{note}\nb {{ c }} $d$\n:::\n\n```{include} e\n```\n").Doc()
	var got []string
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if syntax, ok := markdown.SyntaxOf(n); ok {
			got = append(got, fmt.Sprint(syntax))
		}
		return true
	})
	want := "{label false}{directive false}{template tag true}{math false}{active directive true}"
	if strings.Join(got, "") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDirectiveKeepsATitleThatItNeeds(t *testing.T) {
	for name, want := range map[string]error{"admonition": doc.ErrUnsavable, "tab-item": doc.ErrUnsavable, "dropdown": nil} {
		source := openIn(t, "myst", ":::{"+name+"} Tides\nBody.\n:::\n")
		tr := transform.New(source.Doc())
		if err := tr.Delete(1, 1+source.Doc().Content().First().Content().First().Size()); err != nil {
			t.Fatal(err)
		}
		if _, _, err := saveBytes(source, tr.Doc()); !errors.Is(err, want) {
			t.Errorf("deleting the title of %s: got %v, want %v", name, err, want)
		}
	}
}

// sitePages returns the pages of real sites, each in its dialect.
func sitePages(t testing.TB) (samples []sample) {
	for _, path := range testenv.Files(t, "corpus/sites/*/*/*.md*") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		dialect := filepath.Base(filepath.Dir(filepath.Dir(path)))
		samples = append(samples, sample{Name: filepath.Base(path), Dialect: dialect, Markdown: string(data)})
	}
	return samples
}

func TestSitePagesSaveIdentical(t *testing.T) { checkSavesIdentical(t, everyNth(sitePages(t), 2)) }

func TestRandomEditsToSitePages(t *testing.T) {
	words, all := editRandomly(t, everyNth(sitePages(t), 3), *seeds, t.Logf)
	if 100*words.exact < 99*words.edits || 100*all.exact < 95*all.edits || 50*all.refused > all.edits {
		t.Errorf("words %+v, all %+v; want 99%% and 95%% exact, and at most 2%% refused", words, all)
	}
}

// Lines and pieces of the syntax of all dialects.
var (
	dialectLines = strings.Split("!!! a,!!! a \"b c\",=== \"d\",/// a | b,///,:::a[b],::: {.a},:::,::::,```{note} a,:::{a},```{code} c,```,:a: b,"+
		": a,(a)=,% a,{: .a },{.a},^a,<Ab>,</Ab>,<Ab />,<p markdown>,<div markdown>,</div>,</p>,{{< a >}},{{< /a >}},{% if %},{% endif %},"+
		"{% highlight c %},{% endhighlight %},--8<--,import a from 'a',{/* a */},%%,$$,<a id=a></a>,# a,- a,1. a,> a,a b,c d,e f,,,,,,", ",")
	dialectScraps = strings.Split("==,^^,[[a|,]],{a}`,`,{term}`a`,[a](b){: .c },[a]{.b},]({% a b %}),<kbd>,</kbd>,@a,[@a],\\a{,%%,{a},京,word, ", ",")
)

// dialectSoups returns, for each dialect, n files of random syntax.
func dialectSoups(n int) (samples []sample) {
	prefixes := []string{"", "", "", "", "  ", "    ", "    ", "\t", "> ", "- "}
	for _, d := range append(markdown.Dialects(), nil) {
		for i := range n * *seeds {
			r := rand.New(rand.NewPCG(uint64(i), uint64(len(samples))))
			var src strings.Builder
			for range 1 + r.IntN(10) {
				src.WriteString(prefixes[r.IntN(len(prefixes))] + dialectLines[r.IntN(len(dialectLines))])
				for r.IntN(5) == 0 {
					src.WriteString(dialectScraps[r.IntN(len(dialectScraps))])
				}
				src.WriteString("\n")
			}
			samples = append(samples, sample{Name: fmt.Sprint(d.Name(), " soup ", i), Dialect: d.Name(), Markdown: src.String()})
		}
	}
	return samples
}

func TestDialectSoupSavesIdentical(t *testing.T) { checkSavesIdentical(t, dialectSoups(100)) }

func TestRandomEditsToDialectSoup(t *testing.T) {
	if _, all := editRandomly(t, dialectSoups(20), 1, t.Logf); 10*all.refused > all.edits {
		t.Errorf("%+v; want at most 10%% refused", all)
	}
}

// costlyInDialects returns about size bytes of each line and piece of syntax.
func costlyInDialects(size int) (inputs []string) {
	for _, line := range dialectLines {
		inputs = append(inputs, strings.Repeat(line+"\n", size/(len(line)+1)))
	}
	for _, scrap := range append(dialectScraps, "<Ab a='", "{'", "{/*", "]({", "]: {", "<div>\n", `\begin{a}`+"\n", "import {\n\n", "a\n: b\n") {
		inputs = append(inputs, "</div></Ab>{% endif %}{{< /a >}}\n\n"+strings.Repeat(scrap, size/len(scrap)))
	}
	return inputs
}

func TestCostlyDialectInputEnds(t *testing.T) {
	for _, d := range append(markdown.Dialects(), nil) {
		for _, src := range costlyInDialects(1 << 11) {
			if _, err := d.Open([]byte(src), limit.Limits{}); err != nil && !errors.Is(err, limit.ErrExceeded) {
				t.Errorf("%s %.60q: %v", d.Name(), src, err)
			}
		}
	}
}

// BenchmarkCostlyInDialects shows the time that 256 KB of each line and piece of syntax takes.
func BenchmarkCostlyInDialects(b *testing.B) {
	inputs := costlyInDialects(1 << 18)
	for _, d := range append(markdown.Dialects(), nil) {
		for _, src := range inputs {
			b.Run(fmt.Sprintf("%s/%q", d.Name(), src[max(0, len(src)-12):]), func(b *testing.B) {
				for b.Loop() {
					d.Open([]byte(src), limit.Limits{})
				}
			})
		}
	}
}
