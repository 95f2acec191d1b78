package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// tree returns the content of each file below dir.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

func wantTree(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, tree(t, dir)); diff != "" {
		t.Errorf("the files differ (-want +got):\n%s", diff)
	}
}

var (
	beforeAll = map[string]string{"x/a.md": "old a\n\nend\n", "x/gone.md": "gone\n", "y/b.md": "old b\n"}
	afterAll  = map[string]string{"x/a.md": "new a\n\nend\n", "x/sub/made.md": "made\n", "y/b.md": "new b\n"}
)

func newTree(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range beforeAll {
		check(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o777))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

// changeAll leads from beforeAll to afterAll, with a journal in each of two folders.
func changeAll(ctx context.Context, dir string, ahead func()) error {
	x, y := filepath.Join(dir, "x"), filepath.Join(dir, "y")
	return ReplaceAll(ctx, []Change{
		{Dir: x, Name: "a.md", Old: []byte(beforeAll["x/a.md"]), New: []byte(afterAll["x/a.md"])},
		{Dir: x, Name: "gone.md", Old: []byte("gone\n"), Remove: true},
		{Dir: x, Name: "sub/made.md", New: []byte("made\n"), Create: true},
		{Dir: y, Name: "b.md", Old: []byte("old b\n"), New: []byte("new b\n")},
	}, func() ([]string, error) { ahead(); return nil, nil })
}

// killedAt runs changeAll in a process that gets SIGKILL just before the commit if
// moment is 0, and otherwise at that moment after it. It reports whether that came.
func killedAt(t *testing.T, dir string, moment int) bool {
	cmd := exec.Command(os.Args[0], "-test.run=^TestKillLeavesAllOrNone$")
	cmd.Env = append(os.Environ(), "KILL_IN="+dir, fmt.Sprint("KILL_AT=", moment))
	return cmd.Run() != nil
}

func TestKillLeavesAllOrNone(t *testing.T) {
	if dir := os.Getenv("KILL_IN"); dir != "" {
		var mu sync.Mutex
		left, _ := strconv.Atoi(os.Getenv("KILL_AT"))
		tick := func() {
			mu.Lock()
			defer mu.Unlock()
			if left--; left < 0 {
				check(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
				select {}
			}
		}
		check(t, changeAll(context.WithValue(t.Context(), beforeSwapKey{}, tick), dir, tick))
		return
	}
	for moment := 0; ; moment++ {
		dir := newTree(t)
		killed := killedAt(t, dir, moment)
		order := []string{"x/sub", "y"}
		check(t, Recover(filepath.Join(dir, order[moment%2])))
		check(t, Recover(filepath.Join(dir, order[1-moment%2])))
		if moment == 0 {
			wantTree(t, dir, beforeAll)
		} else {
			wantTree(t, dir, afterAll)
		}
		if !killed {
			if moment < 5 {
				t.Errorf("there were only %d moments", moment)
			}
			return
		}
	}
}

func TestRecoveryKeepsWhatWasSavedSinceTheCrash(t *testing.T) {
	dir := newTree(t)
	killedAt(t, dir, 1)
	check(t, os.WriteFile(filepath.Join(dir, "x/a.md"), []byte("old a\n\nmy end\n"), 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "x/gone.md"), []byte("mine\n"), 0o666))
	check(t, errors.Join(Recover(filepath.Join(dir, "x")), Recover(filepath.Join(dir, "y"))))
	wantTree(t, dir, map[string]string{"x/a.md": "new a\n\nmy end\n", "x/gone.md": "mine\n", "x/sub/made.md": "made\n", "y/b.md": "new b\n"})
}

func TestSaveBeforeTheCommitStopsAll(t *testing.T) {
	for name, want := range map[string]error{"y/b.md": ErrChanged, "x/sub/made.md": fs.ErrExist} {
		dir := newTree(t)
		err := changeAll(t.Context(), dir, func() { check(t, os.WriteFile(filepath.Join(dir, name), []byte("mine\n"), 0o666)) })
		if got := tree(t, dir); !errors.Is(err, want) || got[name] != "mine\n" || got["x/a.md"] != beforeAll["x/a.md"] {
			t.Errorf("after a save of %s: %v, with %q", name, err, got)
		}
	}
}

func TestJournalCannotReachHiddenFiles(t *testing.T) {
	dir := newTree(t)
	j, err := beginJournal(dir, record{ID: "X", Steps: []*step{{Name: ".git/config", Temp: ".git/.stet-AAAAAAAAAAAAAAAAAAAAAAAAAA.new", Create: true}}})
	check(t, err)
	check(t, j.commit())
	j.close()
	if Recover(dir) == nil {
		t.Error("it was carried out")
	}
}
