package editor_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/sanitize"
)

func TestMarkdownThatIsNotUTF8(t *testing.T) {
	const source = "caf\xe9 one\n\ntwo\n"
	for name, c := range map[string]struct {
		op   editor.Op
		want string // or "" for a refusal
	}{
		"ASCII":                   {replace("one", "1"), "caf\xe9 1\n\ntwo\n"},
		"deleting other bytes":    {replace("caf\uFFFD", "tea"), "tea one\n\ntwo\n"},
		"UTF-8":                   {replace("two", "zwölf"), ""},
		"a copy of what was read": {editor.Op{Kind: editor.Insert, Target: editor.Target{Text: "two"}, Position: editor.After, Content: sanitize.Text("caf\uFFFD")}, ""},
		"a line written back":     {write("one", editor.ScopeBlock, "caf\uFFFD 1"), "caf\xe9 1\n\ntwo\n"},
	} {
		e := openMarkdown(t, "github", source)
		_, err := e.Edit(c.op)
		if c.want == "" && (err == nil || !strings.Contains(err.Error(), "not valid UTF-8")) {
			t.Errorf("%s: got the error %v", name, err)
		}
		wantBytes(t, e, cmp.Or(c.want, source))
	}
}
