//go:build !wasm

package review

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/stet-engine/stet/internal/safefile"
)

// FolderName is the name of the folder that [Folder] keeps its files in.
const FolderName = ".stet"

// ignored keeps what is not a record out of version control.
const ignored = "*.lock\n*.tmp\n*.runs.json\n*.run-*.json\nrecovery/\n"

// privateDir has the run logs, which hold deleted text. Git cannot add a path that
// has ".git" in it, whatever it is told to ignore. The .gitignore of the folder
// above ignores itself too, so that git stash and git clean leave both alone.
const (
	privateParent = "local"
	privateDir    = privateParent + "/.git"
)

func private(name string) bool {
	return strings.HasSuffix(name, logSuffix) || oldRunFile.MatchString(name) || name == fileName("", jointKind)
}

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
		for _, file := range documentFiles(name) {
			if _, err := os.Lstat(s.files.path(file)); err == nil {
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

// place returns the path in f of the file called name.
func (f folder) place(name string) string {
	if !private(name) {
		return name
	}
	if oldRunFile.MatchString(name) {
		if _, err := os.Lstat(filepath.Join(f.dir, f.name, name)); err == nil { // not yet moved
			return name
		}
	}
	return filepath.Join(privateDir, name)
}

func (f folder) path(name string) string { return filepath.Join(f.dir, f.name, f.place(name)) }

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
		if err := parent.Mkdir(f.name, 0o700); err == nil {
			safefile.SyncDir(parent, ".")
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("%s: %w", f.dir, err)
		}
	}
	if info, err := parent.Lstat(f.name); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a link or a file, not a folder", f.path(""))
	}
	return parent.OpenRoot(f.name)
}

// hideFromGit puts back what keeps git from a .stet folder's private files, if any
// of it is missing, and moves the runs of format 1 there.
func hideFromGit(root *os.Root) error {
	missing := func(name string) bool {
		info, err := root.Lstat(name)
		return err != nil || info.Mode().IsRegular() && info.Size() == 0
	}
	if missing(".gitignore") {
		if err := root.WriteFile(".gitignore", []byte(ignored), 0o600); err != nil {
			return err
		}
	}
	const marker = privateParent + "/.gitignore" // written last
	if !missing(marker) && !missing(privateDir) {
		return nil
	}
	if err := root.MkdirAll(privateDir, 0o700); err != nil {
		return err
	}
	names, _ := fs.Glob(root.FS(), "*.run*.json") // the pattern is valid
	for _, name := range names {
		if !private(name) {
			continue
		}
		if err := root.Rename(name, filepath.Join(privateDir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, dir := range []string{privateDir, privateParent, "."} {
		safefile.SyncDir(root, dir)
	}
	return root.WriteFile(marker, []byte("*\n"), 0o600)
}

// with calls use with the folder and a file's path in it, and names the file in any error.
func (f folder) with(create bool, name string, use func(root *os.Root, path string) error) error {
	root, err := f.open(create)
	if err != nil {
		return err
	}
	defer root.Close()
	if create && f.name != "" {
		if err := hideFromGit(root); err != nil {
			return fmt.Errorf("%s: %w", f.path(""), err)
		}
	}
	if err := use(root, f.place(name)); err != nil {
		return fmt.Errorf("%s: %w", f.path(name), err)
	}
	return nil
}

func (f folder) read(name string) (data []byte, err error) {
	err = f.with(false, name, func(root *os.Root, path string) error {
		data, err = safefile.In(root, path).Read(maxFile)
		return err
	})
	return data, err
}

// createTemp makes the file that is to replace the one at path.
func createTemp(root *os.Root, path string) (*os.File, error) {
	_ = root.Remove(path + tempSuffix) // the caller holds a lock, so one that is there is from a crash
	return root.OpenFile(path+tempSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func (f folder) write(name string, data []byte) error {
	return f.with(true, name, func(root *os.Root, path string) error {
		temp := path + tempSuffix
		file, err := createTemp(root, path)
		if err != nil {
			return err
		}
		defer root.Remove(temp)
		_, err = file.Write(data)
		if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
			return err
		}
		if err := root.Rename(temp, path); err != nil {
			return err
		}
		safefile.SyncDir(root, filepath.Dir(path))
		return nil
	})
}

func (f folder) syncingLater(b *batch) backend { return batchedFolder{f, b} }

// A batchedFolder leaves it to a batch to sync what it writes.
type batchedFolder struct {
	folder
	batch *batch
}

func (f batchedFolder) sync(name string) error {
	f.batch.add(f.path(name), nil)
	return nil
}

func (f batchedFolder) write(name string, data []byte) error {
	err := f.with(true, name, func(root *os.Root, path string) error {
		file, err := createTemp(root, path)
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		return errors.Join(err, file.Close())
	})
	if err == nil {
		f.batch.add(f.path(name), func() error {
			return f.with(false, name, func(root *os.Root, path string) error { return root.Rename(path+tempSuffix, path) })
		})
	}
	return err
}

var errNotRegular = errors.New("not a regular file")

// withFile calls use with a regular file that exists, and its size.
func (f folder) withFile(name string, flag int, use func(file *os.File, size int64) error) error {
	return f.with(false, name, func(root *os.Root, path string) error {
		info, err := root.Lstat(path)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return errNotRegular
		}
		file, err := root.OpenFile(path, flag, 0)
		if err != nil {
			return err
		}
		return errors.Join(use(file, info.Size()), file.Close())
	})
}

func (f folder) readAt(name string, offset, n int) (data []byte, err error) {
	err = f.withFile(name, os.O_RDONLY, func(file *os.File, size int64) error {
		data = make([]byte, min(max(size-int64(offset), 0), int64(n)))
		read, err := file.ReadAt(data, int64(offset))
		data = data[:read]
		if err == io.EOF { // a writer has just taken a line back
			return nil
		}
		return err
	})
	return data, err
}

func (f folder) writeAt(name string, offset int, data []byte) error {
	return f.withFile(name, os.O_WRONLY, func(file *os.File, size int64) error {
		if size < int64(offset) {
			return safefile.ErrChanged
		}
		if size > int64(offset) {
			if err := file.Truncate(int64(offset)); err != nil {
				return err
			}
		}
		_, err := file.WriteAt(data, int64(offset))
		return err
	})
}

func (f folder) sync(name string) error {
	return f.withFile(name, os.O_WRONLY, func(file *os.File, _ int64) error { return file.Sync() })
}

func (f folder) remove(name string) error {
	return f.with(false, name, func(root *os.Root, path string) error { return root.RemoveAll(path) })
}

func (f folder) names() (names []string, err error) {
	err = f.with(false, "", func(root *os.Root, _ string) error {
		for _, dir := range []string{".", privateDir} {
			entries, _ := fs.ReadDir(root.FS(), dir) // the second need not be there
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return names, err
}

func (f folder) tryLock(name string) (func(), error) {
	// flock goes by path, so the file is made and checked through the root.
	lock := flock.New(f.path(name)+".lock", flock.SetFlag(os.O_RDWR))
	err := f.with(true, name, func(root *os.Root, path string) error {
		path += ".lock"
		if file, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			file.Close()
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if info, err := root.Lstat(path); err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("its lock is %w", errNotRegular)
		}
		locked, err := lock.TryLock()
		if err == nil && !locked {
			return safefile.ErrLocked
		}
		return err
	})
	return func() { lock.Close() }, err
}
