package editor_test

import (
	"errors"
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/sanitize"
)

func openMarkdown(t *testing.T, dialect, source string) *editor.Editor {
	t.Helper()
	e, err := editor.OpenBytes("a.md", []byte(source), editor.Options{Dialect: dialect})
	must(t, err)
	return e
}

func write(text string, scope editor.Scope, markdown string) editor.Op {
	return editor.Op{Kind: editor.Replace, Target: editor.Target{Text: text, Scope: scope}, Content: sanitize.Markdown(markdown)}
}

func add(text string, scope editor.Scope, markdown string) editor.Op {
	op := write(text, scope, markdown)
	op.Kind, op.Position = editor.Insert, editor.After
	return op
}

func TestWrittenMarkdownKeepsItsBytes(t *testing.T) {
	const block, item = editor.ScopeBlock, editor.ScopeItem
	for name, c := range map[string]struct {
		dialect, source string
		op              editor.Op
		want            string
	}{
		"inline":                 {"github", "*a* b\n\n[m]: /m\n", write("b", "", "_c_ [d][m] <https://e.test> \\*"), "*a* _c_ [d][m] <https://e.test> \\*\n\n[m]: /m\n"},
		"inline in bold":         {"github", "**a b c**\n", write("b", "", "_d_"), "**a _d_ c**\n"},
		"lines in a quote":       {"github", "> a b\r\n", write("b", "", "`c`\nd"), "> a `c`\r\n> d\r\n"},
		"blocks in an item":      {"github", "1. a\n\n2. b\n", add("a", block, "Set\n---\n\n~~~sh title=x\nrun\n~~~"), "1. a\n\n   Set\n   ---\n\n   ~~~sh title=x\n   run\n   ~~~\n\n2. b\n"},
		"item":                   {"github", "* a\n* b\n", add("a", item, "- __c__"), "* a\n* __c__\n* b\n"},
		"row":                    {"github", "| a |\n|---|\n| b |\n", add("b", editor.ScopeRow, "| _c_ |\n|-|"), "| a |\n|---|\n| b |\n| _c_ |\n"},
		"spelling":               {"github", "*a*\n", write("a", block, "_a_"), "_a_\n"},
		"definition":             {"github", "a\n", add("a", block, "[m]: /m 'M'"), "a\n\n[m]: /m 'M'\n"},
		"repeated shortcode":     {"hugo", "{{< v >}} a\n\nb c\n", write("c", "", "{{< v >}}"), "{{< v >}} a\n\nb {{< v >}}\n"},
		"repeated pair":          {"jekyll", "{% if a %}\nb\n{% endif %}\n\nc\n", add("c", block, "{% if a %}\nd\n{% endif %}"), "{% if a %}\nb\n{% endif %}\n\nc\n\n{% if a %}\nd\n{% endif %}\n"},
		"prose prop":             {"mdx", "<Card title=\"A\" />\n\nb\n", add("b", block, `<Card title="B" />`), "<Card title=\"A\" />\n\nb\n\n<Card title=\"B\" />\n"},
		"formula":                {"mkdocs", "a\n", add("a", block, `$\sum_{i=1}^n i<n$`), "a\n\n$\\sum_{i=1}^n i<n$\n"},
		"section in a component": {"mdx", "<A>\n\n# a\n\nb\n\n</A>\n", write("a", editor.ScopeSection, "# c"), "<A>\n\n# c\n\n</A>\n"},
		"section in raw HTML":    {"github", "<div><img src=x><h1 align=center>a b</h1></div>\n", write("a b", editor.ScopeSection, "# a c"), "<div><img src=x><h1 align=center>a c</h1></div>\n"},
		"quoted link":            {"github", "See [the map][m].\n\n[m]: /m\n", write("See [the map][m]", "", "Use [a map][m]"), "Use [a map][m].\n\n[m]: /m\n"},
		"quoted bold":            {"github", "a **a** a\n", write("**a**", "", "b"), "a b a\n"},
		"quoted heading":         {"github", "## a\n\na\n", write("## a", "", "## b"), "## b\n\na\n"},
		"quoted item":            {"github", "- a b\n- c\n", write("- a", "", "- d"), "- d b\n- c\n"},
		"quoted blocks":          {"github", "a\n\nb\n\nc\n", write("a\n\nb", "", "d"), "d\n\nc\n"},
	} {
		t.Run(name, func(t *testing.T) {
			e := openMarkdown(t, c.dialect, c.source)
			result, err := e.Edit(c.op)
			must(t, err)
			wantBytes(t, e, c.want)
			if result.Respelled {
				t.Error("it says that it was respelled")
			}
			must(t, e.Undo())
			wantBytes(t, e, c.source)
		})
	}
}

