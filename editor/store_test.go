package editor_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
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

func TestUntoldSpacesAreWrittenOnce(t *testing.T) {
	for _, name := range []string{"a.html", "a.md"} {
		e, err := editor.OpenBytes(name, []byte("one two three four five\nsix seven\n\nother\n"), editor.Options{})
		must(t, err)
		words := func(pairs ...string) {
			t.Helper()
			for pair := range slices.Chunk(pairs, 2) {
				want := strings.Replace(string(e.Bytes()), pair[0], pair[1], 1)
				must(t, edit(e, replace(pair[0], pair[1])))
				wantBytes(t, e, want)
			}
		}
		must(t, edit(e, editor.Op{Kind: editor.Delete, Target: editor.Target{Text: "two"}}))
		must(t, edit(e, editor.Op{Kind: editor.Insert, Target: editor.Target{Text: "five"}, Position: editor.After, Content: sanitize.Text(" A ")}))
		words("six", "6", "other", "else")
		must(t, errors.Join(e.Undo(), e.Redo()))
		words("one", "1", "three", "3", "seven", "7")
	}
}

func TestRaisedLimitsApplyToContent(t *testing.T) {
	long := sanitize.HTML("<p>" + strings.Repeat("a", 1<<20) + "</p>")
	for size, want := range map[int]error{0: limit.ErrExceeded, 2 << 20: nil} {
		e := newEditor(t, "<p>x</p>", editor.Options{Limits: limit.Limits{ContentBytes: size}})
		wantError(t, e.Replace(e.Find("x")[0].Handle, long), want)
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
