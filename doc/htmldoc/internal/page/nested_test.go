package page

import (
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
)

var soups = flag.Int("soups", 5000, "how many random pages a test tries")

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

// soup returns a random page, in which one tag in odds has no partner.
func soup(r *rand.Rand, odds int) string {
	common := strings.Fields(`p p p div li ul ol b a span h1 h2 dl dd dt td pre blockquote em`)
	rare := strings.Fields(`table tr th tbody caption colgroup svg math mi foreignObject desc select option template form button nobr
		ruby rt object marquee textarea script noscript title x-y font dialog legend search summary address listing center body
		br hr img input col wbr frameset code kbd video ac:task ac:parameter`)
	pick := func(list ...string) string { return list[r.IntN(len(list))] }
	var b strings.Builder
	var write func(depth int)
	write = func(depth int) {
		for range r.IntN(4) {
			name := pick(common...)
			if r.IntN(4) == 0 {
				name = pick(rare...)
			}
			switch {
			case depth == 0 || r.IntN(4) == 0:
				b.WriteString(pick("x", " ", "y ", "<!--c-->", "{{ v }}", "\n\n"))
			case r.IntN(odds) == 0:
				b.WriteString(pick("<", "<", "</") + name + pick(">", ">", ">", "/>", " href=u>"))
			default:
				b.WriteString("<" + name + ">")
				write(depth - 1)
				b.WriteString("</" + name + ">")
			}
		}
	}
	write(4)
	write(3)
	return b.String()
}

func TestWellNestedBlocks(t *testing.T) {
	r, found := rand.New(rand.NewPCG(1, 2)), 0
	for i := range *soups {
		found += checkWellNested(t, soup(r, 4), i%4 == 0)
	}
	if found < *soups/4 {
		t.Errorf("only %d blocks were well nested", found)
	}
}

// Parse does not let a balanced page settle, so it must be at rest as it is.
func TestBalancedPagesAreAtRest(t *testing.T) {
	r, balanced := rand.New(rand.NewPCG(3, 4)), 0
	for range *soups {
		src := soup(r, 12)
		l := newLoader(schemas.Page(), src, limit.Limits{})
		root, err := l.document()
		if err != nil || !l.isAtRest(root.node) {
			continue
		}
		balanced++
		if settled(root.node, limit.Limits{}) != root.node {
			t.Errorf("%q is written as %q, which reads otherwise", src, Render(root.node))
		}
	}
	if balanced < *soups/10 {
		t.Errorf("only %d pages were balanced", balanced)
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
