package markdown_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

type edit func(*transform.Transform) error

// find returns the range of the first occurrence of text in one block of d.
func find(d *doc.Node, text string) (at mapping.Range) {
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if !n.Type().InlineContent() {
			return true
		}
		line := ""
		for _, kid := range n.Content().All() {
			if line += kid.Text(); !kid.IsText() {
				line += "§"
			}
		}
		if before, _, ok := strings.Cut(line, text); ok && at.To == 0 {
			at.From = pos + 1 + doc.Units(before)
			at.To = at.From + doc.Units(text)
		}
		return false
	})
	if at.To == 0 {
		panic("no " + text + " in " + d.String())
	}
	return at
}

// around returns the range of the innermost node of a type around text.
func around(d *doc.Node, name, text string) mapping.Range {
	p, _ := d.Resolve(find(d, text).From)
	depth := p.Depth()
	for p.Node(depth).Type().Name() != name {
		depth--
	}
	return mapping.Range{From: p.Before(depth), To: p.After(depth)}
}

// replace writes plain text, which takes the marks at the start of the old.
func replace(old, text string) edit {
	return func(tr *transform.Transform) error {
		at := find(tr.Doc(), old)
		return tr.ReplaceWith(at.From, at.To, doc.NewFragment(tr.Doc().Schema().Text(text, tr.Doc().NodeAt(at.From).Marks())))
	}
}

func mark(text, name string, href ...string) edit {
	return func(tr *transform.Transform) error {
		m, _ := tr.Doc().Schema().Mark(name).New(doc.Attrs{}.With("href", strings.Join(href, "")))
		at := find(tr.Doc(), text)
		return tr.AddMark(at.From, at.To, m)
	}
}

func unmark(text, name string) edit {
	return func(tr *transform.Transform) error {
		at := find(tr.Doc(), text)
		return tr.RemoveMarkType(at.From, at.To, tr.Doc().Schema().Mark(name))
	}
}

// contentFor returns the blocks in src, or the items or body rows if it goes next to one.
func contentFor(name, src string) doc.Fragment {
	switch f := parse(src).Content(); name {
	case "list_item":
		return f.First().Content()
	case "table_row":
		return f.First().Content().Range(1, f.First().Content().Len())
	default:
		return f
	}
}

func after(name, text, src string) edit {
	return func(tr *transform.Transform) error {
		return tr.Insert(around(tr.Doc(), name, text).To, contentFor(name, src))
	}
}

func before(name, text, src string) edit {
	return func(tr *transform.Transform) error {
		return tr.Insert(around(tr.Doc(), name, text).From, contentFor(name, src))
	}
}

func remove(name, text string) edit {
	return func(tr *transform.Transform) error {
		at := around(tr.Doc(), name, text)
		return tr.Delete(at.From, at.To)
	}
}

func move(name, text, toName, toText string) edit {
	return func(tr *transform.Transform) error {
		n := tr.Doc().NodeAt(around(tr.Doc(), name, text).From)
		return errors.Join(remove(name, text)(tr), tr.Insert(around(tr.Doc(), toName, toText).To, doc.NewFragment(n)))
	}
}

func set(name, text, attr string, value any) edit {
	return func(tr *transform.Transform) error {
		if name == "image" {
			return tr.SetNodeAttribute(find(tr.Doc(), "§").From, attr, value)
		}
		return tr.SetNodeAttribute(around(tr.Doc(), name, text).From, attr, value)
	}
}

func retype(name, text, to string, attrs doc.Attrs) edit {
	return func(tr *transform.Transform) error {
		return tr.SetNodeMarkup(around(tr.Doc(), name, text).From, tr.Doc().Schema().Node(to), attrs, doc.MarkSet{})
	}
}

func wrap(text, name string) edit {
	return func(tr *transform.Transform) error {
		wrapper := transform.Markup{Type: tr.Doc().Schema().Node(name)}
		if name == "blockquote" {
			return command.WrapIn(tr, find(tr.Doc(), text), wrapper)
		}
		return command.WrapInList(tr, find(tr.Doc(), text), wrapper)
	}
}

func sink(text string) edit {
	return func(tr *transform.Transform) error {
		return command.SinkListItem(tr, find(tr.Doc(), text), tr.Doc().Schema().Node("list_item"))
	}
}

func lift(text string) edit {
	return func(tr *transform.Transform) error { return command.Lift(tr, find(tr.Doc(), text)) }
}

