package htmldoc_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/transform"
)

var soupSeeds = flag.Int("page.soups", 1500, "pages that TestSaveSoup edits")

var pageParts = strings.Split(`<p>|</p>|<p>|<div>|</div>|<b>|</b>|<i>|</i>|<a href=x>|</a>|<a name=n/>|<span id=s>|</span>|<ul>|<li>|</li>|</ul>|`+
	`<table>|<tr>|<td>|</td>|</table>|<thead>|<caption>|<h2>|</h2>|<pre>|</pre>|<code>|</code>|<br>|<img src=i>|<hr>|<!--c-->|{{ t }}|[gallery]|`+
	`<script>s</script>|<svg><g/></svg>|<x-y/>|<select><option>|</select>|<blockquote>|</blockquote>|<body>|</body>| | |`+"\n|\n\n|"+
	` alpha | beta | gamma | delta | alpha beta | &amp; |&nbsp;`, "|")

// TestSaveSoup edits misnested markup. A save may be refused there, but one that
// succeeds must have the document's words, as a plain parse finds them.
func TestSaveSoup(t *testing.T) {
	saves, refused, respelt := 0, 0, 0
	words := func(src string) string {
		var all []string
		for _, w := range readerWords(t, strings.NewReplacer("{{ t }}", "", "&#123;{ t }}", "", "[gallery]", "", "&#91;gallery]", "").Replace(src)) {
			all = append(all, strings.Split(w, "")...)
		}
		slices.Sort(all)
		return strings.Join(all, "")
	}
	for seed := range *soupSeeds {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		var b strings.Builder
		for range 3 + r.IntN(25) {
			b.WriteString(pageParts[r.IntN(len(pageParts))])
		}
		s := openPage(t, []byte(b.String()))
		if got, want := words(htmldoc.Render(s.Doc())), words(b.String()); got != want {
			t.Fatalf("%q loads as %v", b.String(), s.Doc())
		}
		cur := s.Doc()
		for range 3 {
			at, ok := someWord(r, cur)
			if !ok {
				break
			}
			other, ok := someWord(r, cur)
			at.fresh, at.other = "new", other.Pos
			kind, tr := pageEdits[r.IntN(len(pageEdits))], transform.New(cur)
			if !ok {
				break
			} else if _, err := kind.make(tr, at); err != nil || !tr.Changed() {
				continue
			}
			out, respelled, err := saveBytes(s, tr.Doc())
			if saves++; errors.Is(err, doc.ErrUnsavable) {
				refused++
				continue
			} else if respelled {
				respelt++
			}
			if cur = tr.Doc(); err != nil || words(string(out)) != words(htmldoc.Render(cur)) {
				t.Fatalf("%q with the document %v saves as %q, %v", b.String(), cur, out, err)
			}
		}
	}
	if t.Logf("%d saves, %d respelled, %d refused", saves, respelt, refused); refused*10 > saves {
		t.Error("more than a tenth are refused")
	}
}
