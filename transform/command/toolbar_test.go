package command_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// A run is a command, as "id" or "id=value", on a target in a source. The target
// is "text" in one text node, "from..to" across several, "*" for everything, or
// "type:text" for the innermost node of that type around the text. In the HTML
// that is wanted, ' stands for ".
type run struct {
	command, target, src, want string
}

const (
	refused  = "(not applicable)"
	badValue = "(bad value)"
)

func find(t *testing.T, d *doc.Node, target string) mapping.Range {
	t.Helper()
	if target == "*" {
		return mapping.Range{To: d.Content().Size()}
	}
	if a, b, ok := strings.Cut(target, ".."); ok {
		return mapping.Range{From: find(t, d, a).From, To: find(t, d, b).To}
	}
	if name, text, ok := strings.Cut(target, ":"); ok {
		p, err := d.Resolve(find(t, d, text).From)
		must(t, err)
		depth := p.Depth()
		for p.Node(depth).Type().Name() != name {
			depth--
		}
		return mapping.Range{From: p.Before(depth), To: p.After(depth)}
	}
	var found []mapping.Range
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if before, _, ok := strings.Cut(n.Text(), target); ok {
			from := pos + doc.Units(before)
			found = append(found, mapping.Range{From: from, To: from + doc.Units(target)})
		}
		return true
	})
	if len(found) != 1 {
		t.Fatalf("%q is in %d text nodes of %v", target, len(found), d)
	}
	return found[0]
}

// load reads Markdown or HTML, as the schema suggests.
func load(t *testing.T, s *doc.Schema, src string) *doc.Node {
	t.Helper()
	if s == schemas.Markdown() {
		d, err := markdown.Parse(src, limit.Limits{})
		must(t, err)
		return d
	}
	d, _, err := htmldoc.Parse(s, src, limit.Limits{})
	must(t, err)
	return d
}

func check(t *testing.T, s *doc.Schema, runs []run) {
	t.Helper()
	for _, r := range runs {
		t.Run(s.Name()+"/"+r.command+"/"+r.target, func(t *testing.T) {
			id, value, _ := strings.Cut(r.command, "=")
			c, _ := command.Default().Lookup(id)
			tr := transform.New(load(t, s, r.src))
			err := c.Run(tr, find(t, tr.Doc(), r.target), value)
			got, want := "", r.want
			switch {
			case err != nil && tr.Changed():
				t.Fatalf("failed with %v, but left steps", err)
			case errors.Is(err, command.ErrNotApplicable):
				got = refused
			case errors.Is(err, command.ErrBadValue):
				got = badValue
			case err != nil:
				t.Fatal(err)
			case s == schemas.Markdown():
				if got = markdown.Render(tr.Doc().Content()); tr.Doc().Equal(load(t, s, want)) {
					got = want
				}
			default:
				got = strings.ReplaceAll(htmldoc.Render(tr.Doc()), `"`, "'")
			}
			if got != want {
				t.Errorf("on %s (error: %v)\n got %s\nwant %s", r.src, err, got, want)
			}
		})
	}
}

