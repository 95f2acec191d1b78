package bench

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/testenv"
)

var runs = flag.Int("runs", 1, "runs of ten edits on each file, in TestFidelity")

// A tally counts how edits ended.
type tally struct {
	exact, respelled, refused, silent int
	guarded                           int // stopped by the editor's rules before any saving; not among the edits
}

func (t tally) edits() int { return t.exact + t.respelled + t.refused + t.silent }

func (t tally) String() string {
	return fmt.Sprintf("%d | %.2f%% | %d | %d | %d | %d", t.edits(), 100*float64(t.exact)/float64(t.edits()), t.respelled, t.refused, t.silent, t.guarded)
}

// tenEdits makes a seeded run of edits on a file, and returns its bytes after each.
func tenEdits(t *testing.T, path string, data []byte, seed uint64, count func(kind string, add func(*tally))) (versions [][]byte) {
	e, err := editor.OpenBytes(path, data, editor.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var kinds []editKind
	for _, k := range editKinds() {
		kinds = append(kinds, slices.Repeat([]editKind{k}, k.weight)...)
	}
	r := rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(filepath.Base(path))))))
	for tries := 0; len(versions) < 10 && tries < 40; tries++ {
		kind, p := kinds[r.IntN(len(kinds))], &picker{Rand: r, e: e, before: e.Bytes()}
		op := kind.plan(p)
		if p.none {
			continue
		}
		result, err := e.Edit(op)
		was, now := middle(p.before, e.Bytes())
		switch {
		case errors.Is(err, doc.ErrUnsavable):
			count(kind.name, func(t *tally) { t.refused++ })
			t.Logf("run %d, %s at %q: %v", seed, kind.name, p.text, err)
		case errors.Is(err, editor.ErrPreserved), errors.Is(err, editor.ErrPosition), errors.Is(err, editor.ErrRefused):
			count(kind.name, func(t *tally) { t.guarded++ })
			continue
		case err != nil:
			t.Fatalf("%s: %v", kind.name, err)
		case result.Respelled:
			count(kind.name, func(t *tally) { t.respelled++ })
			t.Logf("run %d, %s at %q: respelled %.200q as %.200q", seed, kind.name, p.text, was, now)
		case kind.exact(p, was, now):
			count(kind.name, func(t *tally) { t.exact++ })
		default:
			count(kind.name, func(t *tally) { t.silent++ })
			t.Errorf("run %d, %s at %q: %.200q became %.200q", seed, kind.name, p.text, was, now)
		}
		versions = append(versions, e.Bytes())
	}
	saved, err := editor.OpenBytes(path, e.Bytes(), editor.Options{})
	if err != nil || squash(saved.Doc().Content().PlainText()) != squash(e.Doc().Content().PlainText()) {
		t.Errorf("run %d: the saved file does not read as the edited document (%v)", seed, err)
	}
	if e.Undo(); !bytes.Equal(e.Bytes(), data) {
		t.Errorf("run %d: undo does not give the bytes back", seed)
	}
	return versions
}

func corpus(t *testing.T, each func(t *testing.T, path string, data []byte)) {
	t.Run("files", func(t *testing.T) {
		for _, path := range append(testenv.Files(t, "corpus/html/*"), testenv.Files(t, "corpus/markdown/*")...) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				data, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				each(t, path, data)
			})
		}
	})
}

// TestFidelity measures how exactly edits to real files are saved. With -v it
// prints the table in docs/fidelity.md.
func TestFidelity(t *testing.T) {
	testenv.Data(t)
	var mu sync.Mutex
	tallies := map[string]*tally{}
	corpus(t, func(t *testing.T, path string, data []byte) {
		for seed := range uint64(*runs) {
			tenEdits(t, path, data, seed, func(kind string, add func(*tally)) {
				mu.Lock()
				defer mu.Unlock()
				rows := []string{kind, "all " + string(editor.FileFormat(path)), "all"}
				if strings.HasPrefix(kind, "word") {
					rows = append(rows, "all words")
				}
				for _, row := range rows {
					if tallies[row] == nil {
						tallies[row] = new(tally)
					}
					add(tallies[row])
				}
			})
		}
	})
	table := "| Edit | Edits | Exact | Respelled | Refused | Silent | Guarded |\n"
	for _, k := range append(editKinds(), editKind{name: "all words"}, editKind{name: "all html"}, editKind{name: "all markdown"}, editKind{name: "all"}) {
		table += fmt.Sprintf("| %s | %v |\n", k.name, tallies[k.name])
	}
	t.Log("\n" + table)
	if words, all := tallies["all words"], tallies["all"]; words.exact*1000 < words.edits()*999 || all.exact*100 < all.edits()*98 || all.refused*200 > all.edits() {
		t.Error("word edits must be 99.9% exact, and all edits 98% exact and at most 0.5% refused")
	}
}

// The same edits to a file as people save it must give the same bytes, but for that habit.
func TestFidelityOfVariants(t *testing.T) {
	testenv.Data(t)
	const bom = "\uFEFF"
	plain := func(b []byte) string {
		return strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(string(b), bom), "\r\n", "\n"), "\n")
	}
	corpus(t, func(t *testing.T, path string, data []byte) {
		if len(data) > 100<<10 && *runs == 1 {
			t.Skip("large files need -runs 2 or more")
		}
		run := func(text string) [][]byte { return tenEdits(t, path, []byte(text), 0, func(string, func(*tally)) {}) }
		clean := plain(data) + "\n"
		want := run(clean)
		variants := map[string]string{"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "no final newline": plain(data)}
		if !strings.Contains(path, "latin1") {
			variants["a BOM"] = bom + clean
		}
		for name, text := range variants {
			got := run(text)
			if !slices.EqualFunc(got, want, func(a, b []byte) bool { return plain(a) == plain(b) }) {
				t.Errorf("with %s, the edits give other bytes", name)
			}
			for _, b := range got {
				if name == "CRLF" && bytes.Count(b, []byte("\n")) != bytes.Count(b, []byte("\r\n")) || name == "a BOM" && !bytes.HasPrefix(b, []byte(bom)) {
					t.Errorf("the file no longer has %s throughout", name)
					break
				}
			}
		}
	})
}