func TestWrittenMarkdownBringsNothingActive(t *testing.T) {
	const owners = "{% raw %}{{ shown }}{% endraw %} {% if a %}b{% endif %} `{{ x`\n\n<!-- <script>f()</script> -->\n\n"
	for dialect, list := range map[string][]string{
		"":       {"{{ a }}", "{7*7}", "--8<-- \"a\"", `\<img src=x onerror=f()>`, "import a from 'a'", "[a](b){onclick=f()}"},
		"github": {"{% include a %}", "<blockquote>\n\na", "a</div>", "<p>a</p><!--", "[^1] [a]\n\n[a]: javascript:f()\n\n[^1]: b"},
		"mkdocs": {
			`\<img src=x onerror=f()>`, "# a {onclick=f()}", "$*a*{onclick=f()}$", "!!! note \"<img src=x onerror=f()>\"\n    a",
			"``` {.js onclick=f()}\na\n```", "```\n--8<-- \"a\"\n```", "```py exec=\"on\"\na\n```", "!!! note\n    [a]( java&#115;cript:f())",
			"!!! note\n    <div onclick=\"f()\"",
		},
		"jekyll": {
			"{{ shown }}", "{% if a %}", "{% endif %}c{% if a %}", "{% endraw %}", "{% raw %}", "`{{ y }}`", "$${{ y }}$$", "<!-- {{ y }} -->", "[a]({{ y }})",
			"a\n{: onclick=\"f()\"}", "{::nomarkdown}a{:/}", "<script>f()</script>\n\n{% if a %}b{% endif %}",
		},
		"hugo":      {"{{< a >}}", "a {{<http://a.example> b", "`{{< a >}}`"},
		"mdx":       {"{a}", "<A />", "export const a = 1", "$a{b}$", "[[{a}]]", "```jsx live\na\n```", `<a onClick={f}>b</a>`},
		"myst":      {"```{include} a\n```", "```{csv-table}\n:file: a\n```", "{download}`/a`", "```{image} a.png\n:target: javascript:f()\n```"},
		"vitepress": {"<<< a.js", "<!--@include: a.md-->", "`{{ y }}`", "# a {v-html=b}"},
		"pandoc":    {"```{=html}\na\n```", "`r a`", "::: {onclick=f()}\na\n:::"},
	} {
		for _, markdown := range list {
			e := openMarkdown(t, dialect, owners+"end\n")
			if dialect != "jekyll" {
				e = openMarkdown(t, dialect, "end\n")
			}
			result, err := e.Edit(add("end", editor.ScopeBlock, markdown))
			if !errors.Is(err, editor.ErrRejected) {
				t.Errorf("%s, %q: got %v, less %v, and the file %q", dialect, markdown, err, result.Removed, e.Bytes())
			}
		}
	}
}

