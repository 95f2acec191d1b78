package editor_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/sanitize"
)

// On real pages, in both HTML schemas, each write gives a valid document or a
// documented refusal, and one undo takes them all back.
func TestRealPages(t *testing.T) {
	for _, path := range testenv.Files(t, "corpus/html/*.html") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(path)
			must(t, err)
			page, err := editor.OpenBytes(path, data, editor.Options{})
			must(t, err)
			exercise(t, editor.New(page.Doc(), editor.Options{}))

			e := newEditor(t, string(data), editor.Options{})
			wantHTML(t, newEditor(t, e.HTML(), editor.Options{}), e.HTML())
			exercise(t, e)
		})
	}
}

func exercise(t *testing.T, e *editor.Editor) {
	r, original, commands := rand.New(rand.NewPCG(7, 7)), e.Doc(), e.Commands()
	first := e.Revision()
	contents := []string{"new <b>words</b>", "<h2>Title</h2><p>Body</p>", "<li>item</li>", "<tr><td>cell</td></tr>"}
	for range 30 {
		outline, err := e.Outline(editor.OutlineQuery{}, editor.Page{Max: 100})
		must(t, err)
		if len(outline.Blocks) == 0 {
			break
		}
		block := outline.Blocks[r.IntN(len(outline.Blocks))]
		h := block.Handle
		if word, _, _ := strings.Cut(block.Text, " "); r.IntN(2) == 0 {
			if found, _ := e.Search(doc.Query{Text: word}, editor.Page{Max: 5}); len(found.Matches) > 0 {
				h = found.Matches[r.IntN(len(found.Matches))].Handle
			}
		}
		before, content := e.Doc(), sanitize.HTML(contents[r.IntN(len(contents))])
		switch r.IntN(4) {
		case 0:
			err = e.Replace(h, content)
		case 1:
			err = e.Insert(h, editor.After, content)
		case 2:
			err = e.Delete(h)
		default:
			err = e.Command(h, commands[r.IntN(len(commands))].ID)
			if squash := func(d *doc.Node) string { return strings.Join(strings.Fields(d.Content().PlainText()), "") }; squash(before) != squash(e.Doc()) {
				t.Errorf("a command changed the text of %q", block.Text)
			}
		}
		documented := []error{editor.ErrPreserved, editor.ErrPosition, editor.ErrRefused, editor.ErrUnsupportedCommand}
		if err != nil && (e.Doc() != before || strings.Contains(err.Error(), "panic") || !slices.ContainsFunc(documented, func(kind error) bool { return errors.Is(err, kind) })) {
			t.Errorf("at %q: %v", block.Text, err)
		}
		must(t, e.Doc().Check())
	}
	if e.Revision() > first {
		must(t, e.Undo())
	}
	if !e.Doc().Equal(original) {
		t.Error("undo does not restore the document")
	}
}
