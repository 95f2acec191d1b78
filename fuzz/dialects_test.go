package fuzz

import (
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc/markdown"
)

// A dialect is what the targets know of one, from its renderer's documentation.
type dialect struct {
	name   string
	page   string // with most of its syntax, and few words that occur twice
	pieces string // of its syntax, between semicolons
}

var dialects = []dialect{
	{"", mixedExtensions + "\n\n!!! note\n    Boxed words\n\n:::tip\nFenced hint\n:::\n\n(label)=\n## Labelled part\n\nSee {% if a %}maybe{% endif %} too. ^id\n",
		"\n!!! note\n    ;\n:::tip\n;\n:::\n;\n/// tab\n;\n///\n;{% if a %};{% endif %};{{< x >}};*|A|*;{: .c };\n(l)=\n;{ref}`a`; ^id;[@c];\nimport A from 'a'\n;\n<A>\n"},
	{"github", "# Release notes\n\n> [!WARNING]\n> Back everything up :tada: first.[^a]\n\n<details>\n<summary>More detail</summary>\n\nHidden *prose* inside\n\n</details>\n\n" +
		"<a id=\"old\"></a>\n## Formula part\n\n$$\nx^2\n$$\n\nPress <kbd>Escape</kbd> when $y$ grows.\n\n[^a]: Small print\n",
		":smile:;\n> [!NOTE]\n;<kbd>;</kbd>;\n<details>\n\n;\n\n</details>\n;\n<a id=x></a>\n;$`x`$;\n```math\n;[^a]"},
	{"mkdocs", "# Install guide {#top}\n\n[TOC]\n\n!!! note \"Season title\"\n    Only during ==spring== or ^^autumn^^.\n\n    - Nested item\n\n=== \"Linux\"\n\n    ```sh title=\"run\"\n    apt fetch\n    ```\n\n" +
		"## Glossary part\n\nTerm\n:   Meaning with ++ctrl+c++ and [button](/b){ .md-button }\n\n--8<-- \"part.md\"\n\n/// tip | Slash heading\nSlashed body\n///\n\n<div markdown>\nWrapped **prose**\n</div>\n\n*[HTML]: Markup\n",
		"\n!!! note\n    ;\n??? tip \"T\"\n    ;\n=== \"T\"\n    ;\n/// tab | T\n;\n///\n;\n:   ;{ .c };{: #i };==;^^;++a++;:material-x:;\n[TOC]\n;\\(x\\);\n--8<-- \"a\"\n;{! a !};\n::: mod\n;\n<div markdown>\n;\n</div>\n;\n*[A]: b\n;{{ v }}"},
	{"jekyll", "---\ntitle: Post\n---\n\n# Welcome aboard\n{: .big }\n\nHello {{ page.author }}, read [the guide]({% link a.md %}) *soon*{: .c}.\n\n{% if site.x %}\nConditional words\n{% endif %}\n\n" +
		"## Code part\n\n{% highlight ruby %}\nputs value\n{% endhighlight %}\n\n{% raw %}\nLiteral `{{ tag }}` sample\n{% endraw %}\n\nTerm\n: Meaning\n\n<div markdown=\"1\">\nWrapped prose\n</div>\n\n{% include foot.html %}\n",
		"{{ v }};{{;}};{%;%};{% if a %};{% endif %};\n{% raw %}\n;\n{% endraw %}\n;\n{% highlight c %}\n;\n{% endhighlight %}\n;{% comment %};{: .c };\n{: .c }\n;\n: ;\n*[A]: b\n;\n<div markdown=\"1\">\n;\n</div>\n"},
	{"hugo", "+++\ntitle = 'Post'\n+++\n\n# Welcome aboard {#top .big}\n\nRead [the guide]({{< ref \"a.md\" >}}) and {{< icon star >}} enjoy.\n{.lead}\n\n{{% notice title=\"Careful\" %}}\nBoxed **prose**\n{{% /notice %}}\n\n" +
		"## Code part\n\n{{< code lang=\"go\" >}}\nfunc main\n{{< /code >}}\n\nShown `{{</* sample */>}}` with \\(x\\).\n\nTerm\n: Meaning\n\n{{< figure src=\"a.png\" >}}\n",
		"{{< x >}};{{< /x >}};\n{{% y %}}\n;\n{{% /y %}}\n;{{<;>}};{{%;{{</*;*/>}};\n{.c}\n; {#i};\n: ;\\(x\\);\n\\[\n"},
	{"mdx", "import Tabs from '@theme/Tabs';\n\n# Install guide {#top}\n\n:::note[Season title]\nOnly during {props.when} or <Badge text=\"new\" /> later.\n:::\n\n<Tabs>\n  <TabItem label=\"Linux\">\n\n  Fetch the **package**\n\n  </TabItem>\n</Tabs>\n\n" +
		"## Code part\n\n{/* hidden */}\n\n```js title=\"a.js\"\nconst value\n```\n\n- Press <kbd>Escape</kbd> twice\n\nexport const x = 1\n",
		"\n:::tip\n;\n:::\n;\n::::\n;<A>;</A>;<A />;\n<B c={1}>\n;\n</B>\n;<>;</>;{a};{;};{/* c */};\nimport A from 'a'\n;\nexport ;\n```mdx-code-block\n; {#i}"},
	{"myst", "(top)=\n# Install guide\n\n% hidden\n\n```{note} Season title\n:class: wide\n\nOnly during {term}`spring` or {ref}`autumn <fall>`.\n```\n\n:::{admonition} Colon heading\nFenced body [@cite]\n:::\n\n+++\n\n" +
		"## Code part\n\n```{code-block} python\nprint value\n```\n\n:field: Listed words\n\nTerm\n: Meaning with {{ sub }} and {doc}`a`\n\n```{include} part.md\n```\n",
		"\n```{note}\n;\n:::{tip}\n;\n:::\n;\n:class: a\n;{term}`;{doc}`a`;\n(l)=\n;\n% ;\n+++\n;\n: ;\n:f: ;{.c};\n{#i}\n;[@c];{{ s }};\n```{include} a\n;\n```{raw} html\n"},
	{"vitepress", "# Install guide {#top}\n\n[[toc]]\n\n::: tip Season title\nOnly during {{ when }} or <Badge text=\"new\" /> later :tada:.\n:::\n\n::: code-group\n```js{1} [a.js]\nconst value\n```\n:::\n\n" +
		"## Other part\n\n<<< @/part.js\n\n<!--@include: ./part.md-->\n\nRead [the manual](/m){target=\"_self\"} first.\n\n<script setup>\nconst when = 1\n</script>\n",
		"\n::: tip\n;\n::: details T\n;\n::: v-pre\n;\n:::\n;{{ v }};{{;}};<A>;</A>;<A />;{.c};\n{.c}\n;:smile:;\n[[toc]]\n;\n<<< @/a\n;<!--@include: a-->"},
	{"pandoc", "---\ntitle: Paper\n---\n\n# Method overview {#sec-a}\n\n::: {.callout-note}\nShown by @smith and [others]{.smallcaps} in \\ref{fig}, near `r n` times.\n:::\n\n```{r}\nplot(x)\n```\n\n" +
		"## Result part\n\n| Day | Cost |\n|-----|------|\n| Monday | Five |\n\n: Table caption\n\nTerm\n:   Meaning [@doe, p. 3]\n\n+---+\n| a |\n+---+\n\n{{< include part.qmd >}}\n",
		"\n::: c\n;\n::: {.c}\n;\n:::\n;]{.c};{#i};@c;[@c];\n: ;\n~ ;\nTable: ;\n+---+\n;\\ref{a};\\begin{a};\n```{r}\n;`r ;`{=html};\n```{=html}\n;{{< x >}}"},
	{"obsidian", "# Daily note\n\nMet [[Ann|the designer]] about ==colours== and [[Plan#Goals]]. ^meet\n\n> [!faq]- Folded title\n> Quoted answer %%aside%% here\n\n![[chart.png]]\n\n" +
		"## Task part\n\n- [/] Half done\n- [x] Finished chore\n\n%%\nhidden\n%%\n\n```dataview\nLIST\n```\n\nMade <% tp.date.now() %> with `= this.file` inside.\n",
		"[[;]];[[a|;![[a]];==;%%;\n%%\n; ^id;\n^id\n;\n> [!faq]- ;\n- [/] ;\n```dataview\n;\n```query\n;`= ;`$= ;<% a %>;<%"},
}

