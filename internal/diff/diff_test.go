package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
)

func TestKeysRebuildTheSecondList(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 300 {
		alphabet, edits := []int{3, 50, 1 << 30}[round%3], r.IntN(200)
		a := make([]int, r.IntN(2000))
		for i := range a {
			a[i] = r.IntN(alphabet)
		}
		b := slices.Clone(a)
		for range edits {
			i := r.IntN(len(b) + 1)
			b = slices.Replace(b, i, min(len(b), i+r.IntN(2)), r.IntN(alphabet))
		}
		got, changed := slices.Clone(a), 0
		for _, h := range slices.Backward(Keys(a, b)) {
			got, changed = slices.Replace(got, h.A0, h.A1, b[h.B0:h.B1]...), changed+h.B1-h.B0
		}
		if !slices.Equal(got, b) || alphabet > 50 && changed > edits {
			t.Fatalf("round %d: rebuilt: %v; %d items differ after %d edits", round, slices.Equal(got, b), changed, edits)
		}
	}
}

func text(s string) doc.Fragment { return doc.NewFragment(schemas.Basic().Text(s, doc.MarkSet{})) }

func TestInline(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		hints []int
		want  []Hunk
	}{
		{"🌿 one two", "🌿 once two", nil, []Hunk{{5, 5, 5, 6}}},
		{"a b c", "x b y", nil, []Hunk{{0, 1, 0, 1}, {4, 5, 4, 5}}},
		{"a c", "a b c", []int{11}, []Hunk{{1, 1, 1, 3}}},
		{"a c", "a b c", []int{12}, []Hunk{{2, 2, 2, 4}}},
		{"ha ha ha", "ha ha", []int{10}, []Hunk{{0, 3, 0, 0}}},
	} {
		if got := inline(text(c.a), text(c.b), 10, c.hints); !slices.Equal(got, c.want) {
			t.Errorf("%q to %q with hints %v: got %v, want %v", c.a, c.b, c.hints, got, c.want)
		}
	}
	if got, want := Words(text("in 30 days"), text("in 300 days")), []Hunk{{3, 5, 3, 6}}; !slices.Equal(got, want) {
		t.Errorf("Words gives %v, want %v", got, want)
	}
}

func TestBlocks(t *testing.T) {
	paragraphs := func(list string) (nodes []*doc.Node) {
		for s := range strings.SplitSeq(list, "|") {
			n, _ := schemas.Basic().Node("paragraph").New(doc.Attrs{}, text(s), doc.MarkSet{})
			nodes = append(nodes, n)
		}
		return nodes
	}
	a := paragraphs("gone for good|the fee is ten|same|end")
	for want, b := range map[string][]*doc.Node{
		"[{0 -1} {1 0} {2 1} {-1 2} {3 3}]": paragraphs("the fee is six|same|new|end"),
		"[{0 -1} {1 0} {2 1} {3 2} {-1 3}]": {a[1], a[2], a[3], a[0]},
	} {
		if got := fmt.Sprint(Blocks(doc.NewFragment(a...), doc.NewFragment(b...))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMerge(t *testing.T) {
	const base = "pay in 30 days by card\nask us\n"
	for _, c := range [][3]string{
		{"pay in 45 days by card\nask us\n", "pay in 30 days by cash\nask us\n", "pay in 45 days by cash\nask us\n"},
		{"new\n" + base, "pay in 30 days by card\n", "new\npay in 30 days by card\n"},
		{"pay in 45 days by card\nask me\n", "pay in 45 days by card\nask us\n", "pay in 45 days by card\nask me\n"},
		{"pay in 35 days by card\nask us\n", "pay in 40 days by card\nask us\n", ""},
		{base + "a\n", base + "b\n", ""},
		{"ask us\n", "pay in 30 days by cash\nask us\n", ""},
	} {
		if got, ok := Merge([]byte(base), []byte(c[0]), []byte(c[1])); string(got) != c[2] || ok != (c[2] != "") {
			t.Errorf("%q and %q: got %q, %v; want %q", c[0], c[1], got, ok, c[2])
		}
	}
}

func TestElide(t *testing.T) {
	if a, b := Elide("ééé one ééé", "ééé two ééé", 2); a != "…é one é…" || b != "…é two é…" {
		t.Errorf("got %q and %q", a, b)
	}
}
