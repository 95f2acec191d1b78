package editor_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
)

// ticks lets a raw string hold Markdown, with "´" for a backtick and "¶" for a line end.
var ticks = strings.NewReplacer("´", "`", "¶", "\n").Replace

// What a writer of documentation would send goes in as it is.
func TestOrdinaryMarkdownIsWritten(t *testing.T) {
	everywhere := []string{
		`If a < b and c > d, use ´List<String>´ or ´{ a: 1 }´.`,
		`It costs $5 (or $10). Put ´<script src="a.js">´ in ´<head>´, and see [´<a onclick="f()">´](/a).`,
		`´´´html¶<script src="a.js"></script>¶<button onclick="f()" style="a: b">Go</button>¶´´´`,
		`1. Declare it:¶¶    ´´´java¶    Map<String, List<Integer>> a = new HashMap<>();¶    ´´´¶¶2. Run it.`,
		`´´´´md¶´´´js¶f()¶´´´¶´´´´`,
		`´´´js title="a.js"¶const a = { once: true, style: "b" }¶´´´`,
		`| Key | Does |¶| --- | --- |¶| <kbd>Ctrl</kbd> | ´a<b>´<br />and more |`,
		`For x&lt;y, see ´for (i=0;i<n;i++)´.`,
		`- [ ] Open¶- [x] Done`,
		`Sample data: see [the guide](https://a.example/b?c=d&e=f "Guide").[^1]¶¶[^1]: A note.`,
		`Energy is $E = mc^2$, and $a$ is in ´${a}´.`,
	}
	const math, workflow = `$$¶\sum_{i=1}^{n} \frac{a_i}{f(x)} < \infty, a<b + c¶$$¶¶If $i<n$ and $j<m + 1$, stop.`, `´´´yaml¶run: echo ${{ github.sha }}¶´´´`
	const formulas = `So $x^{1/2} + \sum_{i<n} f'(i)$, $\frac{\text{Total}(x)}{f'(x)}$, $\mathbb{E}[X] = {n \choose k}$ and $\{1{,}000\}$.`
	const details = `<details>¶<summary>More</summary>¶¶Some **bold** words.¶¶´´´xml¶<dependency><name>a</name></dependency>¶´´´¶¶</details>`
	for dialect, own := range map[string][]string{
		"":          {math, workflow, `It takes <5 ms, see <https://a.example>.`, `> [!NOTE]¶> Mind it.`, `## Roses {#roses}`, formulas},
		"github":    {math, workflow, `GET /users/{id} takes <5 ms.`, `<p align="center"><img src="a.png" width="200" alt="A"></p>`},
		"mkdocs":    {math, workflow, `## Roses {#roses}`, `![A](a.png){ width="300" loading=lazy }`, `=== "Go"¶¶    ´´´go¶    f()¶    ´´´`, `´´´py linenums="1" hl_lines="2"¶f()¶´´´`},
		"jekyll":    {math, `[Go](/go){: .button target="_blank"}`, `Note.¶{: .note }`},
		"hugo":      {math, workflow, `´´´go {linenos=true,hl_lines=[2]}¶f()¶´´´`},
		"mdx":       {workflow, `:::tip[Title]¶It takes \<5 ms, for \{id\}.¶:::`, `´´´jsx title="a.jsx" {1,3} showLineNumbers¶<A onClick={f} />¶´´´`, `## Roses {#roses}`},
		"myst":      {math, workflow, `´´´{figure} a.png¶:width: 200px¶:alt: A¶¶Caption.¶´´´`, `See {ref}´a <b>´ and ´<script>´.`, `´´´{code-block} html¶:linenos:¶¶<script>f()</script>¶´´´`},
		"vitepress": {math, workflow, `´´´vue{1,3} [a.vue]¶<a @click="f">{{ a }}</a>¶´´´`, `::: details More¶Words.¶:::`, `## Roses {#roses}`},
		"pandoc":    {math, workflow, `::: {.callout-note title="A"}¶Words [@a].¶:::`, `![A](a.png){width=50% fig-align="center"}`},
		"obsidian":  {math, workflow, `> [!tip]- Title¶> See [[Page#Part|this]] and ==that==. ^a1`},
	} {
		if dialect == "mkdocs" || dialect == "jekyll" { // which read no Markdown in HTML unless they are asked to
			own = append(own, `<details markdown="1">¶<summary>More</summary>¶¶Some **bold** words.¶¶´´´sh¶make¶´´´¶¶</details>`)
		} else {
			own = append(own, details)
		}
		for _, markdown := range append(own, everywhere...) {
			markdown = ticks(markdown)
			e := openMarkdown(t, dialect, "Start.\n")
			_, err := e.Edit(add("Start", editor.ScopeBlock, markdown))
			if got := string(e.Bytes()); got != "Start.\n\n"+markdown+"\n" {
				t.Errorf("%s, %q: got %q, %v", dialect, markdown, got, err)
			}
		}
	}
}

