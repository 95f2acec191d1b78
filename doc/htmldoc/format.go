package htmldoc

import (
	"strings"

	"github.com/stet-engine/stet/doc"
	file "github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/doc/htmldoc/internal/page"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/mapping"
)

// Format returns the format of HTML files.
func Format() file.Format { return fileFormat{} }

type fileFormat struct{}

func (fileFormat) Name() string                 { return "html" }
func (fileFormat) Extensions() []string         { return []string{".html", ".htm", ".xhtml"} }
func (fileFormat) Schema() *doc.Schema          { return schemas.Page() }
func (fileFormat) Traits() file.Traits          { return file.Traits{} }
func (fileFormat) Render(f doc.Fragment) string { return RenderFragment(f) }
func (fileFormat) Same(a, b *doc.Node) bool     { return page.Same(a, b) }

func (fileFormat) Dialects() []string { return nil }

// Detect finds none: a page's own markup tells what it is written for.
func (fileFormat) Detect(name, dir string) (dialect, config string) { return "", "" }

func (fileFormat) Markup(data []byte) (string, error) { return Decode(data) }

func (fileFormat) Open(data []byte, opts file.Options) (file.Source, error) {
	s, err := Open(data, opts.Limits)
	if err != nil {
		return nil, err
	}
	return fileSource{s}, nil
}

func (fileFormat) Convert(data []byte, s *doc.Schema, opts file.Options) (*doc.Node, []string, error) {
	text, err := Decode(data)
	if err != nil {
		return nil, nil, err
	}
	return Parse(s, text, opts.Limits)
}

// A fileSource is a [Source] as a [file.Source].
type fileSource struct{ *Source }

func (s fileSource) Text() string {
	text, _ := Decode(s.Bytes()) // it has been decoded once already
	return strings.ReplaceAll(text, "\r\n", "\n")
}

func (s fileSource) Save(cur *doc.Node, steps []mapping.Map) (file.Source, bool, error) {
	saved, respelled, err := s.Source.Save(cur, steps)
	if err != nil {
		return nil, false, err
	}
	return fileSource{saved}, respelled, nil
}
