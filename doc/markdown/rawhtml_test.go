package markdown_test

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// TestWordsInRawHTML changes the first word of each text in the raw HTML of real files.
// Only the bytes of that word may change.
func TestWordsInRawHTML(t *testing.T) {
	edits := 0
	for _, s := range append(realFiles(t), specExamples(t)...) {
		source, left := open(t, s.Markdown), 20
		d := source.Doc()
		d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, parent *doc.Node, _ int) bool {
			at := wordPattern.FindStringIndex(n.Text())
			if at == nil || left == 0 || !strings.HasPrefix(parent.Type().Name(), "raw_") {
				return true
			}
			word, from := n.Text()[at[0]:at[1]], pos+doc.Units(n.Text()[:at[0]])
			tr := transform.New(d)
			if err := tr.ReplaceWith(from, from+doc.Units(word), doc.NewFragment(n.Schema().Text("Zqxj", n.Marks()))); err != nil {
				t.Fatal(err)
			}
			data, respelled, err := saveBytes(source, tr.Doc())
			if err != nil || respelled || strings.Replace(string(data), "Zqxj", word, 1) != s.Markdown {
				t.Errorf("%s: changing %q in %q: respelled %v, %v", s.Name, word, n.Text(), respelled, err)
			}
			edits, left = edits+1, left-1
			return true
		})
	}
	if edits < 100 {
		t.Errorf("only %d words were in raw HTML", edits)
	}
}

func TestListInRawHTML(t *testing.T) {
	source := open(t, "<div>\n<p>One</p>\n</div>\n")
	tr := transform.New(source.Doc())
	list := transform.Markup{Type: source.Doc().Schema().NodeFor(doc.BulletList)}
	const inText = 4
	if err := command.WrapInList(tr, mapping.Range{From: inText, To: inText}, list); err != nil {
		t.Fatal(err)
	}
	data, _, err := saveBytes(source, tr.Doc())
	got := strings.Join(strings.Fields(string(data)), "")
	if want := "<div><ul><li><p>One</p></li></ul></div>"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", data, err, want)
	}
}
