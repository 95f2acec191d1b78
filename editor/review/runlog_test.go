package review_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
)

// logged opens the file at path as a new process would, with the store beside it.
func logged(t *testing.T, path string, opts review.Options) *review.Document {
	t.Helper()
	e := must(editor.OpenFile(path, editor.Options{AutoSave: true}))(t)
	return review.New(review.Folder(filepath.Dir(path)), opts).Open(filepath.Base(path), e)
}

func logFile(t *testing.T, dir string) string {
	return must(filepath.Glob(filepath.Join(dir, ".stet", "local", ".git", "*.log.jsonl")))(t)[0]
}

func storeSize(t *testing.T, dir string) (size int) {
	check(t, filepath.Walk(filepath.Join(dir, ".stet"), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += int(info.Size())
		}
		return err
	}))
	return size
}

// noise returns a paragraph that does not compress well.
func noise(random *rand.Rand, words int) string {
	var list []string
	for range words {
		list = append(list, fmt.Sprintf("%x", random.Uint32()))
	}
	return strings.Join(list, " ")
}

// Each fixture has the same three runs: the second is sealed, and the third reverted.
// Never make one anew: add another for a new format.
func TestStoredRunsOpen(t *testing.T) {
	for _, name := range []string{"format1-runs", "format2-runs"} {
		t.Run(name, func(t *testing.T) {
			from, dir := filepath.Join("testdata", name), t.TempDir()
			ownConfig(t)
			check(t, os.CopyFS(must(os.UserConfigDir())(t), os.DirFS(filepath.Join(from, "config"))))
			into := filepath.Join(dir, ".stet")
			if name != "format1-runs" {
				into = filepath.Join(into, "local", ".git")
			}
			check(t, os.CopyFS(into, os.DirFS(filepath.Join(from, "stet"))))
			path := filepath.Join(dir, "page.html")
			check(t, os.WriteFile(path, must(os.ReadFile(filepath.Join(from, "page.html")))(t), 0o666))

			d := logged(t, path, review.Options{})
			wantErr(t, d.Revert(3), review.ErrReverted)
			must(d.Editor().Edit(replace(text("Write"), "Talk")))(t)
			if ids := must(review.Folder(dir).Documents())(t); fmt.Sprint(ids) != "[page.html]" {
				t.Errorf("the store has %q", ids)
			}
			for _, run := range []int{2, 4, 1} {
				check(t, logged(t, path, review.Options{}).Revert(run))
			}
			d = logged(t, path, review.Options{})
			wantContent(t, d.Editor(), "<html><body>\r\n<P>Pay within 30 days.</P>\r\n<p onclick=\"go()\">Old offer.</p>\r\n<p>Write to Acme.</p>\r\n<p>Goodbye.</p>\r\n</body></html>\r\n")
			var got []string
			for _, r := range must(d.Runs())(t) {
				got = append(got, fmt.Sprint(r.ID, r.Reverted))
			}
			if fmt.Sprint(got) != "[4 true 3 true 2 true 1 true]" {
				t.Errorf("the runs are %q", got)
			}
			if left := must(filepath.Glob(filepath.Join(dir, ".stet", "*.json")))(t); left != nil {
				t.Errorf("git could add %q", left)
			}
		})
	}
}

func TestAgentsThatTakeTurnsKeepTheirRuns(t *testing.T) {
	const turns = 60
	source := noise(rand.New(rand.NewPCG(1, 2)), 2000) + "\n"
	for i := range turns {
		source += fmt.Sprintf("\nold%d.\n", i)
	}
	_, path := onDisk(t, source)
	agents := []*review.Document{logged(t, path, review.Options{}), logged(t, path, review.Options{})}
	for i := range turns {
		e := agents[i%2].Editor()
		check(t, e.Reload())
		must(e.Edit(replace(text(fmt.Sprintf("old%d.", i)), "new.")))(t)
	}
	if runs, size := len(must(agents[0].Runs())(t)), storeSize(t, filepath.Dir(path)); runs != turns || size > 2*len(source) {
		t.Errorf("the log has %d of %d runs, in %d bytes for a file of %d", runs, turns, size, len(source))
	}
	check(t, agents[0].Revert(1))
	if got := content(agents[0].Editor()); !strings.Contains(got, "\nold0.\n\nnew.\n") {
		t.Errorf("the first run is still in %q", got[len(got)-400:])
	}
}

