package fuzz

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
)

func FuzzFolder(f *testing.F) {
	for i := range 12 {
		f.Add(seedScript(i)[:16])
	}
	for moment := range byte(16) { // a crash, ever later
		f.Add([]byte{0, 0, 0, 0, 4 * moment}) // in a rename in all files
		f.Add([]byte{5, 0, 2 * moment})       // in a move between two
	}
	f.Fuzz(func(t *testing.T, script []byte) { fuzzFolder(t, script) })
}

// A tree is the content of files, by their slash-separated paths.
type tree map[string]string

// replaced returns t with new for old in the files whose path starts with prefix.
func (t tree) replaced(prefix, old, new string) tree {
	next := maps.Clone(t)
	for name, text := range t {
		if strings.HasPrefix(name, prefix) {
			next[name] = strings.ReplaceAll(text, old, new)
		}
	}
	return next
}

// traveller is a paragraph that is always at the end of one file.
const traveller = "\nMoving  _part_\n"

var firstTree = tree{
	"index.md":   "See [one](a.md) and [two](sub/c.md).\n" + traveller,
	"a.md":       "Acme  and *Acme*.\n\nNote first\n",
	"sub/b.html": "<P>Buy Acme</P>\n<p>Note second",
	"sub/c.md":   "\uFEFF# Acme\r\n\r\nNote third\r\n",
}

// A site is a served folder, with a model of it: the trees that it has been.
type site struct {
	testing.TB
	*choices
	dir    string
	folder *folder.Folder
	desk   *review.Desk
	tools  *tools.Set

	trees  []tree // the last is the present one
	names  int    // how many have been made up
	locked string // the file that the gate lets nobody write, or ""

	// A run that a crash has cut off is in doubt if a person saves before its log is next
	// read. It may then be listed, but reverting it must change nothing.
	cutOff, inDoubt int
}

// fuzzFolder makes transactions, disturbs each at some moment, and reverts them all.
func fuzzFolder(t testing.TB, script []byte) {
	s := &site{TB: t, choices: decode(script), dir: t.TempDir(), trees: []tree{firstTree}}
	s.restart(firstTree)
	defer func() { s.folder.Close() }()
	for i := 0; i < 4 && s.more(); i++ {
		s.transact()
	}
	for try := 0; len(s.trees) > 1; try++ {
		if try > len(script)+4 {
			t.Fatal("reverting does not get back to the first files")
		}
		s.revert()
	}
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// restart serves the folder anew, with just the given files in it.
func (s *site) restart(files tree) {
	if s.folder != nil {
		s.folder.Close()
	}
	s.check(os.RemoveAll(s.dir))
	for name, text := range files {
		s.check(os.MkdirAll(filepath.Join(s.dir, path.Dir(name)), 0o700))
		s.check(os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
	}
	var err error
	s.folder, err = folder.Open([]string{s.dir}, folder.Options{Editor: editor.Options{AutoSave: true}})
	s.check(err)
	s.desk = review.New(review.Folder(s.dir), review.Options{})
	s.tools = tools.New(tools.Options{Library: s.folder, Review: s.desk, Allow: func(r tools.Request) bool {
		return r.ReadOnly || s.locked == "" || r.Editor != s.locked
	}})
}

// onDisk returns all files as they are at one instant, though others may be changing them.
func (s *site) onDisk() tree {
	var last tree
	for {
		files := tree{}
		fs.WalkDir(os.DirFS(s.dir), ".", func(name string, _ fs.DirEntry, _ error) error {
			if data, err := os.ReadFile(filepath.Join(s.dir, name)); err == nil {
				files[name] = string(data)
			}
			return nil
		})
		if maps.Equal(files, last) {
			return files
		}
		last = files
	}
}

// documents returns all files but the run log, so that what a transaction leaves behind shows.
func (s *site) documents() tree {
	files := s.onDisk()
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, review.FolderName+"/") })
	return files
}

