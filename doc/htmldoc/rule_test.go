package htmldoc_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
)

func compile(t testing.TB, spec string) *doc.Schema {
	t.Helper()
	s, err := doc.ParseSchema([]byte(spec))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func fromJSON(t testing.TB, s *doc.Schema, data string) *doc.Node {
	t.Helper()
	d, err := s.ParseDoc([]byte(data), limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// roleSpec has no rules.
const roleSpec = `{"nodes": {
	"doc": {"content": "block+"},
	"paragraph": {"content": "inline*", "group": "block", "attrs": {"align": {"default": null}, "indent": {"default": null}}},
	"heading": {"content": "inline*", "group": "block", "attrs": {"level": {"default": 1}}},
	"codeBlock": {"content": "text*", "group": "block", "marks": "", "code": true, "attrs": {"language": {"default": null}}},
	"bulletList": {"content": "listItem+", "group": "block"},
	"orderedList": {"content": "listItem+", "group": "block", "attrs": {"order": {"default": 1}}},
	"listItem": {"content": "paragraph block*", "attrs": {"checked": {"default": null}}},
	"table": {"content": "tableRow+", "group": "block"},
	"tableRow": {"content": "(tableCell | tableHeader)+"},
	"tableCell": {"content": "inline*", "attrs": {"align": {"default": null}, "colspan": {"default": 1}}},
	"tableHeader": {"content": "inline*"},
	"image": {"group": "block", "attrs": {"src": {}, "alt": {"default": null}}},
	"hardBreak": {"inline": true, "group": "inline"},
	"text": {"group": "inline"}
}, "marks": {"link": {"attrs": {"href": {}}}, "bold": {}, "fontSize": {"attrs": {"size": {}}}}}`

const ruleSpec = `{"nodes": {
	"doc": {"content": "block+"},
	"para": {"content": "inline*", "group": "block", "role": "paragraph", "carried": "rest", "attrs": {"rest": {"default": null}}},
	"note": {"content": "block+", "group": "block", "attrs": {"kind": {"default": "info"}, "open": {"default": false}},
		"html": [{"tag": "aside>div", "match": {"class": "note"}, "attrs": [{"name": "kind", "class": "is-"}, {"name": "open", "attr": "data-open"}]}]},
	"quote": {"content": "block+", "group": "block", "html": [{"tag": "aside"}]},
	"mention": {"inline": true, "group": "inline", "attrs": {"user": {"validate": "number"}},
		"html": [{"tag": "span", "match": {"data-type": "mention"}, "attrs": [{"name": "user", "attr": "data-id"}]}]},
	"text": {"group": "inline"}
}, "marks": {
	"tint": {"attrs": {"color": {}}, "html": [{"tag": "span", "attrs": [{"name": "color", "style": "color"}]}]},
	"heavy": {"html": [{"tag": "span", "match": {"style": "font-weight:bold"}, "readOnly": true}, {"tag": "strong"}]}
}}`

type loadCase struct {
	src, want string // want is src if empty
	lost      []string
}

func checkLoading(t *testing.T, s *doc.Schema, cases []loadCase) {
	t.Helper()
	for _, c := range cases {
		if c.want == "" {
			c.want = c.src
		}
		d, lost := parse(t, s, c.src)
		if got := htmldoc.Render(d); got != c.want || !slices.Equal(lost, c.lost) {
			t.Errorf("%q\n got %q, lost %q\nwant %q, lost %q", c.src, got, lost, c.want, c.lost)
		}
		if again := roundTrip(t, s, c.want); again != c.want {
			t.Errorf("a second round trip changes\n%q\n%q", c.want, again)
		}
	}
}

func TestRoles(t *testing.T) {
	checkLoading(t, compile(t, roleSpec), []loadCase{
		{src: `<h3>a</h3><p style="text-align:center;padding-inline-start:4em">b<br><a href="/x"><strong>c</strong></a></p>`},
		{src: `<p align="RIGHT"><span style="font-size:2em;font-weight:bold">a</span>`,
			want: `<p style="text-align:right"><strong><span style="font-size:2em">a</span></strong></p>`},
		{src: "<pre><code class=\"language-go\">\n a\n\tb </code></pre>"},
		{src: `<pre class="language-go">a<br>b</pre>`, want: "<pre><code class=\"language-go\">a\nb</code></pre>"},
		{src: `<ol start="3"><li data-checked="true"><p>a</p></li><li data-checked="false"><p>b</p></li><li><p>c</p></li></ol>`},
		{src: `<table><thead><tr><th>h</th></tr></thead><tbody><tr><td colspan="2" align="right">a</td></tr></tbody></table>`},
		{src: `<table><caption>c</caption><td><p>a</p><ul><li>b</table>`, want: `<p>c</p><table><tbody><tr><td>a<br>b</td></tr></tbody></table>`,
			lost: []string{"the element <caption>", "the element <p>", "the element <ul>", "the element <li>"}},
		{src: `<p>a<img src="i.png">b</p>`, want: `<p>a</p><img src="i.png"><p>b</p>`},
		{src: `<blockquote class="q">a<hr>b <i>c</i></blockquote>`, want: `<p>a</p><p>b c</p>`,
			lost: []string{"the element <blockquote>", "the attribute class of <blockquote>", "the element <hr>", "the element <i>"}},
	})
	checkLoading(t, schemas.Markdown(), []loadCase{
		{src: `<table><td><p>a</p><p>b</p><td>c</table>`, want: `<table><tbody><tr><td>a<br>b</td><td>c</td></tr></tbody></table>`,
			lost: []string{"the element <p>"}},
	})
}

func TestRules(t *testing.T) {
	s := compile(t, ruleSpec)
	checkLoading(t, s, []loadCase{
		{src: `<aside class="note is-warning" data-open="true"><div><p id="a" class="b">a</p></div></aside><aside><p>b</p></aside>`},
		{src: `<aside class="wide note">a</aside>`, want: `<aside class="note is-info" data-open="false"><div><p>a</p></div></aside>`,
			lost: []string{"the attribute class of <aside>"}},
		{src: `<p><span style="font-weight:bold; color: red">a</span></p>`, want: `<p><span style="color:red"><strong>a</strong></span></p>`},
	})
	d, _ := parse(t, s, `<span data-type="mention" data-id="7"></span>`)
	if got := d.Content().First().Content().First().Attrs().Get("user"); got != 7.0 {
		t.Errorf("user = %#v, want the number 7", got)
	}
}

func TestTypesWithoutRulesOrRoles(t *testing.T) {
	s := compile(t, `{"nodes": {"doc": {"content": "box+"}, "box": {"content": "line+"}, "line": {"content": "(text | icon | raw | tex | note)*"},
		"icon": {"inline": true}, "text": {},
		"raw": {"inline": true, "keep": "embedded", "attrs": {"html": {}}},
		"tex": {"inline": true, "keep": "embedded", "attrs": {"source": {}}},
		"note": {"inline": true, "keep": "hidden", "attrs": {"source": {}}}}, "marks": {"odd": {}}}`)
	d := fromJSON(t, s, `{"type":"doc","content":[{"type":"box","content":[
		{"type":"line","content":[{"type":"text","text":"a<","marks":[{"type":"odd"}]},{"type":"icon"}]},
		{"type":"line","content":[{"type":"raw","attrs":{"html":"<wbr>"}},{"type":"tex","attrs":{"source":"$a<b$"}},{"type":"note","attrs":{"source":"x"}}]}]}]}`)
	if got, want := htmldoc.Render(d), `<div><p>a&lt;<span data-type="icon" contenteditable="false">[icon]</span></p><p><wbr>$a&lt;b$</p></div>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, _ := parse(t, s, `<p>a</p><p>b</p>`); got.Content().PlainText() != "a\nb" {
		t.Errorf("got %s, want two lines", got)
	}
}

func TestTextWithNoPlace(t *testing.T) {
	s := compile(t, `{"nodes": {"doc": {"content": "horizontal_rule+"}, "horizontal_rule": {}, "text": {}}}`)
	if _, _, err := htmldoc.Parse(s, `<hr>words`, limit.Limits{}); !errors.Is(err, doc.ErrInvalid) {
		t.Errorf("got %v, want ErrInvalid", err)
	}
}

func TestRenderingIsSafe(t *testing.T) {
	s := compile(t, `{"nodes": {"doc": {"content": "(a | b | c)+"}, "text": {},
		"a": {"content": "text*", "html": [{"tag": "SCRIPT"}, {"tag": "p onclick=x"}, {"tag": "div>style"}, {"tag": ""}]},
		"b": {"content": "text*", "carried": "rest", "attrs": {"v": {}, "w": {}, "x": {}, "rest": {}}, "html": [{"tag": "p", "match": {"onload": "x"},
			"attrs": [{"name": "v", "attr": "cite"}, {"name": "w", "style": "color"}, {"name": "x", "attr": "a\"b"}]}]},
		"c": {"attrs": {"src": {}}, "html": [{"tag": "iframe", "attrs": [{"name": "src"}]}]}}}`)
	d := fromJSON(t, s, `{"type":"doc","content":[{"type":"a","content":[{"type":"text","text":"a"}]},
		{"type":"b","attrs":{"v":" javascript:x","w":"red;position:fixed","x":"y","rest":{"ONCLICK":"x","a><b":"c","srcdoc":"d","title":"\"t"}}},
		{"type":"c","attrs":{"src":"https://example.com/"}}]}`)
	if got, want := htmldoc.Render(d), `<p>a</p><p title="&quot;t"></p><iframe></iframe>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	d = fromJSON(t, schemas.OpenLeaf(), `{"type":"doc","content":[{"type":"heading",
		"attrs":{"level":"1 onclick=x","align":"left;top:0","__openleafCarried":{"onclick":"x","a b":"c"}},
		"content":[{"type":"text","text":"a","marks":[{"type":"link","attrs":{"href":"javascript:x"}}]}]}]}`)
	if got, want := htmldoc.Render(d), `<h1><a>a</a></h1>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The expected JSON and HTML are what @tiptap/starter-kit 3.35.3 with Image, and
// prosemirror-schema-basic 1.2.5 with prosemirror-schema-list give.
func TestOtherEditors(t *testing.T) {
	const src = `<h2>a</h2><ol start=3 type=a><li>x<br>y<ul><li><i>z</i></ul></ol><pre><code class="language-go">a  b</code></pre>` +
		`<p><a href="/x" title=t>l<b>b</b></a> <strike>s</strike><u>u</u><b><code>c</code></b><span style="font-weight:bold">w</span><img src=i.png alt=i></p><hr><blockquote>q</blockquote>`
	for _, c := range []struct {
		schema     *doc.Schema
		json, html string
	}{
		{schemas.Tiptap(), `{"type":"doc","content":[
{"type":"heading","attrs":{"level":2},"content":[{"type":"text","text":"a"}]},
{"type":"orderedList","attrs":{"start":3,"type":"a"},"content":[
{"type":"listItem","content":[
{"type":"paragraph","content":[{"type":"text","text":"x"},{"type":"hardBreak"},{"type":"text","text":"y"}]},
{"type":"bulletList","content":[
{"type":"listItem","content":[
{"type":"paragraph","content":[{"type":"text","marks":[{"type":"italic"}],"text":"z"}]}]}]}]}]},
{"type":"codeBlock","attrs":{"language":"go"},"content":[{"type":"text","text":"a  b"}]},
{"type":"paragraph","content":[{"type":"text","marks":[{"type":"link","attrs":{"href":"/x","target":"_blank","rel":"noopener noreferrer nofollow","class":null,"title":"t"}}],"text":"l"},{"type":"text","marks":[{"type":"link","attrs":{"href":"/x","target":"_blank","rel":"noopener noreferrer nofollow","class":null,"title":"t"}},{"type":"bold"}],"text":"b"},{"type":"text","text":" "},{"type":"text","marks":[{"type":"strike"}],"text":"s"},{"type":"text","marks":[{"type":"underline"}],"text":"u"},{"type":"text","marks":[{"type":"code"}],"text":"c"},{"type":"text","marks":[{"type":"bold"}],"text":"w"}]},
{"type":"image","attrs":{"src":"i.png","alt":"i","title":null}},
{"type":"horizontalRule"},
{"type":"blockquote","content":[
{"type":"paragraph","content":[{"type":"text","text":"q"}]}]}]}`,
			`<h2>a</h2><ol start="3" type="a"><li><p>x<br>y</p><ul><li><p><em>z</em></p></li></ul></li></ol><pre><code class="language-go">a  b</code></pre><p><a target="_blank" rel="noopener noreferrer nofollow" href="/x" title="t">l<strong>b</strong></a> <s>s</s><u>u</u><code>c</code><strong>w</strong></p><img src="i.png" alt="i"><hr><blockquote><p>q</p></blockquote>`},
		{schemas.Basic(), `{"type":"doc","content":[
{"type":"heading","attrs":{"level":2},"content":[{"type":"text","text":"a"}]},
{"type":"ordered_list","attrs":{"order":3},"content":[
{"type":"list_item","content":[
{"type":"paragraph","content":[{"type":"text","text":"x"},{"type":"hard_break"},{"type":"text","text":"y"}]},
{"type":"bullet_list","content":[
{"type":"list_item","content":[
{"type":"paragraph","content":[{"type":"text","marks":[{"type":"em"}],"text":"z"}]}]}]}]}]},
{"type":"code_block","content":[{"type":"text","text":"a  b"}]},
{"type":"paragraph","content":[{"type":"text","marks":[{"type":"link","attrs":{"href":"/x","title":"t"}}],"text":"l"},{"type":"text","marks":[{"type":"link","attrs":{"href":"/x","title":"t"}},{"type":"strong"}],"text":"b"},{"type":"text","text":" su"},{"type":"text","marks":[{"type":"strong"},{"type":"code"}],"text":"c"},{"type":"text","marks":[{"type":"strong"}],"text":"w"},
{"type":"image","attrs":{"src":"i.png","alt":"i","title":null}}]},
{"type":"horizontal_rule"},
{"type":"blockquote","content":[
{"type":"paragraph","content":[{"type":"text","text":"q"}]}]}]}`,
			`<h2>a</h2><ol start="3"><li><p>x<br>y</p><ul><li><p><em>z</em></p></li></ul></li></ol><pre><code>a  b</code></pre><p><a href="/x" title="t">l<strong>b</strong></a> su<strong><code>c</code>w</strong><img src="i.png" alt="i"></p><hr><blockquote><p>q</p></blockquote>`},
	} {
		d, _ := parse(t, c.schema, src)
		if got, _ := d.MarshalJSON(); string(got) != strings.ReplaceAll(c.json, "\n", "") {
			t.Errorf("%s:\n got %s\nwant %s", c.schema.Name(), got, c.json)
		}
		if got := htmldoc.Render(fromJSON(t, c.schema, c.json)); got != c.html {
			t.Errorf("%s:\n got %s\nwant %s", c.schema.Name(), got, c.html)
		}
	}
}
