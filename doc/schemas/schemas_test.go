package schemas_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/testenv"
)

func TestByName(t *testing.T) {
	for _, name := range schemas.Names() {
		s, ok := schemas.ByName(name)
		if again, _ := schemas.ByName(name); !ok || s.Name() != name || again != s {
			t.Errorf("ByName(%q) does not give one schema of that name", name)
		}
	}
	if _, ok := schemas.ByName("Page"); ok {
		t.Error("ByName accepts a name that is not listed")
	}
}

// A summary is a node or mark type as the live editor reports it.
type summary struct {
	Name, Content, Group                               string
	Marks, Excludes                                    *string
	Attrs                                              []attr
	Inline, Atom, Defining, Isolating, Code, Inclusive bool
}

type attr struct {
	Name     string
	Default  any
	Required bool
}

func attrsOf(specs doc.AttrSpecs) []attr {
	attrs := []attr{}
	for _, a := range specs {
		attrs = append(attrs, attr{a.Name, doc.Attrs{}.With("", a.Default).Get(""), a.Required})
	}
	return attrs
}

func TestOpenLeafMatchesTheEditor(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "reference", "schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	var got, want struct{ Nodes, Marks []summary }
	if err := json.Unmarshal(data, &want); err != nil {
		t.Fatal(err)
	}
	for _, n := range schemas.OpenLeaf().Nodes() {
		s := n.Spec()
		got.Nodes = append(got.Nodes, summary{Name: s.Name, Content: s.Content, Group: s.Group, Marks: s.Marks, Attrs: attrsOf(s.Attrs),
			Inline: n.IsInline(), Atom: s.Atom, Defining: s.Defining, Isolating: s.Isolating, Code: s.Code})
	}
	for _, m := range schemas.OpenLeaf().Marks() {
		s := m.Spec()
		got.Marks = append(got.Marks, summary{Name: s.Name, Group: s.Group, Excludes: s.Excludes, Attrs: attrsOf(s.Attrs),
			Code: s.Code, Inclusive: m.Inclusive()})
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-editor +stet):\n%s", diff)
	}
}