func dialectOf(n uint8) dialect { return dialects[int(n)%len(dialects)] }

// spice returns src with up to most pieces of syntax put in, half of them the dialect's own.
func (d dialect) spice(c *choices, src string, most int) string {
	return c.scatter(c.spice(src, true, most/2), strings.Split(d.pieces, ";"), most/2)
}

func TestEveryDialectIsFuzzed(t *testing.T) {
	for _, known := range markdown.Dialects() {
		if !slices.ContainsFunc(dialects, func(d dialect) bool { return d.name == known.Name() }) {
			t.Errorf("there is no page in %s", known.Name())
		}
	}
}

func FuzzDialects(f *testing.F) {
	for n, d := range dialects {
		for i := range 12 {
			f.Add(uint8(n), d.page, seedScript(12*n+i))
		}
		for i, page := range sample(golden().pages, 60) {
			if page[0] == d.name {
				f.Add(uint8(n), page[1], seedScript(i))
			}
		}
	}
	f.Fuzz(func(t *testing.T, dialect uint8, src string, script []byte) { fuzzDialects(t, dialect, src, script) })
}

// fuzzDialects holds a file with a dialect's syntax to all that FuzzFiles asks of plain Markdown.
func fuzzDialects(t testing.TB, n uint8, src string, script []byte) {
	c, d := decode(script), dialectOf(n)
	src = c.asSaved(d.spice(c, src, 4))
	s := newSessionIn(t, document{markdownFile, src}, d.name)
	reader, _ := markdown.LookupDialect(d.name)
	checkOpens(t, src, reader.Open)
	s.checkFileEdits(c, src)
}
