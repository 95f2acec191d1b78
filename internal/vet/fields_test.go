package vet_test

import (
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/vet"
	"github.com/stet-engine/stet/sanitize"
)

// A stored proposal may change what an agent could have, and no more.
func TestReplacementMayDifferOnlyInFields(t *testing.T) {
	const matter = "---\ntitle: A\nlayout: a\n---\n"
	for _, c := range []struct {
		name, old, now string
		passes         bool
	}{
		{"a.md", matter, "---\nlayout: a\ntags: [b]\n---\n", true},
		{"a.md", "A\n", "---\ntitle: A\n---\nA\n", true},
		{"a.md", "A\n", matter + "A\n", false},
		{"a.md", matter, "---\ntitle: A\nlayout: b\n---\n", false},
		{"a.md", matter, "---\ntitle: \"\\x3cscript>\"\nlayout: a\n---\n", false},
		{"a.md", matter, "---\ntitle: A # <script>\nlayout: a\n---\n", false},
		{"a.md", matter, "---\ntitle: !ruby/object:A b\nlayout: a\n---\n", false},
		{"a.md", "[a]: /b\n", "[a]: /c\n", true},
		{"a.md", "[a]: /b\n", "[a]: java&#115;cript:c\n", false},
		{"a.mdx", "<A title=\"b\" />\n", "<A title=\"c\" />\n", true},
		{"a.mdx", "<A title=\"b\" />\n", "<A title={c} />\n", false},
		{"a.html", "<input placeholder=a>", "<input placeholder=b>", true},
		{"a.html", "<input placeholder=a>", "<input placeholder=a onfocus=b>", false},
		{"a.html", "<head><title>a</title></head><p>b", "<head><title>{{ a }}</title></head><p>b", false},
		{"a.html", "<script src=a></script><p>b", "<script src=c></script><p>b", false},
	} {
		content := func(source string) []doc.Fragment {
			e, err := editor.OpenBytes(c.name, []byte(source), editor.Options{})
			if err != nil {
				t.Fatal(err)
			}
			return []doc.Fragment{e.Doc().Content()}
		}
		if err := vet.New(sanitize.Policy{}).Replacement(content(c.old), content(c.now)); (err == nil) != c.passes {
			t.Errorf("%q to %q: got %v, want it to pass: %t", c.old, c.now, err, c.passes)
		}
	}
}
