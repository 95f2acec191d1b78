package folder_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
)

var autoSave = folder.Options{Editor: editor.Options{AutoSave: true}}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes files in the current folder from pairs of names and texts. A text
// that starts with "-> " makes a link.
func write(t testing.TB, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		check(t, os.MkdirAll(filepath.Dir(pair[0]), 0o777))
		if target, ok := strings.CutPrefix(pair[1], "-> "); !ok {
			check(t, os.WriteFile(pair[0], []byte(pair[1]), 0o666))
		} else if err := os.Symlink(target, pair[0]); err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
	}
}

func wantFile(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s is %q (%v), want %q", name, got, err, want)
	}
}

// served is a folder with its tools.
type served struct {
	*folder.Folder
	t   testing.TB
	set *tools.Set
}

func serve(t testing.TB, opts folder.Options, toolOpts tools.Options, paths ...string) served {
	t.Helper()
	f, err := folder.Open(paths, opts)
	check(t, err)
	t.Cleanup(func() { f.Close() })
	toolOpts.Library, toolOpts.Extra = f, append(f.SaveTools(), f.SearchTool())
	return served{f, t, tools.New(toolOpts)}
}

type args = map[string]any

type reply struct {
	Message, Text, Cursor, Recovery, Conflict string
	Unsaved                                   []string
	Files, Unreadable                         []struct {
		ID, Message string
		Count       int
	}
	Matches []struct{ Handle string }
	size    int
}

// call calls a tool, which must fail with want, or succeed if that is empty.
func (s served) call(want tools.Token, tool string, a args) (r reply) {
	s.t.Helper()
	data, _ := json.Marshal(a)
	got := s.set.Call(s.t.Context(), tools.DefaultPrefix+tool, data)
	if err := json.Unmarshal(got.JSON, &r); err != nil || got.Error != want {
		s.t.Errorf("%s %s answered %s (%v), want the error %q", tool, data, got, err, want)
	}
	r.size = len(got.JSON)
	return r
}

func (s served) replace(id, old, text string) {
	s.t.Helper()
	s.call("", "edit", args{"id": id, "ops": []args{{"op": "replace", "text": old, "html": text}}})
}

func (s served) read(id string) string {
	s.t.Helper()
	return s.call("", "get_document", args{"id": id, "format": "text"}).Text
}

func (s served) wantIDs(want string) {
	s.t.Helper()
	if ids, err := s.IDs(s.t.Context()); err != nil || strings.Join(ids, " ") != want {
		s.t.Errorf("the ids are %q (%v), want %s", ids, err, want)
	}
}

func (s served) wantOpened(want string) {
	s.t.Helper()
	var ids []string
	for _, e := range s.Opened() {
		ids = append(ids, e.ID())
	}
	if strings.Join(ids, " ") != want {
		s.t.Errorf("the open files are %q, want %s", ids, want)
	}
}

func TestIDs(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a/docs/x.md", "ax", "a/docs/sub/Y.HTML", "ay", "a/docs/z.txt", "", "a/docs/.wiki/w.md", "w",
		"b/docs/x.md", "bx", "b/README.md", "readme", "b/.notes.md", "notes", "alias.md", "-> b/README.md")
	for paths, want := range map[string]string{
		"a/docs":                   "sub/Y.HTML=ay x.md=ax",
		"a/docs/sub a/docs a/docs": "sub/Y.HTML=ay x.md=ax",
		"a/docs/x.md":              "x.md=ax",
		"alias.md":                 "alias.md=readme",
		"b/.notes.md":              ".notes.md=notes",
		"b/docs b/README.md":       "README.md=readme docs/x.md=bx",
		"a/docs a/docs/.wiki":      ".wiki/w.md=w docs/sub/Y.HTML=ay docs/x.md=ax",
		"a/docs b/docs":            "a/docs/sub/Y.HTML=ay a/docs/x.md=ax b/docs/x.md=bx",
		"a/docs/x.md b/docs/x.md":  "a/docs/x.md=ax b/docs/x.md=bx",
	} {
		s := serve(t, autoSave, tools.Options{}, strings.Fields(paths)...)
		ids, _ := s.IDs(t.Context())
		s.wantOpened("")
		for i, id := range ids {
			ids[i] += "=" + s.read(id)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s offers %s, want %s", paths, got, want)
		}
	}
	if _, err := folder.Open([]string{"a/docs/z.txt"}, autoSave); !errors.Is(err, editor.ErrFileType) {
		t.Errorf("opening a text file: %v", err)
	}
}

