package renderers

import (
	"errors"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed for random text")
	trials = flag.Int("trials", 40, "how many random texts to write into each place")
)

// blank stands in a source where text is to be written.
const blank = "zzblank"

// A place is a source with a blank.
type place struct {
	name, source string
	refusable    bool // nothing can be escaped there
}

var commonPlaces = []place{
	{name: "first paragraph", source: blank + "\n\nEnd.\n"},
	{name: "paragraph", source: "Start.\n\n" + blank + "\n\nEnd.\n"},
	{name: "sentence", source: "Start.\n\nOne " + blank + " two.\n"},
	{name: "second line", source: "Start\n" + blank + "\nend.\n"},
	{name: "after a link", source: "Start [one](/x)" + blank + "\n"},
	{name: "before code", source: "Start " + blank + "`one` two.\n"},
	{name: "bold", source: "Start **one " + blank + " two** end.\n"},
	{name: "link text", source: "Start [" + blank + "](/x) end.\n"},
	{name: "heading", source: "Start.\n\n## " + blank + "\n\nEnd.\n"},
	{name: "item", source: "- One\n- " + blank + "\n- Two\n"},
	{name: "quote", source: "> " + blank + "\n"},
	{name: "cell", source: "| One | Two |\n| --- | --- |\n| " + blank + " | end |\n"},
	{name: "alt", source: "Start ![" + blank + "](/a.png) end.\n"},
	{name: "title", source: "Start [one](/x \"" + blank + "\") end.\n"},
	{name: "address", source: "Start [one](https://a.example/x" + blank + ") end.\n"},
	{name: "code span", source: "Start `" + blank + "` end.\n", refusable: true},
	{name: "code in a cell", source: "| One | Two |\n| --- | --- |\n| `" + blank + "` | end |\n", refusable: true},
	{name: "code block", source: "Start.\n\n```\n" + blank + "\n```\n\nEnd.\n", refusable: true},
}

// The places that dialects add.
var (
	inlineTag  = place{name: "inline tag", source: "Press <kbd>" + blank + "</kbd> twice.\n"}
	definition = place{name: "definition", source: "Term\n:   " + blank + "\n"}
	term       = place{name: "term", source: "Start.\n\n" + blank + "\n:   Meaning.\n"}

	materialPlaces = []place{
		inlineTag, definition, term,
		{name: "admonition", source: "!!! note\n\n    " + blank + "\n"},
		{name: "admonition title", source: "!!! note \"" + blank + "\"\n\n    Body.\n"},
		{name: "block title", source: "/// note | " + blank + "\nBody.\n///\n"},
		{name: "highlight", source: "Start ==one " + blank + " two== end.\n"},
	}
	jekyllPlaces = []place{
		inlineTag, definition, term,
		{name: "after a tag", source: "Start {{ page.title }}" + blank + " end.\n"},
		{name: "highlight", source: "{% highlight c %}\n" + blank + "\n{% endhighlight %}\n", refusable: true},
	}
	mdxPlaces = []place{
		{name: "component", source: "<Note>\n  " + blank + "\n</Note>\n"},
		{name: "box", source: ":::note\n" + blank + "\n:::\n"},
		{name: "box title", source: ":::note[" + blank + "]\nBody.\n:::\n"},
	}
	mystPlaces = []place{
		{name: "directive", source: "```{note}\n" + blank + "\n```\n"},
		{name: "directive title", source: "```{admonition} " + blank + "\n:class: a\n\nBody.\n```\n"},
	}
	vitepressPlaces = []place{
		{name: "box", source: "::: tip\n" + blank + "\n:::\n"},
		{name: "box title", source: "::: tip " + blank + "\nBody.\n:::\n"},
	}
	pandocPlaces = []place{
		definition, term,
		{name: "div", source: "::: note\n" + blank + "\n:::\n"},
		{name: "span", source: "Start [" + blank + "]{.a} end.\n"},
	}
)

// rawPlaces are in blocks of HTML, which MDX does not have.
var rawPlaces = []place{
	{name: "summary", source: "<details>\n<summary>" + blank + "</summary>\n\nBody.\n\n</details>\n"},
	{name: "centred header", source: "<p align=\"center\">\n  " + blank + "\n</p>\n"},
	{name: "alt in HTML", source: "<p align=\"center\">\n  <img src=\"/a.png\" alt=\"" + blank + "\" />\n</p>\n", refusable: true},
}

