package page

import (
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
)

var soups = flag.Int("soups", 5000, "how many random pages TestWellNestedBlocks tries")

// checkWellNested checks that the tree of src is the same whether or not well-nested blocks
// bypass the parser, and returns how many tokens start one.
func checkWellNested(t *testing.T, src string, written bool) (found int) {
	t.Helper()
	quick, full := tree{}, tree{thorough: true}
	quick.src, full.src, quick.written, full.written = src, src, written, written
	if err, want := quick.read(), full.read(); err != nil || want != nil {
		if err == nil || want == nil {
			t.Fatalf("%.300q: the error is %v, want %v", src, err, want)
		}
		return 0
	}
	if len(quick.items) != len(full.items) || quick.balanced() != full.balanced() {
		t.Fatalf("%.300q has %d items, want %d", src, len(quick.items), len(full.items))
	}
	for i, got := range quick.items {
		want := full.items[i]
		same := *got.class == *want.class && quick.rawTag(i) == full.rawTag(i)
		if got.class, got.token = want.class, want.token; !same || got != want {
			t.Fatalf("%.300q: item %d is %+v, want %+v", src, i, got, want)
		}
	}
	for _, k := range quick.tokens {
		if k.wellNested {
			found++
		}
	}
	return found
}

func TestWellNestedBlocks(t *testing.T) {
	common := strings.Fields(`p p p div li ul ol b a span h1 h2 dl dd dt td pre blockquote em`)
	rare := strings.Fields(`table tr th tbody caption colgroup svg math mi foreignObject desc select option template form button nobr
		ruby rt object marquee textarea script noscript title x-y font dialog legend search summary address listing center body
		br hr img input col wbr frameset`)
	r, found := rand.New(rand.NewPCG(1, 2)), 0
	var write func(b *strings.Builder, depth int)
	write = func(b *strings.Builder, depth int) {
		for range r.IntN(4) {
			name := common[r.IntN(len(common))]
			if r.IntN(4) == 0 {
				name = rare[r.IntN(len(rare))]
			}
			switch kind := r.IntN(16); {
			case kind < 4 || depth == 0:
				b.WriteString([]string{"x", " ", "y ", "<!--c-->", "{{ v }}"}[r.IntN(5)])
			case kind < 7:
				b.WriteString([]string{"<", "<", "</"}[r.IntN(3)] + name + []string{">", ">", ">", "/>", " href=u>"}[r.IntN(5)])
			default:
				b.WriteString("<" + name + ">")
				write(b, depth-1)
				b.WriteString("</" + name + ">")
			}
		}
	}
	for i := range *soups {
		var b strings.Builder
		write(&b, 4)
		write(&b, 3)
		found += checkWellNested(t, b.String(), i%4 == 0)
	}
	if found < *soups/4 {
		t.Errorf("only %d blocks were well nested", found)
	}
}

func TestWellNestedBlocksInCorpus(t *testing.T) {
	for _, name := range testenv.Files(t, "corpus/html/*.html") {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		checkWellNested(t, string(data), false)
	}
}