func split(text string) edit {
	return func(tr *transform.Transform) error { return tr.Split(find(tr.Doc(), text).From, 1) }
}

// cut deletes from the start of one text to the start of another.
func cut(from, to string) edit {
	return func(tr *transform.Transform) error {
		return tr.Delete(find(tr.Doc(), from).From, find(tr.Doc(), to).From)
	}
}

// columns rebuilds the table that starts the document from its columns; -1 is an empty one.
func columns(order ...int) edit {
	return func(tr *transform.Transform) error {
		table := tr.Doc().Content().First()
		rows := table.Content().Nodes()
		for i, row := range rows {
			cells := make([]*doc.Node, len(order))
			for j, from := range order {
				if cells[j], _ = row.Content().First().Type().NewFilled(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{}); from >= 0 {
					cells[j] = row.Content().At(from)
				}
			}
			rows[i] = row.WithContent(doc.NewFragment(cells...))
		}
		return tr.ReplaceWith(0, table.Size(), doc.NewFragment(table.WithContent(doc.NewFragment(rows...))))
	}
}

func both(edits ...edit) edit {
	return func(tr *transform.Transform) (err error) {
		for _, e := range edits {
			err = errors.Join(err, e(tr))
		}
		return err
	}
}

func save(t *testing.T, src string, e edit) (string, bool, error) {
	t.Helper()
	source := open(t, src)
	tr := transform.New(source.Doc())
	if err := e(tr); err != nil {
		t.Fatal(err)
	}
	markdown.CheckStretch(t, source, tr.Doc())
	data, respelled, err := saveBytes(source, tr.Doc())
	return string(data), respelled, err
}

func saveBytes(s *markdown.Source, cur *doc.Node) (data []byte, respelled bool, err error) {
	saved, respelled, err := s.Save(cur, nil)
	if err != nil {
		return nil, false, err
	}
	return saved.Bytes(), respelled, nil
}

// A saveCase is an edit to a file. A want that starts with "!!" is respelled.
type saveCase struct {
	name, src string
	edit      edit
	want      string
}

func runSaves(t *testing.T, cases []saveCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			want, wantRespelled := strings.CutPrefix(c.want, "!!")
			wants := variants(want + "\n")
			for i, src := range variants(c.src + "\n") {
				if got, respelled, err := save(t, src, c.edit); got != wants[i] || respelled != wantRespelled || err != nil {
					t.Fatalf("%q\n got %q, respelled %v, error %v\nwant %q, respelled %v", src, got, respelled, err, wants[i], wantRespelled)
				}
			}
		})
	}
}

