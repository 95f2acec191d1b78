package fuzz

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/tools/folder"
)

// FuzzSearchAgain holds a folder that remembers its searches to the files as they are. They
// change in ways that keep their size and their time of writing.
func FuzzSearchAgain(f *testing.F) {
	for n := range 30 {
		f.Add(seedScript(n))
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(200 * 365 * 24 * time.Hour) // so that every file is old enough to be remembered
			searchAmongChanges(t, decode(script))
		})
	})
}

func searchAmongChanges(t *testing.T, c *choices) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, names, words := t.TempDir(), []string{"a.md", "b.md", "c.md"}, []string{"acme", "apex", "zeno"}
	path := func(name string) string { return filepath.Join(dir, name) }
	write := func(name, word string) {
		check(os.WriteFile(path(name), []byte(word+"\n"), 0o666))
		check(os.Chtimes(path(name), time.Unix(1e9, 0), time.Unix(1e9, 0)))
	}
	for i, name := range names {
		write(name, words[i])
	}
	check(os.Symlink("a.md", path("link.md")))
	files, err := folder.Open([]string{dir}, folder.Options{})
	check(err)
	defer files.Close()

	for turn := 0; turn < 30 && c.more(); turn++ {
		name, word := pick(c, names...), pick(c, words...)
		switch c.below(6) {
		case 0:
			write(name, word)
		case 1:
			write(".new", word)
			check(os.Rename(path(".new"), path(name)))
		case 2:
			check(os.Remove(path("link.md")))
			check(os.Symlink(name, path("link.md")))
		default:
			awaitTick(path(".clock"), check)
			ids, err := files.IDs(t.Context())
			check(err)
			ids = ids[c.below(2):] // as for a later page
			got, err := files.Candidates(t.Context(), ids, doc.Query{Text: word}, 0)
			check(err)
			want := slices.DeleteFunc(ids, func(id string) bool {
				data, err := os.ReadFile(path(id))
				check(err)
				return !strings.Contains(string(data), word)
			})
			if !slices.Equal(got, want) {
				t.Fatalf("turn %d: %q may be in %v, and is in %v", turn, word, got, want)
			}
		}
	}
}

// awaitTick returns once the file system's clock has moved on, as it has when a file is really old.
func awaitTick(probe string, check func(error)) {
	now := func() syscall.Timespec {
		var stat syscall.Stat_t
		check(os.WriteFile(probe, []byte("x"), 0o666))
		check(syscall.Stat(probe, &stat))
		return stat.Ctim
	}
	for start := now(); now() == start; {
	}
}
