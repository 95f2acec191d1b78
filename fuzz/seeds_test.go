package fuzz

import (
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform/command"
)

// The kinds of document. A fuzzed byte is taken modulo kinds.
const (
	openLeaf uint8 = iota
	htmlFile
	markdownFile
	kinds
)

// maxSource bounds the documents that the editing targets take. Larger ones make
// an execution slower, and reach no other code.
const maxSource = 4 << 10

// A document is the text of one of the kinds.
type document struct {
	kind uint8
	text string
}

// open returns an editor of d called "d", with every command. It skips the input
// if d is refused for a documented reason.
func (d document) open(t testing.TB) *editor.Editor {
	t.Helper()
	return d.openIn(t, "")
}

// openIn is like open, for a file in a Markdown dialect.
func (d document) openIn(t testing.TB, dialect string) *editor.Editor {
	t.Helper()
	if len(d.text) > maxSource {
		t.Skip()
	}
	e, err := d.tryOpen(dialect)
	if refusedInput(err) {
		t.Skip()
	} else if err != nil {
		t.Fatalf("opening %q: %v", d.text, err)
	}
	return e
}

func (d document) tryOpen(dialect string) (*editor.Editor, error) {
	opts := editor.Options{ID: "d", Dialect: dialect, Toolbar: new(command.DefaultToolbar + " " + command.TableToolbar)}
	switch d.kind % kinds {
	case htmlFile:
		return editor.OpenBytes("d.html", []byte(d.text), opts)
	case markdownFile:
		return editor.OpenBytes("d.md", []byte(d.text), opts)
	}
	n, _, err := htmldoc.Parse(schemas.OpenLeaf(), d.text, limit.Limits{})
	if err != nil {
		return nil, err
	}
	return editor.New(n, opts), nil
}

// refusedInput reports whether err is one by which a reader may refuse a document.
func refusedInput(err error) bool {
	return errors.Is(err, limit.ErrExceeded) || errors.Is(err, doc.ErrInvalid)
}

// seeds is what the golden cases hold, without repeats.
type seeds struct {
	documents []document
	pages     [][2]string // a dialect's name, and a file in it
	contents  []string    // what agents write
	calls     []seedCall  // one of each tool and arguments
	steps     [][2]string // a document in openleaf, and a step's JSON
}

type seedCall struct {
	document
	tool, args string
}

var golden = sync.OnceValue(func() (s seeds) {
	cases, err := conformance.Suite()
	if err != nil {
		panic(err) // they are embedded
	}
	seen := map[any]bool{}
	fresh := func(key any) bool {
		defer func() { seen[key] = true }()
		return !seen[key]
	}
	for _, c := range cases {
		var d document
		for _, e := range slices.Backward(c.Editors) {
			d = document{openLeaf, e.HTML}
			if format := editor.FileFormat(e.File); format == editor.HTML {
				d = document{htmlFile, e.Source}
			} else if format == editor.Markdown {
				d = document{markdownFile, e.Source}
			}
			if len(d.text) <= maxSource && fresh(d) {
				s.documents = append(s.documents, d)
			}
			if page := [2]string{e.Dialect, d.text}; e.Dialect != "" && len(d.text) <= maxSource && fresh(page) {
				s.pages = append(s.pages, page)
			}
		}
		for _, step := range c.Steps {
			var steps []json.RawMessage
			json.Unmarshal(step.Action.Steps, &steps) // most have none
			for _, raw := range steps {
				s.steps = append(s.steps, [2]string{d.text, string(raw)})
			}
			if step.Call != "" && len(step.Args) <= maxSource && fresh(step.Call+string(step.Args)) {
				s.calls = append(s.calls, seedCall{d, step.Call, string(step.Args)})
			}
			type content struct{ HTML, Markdown string }
			var args struct {
				content
				Ops []content
			}
			json.Unmarshal(step.Args, &args) // some are malformed on purpose
			for _, op := range append(args.Ops, args.content) {
				if text := op.HTML + op.Markdown; len(text) <= maxSource && fresh([1]string{text}) {
					s.contents = append(s.contents, text)
				}
			}
		}
	}
	return s
})