func TestSaveText(t *testing.T) {
	runSaves(t, []saveCase{
		{"spelling around", "a&nbsp;b \\* c  d\n  e one  ", replace("one", "two"), "a&nbsp;b \\* c  d\n  e two  "},
		{"no needless escapes", "x", replace("x", "a_b 2 * 3 [c] <3 & $5, $10 ~ #1 \\d!"), "a_b 2 * 3 [c] <3 & $5, $10 ~ #1 \\d!"},
		{"syntax", "x", replace("x", "*a* `b` [c](d) &amp; \\*"), "\\*a\\* \\`b\\` \\[c\\](d) &amp;amp; \\\\*"},
		{"bare URL", "x", replace("x", "see https://a.example/b_c*d"), "see https://a.example/b_c*d"},
		{"block markers", "a\nb\nc", both(replace("a", "# a"), replace("b", "- b"), replace("c", "===")), "\\# a\n\\- b\n\\==="},
		{"closing hashes", "# a b", replace("b", "#"), "# a \\#"},
		{"task box", "- a", replace("a", "[x] a"), "- \\[x] a"},
		{"definition", "a", replace("a", "[a]: b"), "[a]\\: b"},
		{"marker left by a deletion", "a - b", replace("a ", ""), "!!\\- b"},
		{"line deleted", "a\nb\nc", replace("b", ""), "a\nc"},
		{"no hard break by accident", "a  b\nc", replace("b", ""), "a\nc"},
		{"first word of an item", "- a b\n\n  c", replace("a", ""), "- b\n\n  c"},
		{"last line after a break", "a\\\nb", replace("b", ""), "a"},
		{"paragraph emptied", "a\n\nb\n\nc", replace("b", ""), "a\n\nc"},
		{"emphasis emptied", "a **b** c", replace("b", ""), "a  c"},
		{"space at the edge of emphasis", "a **b c** d", replace("c", ""), "!!a **b**  d"},
		{"space at the start of emphasis", "a **b c** d", replace("b", ""), "!!a  **c** d"},
		{"emphasis brought together", "**a** x __b__", replace(" x ", ""), "**ab**"},
		{"backtick in code", "`a`", replace("a", "`<b>"), "`` `<b> ``"},
		{"backtick after code", "`a` b `c`", replace(" b", "`"), "`a`\\` `c`"},
		{"fence in code", "```\na\n```", replace("a", "```\n<b>"), "!!````\n```\n<b>\n````"},
		{"code in a quoted item", "> - ```go x\n>   a\n>   ```", replace("a", "b\n\n\tc"), "> - ```go x\n>   b\n>\n>   \tc\n>   ```"},
		{"indented code", "\ta b\n\tc", replace("b", "x"), "\ta x\n\tc"},
		{"bytes that are not UTF-8", "caf\xe9 a\n\n    \xff b", both(replace(" a", " x"), replace(" b", " y")), "caf\xe9 x\n\n    \xff y"},
		{"prices", "costs $5 and $10", replace("5 and $1", "6 or $2"), "costs $6 or $20"},
		{"callout", "> [!NOTE]\n> a b", replace("a b", "c"), "> [!NOTE]\n> c"},
		{"heading attributes", "## a {#id}", replace("a", "b"), "## b {#id}"},
		{"block id", "a ^id-1", replace("a§", "b"), "b ^id-1"},
		{"split", "> a &amp;\n> b *c*\n> d", split("b"), "> a &amp;\n>\n> b *c*\n> d"},
		{"join", "a &amp;\nb x\n\ny _c_ &lt;\nd", cut("x", "c"), "a &amp;\nb _c_ &lt;\nd"},
		{"only a tag left", "a {% b %}", replace("a ", ""), "{% b %}"},
		{"comment left at the start", "a <!-- b --> c", replace("a ", ""), "&#32;<!-- b --> c"},
	})
}

func TestSaveMarks(t *testing.T) {
	runSaves(t, []saveCase{
		{"habit", "_a_ __b__ c d", both(mark("c", "em"), mark("d", "strong")), "_a_ __b__ _c_ __d__"},
		{"inside a word", "_a_ xyz", mark("y", "em"), "_a_ x*y*z"},
		{"before punctuation", "x(y)z", mark("(y)", "strong"), "!!&#120;**(y)**&#122;"},
		{"CJK", "これは「重要」です", mark("重要」", "strong"), "!!これは「**重要」**&#12391;す"},
		{"extended", "a __b__", mark("a ", "strong"), "__a b__"},
		{"removed in the middle", "**a b c**", unmark("b", "strong"), "**a** b **c**"},
		{"over a link's edge", "a [b c](/d)", mark("a b", "em"), "*a* [*b* c](/d)"},
		{"inside code", "`a b c`", mark("b", "strong"), "`a `**`b`**` c`"},
		{"both", "a", both(mark("a", "em"), mark("a", "strong")), "***a***"},
		{"around a shortcut", "[a]\n\n[a]: /b", mark("a", "em"), "*[a]*\n\n[a]: /b"},
		{"label kept", "[a] [b][] [c][a]\n\n[a]: /a\n[b]: /b", both(replace("a", "x"), replace("b", "y"), replace("c", "z")), "[x][a] [y][b] [z][a]\n\n[a]: /a\n[b]: /b"},
		{"address", "[a]( </b> )", mark("a", "link", "/c"), "[a]( </c> )"},
		{"address of a reference", "[a]\n\n[a]: /b", mark("a", "link", "/c d)"), "[a](</c d)>)\n\n[a]: /b"},
		{"alt", "![*a*](b.png  'c')", set("image", "", "alt", "d ] e"), "![d \\] e](b.png  'c')"},
		{"title", "![*a*](b.png  'c')", set("image", "", "title", "it's"), "![*a*](b.png  'it\\'s')"},
		{"link after a bang", "a!b", mark("b", "link", "/c"), "!!a\\![b](/c)"},
		{"bracket in a link", "[a](/b)", replace("a", "x]"), "[x\\]](/b)"},
		{"URL edited", "https://a.example/b <https://c.example>", both(replace("b", "x"), replace("c", "y")), "https://a.example/x <https://y.example>"},
		{"URL given a text", "https://a.example", replace("https://a.example", "here"), "!![here](https://a.example)"},
		{"URL unlinked", "https://a.example", unmark("https://a.example", "link"), "https\\://a.example"},
		{"URL in bold", "https://a.example/b c", mark("https://a.example/b", "strong"), "**https://a.example/b** c"},
	})
}

