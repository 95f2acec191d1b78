package editor

import (
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/internal/ops"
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
	r, err := e.locate(h, scope)
	d, revision, file, inSource := e.doc, e.revision, e.file, e.view != nil
	if inSource {
		text = e.view.text
	}
	e.mu.Unlock()
	whole := h == "" || scope == ScopeDocument
	notation := formats.Named(string(format))
	switch {
	case err != nil:
		return "", 0, err
	case notation == nil && format != Text:
		return "", 0, ops.Errorf(ErrArgument, "there is no format %q", format)
	case inSource && whole && format == HTML:
		return text, revision, nil
	case inSource:
		return "", 0, ErrSourceView
	}
	if whole && file != nil && notation == e.format && notation.Traits().ReadAsSource {
		return file.Source().Text(), revision, nil
	}
	if notation == e.format {
		for r := range ops.Outward(d, r) {
			if text, ok := file.Excerpt(r); ok {
				return text, revision, nil
			}
		}
	}
	slice, err := d.Slice(r.From, r.To)
	if format == Text {
		return slice.Content.PlainText(), revision, err
	}
	return notation.Render(slice.Content), revision, err
}
