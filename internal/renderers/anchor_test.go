package renderers

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools/folder"
)

var headings = []string{
	"Plain words", "Plain words", "Plain words", "What's new in v2.0?", "The `--flag` option", "A *very* **bold** [link](https://example.com)",
	"snake_case & kebab-case", "Café déjà vu", "日本語の見出し", "Привет, мир", "3. Third step", "C++ / C#", "a - b", "a -- b", "Wait... what",
	`Say "hi"`, "Ship it 🚀", "f(x) = y", "Tom &amp; Jerry", "UPPER: lower", "$HOME and 100%",
}

// A link to each id that a renderer gives a heading is found, and one to a similar id is not.
func TestAnchorsAreThoseOfTheRenderer(t *testing.T) {
	source := "## " + strings.Join(headings, "\n\n## ") + "\n"
	for site, dialect := range map[string]string{"mkdocs": "mkdocs", "jekyll": "jekyll", "hugo": "hugo", "vitepress": "vitepress", "pandoc": "pandoc"} {
		t.Run(site, func(t *testing.T) {
			ids := render(t, site, []string{source})[0].IDs
			if len(ids) != len(headings) {
				t.Fatalf("%d headings have the ids %q", len(headings), ids)
			}
			links := "[wrong](a.md#plain-words-3)\n"
			for _, id := range ids {
				links += "[right](a.md#" + url.PathEscape(id) + ")\n"
			}
			dir := t.TempDir()
			for name, text := range map[string]string{"a.md": source, "b.md": links} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			files, err := folder.Open([]string{dir}, folder.Options{Editor: editor.Options{Dialect: dialect}})
			if err != nil {
				t.Fatal(err)
			}
			defer files.Close()
			broken, err := files.Check(t.Context(), nil)
			if err != nil || len(broken) != 1 || broken[0].Line != 1 {
				t.Errorf("broken are %v (error: %v), want only the first", broken, err)
			}
		})
	}
}
