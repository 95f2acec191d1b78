package gitignore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// A repository is a work tree, with what its .git folder and the user's settings say.
type repository struct {
	dir          string
	excludeFiles []string // a later one overrides an earlier
	foldCase     bool
	tracked      func() []string // sorted
}

// openRepository returns the repository whose work tree is dir, or nil.
func (c *Cache) openRepository(dir string) *repository {
	gitDir := filepath.Join(dir, ".git")
	if _, err := os.Lstat(gitDir); err != nil {
		return nil
	}
	if target, ok := strings.CutPrefix(readText(gitDir), "gitdir:"); ok { // a submodule, or a second work tree
		gitDir = absolute(dir, strings.TrimSpace(target))
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return nil
	}
	common := absolute(gitDir, strings.TrimSpace(readText(filepath.Join(gitDir, "commondir"))))

	home, _ := os.UserHomeDir()
	userDir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	userFiles := []string{filepath.Join(userDir, "config"), filepath.Join(home, ".gitconfig")}
	if file := os.Getenv("GIT_CONFIG_GLOBAL"); file != "" {
		userFiles = []string{file}
	}
	core := readSettings(append(userFiles, filepath.Join(common, "config"))).Section("core")
	excludes := cmp.Or(core.Option("excludesFile"), filepath.Join(userDir, "ignore"))
	if rest, ok := strings.CutPrefix(excludes, "~/"); ok {
		excludes = filepath.Join(home, rest)
	}
	return &repository{
		dir:          dir,
		excludeFiles: []string{absolute(dir, excludes), filepath.Join(common, "info", "exclude"), filepath.Join(dir, ".gitignore")},
		foldCase:     core.Option("ignoreCase") == "true",
		tracked:      sync.OnceValue(func() []string { return c.tracked(filepath.Join(gitDir, "index")) }),
	}
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func readSettings(files []string) *config.Config {
	settings := config.New()
	for _, file := range files {
		_ = config.NewDecoder(strings.NewReader(readText(file))).Decode(settings) // what came before an error counts
	}
	return settings
}

// top returns the level of the work tree itself.
func (r *repository) top() *level {
	l := &level{dir: r.dir, repo: r}
	for _, file := range r.excludeFiles {
		l.patterns = append(l.patterns, readPatterns(file, "")...)
	}
	return l
}

// tracks reports whether the index has name, or something below it.
func (r *repository) tracks(name string) bool {
	names := r.tracked()
	if _, found := slices.BinarySearch(names, name); found {
		return true
	}
	i, _ := slices.BinarySearch(names, name+"/")
	return i < len(names) && strings.HasPrefix(names[i], name+"/")
}
