package folder

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/editor"
)

// A mount is one of the given paths. It keeps nothing open, so it stands for
// whichever folder is at that path now.
type mount struct {
	given string // as an absolute path
	dir   string // the folder, or the file's folder; it may have links
	only  string // the file's name in dir, or "" for all of dir
	name  string // the file's id, or what the folder's ids start with
	// named has the other given paths that lie in dir. They are offered even if git ignores them.
	named []string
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

// mountAll returns the mounts of paths, less those that another of them covers.
func mountAll(paths []string) ([]*mount, error) {
	var all, mounts []*mount
	for _, given := range paths {
		m, err := newMount(given)
		if err != nil {
			return nil, err
		}
		all = append(all, m)
		if !slices.ContainsFunc(mounts, func(other *mount) bool { return other.covers(m) }) {
			mounts = append(slices.DeleteFunc(mounts, m.covers), m)
		}
	}
	for _, m := range mounts {
		for _, other := range all {
			if name, ok := m.nameOf(other.target()); ok && name != "." {
				m.named = append(m.named, name)
			}
		}
	}
	nameAll(mounts)
	return mounts, nil
}

func newMount(given string) (*mount, error) {
	info, err := os.Stat(given)
	if err != nil {
		return nil, err
	}
	abs, err := filepath.Abs(given)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return &mount{given: abs, dir: abs}, nil
	}
	file := abs
	if link, err := os.Lstat(abs); err == nil && !link.Mode().IsRegular() {
		if file, err = filepath.EvalSymlinks(abs); err != nil {
			return nil, err
		}
	}
	if !info.Mode().IsRegular() || editor.FileFormat(file) == "" {
		return nil, fmt.Errorf("%s: %w", given, editor.ErrFileType)
	}
	return &mount{given: abs, dir: filepath.Dir(file), only: filepath.Base(file)}, nil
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

// realDir returns where m's folder is now, with links resolved.
func (m *mount) realDir() string {
	dir, err := filepath.EvalSymlinks(m.dir)
	if err != nil {
		return m.dir // it may come back
	}
	return dir
}

// target returns the folder or file that m stands for, with links resolved.
func (m *mount) target() string { return filepath.Join(m.realDir(), m.only) }

func (m *mount) covers(other *mount) bool {
	_, ok := m.nameOf(other.target())
	return ok
}

// nameOf returns the name in m of an absolute path without links, unless that is hidden or outside.
func (m *mount) nameOf(real string) (name string, ok bool) {
	rel, err := filepath.Rel(m.realDir(), real)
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
