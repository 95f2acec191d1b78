package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/editor"
)

// A mount is one of the given paths.
type mount struct {
	given string   // as an absolute path, with its links
	dir   string   // the folder, or the file's folder, with links resolved
	only  string   // the file's name in dir, or "" for all of dir
	name  string   // the file's id, or what the folder's ids start with
	root  *os.Root // of dir
}

// A place is a file by its slash-separated name in a mount's folder.
type place struct {
	mount *mount
	name  string
}

func (p place) id() string {
	if p.mount.only != "" {
		return p.mount.name
	}
	return path.Join(p.mount.name, p.name)
}

func (p place) path() string { return filepath.Join(p.mount.dir, filepath.FromSlash(p.name)) }

// mountAll opens paths, less those that another of them covers.
func mountAll(paths []string) ([]*mount, error) {
	var mounts []*mount
	for _, given := range paths {
		m, err := newMount(given)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(mounts, func(other *mount) bool { return other.covers(m) }) {
			mounts = append(slices.DeleteFunc(mounts, m.covers), m)
		}
	}
	nameAll(mounts)
	for i, m := range mounts {
		var err error
		if m.root, err = os.OpenRoot(m.dir); err != nil {
			return nil, errors.Join(err, unmount(mounts[:i]))
		}
	}
	return mounts, nil
}

func newMount(given string) (*mount, error) {
	info, err := os.Stat(given)
	if err != nil {
		return nil, err
	}
	m := new(mount)
	if m.given, err = filepath.Abs(given); err != nil {
		return nil, err
	}
	if m.dir, err = filepath.EvalSymlinks(m.given); err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if m.dir, m.only = filepath.Dir(m.dir), filepath.Base(m.dir); !info.Mode().IsRegular() || editor.FileFormat(m.only) == "" {
			return nil, fmt.Errorf("%s: %w", given, editor.ErrFileType)
		}
	}
	return m, nil
}

func unmount(mounts []*mount) error {
	var errs []error
	for _, m := range mounts {
		errs = append(errs, m.root.Close())
	}
	return errors.Join(errs...)
}

// nameAll gives the mounts names that keep their ids apart.
func nameAll(mounts []*mount) {
	if len(mounts) == 1 && mounts[0].only == "" {
		return
	}
	names := map[string]bool{}
	for _, m := range mounts {
		m.name = strings.Trim(filepath.Base(m.given), `/\`)
		names[m.name] = true
	}
	if len(names) == len(mounts) && !names[""] {
		return
	}
	split := func(m *mount) []string { return strings.Split(filepath.ToSlash(m.given), "/") }
	common := split(mounts[0])
	for _, m := range mounts {
		for parts := split(m); len(common) >= len(parts) || !slices.Equal(common, parts[:len(common)]); {
			common = common[:len(common)-1]
		}
	}
	for _, m := range mounts {
		m.name = strings.Join(split(m)[len(common):], "/")
	}
}

func (m *mount) covers(other *mount) bool {
	_, ok := m.contains(filepath.Join(other.dir, other.only))
	return ok
}

// contains returns the name in m of an absolute path without links, if m offers it.
func (m *mount) contains(real string) (name string, ok bool) {
	rel, err := filepath.Rel(m.dir, real)
	if err != nil {
		return "", false
	}
	name = filepath.ToSlash(rel)
	if m.only != "" {
		return name, name == m.only
	}
	return name, name == "." || visible(name)
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") }

// visible reports whether name is a plain relative path with nothing hidden on it.
func visible(name string) bool {
	_, err := filepath.Localize(name)
	return err == nil && !slices.ContainsFunc(strings.Split(name, "/"), hidden)
}

// walk yields what is not a folder in m, hidden files too, but nothing in a
// hidden or linked folder.
func (m *mount) walk() iter.Seq2[string, fs.DirEntry] {
	return func(yield func(string, fs.DirEntry) bool) {
		if m.only != "" {
			if info, err := m.root.Lstat(m.only); err == nil {
				yield(m.only, fs.FileInfoToDirEntry(info))
			}
			return
		}
		_ = fs.WalkDir(m.root.FS(), ".", func(name string, d fs.DirEntry, err error) error {
			switch {
			case err != nil || name == "." || !fs.ValidPath(name):
			case d.IsDir() && hidden(d.Name()):
				return fs.SkipDir
			case !d.IsDir() && !yield(name, d):
				return fs.SkipAll
			}
			return nil
		})
	}
}

// resolve returns the file that id leads to, and its size, if that is offered.
// It does not say why not, since that would tell of what lies outside.
func (f *Folder) resolve(id string) (p place, size int, ok bool) {
	for _, m := range f.mounts {
		switch name, under := strings.CutPrefix(id, strings.TrimPrefix(m.name+"/", "/")); {
		case m.only != "" && id == m.name:
			p = place{m, m.only}
		case m.only == "" && under && visible(name) && editor.FileFormat(name) != "":
			p = place{m, name}
		}
	}
	if p.mount == nil {
		return place{}, 0, false
	}
	real, err := filepath.EvalSymlinks(p.path())
	if err != nil {
		return place{}, 0, false
	}
	for _, m := range f.mounts {
		name, ok := m.contains(real)
		if !ok || editor.FileFormat(name) == "" {
			continue
		}
		p = place{m, name}
		if info, err := m.root.Lstat(name); err == nil && info.Mode().IsRegular() && f.spelled(p) {
			return p, int(min(info.Size(), 1<<30)), true
		}
	}
	return place{}, 0, false
}

// spelled reports whether p is spelled exactly as its folders list it. Some file
// systems also answer to another case or a short name, which would give one file
// two editors, or a hidden one a visible name.
func (f *Folder) spelled(p place) bool {
	f.mu.Lock()
	listed := f.listed[p.id()]
	f.mu.Unlock()
	if listed || p.mount.only != "" {
		return true
	}
	for name := p.name; name != "."; name = path.Dir(name) {
		dir, err := p.mount.root.Open(path.Dir(name))
		if err != nil {
			return false
		}
		names, _ := dir.Readdirnames(-1)
		dir.Close()
		if !slices.Contains(names, path.Base(name)) {
			return false
		}
	}
	return true
}
