package editor

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/internal/diff"
)

// A Format is a way to write a document as text.
type Format string

const (
	HTML     Format = "html"
	Markdown Format = "markdown"
	Text     Format = "text"
)

// HTML returns the document's HTML or, in source view, the source being edited.
func (e *Editor) HTML() string {
	html, _, _ := e.Read("", "", HTML)
	return html
}

// Read returns what h names at scope, or with no handle the whole document, and
// the revision that this is from. A Markdown file read whole as Markdown is its
// own text. In source view, only the whole document can be read, as HTML, and it
// is the source being edited.
func (e *Editor) Read(h Handle, scope Scope, format Format) (text string, revision int, err error) {
	e.mu.Lock()
	s, err := e.locate(h, scope)
	d, revision, data, inSource := e.doc, e.revision, e.stored.data, e.view != nil
	if inSource {
		text = e.view.text
	}
	e.mu.Unlock()
	whole := h == "" || scope == ScopeDocument
	switch {
	case err != nil:
		return "", 0, err
	case format != HTML && format != Markdown && format != Text:
		return "", 0, errorf(ErrArgument, "there is no format %q", format)
	case inSource && whole && format == HTML:
		return text, revision, nil
	case inSource:
		return "", 0, ErrSourceView
	case whole && format == HTML:
		return htmldoc.Render(d), revision, nil
	case whole && format == Markdown && e.file != nil && e.file.format == Markdown && utf8.Valid(data):
		return strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n"), revision, nil
	}
	slice, err := d.Slice(s.from.Pos(), s.to.Pos())
	switch {
	case format == Text:
		return slice.Content.PlainText(), revision, err
	case format == Markdown:
		return markdown.Render(slice.Content), revision, err
	}
	return htmldoc.RenderFragment(slice.Content), revision, err
}

// Diff yields the blocks that changed, as HTML: each as it was after "- ", and as
// it is after "+ ". The unchanged start and end of a long block are cut.
func (r Result) Diff() iter.Seq[string] {
	return func(yield func(string) bool) {
		line := func(sign, html string) bool {
			return html == "" || yield(sign+strings.ReplaceAll(html, "\n", "\n"+sign))
		}
		for old, now := range diff.Changed(r.Before, r.After) {
			x, y := diff.Elide(htmldoc.RenderFragment(doc.NewFragment(old)), htmldoc.RenderFragment(doc.NewFragment(now)), contextUnits)
			if !line("- ", x) || !line("+ ", y) {
				return
			}
		}
	}
}
