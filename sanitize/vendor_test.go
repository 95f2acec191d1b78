package sanitize

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/testenv"
)

func TestWord(t *testing.T) {
	item := func(list, level int, marker, text string) string {
		return fmt.Sprintf(`<p class=MsoListParagraphCxSpMiddle style='mso-list:l%d level%d lfo1'><![if !supportLists]>`+
			`<span><span style='mso-list:Ignore'>%s<span>&nbsp; </span></span></span><![endif]>%s</p>`, list, level, marker, text)
	}
	run(t, HTML, []test{
		{item(0, 1, "4.", "a") + item(0, 2, "o", "b") + item(0, 3, "iv.", "c") + item(0, 1, "5.", "d"),
			`<ol start="4"><li><p>a</p><ul><li><p>b</p><ol><li><p>c</p></li></ol></li></ul></li><li><p>d</p></li></ol>`, unchecked},
		{item(0, 1, "1.", "a") + item(1, 1, "(a)", "b") + item(2, 1, "·", "c"),
			`<ol><li><p>a</p></li></ol><ol><li><p>b</p></li></ol><ul><li><p>c</p></li></ul>`, unchecked},
		{item(0, 3, "§", "a") + item(0, 1, "·", "b") + item(0, 3, "§", "c") + item(0, 2, "o", "d"),
			`<ul><li><p>a</p></li><li><p>b</p><ul><li><p>c</p></li><li><p>d</p></li></ul></li></ul>`, unchecked},
		{item(0, 1, "1.", "a") + "<p>b</p>" + item(0, 1, "2.", "c"),
			`<ol><li><p>a</p></li></ol><p>b</p><ol start="2"><li><p>c</p></li></ol>`, unchecked},
		{`<h1 style='mso-list:l0 level1 lfo1'><![if !supportLists]>1. <![endif]>a</h1>`, `<h1>1. a</h1>`, "style"},
		{`<div class=WordSection1><p class="MsoBodyText keep" align=center>a<o:p></o:p></p><p><o:p>&nbsp;</o:p></p></div>`, `<p class="keep">a</p>`, unchecked},
		{`<p class=MsoNormal><span lang=EN-GB>one</span> <span lang=FR>un</span> <span lang=EN>a</span>`, `<p>one <span lang="FR">un</span> a</p>`, unchecked},
		{`<p class=MsoNormal><a name=_GoBack>a</a><a name=_Toc1></a><a href=#_Toc1><span class=SpellE>b</span></a>`,
			`<p>a<a name="_Toc1"></a><a href="#_Toc1">b</a></p>`, unchecked},
		{`<table><tr><td class=xl65 x:num>1<font class=font5>a</font></td></tr><![if supportMisalignedColumns]>` +
			`<tr height=0 style='display:none'><td></td></tr><![endif]></table>`, `<table><tbody><tr><td>1a</td></tr></tbody></table>`, unchecked},
	})
}

func TestWordOnline(t *testing.T) {
	const view = `SCXW12 BCX0`
	paragraph := func(attrs, text string) string {
		return `<p class="Paragraph ` + view + `" paraid="1" ` + attrs + `><span data-contrast="auto" lang="EN" class="TextRun ` + view + `">` +
			text + `</span><span class="EOP ` + view + `" data-ccp-props="{}">&nbsp;</span></p>`
	}
	item := func(list string, level int, text string) string {
		return fmt.Sprintf(`<div class="ListContainerWrapper %s"><%s role="list" class="%[1]s"><li data-listid="1" data-aria-level="%[3]d" `+
			`role="listitem" class="OutlineElement %[1]s">%[4]s</li></%.2[2]s></div>`, view, list, level, paragraph("", text))
	}
	run(t, HTML, []test{
		{paragraph(`role="heading" aria-level="2"`, "a") + paragraph("", ""), `<h2>a</h2>`, unchecked},
		{`<div class="` + view + `">` + item("ol start=3", 1, "a") + item("ul", 2, "b") + `</div>` + item("ul", 2, "c") + item("ol start=4", 1, "d"),
			`<ol start="3"><li><p>a</p><ul><li><p>b</p></li><li><p>c</p></li></ul></li><li><p>d</p></li></ol>`, unchecked},
	})
}

func TestOtherVendors(t *testing.T) {
	docs := func(s string) string { return `<b style="font-weight:normal" id="docs-internal-guid-1">` + s + `</b>` }
	run(t, HTML, []test{
		{docs(`<p dir=ltr><span style="font-weight:700">a</span><span style="font-weight:400"> b</span></p><p><span></span></p>`) +
			`<br class="Apple-interchange-newline">`, `<p dir="ltr"><strong>a</strong> b</p>`, unchecked},
		{docs(`<ul><li aria-level=1 role=checkbox aria-checked=true><img src=a aria-roledescription=checkbox><p role=presentation>a</p></li>` +
			`<ul><li style="font-weight:700"><span style="font-weight:400">b</span></li></ul></ul>`),
			`<ul><li data-checked="true"><p>a</p><ul><li>b</li></ul></li></ul>`, unchecked},
		{`<meta name=generator content="LibreOffice 7"><h1 class=western lang=de><font face=a>a</font></h1>`, `<h1>a</h1>`, unchecked},
		{`a<span class="Apple-converted-space">&nbsp;</span>b`, "a\u00a0b", "class"},
	})
}

// visible returns the letters that a browser shows for src, less the list
// markers that Word writes out in paragraphs. A heading keeps its number.
func visible(t *testing.T, src string) string {
	src = regexp.MustCompile(`(?s)(<p\s[^>]*>)<!\[if !supportLists\]>.*?<!\[endif\]>`).ReplaceAllString(src, "$1")
	root, err := html.Parse(strings.NewReader(src))
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode && !is(n.Parent, "style", "title") {
			b.WriteString(strings.Join(strings.Fields(n.Data), ""))
		}
	}
	return b.String()
}

func TestClipboardCaptures(t *testing.T) {
	debris := regexp.MustCompile(`(?i)<[^>]*(mso|docs-internal|apple-|scxw|bcx|data-ccp|data-contrast|paraid|data-list|data-aria|` +
		`xl\d\d|western|xmlns|style=|name="_|google-sheets|presentation)|<(\w+:|!|font|meta|span>)`)
	for _, file := range testenv.Files(t, "corpus/paste/*.html") {
		src, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		c := HTML(string(src))
		if got, want := visible(t, c.HTML()), visible(t, string(src)); got != want {
			t.Errorf("%s (%v): the text differs\n got %s\nwant %s", file, c.Err(), got, want)
		}
		if found := debris.FindString(c.HTML()); found != "" {
			t.Errorf("%s: debris in %s", file, found)
		}
		checkSettled(t, c)
	}
}