// call picks a call, and returns what it makes of the present tree, or nil if it must fail.
func (s *site) call() (tool string, args object, want tree) {
	now := s.trees[len(s.trees)-1]
	s.names, s.locked = s.names+1, ""
	switch s.below(8) {
	case 5:
		args, want = s.moveTraveller(now)
		return "edit", args, want
	case 0, 1, 4:
		under, name := pick(s.choices, ".", "sub"), fmt.Sprint("Acme", s.names)
		want = now.replaced(strings.TrimPrefix(under, "."), "Acme", name)
		if s.oneIn(6) {
			s.locked, want = "sub/b.html", nil
		}
		return "edit", object{"under": under, "ops": []object{{"op": "replace", "text": "Acme", "all": true, "plain": name}}}, want
	case 2, 6:
		id, text := s.place(), fmt.Sprintf("Page %d of _Acme_\n", s.names)
		if _, taken := now[id]; !taken {
			want = maps.Clone(now)
			want[id] = text
		}
		return "create_file", object{"id": id, "markdown": text}, want
	}
	movable := slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(name string) bool { return name == "index.md" || name == "sub/b.html" })
	from, to, mend := pick(s.choices, movable...), s.place(), s.oneIn(2)
	if _, taken := now[to]; !taken {
		want = maps.Clone(now)
		if mend {
			want = now.replaced("", "("+from+")", "("+to+")")
		}
		delete(want, from)
		want[to] = now[from]
	}
	return "move_file", object{"id": from, "to": to, "update_links": mend}, want
}

// moveTraveller returns an edit that moves that paragraph to the end of another file, and the tree after it.
func (s *site) moveTraveller(now tree) (args object, want tree) {
	var from string
	var others []string
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if strings.HasSuffix(now[name], traveller) {
			from = name
		} else if path.Ext(name) == ".md" && !strings.Contains(now[name], "\r") {
			others = append(others, name)
		}
	}
	to := pick(s.choices, others...)
	want = now.replaced(from, traveller, "")
	want[to] += traveller
	op := object{"op": "move", "text": "Moving part", "scope": "block", "to": object{"id": to, "position": "after"}}
	return object{"id": from, "ops": []object{op}}, want
}

func (s *site) place() string { return pick(s.choices, "a.md", "sub/c.md", "d.md", "new/deep/e.md") }

// transact makes a call, after which the files must be all new or all old.
func (s *site) transact() {
	tool, args, want := s.call()
	data, err := json.Marshal(args)
	s.check(err)
	s.trees = append(s.trees, want) // where a person's save reaches it
	var reply tools.Reply
	event := s.disturb(args["under"] != nil, func(ctx context.Context) { reply = s.tools.Call(ctx, "openleaf_"+tool, data) })
	s.Logf("%s %s, with %q: %s", tool, data, event, reply)

	got, last := s.documents(), len(s.trees)-1
	none, all := maps.Equal(got, s.trees[last-1]), maps.Equal(got, s.trees[last])
	switch ok := reply.Error == ""; {
	case !none && !all:
		s.Fatalf("the files are\n%q, neither\n%q nor\n%q", got, s.trees[last-1], s.trees[last])
	case event != "crash" && ok != all:
		s.Fatalf("the answer does not tell what became of the files: %q", got)
	case event != "cancel" && want != nil && !ok:
		s.Fatal("the call should have worked")
	case none:
		s.trees = s.trees[:last]
		if event == "crash" {
			s.cutOff++
		}
	}
}

