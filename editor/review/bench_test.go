package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
)

// BenchmarkRename proposes, accepts and reverts 300 changes in 1 MB of Markdown.
func BenchmarkRename(b *testing.B) {
	var source strings.Builder
	for i := range 9000 {
		name := "Other"
		if i%30 == 0 {
			name = "Acme"
		}
		fmt.Fprintf(&source, "Paragraph %d says that %s makes all kinds of things, and goes on to say so at some length, as they do.\n\n", i, name)
	}
	for b.Loop() {
		d := open(b, review.Memory(), "a.md", source.String())
		check(b, d.Accept(propose(b, d, replace(editor.Target{Text: "Acme", All: true}, "Apex")).Changes...))
		typeOver(b, d.Editor(), "Paragraph 0", "First")
		check(b, d.Revert(1))
	}
}
