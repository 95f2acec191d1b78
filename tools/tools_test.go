package tools_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
)

var update = flag.Bool("update", false, "rewrite docs/tools.md from the catalog")

func openEditor(t testing.TB, name, source string) *editor.Editor {
	t.Helper()
	e, err := editor.OpenBytes(name, []byte(source), editor.Options{ID: "doc"})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// answer has the keys of every result that these tests look at.
type answer struct {
	OK, Truncated                                 bool
	Error, Message, Cursor, HTML, Markdown, Guide string
	Text                                          string
	Outline, Matches                              []struct{ Handle, Text, Context string }
	Ops                                           []struct{ Count int }
}

func ask(t testing.TB, set *tools.Set, tool, format string, args ...any) answer {
	t.Helper()
	var a answer
	if err := json.Unmarshal(set.Call(t.Context(), tools.DefaultPrefix+tool, fmt.Appendf(nil, format, args...)).JSON, &a); err != nil {
		t.Fatal(err)
	}
	return a
}

func TestCatalogBudgets(t *testing.T) {
	type schema struct {
		Description string
		Properties  map[string]*schema
		Items       *schema
	}
	var check func(path string, s *schema)
	check = func(path string, s *schema) {
		if s.Items != nil {
			s = s.Items
		}
		for name, p := range s.Properties {
			if len(name) > 30 || p.Description == "" || len(p.Description) > 150 {
				t.Errorf("%s.%s has a description of %d characters", path, name, len(p.Description))
			}
			check(path+"."+name, p)
		}
	}
	for _, tool := range tools.New(tools.Options{}).Tools() {
		if len(tool.Name) > 30 || tool.Title == "" || tool.Description == "" || len(tool.Description) > 300 {
			t.Errorf("%s (%q) has a description of %d characters", tool.Name, tool.Title, len(tool.Description))
		}
		var s schema
		if err := json.Unmarshal(tool.InputSchema, &s); err != nil {
			t.Fatal(err)
		}
		check(tool.Name, &s)
	}
}

// Each tool is run, to see whether it writes and whether it quotes the document.
func TestHintsAreTrue(t *testing.T) {
	args := map[string]string{
		"list_editors": `{}`, "read_guide": `{}`, "get_capabilities": `{"id":"doc"}`, "get_document": `{"id":"doc"}`, "get_structure": `{"id":"doc"}`, "get_view": `{}`,
		"find_text":     `{"id":"doc","text":"word"}`,
		"replace_at":    `{"id":"doc","handle":"$","html":"x"}`,
		"insert_html":   `{"id":"doc","handle":"$","html":"x","position":"after"}`,
		"apply_command": `{"id":"doc","handle":"$","command":"bold"}`,
		"edit":          `{"id":"doc","ops":[{"op":"delete","handle":"$"}]}`,
	}
	for i := range tools.New(tools.Options{}).Tools() {
		e := openEditor(t, "a.html", "<h1>SECRET word</h1>")
		before, tool := e.Doc(), tools.New(tools.Options{}, e).Tools()[i]
		in := strings.ReplaceAll(args[strings.TrimPrefix(tool.Name, tools.DefaultPrefix)], "$", string(e.Find("word")[0].Handle))
		reply := tool.Handler(t.Context(), json.RawMessage(in))
		got := tools.Annotations{ReadOnly: e.Doc() == before, UntrustedContent: strings.Contains(reply.String(), "SECRET"), Consequential: e.Doc() != before}
		if reply.Error != "" || got != tool.Annotations {
			t.Errorf("%s says %+v, and does %+v: %s", tool.Name, tool.Annotations, got, reply)
		}
		if published, _ := json.Marshal(tool); strings.Contains(string(published), "SECRET") {
			t.Errorf("the description of %s quotes the document", tool.Name)
		}
	}
}

func TestDocsMatchTheCatalog(t *testing.T) {
	const path = "../docs/tools.md"
	const head = "<!-- Made from the catalog by: go test ./tools -run TestDocs -update -->\n\n"
	const tail = "\n## More tools\n\nA server adds tools for [folders](folders.md), for [searching and saving](mcp.md#tools-of-the-server),\nand for [review](review.md).\n"
	want := head + tools.New(tools.Options{}).Guide() + tail
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, strings.ReplaceAll(string(got), "\r\n", "\n")); diff != "" {
		t.Errorf("%s has drifted (-catalog +file); its first line says how to rewrite it:\n%s", path, diff)
	}
}

func TestRecipesRun(t *testing.T) {
	const page = "# Acme\n\nPay in 30 days, under our terms. See [the manual](//old.example/m).\n\nThis is no longer so. ![](/old.png)\n\n## Pricing\n\n- eggs\n\n| Plan | Fee |\n|-|-|\n| Basic | 5 |\n\n## Support\n"
	recipes := 0
	for line := range strings.Lines(tools.New(tools.Options{}).Guide()) {
		if _, rest, ok := strings.Cut(line, "| `{\"op\""); ok {
			op, _, _ := strings.Cut(`{"op"`+rest, "`")
			e := openEditor(t, "a.md", page)
			if a := ask(t, tools.New(tools.Options{}, e), "edit", `{"id":"doc","ops":[%s]}`, op); !a.OK || string(e.Bytes()) == page {
				t.Errorf("%s: %s", op, a.Message)
			}
			recipes++
		}
	}
	if recipes == 0 {
		t.Error("the guide has no recipes")
	}
}

