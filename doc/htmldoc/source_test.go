package htmldoc_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// locate returns the first place with some text, and the depth of the node
// around it of the type named, or of its textblock for "".
func locate(d *doc.Node, text, typ string) (at mapping.Range, pos *doc.Pos, depth int) {
	for hit := range d.Search(doc.Query{Text: text}, 0) {
		pos, _ = d.Resolve(hit.From)
		for depth = pos.Depth(); typ != "" && pos.Node(depth).Type().Name() != typ; {
			depth--
		}
		return mapping.Range{From: hit.From, To: hit.To}, pos, depth
	}
	panic(fmt.Sprintf("no %q in %v", text, d))
}

// editPage applies edits, separated by " && ". Their arguments are separated by "|":
//
//	replace|TEXT|HTML       after|TEXT|TYPE|HTML    delete|TEXT|TYPE   set|TEXT|TYPE|ATTR|VALUE
//	command|TEXT|ID|VALUE   before|TEXT|TYPE|HTML   split|TEXT         move|TEXT|TYPE|AFTER TEXT
//	join|TEXT               image|ATTR|VALUE        all|HTML           type|TEXT
func editPage(d *doc.Node, edits string) (*doc.Node, error) {
	tr := transform.New(d)
	for edit := range strings.SplitSeq(edits, " && ") {
		if err := editOnce(tr, append(strings.Split(edit, "|"), "", "")); err != nil {
			return nil, err
		}
	}
	return tr.Doc(), nil
}

func editOnce(tr *transform.Transform, arg []string) error {
	d := tr.Doc()
	content := func(html string, into *doc.Node) doc.Fragment {
		f, _, _ := htmldoc.ParseContent(schemas.Page(), html, into.Type(), limit.Limits{})
		return f
	}
	switch arg[0] {
	case "all":
		return tr.ReplaceWith(0, d.Content().Size(), content(arg[1], d))
	case "type", "image":
		var err error
		d.Content().Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
			if arg[0] == "image" && n.Role() == doc.Image {
				err = tr.SetNodeAttribute(pos, arg[1], arg[2])
			} else if arg[0] == "type" && n.Role() == doc.Paragraph && n.Content().Len() == 0 {
				err = tr.InsertText(pos+1, pos+1, arg[1])
			}
			return true
		})
		return err
	case "replace":
		at, pos, _ := locate(d, arg[1], "")
		end, _ := d.Resolve(at.To)
		common := pos.NodeAfter().Marks().Filter(end.NodeBefore().Marks().Has)
		nodes := content(arg[2], pos.Parent()).Nodes()
		for i, n := range nodes {
			marks := common
			for m := range n.Marks().All() {
				marks = marks.Add(m)
			}
			nodes[i] = n.WithMarks(marks)
		}
		return tr.ReplaceWith(at.From, at.To, doc.NewFragment(nodes...))
	case "command":
		at, _, _ := locate(d, arg[1], "")
		c, _ := command.Default().Lookup(arg[2])
		return c.Run(tr, at, arg[3])
	}
	at, pos, depth := locate(d, arg[1], arg[2])
	from, to := pos.Before(depth), pos.After(depth)
	switch arg[0] {
	case "after":
		return tr.Insert(to, content(arg[3], pos.Node(depth-1)))
	case "before":
		return tr.Insert(from, content(arg[3], pos.Node(depth-1)))
	case "delete":
		return tr.Delete(from, to)
	case "split":
		return tr.Split(at.From, 1)
	case "join":
		return tr.Join(from, 1)
	case "set":
		var value any = arg[4]
		if n := 0; arg[3] == "start" || arg[3] == "level" {
			fmt.Sscan(arg[4], &n)
			value = n
		}
		return tr.SetNodeAttribute(from, arg[3], value)
	}
	err := tr.Delete(from, to)
	_, target, level := locate(tr.Doc(), arg[3], arg[2])
	return errors.Join(err, tr.Insert(target.After(level), doc.NewFragment(pos.Node(depth))))
}

// A saveCase expects want, with "~" before it if it is respelled, or "refused".
type saveCase struct{ src, edits, want string }

