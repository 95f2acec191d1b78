//go:build !wasm

package review

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/stet-engine/stet/internal/safefile"
)

// FolderName is the name of the folder that [Folder] keeps its files in.
const FolderName = ".stet"

// ignored keeps the run log and recovery files, which hold deleted or unsaved text, out of version control.
const ignored = "*.lock\n*.tmp\n*.runs.json\n*.run-*.json\nrecovery/\n"

// Folder returns the store in dir/.stet. That folder is made when there is first
// something to write. No link leads from it to anywhere else.
func Folder(dir string) *Store { return &Store{folder{dir, FolderName}} }

// Nearest returns the store for the file at path, which must be absolute, and the
// file's id in it. Of the .stet folders above the file, up to the one in top, it
// takes the nearest that knows the file, or else the nearest. If there is none, it
// reports false and takes a new one in top. With no top it looks all the way up,
// and a new one is beside the file.
func Nearest(path, top string) (store *Store, id string, exists bool) {
	in := func(dir string) (*Store, string) {
		name, _ := filepath.Rel(dir, path) // dir is above path
		return Folder(dir), filepath.ToSlash(name)
	}
	store, id = in(cmp.Or(top, filepath.Dir(path)))
	for below, dir := path, filepath.Dir(path); below != top && below != dir; below, dir = dir, filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(dir, FolderName)); err != nil || !info.IsDir() {
			continue
		}
		s, name := in(dir)
		for _, kind := range documentKinds() {
			if _, err := os.Lstat(s.files.path(fileName(name, kind))); err == nil {
				return s, name, true
			}
		}
		if !exists {
			store, id, exists = s, name, true
		}
	}
	return store, id, exists
}

// UserGrants returns the grants in stet/grants.json in the user's configuration
// folder, where no cloned repository can bring its own.
func UserGrants() (*Grants, error) {
	store, err := userStore()
	if err != nil {
		return nil, err
	}
	return NewGrants(store), nil
}

func userStore() (*Store, error) {
	dir, err := os.UserConfigDir()
	return &Store{folder{dir: filepath.Join(dir, "stet")}}, err
}

const keyKind = "key"

// A keyFile holds the user's secret, which seals the records of runs.
type keyFile struct {
	header
	Key string `json:"key"`
}

func (f *keyFile) valid() bool { return f.Key != "" }

func (folder) seal(digest []byte, makeKey bool) []byte {
	var f keyFile
	store, err := userStore()
	if err == nil {
		err = store.load("", keyKind, &f)
	}
	if err == nil && f.Key == "" && makeKey {
		err = store.update("", keyKind, &f, func() error {
			f.Key = cmp.Or(f.Key, rand.Text())
			return nil
		})
	}
	if err != nil || f.Key == "" {
		return nil
	}
	mac := hmac.New(sha256.New, []byte(f.Key))
	mac.Write(digest)
	return mac.Sum(nil)
}

// A folder is the directory called name in dir, which is not trusted; or with no
// name dir itself, which is.
type folder struct {
	dir, name string
}

func (f folder) path(name string) string { return filepath.Join(f.dir, f.name, name) }

func (f folder) open(create bool) (*os.Root, error) {
	if f.name == "" {
		if create {
			if err := os.MkdirAll(f.dir, 0o700); err != nil {
				return nil, err
			}
		}
		return os.OpenRoot(f.dir)
	}
	parent, err := os.OpenRoot(f.dir)
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	if create {
		if err = parent.Mkdir(f.name, 0o700); err == nil {
			err = parent.WriteFile(filepath.Join(f.name, ".gitignore"), []byte(ignored), 0o600)
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	if info, err := parent.Lstat(f.name); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a link or a file, not a folder", f.path(""))
	}
	return parent.OpenRoot(f.name)
}

// with calls use with the folder, and names the file in any error.
func (f folder) with(create bool, name string, use func(*os.Root) error) error {
	root, err := f.open(create)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := use(root); err != nil {
		return fmt.Errorf("%s: %w", f.path(name), err)
	}
	return nil
}

func (f folder) read(name string) (data []byte, err error) {
	err = f.with(false, name, func(root *os.Root) error {
		data, err = safefile.In(root, name).Read(maxFile)
		return err
	})
	return data, err
}

func (f folder) write(name string, data []byte) error {
	return f.with(true, name, func(root *os.Root) error {
		temp := name + ".tmp" // the caller holds a lock, so one that is there is from a crash
		_ = root.Remove(temp)
		file, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		defer root.Remove(temp)
		_, err = file.Write(data)
		if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
			return err
		}
		return root.Rename(temp, name)
	})
}

func (f folder) remove(name string) error {
	return f.with(false, name, func(root *os.Root) error { return root.RemoveAll(name) })
}

func (f folder) names() (names []string, err error) {
	err = f.with(false, "", func(root *os.Root) error {
		names, err = fs.Glob(root.FS(), "*.json")
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return names, err
}

// lockWait is how long an update waits for another process to finish its own.
const lockWait = 30 * time.Second

func (f folder) lock(name string) (func(), error) {
	name += ".lock"
	// flock goes by path, so the file is made and checked through the root.
	lock := flock.New(f.path(name), flock.SetFlag(os.O_RDWR))
	err := f.with(true, name, func(root *os.Root) error {
		if file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			file.Close()
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
			return errors.New("not a regular file")
		}
		ctx, cancel := context.WithTimeout(context.Background(), lockWait)
		defer cancel()
		_, err := lock.TryLockContext(ctx, 2*time.Millisecond)
		return err
	})
	return func() { lock.Close() }, err
}
