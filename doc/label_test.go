package doc_test

import (
	"slices"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// exportedSpec has the form that JSON.stringify(schema.spec) gives.
const exportedSpec = `{"nodes": {"content": [
	"doc", {"content": "block+"},
	"paragraph", {"content": "inline*", "group": "block", "attrs": {"id": {"default": null, "optional": true}, "dir": {"default": "ltr", "optional": true}}},
	"video", {"group": "block", "atom": true, "attrs": {"id": {"default": null}, "clip": {"default": null}}},
	"mention", {"group": "inline", "inline": true, "attrs": {"id": {}, "label": {"default": null}}, "parseDOM": [{"tag": "span[data-type=\"mention\"]"}]},
	"text", {"group": "inline"}
]}, "marks": {"content": []}}`

func parseExported(t *testing.T, data string) *doc.Node {
	t.Helper()
	s, err := doc.ParseSchema([]byte(exportedSpec))
	if err != nil {
		t.Fatal(err)
	}
	d, err := s.ParseDoc([]byte(data), limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestLabels(t *testing.T) {
	d := parseExported(t, `{"type":"doc","content":[{"type":"paragraph","content":[{"type":"text","text":"Ask "},
		{"type":"mention","attrs":{"id":7,"label":"Alice"}},{"type":"text","text":" now, or "},{"type":"mention","attrs":{"id":8}}]},
		{"type":"video","attrs":{"id":"v1","clip":"intro"}}]}`)
	if got, want := d.Content().PlainText(), "Ask @Alice now, or @8\n[video: intro]"; got != want {
		t.Errorf("the text is %q, want %q", got, want)
	}
	if got, want := d.Content().Summary(80), "Ask @Alice now, or @8 [video: intro]"; got != want {
		t.Errorf("the summary is %q, want %q", got, want)
	}
	if !d.Schema().Node("mention").IsOpaque() {
		t.Error("a selector in parseDOM was taken for an atom's rule")
	}
	for query, want := range map[string][]int{"@Alice": {5, 6}, "k @Alice n": {3, 8}, "now": {7, 10}, "Alice": nil, "k @Al": nil, "ice now": nil} {
		var got []int
		for hit := range d.Search(doc.Query{Text: query}, 0) {
			got = append(got, hit.From, hit.To)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q is at %v, want %v", query, got, want)
		}
	}
}

func TestOptionalAttrs(t *testing.T) {
	const data = `{"type":"doc","content":[{"type":"paragraph"},{"type":"paragraph","attrs":{"id":null}},{"type":"paragraph","attrs":{"id":null,"dir":"ltr"}}]}`
	d := parseExported(t, data)
	if got := string(d.AppendJSON(nil)); got != data {
		t.Errorf("got %s, want it unchanged", got)
	}
	bare := d.Content().First()
	if !bare.Equal(d.Content().Last()) || bare.Attrs().String("dir") != "ltr" {
		t.Error("an omitted attribute does not have its default")
	}
	for want, attrs := range map[string]doc.Attrs{
		`{"type":"paragraph","attrs":{"dir":"rtl"}}`: bare.Attrs().With("dir", "rtl"),
		`{"type":"paragraph"}`:                       bare.Attrs().With("id", "a").Without("id"),
	} {
		if n, err := bare.WithAttrs(attrs); err != nil || string(n.AppendJSON(nil)) != want {
			t.Errorf("got %s, want %s (error: %v)", n.AppendJSON(nil), want, err)
		}
	}
}
