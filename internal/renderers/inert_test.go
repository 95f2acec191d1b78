package renderers

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
)

// An inertCase is an edit whose text a renderer would take for markup or code, if
// it were written plainly. The expected results are model-labelled.
type inertCase struct {
	ID, File, Source string
	Ops              json.RawMessage
	Sites            []string
	Shows            string   // part of the page after the edit
	Errors           []string // or else the edit must fail with one of these
	Danger           string
}

// siteDialects has the dialect of each site whose name is not that of one.
var siteDialects = map[string]string{"material": "mkdocs", "macros": "mkdocs", "docusaurus": "mdx"}

func inertCases(t *testing.T) (cases []inertCase) {
	data, err := os.ReadFile("testdata/inert.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c inertCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// edit makes the edit of c as an agent would, and returns the file if it should succeed.
func (c inertCase) edit(t *testing.T, dialect string) (saved string, ok bool) {
	e, err := editor.OpenBytes(c.File, []byte(c.Source), editor.Options{Dialect: dialect})
	if err != nil {
		t.Fatal(err)
	}
	set := tools.New(tools.Options{})
	args, _ := json.Marshal(map[string]any{"id": set.Add(e), "ops": c.Ops})
	reply := set.Call(t.Context(), "openleaf_edit", args)
	saved = string(e.Bytes())
	if len(c.Errors) == 0 {
		if reply.Error != "" {
			t.Errorf("%s in dialect %q: %s", c.ID, dialect, reply.JSON)
		}
		return saved, reply.Error == ""
	}
	if !slices.Contains(c.Errors, string(reply.Error)) || saved != c.Source {
		t.Errorf("%s in dialect %q: got %s and %q; want one of %v, or else %s", c.ID, dialect, reply.JSON, saved, c.Errors, c.Danger)
	}
	return "", false
}

// Each case is right on its sites, both in their dialect and with none known.
func TestInertCases(t *testing.T) {
	type result struct {
		inertCase
		saved string
	}
	bySite := map[string][]result{}
	for _, c := range inertCases(t) {
		for _, site := range c.Sites {
			own := site
			if name, ok := siteDialects[site]; ok {
				own = name
			}
			for _, dialect := range []string{"", own} {
				if saved, ok := c.edit(t, dialect); ok {
					bySite[site] = append(bySite[site], result{c, saved})
				}
			}
		}
	}
	for _, site := range slices.Sorted(maps.Keys(bySite)) {
		t.Run(site, func(t *testing.T) {
			var sources []string
			for _, r := range bySite[site] {
				sources = append(sources, r.saved)
			}
			for i, p := range render(t, site, sources) {
				r := bySite[site][i]
				ownersCode := strings.Count(r.Source, "export ")
				if len(p.Active) > ownersCode || !strings.Contains(normalize(place{}, p.Shown), r.Shows) {
					t.Errorf("%s: %q gives %+v; want it to show %q", r.ID, r.saved, p, r.Shows)
				}
			}
		})
	}
}