func TestNothingElseIsReachable(t *testing.T) {
	top := t.TempDir()
	t.Chdir(top)
	write(t, "secret.md", "secret", "site/a.md", "a", "site/sub/b.md", "b", "site/.git/c.md", "secret", "site/.d.md", "secret",
		"site/keys.env", "secret", "site/folder.md/e.txt", "", "site-2/f.md", "secret",
		"site/out.md", "-> ../secret.md", "site/abs.md", "-> "+filepath.Join(top, "secret.md"), "site/up", "-> ..",
		"site/git", "-> .git", "site/c.md", "-> .git/c.md", "site/d.md", "-> .d.md", "site/keys.md", "-> keys.env",
		"site/chain.md", "-> c.md", "site/loop.md", "-> loop.md", "site/.alias.md", "-> a.md", "site/f.md", "-> ../site-2/f.md")
	s := serve(t, autoSave, tools.Options{}, "site")
	s.wantIDs("a.md sub/b.md")
	for _, id := range []string{
		"../secret.md", filepath.Join(top, "secret.md"), "/a.md", "./../secret.md", "./.d.md", "sub//b.md", "sub/../a.md", "a.md/", "A.MD", "a.md\x00",
		".git/c.md", ".GIT/c.md", "sub/../.git/c.md", `sub\..\.git\c.md`, ".d.md", "keys.env", "folder.md", "sub", ".",
		"out.md", "abs.md", "up/secret.md", "git/c.md", "c.md", "d.md", "keys.md", "chain.md", "loop.md", ".alias.md", "f.md",
	} {
		s.call(tools.UnknownEditor, "get_document", args{"id": id})
		s.call(tools.UnknownEditor, "discard_edits", args{"file": id})
	}
	if r := s.call("", "search_files", args{"text": "secret"}); len(r.Files)+len(r.Unreadable) > 0 {
		t.Errorf("the search found %+v", r)
	}

	one := serve(t, autoSave, tools.Options{}, "site/a.md")
	one.call(tools.UnknownEditor, "get_document", args{"id": "sub/b.md"})

	// A file that is open already, and then becomes a link.
	s.read("a.md")
	one.read("a.md")
	check(t, os.Remove("site/a.md"))
	write(t, "site/a.md", "-> .d.md")
	s.call(tools.UnknownEditor, "get_document", args{"id": "a.md"})
	one.call(tools.UnknownEditor, "get_document", args{"id": "a.md"})
}

func TestTwoIDsOfOneFileShareEdits(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "real/a.md", "one two three\n", "link.md", "-> real/a.md", "dir", "-> real")
	s := serve(t, folder.Options{}, tools.Options{}, ".")
	s.wantIDs("link.md real/a.md")
	s.replace("link.md", "one", "1")
	s.replace("real/a.md", "two", "2")
	s.replace("dir/a.md", "three", "3")
	s.call("", "save", args{"id": "link.md"})
	wantFile(t, "real/a.md", "1 2 3\n")
	if _, err := os.Readlink("link.md"); err != nil {
		t.Error(err)
	}
	if _, name, _ := s.Locate("link.md"); name != "real/a.md" {
		t.Errorf("link.md is located at %q", name)
	}
	if r := s.call("", "search_files", args{"text": "2"}); len(r.Files) != 1 {
		t.Errorf("the search found %+v, want one file", r.Files)
	}
}

func TestFilesComeChangeAndGo(t *testing.T) {
	t.Chdir(t.TempDir())
	s := serve(t, autoSave, tools.Options{}, ".")
	s.wantIDs("")
	write(t, "new/a.md", "one two\n")
	handle := s.call("", "find_text", args{"id": "new/a.md", "text": "two"}).Matches[0].Handle
	write(t, "new/a.md", "# Title\n\none two\n")
	s.call("", "replace_at", args{"id": "new/a.md", "handle": handle, "html": "2"})
	wantFile(t, "new/a.md", "# Title\n\none 2\n")
	s.wantIDs("new/a.md")
	check(t, os.RemoveAll("new"))
	s.call(tools.UnknownEditor, "get_document", args{"id": "new/a.md"})
	s.wantIDs("")
}

