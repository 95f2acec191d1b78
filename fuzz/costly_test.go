package fuzz

import (
	"fmt"
	"strings"
)

// A costly input is small beside the work that it causes a parser with no limits.
type costly struct {
	name     string
	markdown bool
	text     func() string
}

var repeat = strings.Repeat

// numbered joins format, filled in with each number up to n.
func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// fill repeats s to just under the size of the largest write.
func fill(s string) string { return repeat(s, 1_000_000/len(s)) }

func deepList(depth int) string {
	var b strings.Builder
	for i := range depth {
		b.WriteString(repeat("  ", i) + "- a\n")
	}
	return b.String()
}

// blowUps would take x/net/html, goldmark or a saver more than linear time or memory.
var blowUps = []costly{
	{"paragraphs that each leave a font open", false, func() string { return numbered("<p><font size=%d>a", 1000) }},
	{"unclosed b tags, then paragraphs", false, func() string { return "<p>" + numbered("<b a=%d>", 400) + repeat("<p>a", 25_000) }},
	{"an unclosed b with attributes, then paragraphs", false, func() string { return "<p><b" + numbered(" a%d=1", 3000) + ">" + repeat("<p>a", 3000) }},
	{"an unclosed b with a long value, then paragraphs", false, func() string { return "<p><b title=" + repeat("a", 500_000) + ">" + repeat("<p>a", 30_000) }},
	{"body tags with new attributes", false, func() string { return numbered("<body a%d=1>", 60_000) + "a" }},
	{"nested divs", false, func() string { return fill("<div>") }},
	{"end tags at depth 490", false, func() string { return repeat("<span>", 490) + "a" + fill("</q>") }},
	{"text under 250 marks", false, func() string { return numbered("<span id=a%d>", 250) + repeat("a<br>", 50_000) }},
	{"cells with large spans", false, func() string { return "<table>" + repeat("<tr><td colspan=1000 rowspan=1000>a", 5000) }},
	{"10 MB of quote marks", true, func() string { return repeat(">", 10<<20) }},
	{"1 MB of quote marks", true, func() string { return fill(">") }},
	{"a wide table with short rows", true, func() string { return repeat("|a", 3000) + "\n" + repeat("|-", 3000) + "\n" + repeat("a\n", 3000) }},
	{"wide tables within the limit", true, func() string {
		return fill(repeat("|a", 490) + "\n" + repeat("|-", 490) + "\n" + repeat("a\n", 490) + "\n")
	}},
	{"one wide table within the limit", true, func() string { return repeat("|a", 490) + "\n" + repeat("|-", 490) + "\n" + repeat("a\n", 490) }},
	{"link definitions", true, func() string { return numbered("[a%d]: /u\n", 70_000) }},
	{"link definitions within the limit", true, func() string { return numbered("[a%d]: /u\n", 9999) + "\n[a1]" }},
	{"a deep list, then blank lines", true, func() string { return deepList(500) + repeat("\n", 500_000) }},
	{"a list within the limit, then blank lines", true, func() string { return deepList(95) + fill("\n") }},
}

// dense inputs have as many nodes as a megabyte can spell, or as deep.
var dense = []costly{
	{"paragraphs", false, func() string { return fill("<p>a") }},
	{"paragraphs within the limit", false, func() string { return repeat("<p>a", 32_000) }},
	{"items", false, func() string { return "<ul>" + fill("<li>a") }},
	{"cells", false, func() string { return "<table>" + fill("<tr>"+repeat("<td>", 100)) }},
	{"breaks", false, func() string { return fill("a<br>") }},
	{"marks", false, func() string { return fill("<b>a</b>b") }},
	{"comments", false, func() string { return fill("a<!>") }},
	{"entities", false, func() string { return fill("&lt") }},
	{"unclosed template tags", false, func() string { return fill("{{a") }},
	{"ids", false, func() string { return numbered("<p id=a%d>a", 60_000) }},
	{"text in a table", false, func() string { return "<table>" + fill("a<tr>") }},
	{"paragraphs under 250 marks", false, func() string { return numbered("<span id=a%d>", 250) + repeat("<p>a", 50_000) }},
	{"deep quotes", false, func() string { return fill(repeat("<blockquote>a", 240) + repeat("</blockquote>", 240)) }},
	{"Markdown paragraphs", true, func() string { return fill("a\n\n") }},
	{"Markdown items", true, func() string { return fill("- a\n") }},
	{"Markdown lines", true, func() string { return fill("a\n") }},
	{"Markdown deep quotes", true, func() string { return fill(repeat(">", 95) + "a\n\n") }},
	{"Markdown marks", true, func() string { return fill("*a* ") }},
	{"Markdown open marks", true, func() string { return fill("*a _b ") }},
	{"Markdown brackets", true, func() string { return fill("[a](") }},
	{"Markdown open comments", true, func() string { return "a" + fill("<!--") }},
	{"Markdown open tags", true, func() string { return fill("<a b='") }},
	{"Markdown dollars", true, func() string { return fill("$a ") }},
	{"Markdown footnotes", true, func() string { return numbered("[^%[1]d]\n\n[^%[1]d]: a\n\n", 40_000) }},
}
