package editor

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/transform"
)

// Mirror records a change that has already happened in another copy of the
// document, such as a browser's editor. It is like [Editor.Apply], except that
// the other copy is the authority: locks do not stop the change, and it counts as
// origin's. [Options.Filter] sees it, and can tell it by its origin.
func (e *Editor) Mirror(origin Origin, edit func(*transform.Transform) error) error {
	e.mu.Lock()
	defer e.unlock()
	tx := e.begin(origin)
	if err := edit(tx.Transform); err != nil {
		return err
	}
	return e.commit(tx)
}

// Patch adds to tr the steps that turn its document into want, for a change whose
// own steps are not known. Handles on text that it does not touch still work.
func Patch(tr *transform.Transform, want *doc.Node) error { return patch(tr, want) }
