package editor

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// internals are the methods of an editor that only review, collab and the browser
// build need. Those reach them with [sibling.Of].
type internals struct {
	e *Editor
}

type door = sibling.Door[internals]

// Same reports whether other is a view of the same live document. See [Editor.As].
func (in internals) Same(other *Editor) bool { return in.e.state == other.state }

// Format returns the format of the editor's file, or else the one that suits its schema.
func (in internals) Format() format.Format { return in.e.format }

// Parse reads data as the editor would if its file held that. It takes no lock.
func (in internals) Parse(data []byte) (format.Source, error) {
	return in.e.format.Open(data, in.e.reading)
}

// Lines is like [Editor.Snapshot], and also returns a function that tells on which line
// of the file a position of d lies. That is from 1, or 0 if there is no file.
func (in internals) Lines() (d *doc.Node, revision int, line func(pos int) int) {
	e := in.e
	e.mu.Lock()
	defer e.mu.Unlock()
	lines := sync.OnceValue(e.file.Lines)
	return e.doc, e.revision, func(pos int) int { return lines()(pos) }
}

// Fork returns an editor that starts as a copy and then goes its own way. Handles and
// cursors work in both. It has no undo history, listeners or filter, and never touches
// the disk, though it still refuses what the file could not hold.
func (in internals) Fork() *Editor {
	e := in.e
	e.mu.Lock()
	defer e.mu.Unlock()
	s := &state{
		opts: e.opts, engine: e.engine, format: e.format, reading: e.reading,
		doc: e.doc, file: e.file, revision: e.revision, readOnly: e.readOnly, selection: e.selection,
		disk:    disk{saved: e.file.Bytes()},
		handles: e.handles.clone(),
		history: history{depth: e.history.depth},
		journal: journal{slices.Clone(e.journal.entries), e.journal.steps},
	}
	s.opts.Filter, s.opts.AutoSave = nil, false
	if e.view != nil {
		s.view = new(*e.view)
	}
	return s.as(e.agent)
}

// Versioned returns the document together with its [Change.Version].
func (in internals) Versioned() (*doc.Node, int) {
	in.e.mu.Lock()
	defer in.e.mu.Unlock()
	return in.e.doc, in.e.version
}

// ApplyAt is like [Editor.Apply] for a change that a collab client made to the given
// [Change.Version]. It fails with [ErrStaleRevision] at any other.
func (in internals) ApplyAt(ctx context.Context, version int, clientID string, edit func(*transform.Transform) error) error {
	e := in.e
	return e.retry(ctx, e.opts.AutoSave, func() error {
		if version != e.version {
			return ErrStaleRevision
		}
		tx := e.begin(Origin{Client: clientID})
		tx.cause = client
		if err := edit(tx.Transform.Transform); err != nil {
			return err
		}
		return e.applyAsAuthor(tx)
	})
}

// Mirror records a change that has already happened in another copy of the document,
// such as a browser's editor. It is like [Editor.Apply], except that the other copy is
// the authority: locks do not stop the change, and it counts as origin's.
// [Options.Filter] sees it, and can tell it by its origin.
func (in internals) Mirror(origin Origin, edit func(*transform.Transform) error) error {
	e := in.e
	return e.change(func() error {
		tx := e.begin(origin)
		if err := edit(tx.Transform.Transform); err != nil {
			return err
		}
		return e.apply(tx)
	})
}

// MirrorDoc is like Mirror for a change whose steps are not known. next returns its
// result, given the current document.
func (in internals) MirrorDoc(origin Origin, next func(*doc.Node) (*doc.Node, error)) error {
	e := in.e
	return e.change(func() error {
		want, err := next(e.doc)
		if err != nil {
			return err
		}
		tx := e.begin(origin)
		if err := tx.become(want); err != nil {
			return err
		}
		return e.apply(tx)
	})
}

// Rewrite turns the document into the version that next returns for the current one,
// touching as little as it can, in an undo event of its own. If that version has Bytes,
// they become the file's content and its Doc is not used. next must not call the editor.
// With [Options.AutoSave] it gets what is on disk, and is called again if that changes.
//
// Like [Editor.Apply], it is for the host: the content bypasses the sanitizer, and
// read-only does not stop it. Source view does, and for an agent's change so do conflict markers.
func (in internals) Rewrite(origin Origin, next func(filestate.Version) (filestate.Version, error)) error {
	e := in.e
	return e.changeLatest(context.Background(), e.opts.AutoSave, func() error {
		if e.view != nil {
			return ErrSourceView
		}
		if origin.Agent != "" {
			if err := e.checkMerged(); err != nil {
				return err
			}
		}
		want, err := next(e.current())
		if err != nil {
			return err
		}
		e.history.running = false
		defer func() { e.history.running = false }()
		tx := e.begin(origin)
		if want.Bytes != nil {
			return e.applyBytes(tx, bytes.Clone(want.Bytes))
		}
		tx.passages = want.Passages
		for _, step := range want.Steps {
			if err := tx.Step(step); err != nil {
				return err
			}
		}
		if want.Steps == nil {
			if err := tx.become(want.Doc); err != nil {
				return err
			}
		}
		return e.applyAsAuthor(tx)
	})
}

// Current returns the document and its file as they are now.
func (in internals) Current() filestate.Version {
	in.e.mu.Lock()
	defer in.e.mu.Unlock()
	return in.e.current()
}

func (s *state) current() filestate.Version {
	return filestate.Version{Doc: s.doc, Bytes: s.file.Bytes(), File: s.file}
}

// Versions returns those before and after a write, and whether that has put Markdown
// into the file as it was written. It takes no lock.
func (internals) Versions(r Result) (before, after filestate.Version, written bool) {
	before = filestate.Version{Doc: r.Before, Bytes: r.oldFile.Bytes(), File: r.oldFile}
	after = filestate.Version{Doc: r.After, Bytes: r.newFile.Bytes(), File: r.newFile}
	return before, after, r.written
}

// Locate returns the one range that t names, and the document that it lies in.
func (in internals) Locate(t Target) (mapping.Range, *doc.Node, error) {
	e := in.e
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := t.Check(); err != nil {
		return mapping.Range{}, nil, err
	}
	switch {
	case t.All:
		return mapping.Range{}, nil, ops.Errorf(ErrArgument, "the target must be one place")
	case t.Handle != "" && e.handles.get(t.Handle) == nil:
		return mapping.Range{}, nil, errGone
	case e.view != nil:
		return mapping.Range{}, nil, ErrSourceView
	}
	places, err := e.engine.Places(e.doc, t, Op{}, e.handleView(), e.file.Source())
	if err != nil {
		return mapping.Range{}, nil, err
	}
	return places[0], e.doc, nil
}

// GuessedSince reports whether the steps of any change after a revision came from a
// diff. Follow may then take a range for its twin, which package anchor does not.
func (in internals) GuessedSince(revision int) bool {
	in.e.mu.Lock()
	defer in.e.mu.Unlock()
	return in.e.guessedSince(revision)
}

// Follow returns where the steps since one revision take r in a later one. It reports
// false if they delete r, and for a revision that is some two thousand changes old.
func (in internals) Follow(r mapping.Range, from, to int) (mapping.Range, bool) {
	in.e.mu.Lock()
	defer in.e.mu.Unlock()
	r, alive, _ := in.e.followed(r, from, to)
	return r, alive
}
