package markdown_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
)

// newSite returns a folder with files, each given as "name" or "name=content".
func newSite(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestDetectDialect(t *testing.T) {
	for _, c := range []struct {
		page, want string
		files      []string
	}{
		{"README.md", "", nil},
		{"a.MDX", "mdx", []string{"mkdocs.yml"}},
		{"a.qmd", "pandoc", nil},
		{"a.Rmd", "pandoc", nil},
		{"docs/guide/a.md", "mkdocs", []string{"mkdocs.yml"}},
		{"docs/a.md", "vitepress", []string{"mkdocs.yml", "docs/.vitepress/config.ts"}},
		{"a.md", "", []string{"docs/mkdocs.yml"}},
		{"_posts/a.md", "jekyll", []string{"_config.yml=title: A"}},
		{"a.md", "myst", []string{"_config.yml=title: A", "_toc.yml"}},
		{"a.md", "myst", []string{"conf.py=extensions = ['myst_parser']"}},
		{"a.md", "", []string{"conf.py=DEBUG = True"}},
		{"content/a.md", "hugo", []string{"hugo.toml"}},
		{"content/a.md", "hugo", []string{"config/_default/params.toml"}},
		{"content/a.md", "hugo", []string{"config.toml=baseURL = '/'"}},
		{"content/a.md", "", []string{"config.toml=port = 80"}},
		{"docs/a.md", "mdx", []string{"docusaurus.config.ts"}},
		{"src/content/docs/a.md", "mdx", []string{"astro.config.mjs"}},
		{"a.md", "pandoc", []string{"_quarto.yml"}},
		{"notes/a.md", "obsidian", []string{".obsidian/app.json"}},
		{"a.md", "hugo", []string{".obsidian/app.json", "hugo.yaml"}},
	} {
		if got := markdown.DetectDialect(filepath.Join(newSite(t, c.files...), c.page)).Name(); got != c.want {
			t.Errorf("%s beside %q: got %q, want %q", c.page, c.files, got, c.want)
		}
	}
}

func TestDetectDialectFromInsideASite(t *testing.T) {
	docs := filepath.Join(newSite(t, "mkdocs.yml", "docs/a.md"), "docs")
	t.Chdir(docs)
	if got := markdown.DetectDialect("a.md").Name(); got != "mkdocs" {
		t.Errorf("by a relative path: got %q", got)
	}
	link := filepath.Join(t.TempDir(), "pages")
	if err := os.Symlink(docs, link); err != nil {
		t.Skip(err)
	}
	if got := markdown.DetectDialect(filepath.Join(link, "a.md")).Name(); got != "mkdocs" {
		t.Errorf("through a link: got %q", got)
	}
}

// saveIn returns src after an edit in the dialect d, or "refused".
func saveIn(t *testing.T, d *markdown.Dialect, src string, e edit) string {
	t.Helper()
	source, err := d.Open([]byte(src), limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	tr := transform.New(source.Doc())
	if err := e(tr); err != nil {
		t.Fatal(err)
	}
	data, _, err := saveBytes(source, tr.Doc())
	if errors.Is(err, doc.ErrUnsavable) {
		return "refused"
	} else if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestMkDocsPluginsDecideTheSpelling(t *testing.T) {
	const head, nested = "---\nk: v\n---\n", "- a\n\n    ~~~\n    x\n    ~~~"
	for _, c := range []struct{ config, src, text, want string }{
		{"plugins: [macros]", "`x`", "{{ a }}", "refused"},
		{"plugins: [search] # macros", head + "`x`", "{{ a }}", head + "`{{ a }}`"},
		{"INHERIT: base.yml", head + "`x`", "{{ a }}", "refused"},
		{"markdown_extensions: [pymdownx.arithmatex]", "x", "$5-$10", `\$5-\$10`},
		{"site_name: A", "$a$ x", "$5-$10", "$a$ &#36;5-&#36;10"},
		{"markdown_extensions: [pymdownx.superfences]", nested, "<b>", strings.Replace(nested, "x", "<b>", 1)},
	} {
		d := markdown.DetectDialect(filepath.Join(newSite(t, "mkdocs.yml="+c.config), "a.md"))
		if got := saveIn(t, d, c.src, replace("x", c.text)); got != c.want {
			t.Errorf("%q in %q with %q: got %q, want %q", c.text, c.src, c.config, got, c.want)
		}
	}
}
