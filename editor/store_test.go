package editor_test

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/transform"
)

func wantBytes(t *testing.T, e *editor.Editor, want string) {
	t.Helper()
	if got := string(e.Bytes()); got != want {
		t.Errorf("the file is %q, want %q", got, want)
	}
}

// A write changes its own bytes alone, though an earlier one has left a space that
// the file does not tell, and though it repeats that one's text.
func TestWriteAfterUntoldSpace(t *testing.T) {
	for name, src := range map[string]string{
		"a.html": "<h3><sup>one</h3><p>keep two</p><blockquote>three<p>four &amp; five",
		"a.md":   "__one__\n===\n\nkeep *two* here\n\n> three\n\nfour &amp; five",
	} {
		e, err := editor.OpenBytes(name, []byte(src), editor.Options{})
		must(t, err)
		for _, words := range [][2]string{{"two", " "}, {"three", "six"}, {"one", "three"}, {"four", "one"}, {"keep", "six"}} {
			want := strings.Replace(string(e.Bytes()), words[0], words[1], 1)
			if must(t, edit(e, replace(words[0], words[1]))); words[0] != "two" {
				wantBytes(t, e, want)
			}
		}
		must(t, e.Undo())
		wantBytes(t, e, src)
	}
}

func TestTypingKeepsItsSpaces(t *testing.T) {
	for name, texts := range map[string][2]string{
		"a.html": {"<p>a</p>\n<p>z</p>\n", "<p>a b c</p>\n<p>z</p>\n"},
		"a.md":   {"a\n\nz\n", "a b c\n\nz\n"},
	} {
		e, err := editor.OpenBytes(name, []byte(texts[0]), editor.Options{})
		must(t, err)
		for i, key := range " b c" {
			must(t, e.Apply(func(tr *transform.Transform) error {
				text := doc.NewFragment(e.Schema().Text(string(key), doc.MarkSet{}))
				return tr.Step(transform.ReplaceStep{From: 2 + i, To: 2 + i, Slice: doc.Slice{Content: text}})
			}))
		}
		wantBytes(t, e, texts[1])
	}
}
