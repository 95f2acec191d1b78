package markdown_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
)

// A sample is a real file, or an example from a specification with its HTML.
type sample struct {
	Name     string
	Dialect  string
	Markdown string
	HTML     string
	Example  int
}

func realFiles(t testing.TB) (samples []sample) {
	for _, path := range testenv.Files(t, "corpus/markdown/*") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		samples = append(samples, sample{Name: filepath.Base(path), Markdown: string(data)})
	}
	return samples
}

func specExamples(t testing.TB) (samples []sample) {
	for _, path := range testenv.Files(t, "corpus/spec/*.json") {
		var examples []sample
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &examples)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range examples {
			e.Name = fmt.Sprintf("%s#%d", filepath.Base(path), e.Example)
			samples = append(samples, e)
		}
	}
	return samples
}

func open(t testing.TB, src string) *markdown.Source {
	t.Helper()
	s, err := markdown.Open([]byte(src), limit.Limits{})
	if err != nil {
		t.Fatalf("Open(%.80q): %v", src, err)
	}
	if err := s.Doc().Check(); err != nil {
		t.Fatalf("Open(%.80q): %v", src, err)
	}
	return s
}

// variants returns src as people save it.
func variants(src string) []string {
	src = strings.ReplaceAll(strings.TrimPrefix(src, "\uFEFF"), "\r\n", "\n")
	all := []string{src, strings.ReplaceAll(src, "\n", "\r\n"), "\uFEFF" + src}
	if !strings.HasSuffix(src, "\n\n") {
		all = append(all, strings.TrimSuffix(src, "\n"))
	}
	return all
}

func TestCorpusSavesIdentical(t *testing.T) {
	checkSavesIdentical(t, append(realFiles(t), specExamples(t)...))
}

// checkSavesIdentical also saves with an empty paragraph at the top, which leaves
// no trace but makes Save write every block.
func checkSavesIdentical(t *testing.T, samples []sample) {
	for _, s := range samples {
		var clean *doc.Node
		for i, src := range variants(s.Markdown) {
			source := openIn(t, s.Dialect, src)
			d := source.Doc()
			if i == 0 {
				clean = d
			} else if !d.Equal(clean) {
				t.Errorf("%s: %.200q reads differently", s.Name, src)
			}
			empty, _ := d.Schema().NodeFor(doc.Paragraph).NewFilled(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{})
			for _, cur := range []*doc.Node{d, d.WithContent(doc.NewFragment(empty).Append(d.Content()))} {
				if data, respelled, err := saveBytes(source, cur); string(data) != src || respelled || err != nil {
					t.Errorf("%s: %.200q saved as %.200q, %v, %v", s.Name, src, data, respelled, err)
				}
			}
		}
	}
}

// htmlText returns the text in markup, without white space.
func htmlText(markup string) string {
	var text strings.Builder
	for z := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch z.Next() {
		case html.ErrorToken:
			return strings.Join(strings.Fields(text.String()), "")
		case html.TextToken:
			text.Write(z.Text())
		}
	}
}

func TestSpecText(t *testing.T) {
	for _, s := range specExamples(t) {
		if strings.Contains(s.HTML, "&lt;title>") || strings.HasPrefix(s.Name, "gfm") && strings.Contains(s.HTML, "foo &lt;!--") {
			continue // GFM's filter for raw tags, and rules for comments that CommonMark has since dropped
		}
		var markup strings.Builder
		d := open(t, s.Markdown).Doc()
		d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
			markup.WriteString(html.EscapeString(n.Text()) + n.Attrs().String("html"))
			if n.Type().Keep() != doc.Hidden && n.Type().Name() != "opening_tag" {
				markup.WriteString(html.EscapeString(n.Attrs().String("source")))
			}
			return true
		})
		if got, want := htmlText(markup.String()), htmlText(s.HTML); got != want {
			t.Errorf("%s: %q has the text %q, want %q", s.Name, s.Markdown, got, want)
		}
	}
}

func TestRenderIsFixedPoint(t *testing.T) {
	for _, s := range append(realFiles(t), specExamples(t)...) {
		d := open(t, s.Markdown).Doc()
		once := markdown.Render(d.Content())
		again := open(t, once).Doc()
		if got, want := outline(again), outline(d); got != want {
			at := 0
			for at < min(len(got), len(want)) && got[at] == want[at] {
				at++
			}
			at = max(0, at-40)
			t.Errorf("%s: %.60q rendered as %.60q, which reads\n%.120q, not\n%.120q", s.Name, s.Markdown, once, got[at:], want[at:])
		} else if twice := markdown.Render(again.Content()); twice != once {
			t.Errorf("%s: rendered as %.200q, then as %.200q", s.Name, once, twice)
		}
	}
}

// outline spells out the blocks of d and the marks on each character, leaving
// out what Markdown does not tell apart. It shares no code with Save's own check.
func outline(d *doc.Node) string {
	var out strings.Builder
	var visit func(n *doc.Node)
	addresses := false // the block has text that may be read as a link
	visit = func(n *doc.Node) {
		if text := n.Content().PlainText; n.Type().InlineContent() {
			addresses = strings.ContainsAny(text(), ":@") || strings.Contains(text(), "www.")
		}
		marks := ""
		for m := range n.Marks().All() {
			if href := m.Attrs().String("href"); href == "" || !addresses {
				marks += m.Type().Name() + href + m.Attrs().String("title")
			}
		}
		switch {
		case n.IsText():
			for _, r := range strings.Join(strings.Fields(n.Text()), "") {
				out.WriteString(string(r) + marks)
			}
		case n.Source() == "<!-- -->" || n.Source() == "{/* */}" || n.Role() == doc.HardBreak:
		case n.Source() != "":
			out.WriteString(strings.Join(strings.Fields(n.Source()), ""))
		default:
			attrs, _ := n.Attrs().With("open", strings.TrimSpace(n.Attrs().String("open"))).MarshalJSON()
			if n.Role() != doc.Paragraph && n.Role() != doc.TableHeader && n.Role() != doc.TableCell {
				out.WriteString("<" + n.Type().Name() + string(attrs))
			}
			before := out.Len()
			for _, kid := range n.Content().All() {
				visit(kid)
			}
			if n.Role() != doc.Paragraph || out.Len() > before && strings.TrimSpace(n.Content().PlainText()) != "" {
				out.WriteString(">")
			}
		}
	}
	visit(d)
	return out.String()
}

func TestUnchangedTextKeepsItsSpelling(t *testing.T) {
	for _, s := range append(realFiles(t), specExamples(t)...) {
		markdown.RespellUnchanged(t, open(t, s.Markdown))
	}
}
