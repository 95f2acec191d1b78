package editor

// This file is all that the editor knows of a disk.

import (
	"bytes"
	"fmt"

	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/safefile"
)

// A disk is where an editor's file is kept. The zero disk is none.
type disk struct {
	file  *safefile.File // nil if there is none
	saved []byte         // what was last read from it or written to it
}

// write saves data, unless the file has changed on disk.
func (d *disk) write(data []byte) error {
	if d.file == nil || bytes.Equal(data, d.saved) {
		return nil
	}
	if err := d.file.Replace(d.saved, data); err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	d.saved = data
	return nil
}

// Unsaved reports whether the editor has a file, and edits that are not in it.
func (e *Editor) Unsaved() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !bytes.Equal(e.file.Bytes(), e.disk.saved)
}

// Save writes the file atomically, keeping its permissions and any symbolic
// link to it. It first does what [Editor.Reload] does, so it never overwrites a
// change made on disk.
func (e *Editor) Save() error {
	e.mu.Lock()
	defer e.unlock()
	if e.disk.file == nil {
		return ErrNoFile
	}
	if err := e.reload(); err != nil {
		return err
	}
	return e.disk.write(e.file.Bytes())
}

// Reload takes in what was saved to the file elsewhere, as [Editor.Merge] does.
// It does nothing if the editor has no file on disk.
func (e *Editor) Reload() error {
	e.mu.Lock()
	defer e.unlock()
	return e.reload()
}

func (s *state) reload() error {
	if s.disk.file == nil {
		return nil
	}
	data, err := s.disk.file.Read(s.opts.Limits.DocumentBytes)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return s.merge(data)
}

// Merge takes in data, which the person has saved to the file, as the author's
// edit. Handles on untouched text still work. Unsaved edits stay; if data changes
// the same words, Merge fails with [ErrConflict] and changes nothing.
func (e *Editor) Merge(data []byte) error {
	e.mu.Lock()
	defer e.unlock()
	if e.file == nil {
		return ErrNoFile
	}
	return e.merge(bytes.Clone(data))
}

func (s *state) merge(theirs []byte) error {
	if bytes.Equal(theirs, s.disk.saved) {
		return nil
	}
	merged, ok := diff.Merge(s.disk.saved, s.file.Bytes(), theirs)
	if !ok {
		return ErrConflict
	}
	tx := s.begin(Origin{Via: "disk"})
	tx.cause = reloaded
	if err := s.applyBytes(tx, merged); err != nil {
		return err
	}
	s.disk.saved = theirs
	return nil
}