func TestMarks(t *testing.T) {
	check(t, schemas.OpenLeaf(), []run{
		{"bold", " b ", "<p>a b c</p>", "<p>a <strong>b</strong> c</p>"},
		{"bold", "*", "<p>a <strong>b</strong> c</p>", "<p>a b c</p>"},
		{"underline", " ", "<p>a b</p>", "<p>a<u> </u>b</p>"},
		{"italic", "*", "<ul><li>a</li><li>b</li></ul>", "<ul><li><p><em>a</em></p></li><li><p><em>b</em></p></li></ul>"},
		{"code", "x", "<pre>x</pre>", refused},
		{"bold", "*", "<hr>", refused},
		{"bold", "*", "<p></p>", refused},
		{"bold", "b", "<p><a href='/' id='i'>abc</a></p>", "<p><a href='/' id='i'>a</a><strong><a href='/'>b</a></strong><a href='/'>c</a></p>"},
		{"link=/new", "a..b", "<p>a <a href='/old' title='t'>b</a></p>", "<p><a href='/new'>a </a><a href='/new' title='t'>b</a></p>"},
		{"link=/same", "a", "<p><a href='/same'>a</a></p>", refused},
		{"link=", "b", "<p><a href='/' id='i'>abc</a></p>", "<p><a href='/' id='i'>a</a>b<a href='/'>c</a></p>"},
		{"link=", "a", "<p>a</p>", refused},
		{"link=/", "*", "<p>a<a id='n'></a>b</p>", "<p><a href='/'>a</a><a id='n'></a><a href='/'>b</a></p>"},
		{"fontFamily='Times New Roman', SERIF", "a", "<p>a</p>", "<p><span style='font-family:&quot;Times New Roman&quot;,serif'>a</span></p>"},
		{"fontFamily=Open  Sans", "a", "<p>a</p>", "<p><span style='font-family:&quot;Open Sans&quot;'>a</span></p>"},
		{"fontFamily=", "a", "<p><span style='font-family:Georgia'>a</span></p>", "<p>a</p>"},
		{"fontSize= 11.0PT", "a", "<p><span style='font-size:18px'>a</span></p>", "<p><span style='font-size:11pt'>a</span></p>"},
	})
	check(t, schemas.Page(), []run{
		{"bold", "*", "<h2><a id='x'></a>Title<!--c--></h2>", "<h2><a id='x'></a><strong>Title</strong><!--c--></h2>"},
		{"bold", "b", "<p><a id='i' href='/'>abc</a></p>", "<p><a id='i' href='/'>a<strong>b</strong>c</a></p>"},
		{"link=/new", "a", "<p><a class='k' href='/old'>a</a></p>", "<p><a class='k' href='/new'>a</a></p>"},
	})
	check(t, schemas.Markdown(), []run{
		{"bold", "*", "<kbd>Esc</kbd> now", "**<kbd>Esc</kbd> now**"},
		{"underline", "a", "a", refused},
	})
}

func TestValuesCarryNothingElse(t *testing.T) {
	var runs []run
	for id, values := range map[string][]string{
		"fontFamily": {"a;color:red", `a"b`, "'a\"", "url(x)", `a\3b`, "a,", "a/**/", "a!important", "<b>", "a\nb", "a,b,c,d,e,f,g", strings.Repeat("a", 65)},
		"fontSize":   {"12", "12.px", "12.00001px", "0px", "-9px", "900px", "1e1px", "12px;x:y", "12px 1", "calc(9px)", "12vw"},
		"lineHeight": {"0", "9", "1.5;x:y", "NaN", "1,5", "inherit"},
		"blockType":  {"", "h7", "h0", "heading", "blockquote"},
		"image":      {"", " "},
	} {
		for _, value := range values {
			runs = append(runs, run{id + "=" + value, "a", "<p>a</p>", badValue})
		}
	}
	check(t, schemas.OpenLeaf(), runs)
}

// A value that a command accepts must be read back as the same formatting.
func TestValuesSurviveReloading(t *testing.T) {
	for id, values := range map[string][]string{
		"fontFamily": {"Georgia", "Open Sans, sans-serif", "a,b,c,d,e,f", "System-UI"},
		"fontSize":   {"8px", "96px", "6pt", "72pt", ".5em", "6rem", "50%", "300%", "xxx-large"},
		"lineHeight": {".5", "4", "400%", "96px", "1.25em", "Normal"},
	} {
		c, _ := command.Default().Lookup(id)
		for _, value := range values {
			tr := transform.New(load(t, schemas.OpenLeaf(), "<p>a</p>"))
			must(t, c.Run(tr, mapping.Range{From: 1, To: 2}, value))
			if html := htmldoc.Render(tr.Doc()); !load(t, schemas.OpenLeaf(), html).Equal(tr.Doc()) {
				t.Errorf("%s=%s: %s loads as another document", id, value, html)
			}
		}
	}
}