func TestRefusedMarkdownGetsAdviceThatWorks(t *testing.T) {
	for _, c := range []struct{ dialect, refused, advice, mended string }{
		{"mdx", `It takes <5 ms.`, `\<`, `It takes \<5 ms.`},
		{"mdx", `One<br>two`, `"/>"`, `One<br />two`},
		{"mdx", `See <https://a.example>.`, `[text](address)`, `See [it](https://a.example).`},
		{"mdx", `´´´¶    ´´´¶{a}¶´´´`, "longer", `´´´´¶    ´´´¶{a}¶´´´´`},
		{"jekyll", `´´´html title="a"¶<script>f()</script>¶´´´`, "only a language", `´´´html¶<script>f()</script>¶´´´`},
		{"jekyll", `Use ´ <script> ´.`, "starts with a space", `Use ´<script>´.`},
		{"jekyll", `a¶{: ¶¶#b onclick="f()"}`, `\{`, `a¶\{: ¶¶b onclick="f()"}`},
		{"pandoc", `$´$<script>´`, "escape", `\$´$<script>´`},
		{"pandoc", `A <img¶¶onerror=f()>`, "&lt;", `A &lt;img¶¶onerror=f()>`},
		{"vitepress", `A¶¶    {{ a }}`, "fences", `A¶¶´´´¶{{ a }}¶´´´`},
		{"vitepress", `Press <kbd>a *b</kbd> c* now.`, "emphasis", `Press <kbd>a *b*</kbd> *c* now.`},
		{"vitepress", `::: tip¶<div>¶¶::: info¶a¶:::¶¶</div>¶:::`, "close a tag", `:::: tip¶<div>¶¶::: info¶a¶:::¶¶</div>¶::::`},
		{"mdx", `:::tip¶<div>¶¶:::note¶a¶:::¶¶</div>¶:::`, "close a tag", `::::tip¶<div>¶¶:::note¶a¶:::¶¶</div>¶::::`},
		{"mdx", `See [a <kbd>b](/x) c</kbd>.`, "link", `See [a <kbd>b</kbd>](/x) c.`},
		{"mkdocs", `*a*{onclick=f()}`, "attribute list", `*a*\{onclick=f()}`},
		{"vitepress", `GET /users/{id}`, `\{`, `GET /users/\{id}`},
	} {
		e := openMarkdown(t, c.dialect, "Start.\n")
		_, err := e.Edit(add("Start", editor.ScopeBlock, ticks(c.refused)))
		if !errors.Is(err, editor.ErrRejected) || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%s, %q: got %v; want a refusal with %q", c.dialect, c.refused, err, c.advice)
		}
		if _, err := e.Edit(add("Start", editor.ScopeBlock, ticks(c.mended))); err != nil {
			t.Errorf("%s, %q: %v", c.dialect, c.mended, err)
		}
	}
}