func TestSaveBlocks(t *testing.T) {
	level := func(n int) doc.Attrs { return doc.Attrs{}.With("level", n) }
	runSaves(t, []saveCase{
		{"habits", "A\n===\n\n+ b\n\n+ c\n\n~~~\nd\n~~~\n\n* * *\n\ne", after("paragraph", "e", "# F\n- g\n- h\n```\ni\n```\n---"),
			"A\n===\n\n+ b\n\n+ c\n\n~~~\nd\n~~~\n\n* * *\n\ne\n\nF\n===\n\n+ g\n\n+ h\n\n~~~\ni\n~~~\n\n* * *"},
		{"between blocks that touch", "# a\nb", after("heading", "a", "c"), "# a\n\nc\n\nb"},
		{"in a quote", "> a\nlazy\n\nb", after("paragraph", "a", "c"), "> a\nlazy\n>\n> c\n\nb"},
		{"first in a callout", "> [!TIP]\n> a", before("paragraph", "a", "b"), "> [!TIP]\n> b\n>\n> a"},
		{"in a footnote", "a[^1]\n\n[^1]: b", after("paragraph", "b", "c"), "a[^1]\n\n[^1]: b\n\n    c"},
		{"list in a footnote", "[^1]: a\n    b", wrap("a", "bullet_list"), "[^1]: - a\n       b"},
		{"lifted from a callout", "> [!TIP]\n> a", lift("a"), "!!a"},
		{"rule under a table", "a\n|b|\n|-|\n---", replace("a", "c"), "c\n|b|\n|-|\n---"},
		{"footnote deleted", "a[^1]\n\n[^1]: b", remove("footnote", "b"), "a[^1]"},
		{"before front matter", "---\nk: v\n---\na", func(tr *transform.Transform) error { return tr.Insert(0, parse("b").Content()) }, "---\nk: v\n---\n\nb\n\na"},
		{"heading below a rule at the top", "---\nk: v\n--\n\nend", before("paragraph", "end", "## h"), "---\nk: v\n--\n\n## h\n\nend"},
		{"rule at the top", "k: v\n\n---", before("paragraph", "k", "***"), "***\n\nk: v\n\n---"},
		{"after an unclosed fence", "```\na", after("code_block", "a", "b"), "```\na\n```\n\nb"},
		{"lists kept apart", "- a\n\nb\n\n- c", remove("paragraph", "b"), "!!- a\n\n<!-- -->\n\n- c"},
		{"list and code kept apart", "- a\n\nb\n\n    c", remove("paragraph", "b"), "!!- a\n\n<!-- -->\n\n    c"},
		{"paragraphs kept apart", "a\n# b\nc", remove("heading", "b"), "a\n\nc"},
		{"new list next to a list", "- a", after("bullet_list", "a", "- b"), "- a\n\n* b"},
		{"numbered", "1) a\n2) b", after("list_item", "b", "- c"), "1) a\n2) b\n3) c"},
		{"numbered alike", "1.  a\n1.  b", after("list_item", "a", "- c"), "1.  a\n1.  c\n1.  b"},
		{"first number", "1. a\n2. b\n3. c", remove("list_item", "a"), "!!1. b\n2. c"},
		{"start", "9. a\n   b\n10. c", set("ordered_list", "a", "start", 10), "10. a\n    b\n10. c"},
		{"loose", " * a\n\n * b", before("list_item", "a", "- c"), " * c\n\n * a\n\n * b"},
		{"tabs", "- a\n\t- b\n\t\t- c", both(after("list_item", "b", "- d"), after("list_item", "c", "- e")), "- a\n\t- b\n\t\t- c\n\t\t- e\n\t- d"},
		{"sunk", "- a\n    * b\n- c\n- d", sink("d"), "- a\n    * b\n- c\n    * d"},
		{"checked", "- [ ]  a\n- [X] b\n- c", both(set("list_item", "a", "checked", true), set("list_item", "c", "checked", false)), "- [x]  a\n- [X] b\n- [ ] c"},
		{"not a task", "- [x](/a) b", replace("b", "c"), "- [x](/a) c"},
		{"list type", "* a\n  b\n* c", retype("bullet_list", "a", "ordered_list", doc.Attrs{}), "1. a\n   b\n2. c"},
		{"wrapped", "a &amp;\n b", wrap("a", "blockquote"), "> a &amp;\n>  b"},
		{"wrapped and edited", "a _b_ c\nd e", both(replace("e", "x"), wrap("a", "bullet_list")), "- a _b_ c\n  d x"},
		{"lifted", "> a\n>\n> _b_\n> c\n>\n> d", lift("b"), "> a\n\n_b_\nc\n\n> d"},
		{"moved", "a &amp;\nb\n\n\nc\n\nd", move("paragraph", "a", "paragraph", "d"), "c\n\nd\n\na &amp;\nb"},
		{"moved into an item", "~~~ go\n\ta\n\n~~~\n\n> 1. b", move("code_block", "a", "paragraph", "b"), "> 1. b\n>    ~~~ go\n>    \ta\n>\n>    ~~~"},
		{"moved and edited", "a _b_ c\nd e\n\nf\n\ng", both(move("paragraph", "a", "paragraph", "g"), replace("e", "x")), "f\n\ng\n\na _b_ c\nd x"},
		{"item moved", "* a\n  b\n* c\n\n1. d", move("list_item", "a", "list_item", "d"), "* c\n\n1. d\n2. a\n   b"},
		{"level", "## a ##\n\nb\n---", both(set("heading", "a", "level", 3), set("heading", "b", "level", 1)), "### a ###\n\nb\n==="},
		{"paragraph to heading", "_a_\nb", retype("paragraph", "a", "heading", level(2)), "## _a_ b"},
		{"heading to paragraph", "x\n# 1. a\nb", retype("heading", "a", "paragraph", doc.Attrs{}), "!!x\n\n1\\. a\n\nb"},
		{"language", "``` js {1}\na\n```", set("code_block", "a", "language", "ts"), "``` ts {1}\na\n```"},
	})
}

