package command_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/oracle"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

func ids(r command.Registry, keep func(command.Command) bool) string {
	var list []string
	for _, c := range r.All() {
		if keep(c) {
			list = append(list, c.ID)
		}
	}
	return strings.Join(list, " ")
}

func TestRegistry(t *testing.T) {
	for id := range strings.FieldsSeq(command.DefaultToolbar + " " + command.TableToolbar) {
		if _, ok := command.Default().Lookup(id); ok == (id == "|") {
			t.Errorf("Lookup(%q) = %v", id, ok)
		}
	}
	base := command.Registry{}.With(command.Command{ID: "a"}, command.Command{ID: "b"})
	more := base.With(command.Command{ID: "c"}, command.Command{ID: "a", TakesValue: true})
	more.All()[0].ID = "changed"
	valued := func(c command.Command) bool { return c.TakesValue }
	all := func(command.Command) bool { return true }
	inMarkdown := func(c command.Command) bool { return c.Run != nil && !c.Available(schemas.Markdown()) }
	for _, test := range [][2]string{
		{ids(more, all), "a b c"},
		{ids(more, valued), "a"},
		{ids(base, valued), ""},
		{ids(command.Default(), valued), "blockType fontFamily fontSize lineHeight link image"},
		{ids(command.Default(), func(c command.Command) bool { return c.Run == nil }), "undo redo unlink source fullscreen visualAids help"},
		{ids(command.Default(), inMarkdown), "underline fontFamily fontSize lineHeight alignLeft alignCenter alignRight alignJustify"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

// leaves returns the visible leaves of d in order, line ends aside, and how many are hidden.
func leaves(d *doc.Node) (visible string, hidden int) {
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		switch {
		case n.IsText():
			visible += strings.Join(strings.Fields(n.Text()), "")
		case n.Type().Keep() == doc.Hidden:
			hidden++
		case n.Type().IsLeaf() && !slices.Contains([]doc.Role{doc.HardBreak, doc.HorizontalRule, doc.Image}, n.Role()):
			visible += "<" + n.Type().Name() + ">"
		}
		return true
	})
	return visible, hidden
}

// The package's rules hold for every command on any range of any document.
func TestRulesHoldEverywhere(t *testing.T) {
	values := map[string][]string{"blockType": {"p", "h2", "pre"}, "fontFamily": {"Arial", ""}, "fontSize": {"9px"}, "lineHeight": {"2"}, "link": {"/", ""}, "image": {"i"}}
	for _, name := range schemas.Names() {
		s, _ := schemas.ByName(name)
		applied := map[string]bool{}
		for seed := range uint64(700) {
			r := oracle.NewRandom(s, seed)
			d := r.Doc()
			var at mapping.Range
			r.Range(d)
			at.From, at.To = r.Range(d)
			if p, _ := d.Resolve(at.From); seed%2 == 0 && p.Depth() > 0 {
				depth := 1 + r.IntN(p.Depth())
				at = mapping.Range{From: p.Before(depth), To: p.After(depth)}
			}
			for _, c := range command.Default().All() {
				if c.Run == nil {
					continue
				}
				value, tr := "", transform.New(d)
				if c.TakesValue {
					value = values[c.ID][r.IntN(len(values[c.ID]))]
				}
				err := c.Run(tr, at, value)
				applied[c.ID] = applied[c.ID] || err == nil
				if problem := brokenRule(c, tr, err); problem != "" {
					t.Fatalf("%s, seed %d: %s=%s at %v: %s\nbefore %v\n after %v", name, seed, c.ID, value, at, problem, d, tr.Doc())
				}
			}
		}
		if unused := ids(command.Default(), func(c command.Command) bool { return c.Run != nil && c.Available(s) != applied[c.ID] }); unused != "" {
			t.Errorf("%s: available but never applied, or the reverse: %s", name, unused)
		}
	}
}

func brokenRule(c command.Command, tr *transform.Transform, err error) string {
	before, after := tr.Before(), tr.Doc()
	switch {
	case err != nil && (tr.Changed() || !errors.Is(err, command.ErrNotApplicable)):
		return "unclean failure: " + err.Error()
	case err != nil:
		return ""
	case after.Equal(before):
		return "nothing changed"
	case !after.Valid():
		return "invalid result"
	case strings.HasPrefix(c.ID, "delete"):
		return ""
	}
	visible, hidden := leaves(before)
	if v, h := leaves(after); v != visible || h != hidden {
		return "content changed"
	}
	problem := ""
	before.Walk(0, before.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if n.IsText() && strings.TrimLeft(n.Text(), "\r\n") == n.Text() && tr.Mapping().Result(pos, mapping.After).Deleted {
			problem = fmt.Sprint("the text at ", pos, " lost its position")
		}
		return true
	})
	return problem
}

func TestBadRanges(t *testing.T) {
	d := load(t, schemas.OpenLeaf(), "<p>🌿</p>")
	for _, c := range command.Default().All() {
		for _, at := range []mapping.Range{{From: -1, To: 1}, {From: 1, To: 9}, {From: 3, To: 1}, {From: 1, To: 2}} {
			if c.Run != nil && !errors.Is(c.Run(transform.New(d), at, "x"), doc.ErrPosition) {
				t.Errorf("%s accepts %v", c.ID, at)
			}
		}
	}
}

func Example() {
	d, _, _ := htmldoc.Parse(schemas.OpenLeaf(), "<p>Milk</p><p>Eggs</p>", limit.Limits{})
	tr := transform.New(d)
	list, _ := command.Default().Lookup("bulletList")
	if err := list.Run(tr, mapping.Range{From: 0, To: d.Content().Size()}, ""); err != nil {
		fmt.Println(err)
	}
	fmt.Println(htmldoc.Render(tr.Doc()))
	// Output: <ul><li><p>Milk</p></li><li><p>Eggs</p></li></ul>
}

func ExampleRegistry_With() {
	registry := command.Default().With(command.Command{
		ID:    "clearFormatting",
		Label: "Clear formatting",
		Run: func(tr *transform.Transform, at mapping.Range, _ string) error {
			return tr.RemoveAllMarks(at.From, at.To)
		},
	})
	c, ok := registry.Lookup("clearFormatting")
	fmt.Println(c.Label, ok)
	// Output: Clear formatting true
}
