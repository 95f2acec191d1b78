package editor

import (
	"cmp"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/transform"
)

// A sourceView is the document's HTML, or its file's text, as the author is typing it.
type sourceView struct {
	opened, text string
}

// OpenSource opens source view. Until [Editor.CloseSource], agents can read the
// source and nothing else.
func (e *Editor) OpenSource() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.openSource()
}

func (s *state) openSource() {
	if s.view != nil {
		return
	}
	text := string(s.file.Bytes())
	if s.file == nil {
		text = htmldoc.Render(s.doc)
	}
	s.view = &sourceView{text, text}
}

// SetSource sets the text in source view, opening that if need be.
func (e *Editor) SetSource(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.openSource()
	e.view.text = text
}

// Source returns the text in source view, and whether that is open.
func (e *Editor) Source() (string, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	view := cmp.Or(e.view, &sourceView{})
	return view.text, e.view != nil
}

// CloseSource closes source view. If the text now means another document, that
// becomes the author's edit; without a file, it makes every handle stale. On an
// error the view stays open.
func (e *Editor) CloseSource() error {
	return e.change(func() error {
		if e.view != nil && e.view.text != e.view.opened {
			if err := e.applySource(); err != nil {
				return err
			}
		}
		e.view = nil
		return nil
	})
}

func (s *state) applySource() error {
	tx := s.begin(Origin{Via: "source"})
	if s.file != nil {
		// The file may have been reloaded since the view was opened.
		merged, ok := diff.Merge([]byte(s.view.opened), []byte(s.view.text), s.file.Bytes())
		if !ok {
			return ErrConflict
		}
		return s.applyBytes(tx, merged)
	}
	d, _, err := htmldoc.Parse(s.engine.Schema, s.view.text, s.opts.Limits)
	if err != nil || d.Equal(s.doc) {
		return err
	}
	if err := tx.Step(transform.ReplaceStep{To: s.doc.Content().Size(), Slice: doc.Slice{Content: d.Content()}}); err != nil {
		return err
	}
	return s.apply(tx)
}