func checkSaves(t *testing.T, cases []saveCase) {
	t.Helper()
	for _, c := range cases {
		checkSave(t, c)
		if crlf := strings.NewReplacer("\n", "\r\n").Replace; strings.Contains(c.src, "\n") && !strings.Contains(c.src, "\r") && c.want != "refused" {
			mark, want := "", c.want
			if rest, ok := strings.CutPrefix(want, "~"); ok {
				mark, want = "~", rest
			}
			checkSave(t, saveCase{"\uFEFF" + crlf(c.src), c.edits, mark + "\uFEFF" + crlf(want)})
		}
	}
}

func checkSave(t *testing.T, c saveCase) {
	t.Helper()
	s := openPage(t, []byte(c.src))
	cur, err := editPage(s.Doc(), c.edits)
	if err != nil {
		t.Errorf("%q: %s: %v", c.src, c.edits, err)
		return
	}
	out, respelled, err := saveBytes(s, cur)
	got := string(out)
	if errors.Is(err, doc.ErrUnsavable) {
		got = "refused"
	} else if respelled {
		got = "~" + got
	}
	if got != c.want {
		t.Errorf("%s\n src %q\n got %q (%v)\nwant %q", c.edits, c.src, got, err, c.want)
	}
}

func TestSaveText(t *testing.T) {
	checkSaves(t, []saveCase{
		{"<P CLASS=x>caf&eacute;\n   au  lait&hellip;</P >", "replace|lait|miel", "<P CLASS=x>caf&eacute;\n   au  miel&hellip;</P >"},
		{"<p>one\n  two three</p>", "replace|two |", "<p>one\n  three</p>"},
		{"<p>one two three</p>", "replace|two|", "<p>one  three</p>"},
		{"<p>a <b> b</b></p>", "replace|a |a-", "<p>a-<b>b</b></p>"},
		{"<p>\n  word\n</p>", "replace|word|the word ends", "<p>\n  the word ends\n</p>"},
		{"<p>a<br>\nb</p>", "replace|b|xb", "<p>a<br>\nxb</p>"},
		{"<p>a<br/>b</p>", "replace|b|b<br>c", "<p>a<br/>b<br/>c</p>"},
		{"<p>see <a href=x>this link</a> now</p>", "replace|see this|use", "<p>use<a href=x> link</a> now</p>"},
		{"<p>see <a href=x>this</a> now</p>", "replace|see this now|gone", "<p>gone</p>"},
		{"<p>see <A HREF=x>this</A> now</p>", "replace|this|that one", "<p>see <A HREF=x>that one</A> now</p>"},
		{"<p>😀 a&#x1F600;b 😀</p>", "replace|b|c", "<p>😀 a&#x1F600;c 😀</p>"},
		{"<p>a &amp b &notit c</p>", "replace|it|x", "<p>a &amp b &notx c</p>"},
		{"<p>a &x b</p>", "replace|x|copy", "<p>a &&#99;opy b</p>"},
		{"<p>a < b</p>", "replace| b|b", "~<p>a &#60;b</p>"},
		{"<p>a <3</p>", "replace|3|script", "<p>a <&#115;cript</p>"},
		{"<pre>\nfirst\n  second</pre>", "replace|first|", "<pre>\n\n  second</pre>"},
		{"<pre>first\n  second</pre>", "replace|first|", "<pre>\n\n  second</pre>"},
		{"<pre>a<br>b\n</pre>", "replace|b|x\n  y", "<pre>a<br>x\n  y\n</pre>"},
		{"<pre><code><span class=k>if</span> x &lt; 1</code></pre>", "replace|if|while", "<pre><code><span class=k>while</span> x &lt; 1</code></pre>"},
		{"<h2><a name=x/>Title</h2>\n<p>body</p>", "replace|Title|Name && after|body||<p>more</p>", "<h2><a name=x/>Name</h2>\n<p>body</p>\n<p>more</p>"},
		{"<table><caption>Old</caption><tr><td>x</table>", "replace|Old|New", "<table><caption>New</caption><tr><td>x</table>"},
		{"<table>stray<tr><td>y</td></tr>text</table>", "replace|stray|lost && replace|y|z", "<table>lost<tr><td>z</td></tr>text</table>"},
		{"<select><option>Red<option>Blue</select>", "replace|Blue|Green", "<select><option>Red<option>Green</select>"},
		{"<p><b>a<i>b</b>c</i>d</p>", "replace|c|x", "<p><b>a<i>b</b>x</i>d</p>"},
		{"<b>a<p>b</b>c</p>", "replace|b|x && replace|c|y", "<b>a<p>x</b>y</p>"},
		{"<p>bad \xff byte \xc3\xa9</p><meta charset=utf-8>", "replace|byte|é", "<p>bad \xff é \xc3\xa9</p><meta charset=utf-8>"},
	})
}

