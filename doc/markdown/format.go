package markdown

import (
	"fmt"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/mapping"
)

// Format returns the format of Markdown files.
func Format() format.Format { return fileFormat{} }

type fileFormat struct{}

func (fileFormat) Name() string                 { return "markdown" }
func (fileFormat) Schema() *doc.Schema          { return schemas.Markdown() }
func (fileFormat) Render(f doc.Fragment) string { return Render(f) }

func (fileFormat) Extensions() []string {
	return []string{".md", ".markdown", ".mdx", ".mdown", ".mkd", ".qmd", ".rmd"}
}

func (fileFormat) Dialects() (names []string) {
	for _, d := range dialects {
		names = append(names, d.name)
	}
	return names
}

func (fileFormat) Detect(name, dir string) (dialect, config string) { return detect(name, dir) }

func (fileFormat) Traits() format.Traits {
	return format.Traits{ReadAsSource: true, GridTables: true, CodeInLines: true}
}

// Same looks past runs of spaces, emphasis on spaces, empty paragraphs, and whether
// a bare URL is a link.
func (fileFormat) Same(a, b *doc.Node) bool {
	return sameDocument(a, b)
}

// Markup returns "": the document shows all raw HTML.
func (fileFormat) Markup([]byte) (string, error) { return "", nil }

func (f fileFormat) Open(data []byte, opts format.Options) (format.Source, error) {
	dialect, known := LookupDialect(opts.Dialect)
	if !known && opts.Dialect != "" {
		return nil, fmt.Errorf("there is no Markdown dialect %q; the dialects are %s", opts.Dialect, strings.Join(f.Dialects(), ", "))
	}
	s, err := dialect.onSite(opts.Config).Open(data, opts.Limits)
	if err != nil {
		return nil, err
	}
	return fileSource{s}, nil
}

func (f fileFormat) Convert(data []byte, s *doc.Schema, opts format.Options) (*doc.Node, []string, error) {
	source, err := f.Open(data, opts)
	if err != nil {
		return nil, nil, err
	}
	if s == f.Schema() {
		return source.Doc(), nil, nil
	}
	return htmldoc.Parse(s, htmldoc.Render(source.Doc()), opts.Limits)
}

// A fileSource is a [Source] as a [format.Source].
type fileSource struct{ *Source }

func (s fileSource) Text() string {
	return readable(unixLines(strings.TrimPrefix(s.original, bom)))
}

func (s fileSource) Reopen(data []byte) (format.Source, error) {
	other, err := s.Source.Reopen(data)
	if err != nil {
		return nil, err
	}
	return fileSource{other}, nil
}

func (s fileSource) Save(cur *doc.Node, steps []mapping.Map) (format.Source, bool, error) {
	saved, respelled, err := s.Source.Save(cur, steps)
	if err != nil {
		return nil, false, err
	}
	return fileSource{saved}, respelled, nil
}
