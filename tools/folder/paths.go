package folder

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/gitignore"
	"github.com/stet-engine/stet/internal/parallel"
)

// A filter reports whether a file in a mount is left out, or with isDir all of a folder.
type filter func(name string, isDir bool) bool

// ignoredIn returns what git ignores in m now. A path that was given is not ignored,
// and below it count the rules that would if it were given alone.
func (f *Folder) ignoredIn(m *mount) filter {
	if f.opts.NoIgnore || m.only != "" {
		return func(string, bool) bool { return false }
	}
	dir := m.realDir()
	rules := map[string]*gitignore.Rules{}
	ignoredBelow := func(top, name string, isDir bool) bool {
		if rules[top] == nil {
			rules[top] = f.git.For(filepath.Join(dir, filepath.FromSlash(top)))
		}
		return rules[top].Ignored(name, isDir)
	}
	return func(name string, isDir bool) bool {
		for _, top := range m.named {
			if strings.HasPrefix(top+"/", name+"/") {
				return false
			}
			if rest, ok := strings.CutPrefix(name, top+"/"); ok && !ignoredBelow(top, rest, isDir) {
				return false
			}
		}
		return ignoredBelow(".", name, isDir)
	}
}

// walk yields what is not a folder in m, hidden and ignored files too, but nothing
// in a hidden, ignored or linked folder.
func (m *mount) walk(ignored filter) iter.Seq2[string, fs.DirEntry] {
	return func(yield func(string, fs.DirEntry) bool) {
		root, err := os.OpenRoot(m.dir)
		if err != nil {
			return
		}
		defer root.Close()
		if m.only != "" {
			if info, err := root.Lstat(m.only); err == nil {
				yield(m.only, fs.FileInfoToDirEntry(info))
			}
			return
		}
		for dirs := []string{"."}; len(dirs) > 0; { // a level at a time, so that all cores can read
			var below []string
			for i, entries := range readDirs(root, dirs) {
				for _, d := range entries {
					name := path.Join(dirs[i], d.Name())
					switch {
					case !fs.ValidPath(name):
					case !d.IsDir():
						if !yield(name, d) {
							return
						}
					case !hidden(d.Name()) && !ignored(name, true):
						below = append(below, name)
					}
				}
			}
			dirs = below
		}
	}
}

// readDirs returns the entries of each of dirs, as far as they can be read.
func readDirs(root *os.Root, dirs []string) [][]fs.DirEntry {
	entries := make([][]fs.DirEntry, len(dirs))
	_ = parallel.Each(context.Background(), len(dirs), func(i int) error {
		entries[i], _ = fs.ReadDir(root.FS(), dirs[i])
		return nil
	})
	return entries
}

// resolve returns the file that id leads to, and its size, if that is offered.
// It does not say why not, since that would tell of what lies outside.
func (f *Folder) resolve(id string) (p place, size int, ok bool) { return f.resolveIn(nil, id) }

// resolveIn is like resolve, but takes a listing's word that an id is not ignored.
func (f *Folder) resolveIn(listing map[string]bool, id string) (p place, size int, ok bool) {
	asked, ok := f.parse(id)
	if !ok || !listing[id] && f.ignoredIn(asked.mount)(asked.name, false) {
		return place{}, 0, false
	}
	real, err := filepath.EvalSymlinks(asked.path())
	if err != nil {
		return place{}, 0, false
	}
	info, err := os.Lstat(real)
	if err != nil || !info.Mode().IsRegular() || editor.FileFormat(real) == "" {
		return place{}, 0, false
	}
	for _, m := range f.mounts {
		name, ok := m.nameOf(real)
		p = place{m, name}
		if !ok || p != asked && f.ignoredIn(m)(name, false) {
			continue
		}
		if f.spelled(p) {
			return p, int(min(info.Size(), 1<<30)), true
		}
	}
	return place{}, 0, false
}

// parse returns the place that id spells, which need not exist.
func (f *Folder) parse(id string) (place, bool) {
	for _, m := range slices.Backward(f.mounts) {
		name, under := strings.CutPrefix(id, strings.TrimPrefix(m.name+"/", "/"))
		switch {
		case m.only != "" && id == m.name:
			return place{m, m.only}, true
		case m.only == "" && under && visible(name) && editor.FileFormat(name) != "":
			return place{m, name}, true
		}
	}
	return place{}, false
}

// spelled reports whether p is spelled exactly as its folders list it. Some file
// systems also answer to another case or a short name, which would give one file
// two editors, or a hidden one a visible name.
func (f *Folder) spelled(p place) bool {
	if f.lastListing()[p.id()] || p.mount.only != "" {
		return true
	}
	for name := p.name; name != "."; name = path.Dir(name) {
		dir, err := os.Open(place{p.mount, path.Dir(name)}.path())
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

func (f *Folder) lastListing() map[string]bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.listed
}
