package htmldoc_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
)

// soup returns tags in no sensible order, around words that all differ.
func soup(r *rand.Rand) string {
	tags := strings.Fields(`p p p h1 h2 div div span span b i u code sub sup a a ul ol li li blockquote pre br br hr img
		table tr td td th thead tfoot caption details summary figure figcaption section nav mark font dl dd center x-y video`)
	attrs := []string{` class="c"`, ` id="i"`, ` href="/x"`, ` href="/y" id="l"`, ` src="a.png"`, ` style="color:red"`, ` lang="fr"`,
		` style="font-weight:bold; margin-left:40px"`, ` style="white-space:pre-wrap"`, ` align=center`, ` colspan=2`,
		` onclick="x()"`, ` title="t" dir=rtl`, ` href="javascript:x()"`, ` class="language-go"`, ` bgcolor=red`,
		` style="vertical-align:top;padding:1px;font:12px 'A"`, ` style="background:#EEE;font-size:9.0pt"`, ` name="n"`, ` data-pagebreak`}
	var b strings.Builder
	var open []string
	for i := range 2 + r.IntN(24) {
		switch k := r.IntN(20); {
		case k < 9:
			tag := tags[r.IntN(len(tags))]
			open = append(open, tag)
			b.WriteString("<" + tag)
			for r.IntN(3) == 0 {
				b.WriteString(attrs[r.IntN(len(attrs))])
			}
			b.WriteString(">")
		case k < 12 && len(open) > 0:
			b.WriteString("</" + open[len(open)-1] + ">")
			open = open[:len(open)-1]
		case k < 13:
			b.WriteString("</" + tags[r.IntN(len(tags))] + ">")
		case k < 15:
			b.WriteString([]string{" ", "\n", "  ", "<!--c-->", "<script>x()</script>"}[r.IntN(5)])
		default:
			fmt.Fprintf(&b, "w%d;", i)
		}
	}
	return b.String()
}

// shown returns the text that a browser shows for src, with a space wherever a
// line ends or a player stands. The labels of forms are not content.
func shown(t testing.TB, src string) string {
	nodes, err := html.ParseFragment(strings.NewReader(src), &html.Node{Type: html.ElementNode, Data: "template", DataAtom: atom.Template})
	if err != nil {
		t.Fatal(err)
	}
	unseen := strings.Fields("script style template noscript noframes noembed title svg math object applet iframe button select option textarea label legend")
	var b strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		switch {
		case n.Type == html.TextNode:
			b.WriteString(n.Data)
		case n.Type == html.ElementNode && !slices.Contains(unseen, n.Data):
			edge := ""
			if htmlx.IsBlock(n.Data) || n.Data == "br" || n.Data == "video" {
				edge = " "
			}
			b.WriteString(edge)
			for c := range n.ChildNodes() {
				walk(c)
			}
			b.WriteString(edge)
		}
	}
	for _, n := range nodes {
		walk(n)
	}
	return b.String()
}

var soupWord = regexp.MustCompile(`w\d+;`)

// checkWords fails unless out has each word of src once, and joins no two that src keeps apart.
func checkWords(t *testing.T, src, out string) {
	t.Helper()
	before, after := shown(t, src), shown(t, out)
	sorted := func(s string) []string { return slices.Sorted(slices.Values(soupWord.FindAllString(s, -1))) }
	if !slices.Equal(sorted(before), sorted(after)) {
		t.Errorf("text is lost or repeated:\n%q\n%q", src, out)
	}
	for word := range strings.FieldsSeq(after) {
		if !strings.Contains(before, word) {
			t.Errorf("%q is joined:\n%q\n%q", word, src, out)
		}
	}
	if strings.Contains(out, "x()") {
		t.Errorf("a script is kept:\n%q\n%q", src, out)
	}
}

func soupSchemas(t *testing.T) []*doc.Schema {
	return []*doc.Schema{schemas.OpenLeaf(), schemas.Basic(), schemas.Tiptap(), schemas.Markdown(), compile(t, roleSpec),
		compile(t, `{"nodes": {"doc": {"content": "text*"}, "text": {}}, "marks": {"em": {}}}`),
		compile(t, `{"nodes": {"doc": {"content": "paragraph"}, "paragraph": {"content": "text*"}, "text": {}}}`)}
}

func TestLoadingSoup(t *testing.T) {
	for i, s := range soupSchemas(t) {
		r := rand.New(rand.NewPCG(1, uint64(i)))
		for range soupRuns(s) {
			src := soup(r)
			out := roundTrip(t, s, src)
			checkWords(t, src, out)
			if again := roundTrip(t, s, out); again != out {
				t.Errorf("schema %d: a second round trip changes\n%q\n%q\n%q", i, src, out, again)
			}
		}
	}
}

func soupRuns(s *doc.Schema) int {
	if s == schemas.OpenLeaf() {
		return 3000
	}
	return 300
}

func TestWritingSoup(t *testing.T) {
	for i, s := range soupSchemas(t) {
		r, types := rand.New(rand.NewPCG(2, uint64(i))), s.Nodes()
		for range soupRuns(s) {
			src := soup(r)
			f, _, err := htmldoc.ParseContent(s, src, types[r.IntN(len(types))], limit.Limits{})
			if err != nil {
				t.Fatalf("schema %d: %q: %v", i, src, err)
			}
			checkWritten(t, src, f)
			checkWords(t, src, htmldoc.RenderFragment(f))
		}
	}
}

func TestCorpus(t *testing.T) {
	for _, path := range testenv.Files(t, "corpus/html/*.html") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		src, name := strings.TrimPrefix(strings.ToValidUTF8(string(data), "\uFFFD"), "\uFEFF"), filepath.Base(path)
		want := letterCounts(shown(t, src))
		for _, s := range []*doc.Schema{schemas.OpenLeaf(), schemas.Markdown()} {
			out := roundTrip(t, s, src)
			if again := roundTrip(t, s, out); again != out {
				i := 0
				for i < min(len(out), len(again)) && out[i] == again[i] {
					i++
				}
				t.Errorf("%s, %s: a second round trip changes\n%.300q\n%.300q", name, s.Name(), out[max(i-150, 0):], again[max(i-150, 0):])
			}
			got := letterCounts(shown(t, out))
			for c, n := range want {
				if got[c] < n {
					t.Errorf("%s, %s: %d of %d %q are left", name, s.Name(), got[c], n, c)
					break
				}
			}
		}
	}
}

func letterCounts(s string) map[rune]int {
	counts := map[rune]int{}
	for _, c := range s {
		if c > ' ' {
			counts[c]++
		}
	}
	return counts
}
