package editor

import (
	"bytes"
	"encoding/json"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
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

// Compact frees the memory of a file's earlier versions, and changes nothing else.
// The history and the handles keep pieces of those, and a piece shares its memory
// with all that was parsed with it. A host that keeps a file open through many
// changes should call it now and then.
func (e *Editor) Compact() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, event := range e.history.done.events {
		for i, step := range event.inverses {
			data, _ := json.Marshal(step) // a piece that cannot be copied stays as it is
			if own, err := transform.ParseStep(e.schema, data, e.opts.Limits); err == nil {
				event.inverses[i] = own
			}
		}
	}
	for _, table := range [...]*mapping.Table[memory]{e.handles.found, e.handles.extra} {
		for h := range table.Live() {
			if h.Value.seen == nil {
				continue
			}
			data, _ := h.Value.seen.MarshalJSON()
			if own, err := e.schema.ParseSlice(data, e.opts.Limits); err == nil && own.Equal(*h.Value.seen) {
				h.Value.seen = &own
			}
		}
	}
}
