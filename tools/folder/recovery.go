package folder

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/safefile"
)

// recoveryDir is where unsaved edits are kept, in a served folder.
const recoveryDir = ".stet/recovery"

// A Recovery is a copy of a file with edits that were never saved. It is in
// .stet/recovery in the served folder or, if that cannot be written, in the
// system's folder for temporary files.
type Recovery struct {
	ID   string // of the file
	Path string // of the copy
}

// A conflictError reports unsaved edits that no longer fit their file.
type conflictError struct {
	id    string
	cause error
}

func (e *conflictError) Error() string {
	return fmt.Sprintf("%v. To go on from what is on disk, call the discard_edits tool with the file %q, then make the unsaved edits again", e.cause, e.id)
}

func (e *conflictError) Unwrap() error { return editor.ErrConflict }

// Discard forgets the unsaved edits to the file called id, after writing them to
// a recovery file. The Recovery is zero if there were none.
func (f *Folder) Discard(id string) (Recovery, error) {
	if p, _, ok := f.resolve(id); ok {
		id = p.id()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	en := f.entries[id]
	switch {
	case en != nil && en.holds > 0:
		return Recovery{}, fmt.Errorf("%w: another call is using it", editor.ErrBusy)
	case en == nil || !en.editor.Unsaved():
		return Recovery{}, nil
	}
	r, err := en.keep()
	if err == nil {
		delete(f.entries, id)
	}
	return r, err
}

// keep writes what saving would write to a new recovery file.
func (en *entry) keep() (Recovery, error) {
	data := en.editor.Bytes()
	run := time.Now().UTC().Format("20060102-150405-") + rand.Text()[:6]
	kept, err := writeNew(en.mount.dir, path.Join(recoveryDir, run, en.name), data)
	if err == nil {
		// This ignores itself too, so that git stash and git clean leave it. If it fails, it is there.
		_, _ = writeNew(en.mount.dir, path.Join(recoveryDir, ".gitignore"), []byte("*\n"))
	} else {
		kept, err = writeNew(os.TempDir(), path.Join("stet-recovery-"+run, en.name), data)
	}
	if err != nil {
		return Recovery{}, fmt.Errorf("the unsaved edits to %s could not be kept: %w", en.id(), err)
	}
	return Recovery{en.id(), kept}, nil
}

// writeNew creates a file below dir that only this user can read, and returns its path.
func writeNew(dir, name string, data []byte) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return "", err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return filepath.Join(dir, filepath.FromSlash(name)), errors.Join(err, file.Sync(), file.Close())
}

// Recovered returns the paths of the recovery files that are in the served folders.
func (f *Folder) Recovered() []string {
	var paths []string
	for _, m := range f.mounts {
		root, err := os.OpenRoot(m.dir)
		if err != nil {
			continue
		}
		defer root.Close()
		_ = fs.WalkDir(root.FS(), recoveryDir, func(name string, d fs.DirEntry, err error) error {
			if err == nil && d.Type().IsRegular() && d.Name() != ".gitignore" {
				paths = append(paths, place{m, name}.path())
			}
			return nil
		})
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// tempGrace is how long a temporary file may belong to a save that is running.
// A save that takes longer and loses its file fails, and changes nothing.
const tempGrace = 2 * time.Second

// Sweep removes the temporary files of saves that were killed. It walks all the
// folders and may wait for a save to finish, so run it in the background.
func (f *Folder) Sweep(ctx context.Context) {
	var young []place
	for _, m := range f.mounts {
		for name, d := range f.temps(m) {
			if ctx.Err() != nil {
				return
			}
			if !safefile.IsTemp(d.Name()) {
				continue
			}
			if info, err := d.Info(); err == nil && time.Since(info.ModTime()) > tempGrace {
				place{m, name}.remove()
			} else {
				young = append(young, place{m, name})
			}
		}
	}
	if len(young) == 0 {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(tempGrace):
		for _, p := range young {
			p.remove()
		}
	}
}

// temps yields the files of m's that may be temporary: for a single file, those beside it.
func (f *Folder) temps(m *mount) iter.Seq2[string, fs.DirEntry] {
	if m.only == "" {
		return m.walk(f.ignoredIn(m))
	}
	return func(yield func(string, fs.DirEntry) bool) {
		beside, _ := os.ReadDir(m.dir)
		for _, d := range beside {
			if !yield(d.Name(), d) {
				return
			}
		}
	}
}

// remove deletes the file at p, if it can.
func (p place) remove() {
	root, err := os.OpenRoot(p.mount.dir)
	if err == nil {
		_ = root.Remove(p.name)
		root.Close()
	}
}
