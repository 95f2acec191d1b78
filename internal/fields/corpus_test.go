package fields_test

import (
	"errors"
	"flag"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/testenv"
)

var every = flag.Int("every", 5, "take every `N`th page of the corpus")

// Changing one letter in every field and address of a real page changes just those bytes.
func TestCorpusChangesOnlyFields(t *testing.T) {
	const from, to = 'r', 'q' // which no scheme has
	op := editor.Op{Kind: editor.Replace, Plain: string(to), Target: editor.Target{Text: string(from), All: true, In: editor.InFields | editor.InAddresses}}
	seen, pages, places := 0, 0, 0
	for _, folder := range []string{"sites", "markdown", "html"} {
		check(t, filepath.WalkDir(testenv.Data(t, "corpus", folder), func(path string, _ fs.DirEntry, err error) error {
			if editor.FileFormat(path) == "" {
				return err
			}
			seen++
			if seen%*every != 0 {
				return nil
			}
			e, err := editor.Open(path)
			if err != nil {
				return err
			}
			before := e.Bytes()
			result, err := e.Edit(op)
			if err != nil {
				if !errors.Is(err, editor.ErrNoMatch) {
					t.Errorf("%s: %v", path, err)
				}
				return nil
			}
			pages, places = pages+1, places+result.Ops[0].Count
			after := e.Bytes()
			for i := range max(len(before), len(after)) {
				if i == min(len(before), len(after)) || before[i] != after[i] && (before[i] != from || after[i] != to) {
					start := max(i-40, 0)
					t.Errorf("%s:\n got %.100q\nfrom %.100q", path, after[start:], before[start:])
					break
				}
			}
			return nil
		}))
	}
	t.Logf("%d places in %d pages", places, pages)
	if pages == 0 {
		t.Error("no page has a field")
	}
}