func TestSaveFormatting(t *testing.T) {
	checkSaves(t, []saveCase{
		{"<p>a &amp;\n b c</p>", "command|& b|bold", "<p>a <strong>&amp;\n b</strong> c</p>"},
		{"<p>a <a href='x'>b</a> c</p>", "command|a b c|bold", "<p><strong>a <a href='x'>b</a> c</strong></p>"},
		{"<p>a <a href='x'>b c</a></p>", "command|a b|italic", "<p><em>a </em><a href='x'><em>b</em> c</a></p>"},
		{"<p><B class=x>a b c</B></p>", "command|b|bold", "<p><B class=x>a </B>b<B class=x> c</B></p>"},
		{"<p><b>a <i>b</i></b></p>", "command|a |bold", "<p>a <b><i>b</i></b></p>"},
		{"<p>x <b>a</b> y</p>", "command|a|bold", "<p>x a y</p>"},
		{"<p><a class=k HREF='/a?x=1&y=2' >go</a></p>", "command|go|link|/b?x=1&y=2", "<p><a class=k HREF='/b?x=1&y=2' >go</a></p>"},
		{"<p>go</p>", "command|go|fontSize|18px", `<p><span style="font-size:18px">go</span></p>`},
		{"<p><span style='font-size: 9px;'>go</span></p>", "command|go|fontSize|18px", "<p><span style='font-size: 18px;'>go</span></p>"},
		{"<p><IMG ALT=old src='a.png' /></p>", "image|alt|a \"new\" one", `<p><IMG ALT="a &quot;new&quot; one" src='a.png' /></p>`},
		{"<p><img\n  src='a.png' /></p>", "image|alt|it's && image|src|b'.png", "<p><img\n  src='b&#39;.png' alt=\"it's\" /></p>"},
		{"<P id=a>x</P>", "command|x|blockType|h3", "<H3 id=a>x</H3>"},
		{"<p>x\n<p>y", "command|x|blockType|h3", "<h3>x</h3>\n<p>y"},
		{"<p>a &eacute;\n  b</p>", "command|a|blockType|pre", "<pre><code>a &eacute; b</code></pre>"},
		{"<pre><code>a &#60;\nb</code></pre>", "command|a|blockType|p", "<p>a &#60;<br>b</p>"},
		{"<p style='color: red;'>x</p>", "command|x|alignCenter", "<p style='color: red; text-align: center;'>x</p>"},
		{"<p ALIGN=RIGHT>x</p>", "command|x|alignCenter", "<p ALIGN=center>x</p>"},
		{"<p>x</p>", "command|x|indent && command|x|lineHeight|2", `<p style="line-height:2;padding-inline-start:2em">x</p>`},
		{"<div>x</div>", "command|x|alignRight", `<div><p style="text-align:right">x</p></div>`},
		{"<ol start='3'><li>x</ol>", "set|x|ordered_list|start|1", "<ol><li>x</ol>"},
		{"<pre><code class='hl lang-js'>x</code></pre>", "set|x||language|go", "<pre><code class='hl lang-go'>x</code></pre>"},
		{"<table><tr><td>x</table>", "set|x|table_cell|align|right", `<table><tr><td align="right">x</table>`},
		{"<p><b>one\n<p>two", "command|one|bold", "~<p>one\n<p><b>two</b>"},
		{"<p><b>one\n<p>two", "after|one||<p>new</p>", "~<p><b>one</b>\n<p>new</p>\n<p><b>two</b>"},
	})
}