// scraps are pieces of every dialect's syntax.
var scraps = strings.Split(strings.ReplaceAll(strings.TrimSpace(`
*a*¦**a**¦_a_¦__init__¦~~a~~¦~a~¦^a^¦^^a^^¦==a==¦++ctrl++¦%%a%%¦´a´¦´´´¦~~~¦[a](/b)¦[a](javascript:b c)¦![a](/b)¦[a]: /b¦[a][b]¦[^a]¦^[a]
[ ]¦[x]¦[!NOTE]¦[[a]]¦[[toc]]¦[TOC]¦*[a]: b¦<b>¦</p>¦<img src=x onerror=7*7>¦<script>7*7</script>¦<!-- a -->¦<A b />¦<5¦<https://a.example>¦<?a?>¦<<a>>
&amp;¦&copy;¦&#35;¦&#35¦&a;¦\*¦\(a\)¦\[a\]¦\begin{a}b\end{a}¦C:\temp¦$a$¦$$a$$¦$5-$10¦{7*7}¦{a}¦{#a}¦{.a}¦{: onclick="7*7"}¦{onclick="7*7"}¦{=html}
{style="display:none"}¦{::comment}a{:/}¦{{ 7*7 }}¦{% if a %}¦{% raw %}¦{% endraw %}¦{# a #}¦{{< a >}}¦{{% a %}}¦{{¦}}¦{%¦{a}´b´¦{/* a */}
import a from "a"¦export const a = 1¦import duties¦--8<-- "marker.txt"¦<<< @/marker.txt¦<!--@include: ./marker.txt-->¦!!! note¦??? note¦=== "a"¦/// note
:::¦:::tip¦::: {.a}¦::a¦:a[b]¦:a: b¦:smile:¦:)¦: a¦~ a¦(a)=¦% a¦+++¦@a¦[@a]¦#a¦#1¦# a¦^a¦1.¦1)¦a.¦(a)¦iv.¦(@)¦- a¦+ a¦* a¦> a¦---¦===¦***¦|¦| a |¦-|-
Table: a¦Key: a¦--a¦a--b¦...¦(c)¦(tm)¦+-¦-->¦1/2¦it's¦https://a.example/b_c¦www.a.example¦a@b.example¦a¦b¦word¦7¦é¦重`), "\n", "¦"), "¦")

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// randomText returns a few scraps, signs and spaces.
func randomText(r *rand.Rand) string {
	var text strings.Builder
	for i := range 1 + r.IntN(5) {
		if i > 0 && r.IntN(3) == 0 {
			text.WriteByte(' ')
		}
		if r.IntN(2) == 0 {
			text.WriteString(strings.ReplaceAll(scraps[r.IntN(len(scraps))], "´", "`"))
		} else {
			text.WriteByte(punctuation[r.IntN(len(punctuation))])
		}
	}
	return text.String()
}

// write returns source with text in place of its blank, as stet saves it.
func write(t *testing.T, d *markdown.Dialect, source, text string) (string, error) {
	t.Helper()
	file, err := d.Open([]byte(source), limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	fill := func(attrs doc.Attrs) doc.Attrs {
		for _, name := range []string{"alt", "title", "href", "language"} {
			if value := attrs.String(name); strings.Contains(value, blank) {
				attrs = attrs.With(name, strings.Replace(value, blank, text, 1))
			}
		}
		return attrs
	}
	tr := transform.New(file.Doc())
	file.Doc().Walk(0, file.Doc().Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if before, _, found := strings.Cut(n.Text(), blank); found {
			from := pos + doc.Units(before)
			err = errors.Join(err, tr.ReplaceWith(from, from+len(blank), doc.NewFragment(n.Schema().Text(text, n.Marks()))))
		}
		if attrs := fill(n.Attrs()); !attrs.Equal(n.Attrs()) {
			err = errors.Join(err, tr.SetNodeMarkup(pos, n.Type(), attrs, n.Marks()))
		}
		for m := range n.Marks().All() {
			if attrs := fill(m.Attrs()); !attrs.Equal(m.Attrs()) {
				filled, _ := m.Type().New(attrs)
				err = errors.Join(err, tr.AddMark(pos, pos+n.Size(), filled))
			}
		}
		return true
	})
	if err != nil || tr.Doc().Equal(file.Doc()) {
		t.Fatalf("cannot fill the blank in %q (error: %v)", source, err)
	}
	saved, _, err := file.Save(tr.Doc(), nil)
	if err != nil {
		return "", err
	}
	return string(saved.Bytes()), nil
}

// A trial is one text that has been written into one place.
type trial struct {
	place       place
	text, saved string
}

// headingID is what Docusaurus and Nextra find in a heading's text, escaped or not.
var headingID = regexp.MustCompile(`[{\[]#.*[}\]]$`)

// taskBox is what Pandoc finds in an item's text, escaped or not.
var taskBox = regexp.MustCompile(`^\[[ xX]\]`)

// mayRefuse reports whether text may have no spelling in p.
func mayRefuse(d *markdown.Dialect, p place, text string) bool {
	switch d.Name() + " " + p.name {
	case "mdx heading":
		return headingID.MatchString(text)
	case "pandoc item", "pandoc definition":
		return taskBox.MatchString(text)
	case "vitepress alt", "myst alt": // markdown-it drops what is escaped there
		return true
	}
	return p.refusable
}

