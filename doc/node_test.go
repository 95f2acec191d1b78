package doc_test

import (
	"errors"
	"testing"

	"github.com/stet-engine/stet/doc"
)

func TestResolve(t *testing.T) {
	b := newBuilder(t)
	d := b.node("doc", b.p("a"), b.node("blockquote", b.p("🌿", b.em("cd"))))
	p, err := d.Resolve(8)
	if err != nil {
		t.Fatal(err)
	}
	got := [...]int{p.Depth(), p.Before(1), p.Start(2), p.End(2), p.After(1), p.Index(0), p.Index(2), p.ParentOffset(), p.TextOffset(), p.SharedDepth(1)}
	if want := [...]int{2, 3, 5, 9, 11, 1, 1, 3, 1, 0}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if before, after := p.NodeBefore().String(), p.NodeAfter().String(); before != `em("c")` || after != `em("d")` {
		t.Errorf("around it are %s and %s", before, after)
	}
	for _, pos := range []int{-1, 6, 12} {
		if _, err := d.Resolve(pos); !errors.Is(err, doc.ErrPosition) {
			t.Errorf("Resolve(%d) gives %v", pos, err)
		}
	}
}

func TestSliceGoesBack(t *testing.T) {
	b := newBuilder(t)
	d := b.node("doc", b.p("ab", b.node("image")), b.node("bullet_list", b.node("list_item", b.p("c", b.em("d")), b.node("blockquote", b.p("e")))), b.p())
	for from := range d.Content().Size() + 1 {
		for to := from; to <= d.Content().Size(); to++ {
			s, err := d.Slice(from, to)
			if err != nil || s.Size() != to-from {
				t.Fatalf("Slice(%d, %d) = %v, %v", from, to, s, err)
			}
			if got, err := d.Replace(from, to, s); err != nil || !got.Equal(d) {
				t.Errorf("Replace(%d, %d, %v) = %v, %v", from, to, s, got, err)
			}
		}
	}
}

func TestReplaceRefuses(t *testing.T) {
	b := newBuilder(t)
	d := b.node("doc", b.p("ab"), b.node("codeBlock", "c"))
	closed := func(n *doc.Node) doc.Slice { return doc.Slice{Content: doc.NewFragment(n)} }
	for name, c := range map[string]struct {
		from, to int
		slice    doc.Slice
		want     error
	}{
		"backwards":         {2, 1, doc.Slice{}, doc.ErrPosition},
		"uneven depths":     {0, 1, doc.Slice{}, doc.ErrInvalid},
		"emptied document":  {0, 7, doc.Slice{}, doc.ErrInvalid},
		"mark in code":      {5, 5, closed(b.em("x")), doc.ErrInvalid},
		"invalid inside":    {0, 0, closed(b.node("blockquote")), doc.ErrInvalid},
		"open past a leaf":  {1, 1, doc.Slice{Content: doc.NewFragment(b.node("image")), OpenStart: 1, OpenEnd: 1}, doc.ErrInvalid},
		"negative opening":  {1, 1, doc.Slice{OpenStart: -1, OpenEnd: -1}, doc.ErrInvalid},
		"another schema's":  {0, 0, closed(newBuilder(t).p()), doc.ErrInvalid},
		"incompatible join": {1, 1, doc.Slice{Content: doc.NewFragment(b.node("blockquote")), OpenStart: 1, OpenEnd: 1}, doc.ErrInvalid},
	} {
		if _, err := d.Replace(c.from, c.to, c.slice); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestMarkSet(t *testing.T) {
	b := newBuilder(t)
	for want, names := range map[string][]string{
		`link(em(bold("x")))`: {"bold", "link", "em", "bold"},
		`code("x")`:           {"em", "code", "bold"},
	} {
		var set doc.MarkSet
		for _, name := range names {
			set = set.Add(b.mark(name))
		}
		if got := b.Text("x", set).String(); got != want {
			t.Errorf("%v gives %s, want %s", names, got, want)
		}
	}
	linked := b.node("doc", b.p(b.Text("x", doc.NewMarkSet(b.mark("link"), b.mark("em")))))
	if end, _ := linked.Resolve(2); !end.Marks().Equal(doc.NewMarkSet(b.mark("em"))) {
		t.Errorf("text typed after a link gets %v", b.Text("y", end.Marks()))
	}
}
