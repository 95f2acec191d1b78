package folder

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/tools"
)

// SaveTools returns the tools save and discard_edits, for a folder whose editors
// do not save by themselves.
func (f *Folder) SaveTools() []tools.Definition {
	writes := tools.Annotations{Consequential: true}
	return []tools.Definition{{
		Name:        "save",
		Title:       "Save a file",
		Description: "Write a file's edits to disk. Until this is called they are only in memory. It never overwrites a change made on disk. The result lists the files that are still unsaved.",
		Annotations: writes,
		Input:       tools.Object(tools.EditorID()),
		Run:         f.save,
	}, {
		Name:        "discard_edits",
		Title:       "Discard unsaved edits",
		Description: "Go back to a file as it is on disk, such as after a change there that conflicts with unsaved edits. A copy with the edits is kept for the owner. Every handle in the file goes stale.",
		Annotations: writes,
		// A call with an "id" opens that editor first, which a conflict prevents.
		Input: tools.Object(tools.Text("file", "The editor's id.").Needed()),
		Run:   f.discard,
	}}
}

func (f *Folder) save(ctx context.Context, c *tools.Call) (any, error) {
	changed := c.Editor.Unsaved()
	if err := c.Editor.SaveContext(ctx); err != nil {
		return nil, ops.Own(err)
	}
	result := struct {
		Revision     int      `json:"revision"`
		Saved        bool     `json:"saved"`
		Unsaved      []string `json:"unsaved"`
		UnsavedCount int      `json:"unsaved_count,omitempty"`
	}{Revision: c.Editor.Revision(), Saved: changed, Unsaved: []string{}}
	room := budget(c.MaxChars())
	for _, e := range f.Opened() {
		if e.Unsaved() {
			if result.UnsavedCount++; room.take(e.ID()) {
				result.Unsaved = append(result.Unsaved, e.ID())
			}
		}
	}
	return result, nil
}

func (f *Folder) discard(_ context.Context, c *tools.Call) (any, error) {
	id := strings.TrimPrefix(c.Args.String("file"), "./")
	if _, release, err := c.Open(id); err == nil { // which asks the gate
		release()
	} else if !errors.Is(err, editor.ErrConflict) {
		return nil, err
	}
	kept, err := f.Discard(id)
	return struct {
		ID        string `json:"id"`
		Discarded bool   `json:"discarded"`
		Recovery  string `json:"recovery,omitempty"`
	}{id, kept.Path != "", filepath.ToSlash(kept.Path)}, ops.Own(err)
}
