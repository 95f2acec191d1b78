// Package safefile reads and replaces a user's file, beside other programs that
// write it, without losing anything.
//
// A step that cannot go on yet does not wait. It fails with [ErrBusy] and has done
// nothing, so that its caller can let go of its own locks and try again. [Retry]
// does the waiting:
//
//	err := safefile.Retry(ctx, func() error {
//		held, err := file.Lock()
//		if err != nil {
//			return err
//		}
//		defer held.Unlock()
//		old, err := held.Read(max)
//		if err != nil {
//			return err
//		}
//		return held.Replace(ctx, old, edit(old))
//	})
package safefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/stet-engine/stet/limit"
)

var (
	// ErrBusy reports a file that someone else is using. What follows matches it.
	ErrBusy = errors.New("the file is busy")
	// ErrChanged reports a file that no longer holds what its writer last read.
	ErrChanged = fmt.Errorf("%w: it keeps changing on disk", ErrBusy)
	// ErrLocked reports a file whose lock someone else has.
	ErrLocked = fmt.Errorf("%w: another program has locked it", ErrBusy)

	errWriting = fmt.Errorf("%w: another program has it open for writing", ErrBusy)
)

// Patience is how long [Retry] goes on. It is well within what clients of a server allow.
const Patience = 15 * time.Second

// Retry calls try until its error does not match [ErrBusy], or [Patience] has run
// out, or ctx is done. In the last case the error also matches the cause of that.
func Retry(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(Patience)
	for pause := 250 * time.Microsecond; ; pause = min(2*pause, 4*time.Millisecond) {
		start := time.Now()
		err := try()
		if !errors.Is(err, ErrBusy) || time.Now().After(deadline) {
			return err
		}
		wait := pause
		if !errors.Is(err, ErrChanged) { // a try may hold a lock that others want
			wait += time.Since(start)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w (%w)", err, context.Cause(ctx))
		case <-time.After(wait):
		}
	}
}

// A File is a place on disk. Its path is followed anew at each use.
type File struct {
	root *os.Root // if it is in an open folder
	dir  string   // if it is in the folder at a path
	name string
}

// At returns the file at path.
func At(path string) File { return File{name: path} }

// In returns the file called name in root. No link leads it out of root.
func In(root *os.Root, name string) File { return File{root: root, name: filepath.FromSlash(name)} }

// Under is like [In], for whichever folder is at dir when the file is used.
func Under(dir, name string) File { return File{dir: dir, name: filepath.FromSlash(name)} }

// locate opens the folder that holds the file, and returns the file's name in it,
// links resolved.
func (f File) locate() (dir *os.Root, name string, err error) {
	root := f.root
	switch {
	case f.dir != "":
		root, err = os.OpenRoot(f.dir)
		if err != nil {
			return nil, "", err
		}
		defer root.Close()
	case root == nil:
		path, err := filepath.EvalSymlinks(f.name)
		if err != nil {
			return nil, "", err
		}
		dir, err = os.OpenRoot(filepath.Dir(path))
		return dir, filepath.Base(path), err
	}
	path, err := resolve(root, f.name)
	if err != nil {
		return nil, "", err
	}
	parent, name := filepath.Split(path)
	dir, err = root.OpenRoot(parent + ".")
	return dir, name, err
}

// resolve follows name for as long as it is a link. It joins paths without
// cleaning them, which leaves ".." after a linked folder to root.
func resolve(root *os.Root, name string) (string, error) {
	if _, err := root.Stat(name); err != nil { // also refuses loops and escapes
		return "", err
	}
	for range 40 {
		target, err := root.Readlink(name)
		if err != nil {
			break
		}
		dir, _ := filepath.Split(name)
		name = dir + target
	}
	return name, nil
}

// openRegular opens a file for reading, unless it is a pipe or the like, which could block.
func openRegular(dir *os.Root, name string) (*os.File, error) {
	info, err := dir.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return dir.Open(name)
}

// saveTime is how long after its last write a program that still has a file open
// counts as being in the middle of a save.
const saveTime = 2 * time.Second

// TryRead returns the content of a regular file of at most max bytes. It needs no
// lock. If another program is in the middle of saving the file, it returns what
// is there so far, together with [ErrBusy].
func (f File) TryRead(max int) ([]byte, error) {
	dir, name, err := f.locate()
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	file, err := openRegular(dir, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readQuiet(file, max)
	if err != errWriting {
		return data, err
	}
	info, err := file.Stat()
	if err == nil && time.Since(info.ModTime()).Abs() < saveTime {
		err = errWriting
	}
	return data, err
}

// ReadPatience is how long a reader should wait for a save to end, before it makes
// do with what is there.
const ReadPatience = 2 * saveTime

// Read is like [File.TryRead], but waits up to [ReadPatience] for a save to end.
func (f File) Read(max int) (data []byte, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), ReadPatience)
	defer cancel()
	err = Retry(ctx, func() error {
		data, err = f.TryRead(max)
		return err
	})
	if errors.Is(err, ErrBusy) {
		return data, nil
	}
	return data, err
}

// Skim is like [File.Read], in far fewer system calls if the file was not written just now.
// It follows any link, so it is for a file that its caller has just found to be in its folder.
// The result may be in *buf, which it grows as needed.
func (f File) Skim(max int, buf *[]byte) ([]byte, error) {
	file, err := os.OpenFile(f.path(), os.O_RDONLY|neverBlock, 0) // a pipe may have taken its place
	if err != nil {
		return f.Read(max)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > int64(max) || time.Since(info.ModTime()) < saveTime {
		return f.Read(max)
	}
	size := int(info.Size())
	*buf = slices.Grow((*buf)[:0], size+1)[:size+1] // one more, to see whether it has grown
	if n, _ := file.Read(*buf); n != size {
		return f.Read(max)
	}
	return (*buf)[:size], nil
}

func (f File) path() string {
	if f.root != nil {
		return filepath.Join(f.root.Name(), f.name)
	}
	return filepath.Join(f.dir, f.name)
}

// readQuiet reads file while no one can write it. If someone can, it returns
// errWriting with what it read.
func readQuiet(file *os.File, max int) ([]byte, error) {
	lease, busy := takeLease(file)
	defer lease.release()
	data, err := readAll(file, max)
	if err != nil {
		return nil, err
	}
	return data, busy
}

// readAll reads file from its start.
func readAll(file *os.File, max int) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	tooLarge := fmt.Errorf("%s: %w", info.Name(), &limit.Error{Name: "document size", Max: max})
	if info.Size() > int64(max) {
		return nil, tooLarge
	}
	var buf bytes.Buffer
	buf.Grow(int(info.Size()) + bytes.MinRead)
	if _, err := buf.ReadFrom(io.NewSectionReader(file, 0, int64(max)+1)); err != nil {
		return nil, err
	}
	if buf.Len() > max {
		return nil, tooLarge
	}
	return buf.Bytes(), nil
}

// isAt reports whether name in dir is the file that info describes.
func isAt(dir *os.Root, name string, info fs.FileInfo) bool {
	now, err := dir.Lstat(name)
	return err == nil && os.SameFile(now, info)
}

// SyncDir makes the names in a folder outlast a power cut, where the system has a way
// to. It reports no error, since what was renamed there is in place either way.
func SyncDir(root *os.Root, name string) {
	file, err := root.Open(name)
	if err == nil {
		_ = file.Sync()
		file.Close()
	}
}
