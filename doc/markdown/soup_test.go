package markdown_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/transform"
)

var scraps = strings.Split("a,b,word,é,重,1,1.,2), , , ,  ,\n,\n,\n,\n\n,\n\n,\t,    ,- ,* ,+ ,1. ,> ,>,# ,---,===,```,~~~,`,``,*,**,_,__,~,~~,"+
	"[,],![,](/u),](<u> 'v'),[a],[a]: /u,[^a],[^a]: ,[[,]],[ ] ,[!TIP],(,),<,<b>,</b>,<br>,<!--,-->,<div>,<http://a.b>,http://a.b,www.a.b,a@b.c,"+
	"&,&amp;,&#32;,&ngE;,\\,\\*,|,\n-|-\n,:,!,.,$,$$,{,{{,}},{%,%},{#a},^a,:::,\xff,\x00,\u00a0,😀", ",")

// soup returns up to n scraps of syntax, in random order.
func soup(r *rand.Rand, n int) string {
	var s strings.Builder
	for range 1 + r.IntN(n) {
		s.WriteString(scraps[r.IntN(len(scraps))])
	}
	return s.String()
}

func soups(n int) (samples []sample) {
	for i := range n * *seeds {
		samples = append(samples, sample{Name: fmt.Sprint("soup ", i), Markdown: soup(rand.New(rand.NewPCG(uint64(i), 1)), 24) + "\n"})
	}
	return samples
}

func TestSoupSavesIdentical(t *testing.T) { checkSavesIdentical(t, soups(1000)) }

func TestRandomEditsToSoup(t *testing.T) {
	if _, all := editRandomly(t, soups(200), 1, t.Logf); 50*all.refused > all.edits {
		t.Errorf("%+v; want at most 2%% refused", all)
	}
}

// Whatever text is written, with whatever marks, it reads back as just that.
func TestRenderEscapesEverything(t *testing.T) {
	schema := schemas.Markdown()
	for i := range 2000 * *seeds {
		r := rand.New(rand.NewPCG(uint64(i), 2))
		var nodes []*doc.Node
		for range 1 + r.IntN(4) {
			var marks doc.MarkSet
			for _, typ := range schema.Marks() {
				if m, _ := typ.New(doc.Attrs{}.With("href", "/"+strings.ToValidUTF8(strings.ReplaceAll(soup(r, 2), "\x00", ""), ""))); typ.Role() != "" && r.IntN(5) == 0 {
					marks = marks.Add(m)
				}
			}
			nodes = append(nodes, schema.Text(strings.ReplaceAll(soup(r, 3), "\x00", ""), marks))
			if r.IntN(8) == 0 {
				nodes = append(nodes, parse("a<br>").Content().First().Content().Last())
			}
		}
		tr := transform.New(parse([]string{"x", "# x", "- x", "> x", "|x|\n|-|"}[r.IntN(5)]))
		at := find(tr.Doc(), "x")
		if err := tr.ReplaceWith(at.From, at.To, doc.NewFragment(nodes...)); err != nil {
			t.Fatal(err)
		}
		src := markdown.Render(tr.Doc().Content())
		if got := parse(src); outline(got) != outline(tr.Doc()) {
			t.Errorf("%v\nrendered as %q, which reads\n%v", tr.Doc(), src, got)
		}
	}
}