func TestGateWrapsEveryTool(t *testing.T) {
	ran := false
	extra := tools.Definition{Name: "own", Input: tools.Object(), Run: func(context.Context, *tools.Call) (any, error) { ran = true; return nil, nil }}
	for _, allow := range []func(tools.Request) bool{func(tools.Request) bool { return false }, func(tools.Request) bool { panic("no") }} {
		for _, tool := range tools.New(tools.Options{Allow: allow, Extra: []tools.Definition{extra}}).Tools() {
			if reply := tool.Handler(t.Context(), json.RawMessage(`{`)); reply.Error != tools.Refused || ran {
				t.Errorf("%s: %s", tool.Name, reply)
			}
		}
	}
	// An overview of the only editor is a read of that editor.
	set := tools.New(tools.Options{Allow: func(r tools.Request) bool { return r.Editor == "" }}, openEditor(t, "a.md", "# SECRET"))
	if a := ask(t, set, "get_view", `{}`); a.Error != "refused" {
		t.Errorf("got %+v", a)
	}
}

func TestPanicIsAnEnvelope(t *testing.T) {
	set := tools.New(tools.Options{Extra: []tools.Definition{{Name: "own", Input: tools.Object(), Run: func(context.Context, *tools.Call) (any, error) { panic("no") }}}})
	if a := ask(t, set, "own", `{}`); a.OK || a.Error != "refused" || a.Message == "" {
		t.Errorf("got %+v", a)
	}
}

func TestPrefix(t *testing.T) {
	set := tools.New(tools.Options{Prefix: "cms_"})
	catalog, _ := json.Marshal(set.Tools())
	reply := set.Call(t.Context(), "cms_get_document", json.RawMessage(`{"id":"none"}`))
	if all := string(catalog) + set.Skill() + reply.String(); strings.Contains(all, tools.DefaultPrefix) || !strings.Contains(reply.String(), "cms_list_editors") {
		t.Errorf("the default prefix is still in use; an unknown editor gives %s", reply)
	}
	if reply := set.Call(t.Context(), "openleaf_list_editors", nil); reply.Error != tools.UnknownTool {
		t.Errorf("got %s", reply)
	}
}

func TestMessagesNameTheField(t *testing.T) {
	set := tools.New(tools.Options{}, openEditor(t, "a.md", "x"))
	for args, field := range map[string]string{
		`{"ops":[{"op":"delete","text":"x"}]}`:                                    "id is missing",
		`{"id":"doc","ops":[{"op":"delete","text":"x"}],"dryrun":true}`:           `"dryrun"`,
		`{"id":"doc","ops":[{"op":"delete","text":"x"}],"base_revision":1.5}`:     "base_revision must",
		`{"id":"doc","ops":[{"op":"delete"},{"op":"move","to":{"scope":"all"}}]}`: "ops[1].to.scope must",
		`{"id":"doc","ops":[{"op":"insert","text":"x","html":"y"}]}`:              "needs position",
	} {
		if a := ask(t, set, "edit", "%s", args); a.Error != "invalid-argument" || !strings.Contains(a.Message, field) {
			t.Errorf("%s: got %s: %s; want %s", args, a.Error, a.Message, field)
		}
	}
}

func TestEachSetIsAnotherAgent(t *testing.T) {
	e := openEditor(t, "a.md", "red green blue")
	one, two := tools.New(tools.Options{}, e), tools.New(tools.Options{}, e)
	h := ask(t, one, "find_text", `{"id":"doc","text":"red green blue"}`).Matches[0].Handle
	ask(t, two, "edit", `{"id":"doc","ops":[{"op":"replace","text":"green","html":"teal"}]}`)
	if a := ask(t, one, "replace_at", `{"id":"doc","handle":%q,"html":"x"}`, h); a.Error != "stale-handle" {
		t.Errorf("got %+v", a)
	}
}

func TestRenameInOneCall(t *testing.T) {
	source := strings.Repeat("<p>Acme, <a href='/Acme'>Acme</a> and <B>Acme</B></p>\n", 100)
	e := openEditor(t, "a.html", source)
	a := ask(t, tools.New(tools.Options{}, e), "edit", `{"id":"doc","ops":[{"op":"replace","text":"Acme","all":true,"html":"Acme Cloud"}]}`)
	if want := strings.ReplaceAll(source, ">Acme", ">Acme Cloud"); !a.OK || a.Ops[0].Count != 300 || string(e.Bytes()) != want {
		t.Errorf("got %+v and %.200s", a, e.Bytes())
	}
}

// pages calls a tool until its result is not truncated.
func pages(t *testing.T, set *tools.Set, tool, args string) (all []answer) {
	t.Helper()
	for cursor := ""; ; {
		a := ask(t, set, tool, "{%s}", strings.Trim(args+cursor, ","))
		if !a.OK || a.Truncated != (a.Cursor != "") {
			t.Fatalf("page %d of %s: %+v", len(all), tool, a)
		}
		if all = append(all, a); !a.Truncated {
			return all
		}
		cursor = fmt.Sprintf(`,"cursor":%q`, a.Cursor)
	}
}

func TestPagingInsideAHandleOutlivesEviction(t *testing.T) {
	var list strings.Builder
	var want, got []string
	for i := range 700 {
		fmt.Fprintf(&list, "- item %d\n", i)
		want = append(want, fmt.Sprint("item ", i))
	}
	set := tools.New(tools.Options{}, openEditor(t, "a.md", list.String()))
	h := ask(t, set, "get_structure", `{"id":"doc"}`).Outline[0].Handle
	for _, page := range pages(t, set, "get_structure", fmt.Sprintf(`"id":"doc","handle":%q`, h)) {
		for _, b := range page.Outline {
			got = append(got, b.Text)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %d items, want %d", len(got), len(want))
	}
}