func TestBlocks(t *testing.T) {
	const table = "<table><tbody><tr><td>a</td><td>b</td></tr></tbody></table>"
	check(t, schemas.OpenLeaf(), []run{
		{"blockType=heading 2", "a", "<p id='i' class='k' style='text-align:right'>a</p>", "<h2 id='i' style='text-align:right' class='k'>a</h2>"},
		{"blockType=H3", "a", "<h1 id='i'>a</h1>", "<h3 id='i'>a</h3>"},
		{"blockType=h1", "a", "<h1>a</h1>", refused},
		{"blockType=p", "*", "<h1 id='i'>a</h1><hr><pre>b\nc</pre>", "<p id='i'>a</p><hr><p>b<br>c</p>"},
		{"blockType=pre", "a", "<pre>a</pre>", refused},
		{"blockType=h2", "a", "<ul><li>a</li></ul>", refused},
		{"codeBlock", "a", "<p>a<br><em>b</em></p>", "<pre><code>a\nb</code></pre>"},
		{"codeBlock", "🌿", "<pre>🌿\n\nb</pre>", "<p>🌿<br><br>b</p>"},
		{"codeBlock", "*", "<p>a<img src='i'></p><p>b</p>", refused},
		{"codeBlock", "a", "<p>a<kbd>b</kbd></p>", refused},
		{"blockquote", "a..b", "<p>a</p><p>b</p>", "<blockquote><p>a</p><p>b</p></blockquote>"},
		{"blockquote", "a", "<blockquote><p>a</p><p>b</p></blockquote>", "<p>a</p><p>b</p>"},
		{"blockquote", "*", "<blockquote><hr></blockquote>", "<hr>"},
		{"blockquote", "*", "<hr><p>a</p><hr>", "<blockquote><hr><p>a</p><hr></blockquote>"},
		{"blockquote", "*", table, refused},
		{"blockquote", "table_row:a", table, refused},
		{"blockquote", "*", "<ul><li>a</li><li>b</li></ul>", refused},
		{"alignCenter", "*", "<p style='text-align:center'>a</p><h1>b</h1>", "<p style='text-align:center'>a</p><h1 style='text-align:center'>b</h1>"},
		{"alignCenter", "a", "<p style='text-align:center'>a</p>", "<p>a</p>"},
		{"lineHeight=1.50", "a", "<p>a</p>", "<p style='line-height:1.5'>a</p>"},
		{"lineHeight=", "a", "<p style='line-height:2'>a</p>", "<p>a</p>"},
		{"indent", "a", "<p>a</p>", "<p style='padding-inline-start:2em'>a</p>"},
		{"indent", "a", "<p style='padding-inline-start:16em'>a</p>", refused},
		{"outdent", "a", "<p style='padding-inline-start:2em'>a</p>", "<p>a</p>"},
		{"outdent", "a", "<p>a</p>", refused},
		{"horizontalRule", "b", "<p>a b c</p><p>d</p>", "<p>a b c</p><hr><p>d</p>"},
		{"horizontalRule", "list_item:a", "<ul><li>a</li><li>b</li></ul>", "<ul><li><p>a</p></li><li><p>b</p></li></ul><hr>"},
		{"horizontalRule", "*", table, table + "<hr>"},
		{"image=i", "a", "<p><a href='/'>ab</a></p>", "<p><a href='/'>a<img src='i'>b</a></p>"},
		{"image=i", "*", "<p>a</p>", "<p>a</p><p><img src='i'></p>"},
		{"image=i", "*", "<p></p>", "<p><img src='i'></p>"},
		{"image=i", "a", "<pre>ab</pre>", "<pre><code>ab</code></pre><p><img src='i'></p>"},
	})
	check(t, schemas.Page(), []run{
		{"codeBlock", "a", "<p>a<!--c--><br>b</p>", "<pre><code>a<!--c-->\nb</code></pre>"},
		{"codeBlock", "a", "<p>a<svg></svg></p>", refused},
		{"blockType=h2", "a", "<div><p class='k' id='i' lang='x'>a</p></div>", "<div><h2 class='k' lang='x' id='i'>a</h2></div>"},
		{"blockquote", "*", "<!--c--><ul><li>a</li></ul>", "<!--c--><blockquote><ul><li>a</li></ul></blockquote>"},
	})
	check(t, schemas.Markdown(), []run{
		{"codeBlock", "a", "a<!--c-->b", "<!--c-->\n\n```\nab\n```"},
		{"blockType=h2", "a", "| a |\n| - |", refused},
		{"horizontalRule", "a", "| a |\n| - |", "| a |\n| - |\n\n***"},
		{"alignCenter", "a", "a", refused},
		{"indent", "a", "a", refused},
	})
}

