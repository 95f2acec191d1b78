// Package gitignore tells which files in a folder git ignores.
//
// It reads git's files and never runs git, which need not be installed, and
// which would run what a repository's configuration names.
package gitignore

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Rules answers for the files below one folder. It reads each of git's files at
// most once, so make a new one for each task. It is not safe for concurrent use.
//
// Outside a repository, the .gitignore files in the folder and below it count all
// the same. If git ignores the folder itself, only those do.
type Rules struct {
	cache  *Cache
	levels map[string]*level // by the name of a folder; "." is the top
}

// A level is what holds in one folder.
type level struct {
	dir      string
	repo     *repository // nil outside one
	prefix   string      // dir below the top of repo, with a final slash unless empty
	patterns []pattern   // a later one overrides an earlier
	excluded bool        // a pattern has matched dir or a folder above it
}

// For returns the rules below dir, an absolute path without links.
func (c *Cache) For(dir string) *Rules {
	top := c.levelInRepository(dir)
	if top == nil || top.ignoresAll() {
		top = &level{dir: dir, patterns: readPatterns(filepath.Join(dir, ".gitignore"), "")}
		if top.ignoresAll() {
			top.patterns = nil
		}
	}
	return &Rules{c, map[string]*level{".": top}}
}

// levelInRepository returns the level of dir, or nil if no repository holds it.
func (c *Cache) levelInRepository(dir string) *level {
	if repo := c.openRepository(dir); repo != nil {
		return repo.top()
	}
	if filepath.Dir(dir) == dir {
		return nil
	}
	parent := c.levelInRepository(filepath.Dir(dir))
	if parent == nil {
		return nil
	}
	return parent.enter(filepath.Base(dir))
}

// enter returns the level of the folder called name in l.
func (l *level) enter(name string) *level {
	next := &level{dir: filepath.Join(l.dir, name), repo: l.repo, prefix: l.prefix + name + "/", excluded: l.excludes(name, true)}
	if !next.excluded {
		next.patterns = slices.Concat(l.patterns, readPatterns(filepath.Join(next.dir, ".gitignore"), next.prefix))
	}
	return next
}

// excludes reports whether the patterns leave out what is called name in l.
func (l *level) excludes(name string, isDir bool) bool {
	if l.excluded {
		return true
	}
	foldCase := l.repo != nil && l.repo.foldCase
	for _, p := range slices.Backward(l.patterns) {
		if p.matches(l.prefix+name, isDir, foldCase) {
			return !p.negated
		}
	}
	return false
}

func (l *level) ignores(name string, isDir bool) bool {
	return l.excludes(name, isDir) && (l.repo == nil || !l.repo.tracks(l.prefix+name))
}

// ignoresAll reports whether l's folder is ignored as a whole: by its name, or by a
// pattern such as "_site/*" from which only hidden files are let off.
func (l *level) ignoresAll() bool {
	const anyName = "\x01"
	if l.excluded || !l.excludes(anyName, false) {
		return l.excluded
	}
	entries, _ := os.ReadDir(l.dir)
	return !slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), ".") && !l.ignores(e.Name(), e.IsDir())
	})
}

// Ignored reports whether git ignores the file with a slash-separated name below
// the folder; or, with isDir, all that is in the folder of that name. A file that
// git tracks is never ignored.
func (r *Rules) Ignored(name string, isDir bool) bool {
	return r.level(path.Dir(name)).ignores(path.Base(name), isDir)
}

func (r *Rules) level(name string) *level {
	if l := r.levels[name]; l != nil {
		return l
	}
	l := r.level(path.Dir(name)).enter(path.Base(name))
	if repo := r.cache.openRepository(l.dir); repo != nil && !r.Ignored(name, true) {
		l = repo.top()
	}
	r.levels[name] = l
	return l
}

// maxFile bounds a file of patterns or settings.
const maxFile = 8 << 20

// readText returns the content of a small regular file, and "" for anything else.
func readText(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFile {
		return ""
	}
	data, _ := os.ReadFile(path) // git, too, passes over what it cannot read
	return strings.TrimPrefix(string(data), "\uFEFF")
}
