package markdown_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
)

func fromHTML(t *testing.T, s *doc.Schema, html string) *doc.Node {
	t.Helper()
	d, _, err := htmldoc.Parse(s, html, limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestRenderOtherSchemas(t *testing.T) {
	for html, want := range map[string]string{
		`<h2>A <i>b</i></h2><p><b>c </b><u>d</u> <a href="/e f" title='"g"'>h</a><br>1. i</p><hr>`: "## A *b*\n\n**c** d [h](</e f> \"\\\"g\\\"\")\\\n1\\. i\n\n---\n",
		`<ol start="9"><li>a<ul><li>b</li></ul></li><li>c</li></ol>`:                               "9. a\n   - b\n10. c\n",
		`<ul><li><p>a</p><p>b</p></li><li>c</li></ul><ul><li>d</li></ul>`:                          "- a\n\n  b\n\n- c\n\n* d\n",
		"<blockquote><pre><code class=\"language-go\">```\n*a*</code></pre></blockquote>":          "> ````go\n> ```\n> *a*\n> ````\n",
		`<div class="x"><p>a &lt;b&gt;</p><script>c</script></div><!-- d -->`:                      "a \\<b>\n",
		`<p><a href="https://a.example">https://a.example</a> <img src="b.png" alt="[c]"></p>`:     "<https://a.example> ![\\[c\\]](b.png)\n",
		`<table><caption>a</caption><tr><td colspan="2">b|</td></tr><tr><td rowspan="2"><p>c</p><p>d</p></td><td>e</td></tr><tr><td>f</td></tr></table>`: "a\n\n" +
			"| b\\| |  |\n| --- | --- |\n| c<br>d | e |\n|  | f |\n",
	} {
		for _, s := range []*doc.Schema{schemas.OpenLeaf(), schemas.Page()} {
			if got := markdown.Render(fromHTML(t, s, html).Content()); got != want {
				t.Errorf("%s in %s:\n got %q\nwant %q", html, s.Name(), got, want)
			}
		}
	}
}

func TestRenderParts(t *testing.T) {
	inside := func(src string, depth int) doc.Fragment {
		f := parse(src).Content()
		for range depth {
			f = f.First().Content()
		}
		return f
	}
	for _, c := range []struct {
		f    doc.Fragment
		want string
	}{
		{doc.Fragment{}, ""},
		{inside("a __b__", 1), "a **b**"},
		{inside("1. [x] a\n2. b", 1), "- [x] a\n- b\n"},
		{inside("a|b\n-|:-:\nc|d", 1), "| a | b |\n| --- | :-: |\n| c | d |\n"},
		{inside("a|b\n-|-", 2), "| a | b |\n| --- | --- |\n"},
	} {
		if got := markdown.Render(c.f); got != c.want {
			t.Errorf("%v: got %q, want %q", c.f, got, c.want)
		}
	}
}

func TestRenderKeepsTheTextOfRealPages(t *testing.T) {
	letters := func(d *doc.Node) string { return strings.Join(strings.Fields(d.Content().PlainText()), "") }
	for _, path := range testenv.Files(t, "corpus/html/*") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if len(data) > 60_000 && !*whole {
			continue
		}
		d := fromHTML(t, schemas.Page(), string(data))
		// Markdown has more, where preserved markup has given its text.
		got := letters(parse(markdown.Render(d.Content())))
		for i, r := range letters(d) {
			var found bool
			if _, got, found = strings.Cut(got, string(r)); !found {
				t.Errorf("%s: lost text before %.60q", path, letters(d)[i:])
				break
			}
		}
	}
}

func TestToHTML(t *testing.T) {
	for src, want := range map[string]string{
		"\uFEFF*a*\r\n~~b~~ `c\r\nd`":     "<p><em>a</em>\n<del>b</del> <code>c d</code></p>\n",
		"https://a.example <b onclick=c>": "<p>https://a.example <b onclick=c></p>\n",
		"- [x] a\n- [x](b)":               "<ul>\n<li><input checked=\"\" disabled=\"\" type=\"checkbox\"> a</li>\n<li><a href=\"b\">x</a></li>\n</ul>\n",
		"a\n|b|\n|-|\n---":                "<p>a</p>\n<table>\n<thead>\n<tr>\n<th>b</th>\n</tr>\n</thead>\n</table>\n<hr>\n",
	} {
		if got, err := markdown.ToHTML(src, limit.Limits{}); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", src, got, err, want)
		}
	}
}

func TestToHTMLFollowsCommonMark(t *testing.T) {
	tidy := strings.NewReplacer(" />", ">", "\n", "")
	for _, s := range specExamples(t) {
		if got, err := markdown.ToHTML(s.Markdown, limit.Limits{}); strings.HasPrefix(s.Name, "commonmark") && tidy.Replace(got) != tidy.Replace(s.HTML) {
			t.Errorf("%s: got %q, %v; want %q", s.Name, got, err, s.HTML)
		}
	}
}

func TestRenderShowsAsCodeWhatWouldBeMisread(t *testing.T) {
	// Without its indentation, the second line would start a comment that hides all the rest.
	got := markdown.Render(parse("[\n    <!--]:0\n\nEnd.").Content())
	if want := "```\n[\n<!--]:0\n```\n\nEnd.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