// sample returns about n of list, evenly spread, to keep the replay of seeds short.
func sample[T any](list []T, n int) (few []T) {
	for i := 0; i < len(list); i += max(len(list)/n, 1) {
		few = append(few, list[i])
	}
	return few
}

// documentsOf returns the golden documents that can be read as kind, and two that
// hold a little of everything.
func documentsOf(kind uint8) []document {
	list := []document{{kind, mixedHTML}, {kind, mixedPage}}
	if kind == markdownFile {
		list = []document{{kind, mixedMarkdown}, {kind, mixedExtensions}}
	}
	for _, d := range golden().documents {
		if (d.kind == markdownFile) == (kind == markdownFile) {
			list = append(list, document{kind, d.text})
		}
	}
	return list
}

// addScripts seeds an editing target with about n documents of each kind, and
// half as many scripts again on the mixed ones.
func addScripts(f *testing.F, n int, of ...uint8) {
	for _, kind := range of {
		all := documentsOf(kind)
		for i, d := range append(sample(all, n), slices.Repeat(all[:2], n/4)...) {
			f.Add(d.kind, d.text, seedScript(i))
		}
	}
}

const (
	mixedHTML = `<h1 id="top">Opening hours</h1>
<p>We <b>never <i>close</i> early</b>, see <a href="/faq" title="Help">our answers</a>.<br>Second line <img src="a.png" alt="Map"></p>
<ul>
  <li>Apples</li>
  <li>Pears <code>ripe</code><ol start="3"><li>Green</li><li>Yellow</li></ol></li>
</ul>
<h2>Prices</h2>
<table><tr><th>Day</th><th>Cost</th></tr><tr><td rowspan="2">Monday</td><td>Five</td></tr><tr><td>Seven</td></tr></table>
<blockquote><p>Quoted praise</p></blockquote>
<pre><code class="language-go">func main()
	return</code></pre>
<hr>
<p>Closing words</p>
`
	mixedPage = "<!DOCTYPE html>\r\n<HTML><head><title>Shop</title></head>\r\n<body class=home>\r\n" +
		"<div id=main><H2><a name=x></a>Caf&eacute; rules</H2>\r\n<!-- wp:paragraph -->\r\n<P>First&nbsp;point\r\n  wraps <span class='k'>here</span>\r\n" +
		"<!-- /wp:paragraph -->\r\n<p>Hello {{ name }}, welcome <svg><path/></svg> back</div>\r\nLoose text\r\n" +
		"<dl><dt>Term<dd>Meaning</dl><ul><li>One<li><p>Two</ul>\r\n<p contenteditable=false>Fixed notice</p><script>go()</script><p>Last one</body></HTML>"
	mixedMarkdown = "# Opening hours\n\nWe **never _close_ early**, see [our answers](/faq \"Help\").\\\nSecond line ![Map](a.png)\n\n" +
		"* Apples\n* Pears `ripe`\n\n  3. Green\n  4. Yellow\n\nPrices\n------\n\n| Day | Cost |\n|:----|-----:|\n| Monday | Five |\n\n" +
		"> Quoted praise\nlazily wrapped\n\n```go\nfunc main()\n```\n\n***\n\nClosing words\n"
	mixedExtensions = "---\ntitle: Shop\n---\n\n## Rules {#rules}\n\nRead [the terms][t] and [policy], or <https://a.org>.[^1]\n\n" +
		"- [x] Done &amp; gone\n- [ ] Open <kbd>Key</kbd> $x^2$\n\n<!-- note -->\n\n> [!NOTE]\n> Mind [[Wiki]] {{< ref >}} ~~old~~\n\n" +
		"    indented code\n\n<div>raw</div>\n\nFinal remark\n\n[t]: /terms\n[policy]: /p 'Title'\n\n[^1]: Small print"
)
