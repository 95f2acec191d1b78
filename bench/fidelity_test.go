package bench

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
)

var runs = flag.Int("runs", 1, "runs of ten edits on each file, in TestFidelity")

// mark is the text that the edits write.
const mark = "Qzx7Q"

// An editKind makes one kind of edit, and judges it from the bytes alone: was is
// what the file lost, and now what it gained, between their common start and end.
type editKind struct {
	name   string
	weight int
	plan   func(p *picker) editor.Op
	exact  func(p *picker, was, now string) bool
}

func editKinds() []editKind {
	inserted := func(_ *picker, was, now string) bool { return was == "" && len(now) < 600 }
	wrapped := func(_ *picker, was, now string) bool { return subsequence(was, now) && len(now)-len(was) < 60 }
	removed := func(p *picker, was, now string) bool {
		return now == "" || p.hidden && subsequence(squash(now), was) || p.alone && len(now) < 20
	}
	insert := func(scope editor.Scope, role doc.Role, html string) func(*picker) editor.Op {
		return func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Insert, Target: p.word(role, scope), Position: editor.After, Content: sanitize.HTML(html)}
		}
	}
	remove := func(scope editor.Scope, role doc.Role) func(*picker) editor.Op {
		return func(p *picker) editor.Op { return editor.Op{Kind: editor.Delete, Target: p.word(role, scope)} }
	}
	word := func(role doc.Role) func(*picker) editor.Op {
		return func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Replace, Target: p.word(role, ""), Content: sanitize.Text(mark)}
		}
	}
	wordOnly := func(p *picker, was, now string) bool {
		// A link by reference has to keep its label: [old] becomes [new][old].
		return strings.Contains(p.text, html.UnescapeString(was)) && strings.Contains(mark, now) ||
			strings.Contains(now, "][") && subsequence(strings.Trim(strings.Replace(was, p.text, "", 1), "]["), now)
	}
	return []editKind{
		{"word", 4, word(""), wordOnly},
		{"word in a quote", 1, word(doc.Blockquote), wordOnly},
		{"word in a list", 1, word(doc.ListItem), wordOnly},
		{"across marks", 2, func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Replace, Target: p.across(), Content: sanitize.Text(mark)}
		}, func(_ *picker, was, now string) bool {
			return subsequence(strings.Replace(html.UnescapeString(now), mark, "", 1), html.UnescapeString(was)) && strings.Count(was, "\n") < 20 || strings.Contains(now, "][")
		}},
		{"bold", 1, func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Command, Target: p.word("", ""), Command: "bold"}
		}, func(p *picker, was, now string) bool { return wrapped(p, was, now) || p.marked }},
		{"link", 1, func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Command, Target: p.word("", ""), Command: "link", Value: new("/" + mark)}
		}, func(p *picker, was, now string) bool { return wrapped(p, was, now) || p.marked }},
		{"add a paragraph", 1, insert(editor.ScopeBlock, doc.Paragraph, "<p>"+mark+"</p>"), inserted},
		{"add one in a quote", 1, insert(editor.ScopeBlock, doc.Blockquote, "<p>"+mark+"</p>"), inserted},
		{"delete a block", 1, remove(editor.ScopeBlock, ""), removed},
		{"add an item", 1, insert(editor.ScopeItem, doc.ListItem, "<li>"+mark+"</li>"), inserted},
		{"delete an item", 1, remove(editor.ScopeItem, doc.ListItem), removed},
		{"add a row", 1, insert(editor.ScopeRow, doc.TableCell, "<tr><td>"+mark+"</td></tr>"), inserted},
		{"delete a row", 1, remove(editor.ScopeRow, doc.TableCell), removed},
		{"move a block", 1, func(p *picker) editor.Op {
			from, to := p.siblings()
			return editor.Op{Kind: editor.Move, Target: from, To: to, Position: editor.After}
		}, func(_ *picker, was, now string) bool {
			a, b := []byte(squash(was)), []byte(squash(now))
			slices.Sort(a)
			slices.Sort(b)
			return bytes.Equal(a, b) && max(len(was)-len(now), len(now)-len(was)) < 200
		}},
	}
}

func squash(s string) string { return strings.Join(strings.Fields(s), "") }

func subsequence(short, long string) bool {
	for i := range len(short) {
		at := strings.IndexByte(long, short[i])
		if at < 0 {
			return false
		}
		long = long[at+1:]
	}
	return true
}

// middle returns a and b without the start and end that they share.
func middle(a, b []byte) (string, string) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return string(a), string(b)
}

