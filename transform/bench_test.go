package transform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/transform"
)

// Each edit is made in the middle of a flat document of paragraphs of 100 positions.
func BenchmarkEdit(b *testing.B) {
	rule, paste := fragment(hr()), slice(1, 1, p("a"), h("b"))
	for _, test := range []struct {
		name string
		edit func(tr *T, pos int) error
	}{
		{"type", func(tr *T, pos int) error { return tr.InsertText(pos, pos, "x") }},
		{"split", func(tr *T, pos int) error { return tr.Split(pos, 1) }},
		{"mark", func(tr *T, pos int) error { return tr.AddMark(pos, pos+5, em) }},
		{"delete-across", func(tr *T, pos int) error { return tr.Delete(pos, pos+100) }},
		{"fit-block", func(tr *T, pos int) error { return tr.Insert(pos, rule) }},
		{"paste", func(tr *T, pos int) error { return tr.ReplaceRange(pos, pos, paste) }},
		{"block-type", func(tr *T, pos int) error { return tr.SetBlockType(pos, pos, schema.Node("h"), doc.Attrs{}) }},
	} {
		for _, size := range []int{10_000, 10_000_000} {
			b.Run(fmt.Sprintf("%s/%dKB", test.name, size/1000), func(b *testing.B) {
				paragraphs, one := make([]any, size/100), p(strings.Repeat("x", 98))
				for i := range paragraphs {
					paragraphs[i] = one
				}
				d := root(paragraphs...)
				b.ReportAllocs()
				for b.Loop() {
					if err := test.edit(transform.New(d), size/2+50); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