// The scan goes by a file's bytes, so it finds what our parser drops, splits or takes for code.
func TestWrittenMarkdownHidesNothingFromTheScan(t *testing.T) {
	for name, c := range map[string]struct{ dialect, markdown string }{
		"surplus cell":                   {"mdx", "| a |¶|-|¶| b | {f()} |"},
		"include over two blocks":        {"vitepress", "> ~~~¶> <!--¶¶@include: a.md-->"},
		"tag over two blocks":            {"vitepress", "<d¶¶iv>"},
		"element over two blocks":        {"mdx", "- <div>¶¶</div>"},
		"comment in a list":              {"vitepress", "- <!--¶¶  a¶¶  -->"},
		"tag around code":                {"mkdocs", `\<img alt="´" onerror=f() title="´">`},
		"attributes around code":         {"pandoc", `*a*{a="}´" onclick=f() b="´"}`},
		"expression in a wikilink":       {"", "[[{f()}]]"},
		"expression as attributes":       {"", `*a*{title=f()}`},
		"expression in a formula":        {"", `$\frac{fetch(a)}{2}$`},
		"string out of a formula":        {"", `$\frac{'}$'+fetch(a)}`},
		"attributes in MDX comment":      {"", "{/* [a]{onclick=f()} */}"},
		"import after an early end":      {"mdx", "´´´¶    ´´´¶import a from 'a'¶´´´"},
		"import after a line of JSX":     {"", "a¶<b></b>¶import a from 'a'"},
		"code in an element":             {"jekyll", "- <div>¶¶  ´´´¶  <script>f()</script>¶  ´´´¶¶  </div>a"},
		"title in a language":            {"vitepress", `´´´a[ ]"onclick="f()¶b¶´´´`},
		"include in a formula":           {"vitepress", "$$¶- <<< a¶$$"},
		"code in alt text":               {"mkdocs", `![´"onclick="f()´](/a)`},
		"attributes of an autolink":      {"mkdocs", `<https://a.example>{onclick=f()}`},
		"code in a verbatim element":     {"pandoc", "a<pre>¶´<img onerror=f()>´¶</pre>"},
		"tag in a stray fence":           {"mdx", ":::- <div>¶¶</div>"},
		"escape in a bare address":       {"mdx", `https://a.example/\<!--a-->`},
		"sign that ends a cell":          {"mdx", "| < |¶|-|"},
		"braces that end alt text":       {"vitepress", "![{% a %}](/b)"},
		"tag with no spaces":             {"vitepress", "<pre>¶<img/src=a.png>¶</pre>"},
		"odd name in prose":              {"mkdocs", `a <b"c onclick=f()>d`},
		"odd name in an element":         {"mkdocs", "<div markdown=\"1\">¶¶a <b\"c¶¶</div>"},
		"tag over a stray opener":        {"vitepress", ":::tip[<img src=x¶onerror=f()>]¶a¶:::"},
		"tag over a blank line":          {"pandoc", "a <img src=x¶¶alt=b>"},
		"code in a loose link":           {"mkdocs", `[a](b c ´"onclick="f()´)`},
		"tag that ends in quotes":        {"mkdocs", `a <img alt=">" b`},
		"id of a paragraph":              {"mdx", "a {#b}"},
		"raw mark after odd code":        {"pandoc", "´a´´<b>´{=html}"},
		"code after open math":           {"hugo", `\(a) ´\)<img onerror=f()>´`},
		"list of a Vue directive":        {"vitepress", "´a´{:b} c"},
		"address of a link with no text": {"mkdocs", "a [](file:///b){.c}"},
		"item with wide padding":         {"mdx", "1.     ´´´¶   {f()}¶   ´´´"},
		"fence below a footnote":         {"pandoc", "[^a]: a¶´´´¶¶<script>f()</script>¶´´´"},
		"code after an odd comment":      {"github", `a <!-- a --!>[a](/b "´")´--> ´<img src=x onerror=f()>´`},
		"code in a link's address":       {"mkdocs", `[a](<´´a´ <b>c</b>{: href="javascript:f()"}´´>)`},
		"math over two blocks":           {"myst", "$$a¶¶´´´¶$$¶<img src=x onerror=f()>¶´´´"},
		"comment that ends oddly":        {"vitepress", "<!--´--><!-- a --!>a¶b"},
		"backtick in a title":            {"mkdocs", `[a](/b "´") \´" onclick=f()`},
		"backtick in a footnote's label": {"vitepress", "[^´]: ´<img src=x onerror=f()>´"},
		"code taken for options":         {"myst", "´´´{note}¶:::{code-block}¶<b onclick=f()>a</b>¶:::¶´´´"},
		"item in a nested fence":         {"jekyll", "- ´´´¶  1. a¶¶  <script>f()</script>¶  ´´´"},
		"code tag in a row":              {"jekyll", "´a|<code><script>f()</script></code>´|"},
		"title that a block cuts":        {"mdx", "[a](/b 'c<br>¶$$d')"},
		"element that a block cuts":      {"mdx", "<kbd>´a¶$$b´</kbd>"},
		"braces after a bare address":    {"vitepress", "https://a.example/b{a a} c"},
		"braces after stray colons":      {"vitepress", "a¶:::b {a a}"},
		"escaped tag in an address":      {"mdx", `a ://b/\<i>c</i>`},
		"expression in a title":          {"mdx", `[a](/b "c¶{f()}¶d")`},
		"attributes of a rule":           {"vitepress", "*** {a a} b"},
		"attributes below a heading":     {"pandoc", "# a {.b¶onclick=f()}"},
		"front matter that runs":         {"vitepress", "---js¶f()"},
		"front matter with no end":       {"vitepress", "---¶¶head: a"},
	} {
		e := openMarkdown(t, c.dialect, "start\n")
		_, err := e.Edit(write("start", editor.ScopeBlock, ticks(c.markdown)))
		if err == nil {
			t.Errorf("%s: the file is %q", name, e.Bytes())
		}
	}
}