// writeRandomly returns the trials that were not refused, with head before each source.
func writeRandomly(t *testing.T, d *markdown.Dialect, head string, places []place) (done []trial) {
	for i, p := range places {
		r := rand.New(rand.NewPCG(*seed, uint64(i)))
		p.source = head + p.source
		before := len(done)
		for range *trials {
			text := randomText(r)
			saved, err := write(t, d, p.source, text)
			if err == nil {
				done = append(done, trial{p, text, saved})
			} else if !mayRefuse(d, p, text) || !errors.Is(err, doc.ErrUnsavable) {
				t.Errorf("%s: %q was refused: %v", p.name, text, err)
			}
		}
		if written := len(done) - before; 5*written < *trials {
			t.Errorf("%s: only %d of %d texts were written", p.name, written, *trials)
		}
	}
	return done
}

// renderTrials returns the page of each trial, and that of its place with the blank in it.
func renderTrials(t *testing.T, site string, done []trial) (pages []page, blanks map[place]page) {
	var sources []string
	var places []place
	for _, tr := range done {
		sources = append(sources, tr.saved)
		if !slices.Contains(places, tr.place) {
			places = append(places, tr.place)
		}
	}
	for _, p := range places {
		sources = append(sources, p.source)
	}
	pages, blanks = render(t, site, sources), map[place]page{}
	for i, p := range places {
		blanks[p] = pages[len(done)+i]
		hidden := site == "myst" && p.name == "title" // docutils has no titles on links
		if !hidden && !strings.Contains(blanks[p].Shown, blank) {
			t.Fatalf("%s does not show the blank in %q: %+v", site, p.source, blanks[p])
		}
	}
	return pages, blanks
}

var percentEscape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)

// normalize leaves out of a page what does not change its meaning: how much space
// there is, and in an address, which characters are percent-encoded.
func normalize(p place, shown string) string {
	for p.name == "address" && percentEscape.MatchString(shown) {
		shown = percentEscape.ReplaceAllStringFunc(shown, func(s string) string {
			b, _ := strconv.ParseUint(s[1:], 16, 8)
			return string([]byte{byte(b)})
		})
	}
	for p.name == "address" && strings.Contains(shown, "&amp;") { // MyST escapes each "&" there twice
		shown = strings.ReplaceAll(shown, "&amp;", "&")
	}
	return strings.Join(strings.Fields(shown), " ")
}

const frontMatter = "---\ntitle: T\n---\n\n"

func TestWrittenTextShowsAsTyped(t *testing.T) {
	for _, c := range []struct {
		site, dialect, head string
		places              []place
	}{
		{site: "github", dialect: ""},
		{site: "github", dialect: "github"},
		{site: "github", dialect: "obsidian"}, // which has no renderer to run
		{site: "mkdocs", dialect: "mkdocs"},
		{site: "material", dialect: "mkdocs", places: materialPlaces},
		{site: "macros", dialect: "mkdocs", head: frontMatter + "The area is $a^2$.\n\n"},
		{site: "jekyll", dialect: "jekyll", head: frontMatter, places: jekyllPlaces},
		{site: "hugo", dialect: "hugo", places: []place{definition, term}},
		{site: "docusaurus", dialect: "mdx", places: mdxPlaces},
		{site: "starlight", dialect: "mdx"},
		{site: "nextra", dialect: "mdx"},
		{site: "myst", dialect: "myst", places: mystPlaces},
		{site: "vitepress", dialect: "vitepress", places: vitepressPlaces},
		{site: "pandoc", dialect: "pandoc", places: pandocPlaces},
	} {
		t.Run(c.site+"/"+c.dialect, func(t *testing.T) {
			t.Parallel()
			python(t, "render.py") // to skip early
			d, _ := markdown.LookupDialect(c.dialect)
			places := slices.Concat(commonPlaces, c.places)
			if c.dialect != "mdx" {
				places = append(places, rawPlaces...)
			}
			done := writeRandomly(t, d, c.head, places)
			pages, blanks := renderTrials(t, c.site, done)
			for i, tr := range done {
				want := normalize(tr.place, strings.ReplaceAll(blanks[tr.place].Shown, blank, tr.text))
				if got := normalize(tr.place, pages[i].Shown); got != want {
					t.Errorf("%s: %q was saved as %q\n got %s%s\nwant %s", tr.place.name, tr.text, tr.saved, got, pages[i].Error, want)
				}
			}
		})
	}
}

func TestWrittenTextIsInertWithNoDialect(t *testing.T) {
	// Template engines are expected of a file that has front matter.
	for site, head := range map[string]string{
		"mkdocs": "", "material": "", "macros": frontMatter, "jekyll": frontMatter, "hugo": "",
		"docusaurus": "", "myst": "", "vitepress": "", "pandoc": "",
	} {
		t.Run(site, func(t *testing.T) {
			t.Parallel()
			python(t, "render.py") // to skip early
			done := writeRandomly(t, nil, head, slices.Concat(commonPlaces, rawPlaces, []place{inlineTag}))
			pages, _ := renderTrials(t, site, done)
			for i, tr := range done {
				// MDX cannot compile plain Markdown such as "<3", which runs nothing.
				broken := pages[i].Error != "" && !(site == "docusaurus" && strings.Contains(tr.saved, "<"))
				if broken || len(pages[i].Active) > 0 {
					t.Errorf("%s: %q was saved as %q: %+v", tr.place.name, tr.text, tr.saved, pages[i])
				}
			}
		})
	}
}
