package htmldoc_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
)

// longPage returns about 1 MB of an ordinary page.
func longPage() string {
	var b strings.Builder
	for i := 0; b.Len() < 1<<20; i++ {
		fmt.Fprintf(&b, `<section class="part">
  <h2 id="s%[1]d">Section %[1]d</h2>
  <p>The ferry leaves the north quay at half past seven, and on most days it is
    back before noon. Tickets are sold <a href="/tickets/%[1]d">at the kiosk</a>, which
    takes cards &amp; coins. In winter the <strong>last crossing</strong> is earlier.</p>
  <p>Bicycles travel free. Dogs must stay on the open deck, where there is a bench
    and little shelter, so bring a coat if the wind is from the west.</p>
  <ul>
    <li>Adults pay the full fare</li>
    <li>Children under five pay <em>nothing</em></li>
  </ul>
</section>
`, i)
	}
	return b.String()
}

func BenchmarkPage(b *testing.B) {
	src := longPage()
	tree, _ := html.Parse(strings.NewReader(src))
	s := openPage(b, []byte(src))
	edited, _ := editPage(s.Doc(), "replace|Section 900|Part 900")
	for _, bench := range []struct {
		name string
		run  func()
	}{
		{"html.Parse", func() { html.Parse(strings.NewReader(src)) }},
		{"Parse", func() { htmldoc.Parse(schemas.Page(), src, limit.Limits{}) }},
		{"Open", func() { htmldoc.Open([]byte(src), limit.Limits{}) }},
		{"Save", func() { s.Save(edited, nil) }},
		{"html.Render", func() { html.Render(new(strings.Builder), tree) }},
		{"Render", func() { htmldoc.Render(edited) }},
	} {
		b.Run(bench.name, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				bench.run()
			}
		})
	}
}

func BenchmarkPageHeap(b *testing.B) {
	src := longPage()
	used := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	for b.Loop() {
		before := used()
		d, _, _ := htmldoc.Parse(schemas.Page(), src, limit.Limits{})
		b.ReportMetric((used()-before)/float64(len(src)), "kept-B/B")
		runtime.KeepAlive(d)
	}
}

// BenchmarkSaveManyBlocks changes every block. The time per block should not
// grow with their number.
func BenchmarkSaveManyBlocks(b *testing.B) {
	for _, blocks := range []int{5_000, 50_000} {
		var src strings.Builder
		for i := range blocks {
			fmt.Fprintf(&src, "<p>Acme makes part %d</p>\n", i)
		}
		s := openPage(b, []byte(src.String()))
		renamed, reversed := make([]*doc.Node, blocks), make([]*doc.Node, blocks)
		for i, n := range s.Doc().Content().All() {
			tr := transform.New(n)
			if err := tr.InsertText(0, 4, "Zenith"); err != nil {
				b.Fatal(err)
			}
			renamed[i], reversed[blocks-1-i] = tr.Doc(), n
		}
		for i, nodes := range [][]*doc.Node{renamed, reversed} {
			cur := s.Doc().WithContent(doc.NewFragment(nodes...))
			b.Run(fmt.Sprint([]string{"rename/", "reverse/"}[i], blocks), func(b *testing.B) {
				for b.Loop() {
					if _, respelled, err := s.Save(cur, nil); err != nil || respelled {
						b.Fatal(respelled, err)
					}
				}
			})
		}
	}
}