func TestOpenFilesAreBounded(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.md", "a", "b.md", "b", "c.md", "c", "d.md", "d", "big.md", strings.Repeat("x", 200))
	s := serve(t, folder.Options{MaxFiles: 2, MaxBytes: 100}, tools.Options{}, ".")
	s.replace("d.md", "d", "unsaved")
	for _, id := range []string{"a.md", "b.md", "a.md", "c.md"} {
		s.read(id)
	}
	s.wantOpened("a.md c.md d.md")
	s.call("", "search_files", args{"text": "x"})
	s.wantOpened("a.md c.md d.md")
	s.read("big.md")
	s.wantOpened("big.md d.md")
	if got := s.read("d.md"); got != "unsaved" {
		t.Errorf("d.md reads %q", got)
	}
}

func TestConcurrentWritesSurviveEviction(t *testing.T) {
	t.Chdir(t.TempDir())
	const words = "w0 w1 w2 w3 w4 w5\n"
	ids := []string{"a.md", "b.md", "c.md"}
	for _, id := range ids {
		write(t, id, words)
	}
	s := serve(t, folder.Options{MaxFiles: 1, Editor: autoSave.Editor}, tools.Options{}, ".")
	var agents sync.WaitGroup
	for word := range strings.FieldsSeq(words) {
		agents.Go(func() {
			for _, id := range ids {
				s.replace(id, word, strings.ToUpper(word))
				s.call("", "search_files", args{"text": word})
			}
		})
	}
	agents.Wait()
	for _, id := range ids {
		wantFile(t, id, strings.ToUpper(words))
	}
}

func TestSearchPagesThroughEveryPermittedFile(t *testing.T) {
	t.Chdir(t.TempDir())
	var want []string
	for i := range 70 {
		want = append(want, fmt.Sprintf("docs/%02d.md", i))
		write(t, want[i], "It’s *the* needle.\n\nIt's the\nneedle.\n", fmt.Sprintf("docs/%02d-not.md", i), "hay")
	}
	write(t, "docs/30-big.md", strings.Repeat("x", 200), "docs/private.md", "it's the needle", "docs-old/a.md", "it's the needle")
	for _, maxChars := range []int{tools.MinMaxChars, tools.DefaultMaxChars} {
		s := serve(t, folder.Options{Editor: editor.Options{Limits: limit.Limits{DocumentBytes: 100}}},
			tools.Options{MaxChars: maxChars, Allow: func(r tools.Request) bool { return r.Editor != "docs/private.md" }}, ".")
		var got, unreadable []string
		query := args{"text": "it's the needle", "ignore_case": true, "under": "docs"}
		for {
			page := s.call("", "search_files", query)
			for _, f := range page.Files {
				if got = append(got, f.ID); f.Count != 2 {
					t.Errorf("%s has %d matches, want 2", f.ID, f.Count)
				}
			}
			for _, f := range page.Unreadable {
				unreadable = append(unreadable, f.Message)
			}
			if len(page.Files) > 50 || page.size > maxChars+200 {
				t.Errorf("a page has %d files in %d bytes", len(page.Files), page.size)
			}
			if page.Cursor == "" {
				break
			}
			query["cursor"] = page.Cursor
		}
		if !slices.Equal(got, want) || len(unreadable) != 1 || !strings.Contains(unreadable[0], "30-big.md: past the document size limit") {
			t.Errorf("found %q, and could not read %q", got, unreadable)
		}
		query["text"] = "other"
		s.call(tools.InvalidArgument, "search_files", query)
		s.call(tools.InvalidArgument, "search_files", args{"text": "x", "under": "doc"})
		s.call(tools.Refused, "discard_edits", args{"file": "docs/private.md"})
	}
}

func TestSaveKeepsAChangeOnDisk(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.md", "one\n\ntwo\n", "b.md", "b")
	s := serve(t, folder.Options{}, tools.Options{}, ".")
	s.replace("a.md", "one", "1")
	s.replace("b.md", "b", "B")
	write(t, "a.md", "one\n\n2\n")
	if r := s.call("", "save", args{"id": "a.md"}); !slices.Equal(r.Unsaved, []string{"b.md"}) {
		t.Errorf("still unsaved: %q", r.Unsaved)
	}
	wantFile(t, "a.md", "1\n\n2\n")
}