func TestSaveTables(t *testing.T) {
	runSaves(t, []saveCase{
		{"row", "a|b\n-|-\nc|d", after("table_row", "c", "x|x\n-|-\ne|f"), "a|b\n-|-\nc|d\ne|f"},
		{"row lined up", "| aaa |   b |\n|-----|----:|\n| c   |   d |", after("table_row", "c", "x|x\n-|-:\ne|f"), "| aaa |   b |\n|-----|----:|\n| c   |   d |\n| e   |   f |"},
		{"header deleted", "|a|b|\n|-|:-|\n|c|", remove("table_row", "a"), "|c||\n|-|:-|"},
		{"column added", "| a  | b |\n|:-|-|\n|  c | d |", columns(0, -1, 1), "| a  |  | b |\n|:-|---|-|\n|  c |  | d |"},
		{"column added at an open end", "a | b\n--- | ---\nc | d", columns(0, 1, -1), "a | b |  |\n--- | --- | ---\nc | d |  |"},
		{"column deleted", "|  a | b | c |\n|:-|-|-:|\n| 1 | 1 |  1 |", columns(1, 2), "| b | c |\n|-|-:|\n| 1 |  1 |"},
		{"align", "| a | b |\n| ---- | - |", set("table_header", "a", "align", "center"), "| a | b |\n| :--: | - |"},
		{"pipe in code", "| `a` |\n|-|", replace("a", "b|c"), "| `b\\|c` |\n|-|"},
		{"marker in an open cell", "a | b\n-|-\nc | d", replace("c", "- c"), "a | b\n-|-\n| - c | d"},
		{"cells to spare", "|a|\n|-|\n|b| c |", replace("b", "x<"), "|a|\n|-|\n|x<| c |"},
	})
}