// A picker chooses targets at random, and remembers what the last one held.
type picker struct {
	*rand.Rand
	e      *editor.Editor
	none   bool   // the document has no such target
	text   string // the word
	marked bool   // it has marks, so that formatting it has to split or drop tags
	hidden bool   // its scope holds hidden markup, which a deletion leaves
	alone  bool   // its block is its parent's only one, and may have to be replaced by a blank one
}

var wordPattern = regexp.MustCompile(`\b[A-Za-z]{3,}\b|[^\x00-\x7F\PL]{2}`)

// sample returns the position of a random node for which ok holds, or -1.
func (p *picker) sample(ok func(n *doc.Node, pos int, parent *doc.Node, index int) bool) int {
	d, chosen, seen := p.e.Doc(), -1, 0
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, parent *doc.Node, i int) bool {
		if ok(n, pos, parent, i) {
			if seen++; p.IntN(seen) == 0 {
				chosen = pos
			}
		}
		return true
	})
	p.none = p.none || chosen < 0
	return chosen
}

func (p *picker) target(from, to int, scope editor.Scope) editor.Target {
	h, _ := p.e.Handle(mapping.Range{From: from, To: to}, p.e.Revision())
	return editor.Target{Handle: h, Scope: scope}
}

// word picks a word, inside a node with the role if one is given.
func (p *picker) word(role doc.Role, scope editor.Scope) editor.Target {
	end := 0
	pos := p.sample(func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if n.Role() == role {
			end = max(end, pos+n.Size())
		}
		return (role == "" || pos < end) && wordPattern.MatchString(n.Text())
	})
	if pos < 0 {
		return editor.Target{}
	}
	d := p.e.Doc()
	n := d.NodeAt(pos)
	words := wordPattern.FindAllStringIndex(n.Text(), -1)
	w := words[p.IntN(len(words))]
	p.text, p.marked = n.Text()[w[0]:w[1]], n.Marks().Len() > 0
	pos += doc.Units(n.Text()[:w[0]])
	at, _ := d.Resolve(pos)
	depth := at.Depth()
	for depth > 1 && (scope == editor.ScopeItem && at.Node(depth).Role() != doc.ListItem || scope == editor.ScopeRow && at.Node(depth).Role() != doc.TableRow) {
		depth--
	}
	p.alone = at.Node(depth-1).Content().Len() == 1
	at.Node(depth-1).Walk(0, at.Node(depth-1).Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		p.hidden = p.hidden || n.Type().Keep() == doc.Hidden
		return !p.hidden
	})
	return p.target(pos, pos+doc.Units(p.text), scope)
}

// across picks the last word of one text node and the first of the next.
func (p *picker) across() editor.Target {
	pos := p.sample(func(n *doc.Node, _ int, parent *doc.Node, i int) bool {
		return i > 0 && wordPattern.MatchString(n.Text()) && wordPattern.MatchString(parent.Content().At(i-1).Text())
	})
	if pos < 0 {
		return editor.Target{}
	}
	at, _ := p.e.Doc().Resolve(pos)
	before, after := at.NodeBefore().Text(), at.NodeAfter().Text()
	words := wordPattern.FindAllStringIndex(before, -1)
	return p.target(pos-doc.Units(before[words[len(words)-1][0]:]), pos+doc.Units(after[:wordPattern.FindStringIndex(after)[1]]), "")
}

// siblings picks a block with text, and another of the same parent.
func (p *picker) siblings() (from, to editor.Target) {
	movable := func(n *doc.Node) bool {
		return n != nil && n.Type().IsBlock() && n.Content().Summary(1) != "" && !strings.HasPrefix(string(n.Role()), "table_")
	}
	pos := p.sample(func(n *doc.Node, _ int, parent *doc.Node, i int) bool {
		return movable(n) && movable(parent.Content().At(i+1))
	})
	if pos < 0 {
		return from, to
	}
	at, _ := p.e.Doc().Resolve(pos)
	siblings, i := at.Parent().Content(), at.Index(at.Depth())
	j := i + 1
	for movable(siblings.At(j+1)) && p.IntN(4) > 0 {
		j++
	}
	start := at.Start(at.Depth())
	return p.target(pos, start+siblings.Offset(i+1), ""), p.target(start+siblings.Offset(j), start+siblings.Offset(j+1), "")
}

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
		kind, p, before := kinds[r.IntN(len(kinds))], &picker{Rand: r, e: e}, e.Bytes()
		op := kind.plan(p)
		if p.none {
			continue
		}
		result, err := e.Edit(op)
		was, now := middle(before, e.Bytes())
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
// prints the table in docs/performance.md.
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
