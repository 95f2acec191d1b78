package folder_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/tools"
)

// servePages serves 1,000 real pages, of which every fifth names a product.
func servePages(b *testing.B) served {
	pages := testenv.Files(b, "corpus/sites/*/*/*.md")
	b.Chdir(b.TempDir())
	for i := range 1000 {
		data, err := os.ReadFile(pages[i%len(pages)])
		check(b, err)
		if i%5 == 0 {
			data = append(data, "\n\nMade with Quuxcorp tools.\n"...)
		}
		write(b, fmt.Sprintf("docs/%d/%d.md", i/100, i), string(data))
	}
	return serve(b, autoSave, tools.Options{Review: review.New(review.Folder("."), review.Options{})}, ".")
}

func BenchmarkSearchForARarePhrase(b *testing.B) {
	s := servePages(b)
	for b.Loop() {
		s.call("", "search_files", args{"text": "rare zebra crossing"})
	}
}

func BenchmarkRenameInAFifthOfThePages(b *testing.B) {
	s := servePages(b)
	old, now := "Quuxcorp", "Zyxcorp"
	for b.Loop() {
		s.call("", "edit", args{"under": ".", "ops": []args{{"op": "replace", "text": old, "all": true, "html": now}}})
		old, now = now, old
	}
}
