package vet_test

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/vet"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

// parse returns the owner's HTML as content, with nothing sanitized.
func parse(t *testing.T, schema *doc.Schema, html string) doc.Fragment {
	t.Helper()
	d, _, err := htmldoc.Parse(schema, html, limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return d.Content()
}

// wantRefusal checks that err names the given markup, or is nil if that is empty.
func wantRefusal(t *testing.T, what string, err error, markup string) {
	t.Helper()
	if (err == nil) != (markup == "") || err != nil && !strings.Contains(err.Error(), markup) {
		t.Errorf("%s: got %v, want a refusal of %q", what, err, markup)
	}
}

func TestWhatIsSanitizedPasses(t *testing.T) {
	const html = `<h2 id="a" class="b (c)" align="center">T</h2><p title="x; y (z)">a <a href="/a?b;c" target="_blank">b</a> <kbd>c</kbd></p>` +
		`<pre><code class="language-go x">d</code></pre><ol start="3"><li>e</li></ol><p><img src="/a (1).png" alt="{f}" width="20"></p>` +
		`<table width="100%"><caption>g</caption><tr><th colspan="2" valign="top">h</th></tr></table>`
	for _, schema := range []*doc.Schema{schemas.Page(), schemas.OpenLeaf(), schemas.Tiptap(), schemas.Basic()} {
		content := parse(t, schema, sanitize.HTML(strings.ReplaceAll(html, "kbd", "code")).HTML())
		wantRefusal(t, schema.Name(), vet.New(sanitize.Policy{}).Content(content), "")
	}
	wantRefusal(t, "kbd", vet.New(sanitize.Policy{}).Content(parse(t, schemas.Page(), html)), "")
}

func TestPolicy(t *testing.T) {
	narrow := sanitize.Default()
	delete(narrow.Elements, "img")
	delete(narrow.Elements, "table")
	narrow.Attributes, narrow.Schemes = []string{"class"}, []string{"https"}
	for html, want := range map[string][2]string{ // under the default policy, and the narrow one
		`<p class="a" style="text-align:right;color:rgb(1,2,3)">x</p>`: {"", ""},
		`<p><img src="/a.png"></p>`:                                    {"", "img"},
		`<table><tr><td>x</td></tr></table>`:                           {"", "table"},
		`<h2 id="a">x</h2>`:                                            {"", "h2 id a"},
		`<p><a href="http://a.test/">x</a></p>`:                        {"", "http://a.test/"},
		`<p><a href="javascript:f()">x</a></p>`:                        {"javascript", "javascript"},
		`<p onclick="f()">x</p>`:                                       {"onclick", "onclick"},
		`<p style="position:fixed">x</p>`:                              {"position", "position"},
		`<p style="color:var(--a)">x</p>`:                              {"var", "var"},
		`<p>x<script>f()</script></p>`:                                 {"raw markup", "raw markup"},
	} {
		content := parse(t, schemas.Page(), html)
		wantRefusal(t, html, vet.New(sanitize.Policy{}).Content(content), want[0])
		v := vet.New(narrow)
		wantRefusal(t, html, v.Content(content), want[1])
		v.Trust(content)
		wantRefusal(t, html+", trusted", v.Content(content), "")
	}
}

func TestReplacement(t *testing.T) {
	const old = `<p onclick="f()">a<script>g()</script></p><p><a href="sms:1">b</a></p>`
	for html, want := range map[string]string{
		`<h2 onclick="f()">a</h2><p>b<script>g()</script></p>`: "",
		`<p onclick="h()">a</p>`:                               "h()",
		`<p>a<script>g()</script><script>g()</script></p>`:     "raw markup",
		`<p><img src="sms:1"></p>`:                             "sms:1",
	} {
		from, to := parse(t, schemas.Page(), old), parse(t, schemas.Page(), html)
		wantRefusal(t, html, vet.New(sanitize.Policy{}).Replacement([]doc.Fragment{from}, []doc.Fragment{to}), want)
	}
}

func TestMarkup(t *testing.T) {
	const old = `<title>A</title><template><script>f()</script></template><p>a`
	for html, want := range map[string]string{
		old + `<h2 style="text-align: center">b</h2>`: "",
		old + `<p style="position:fixed">`:            "brings in",
		strings.Replace(old, "A", "B", 1):             "",
		strings.Replace(old, "A", "{{ b }}", 1):       "brings in",
		old + " and b":                                "",
		strings.Replace(old, "f()", "g()", 1):         "brings in",
		`<title>A</title><script>f()</script><p>a`:    "takes out",
	} {
		wantRefusal(t, html, vet.New(sanitize.Policy{}).Markup(old, html), want)
	}
}
