package editor

import "slices"

// Fork returns an editor that starts as a copy of e and then goes its own way.
// Handles and cursors from e work in it. It has no undo history, listeners or
// filter, and never touches the disk, though it still refuses what e's file
// could not hold.
func (e *Editor) Fork() *Editor {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := &state{opts: e.opts, policy: e.policy, commands: e.commands, schema: e.schema,
		doc: e.doc, stored: e.stored, revision: e.revision, readOnly: e.readOnly, selection: e.selection,
		handles: handles{e.handles.found.Clone(), e.handles.extra.Clone()},
		history: history{depth: e.history.depth},
		journal: journal{slices.Clone(e.journal.entries), e.journal.steps}}
	s.opts.Filter, s.opts.AutoSave = nil, false
	if e.file != nil {
		s.file = &file{format: e.file.format, limits: e.file.limits, saved: e.stored.data}
	}
	if e.view != nil {
		s.view = new(*e.view)
	}
	return &Editor{s, e.agent}
}

// Same reports whether e and other are views of one live document. See [Editor.As].
func (e *Editor) Same(other *Editor) bool { return e.state == other.state }
