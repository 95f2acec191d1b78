package markdown

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// extensionDialects are the endings of file names that tell the dialect.
var extensionDialects = map[string]string{".mdx": "mdx", ".qmd": "pandoc", ".rmd": "pandoc"}

// A siteMarker is a file or folder that marks the root of a generator's site.
type siteMarker struct {
	dialect string
	names   string // separated by spaces
	// content is what a file with so common a name must hold, unless it is empty.
	content func() *regexp.Regexp
}

// siteMarkers are in the order in which they win within one folder. A vault comes
// last, since people also write a generator's pages in Obsidian.
var siteMarkers = []siteMarker{
	{dialect: "mkdocs", names: "mkdocs.yml mkdocs.yaml zensical.toml"},
	{dialect: "vitepress", names: ".vitepress"},
	{dialect: "mdx", names: "docusaurus.config.js docusaurus.config.ts docusaurus.config.mjs docusaurus.config.cjs docusaurus.config.mts"},
	{dialect: "pandoc", names: "_quarto.yml _quarto.yaml _bookdown.yml"},
	{dialect: "myst", names: "myst.yml _toc.yml"}, // Jupyter Book has a _config.yml beside the second
	{dialect: "myst", names: "conf.py", content: lazyRegexp(`(?i)sphinx|myst|\b(?:extensions|project|html_theme)\s*=`)},
	{dialect: "hugo", names: "hugo.toml hugo.yaml hugo.yml hugo.json config/_default"},
	{dialect: "hugo", names: "config.toml config.yaml config.yml config.json", content: lazyRegexp(`(?i)\bbaseURL"?\s*[:=]|\bgoldmark\b`)},
	{dialect: "jekyll", names: "_config.yml _config.yaml _config.toml"},
	{dialect: "mdx", names: "astro.config.mjs astro.config.js astro.config.ts astro.config.mts next.config.mjs next.config.js next.config.ts"},
	{dialect: "obsidian", names: ".obsidian"},
}

// DetectDialect returns the dialect of the file at path, or nil if nothing tells it.
// The file's extension decides, or else the nearest config file of a site generator
// in the folders above it. The file itself is not read, and need not exist.
func DetectDialect(path string) *Dialect {
	name, config := detect(filepath.Base(path), filepath.Dir(path))
	d, _ := LookupDialect(name)
	return d.onSite(config)
}

// detect returns the name of the dialect of a file in dir, and the text of the
// config file that told it. With dir "", only the file's name can tell.
func detect(file, dir string) (dialect, config string) {
	dialect = extensionDialects[strings.ToLower(filepath.Ext(file))]
	if dialect != "" || dir == "" {
		return dialect, ""
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", ""
	}
	if dialect, config = nearestSite(dir); dialect != "" {
		return dialect, config
	}
	// The way to the file may lead through a link into a site.
	target, err := filepath.EvalSymlinks(filepath.Join(dir, filepath.Base(file)))
	if err != nil || filepath.Dir(target) == dir {
		return "", ""
	}
	return nearestSite(filepath.Dir(target))
}

// nearestSite looks for a site's root in the absolute folder dir, and then above it.
func nearestSite(dir string) (dialect, config string) {
	for {
		for _, m := range siteMarkers {
			if config, found := m.findIn(dir); found {
				return m.dialect, config
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", ""
		}
		dir = parent
	}
}

func (m siteMarker) findIn(dir string) (config string, found bool) {
	for name := range strings.FieldsSeq(m.names) {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		config = ""
		if info.Mode().IsRegular() {
			config = readConfig(path)
		}
		if m.content == nil || info.Size() == 0 || m.content().MatchString(config) {
			return config, true
		}
	}
	return "", false
}

// readConfig returns the start of a file, or "" if it cannot be read.
func readConfig(path string) string {
	const maxConfig = 1 << 20
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, maxConfig)) // what was read may still tell
	return string(data)
}

// onSite returns d as a site with that config file renders it. d may be nil.
func (d *Dialect) onSite(config string) *Dialect {
	if d == nil || d.spelling.configure == nil || config == "" {
		return d
	}
	configured := &Dialect{name: d.name, extensions: d.extensions, spelling: d.spelling}
	configured.compile.Do(func() { configured.compiled = d.grammar() }) // it is read alike
	d.spelling.configure(&configured.spelling, config)
	return configured
}
