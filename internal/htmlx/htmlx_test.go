package htmlx

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
)

// series returns format filled with each number below n.
func series(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	repeat := strings.Repeat
	unclosed := "<p>" + series("<b id=%d>", 400)
	for _, tt := range []struct{ name, src, limit string }{
		{"at the nesting limit", repeat("<div>", 500) + "a", ""},
		{"past the nesting limit", repeat("<div>", 501) + "a", "nesting"},
		{"void element past the nesting limit", repeat("<div>", 500) + "<br>", "nesting"},
		{"many tags at depth", repeat("<div>", 499) + repeat("<li>", 250000), "total nesting"},
		{"some tags at depth", repeat("<div>", 499) + repeat("<p>a</p>", 1000), ""},
		{"implied rows", repeat("<table><td>", 126), "nesting"},
		{"different unclosed fonts", series("<p><font size=%d>a", 1000), "reopened formatting"},
		{"different unclosed bolds", unclosed + repeat("<p>a", 25000), "reopened formatting"},
		{"the same behind an SVG title", "<svg><title>" + unclosed + repeat("<p>a", 25000), "reopened formatting"},
		{"the same behind CDATA", "<svg><![CDATA[><!--]]></svg>" + unclosed + repeat("<p>a", 25000), "reopened formatting"},
		{"the same after a meta", unclosed + "</p><meta>" + repeat("<p>a", 25000), "reopened formatting"},
		{"the same in a template", "<template>" + unclosed + "<td>" + repeat("<p>a", 25000), "reopened formatting"},
		{"the same from an object that a row ends", "<table><object>" + unclosed + "<tr>" + repeat("<p>a", 25000), "reopened formatting"},
		{"long attribute reopened", "<p><a href=" + repeat("a", 1<<16) + ">" + repeat("<p>a", 1000), "reopened formatting"},
		{"at the attribute limit", "<p" + series(` a%d="b c"`, 256) + ">", ""},
		{"past the attribute limit", "<b" + series(" a%d", 257) + ">", "attributes"},
		{"merged body attributes", series("<body a%d=1>", 3000), "attributes"},
		{"merged html attributes", series("<HTML a%d=1>", 3000), "attributes"},
		{"repeated body", repeat("<body class=a>", 3000), ""},
		{"unclosed paragraphs", repeat("<p>a", 5000), ""},
		{"unclosed items", "<ul>" + repeat("<li><p>a", 5000) + "</ul><dl>" + repeat("<dt>a<dd>b", 5000), ""},
		{"unclosed cells", "<table>" + repeat("<tbody><tr><th><b>a<td><font size=1><p>b", 5000), ""},
		{"unclosed options", "<select>" + repeat("<optgroup><option>a<option>b", 5000), ""},
		{"unclosed ruby", "<ruby>" + repeat("a<rp>(<rt>b<rp>)", 5000), ""},
		{"unclosed anchors", series("<a name=%d>a", 5000), ""},
		{"self-closing SVG", "<svg>" + repeat("<path/>", 5000), ""},
		{"misnested formatting", repeat("<b><i>a</b></i><b><p>c</b></p>", 5000), ""},
		{"tags in a script", "<script>" + repeat("<div>", 5000) + "</script>", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			_, err := Fragment(tt.src, "body", limit.Limits{})
			got := ""
			if e, ok := errors.AsType[*limit.Error](err); ok {
				got = e.Name
			} else if err != nil {
				t.Fatal(err)
			}
			if got != tt.limit {
				t.Errorf("limit hit: %q, want %q", got, tt.limit)
			}
		})
	}
}

func TestRaisedNestingMeetsTheParser(t *testing.T) {
	_, err := Fragment(strings.Repeat("<div>", 600), "body", limit.Limits{Nesting: 1000})
	if !errors.Is(err, limit.ErrExceeded) {
		t.Errorf("error = %v, want a limit error", err)
	}
}

func TestTableCells(t *testing.T) {
	lim := limit.Limits{TableCells: 2}
	if err := Check("<table><td><td></table><table><td><th>", lim); err != nil {
		t.Errorf("two tables of two cells: %v", err)
	}
	if err := Check("<table><td><td><tr><td>", lim); !errors.Is(err, limit.ErrExceeded) {
		t.Errorf("three cells: error = %v, want a limit error", err)
	}
}

// Whatever precedes a run of paragraphs, the clones that the parser then makes
// must have been counted.
func TestBudgetSeesTheParsersClones(t *testing.T) {
	tags := strings.Fields(`p div li ul b i a font table tr td caption span h1 button object form select option svg
		math mi title desc style template nobr br`)
	rng := rand.New(rand.NewPCG(1, 2))
	const paragraphs = 60
	for range 3000 {
		var src string
		for range rng.IntN(10) {
			src += [...]string{"<", "<", "</"}[rng.IntN(3)] + tags[rng.IntN(len(tags))] + ">"
		}
		src += "<p><u>" + strings.Repeat("<p>a", paragraphs)
		root, err := html.Parse(strings.NewReader(src))
		if err != nil {
			t.Fatal(err)
		}
		clones := strings.Count(Outer(root), "<u>") - 1
		if err := Check(src, limit.Limits{ReopenedFormatting: paragraphs / 2}); err == nil && clones >= paragraphs {
			t.Errorf("%d clones went uncounted in %.100s", clones, src)
		}
	}
}

func TestCorpusIsWithinLimits(t *testing.T) {
	for _, file := range append(testenv.Files(t, "corpus/html/*"), testenv.Files(t, "corpus/paste/*")...) {
		src, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if err := Check(string(src), limit.Limits{}); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestOuter(t *testing.T) {
	for src, want := range map[string]string{
		`<p title='a"b<c>&amp;&nbsp;&#39;' hidden>"a" 'b' &lt;&gt;&amp;&nbsp;©<br/></p>`: `<p title="a&quot;b&lt;c&gt;&amp;&nbsp;'" hidden="">"a" 'b' &lt;&gt;&amp;&nbsp;©<br></p>`,

		`<script>a<b&&c</script>`:     `<script>a<b&&c</script>`,
		`<textarea>a<b</textarea>`:    `<textarea>a&lt;b</textarea>`,
		"<pre>\n\na</pre>":            "<pre>\na</pre>",
		`<!-- a&b -->`:                `<!-- a&b -->`,
		`<tr><td>a`:                   `<tr><td>a</td></tr>`,
		`<svg viewbox=1><link/>`:      `<svg viewBox="1"><link></link></svg>`,
		`<svg><style>a&lt;b</style>`:  `<svg><style>a&lt;b</style></svg>`,
		`<svg><use xlink:href="#a"/>`: `<svg><use xlink:href="#a"></use></svg>`,
	} {
		nodes, err := Fragment(src, "template", limit.Limits{})
		if err != nil || len(nodes) != 1 {
			t.Fatalf("Fragment(%q) = %d nodes, %v", src, len(nodes), err)
		}
		if got := Outer(nodes[0]); got != want {
			t.Errorf("Outer(%q) = %q, want %q", src, got, want)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	src := strings.Repeat(`<h2 id="a">Title</h2><p class="b">Some <b>bold</b> text and <a href="/c">a link</a>.</p>`, 10000)
	b.Run("Check", func(b *testing.B) {
		b.SetBytes(int64(len(src)))
		for b.Loop() {
			if err := Check(src, limit.Limits{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("html.Parse", func(b *testing.B) {
		b.SetBytes(int64(len(src)))
		for b.Loop() {
			if _, err := html.Parse(strings.NewReader(src)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
