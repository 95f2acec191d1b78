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

// OnVersion is like [Editor.OnChange], and also gives f the versions before and
// after each change.
func (e *Editor) OnVersion(f func(c Change, before, after Version)) (cancel func()) {
	// Changes are delivered after the lock is released, when others may have
	// followed. The filter runs under the lock, so it notes what each starts from.
	starts := map[int][]byte{}
	stop := e.OnChange(func(c Change) {
		e.mu.Lock()
		before, known := starts[c.Revision-1]
		delete(starts, c.Revision-1)
		after := starts[c.Revision]
		if e.revision == c.Revision {
			after = e.stored.data
		}
		e.mu.Unlock()
		if known {
			f(c, Version{c.Before, before}, Version{c.After, after})
		}
	})
	e.mu.Lock()
	defer e.mu.Unlock()
	filter := e.opts.Filter
	e.opts.Filter = func(c Change) bool {
		if starts != nil {
			starts[e.revision] = e.stored.data
		}
		return filter == nil || filter(c)
	}
	return func() {
		stop()
		e.mu.Lock()
		defer e.mu.Unlock()
		starts = nil
	}
}
