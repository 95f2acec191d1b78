package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/transform"
)

// BenchmarkFile works on 1 MB of real files, joined.
func BenchmarkFile(b *testing.B) {
	var src string
	for _, s := range realFiles(b) {
		if len(src) < 1<<20 && len(s.Markdown) < 100_000 && !strings.Contains(s.Markdown, "\r") && !strings.Contains(s.Markdown, "\nimport ") {
			src += s.Markdown + "\n\n"
		}
	}
	source := open(b, src)
	tr := transform.New(source.Doc())
	if err := replace(" the ", " a ")(tr); err != nil {
		b.Fatal(err)
	}
	gfm := parser.New(parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser()))
	for _, work := range []struct {
		name string
		do   func()
	}{
		{"goldmark", func() { gfm.ParseStringSource(src) }},
		{"Open", func() { open(b, src) }},
		{"Save", func() { source.Save(tr.Doc(), nil) }},
		{"Render", func() { markdown.Render(source.Doc().Content()) }},
	} {
		b.Run(work.name, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				work.do()
			}
		})
	}
}

func BenchmarkSaveEveryBlockChanged(b *testing.B) {
	for _, format := range []string{"Acme has *item* %d.\n\n", "- Acme %d\n", "Acme%d\n\n"} {
		for _, blocks := range []int{5_000, 50_000} {
			var src strings.Builder
			for i := range blocks {
				fmt.Fprintf(&src, format, i)
			}
			source := open(b, src.String())
			cur := parse(strings.ReplaceAll(src.String(), "Acme", "Zenith Cloud"))
			b.Run(fmt.Sprintf("%q/%d", format, blocks), func(b *testing.B) {
				for b.Loop() {
					if _, _, err := source.Save(cur, nil); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