func TestLogIsBoundedByBytes(t *testing.T) {
	const bound, rounds = 16 << 10, 100
	random := rand.New(rand.NewPCG(1, 2))
	_, path := onDisk(t, "Start.\n\nEnd.\n")
	d := logged(t, path, review.Options{RunBytes: bound})
	var added []string
	for range rounds {
		added = append(added, noise(random, 30))
		must(d.Editor().Edit(insertAfter(block("Start"), "<p>"+added[len(added)-1]+"</p>")))(t)
		if size := storeSize(t, filepath.Dir(path)); size > bound {
			t.Fatalf("the store takes %d bytes", size)
		}
		typeOver(t, d.Editor(), added[len(added)-1]+"\n\n", "")
	}
	runs := must(d.Runs())(t)
	if len(runs) < 5 || runs[0].ID != rounds {
		t.Fatalf("the log has %+v", runs)
	}
	for _, r := range runs {
		if got := must(d.RunDiff(r.ID))(t).Words(false); !strings.Contains(got, added[r.ID-1]) {
			t.Errorf("run %d did %q", r.ID, got)
		}
	}
	wantErr(t, d.Revert(1), review.ErrNotFound)
}

// A crash can come before a write reaches the file, or after, and can cut the log anywhere.
func TestRevertAfterACrash(t *testing.T) {
	const source, first, second = "a\n\nb\n\nend\n", "1\n\nb\n\nend\n", "1\n\n2\n\nend\n"
	for _, test := range []struct {
		name, file string
		cut        int // bytes that are missing from the log, before the last verdict
		writes     int
	}{
		{"in the log's line", first, 20, 1},
		{"before the file", first, 0, 1},
		{"after the file", second, 0, 2},
	} {
		for _, end := range []string{"end", "fin"} { // the person may have typed since
			t.Run(test.name+"/"+end, func(t *testing.T) {
				_, path := onDisk(t, source)
				e := logged(t, path, review.Options{}).Editor()
				must(e.Edit(replace(text("a"), "1")))(t)
				must(e.Edit(replace(text("b"), "2")))(t)
				log := logFile(t, filepath.Dir(path))
				verdict := bytes.LastIndex(must(os.ReadFile(log))(t), []byte(`{"landed"`))
				check(t, os.Truncate(log, int64(verdict-test.cut)))
				check(t, os.WriteFile(path, []byte(strings.Replace(test.file, "end", end, 1)), 0o666))

				d := logged(t, path, review.Options{})
				for _, reverted := range []bool{false, true} {
					if reverted {
						check(t, d.Revert(1))
					}
					if runs := must(d.Runs())(t); len(runs) != 1 || runs[0].Writes != test.writes || runs[0].Reverted != reverted {
						t.Errorf("the runs are %+v", runs)
					}
				}
				wantContent(t, d.Editor(), strings.Replace(source, "end", end, 1))
			})
		}
	}
}

func TestWriteThatIsNotMadeIsNotLogged(t *testing.T) {
	_, path := onDisk(t, "a b c\n")
	d := logged(t, path, review.Options{})
	must(d.Editor().Edit(replace(text("a"), "1")))(t)
	ctx, cancel := context.WithCancel(t.Context())
	req := request(replace(text("b"), "2"))
	req.Context, req.Check = ctx, func(editor.Result) error { cancel(); return nil }
	_, err := d.Editor().Write(req)
	wantErr(t, err, context.Canceled)
	must(d.Editor().Edit(replace(text("c"), "3")))(t)
	if got := must(d.RunDiff(1))(t).Words(false); got != "@@ block 1\n  [-a-]{+1+} b [-c-]{+3+}\n" {
		t.Errorf("run 1 did %q", got)
	}
}

func TestWriteThatCannotBeLoggedIsRefused(t *testing.T) {
	const header = `{"format":2,"document":"a.md"}` + "\n"
	for data, want := range map[string]error{
		"":                                   review.ErrDamaged,
		`{"format":2,"document":"b"}` + "\n": review.ErrDamaged,
		header + "?\n":                       review.ErrDamaged,
		header + `{"run":1}` + "\n":          review.ErrDamaged,
		header + `{"base":"eA=="}` + "\n":    review.ErrDamaged,
		`{"format":3}` + "\n":                review.ErrNewer,
	} {
		_, path := onDisk(t, "a b\n")
		e := logged(t, path, review.Options{}).Editor()
		must(e.Edit(replace(text("a"), "1")))(t)
		log := logFile(t, filepath.Dir(path))
		check(t, os.WriteFile(log, []byte(data), 0o600))
		_, err := e.Edit(replace(text("b"), "2"))
		wantErr(t, err, want)
		wantErr(t, err, editor.ErrRefused)
		file, left := must(os.ReadFile(path))(t), must(os.ReadFile(log))(t)
		if !strings.Contains(err.Error(), log) || string(file) != "1 b\n" || string(left) != data {
			t.Errorf("after %v, the file is %q and the log %q", err, file, left)
		}
	}
}
