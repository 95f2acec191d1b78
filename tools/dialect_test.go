package tools_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
)

func TestToolsNameTheDialect(t *testing.T) {
	site := t.TempDir()
	docs := filepath.Join(site, "docs")
	if err := os.Mkdir(docs, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"mkdocs.yml", "docs/a.md", "docs/a.mdx", "docs/a.html"} {
		if err := os.WriteFile(filepath.Join(site, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ file, option, want string }{
		{"a.md", "", "mkdocs"},
		{"a.md", "hugo", "hugo"},
		{"a.mdx", "", "mdx"},
		{"a.html", "hugo", ""},
	} {
		e, err := editor.OpenIn(docs, c.file, editor.Options{Dialect: c.option})
		if err != nil {
			t.Fatal(err)
		}
		set := tools.New(tools.Options{})
		args, _ := json.Marshal(map[string]string{"id": set.Add(e)})
		for _, tool := range []string{"openleaf_get_capabilities", "openleaf_get_view"} {
			var got struct {
				OK      bool
				Dialect string
			}
			reply := set.Call(t.Context(), tool, args)
			if err := json.Unmarshal(reply.JSON, &got); err != nil || !got.OK || got.Dialect != c.want {
				t.Errorf("%s of %+v: got %s", tool, c, reply.JSON)
			}
		}
	}
	if _, err := editor.OpenIn(docs, "a.md", editor.Options{Dialect: "gitlab"}); err == nil {
		t.Error("an unknown dialect was taken")
	}
}
