package doc_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
)

func lettersSchema(expr string) (*doc.Schema, error) {
	return doc.NewSchema(doc.Spec{Nodes: []doc.NodeSpec{{Name: "doc", Content: expr}, {Name: "a", Group: "g"}, {Name: "b", Group: "g"}, {Name: "c"}, {Name: "text"}}})
}

// A content expression must accept the same lists as the regular expression that it spells.
func TestContentAgainstRegexp(t *testing.T) {
	for _, expr := range []string{"", "a", "g+", "a b* c?", "(a | b c)+", "a{2}", "a{1,3} b", "(a b){2,}", "a{0,} b", "(a* | b) c", "(a? b?)* c", "(a+ | b+)", "(a b*)? c", "(b* a)*"} {
		s, err := lettersSchema(expr)
		if err != nil {
			t.Fatalf("%q: %v", expr, err)
		}
		re := regexp.MustCompile("^(?:" + strings.NewReplacer(" ", "", "g", "[ab]").Replace(expr) + ")$")
		var try func(word string, m *doc.Match)
		try = func(word string, m *doc.Match) {
			if m.ValidEnd() != re.MatchString(word) {
				t.Errorf("%q on %q: got %v", expr, word, m.ValidEnd())
			}
			for i := 0; i < 3 && len(word) < 6; i++ {
				try(word+"abc"[i:i+1], m.Next(s.Node("abc"[i:i+1])))
			}
		}
		try("", s.Top().Match())
	}
}

func TestFillAndWrap(t *testing.T) {
	b := newBuilder(t)
	list, err := b.Node("bullet_list").NewFilled(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{})
	if want := "bullet_list(list_item(paragraph))"; err != nil || list.String() != want {
		t.Errorf("got %v, %v; want %s", list, err, want)
	}
	path, ok := b.Node("bullet_list").Match().FindWrapping(b.TextType())
	if !ok || len(path) != 2 || path[0].Name() != "list_item" || path[1].Name() != "paragraph" {
		t.Errorf("text in a list needs %d wrappers, %v", len(path), ok)
	}
	// The first block needs a block itself, so filling must move on to the second.
	s, err := doc.ParseSchema([]byte(`{"nodes": {"doc": {"content": "g+"}, "q": {"content": "g+", "group": "g"}, "p": {"group": "g"}, "text": {}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if d, err := s.Top().NewFilled(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{}); err != nil || !d.Valid() {
		t.Errorf("got %v, %v", d, err)
	}
}

func TestBadSchemas(t *testing.T) {
	for expr, want := range map[string]string{
		"a (b": `")" is missing`, "a)": "unexpected", "nope": `"nope"`, "a |": `""`, "a{x}": "not a count", "a text": "mixes", "text+": "cannot be made up",
		"a{99999999}": "limit", "((a{99}){99}){99}": "limit", "g* a g{20}": "limit", strings.Repeat("(", 9999): "limit",
	} {
		if _, err := lettersSchema(expr); !errors.Is(err, doc.ErrSchema) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", expr, err, want)
		}
	}
	for _, spec := range []string{`[]`, `{}`, `{"nodes": 1}`, `{"nodes": [["doc"]]}`, `{"nodes": {"doc": {}}}`, `{"nodes": {"doc": {"content": 1}, "text": {}}}`,
		`{"nodes": {"doc": {"marks": "x"}, "text": {}}}`, `{"nodes": [["doc", {}], ["doc", {}], ["text", {}]]}`} {
		if _, err := doc.ParseSchema([]byte(spec)); !errors.Is(err, doc.ErrSchema) {
			t.Errorf("%s: got %v", spec, err)
		}
	}
}

func TestRolesAreInferred(t *testing.T) {
	b := newBuilder(t)
	got := fmt.Sprint(b.NodeFor(doc.CodeBlock).Name(), " ", b.MarkFor(doc.Strong).Name(), " ", b.NodeFor(doc.Wrapper).Name(), " ", b.NodeFor(doc.Table) == nil)
	if want := "codeBlock bold div true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
