package editor

// This file is all that the editor knows of a disk.
//
// Nothing waits for another program while it has the editor's lock. A change that
// finds the file busy, or saved by someone else before it could be replaced, fails
// with ErrBusy and leaves no trace. It then lets go of all locks, and starts again.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/safefile"
)

// ErrBusy reports a file that other programs kept locked, open for writing or
// changing for 15 seconds. The same call may work later. It comes with [ErrRefused].
var ErrBusy = safefile.ErrBusy

// A disk is where an editor's file is kept. The zero disk is none.
type disk struct {
	file      *safefile.File // nil if there is none
	saved     []byte         // what was last read from it or written to it
	busySince time.Time      // from when on every reload has met a save in progress
}

// An attempt is one try at a change.
type attempt struct {
	ctx   context.Context
	held  *safefile.Held // nil unless the change is to be saved
	found []byte         // what held has
}

// change calls do with the editor locked, and its file too if it saves by itself.
// It is for the author's edits, which are made for the document as the author sees
// it. What others have saved meanwhile is merged with the result.
func (s *state) change(do func() error) error {
	return s.retry(context.Background(), s.opts.AutoSave, do)
}

// changeLatest is like change, but with save it first takes in what others have
// saved. It is for edits that find their own place.
func (s *state) changeLatest(ctx context.Context, save bool, do func() error) error {
	return s.retry(ctx, save, func() error {
		if s.attempt.held != nil {
			if err := s.merge(s.attempt.found); err != nil {
				return err
			}
		}
		return do()
	})
}

func (s *state) retry(ctx context.Context, save bool, do func() error) error {
	if s.replica != nil {
		return s.retryStored(ctx, do)
	}
	err := s.retryBusy(ctx, save, do)
	if s.awaitFile(ctx, err) {
		return s.retryBusy(ctx, save, do)
	}
	return err
}

// awaitFile reports whether err came of a file that was only away for another program's save.
func (s *state) awaitFile(ctx context.Context, err error) bool {
	return errors.Is(err, fs.ErrNotExist) && s.disk.file != nil && s.disk.file.Await(ctx)
}

func (s *state) retryBusy(ctx context.Context, save bool, do func() error) error {
	return safefile.Retry(ctx, func() error {
		s.mu.Lock()
		defer s.unlock()
		s.attempt = attempt{ctx: ctx}
		defer s.attempt.end() // before listeners run, since they may write
		if save && s.disk.file != nil {
			if err := s.attempt.hold(*s.disk.file, s.opts.Limits.DocumentBytes); err != nil {
				return fmt.Errorf("%w: %w", ErrRefused, err)
			}
		}
		return do()
	})
}

func (a *attempt) hold(file safefile.File, maxBytes int) (err error) {
	if a.held, err = file.Lock(); err == nil {
		a.found, err = a.held.Read(maxBytes)
	}
	return err
}

func (a *attempt) end() {
	if a.held != nil {
		a.held.Unlock()
	}
	*a = attempt{}
}

// canceled returns an error if the caller has given up.
func (a *attempt) canceled() error {
	if a.ctx == nil || a.ctx.Err() == nil {
		return nil
	}
	return fmt.Errorf("%w: the call has ended: %w", ErrRefused, context.Cause(a.ctx))
}

// save writes data to the file, if that is held. Whatever the file has that the editor
// has not taken in stays in it, for the next reload.
func (s *state) save(data []byte) error {
	a := s.attempt
	if a.held == nil || bytes.Equal(data, s.disk.saved) {
		return nil
	}
	merged, ok := diff.Merge(s.disk.saved, data, a.found)
	if !ok {
		return ErrConflict
	}
	if err := a.held.Replace(a.ctx, a.found, merged); err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	s.disk.saved = data
	return nil
}

// Unsaved reports whether the editor has a file, and edits that are not in it.
func (e *Editor) Unsaved() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !bytes.Equal(e.file.Bytes(), e.disk.saved)
}

// Save writes the file atomically, keeping its owner, permissions, extended attributes
// and any symbolic link to it. It first does what [Editor.Reload] does, so it never
// overwrites a change made on disk.
func (e *Editor) Save() error { return e.SaveContext(context.Background()) }

// SaveContext is like [Editor.Save], but writes nothing once ctx is done.
func (e *Editor) SaveContext(ctx context.Context) error {
	if e.disk.file == nil {
		return ErrNoFile
	}
	return e.changeLatest(ctx, true, func() error { return e.save(e.file.Bytes()) })
}

// reloadWait is how long a reload waits for another program's save to end.
const reloadWait = 100 * time.Millisecond

// Reload takes in what was saved to the file elsewhere, as [Editor.Merge] does.
// It does nothing if the editor has no file on disk, or if another program is in
// the middle of saving it.
func (e *Editor) Reload() error {
	if e.disk.file == nil {
		return nil
	}
	try := func() error {
		ctx, cancel := context.WithTimeout(context.Background(), reloadWait)
		defer cancel()
		return e.retryBusy(ctx, false, e.reload)
	}
	err := try()
	if e.awaitFile(context.Background(), err) {
		err = try()
	}
	if errors.Is(err, ErrBusy) {
		return nil
	}
	return err
}

func (s *state) reload() error {
	data, err := s.disk.file.TryRead(s.opts.Limits.DocumentBytes)
	if errors.Is(err, ErrBusy) {
		if s.disk.busySince.IsZero() {
			s.disk.busySince = time.Now()
		}
		if time.Since(s.disk.busySince) < safefile.ReadPatience {
			return err
		}
		err = nil // it may never close the file
	}
	s.disk.busySince = time.Time{}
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