func TestSaveBlocks(t *testing.T) {
	const div = "<div>\n  <p>a</p>\n  <P>b &amp\n  c</P>\n\n  <p>d</p>\n</div>\n"
	const table = "<table>\n <thead>\n  <tr><th>h</th></tr>\n </thead>\n <tbody>\n  <tr>\n   <td>a</td>\n  </tr>\n </tbody>\n</table>"
	checkSaves(t, []saveCase{
		{div, "after|a||<p>n</p><hr>", "<div>\n  <p>a</p>\n  <p>n</p>\n  <hr>\n  <P>b &amp\n  c</P>\n\n  <p>d</p>\n</div>\n"},
		{div, "before|a||<h2>n</h2>", "<div>\n  <h2>n</h2>\n  <p>a</p>\n  <P>b &amp\n  c</P>\n\n  <p>d</p>\n</div>\n"},
		{div, "delete|a", "<div>\n  <P>b &amp\n  c</P>\n\n  <p>d</p>\n</div>\n"},
		{div, "delete|b", "<div>\n  <p>a</p>\n\n  <p>d</p>\n</div>\n"},
		{div, "delete|d", "<div>\n  <p>a</p>\n  <P>b &amp\n  c</P>\n</div>\n"},
		{div, "command|b|blockquote && replace|c|x", "<div>\n  <p>a</p>\n  <blockquote><P>b &amp\n  x</P></blockquote>\n\n  <p>d</p>\n</div>\n"},
		{"<P>a &amp b</P>\n<p>c</p>\n<p>d</p>\n", "move|a||d && replace|b|x", "<p>c</p>\n<p>d</p>\n<P>a &amp x</P>\n"},
		{"<p>one two &amp three four &lt five</p>\n", "split|four", "<p>one two &amp three </p>\n<p>four &lt five</p>\n"},
		{"<p>one &amp two </p>\n<p>three\n&lt four</p>\n", "join|three", "<p>one &amp twothree\n&lt four</p>\n"},
		{"<p>a</p>\n<p>b</p>", "delete|b", "<p>a</p>"},
		{"<p>a</p>\n<p>b</p>", "after|b||<p>c</p>", "<p>a</p>\n<p>b</p>\n<p>c</p>"},
		{"<p>a</p>\n", "after|a||<p>b</p>", "<p>a</p>\n<p>b</p>\n"},
		{"<p>a</p><p>b</p><p>c</p>\n", "delete|b", "<p>a</p><p>c</p>\n"},
		{"<div>a<hr>b<h2>c</h2>d</div>", "delete|c", "~<div>a<hr>b<p>d</p></div>"},
		{"<div><p>a<h2>b</h2>c</div>", "delete|b", "~<div><p>a</p>c</div>"},
		{"<section><div>a</section>", "after|a|wrapper|<p>b</p>", "~<section><div>a</div><p>b</p></section>"},
		{"<ul>\n\t<li>a\n\t<li>b\n</ul>", "after|a|list_item|<li><p>n</p></li>", "<ul>\n\t<li>a\n\t<li>n</li>\n\t<li>b\n</ul>"},
		{"<ul><li><p>a</p></li></ul>", "after|a|list_item|<li><p>n</p></li><li>m</li>", "<ul><li><p>a</p></li><li><p>n</p></li><li>m</li></ul>"},
		{"<UL>\n <li>a</li>\n</UL>", "command|a|orderedList", "<OL>\n <li>a</li>\n</OL>"},
		{"<UL>\n <li>a\n <li>b &amp\n <li>c\n</UL>\n", "command|b|bulletList", "<UL>\n <li>a\n</UL>\n<p>b &amp</p>\n<UL>\n <li>c\n</UL>\n"},
		{"<li>a</li>\n<li>b</li>\n", "after|a|list_item|<li>n</li>", "<li>a</li>\n<li>n</li>\n<li>b</li>\n"},
		{"<tr><td>a</td></tr>\n", "after|a|table_row|<tr><td>n</td></tr>", "<tr><td>a</td></tr>\n<tr><td>n</td></tr>\n"},
		{table, "after|h|table_row|<tr><td>n</td></tr>", strings.Replace(table, "<tbody>\n", "<tbody>\n  <tr>\n   <td>n</td>\n  </tr>\n", 1)},
		{table, "delete|h|table_row", strings.Replace(table, " <thead>\n  <tr><th>h</th></tr>\n </thead>\n", "", 1)},
		{"<table><tr><td></td><td>a</td></tr></table>", "command|a|bulletList", "<table><tr><td></td><td><ul><li>a</li></ul></td></tr></table>"},
		{"<table><tr><td></td></tr></table>", "type|a", "<table><tr><td>a</td></tr></table>"},
		{"one\n\ntwo\n<h2>t</h2>\nthree\n", "delete|two", "one\n\n<h2>t</h2>\nthree\n"},
		{"one\n\ntwo\n<h2>x</h2>\nthree\n", "delete|x", "one\n\ntwo\n\nthree\n"},
		{"one\n\ntwo\n\nthree\n", "move|one||three", "two\n\nthree\n\none\n"},
		{"one\n\ntwo\n", "after|one||<p>n</p>", "one\n\n<p>n</p>\n\ntwo\n"},
		{"", "all|<p>a</p><p>b</p>", "<p>a</p>\n<p>b</p>"},
		{"<p>a</p>\n\n<p>b</p>\n<p>c</p>\n<p>d</p>\n", "move|a||d", "<p>b</p>\n<p>c</p>\n<p>d</p>\n\n<p>a</p>\n"},
		{"", "type|a", "<p>a</p>"},
		{"<html>\n<body>\n</body>\n</html>", "all|<h1>a</h1>", "<html>\n<body>\n<h1>a</h1>\n</body>\n</html>"},
		{"<title>t</title><body>\n <p>a</p>\n</body>\n<!-- end -->", "all|<h1>x</h1><p>y</p>", "<title>t</title><body>\n <h1>x</h1>\n <p>y</p>\n</body>\n<!-- end -->"},
		{"---\ntitle: x\n---\n<p>a</p>\n", "before|a||<p>n</p>", "---\ntitle: x\n---\n<p>n</p>\n<p>a</p>\n"},
		{"---\ntitle: x\n---", "type|a", "---\ntitle: x\n---\n<p>a</p>"},
		{`<?xml version="1.0"?><html><head><title/></head><body><div/><p>a</p></body></html>`, "replace|a|&nbsp;<br>b",
			`<?xml version="1.0"?><html><head><title/></head><body><div/><p>&#160;<br />b</p></body></html>`},
		{`<ui:composition xmlns="http://www.w3.org/1999/xhtml"><p>a</p></ui:composition>`, "replace|a|a<br>b",
			`<ui:composition xmlns="http://www.w3.org/1999/xhtml"><p>a<br />b</p></ui:composition>`},
		{"<a href=x><div>a</div></a>", `replace|a|<a href="y">b</a>`, "refused"},
	})
}