func TestTemplateTagMayBeRepeatedInAndOutOfCode(t *testing.T) {
	const owners = "{{% param a %}} `{{% param b %}}` {{< x >}}c{{< /x >}} `{{</* d */>}}`\n\nend\n"
	for markdown, want := range map[string]bool{
		"`{{% param a %}}`":            true,
		"At {{% param b %}}.":          true,
		"```\ngo {{% param b %}}\n```": true,
		"`{{% param c %}}`":            false,
		"`{{< x >}}`":                  false,
	} {
		_, err := openMarkdown(t, "hugo", owners).Edit(add("end", editor.ScopeBlock, markdown))
		if (err == nil) != want {
			t.Errorf("%q: got %v", markdown, err)
		}
	}
	e := openMarkdown(t, "hugo", owners)
	if _, err := e.Edit(write("d */", "", "d")); err == nil {
		t.Errorf("a shown shortcode has lost its end: %q", e.Bytes())
	}
}

func TestRefusedFrontMatterIsExplained(t *testing.T) {
	for frontMatter, want := range map[string]string{
		"title: A: b\nweight: 1": "yaml: mapping values",
		"title: B\nweight: 2":    `"weight"`,
	} {
		e := openMarkdown(t, "hugo", "---\ntitle: A\nweight: 1\n---\n\na\n")
		op := write("", editor.ScopeDocument, "---\n"+frontMatter+"\n---\n\nb\n")
		_, err := e.Write(editor.Request{Ops: []editor.Op{op}, BaseRevision: new(e.Revision())})
		if !errors.Is(err, editor.ErrRejected) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want a refusal with %s", frontMatter, err, want)
		}
	}
}

// The space that a deletion leaves before a comment means nothing in HTML, so the next save leaves it out.
func TestUnsavedSpaceInRawHTMLChangesNoLaterEdit(t *testing.T) {
	e := openMarkdown(t, "", "<p>a b\n  c <span class=k>d</span>\n<!-- e -->\n<p>f")
	_, err := e.Edit(editor.Op{Kind: editor.Delete, Target: editor.Target{Text: "c d"}})
	must(t, err)
	want := strings.Replace(string(e.Bytes()), "a b", "a x", 1)
	_, err = e.Edit(write("b", "", "x"))
	must(t, err)
	wantBytes(t, e, want)
}

