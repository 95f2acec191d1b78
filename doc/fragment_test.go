package doc_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
)

// Random edits of a list several tree levels deep must agree with a plain slice.
func TestFragmentAgainstSlice(t *testing.T) {
	b, r := newBuilder(t), rand.New(rand.NewPCG(1, 2))
	some := func(n int) []*doc.Node {
		nodes := make([]*doc.Node, n)
		for i := range nodes {
			nodes[i] = b.p(strconv.Itoa(r.IntN(1000)))
		}
		return nodes
	}
	want := some(3000)
	f := doc.NewFragment(want...)
	for round := range 600 {
		i := r.IntN(len(want) + 1)
		j := min(len(want), i+[]int{0, 1, 3, 70, 900}[r.IntN(5)])
		added := some([]int{0, 1, 2, 40, 1100}[r.IntN(5)])
		old, had := f, slices.Clone(want)
		if round%2 == 0 {
			f = f.Splice(i, j, doc.NewFragment(added...))
		} else {
			f = f.Range(0, i).Append(doc.NewFragment(added...)).Append(f.Range(j, f.Len()))
		}
		want = slices.Replace(want, i, j, added...)
		if !slices.Equal(f.Nodes(), want) {
			t.Fatalf("round %d: the nodes differ", round)
		}
		wantStart, wantEnd := i, len(had)-j
		if i == j && len(added) == 0 {
			wantStart, wantEnd = len(had), 0
		}
		if start, end := old.Shared(f); start != wantStart || end != wantEnd {
			t.Fatalf("round %d: Shared = %d, %d, want %d, %d", round, start, end, wantStart, wantEnd)
		}
		k, offset := r.IntN(len(want)+1), 0
		for _, n := range want[:k] {
			offset += n.Size()
		}
		if index, start := f.Find(offset); f.Offset(k) != offset || index != k || start != offset || k < len(want) && f.At(k) != want[k] {
			t.Fatalf("round %d: node %d is at %d, and Find gives %d at %d; want %d", round, k, f.Offset(k), index, start, offset)
		}
	}
}

// Random edits of a paragraph with hundreds of text nodes must agree with a
// string, and leave no two neighbours with the same marks.
func TestReplaceAgainstString(t *testing.T) {
	b, r := newBuilder(t), rand.New(rand.NewPCG(3, 4))
	d, want := b.node("doc", b.p()), []rune{}
	for round := range 3000 {
		i := r.IntN(len(want) + 1)
		j := min(len(want), i+r.IntN(3))
		text := []string{"", "ab", "é東", "🌿x"}[r.IntN(4)]
		n := b.Text(text, doc.MarkSet{})
		if r.IntN(2) == 0 {
			n = b.em(text)
		}
		var err error
		d, err = d.Replace(1+doc.Units(string(want[:i])), 1+doc.Units(string(want[:j])), doc.Slice{Content: doc.NewFragment(n)})
		if err != nil {
			t.Fatal(err)
		}
		want = slices.Replace(want, i, j, []rune(text)...)
		if round%50 == 0 {
			nodes := d.Content().First().Content().Nodes()
			if got := d.Content().PlainText(); got != string(want) || doc.NewFragment(nodes...).Len() != len(nodes) {
				t.Fatalf("round %d: got %v, want %q", round, d, string(want))
			}
		}
	}
}

func TestValidationSeesIntoWideLists(t *testing.T) {
	b := newBuilder(t)
	blocks := doc.NewFragment(slices.Repeat([]*doc.Node{b.p("x")}, 5000)...)
	for _, i := range []int{0, 31, 32, 1024, 4999} {
		for name, bad := range map[string]*doc.Node{"list_item": b.node("list_item", b.p()), "blockquote": b.node("blockquote")} {
			err := b.node("doc", b.p()).WithContent(blocks.ReplaceChild(i, bad)).Check()
			if err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("%v as child %d: Check gives %v", bad, i, err)
			}
		}
	}
}
