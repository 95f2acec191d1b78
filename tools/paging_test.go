package tools_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/tools"
)

func TestPagingThroughTheGoSpec(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "corpus/html/godoc-spec.html"))
	if err != nil {
		t.Fatal(err)
	}
	e := openEditor(t, "spec.html", string(data))
	var blocks []string
	for _, n := range e.Doc().Outline(0) {
		blocks = append(blocks, n.Content().Summary(80))
	}
	for _, limit := range []int{tools.DefaultMaxChars, 8000} {
		set := tools.New(tools.Options{MaxChars: limit}, e)
		for _, format := range []editor.Format{editor.HTML, editor.Markdown, editor.Text} {
			var got strings.Builder
			for _, page := range pages(t, set, "get_document", `"id":"doc","format":"`+string(format)+`"`) {
				part := page.HTML + page.Markdown + page.Text
				if got.WriteString(part); doc.Units(part) > limit || strings.LastIndex(page.HTML, "<") > strings.LastIndex(page.HTML, ">") {
					t.Errorf("a page of %s has %d characters, and ends in %q", format, doc.Units(part), part[len(part)-20:])
				}
			}
			if want, _, _ := e.Read("", "", format); got.String() != want || len(want) < 200_000 {
				t.Errorf("the pages of %s have %d bytes, and the whole %d", format, got.Len(), len(want))
			}
		}
		var outline []string
		for _, page := range pages(t, set, "get_structure", `"id":"doc"`) {
			for _, b := range page.Outline {
				outline = append(outline, b.Text)
			}
		}
		if !slices.Equal(outline, blocks) {
			t.Errorf("the pages list %d blocks of %d", len(outline), len(blocks))
		}
		matches := 0
		for _, page := range pages(t, set, "find_text", `"id":"doc","text":"channel"`) {
			matches += len(page.Matches)
		}
		if want := strings.Count(e.Doc().Content().PlainText(), "channel"); matches != want {
			t.Errorf("the pages list %d matches of %d", matches, want)
		}
	}
}

func TestSmallestCap(t *testing.T) {
	set := tools.New(tools.Options{MaxChars: 1}, openEditor(t, "a.md", strings.Repeat("# "+strings.Repeat(`"🌿" `, 30)+"\n", 100)))
	var guide string
	for _, page := range pages(t, set, "read_guide", "") {
		guide += page.Guide
	}
	if guide != set.Guide() {
		t.Error("the guide's pages do not add up")
	}
	for tool, args := range map[string]string{
		"get_structure": `{"id":"doc"}`, "find_text": `{"id":"doc","text":"🌿"}`, "get_view": `{}`,
		"edit": `{"id":"doc","ops":[{"op":"delete","text":"🌿"}]}`,
	} {
		const envelope = 150
		if n := doc.Units(set.Call(t.Context(), tools.DefaultPrefix+tool, []byte(args)).String()); n > tools.MinMaxChars+envelope || n < 500 {
			t.Errorf("%s answers with %d characters", tool, n)
		}
	}
}