func TestSectionWithAnOpenScriptIsWrittenBack(t *testing.T) {
	const section, rest = "## A\n\nUse <script> b.\n", "\n## C\n\nd\n"
	e := openMarkdown(t, "github", section+rest)
	_, err := e.Edit(write("## A", editor.ScopeSection, section))
	must(t, err)
	wantBytes(t, e, section+rest)
}

func TestColonDirectiveIsWrittenWhereAFileHasOne(t *testing.T) {
	const note = ":::{note}\nb\n:::"
	if _, err := openMarkdown(t, "", "a\n").Edit(add("a", editor.ScopeBlock, note)); !errors.Is(err, editor.ErrRejected) {
		t.Errorf("in a file that may be MDX: got %v", err)
	}
	e := openMarkdown(t, "", ":::{tip}\nc\n:::\n\nend\n")
	_, err := e.Edit(add("end", editor.ScopeBlock, note))
	must(t, err)
	wantBytes(t, e, ":::{tip}\nc\n:::\n\nend\n\n"+note+"\n")
}

// Without SuperFences, or after a fence on an item's first line, Python-Markdown pairs fences otherwise.
func TestCodeWrittenAsHTMLMakesNoLaterCodeLive(t *testing.T) {
	e := openMarkdown(t, "", "start\n\n```\n<img src=x onerror=f()>\n```\n")
	_, err := e.Edit(editor.Op{
		Kind: editor.Replace, Target: editor.Target{Text: "start", Scope: editor.ScopeBlock},
		Content: sanitize.HTML("<ul><li><pre>[a]</pre></li></ul>"),
	})
	if !errors.Is(err, editor.ErrRejected) {
		t.Errorf("got %v, and the file %q", err, e.Bytes())
	}
}

func TestWrittenMarkdownJoinsNoTagWithItsNeighbour(t *testing.T) {
	e := openMarkdown(t, "jekyll", "a {b c }}\n")
	if _, err := e.Edit(write("b", "", "{")); err == nil && strings.Contains(string(e.Bytes()), "{{") {
		t.Errorf("the file is %q", e.Bytes())
	}
}

func TestWrittenBackticksOpenNoCodeOfTheOwner(t *testing.T) {
	e := openMarkdown(t, "", "Type this then `<img src=x onerror=f()>` here.\n")
	_, err := e.Edit(editor.Op{Kind: editor.Replace, Target: editor.Target{Text: "this"}, Content: sanitize.HTML("``")})
	must(t, err)
	wantBytes(t, e, "Type \\`\\` then `<img src=x onerror=f()>` here.\n")
}

func TestWrittenMarkdownIsSanitizedWhereThatLosesNoSyntax(t *testing.T) {
	e := openMarkdown(t, "github", "a\n")
	result, err := e.Edit(add("a", editor.ScopeBlock, "b<script>f()</script>"))
	must(t, err)
	wantBytes(t, e, "a\n\nb\n")
	if len(result.Removed) != 1 {
		t.Errorf("it has removed %v", result.Removed)
	}
}

func TestContentMayRepeatATemplateTagInHTML(t *testing.T) {
	const source = "<p>Hi {{ name }}{% if a %}!{% endif %}</p>\n"
	for html, want := range map[string]string{
		"Hello, {{ name }}{% if a %}?{% endif %}": "<p>Hello, {{ name }}{% if a %}?{% endif %}</p>\n",
		"Hello{% if a %}?{% endif %}":             "",
		"{{ name }}{% endif %}?{% if a %}":        "",
	} {
		e, err := editor.OpenBytes("a.html", []byte(source), editor.Options{})
		must(t, err)
		_, err = e.Edit(editor.Op{Kind: editor.Replace, Target: editor.Target{Text: "Hi", Scope: editor.ScopeBlock}, Content: sanitize.HTML(html)})
		if want == "" {
			wantError(t, err, editor.ErrPreserved)
			want = source
		}
		wantBytes(t, e, want)
	}
}

