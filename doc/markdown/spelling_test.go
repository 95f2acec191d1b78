package markdown_test

import (
	"testing"

	"github.com/stet-engine/stet/doc/markdown"
)

// The real renderers judge random text in internal/renderers. These cases say which
// of the right spellings is written, and what is left alone.
func TestSpellings(t *testing.T) {
	const prose = "It's 10:30: a_b, 2 * 3 (or so), Q&A, a < b, 5% [sic] - see https://a.example/b_c?d=e&f=g."
	for _, d := range append(markdown.Dialects(), nil) {
		if d.Name() == "pandoc" { // "[sic]" would link to a heading of that name
			continue
		}
		if got := saveIn(t, d, "A x", replace("x", prose)); got != "A "+prose {
			t.Errorf("%q escapes plain prose: %q", d.Name(), got)
		}
	}
	for _, c := range []struct {
		name, dialect, src string
		edit               edit
		want               string
	}{
		{"a backslash", "github", "x", replace("x", "<b> &amp; {{ a }}"), `\<b> \&amp; {\{ a }}`},
		{"a reference", "mkdocs", "x", replace("x", "<b> &amp;"), "&lt;b> &amp;amp;"},
		{"a new sign", "mkdocs", "The fan", replace("The", "#a"), `\#a fan`},
		{"an old sign in a new match", "mkdocs", "The #a fan", replace("The ", ""), `\#a fan`},
		{"the owner's match", "jekyll", "a -- b | c", replace("b", "x"), "a -- x | c"},
		{"inside the owner's attributes", "hugo", "a {b=c} d", replace("b", "onclick"), `a \{onclick=c} d`},
		{"after the owner's escape", "vitepress", `a \{ b`, replace("a ", "{"), `&#123;\{ b`},
		{"between tags", "jekyll", "<kbd>x</kbd>", replace("x", "<b>"), "<kbd>&lt;b></kbd>"},
		{"front matter that is run", "", "x", replace("x", "---js"), `\---js`},
		{"a space where code is split", "mkdocs", "`a b c`", mark("b", "strong"), "`a` **`b`** `c`"},
		{"tags left around a space", "github", "a<i> b</i>c", replace("b", ""), "a c"},
		{"the end of a title", "mdx", ":::a[x]\nb\n:::", replace("x", `c\`), ":::a[c&#92;]\nb\n:::"},
		{"quotes in raw HTML", "pandoc", "<p>x</p>", replace("x", `a "b "c "d`), `<p>a &#34;b &#34;c "d</p>`},
		{"a footnote's mark in a link", "myst", "[x](/b)", replace("x", "a[^b]"), `[a[\^b]](/b)`},
		{"a tag", "obsidian", "a x", replace("x", "#b #1"), `a \#b #1`},

		{"code on GitHub", "github", "`x`", replace("x", "${{ b }}"), "`${{ b }}`"},
		{"a Go template in code", "hugo", "`x`", replace("x", "{{ .Title }}"), "`{{ .Title }}`"},
		{"a shortcode in code", "hugo", "`x`", replace("x", "{{< a >}}"), "refused"},
		{"a shown shortcode", "hugo", "`{{</* x */>}}`", replace("x", "y"), "`{{</* y */>}}`"},
		{"beside a live tag", "jekyll", "`{{ a }} x`", replace("x", "y"), "`{{ a }} y`"},
		{"in a raw section", "jekyll", "{% raw %}\n\n`x`\n\n{% endraw %}", replace("x", "{{ a }}"), "{% raw %}\n\n`{{ a }}`\n\n{% endraw %}"},
		{"out of a raw section", "jekyll", "{% raw %}\n\n`{{ x }}`\n\n{% endraw %}\n\nend", move("paragraph", "x", "paragraph", "end"), "refused"},
		{"text made code", "jekyll", "{&#123; x }}", mark("{{ x }}", "code"), "refused"},
		{"a language in a code span", "mkdocs", "`x`", replace("x", ":::: a"), "refused"},
		{"a script as a footnote", "github", "a[^1]\n\n[^1]: x", replace("x", "javascript:f()"), "refused"},
		{"a DOI as a footnote", "github", "a[^1]\n\n[^1]: x", replace("x", "doi:10.1/2"), "a[^1]\n\n[^1]: doi:10.1/2"},
		{"inline R", "pandoc", "`x`", replace("x", "r system('a')"), "refused"},
		{"a language that runs", "pandoc", "```a\nx\n```", set("code_block", "x", "language", "{r}"), "refused"},
		{"a language that is unwrapped", "mdx", "```a\nx\n```", set("code_block", "x", "language", "mdx-code-block"), "refused"},
		{"a language that Vue compiles", "vitepress", "```a\nx\n```", set("code_block", "x", "language", "js-vue"), "refused"},
	} {
		d, _ := markdown.LookupDialect(c.dialect)
		if got := saveIn(t, d, c.src, c.edit); got != c.want {
			t.Errorf("%s, in %q: got %q, want %q", c.name, c.dialect, got, c.want)
		}
	}
}