func TestWrittenTextStaysText(t *testing.T) {
	const mdx = "import A from 'a'\n\n"
	runSaves(t, []saveCase{
		{"HTML", "x", replace("x", "<script>a</script> <b"), "&lt;script>a&lt;/script> &lt;b"},
		{"HTML with its neighbours", "< x>", replace(" x", "img src=a"), "!!&lt;img src=a>"},
		{"HTML by a deletion", "a <1script>", replace("1", ""), "!!a &lt;script>"},
		{"template", "x", replace("x", "{{ a }} {% b"), "\\{&#123; a }} \\{&#37; b"},
		{"template by a deletion", "{-{ a }}", replace("-", ""), "!!{&#123; a }}"},
		{"template closed", "{{ a x", replace("x", "}}"), "{{ a }&#125;"},
		{"template in an address", "a", mark("a", "link", "/{{b}}"), "[a](/&#123;&#123;b}})"},
		{"template in a URL", "<https://a.example/b>", replace("b", "{{c}}"), "!![https\\://a.example/\\{&#123;c}}](https://a.example/b)"},
		{"code in a file without templates", "```\na\n```", replace("a", "${{ b }}"), "```\n${{ b }}\n```"},
		{"inside a tag that is only shown", "{% raw %}\n\n    {{ x }}\n{% endraw %}", replace("x", "y"), "{% raw %}\n\n    {{ y }}\n{% endraw %}"},
		{"unsafe link", "[a] x", replace(" x", "(javascript:b)"), "[a]\\(javascript:b)"},
		{"unsafe autolink", "<https://a.example>", replace("https", "javascript"), "!![javascript://a.example](https://a.example)"},
		{"definition", "x\n\n[a]: /b\n[^c]: d", replace("x", "[a] [^c] [e]"), "\\[a\\] \\[^c] [e]\n\n[a]: /b\n[^c]: d"},
		{"wikilink and math", "x", replace("x", "![[a]] $b$"), "!\\[[a]] \\$b\\$"},
		{"heading attributes", "# x", replace("x", "a {#b}"), "# a \\{&#35;b}"},
		{"directive", "x", replace("x", ":::a"), "\\:::a"},
		{"MDX", mdx + "x", replace("x", "{a} <1"), mdx + "\\{a} \\<1"},
		{"MDX import", "x", replace("x", "import b from 'b'"), "&#105;mport b from 'b'"},
	})
}

func TestSaveRefuses(t *testing.T) {
	for _, c := range []saveCase{
		{"template tag in code", "---\nk: v\n---\n```\nx\n```", replace("x", "{{< a >}}"), "site generator"},
		{"template tag in a code span", "{{ a }} `x`", replace("x", "{% b %}"), "site generator"},
		{"inside a tag in code", "{% a %}\n\n    {{ x }}", replace("x", "secret"), "site generator"},
		{"inside a shortcode in code", "---\nk: v\n---\n`{{< x >}}`", replace("x", "secret"), "site generator"},
		{"the end of raw in code", "{% raw %}\n\n    {% x %}\n{% endraw %}", replace("x", "endraw"), "site generator"},
		{"the end of raw in a code span", "a {% raw %}`{% x %}`{% endraw %}", replace("x", "endraw"), "site generator"},
		{"Vue in a code span", "`a`", replace("a", "${{ b }}"), "VitePress"},
		{"indented MDX", "<Tabs>\n\n    x", replace("x", "{a}"), "MDX"},
		{"heading level", "# a", set("heading", "a", "level", 7), `heading "a"`},
		{"into an unclosed comment", "a\n\n<!-- b", func(tr *transform.Transform) error {
			return tr.Insert(tr.Doc().Content().Size(), parse("c").Content())
		}, "read differently"},
	} {
		if _, _, err := save(t, c.src, c.edit); !errors.Is(err, doc.ErrUnsavable) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got error %v, want one about %s", c.name, err, c.want)
		}
	}
}

func TestSaveKeepsEncodingAndLineEnds(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		encode := func(s string) string {
			s, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
			return s
		}
		if got, _, err := save(t, encode("é a\r\n"), replace("a", "😀")); got != encode("é 😀\r\n") || err != nil {
			t.Errorf("UTF-16: got %q, %v", got, err)
		}
		if _, err := markdown.Open([]byte(encode("a")+"b"), limit.Limits{}); err == nil || !strings.Contains(err.Error(), "UTF-16") {
			t.Errorf("half a character: got error %v", err)
		}
	}
	if got, _, err := save(t, "a\r\nb\nc\rd\n\r\n# e\n", both(replace("b", "x"), replace("e", "y"))); got != "a\r\nx\nc\rd\n\r\n# y\n" || err != nil {
		t.Errorf("mixed line ends: got %q, %v", got, err)
	}
}

func TestSaveIntoEmptyFile(t *testing.T) {
	write := func(tr *transform.Transform) error {
		end := tr.Doc().Content().Size() - 1
		return tr.InsertText(end, end, "a")
	}
	for src, want := range map[string]string{"": "a\n", "\n": "a\n", "---\nk: v\n---\n": "---\nk: v\n---\n\na\n"} {
		if got, _, err := save(t, src, write); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", src, got, err, want)
		}
	}
}
