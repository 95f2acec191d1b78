// Package safefile reads and replaces a user's file without losing anything.
package safefile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/stet-engine/stet/limit"
)

// ErrChanged reports a file that no longer holds what its writer last read.
var ErrChanged = errors.New("the file has changed on disk")

// A File is a place on disk.
type File struct {
	root *os.Root // nil for any path
	name string
}

// At returns the file at path.
func At(path string) File { return File{name: path} }

// In returns the file called name in root. No link leads it out of root.
func In(root *os.Root, name string) File { return File{root, filepath.FromSlash(name)} }

// with calls use with a root and the file's name in it, links resolved.
func (f File) with(use func(root *os.Root, name string) error) error {
	if f.root != nil {
		name, err := resolve(f.root, f.name)
		if err != nil {
			return err
		}
		return use(f.root, name)
	}
	path, err := filepath.EvalSymlinks(f.name)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	return use(root, filepath.Base(path))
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

// Read returns the content of a regular file of at most max bytes.
func (f File) Read(max int) (data []byte, err error) {
	err = f.with(func(root *os.Root, name string) error {
		data, _, err = read(root, name, max)
		return err
	})
	return data, err
}

func read(root *os.Root, name string, max int) ([]byte, fs.FileInfo, error) {
	info, err := root.Stat(name)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is not a regular file", name)
	}
	var buf bytes.Buffer
	if info.Size() <= int64(max) {
		file, err := root.Open(name)
		if err != nil {
			return nil, nil, err
		}
		defer file.Close()
		buf.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := buf.ReadFrom(io.LimitReader(file, int64(max)+1)); err != nil {
			return nil, nil, err
		}
	}
	if info.Size() > int64(max) || buf.Len() > max {
		return nil, nil, fmt.Errorf("%s: %w", name, &limit.Error{Name: "document size", Max: max})
	}
	return buf.Bytes(), info, nil
}

// Replace makes data the content of the file, if that is still old, and
// otherwise fails with [ErrChanged]. A reader, or a crash, finds the old content
// or the new, never a part. Permissions, the owner and links to the file stay.
func (f File) Replace(old, data []byte) error {
	return f.with(func(root *os.Root, name string) error {
		info, err := root.Stat(name)
		if err != nil {
			return err
		}
		if info.Mode().Perm()&0o222 == 0 {
			return fmt.Errorf("%s is read-only: %w", name, fs.ErrPermission)
		}
		// Opening for writing asks the system whether this user may, which
		// renaming over the file would not.
		target, err := root.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer hold(target)()
		dir, _ := filepath.Split(name)
		temp := dir + ".stet-" + rand.Text() + ".tmp"
		defer root.Remove(temp)
		if err := create(root, temp, data, info); err != nil {
			return err
		}
		now, _, err := read(root, name, len(old))
		if errors.Is(err, limit.ErrExceeded) || err == nil && !bytes.Equal(now, old) {
			return ErrChanged
		}
		if err != nil {
			return err
		}
		return root.Rename(temp, name)
	})
}

// create writes a new file with the permissions and owner of like.
func create(root *os.Root, name string, data []byte, like fs.FileInfo) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	keepOwner(file, like)
	return errors.Join(err, file.Chmod(like.Mode()), file.Sync(), file.Close())
}