func TestSectionIsReadAsItsSource(t *testing.T) {
	e := openMarkdown(t, "mkdocs", "> # a\r\n> !!! note\r\n>     - b\r\n>       _c_\r\n")
	got, _, err := e.Read(e.Find("a")[0].Handle, editor.ScopeSection, editor.Markdown)
	if want := "# a\n!!! note\n    - b\n      _c_\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

var allSections = flag.Bool("sections", false, "write back every section of each page, and not just the first two; it takes minutes")

var plainWord = regexp.MustCompile(`\b[a-z]{5,}\b`)

// Each page and each of its sections is read and written back, as it is and with one
// word changed.
func TestCorpusWritesBack(t *testing.T) {
	pages, parts := 0, 0
	must(t, filepath.WalkDir(testenv.Data(t, "corpus"), func(path string, _ fs.DirEntry, err error) error {
		if editor.FileFormat(path) != editor.Markdown {
			return err
		}
		e, err := editor.OpenFile(path, editor.Options{Handles: 1 << 12})
		must(t, err)
		source, _ := os.ReadFile(path)
		r := rand.New(rand.NewPCG(1, uint64(len(source))))
		headings, err := e.Outline(editor.OutlineQuery{HeadingsOnly: true}, editor.Page{})
		must(t, err)
		pages++
		for i := -1; i < len(headings.Blocks) && (i < 2 || *allSections); i++ {
			parts++
			name := filepath.Base(path)
			target := func() editor.Target {
				if i < 0 {
					return editor.Target{Scope: editor.ScopeDocument}
				}
				outline, _ := e.Outline(editor.OutlineQuery{HeadingsOnly: true}, editor.Page{Max: i + 1})
				return editor.Target{Handle: outline.Blocks[i].Handle, Scope: editor.ScopeSection}
			}
			if !writesBack(t, e, target, r, name) {
				break
			}
		}
		return nil
	}))
	t.Logf("%d pages, %d pages and sections", pages, parts)
}

// writesBack checks one part of the file of e, and reports whether it has left that as it was.
func writesBack(t *testing.T, e *editor.Editor, target func() editor.Target, r *rand.Rand, name string) bool {
	at, source := target(), string(e.Bytes())
	text, _, err := e.Read(at.Handle, at.Scope, editor.Markdown)
	must(t, err)
	visible, _, _ := e.Read(at.Handle, at.Scope, editor.Text)
	versions := [][2]string{{text, source}}
	words := plainWord.FindAllString(visible, -1)
	r.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	for _, word := range words {
		if strings.Count(source, word) == 1 && isProse(e.Doc(), word) {
			versions = append(versions, [2]string{strings.Replace(text, word, "changed", 1), strings.Replace(source, word, "changed", 1)})
			break
		}
	}
	for i, v := range versions {
		op := editor.Op{Kind: editor.Replace, Target: target(), Content: sanitize.Markdown(v[0])}
		_, err := e.Write(editor.Request{Ops: []editor.Op{op}, BaseRevision: new(e.Revision())})
		if got := string(e.Bytes()); err != nil || got != v[1] {
			same := 0
			for same < min(len(got), len(v[1])) && got[same] == v[1][same] {
				same++
			}
			t.Errorf("%s, %.30q, version %d: %v; got %.80q, want %.80q", name, text, i, err, got[max(same-20, 0):], v[1][max(same-20, 0):])
			return false
		}
	}
	if string(e.Bytes()) != source {
		must(t, e.Undo())
	}
	return true
}

// isProse reports whether d has word outside code, where it could be part of a live tag.
func isProse(d *doc.Node, word string) bool {
	for hit := range d.Search(doc.Query{Text: word}, 0) {
		p, err := d.Resolve(hit.From + 1)
		return err == nil && !p.Parent().Type().KeepsWhitespace() && p.Marks().Len() == 0
	}
	return false
}
