package markdown_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/limit"
)

// repeat joins f(0), f(1) and so on, up to about size bytes.
func repeat(size int, f func(i int) string) string {
	var s strings.Builder
	for i := 0; s.Len() < size; i++ {
		s.WriteString(f(i))
	}
	return s.String()
}

// costly returns inputs of about size bytes that are hard on a Markdown parser.
func costly(size int) map[string]string {
	fill := func(s string) string { return strings.Repeat(s, size/len(s)) }
	half := func(s string) string { return strings.Repeat(s, size/len(s)/2) }
	definitions := func(n int) string { return repeat(n, func(i int) string { return fmt.Sprintf("[%d]: a\n", i) }) }
	inputs := map[string]string{
		"deep list, blank lines":  strings.Repeat("- ", 90) + "a" + fill("\n"),
		"deep list, long lines":   strings.Repeat("- ", 90) + "a\n" + fill(strings.Repeat(" ", 180)+"a\n"),
		"deep list, tabs":         strings.Repeat("- ", 90) + "a\n" + strings.Repeat("\t", size) + "a",
		"deep quote, lazy lines":  strings.Repeat(">", 90) + fill("a\n"),
		"deep quotes":             fill(strings.Repeat(">", 90) + "a\n\n"),
		"deep footnote":           strings.Repeat("[^a]: ", 90) + "a" + fill("\n"),
		"wide table":              strings.Repeat("a|", 3000) + "\n" + strings.Repeat("-|", 3000) + "\n" + strings.Repeat("a\n", 3000),
		"many wide tables":        fill(strings.Repeat("a|", 400) + "\n" + strings.Repeat("-|", 400) + "\n" + strings.Repeat("a\n", 400) + "\n"),
		"dense tables":            fill("a|a|a|a\n-|-|-|-\n" + strings.Repeat("a|a|a|a\n", 1000) + "\n"),
		"definitions":             definitions(size),
		"definitions, then lines": definitions(min(size/2, 90_000)) + half("a\n"),
		"long definition":         "[a]: " + half("x") + "\n\n" + half("[a] "),
		"backtick runs":           repeat(size, func(i int) string { return strings.Repeat("`", i+1) + "a" }),
		"nested emphasis":         half("*a ") + half("a* "),
		"nested brackets":         half("[") + "a" + half("]"),
		"nested images":           half("![") + half("]()"),
		"open brackets, links":    half("[") + half("[a]()"),
		"openers, then others":    half("_a\n") + half("a*b\n"),
		"address":                 fill("a_") + "@",
	}
	for _, s := range []string{
		">", "> ", "- ", "1. ", "[^a]: ", "-\n", "- a\n", "- - - a\n", "a\n", "a\n\n", "#\n", "# a\n", "a\n=\n", "***\n", "```\n", "    a\n", "\n", "<a>\n\n",
		"[", "]", "[]\n", "[a](", "[a](<", `[a](b "`, "[a][", "[[", "[^", "[a]()", "![]()", "*a", "*a* ", "_a ", "a_ ", "~a", "*_", "`", "\\``", "`a` ",
		"<", "<a ", "<a>", "<!--", "a<!--", "a<?", "a<![CDATA[", "a<script", "&", "&#", "&amp;", "\\", "\\*", "a\\\n", "\t", "\x00", "\xff",
		"$", "$a", "$a$ ", "a$$", "$$\n", "$$a\n", "{{", "{%", "{{<\n", "{%%}", "{%%}\n", ":::\n", "www.a.b ", "(www.", "http://a.b(", "a@b.c ", "|", "|\n", "-|\n",
	} {
		inputs[fmt.Sprintf("%q", s)] = fill(s)
	}
	inputs["MDX braces"] = "import a from 'a'\n\n" + fill("{a")
	inputs["MDX tags"] = "import a from 'a'\n\na" + fill("<Ab{")
	return inputs
}

func TestCostlyInputEnds(t *testing.T) {
	for name, src := range costly(1 << 12) {
		d, err := markdown.Parse(src, limit.Limits{})
		if err == nil {
			err = d.Check()
		}
		_, htmlErr := markdown.ToHTML(src, limit.Limits{})
		for _, err := range []error{err, htmlErr} {
			if err != nil && !errors.Is(err, limit.ErrExceeded) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

// BenchmarkCostly shows the time and memory that 1 MB of each costly input takes.
func BenchmarkCostly(b *testing.B) {
	for name, src := range costly(1 << 20) {
		b.Run("Parse/"+name, func(b *testing.B) {
			for b.Loop() {
				markdown.Parse(src, limit.Limits{})
			}
		})
		b.Run("ToHTML/"+name, func(b *testing.B) {
			for b.Loop() {
				markdown.ToHTML(src, limit.Limits{})
			}
		})
	}
}

func TestLimits(t *testing.T) {
	small := limit.Limits{DocumentBytes: 1 << 20, MarkdownNesting: 3, TableCells: 6, LinkDefinitions: 2}
	for _, c := range []struct{ name, within, past string }{
		{"document size", "a", strings.Repeat("a", 1<<20+1)},
		{"Markdown nesting", "> - > a", "> - > 1. a"},
		{"Markdown nesting", "*a [**b**](c)*", "*a [**b ~~c~~**](d)*"},
		{"table cells", "a|b\n-|-\nc\nd", "a|b\n-|-\nc\nd\ne"},
		{"link definitions", "[a]: a\n\n[b]: b", "[a]: a\n\n[b]: b\n[c]: c"},
		{"Markdown parsing work", strings.Repeat("\\``", 100), strings.Repeat("\\``", 100_000)},
	} {
		for _, read := range []func(string) error{
			func(src string) error { _, err := markdown.Parse(src, small); return err },
			func(src string) error { _, err := markdown.Open([]byte(src), small); return err },
			func(src string) error { _, err := markdown.ToHTML(src, small); return err },
		} {
			if err := read(c.within); err != nil {
				t.Errorf("%.40q: %v", c.within, err)
			}
			if e, ok := errors.AsType[*limit.Error](read(c.past)); !ok || e.Name != c.name {
				t.Errorf("%.40q: got error %v, want the %s limit", c.past, e, c.name)
			}
		}
	}
}