func TestLists(t *testing.T) {
	const nested = "<ul><li>a<ol id='i'><li>b</li><li>c</li><li>d</li></ol></li></ul>"
	items := func(texts string) (html string) {
		for _, r := range texts {
			html += "<li><p>" + string(r) + "</p></li>"
		}
		return html
	}
	check(t, schemas.OpenLeaf(), []run{
		{"bulletList", "*", "<p>a</p><p>b</p><h1>c</h1>", "<ul>" + items("a") + "<li><p>b</p><h1>c</h1></li></ul>"},
		{"bulletList", "*", "<blockquote><p>a</p></blockquote>", "<blockquote><ul>" + items("a") + "</ul></blockquote>"},
		{"bulletList", "a", "<ol start='4' class='k'><li>a</li></ol>", "<ul class='k'>" + items("a") + "</ul>"},
		{"bulletList", "*", "<ul><li>a</li><li>b</li></ul>", "<p>a</p><p>b</p>"},
		{"bulletList", "list_item:b", "<ul id='i'><li>a</li><li>b</li><li>c</li></ul>", "<ul id='i'>" + items("a") + "</ul><p>b</p><ul>" + items("c") + "</ul>"},
		{"outdent", "c", nested, "<ul><li><p>a</p><ol id='i'>" + items("b") + "</ol></li><li><p>c</p><ol>" + items("d") + "</ol></li></ul>"},
		{"outdent", "b", "<ul><li id='i'>a<ul><li>b</li></ul><p>c</p></li></ul>", "<ul><li id='i'><p>a</p></li>" + items("bc") + "</ul>"},
		{"indent", "c..d", nested, "<ul><li><p>a</p><ol id='i'><li><p>b</p><ol>" + items("cd") + "</ol></li></ol></li></ul>"},
		{"indent", "b", nested, refused},
	})
	check(t, schemas.Page(), []run{
		{"bulletList", "a", "<h1>a</h1>", refused},
		{"bulletList", "*", "<hr>", refused},
		{"bulletList", "*", "<table><tr><td>a</td><td>b</td></tr></table>", refused},
		{"bulletList", "*", "<!--1--><p>a</p><!--2--><p>b</p><!--3-->", "<!--1--><ul><li><p>a</p><!--2--></li>" + items("b") + "</ul><!--3-->"},
		{"bulletList", "*", "<ul><!--1-->" + items("a") + "<!--2-->" + items("b") + "<!--3--></ul>", "<!--1--><p>a</p><!--2--><p>b</p><!--3-->"},
		{"outdent", "a", "<ul><!--1-->" + items("a") + "<!--2-->" + items("b") + "</ul>", "<!--1--><p>a</p><ul><!--2-->" + items("b") + "</ul>"},
		{"outdent", "b", "<ul><li>a<ul><!--1--><li>b</li><!--2--></ul></li></ul>", "<ul><li>a</li><!--1--><li>b</li><!--2--></ul>"},
		{"outdent", "b", "<ul><li>a<ul><li>b</li></ul><!--1--></li></ul>", "<ul><li>a</li><li>b<!--1--></li></ul>"},
		{"outdent", "a", "<ul><li><!--1--><ul><li>a</li><li>b</li></ul><!--2--></li></ul>", "<ul><li><!--1-->a<ul><li>b</li></ul><!--2--></li></ul>"},
		{"indent", "b", "<ul><li>a</li><!--1--><li>b</li></ul>", "<ul><li>a<ul><!--1--><li>b</li></ul></li></ul>"},
		{"indent", "c", "<ul><li>a<ul><li>b</li><!--1--></ul></li><li>c</li></ul>", "<ul><li>a<ul><li>b</li><!--1--><li>c</li></ul></li></ul>"},
		{"indent", "a", "<ul><!--1--><li>a</li></ul>", refused},
	})
	check(t, schemas.Markdown(), []run{
		{"orderedList", "a", "- [x] a\n- b", "1. [x] a\n2. b"},
		{"indent", "b", "- a\n- b", "- a\n  - b"},
		{"bulletList", "a", "# a", refused},
	})
}