// revert takes back the latest run that is not yet reverted, which must give an earlier tree.
func (s *site) revert() {
	runs, err := s.folder.Runs(s.Context(), s.desk)
	s.check(err)
	i := slices.IndexFunc(runs, func(r folder.Run) bool { return !r.Reverted })
	if i < 0 {
		s.Fatalf("no run is left to revert, and the files are %q", s.documents())
	}
	event := s.disturb(false, func(ctx context.Context) { _, err = s.folder.Revert(ctx, s.desk, runs[i], folder.RevertOptions{}) })
	s.Logf("revert run %d, with %q: %v", runs[i].ID, event, err)

	got, last := s.documents(), len(s.trees)-1
	none, all := maps.Equal(got, s.trees[last]), maps.Equal(got, s.trees[last-1])
	switch {
	case !none && !all:
		s.Fatalf("the files are\n%q, neither\n%q nor\n%q", got, s.trees[last], s.trees[last-1])
	case none && err == nil && event != "crash" && s.inDoubt > 0:
		s.inDoubt--
	case event != "crash" && (err == nil) != all:
		s.Fatalf("the answer does not tell what became of the files: %q", got)
	case event != "cancel" && err != nil:
		s.Fatal("the revert should have worked")
	case all:
		s.trees = s.trees[:last]
		if event == "crash" {
			s.finishRevert(runs[i].ID)
		}
	}
}

// finishRevert reverts a run again if a crash came before the log knew that it was. No file may change.
func (s *site) finishRevert(id int) {
	runs, err := s.folder.Runs(s.Context(), s.desk)
	s.check(err)
	for _, run := range runs {
		if run.ID == id && !run.Reverted {
			changes, err := s.folder.Revert(s.Context(), s.desk, run, folder.RevertOptions{})
			if err != nil || len(changes) > 0 {
				s.Fatalf("reverting run %d again made %d changes: %v", id, len(changes), err)
			}
		}
	}
}

// disturb runs work, has something happen in the middle of it, and returns what that was.
//
// For a crash, it notes what is on disk at that moment. Once work has ended, it starts
// a new server on just those files.
func (s *site) disturb(personMaySave bool, work func(context.Context)) (event string) {
	if !s.more() {
		work(s.Context())
		return ""
	}
	ctx, cancel := context.WithCancel(s.Context())
	defer cancel()
	planned := pick(s.choices, "crash", "crash", "cancel", "save")
	var left tree
	work(&tripwire{Context: ctx, left: s.below(96), trip: func() {
		switch event = planned; {
		case event == "crash":
			left = s.onDisk()
		case event == "cancel":
			cancel()
		case personMaySave:
			s.personSaves(pick(s.choices, "first", "second", "third"))
		}
	}})
	if left != nil {
		s.restart(left)
	}
	return event
}

// personSaves changes a note, by renaming a new file over the one that has it. It holds
// the file's lock meanwhile, since it would otherwise overwrite a write that it has not read.
func (s *site) personSaves(note string) {
	for name, text := range s.trees[len(s.trees)-2] {
		if !strings.Contains(text, note) {
			continue
		}
		name, temp := filepath.Join(s.dir, name), filepath.Join(s.dir, ".swap")
		held, err := safefile.At(name).Lock()
		if err != nil {
			return
		}
		defer held.Unlock()
		data, _ := os.ReadFile(name) // a failure here shows in the files
		os.WriteFile(temp, []byte(strings.Replace(string(data), note, "Mine", 1)), 0o600)
		os.Rename(temp, name)
	}
	for i, t := range s.trees {
		s.trees[i] = t.replaced("", note, "Mine")
	}
	s.cutOff, s.inDoubt = 0, s.inDoubt+s.cutOff
}

// A tripwire is a context that calls trip when it has been consulted a number of times.
// Work consults its context between its steps, so that reaches each of them with no
// hook in the engine. Other goroutines that consult it wait for trip to return.
type tripwire struct {
	context.Context
	mu   sync.Mutex
	left int
	trip func()
}

func (w *tripwire) touch() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.left == 0 {
		w.trip()
	}
	w.left--
}

func (w *tripwire) Err() error {
	w.touch()
	return w.Context.Err()
}

func (w *tripwire) Value(key any) any {
	w.touch()
	return w.Context.Value(key)
}
