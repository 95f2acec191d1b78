package doc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
)

func hits(d *doc.Node, q doc.Query, from int) string {
	var list []string
	for h := range d.Search(q, from) {
		list = append(list, fmt.Sprint(h.From, map[bool]string{false: "-", true: "~"}[h.Similar], h.To))
	}
	return strings.Join(list, " ")
}

func TestSearch(t *testing.T) {
	b := newBuilder(t)
	for _, c := range []struct {
		block *doc.Node
		query doc.Query
		want  string
	}{
		{b.p("🌿a", b.em("b"), "ab"), doc.Query{Text: "ab"}, "3-5 5-7"},
		{b.p(b.node("comment"), "a", b.node("comment"), "b", b.node("comment")), doc.Query{Text: "ab"}, "2-5"},
		{b.p("a", b.node("image"), "b"), doc.Query{Text: "a" + doc.Placeholder}, "1-3"},
		{b.p("x", b.node("caption", "yx"), "x"), doc.Query{Text: "x"}, "1-2 4-5 6-7"},
		{b.p("a’b a'b"), doc.Query{Text: "a'b"}, "5-8"},
		{b.p("a’b a'b"), doc.Query{Text: "a'b", Similar: true}, "1~4 5-8"},
		{b.p("’''"), doc.Query{Text: "''", Similar: true}, "2-4"},
		{b.p("\u00ADa\u00ADb\u00AD"), doc.Query{Text: "ab", Similar: true}, "2~5"},
		{b.p("e\u0301 é"), doc.Query{Text: "é", Similar: true}, "1~3 4-5"},
		{b.p("é"), doc.Query{Text: "e", Similar: true}, ""},
		{b.p("q\u0323\u0307"), doc.Query{Text: "q\u0307\u0323", Similar: true}, "1~4"},
		{b.p("한"), doc.Query{Text: "\u1112\u1161\u11AB", Similar: true}, "1~2"},
		{b.p("’👩\u200D🚀"), doc.Query{Text: "'👩", Similar: true}, ""},
		{b.p("ΟΔΟΣ"), doc.Query{Text: "οδος", IgnoreCase: true}, "1-5"},
		{b.p("a"), doc.Query{Text: "\u00AD", Similar: true}, ""},
		{b.p("é"), doc.Query{Text: "\xa9"}, ""},
	} {
		if got := hits(b.node("doc", c.block), c.query, 0); got != c.want {
			t.Errorf("%+v in %v: got %q, want %q", c.query, c.block, got, c.want)
		}
		// Among many blocks, the search goes through its filters.
		padded := b.node("doc", c.block).WithContent(doc.NewFragment(c.block).Append(doc.NewFragment(slices.Repeat([]*doc.Node{b.p("......")}, 200)...)))
		if got := hits(padded, c.query, 0); got != c.want {
			t.Errorf("%+v in %v among others: got %q, want %q", c.query, c.block, got, c.want)
		}
	}
}

func TestSearchSeesEdits(t *testing.T) {
	b := newBuilder(t)
	d := b.node("doc", b.p()).WithContent(doc.NewFragment(slices.Repeat([]*doc.Node{b.p("12345678")}, 20000)...))
	q := doc.Query{Text: "2x3"}
	if got := hits(d, q, 0); got != "" {
		t.Fatalf("got %s", got)
	}
	for _, pos := range []int{150003, 3} {
		var err error
		if d, err = d.Replace(pos, pos, doc.Slice{Content: b.p("x").Content()}); err != nil {
			t.Fatal(err)
		}
	}
	if all, rest := hits(d, q, 0), hits(d, q, 3); all != "2-5 150003-150006" || rest != "150003-150006" {
		t.Errorf("got %q, and from 3 on %q", all, rest)
	}
}

func TestOutline(t *testing.T) {
	b := newBuilder(t)
	d := b.node("doc", b.node("div", b.node("heading", "a", b.node("comment"), "b"), b.p(b.node("comment"))),
		b.node("blockquote", b.node("heading", " c", b.node("image"), "d"), b.p("e🌿")))
	var got []string
	for pos, n := range d.Outline(0) {
		got = append(got, fmt.Sprint(pos, " ", n.Content().Summary(6)))
	}
	for pos := range d.Headings(2) {
		got = append(got, fmt.Sprint(pos))
	}
	if want := []string{"1 ab", "10 c d e…", "1", "11"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSearchAnyLayout(t *testing.T) {
	s := schemas.Markdown()
	block := func(name, text string) *doc.Node {
		n, err := s.Node(name).New(doc.Attrs{}, doc.NewFragment(s.Text(text, doc.MarkSet{})), doc.MarkSet{})
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	blocks := slices.Repeat([]*doc.Node{block("paragraph", "a:\n  b")}, 100) // enough to be filtered
	d, err := s.Top().New(doc.Attrs{}, doc.NewFragment(append(blocks, block("code_block", "x a:\n  b y"))...), doc.MarkSet{})
	if err != nil {
		t.Fatal(err)
	}
	if hits := slices.Collect(d.Search(doc.Query{Text: "a: b", Similar: true}, 0)); len(hits) != 0 {
		t.Errorf("without AnyLayout: got %v", hits)
	}
	hits := slices.Collect(d.Search(doc.Query{Text: "a: b", Similar: true, AnyLayout: true}, 0))
	if len(hits) != 1 || hits[0].Text() != "a:\n  b" || !hits[0].Similar || hits[0].To-hits[0].From != 6 {
		t.Errorf("got %v, want one similar match, in the code", hits)
	}
}
