package fields_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/tools"
)

// open returns an editor of source. file is a name, a dialect of Markdown, or "tiptap".
func open(t *testing.T, file, source string) *editor.Editor {
	t.Helper()
	opts := editor.Options{ID: "doc", Policy: &sanitize.Policy{MetaKeys: []string{"weight", "link"}}}
	if file == "tiptap" {
		d, _, err := htmldoc.Parse(schemas.Tiptap(), source, limit.Limits{})
		check(t, err)
		return editor.New(d, opts)
	}
	if !strings.Contains(file, ".") {
		file, opts.Dialect = "a.md", file
	}
	e, err := editor.OpenBytes(file, []byte(source), opts)
	check(t, err)
	return e
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(e *editor.Editor) string {
	if e.Bytes() == nil {
		return e.HTML()
	}
	return string(e.Bytes())
}

// call runs a tool on e. args are the members of an object, less the id.
func call(t *testing.T, e *editor.Editor, opts tools.Options, tool, args string) tools.Reply {
	set := tools.New(opts)
	return set.Call(t.Context(), tools.DefaultPrefix+tool, fmt.Appendf(nil, `{"id":%q,%s}`, set.Add(e), args))
}

func edit(t *testing.T, e *editor.Editor, opts tools.Options, ops string) tools.Reply {
	return call(t, e, opts, "edit", fmt.Sprintf(`"base_revision":%d,"ops":[%s]`, e.Revision(), ops))
}

func quote(s string) []byte {
	data, _ := json.Marshal(s)
	return data
}

func replace(text, plain, in string) string {
	return fmt.Sprintf(`{"op":"replace","text":%s,"plain":%s,"in":[%q]}`, quote(text), quote(plain), in)
}

func meta(members string) string { return `{"op":"set","scope":"document","meta":{` + members + `}}` }

func kind(name string) string { return `{"op":"set","text":"Body","attrs":{"kind":"` + name + `"}}` }

func page(markdown string) string {
	return fmt.Sprintf(`{"op":"replace","scope":"document","markdown":%s}`, quote(markdown))
}

// wantWrite checks that ops turn source into want when they are written, and when they are
// proposed and accepted; and that both can be reverted.
func wantWrite(t *testing.T, file, source, ops, want string) {
	t.Helper()
	for _, propose := range []bool{false, true} {
		e, desk := open(t, file, source), review.New(review.Memory(), review.Options{})
		d, before := desk.Open("doc", e), content(e)
		expect := func(step, want string) {
			t.Helper()
			if got := content(e); got != want {
				t.Fatalf("%s (proposed: %t):\n got %q\nwant %q", step, propose, got, want)
			}
		}
		if reply := edit(t, e, tools.Options{Review: desk, Proposals: propose}, ops); reply.Error != "" {
			t.Fatalf("proposed: %t: %s", propose, reply.JSON)
		}
		if propose {
			expect("staged", before)
			proposals, err := d.Proposals()
			if err != nil || len(proposals) != 1 {
				t.Fatalf("there are %d proposals (error: %v)", len(proposals), err)
			}
			for _, c := range proposals[0].Changes {
				if c.Conflict != "" || c.Diff[0].Old == c.Diff[0].New {
					t.Fatalf("the change is shown as %+v", c)
				}
			}
			check(t, d.Accept(proposals[0].Changes...))
		}
		expect("written", want)
		check(t, d.Revert(1))
		expect("reverted", before)
	}
}

// In these sources, each "Acme" is within reach and each "acme" is the owner's.
var renamed = []struct{ file, source string }{
	{"jekyll", "---\ntitle: Acme # acme\nlayout: acme\ndescription: >-\n  All about\n  Acme and more,\n  by Acme.\ntags:\n  - Acme\n  - 'the Acme'\nsummary: \"Caf\\u00e9 Acme\"\n---\nAcme.\n"},
	{"hugo", "+++\ntitle = 'Acme'\ntags = [\"a\",\n  \"Acme\"]\n[params]\ntitle = 'acme'\n+++\n{{< figure src=\"/Acme.png\" caption=\"Acme\" class=\"acme\" >}}\n"},
	{"hugo", "{\n  \"title\": \"Acme\",\n  \"url\": \"acme\"\n}\n\nText.\n"},
	{"github", "![Acme *logo*](/Acme.png 'Acme') and [a](</Acme x> (Acme)).\n"},
	{"github", "[a][m], [m], [m][] and ![b][m].\n\n> [m]:  <https://Acme.example/?a&b>\n>   'Acme'\n\n[n]: /Acme\n[o]: /o\n[p]: /Acme/p\n"},
	{"github", "[a][m] and [b](/Acme).\n\n[m]: /Acme\n"},
	{"github", "See https://Acme.example/a, <https://Acme.example/b>, www.Acme.example and [Acme.example](https://Acme.example).\n"},
	{"github", "<p align=center>\n  <a class=acme href='/Acme'><img src=/Acme.png alt=\"Acme &mdash; Acme\"></a>\n</p>\n\nAn <img alt='Acme' src=a.png> <abbr title=\"Acme\">A</abbr>.\n<!-- acme -->\n"},
	{"github", "| a |\n| - |\n| [b](/Acme) |\n\n```js title=acme\nx\n```\n"},
	{"mdx", "import A from 'acme'\n\n<Tabs>\n  <Tab title=\"Acme\"\n       value=\"acme\" x={{title: \"acme\"}}>\n    Text <Badge text='Acme' />.\n  </Tab>\n</Tabs>\n\n- <Card\n    href=\"/Acme\"\n  />\n"},
	{"obsidian", "---\nproject: Acme\n---\n[[Acme#Acme|the Acme]], ![[Acme.png|100]] and [[Acme]]\n"},
	{"a.html", "\uFEFF<!doctype html>\n<head>\n  <TITLE>Acme &ndash; {{ acme }} Acme</TITLE>\n  <meta name=description content='Acme'>\n  <link rel=canonical href=\"//Acme.example\">\n  <script src=/acme.js>'<a href=acme>'</script>\n</head>\n<body><p>x\n"},
	{"a.html", "<div title=Acme class=acme><span title='Acme'><span lang=en>a</span></span> <A HREF='/Acme?a&b'>b</A></div>\n<textarea placeholder=\"Acme\">acme</textarea>\n<svg><title>Acme</title></svg><iframe src=/acme title=Acme></iframe><a href=\"{{ a }}/acme\">c</a>\n"},
	{"a.html", "---\ntitle: Acme\nlayout: acme\n---\n<p>Acme</p>\n"},
	{"tiptap", `<p>Acme <a href="/Acme">a</a></p><img src="/Acme.png" alt="Acme">`},
}

func TestRenameReachesAllButTheOwnersMarkup(t *testing.T) {
	const rename = `{"op":"replace","text":"Acme","plain":"Zenith","all":true,"in":["text","fields","addresses"]}`
	for i, c := range renamed {
		for _, end := range []string{"\n", "\r\n"} {
			t.Run(fmt.Sprintf("%d/%s/%q", i, c.file, end), func(t *testing.T) {
				source := content(open(t, c.file, strings.ReplaceAll(c.source, "\n", end)))
				wantWrite(t, c.file, source, rename, strings.ReplaceAll(source, "Acme", "Zenith"))
			})
		}
	}
}

func TestEveryOccurrenceIsCounted(t *testing.T) {
	for _, c := range renamed {
		var found struct {
			Matches   []struct{}
			Elsewhere editor.Elsewhere
		}
		reply := call(t, open(t, c.file, c.source), tools.Options{}, "find_text", `"text":"acme","in":["text","fields","addresses"]`)
		check(t, json.Unmarshal(reply.JSON, &found))
		if want := (editor.Elsewhere{Preserved: strings.Count(c.source, "acme")}); len(found.Matches) > 0 || found.Elsewhere != want {
			t.Errorf("%q: got %s, want %+v", c.source, reply.JSON, want)
		}
	}
}

func TestWhatIsLeftNamesItsIn(t *testing.T) {
	const source = "---\nslug: Acme\ntitle: Acme\n---\n\nAcme [a](/Acme) ![Acme](a.png) [b][Acme]\n\n[Acme]: /b\n"
	for _, c := range []struct{ tool, args, want string }{
		{"find_text", `"text":"Acme"`, `"elsewhere":{"fields":2,"addresses":1,"preserved":3}`},
		{"find_text", `"text":"Ac.e","regex":true,"in":["fields"]`, `"matches":[{"context":"Acme","line":3,"in":"fields","field":"title"},{"context":"Acme","line":6,"in":"fields","field":"alt"}]`},
		{"find_text", `"text":"Acme","in":["addresses"]`, `"elsewhere":{"text":1,"fields":2,"preserved":3}`},
		{"edit", `"ops":[{"op":"delete","text":"Acme","all":true}]`, `"skipped_count":6,"elsewhere":{"fields":2,"addresses":1,"preserved":3}`},
		{"edit", `"ops":[{"op":"delete","text":"Acme","all":true}]`, `{"op":0,"reason":"address","context":"/Acme","in":"addresses"}`},
		{"edit", `"ops":[{"op":"delete","text":"/Acme"}]`, `\"in\":[\"addresses\"]`},
	} {
		if got := call(t, open(t, "hugo", source), tools.Options{}, c.tool, c.args).JSON; !strings.Contains(string(got), c.want) {
			t.Errorf("%s:\n got %s\nwant %s in it", c.args, got, c.want)
		}
	}
}

func TestWrites(t *testing.T) {
	for name, c := range map[string]struct{ file, source, ops, want string }{
		"yaml needs quotes":      {"jekyll", "---\ntitle: A\ntags: [A]\n---\n", `{"op":"replace","text":"A","plain":"b: c, d","all":true,"in":["fields"]}`, "---\ntitle: \"b: c, d\"\ntags: [\"b: c, d\"]\n---\n"},
		"yaml 1.1":               {"jekyll", "---\ntitle: A\n---\n", meta(`"title":"No","tags":["12:30","2024"]`), "---\ntitle: \"No\"\ntags: [\"12:30\", \"2024\"]\n---\n"},
		"yaml single quotes":     {"jekyll", "---\nTitle: 'é' # c\n---\n", meta(`"title":"it's"`), "---\nTitle: 'it''s' # c\n---\n"},
		"yaml fence":             {"jekyll", "---\ntitle: A\n---\n", meta(`"title":"a\n---\nlayout: b"`), "---\ntitle: \"a\\n---\\nlayout: b\"\n---\n"},
		"yaml lines":             {"jekyll", "---\ntags:\n- a # one\n- b\n- 'c' # three\nx: 1\n---\n", meta(`"tags":["a","c","d"]`), "---\ntags:\n- a # one\n- 'c' # three\n- d\nx: 1\n---\n"},
		"yaml empty":             {"jekyll", "---\ntitle:\ntags:\n  - a\n---\n", meta(`"title":"A","tags":[]`), "---\ntitle: A\ntags: []\n---\n"},
		"yaml block":             {"jekyll", "---\nsummary: | # c\n    a\n    b\n\nx: 1\n---\n", meta(`"summary":"c\nd"`), "---\nsummary: | # c\n    c\n    d\n\nx: 1\n---\n"},
		"new front matter":       {"hugo", "# A\n", meta(`"title":"A","date":"2025-03-04","weight":2`), "---\ntitle: A\ndate: 2025-03-04\nweight: 2\n---\n\n# A\n"},
		"toml":                   {"hugo", "+++\ndate = 2024-01-02\ndraft = true\n\n[a]\nb = 1\n+++\n", meta(`"date":"2025-03-04","draft":null,"tags":["a"]`), "+++\ndate = 2025-03-04\ntags = [\"a\"]\n\n[a]\nb = 1\n+++\n"},
		"json":                   {"hugo", "{\n  \"title\": \"A\",\n  \"tags\": [\"a\",\"b\"]\n}\n\nText.\n", meta(`"title":null,"tags":["b","c"],"draft":true`), "{\n  \"tags\": [\"b\",\"c\"],\n  \"draft\": true\n}\n\nText.\n"},
		"any key in a vault":     {"obsidian", "---\na: 1\n---\nText.\n", meta(`"due date":"soon"`), "---\na: 1\ndue date: soon\n---\nText.\n"},
		"page":                   {"a.html", "<head>\r\n  <title>A</title>\r\n</head>\r\n<p>B</p>\r\n", meta(`"description":"\"C\""`), "<head>\r\n  <title>A</title>\r\n  <meta name=\"description\" content=\"&quot;C&quot;\">\r\n</head>\r\n<p>B</p>\r\n"},
		"page with front matter": {"a.html", "---\nlayout: a\n---\n<p>B</p>\n", meta(`"title":"A"`), "---\nlayout: a\ntitle: A\n---\n<p>B</p>\n"},
		"page loses":             {"a.html", "<head>\n<title>A</title>\n<meta name=description content=B>\n</head><p>C", meta(`"description":null`), "<head>\n<title>A</title>\n</head><p>C"},
		"translated":             {"hugo", "---\ntitle: Frog\nurl: /a\n---\n\nA frog.\n", page("---\ntitle: Frosch\nurl: /a\n---\n\nEin Frosch.\n"), "---\ntitle: Frosch\nurl: /a\n---\n\nEin Frosch.\n"},

		"a prop's quote":     {"mdx", "<Card title='a' />\n", replace("a", "it's", "fields"), "<Card title='it&#39;s' />\n"},
		"no quotes":          {"a.html", "<input placeholder=a>", replace("a", "b c", "fields"), "<input placeholder=b&#32;c>"},
		"one by reference":   {"github", "[a][m] [b][m]\n\n[m]: /x\n", replace("/x", "/y z", "addresses"), "[a][m] [b][m]\n\n[m]: /y&#32;z\n"},
		"set by reference":   {"github", "[a][m]\n\n[m]: /x\n", `{"op":"set","text":"/x","in":["addresses"],"attrs":{"href":"/y"}}`, "[a][m]\n\n[m]: /y\n"},
		"set alt by address": {"github", "![a](/x.png)\n", `{"op":"set","text":"x.p","in":["addresses"],"attrs":{"alt":"b"}}`, "![b](/x.png)\n"},
		"shown address":      {"github", "At http://a.example/x.\n", `{"op":"replace","text":"^http:","regex":true,"plain":"https:","in":["addresses"]}`, "At https://a.example/x.\n"},
		"second occurrence":  {"github", "![a](b) a\n", `{"op":"insert","text":"a","occurrence":2,"position":"after","plain":"!","in":["text","fields"]}`, "![a!](b) a\n"},

		"alert":      {"github", "> [!NOTE]\n> Body.\n", kind("warning"), "> [!WARNING]\n> Body.\n"},
		"callout":    {"obsidian", "> [!note]- Title\n> Body.\n", kind("bug"), "> [!bug]- Title\n> Body.\n"},
		"admonition": {"mkdocs", "!!! note \"Title\"\n\n    ??? tip\n        Body.\n", kind("danger"), "!!! note \"Title\"\n\n    ??? danger\n        Body.\n"},
		"colons":     {"mdx", ":::note[Title]\nBody.\n:::\n", kind("tip"), ":::tip[Title]\nBody.\n:::\n"},
		"directive":  {"myst", "```{note}\n:class: a\nBody.\n```\n", kind("hint"), "```{hint}\n:class: a\nBody.\n```\n"},
		"quarto":     {"pandoc", "::: {.callout-note}\nBody.\n:::\n", kind("tip"), "::: {.callout-tip}\nBody.\n:::\n"},

		"plain is literal":  {"a.html", "<p>a</p>", replace("a", "<b>&amp; $1", "text"), "<p>&lt;b&gt;&amp;amp; $1</p>"},
		"plain keeps marks": {"github", "Pay **within** 30 days.\n", replace("Pay within 30", "Reply within 60", "text"), "Reply **within** 60 days.\n"},
		"plain has lines":   {"a.html", "<p>a</p>\n", `{"op":"replace","text":"a","scope":"block","plain":"b\nc\n\nd\n"}`, "<p>b<br>c</p>\n<p>d</p>\n"},
		"groups":            {"github", "a1 b c2\n", `{"op":"replace","text":"[a-c](?P<n>\\d)? ?","regex":true,"all":true,"plain":"${n}"}`, "12\n"},
		"group and letter":  {"github", "A5\n", `{"op":"replace","text":"a(\\d)","regex":true,"ignore_case":true,"plain":"$1x$$"}`, "5x$\n"},
		"assembled tag":     {"a.html", "<p>{a}</p>", `{"op":"replace","text":"(\\{)a(\\})","regex":true,"plain":"$1$1 b $2$2"}`, "<p>{&#123; b }}</p>"},
		"many groups":       {"github", strings.Repeat("a1 and a2, ", 500) + "end\n", `{"op":"replace","text":"a(\\d)","regex":true,"all":true,"plain":"$1b"}`, strings.Repeat("1b and 2b, ", 500) + "end\n"},
	} {
		t.Run(name, func(t *testing.T) { wantWrite(t, c.file, c.source, c.ops, c.want) })
	}
}

func TestRefusals(t *testing.T) {
	const matter = "---\ntitle: A\ndate: 2024-01-02\nauthor: {name: B}\nsummary: <b>C</b>\nintro: &a D\nlayout: *a\n---\n\nText.\n"
	for _, c := range []struct {
		file, source, ops string
		want              tools.Token
	}{
		{"jekyll", matter, meta(`"layout":"b"`), tools.PreservedRegion},
		{"jekyll", matter, meta(`"layout":null`), tools.PreservedRegion},
		{"jekyll", matter, meta(`"author":"b"`), tools.PreservedRegion},
		{"jekyll", matter, meta(`"summary":"b"`), tools.PreservedRegion},
		{"jekyll", matter, meta(`"intro":"b"`), tools.PreservedRegion},
		{"jekyll", matter, meta(`"date":"soon"`), tools.Refused},
		{"jekyll", matter, meta(`"title":"<script>"`), tools.RejectedContent},
		{"jekyll", matter, meta(`"title":"{{ a }}"`), tools.RejectedContent},
		{"jekyll", matter, meta(`"title":"[a](b)"`), tools.RejectedContent},
		{"jekyll", matter, meta(`"title":"a\" onclick=\"b"`), tools.RejectedContent},
		{"jekyll", matter, meta(`"tags":["../../a"]`), tools.RejectedContent},
		{"jekyll", matter, meta(`"tags":{"a":1}`), tools.RejectedContent},
		{"jekyll", matter, meta(`"link":"javascript:a"`), tools.RejectedContent},
		{"jekyll", matter, `{"op":"set","text":"Text","meta":{"title":"B"}}`, tools.InvalidArgument},
		{"jekyll", matter, page(strings.Replace(matter, "*a", "b", 1)), tools.RejectedContent},
		{"jekyll", matter, page(strings.Replace(matter, ": A", ": <i>", 1)), tools.RejectedContent},
		{"jekyll", matter, page(strings.Replace(matter, ": A", ": A\npermalink: /", 1)), tools.RejectedContent},
		{"jekyll", "---\ntitle: A\ntitle: B\n---\n", meta(`"title":"C"`), tools.PreservedRegion},
		{"jekyll", "Use `{{ a }}`.\n", meta(`"title":"A"`), tools.Refused},
		{"a.html", "<head><title>A</title></head><p>B", meta(`"tags":"a"`), tools.PreservedRegion},
		{"a.html", "<head><title>{{ a }}</title></head><p>B", meta(`"title":"a"`), tools.PreservedRegion},
		{"tiptap", "<p>A</p>", meta(`"title":"a"`), tools.Refused},

		{"github", "[a][m]\n\n[m]: /script:a\n", replace("/", "java", "addresses"), tools.RejectedContent},
		{"github", "[a](/script:a)\n", `{"op":"replace","text":"/(.*)","regex":true,"plain":"java$1","in":["addresses"]}`, tools.RejectedContent},
		{"github", "[a](/b)\n", replace("b", "{{ c }}", "addresses"), tools.RejectedContent},
		{"a.html", "<script src=/a.js></script><p>b", replace("/a", "//c.example/a", "addresses"), tools.NoMatch},
		{"a.html", "<p contenteditable=false title=a>b", replace("a", "c", "fields"), tools.Refused},
		{"a.html", "<input placeholder=a>", `{"op":"replace","text":"a","html":"<b>c</b>","in":["fields"]}`, tools.RejectedContent},
		{"mdx", "<Card title=\"a\" />\n", replace("a", "b\n\nimport c from 'c'", "fields"), tools.RejectedContent},
		{"hugo", "{{< figure alt=\"x\" >}}\n", replace("x", `b" src="c`, "fields"), tools.RejectedContent},
		{"hugo", "{{< figure alt=\"x\" >}}\n", replace("x", `b" class="c`, "fields"), tools.RejectedContent},
		{"obsidian", "[[a]]\n", replace("a", "b|c", "addresses"), tools.RejectedContent},

		{"github", "> [!NOTE]\n> Body.\n", kind("danger"), tools.InvalidArgument},
		{"myst", "```{note}\nBody.\n```\n", kind("include"), tools.InvalidArgument},
		{"github", "> Body.\n", kind("note"), tools.InvalidArgument},
		{"github", "a\n", `{"op":"delete","text":"(","regex":true}`, tools.InvalidArgument},
		{"github", "a\n", `{"op":"replace","text":"a","regex":true,"plain":"$5"}`, tools.InvalidArgument},
		{"github", "a\n", `{"op":"replace","text":"(a)","regex":true,"html":"$1"}`, tools.InvalidArgument},
		{"github", "a\n", `{"op":"replace","text":"a","plain":"b","html":"b"}`, tools.InvalidArgument},
		{"github", "a ![b](c) d\n", `{"op":"replace","text":"a(.*)d","regex":true,"plain":"$1"}`, tools.PreservedRegion},
		{"github", "cafe\u0301\n", `{"op":"delete","text":"caf.","regex":true}`, tools.NoMatch},
	} {
		e := open(t, c.file, c.source)
		before := content(e)
		if reply := edit(t, e, tools.Options{}, c.ops); reply.Error != c.want || content(e) != before {
			t.Errorf("%s on %q: got %s, want %s", c.ops, c.source, reply.JSON, c.want)
		}
	}
}
