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
)

// article returns a megabyte of ordinary HTML.
func article() string {
	var b strings.Builder
	for i := 0; b.Len() < 1<<20; i++ {
		fmt.Fprintf(&b, `<h2 id="s%d">Section %[1]d of the harbour guide</h2>
<p>The tide turns twice a day, and the <strong>outer channel</strong> is the only one that keeps its depth. Boats that
draw more than two metres should wait for the <a href="/tides/%[1]d">half flood</a> before they come in &amp; tie up.</p>
<p class="note">Fees are paid at the office by the <em>north pier</em>, which opens at eight and closes at dusk. Visitors
may stay for three nights, and longer if the harbour master agrees.</p>
<ul><li>Fresh water on every pontoon</li><li>Diesel from the barge, by arrangement</li></ul>
`, i)
		if i%5 == 0 {
			b.WriteString("<table><tr><th>Length</th><th>Fee</th></tr><tr><td>Up to 8 m</td><td>20</td></tr></table>\n<pre>call(12)</pre>\n")
		}
	}
	return b.String()
}

func BenchmarkParse(b *testing.B) {
	src := article()
	b.Run("html.Parse", func(b *testing.B) {
		b.SetBytes(int64(len(src)))
		for b.Loop() {
			html.Parse(strings.NewReader(src))
		}
	})
	for _, s := range []*doc.Schema{schemas.OpenLeaf(), schemas.Basic()} {
		b.Run(s.Name(), func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				parse(b, s, src)
			}
			before := heap()
			d, _ := parse(b, s, src)
			b.ReportMetric((heap()-before)/float64(len(src)), "kept/byte")
			runtime.KeepAlive(d)
		})
	}
}

func heap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

func BenchmarkRender(b *testing.B) {
	src := article()
	b.Run("html.Render", func(b *testing.B) {
		tree, _ := html.Parse(strings.NewReader(src))
		for b.Loop() {
			html.Render(new(strings.Builder), tree)
		}
	})
	for _, s := range []*doc.Schema{schemas.OpenLeaf(), schemas.Basic()} {
		b.Run(s.Name(), func(b *testing.B) {
			d, _ := parse(b, s, src)
			for b.Loop() {
				htmldoc.Render(d)
			}
		})
	}
}
