package editor

import (
	"bytes"

	"github.com/stet-engine/stet/doc"
)

// A Version is a document at one moment. Bytes, which nobody may change, is its
// file's content, or nil if it has no file.
type Version struct {
	Doc   *doc.Node
	Bytes []byte
}

// Rewrite turns the document into the version that next returns for the current
// one, touching as little as it can, in an undo event of its own. If that version
// has Bytes, they become the file's content and its Doc is not used. next must
// not call the editor.
//
// Like [Editor.Apply], it is for the host: the content bypasses the sanitizer,
// and read-only does not stop it. Source view does.
func (e *Editor) Rewrite(origin Origin, next func(Version) (Version, error)) error {
	e.mu.Lock()
	defer e.unlock()
	if e.view != nil {
		return ErrSourceView
	}
	want, err := next(Version{e.doc, e.stored.data})
	if err != nil {
		return err
	}
	e.history.running = false
	defer func() { e.history.running = false }()
	if want.Bytes != nil {
		if e.file == nil {
			return ErrNoFile
		}
		return e.setBytes(bytes.Clone(want.Bytes), origin)
	}
	tx := e.begin(origin)
	if err := patch(tx.Transform, want.Doc); err != nil {
		return err
	}
	if err := tx.eachStep(authorMayEdit); err != nil {
		return err
	}
	return e.commit(tx)
}
