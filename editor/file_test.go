package editor_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

const terms = "Pay within 30 days.\r\n\r\nAsk the __desk__."

func tempFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o640))
	return path
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q, %v; want %q", got, err, want)
	}
}

func TestSaveKeepsLinkAndMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and modes are Unix's")
	}
	path := tempFile(t, "terms.txt", terms)
	link := filepath.Join(filepath.Dir(path), "LINK.MD")
	must(t, os.Symlink("terms.txt", link))
	root, err := os.OpenRoot(filepath.Dir(path))
	must(t, err)
	defer root.Close()
	for _, open := range []func() (*editor.Editor, error){
		func() (*editor.Editor, error) { return editor.Open(link) },
		func() (*editor.Editor, error) { return editor.OpenRoot(root, "LINK.MD", editor.Options{}) },
	} {
		e, err := open()
		must(t, err)
		must(t, errors.Join(edit(e, replace("desk", "clerk")), e.Save()))
		wantFile(t, path, "Pay within 30 days.\r\n\r\nAsk the __clerk__.")
		must(t, errors.Join(e.Undo(), e.Save()))
		wantFile(t, path, terms)
	}
	info, err := os.Stat(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if info.Mode() != 0o640 || len(entries) != 2 || entries[0].Type() != fs.ModeSymlink {
		t.Errorf("the mode is %v, and the folder holds %v", info.Mode(), entries)
	}
}

func TestSaveNeverOverwrites(t *testing.T) {
	path := tempFile(t, "terms.md", terms)
	e, err := editor.Open(path)
	must(t, err)
	must(t, edit(e, replace("30", "60")))

	theirs := "Pay within 45 days.\r\n\r\nAsk the __desk__."
	must(t, os.WriteFile(path, []byte(theirs), 0o640))
	wantError(t, e.Save(), editor.ErrConflict)
	wantFile(t, path, theirs)
	if !e.Unsaved() || len(e.Find("60")) != 1 {
		t.Error("the unsaved edit is lost")
	}

	must(t, os.WriteFile(path, []byte("Pay within 30 days.\r\n\r\nAsk us."), 0o640))
	must(t, e.Save())
	wantFile(t, path, "Pay within 60 days.\r\n\r\nAsk us.")

	must(t, errors.Join(edit(e, replace("60", "90")), os.Remove(path)))
	wantError(t, e.Save(), fs.ErrNotExist)
}

func TestAutoSaveFailsWhole(t *testing.T) {
	path := tempFile(t, "a.html", "<p>one</p>")
	e, err := editor.OpenFile(path, editor.Options{AutoSave: true})
	must(t, err)
	must(t, edit(e, replace("one", "two")))
	wantFile(t, path, "<p>two</p>")

	h := e.Find("two")[0].Handle
	must(t, os.WriteFile(path, []byte("<p>two too</p>"), 0o640))
	must(t, e.Replace(h, sanitize.Text("three")))
	wantFile(t, path, "<p>three too</p>")

	must(t, os.Chmod(path, 0o440))
	wantError(t, edit(e, replace("three", "four")), fs.ErrPermission)
	wantHTML(t, e, "<p>three too</p>")
}

func TestWritersInOtherParagraphsAreNeverRefused(t *testing.T) {
	const writes = 30
	path := tempFile(t, "a.md", "a0\n\nb0\n\nc0\n")
	var writers sync.WaitGroup
	for _, name := range []string{"a", "b", "c"} {
		e, err := editor.OpenFile(path, editor.Options{AutoSave: true})
		must(t, err)
		writers.Go(func() {
			for i := range writes {
				if err := edit(e, replace(fmt.Sprint(name, i), fmt.Sprint(name, i+1))); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	writers.Wait()
	wantFile(t, path, "a30\n\nb30\n\nc30\n")
}

func TestAuthorsEditMergesWithTheDisk(t *testing.T) {
	path := tempFile(t, "a.md", "one\n\ntwo\n")
	e, err := editor.OpenFile(path, editor.Options{AutoSave: true})
	must(t, err)
	must(t, edit(e, replace("two", "2")))
	must(t, os.WriteFile(path, []byte("zero\n\none\n\n2\n"), 0o640))
	must(t, e.Undo())
	wantFile(t, path, "zero\n\none\n\ntwo\n")

	must(t, os.WriteFile(path, []byte("one\n\ndos\n"), 0o640))
	wantError(t, e.Redo(), editor.ErrConflict)
	wantFile(t, path, "one\n\ndos\n")

	e.SetSource("1\n\ntwo\n")
	must(t, errors.Join(e.Reload(), e.CloseSource()))
	wantFile(t, path, "1\n\ndos\n")
}

func TestOpenRefuses(t *testing.T) {
	_, err := editor.Open(tempFile(t, "a.txt", "x"))
	wantError(t, err, editor.ErrFileType)
	_, err = editor.Open(filepath.Join(t.TempDir(), "none.md"))
	wantError(t, err, fs.ErrNotExist)
	_, err = editor.OpenFile(tempFile(t, "a.md", terms), editor.Options{Limits: limit.Limits{DocumentBytes: 10}})
	wantError(t, err, limit.ErrExceeded)
	wantError(t, newEditor(t, "", editor.Options{}).Save(), editor.ErrNoFile)
}

func TestHistoryKeepsNoOldSources(t *testing.T) {
	heap := func() int {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	source := "<p>v0</p><!--" + strings.Repeat("x", 100_000) + "-->"
	e, err := editor.OpenBytes("a.html", []byte(source), editor.Options{})
	must(t, err)
	before := heap()
	for i := range 100 {
		must(t, edit(e, replace(fmt.Sprint("v", i), fmt.Sprint("v", i+1))))
	}
	if grown := heap() - before; grown > 20*len(source) {
		t.Errorf("100 writes keep %d times the file's size", grown/len(source))
	}
	if must(t, e.Undo()); string(e.Bytes()) != source {
		t.Error("undo does not give the bytes back")
	}
}
