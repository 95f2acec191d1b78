package main

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"golang.org/x/net/html"
)

// roomy lets in the JSON of the largest document.
func roomy() limit.Limits { return limit.Limits{DocumentBytes: 1 << 28} }

// rounds is how often each piece of work is timed. The best counts.
const rounds = 7

// timings returns the seconds that each piece of work takes, garbage collection
// included. They take turns, so that each meets the same heap and the same
// neighbours on the machine. A turn is the mean over at least a tenth of a second.
func timings(works ...func()) []float64 {
	best := slices.Repeat([]float64{math.Inf(1)}, len(works))
	for range rounds {
		for i, work := range works {
			runtime.GC()
			start, calls := time.Now(), 0
			for calls == 0 || time.Since(start) < 100*time.Millisecond {
				work()
				calls++
			}
			best[i] = min(best[i], time.Since(start).Seconds()/float64(calls))
		}
	}
	return best
}

func timing(work func()) float64 { return timings(work)[0] }

func must[T any](v T, err error) T {
	check(err)
	return v
}

func load(s *doc.Schema, src string) *doc.Node {
	d, _, err := htmldoc.Parse(s, src, roomy())
	check(err)
	return d
}

// spots returns n positions spread over d, each before three letters of a paragraph.
func spots(d *doc.Node, n int) []int {
	var all []int
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, parent *doc.Node, _ int) bool {
		if text := n.Text(); parent.Role() == doc.Paragraph && len(text) > 3 && doc.Units(text[:3]) == 3 && text[2] < 0x80 {
			all = append(all, pos)
		}
		return true
	})
	if len(all) == 0 {
		check(fmt.Errorf("the document has no paragraph to edit"))
	}
	chosen := make([]int, n)
	for i := range chosen {
		chosen[i] = all[i*len(all)/n]
	}
	return chosen
}

// measure adds the rows for one document to t. A nil peer leaves ProseMirror out.
func measure(t *table, in document, pm *peer) {
	var theirs peerTimes
	basic := load(schemas.Basic(), in.html)
	docJSON, places := basic.AppendJSON(nil), spots(basic, 64)
	var handles []mapping.Range
	for _, pos := range spots(basic, mapping.DefaultTableSize) {
		handles = append(handles, mapping.Range{From: pos + 2, To: pos + 3})
	}
	if pm != nil {
		pm.inNode(docJSON, handles, places, &theirs)
		pm.inChromium(in.html, &theirs)
	}
	measureHTML(t, in.html, theirs)

	gfm := parser.New(parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser()))
	source := []byte(in.markdown)
	loads := timings(func() { must(markdown.Open(source, roomy())) }, func() { gfm.ParseStringSource(in.markdown) })
	t.times("Load Markdown, with spans", "goldmark", loads[0], loads[1])

	e := editor.New(basic, editor.Options{Limits: roomy()})
	for _, r := range handles {
		must(e.Handle(r, e.Revision()))
	}
	turn := 0
	apply := func(edit func(tr *transform.Transform, pos int) error) {
		check(e.Apply(func(tr *transform.Transform) error { return edit(tr, places[turn%len(places)]) }))
	}
	t.faster("One edit, with history and 256 handles", "Node", timing(func() {
		turn++
		apply(func(tr *transform.Transform, pos int) error { return tr.InsertText(pos, pos+1, "x") })
	}), theirs.Edit)
	t.alone("Split or join a paragraph", timing(func() {
		turn++
		apply(func(tr *transform.Transform, pos int) error { return tr.Split(pos+1, 1) })
		apply(func(tr *transform.Transform, pos int) error { return tr.Join(pos+2, 1) })
	})/2)

	// The first letter is the commonest in English; nothing has the rest.
	query, text := doc.Query{Text: "each zebra", Similar: true}, basic.Content().PlainText()
	floor := timing(func() {
		if strings.Contains(text, query.Text) {
			check(fmt.Errorf("the document has %q", query.Text))
		}
	})
	e = editor.New(basic, editor.Options{})
	t.times("Search with no hit", "strings.Index", timing(func() { must(e.Search(query, editor.Page{})) }), floor)
	t.alone("First 25 blocks of the outline", timing(func() { must(e.Outline(editor.OutlineQuery{}, editor.Page{Max: 25})) }))
	t.faster("JSON out", "Node", timing(func() { must(basic.MarshalJSON()) }), theirs.JSONOut)
	t.faster("JSON in", "Node", timing(func() { must(schemas.Basic().ParseDoc(docJSON, roomy())) }), theirs.JSONIn)

	for _, file := range [][2]string{{"a.html", in.html}, {"a.md", in.markdown}} {
		e := must(editor.OpenBytes(file[0], []byte(file[1]), editor.Options{Limits: roomy()}))
		pos := spots(e.Doc(), 2)[1]
		t.alone("An agent's write to a file, verified ("+string(editor.FileFormat(file[0]))+")", timing(func() {
			turn++ // a letter that the file has there already would need no saving
			check(e.Replace(must(e.Handle(mapping.Range{From: pos, To: pos + 1}, e.Revision())), sanitize.Text(string(rune('A'+turn%26)))))
		}))
	}
}

func measureHTML(t *table, src string, theirs peerTimes) {
	data := []byte(src)
	page, leaf := schemas.Page(), schemas.OpenLeaf()
	loads := timings(func() { load(page, src) }, func() { load(leaf, src) },
		func() { must(htmldoc.Open(data, roomy())) }, func() { must(html.Parse(strings.NewReader(src))) })
	t.times("Open an HTML file with its spans", "html.Parse", loads[2], loads[3])
	for i, s := range []*doc.Schema{page, leaf} {
		name := " (" + s.Name() + ")"
		t.times("Load HTML"+name, "html.Parse", loads[i], loads[3])
		t.faster("Load HTML"+name, "Chromium", loads[i], theirs.Load)

		before := heap()
		d := load(s, string(data)) // from a copy, so that whatever it keeps of the source counts
		t.add("Heap kept"+name, "bytes per byte", fmt.Sprintf("%.1f", float64(heap()-before)/float64(len(src))))
		tree := must(html.Parse(strings.NewReader(src)))
		writes := timings(func() { htmldoc.Render(d) }, func() { check(html.Render(new(bytes.Buffer), tree)) })
		t.times("Write HTML"+name, "html.Render", writes[0], writes[1])
		t.faster("Write HTML"+name, "Chromium", writes[0], theirs.Write)
	}
	runtime.KeepAlive(data)
}

func heap() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
