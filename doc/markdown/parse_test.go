package markdown_test

import "testing"

func TestParse(t *testing.T) {
	for src, want := range map[string]string{
		"":                                `doc(paragraph)`,
		"a  b\n  c\\\nd<br>e":             `doc(paragraph("a b c", hard_break, "d", hard_break, "e"))`,
		"---\na: b\n---\nc":               `doc(front_matter, paragraph("c"))`,
		"+++\na = 1\n+++":                 `doc(front_matter, paragraph)`,
		"- a\n\n  1.\n\n  b":              `doc(bullet_list(list_item(paragraph("a"), ordered_list(list_item(paragraph)), paragraph("b"))))`,
		"---\na\n---":                     `doc(horizontal_rule, heading("a"))`,
		"[a]: /a\n[b]:\n/b\nc [a]":        `doc(link_definition, link_definition, paragraph("c ", link("a")))`,
		"<!-- a -->\n<div>\nb\n\nc":       `doc(comment, raw_html(opening_tag, raw_wrapper(raw_paragraph("b"))), paragraph("c"))`,
		"a <kbd>b</kbd> <img src=c>":      `doc(paragraph("a ", html_span("b"), " ", html_void))`,
		"a <script>b</SCRIPT> c":          `doc(paragraph("a ", html_active, " c"))`,
		"$a_b$ $$c$$ [[d|e]] ![[f]]":      `doc(paragraph(source_inline, " ", source_inline, " ", span("e"), " ", source_inline))`,
		"$5 and $10, US$1, 2$ or 3$":      `doc(paragraph("$5 and $10, US$1, 2$ or 3$"))`,
		"$HOME/$USER":                     `doc(paragraph("$HOME/$USER"))`,
		"a\n$$\nb\n\n- c\n$$\nd":          `doc(paragraph("a"), source_block, paragraph("d"))`,
		"$$ alone\n\na":                   `doc(paragraph("$$ alone"), paragraph("a"))`,
		"{{< a\n  b >}}\nc {{ d }}":       `doc(source_block, paragraph("c ", template))`,
		"{{< a >}}\n    {{< b >}}\n":      `doc(source_block, source_block)`,
		":::tip A\nb\n:::":                `doc(container(title("A"), paragraph("b")))`,
		"import A from 'a'\n\nb {c} <Ab>": `doc(source_block, paragraph("b ", template, " ", html_active))`,
		"import duties rose {a}":          `doc(paragraph("import duties rose {a}"))`,
		"a[^1][^2]\n\n[^1]: b":            `doc(paragraph("a", footnote_mark, "[^2]"), footnote(paragraph("b")))`,
		"> [!NOTE]\n> a":                  `doc(blockquote(paragraph("a")))`,
		"# a {#b}\nc ^d\n\nneeds ^18":     `doc(heading("a", block_suffix), paragraph("c", block_suffix), paragraph("needs ^18"))`,
		"- [ ] a\n-\n- # b":               `doc(bullet_list(list_item(paragraph("a")), list_item(paragraph), list_item(heading("b"))))`,
		"|a|\n|-|\n|`\\|`|":               `doc(table(table_row(table_header(paragraph("a"))), table_row(table_cell(paragraph(code("|"))))))`,
		"*a* **www.b.example** [](/c)":    `doc(paragraph(em("a"), " ", strong(link("www.b.example")), " ", empty_link))`,
	} {
		if got := open(t, src).Doc().String(); got != want {
			t.Errorf("%q:\n got %s\nwant %s", src, got, want)
		}
	}
}