func TestSaveTemplates(t *testing.T) {
	checkSaves(t, []saveCase{
		{"<table>\n{% for r in rows %}\n<tr><td>a {{ r }}</td></tr>\n{% endfor %}\n</table>", "after|a|table_row|<tr><td>n</td></tr>",
			"<table>\n{% for r in rows %}\n<tr><td>a {{ r }}</td></tr>\n<tr><td>n</td></tr>\n{% endfor %}\n</table>"},
		{`<p {{ if gt . 1 }}class="a"{{ end }} title="{{ t "a>b" }}">x</p>`, "command|x|alignCenter",
			`<p {{ if gt . 1 }}class="a"{{ end }} title="{{ t "a>b" }}" style="text-align:center">x</p>`},
		{`<p><a href="{{ url "x" }}/a">b</a></p>`, `command|b|link|{{ url "x" }}/c`, `<p><a href="{{ url "x" }}/c">b</a></p>`},
		{`<p><a href="{{ url }}">b</a></p>`, `command|b|link|{{ key }}`, `<p><a href="&#123;{ key }}">b</a></p>`},
		{`<p><?php echo "<b>" . $a->b; ?> x</p>`, "replace|x|y", `<p><?php echo "<b>" . $a->b; ?> y</p>`},
		{"<p>x</p>", "replace|x|{{ a }} {% b %} &lt;?php &lt;% [gallery] [a b=1] [/c] [1] [sic] {a}",
			"<p>&#123;{ a }} &#123;% b %} &lt;?php &lt;% &#91;gallery] &#91;a b=1] &#91;/c] [1] [sic] {a}</p>"},
		{"<p>[gallery] x</p>", "replace|x|[mine]", "<p>[gallery] &#91;mine]</p>"},
		{"<pre>x</pre>", "replace|x|{{ a }}", "<pre>&#123;{ a }}</pre>"},
		{"<p>x</p>", `replace|x|<a href="/{{ a }}">b</a>`, `<p><a href="/&#123;{ a }}">b</a></p>`},
		{"<p>{x a }}</p>", "replace|x|{", "<p>{&#123; a }}</p>"},
		{"<p>{x{ a }}</p>", "replace|x|", "~<p>&#123;{ a }}</p>"},
		{"<p>{<b>{</b> a }}</p>", "replace|{{|{{", "~<p>&#123;{ a }}</p>"},
		{"<p>{{ a x</p>", "replace|x|}}", "<p>{{ a }&#125;</p>"},
		{"<p>[x gallery]</p>", "replace|x |", "~<p>&#91;gallery]</p>"},
		{"<p>x{{ a }}</p>", "replace|x|{", "<p>&#123;{{ a }}</p>"},
		{"<pre>T{{1, 2}}</pre>", "replace|1|3", "<pre>T{{3, 2}}</pre>"},
		{"{{ a }}<pre>{{ name }}</pre>", "replace|name|secret", "~{{ a }}<pre>&#123;{ secret }}</pre>"},
		{"<p><code>{{ a }}</code></p>", "command|{{ a }}|code", "~<p>&#123;{ a }}</p>"},
	})
}

