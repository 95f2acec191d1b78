package htmldoc_test

import (
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/limit"
)

// A schema that only shares the name of a built-in one goes by its own rules.
func TestSchemaWithABuiltInName(t *testing.T) {
	for _, name := range []string{"page", "openleaf"} {
		s, err := doc.NewSchema(doc.Spec{Name: name, Nodes: []doc.NodeSpec{
			{Name: "doc", Content: "block+"},
			{Name: "paragraph", Group: "block", Content: "text*"},
			{Name: "note", Group: "block", Content: "text*", HTML: []doc.HTMLRule{{Tag: "aside"}}},
			{Name: "text"},
		}})
		if err != nil {
			t.Fatal(err)
		}
		const src, want = "<p>a</p><aside>b</aside>", `paragraph("a"), note("b")`
		d, _, err := htmldoc.Parse(s, src, limit.Limits{})
		if err != nil || d.Content().String() != want || htmldoc.Render(d) != src {
			t.Errorf("%s: Parse gives %v, %v", name, d, err)
		}
		f, _, err := htmldoc.ParseContent(s, src, s.Top(), limit.Limits{})
		if err != nil || f.String() != want || htmldoc.RenderFragment(f) != src {
			t.Errorf("%s: ParseContent gives %v, %v", name, f, err)
		}
	}
}