func TestConflictLeavesAWayOn(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "changed.md", "old\n", "removed.md", "old\n")
	s := serve(t, folder.Options{}, tools.Options{}, ".")
	s.replace("changed.md", "old", "mine")
	s.replace("removed.md", "old", "mine")
	write(t, "changed.md", "theirs\n")
	check(t, os.Remove("removed.md"))
	for _, id := range []string{"changed.md", "removed.md"} {
		if r := s.call(tools.Refused, "save", args{"id": id}); !strings.Contains(r.Message, "discard_edits") {
			t.Errorf("the refusal says %q", r.Message)
		}
		if r := s.call("", "get_document", args{"id": id, "format": "text"}); r.Text != "mine" || !strings.Contains(r.Conflict, "discard_edits") {
			t.Errorf("a read gives %+v", r)
		}
		s.call(tools.Refused, "edit", args{"id": id, "ops": []args{{"op": "delete", "text": "mine"}}})
		wantFile(t, s.call("", "discard_edits", args{"file": id}).Recovery, "mine\n")
	}
	s.replace("changed.md", "theirs", "theirs and mine")
	s.call("", "save", args{"id": "changed.md"})
	wantFile(t, "changed.md", "theirs and mine\n")
	s.wantIDs("changed.md")
	if kept := s.Recovered(); len(kept) != 2 {
		t.Errorf("the recovery files are %q", kept)
	}
}

func TestCloseKeepsEditsElsewhereIfItMust(t *testing.T) {
	elsewhere := t.TempDir()
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", elsewhere)
	write(t, "a.md", "old\n", "b.md", "read only\n", ".stet", "a file in the way")
	s := serve(t, folder.Options{}, tools.Options{}, ".")
	s.replace("a.md", "old", "new")
	s.read("b.md")
	kept, err := s.Close()
	if err != nil || len(kept) != 1 || kept[0].ID != "a.md" {
		t.Fatalf("Close() = %v, %v", kept, err)
	}
	wantFile(t, kept[0].Path, "new\n")
	s.call(tools.Refused, "get_document", args{"id": "missing.md"})
}

func TestSweepRemovesOnlyTemporaryFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	temp, own := "sub/.stet-"+strings.Repeat("A", 26)+".tmp", "sub/.stet-mine.tmp"
	for _, path := range []string{".", "sub/a.md"} {
		write(t, "sub/a.md", "a", temp, "a part", own, "mine")
		check(t, os.Chtimes(temp, time.Time{}, time.Now().Add(-time.Hour)))
		serve(t, autoSave, tools.Options{}, path).Sweep(t.Context())
		if _, err := os.Stat(temp); err == nil {
			t.Errorf("serving %s leaves the temporary file", path)
		}
		wantFile(t, own, "mine")
	}
}

func BenchmarkTenThousandFiles(b *testing.B) {
	b.Chdir(b.TempDir())
	for i := range 10000 {
		write(b, fmt.Sprintf("%d/%d.md", i%100, i), strings.Repeat("A paragraph with *some* words in it.\n\n", 25))
	}
	b.Run("start", func(b *testing.B) {
		for b.Loop() {
			f, err := folder.Open([]string{"."}, autoSave)
			check(b, err)
			f.Close()
		}
	})
	for tool, a := range map[string]args{"list_editors": {}, "search_files": {"text": "nowhere"}} {
		b.Run(tool, func(b *testing.B) {
			s := serve(b, autoSave, tools.Options{}, ".")
			for b.Loop() {
				s.call("", tool, a)
			}
		})
	}
}

func TestSavesDoNotPileUp(t *testing.T) {
	const saves, size = 24, 1 << 19
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	for _, writer := range []string{"agent", "person"} {
		t.Chdir(t.TempDir())
		text := "```\n" + strings.Repeat("x", size) + "\n```\n"
		for i := range saves {
			text += fmt.Sprintf("\nkeep %d old%[1]d. here\n", i)
		}
		write(t, "a.md", text)
		s := serve(t, autoSave, tools.Options{}, ".")
		s.read("a.md")
		start := heap()
		var handle string
		for i := range saves {
			if old := fmt.Sprintf("old%d.", i); writer == "agent" {
				s.replace("a.md", old, "new")
			} else {
				found := s.call("", "find_text", args{"id": "a.md", "text": fmt.Sprintf("keep %d %s here", i, old)})
				text, handle = strings.Replace(text, old, "new", 1), cmp.Or(handle, found.Matches[0].Handle)
				write(t, "a.md", text)
			}
		}
		if grown := heap() - start; grown > saves/2*size {
			t.Errorf("%d saves by the %s keep %d copies of the file", saves, writer, grown/size)
		}
		if handle != "" {
			s.call(tools.StaleHandle, "replace_at", args{"id": "a.md", "handle": handle, "html": "x"})
		}
	}
}