func TestSaveEncodings(t *testing.T) {
	wide := func(s string, high int) string {
		var b []byte
		for _, u := range utf16.Encode([]rune("\uFEFF" + s)) {
			b = append(b, byte(u>>(8*high)), byte(u>>(8-8*high)))
		}
		return string(b)
	}
	const latin, sjis = "<meta charset=iso-8859-1>", `<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">`
	late := "<!--" + strings.Repeat("licence ", 200) + "--><meta charset=koi8-r>"
	const xml, jis = `<?xml version="1.0" encoding="KOI8-R"?>`, "<meta charset=iso-2022-jp>"
	for _, c := range []saveCase{
		{latin + "<p>caf\xe9 noir\x81</p>", "replace|café noir|café crème ☕", latin + "<p>caf\xe9 cr\xe8me &#9749;\x81</p>"},
		{latin + "<p>x</p>", "replace|x|é", latin + "<p>\xe9</p>"},
		{"<p>x</p>", "replace|x|é", "<p>é</p>"},
		{"<p>caf\xe9 x</p>", "replace|x|é", "<p>caf\xe9 \xe9</p>"},
		{"<p>caf\xe9 x</p>", "replace|x|Ж", "<p>caf\xe9 &#1046;</p>"},
		{latin + "<p>café x</p>", "replace|café|thé", latin + "<p>thé x</p>"},
		{late + "<p>\xc4\xc1</p>", "replace|да|нет", late + "<p>\xce\xc5\xd4</p>"},
		{xml + "<p>\xc4\xc1</p>", "replace|да|нет", xml + "<p>\xce\xc5\xd4</p>"},
		{sjis + "<p>\x87\x90\xff \x93\xfa\x96\x7b</p>", "replace|日|本é", sjis + "<p>\x87\x90\xff \x96\x7b&#233;\x96\x7b</p>"},
		{jis + "<p>\x1b$BF|K\\\x1b(B</p>", "replace|日|a", jis + "<p>a\x1b$BK\\\x1b(B</p>"},
		{wide("<p>😀 a\r\n</p>", 0), "replace|a|日", wide("<p>😀 日\r\n</p>", 0)},
		{wide("<p>😀 a</p>", 1), "replace|😀|é", wide("<p>é a</p>", 1)},
	} {
		checkSave(t, c)
		text, err := htmldoc.Decode([]byte(c.src))
		if find := strings.Split(c.edits, "|")[1]; err != nil || !strings.Contains(text, find) || !strings.HasPrefix(text, "<") {
			t.Errorf("Decode(%q) = %q, %v; want a page with %q", c.src, text, err, find)
		}
	}
}

func ExampleOpen() {
	source, err := htmldoc.Open([]byte("<P CLASS=note>Returns within 30&nbsp;days.\n"), limit.Limits{})
	if err != nil {
		panic(err)
	}
	tr := transform.New(source.Doc())
	for hit := range source.Doc().Search(doc.Query{Text: "30"}, 0) {
		if err := tr.InsertText(hit.From, hit.To, "60"); err != nil {
			panic(err)
		}
	}
	saved, respelled, err := source.Save(tr.Doc(), nil)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%q %v\n", saved.Bytes(), respelled)
	// Output: "<P CLASS=note>Returns within 60&nbsp;days.\n" false
}

func saveBytes(s *htmldoc.Source, cur *doc.Node) (data []byte, respelled bool, err error) {
	saved, respelled, err := s.Save(cur, nil)
	if err != nil {
		return nil, false, err
	}
	return saved.Bytes(), respelled, nil
}
