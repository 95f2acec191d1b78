package editor_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/stet-engine/stet/editor"
)

const conflict = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n"

// spellings returns a file in the ways that people save it.
func spellings(source string) map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
	return map[string]string{
		"LF": source, "CRLF": strings.ReplaceAll(source, "\n", "\r\n"),
		"BOM": "\uFEFF" + source, "unended": strings.TrimSuffix(source, "\n"), "UTF-16": utf16,
	}
}

func TestConflictMarkersStopAWrite(t *testing.T) {
	fenced := "```\n" + conflict + "```\n"
	for name, c := range map[string]struct{ source, line string }{ // line is "" if there is no conflict
		"plain.md":          {"word\n\n" + conflict, "line 3"},
		"first.md":          {conflict + "\nword\n", "line 1"},
		"diff3.md":          {"word\n\n<<<<<<< HEAD\na\n||||||| base\nb\n=======\nc\n>>>>>>> topic\n", "line 3"},
		"long.md":           {"word\n\n<<<<<<<<< a\nb\n=========\nc\n>>>>>>>>> d\n", "line 3"},
		"half-resolved.md":  {"word\n\n<<<<<<< HEAD\na\n=======\nb\n", "line 3"},
		"front-matter.md":   {"---\n<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n---\n\nword\n", "line 2"},
		"after-sample.md":   {"word\n\n" + fenced + "\n" + conflict, "line 11"},
		"out-of-a-fence.md": {"word\n\n```\n<<<<<<< HEAD\na\n```\nb\n=======\nc\n```\nd\n>>>>>>> topic\n", "line 4"},
		"body.html":         {"<p>word</p>\n" + conflict, "line 2"},
		"script.html":       {"<script>\n" + conflict + "</script>\n<p>word</p>\n", "line 2"},
		"in-a-tag.html":     {"<p>word <img\n" + conflict + "></p>\n", "line 2"},
		"escaped-too.html":  {"<p>word</p><pre>\n" + strings.ReplaceAll(conflict, "<", "&lt;") + "</pre>\n" + conflict, "line 8"},

		"fenced.md":        {"word\n\n" + fenced + "\nHeading\n=======\n", ""},
		"indented.md":      {"word\n\n    <<<<<<< HEAD\n    =======\n    >>>>>>> b\n", ""},
		"one-by-one.md":    {"word\n\n```\n<<<<<<< HEAD\n```\n\n```\n=======\n```\n\n```\n>>>>>>> b\n```\n", ""},
		"opener-only.md":   {"word\n\n```\n<<<<<<< HEAD\n```\n\nHeading\n=======\n", ""},
		"setext-quote.md":  {"word `<<<<<<<`\n\nHeading\n=======\n\n>>>>>>> deep\n", ""},
		"pre.md":           {"word\n\n<pre>\n" + conflict + "</pre>\n", ""},
		"pre.html":         {"<p>word</p>\n<pre>\n" + conflict + "</pre>\n", ""},
		"highlighted.html": {"<p>word</p>\n<PRE><code><span class=k>git</span>\n" + conflict + "</code></PRE>\n", ""},
		"code.html":        {"<p>word <code>\n" + conflict + "</code></p>\n", ""},
	} {
		for spelling, source := range spellings(c.source) {
			e, err := editor.OpenBytes(name, []byte(source), editor.Options{})
			must(t, err)
			err = edit(e, replace("word", "term"))
			refused := errors.Is(err, editor.ErrRefused) && strings.Contains(err.Error(), "conflict markers")
			switch {
			case c.line == "" && err != nil:
				t.Errorf("%s, %s: %v", name, spelling, err)
			case c.line != "" && !(refused && strings.Contains(err.Error(), c.line)):
				t.Errorf("%s, %s: got %v, want a refusal that names %s", name, spelling, err, c.line)
			}
		}
	}
}

func TestThePersonCanResolveAConflict(t *testing.T) {
	path := tempFile(t, "a.md", "word\n\n"+conflict)
	e, err := editor.Open(path)
	must(t, err)
	must(t, e.Apply(typing(1, "a ")))
	must(t, e.Save())
	wantFile(t, path, "a word\n\n"+conflict)
	must(t, e.Undo())
	must(t, e.Save())
	wantFile(t, path, "word\n\n"+conflict)

	must(t, e.Merge([]byte("word\n\nours\n")))
	must(t, edit(e, replace("word", "term")))
}
