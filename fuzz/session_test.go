package fuzz

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/transform"
)

type object = map[string]any

// A state is all of an editor that a call might change.
type state struct {
	doc       *doc.Node
	data      string // of its file
	revision  int
	selection editor.Selection
}

func stateOf(e *editor.Editor) state {
	return state{e.Doc(), string(e.Bytes()), e.Revision(), e.Selection()}
}

func (a state) same(b state) bool {
	return a.doc.Equal(b.doc) && a.data == b.data && a.revision == b.revision && a.selection == b.selection
}

// A session is an agent at the tools of one editor.
type session struct {
	testing.TB
	kind    uint8
	editor  *editor.Editor
	tools   *tools.Set
	handles []string // all that it was given
	cursor  any      // the latest
}

// newSession opens d. If the test fails, its log tells what was done.
func newSession(t testing.TB, d document) *session { return newSessionIn(t, d, "") }

// newSessionIn is like newSession, for a file in a Markdown dialect.
func newSessionIn(t testing.TB, d document, dialect string) *session {
	e := d.openIn(t, dialect)
	t.Logf("document of kind %d, in the dialect %q: %q", d.kind%kinds, dialect, d.text)
	return &session{TB: t, kind: d.kind % kinds, editor: e, tools: tools.New(tools.Options{}, e)}
}

// openLike opens text in the kind and the dialect of the session's document.
func (s *session) openLike(text string) (*editor.Editor, error) {
	return document{s.kind, text}.tryOpen(s.editor.Dialect())
}

func (s *session) call(tool string, args object) object {
	args["id"] = "d"
	var data bytes.Buffer
	enc := json.NewEncoder(&data)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(args); err != nil {
		s.Fatal(err)
	}
	return s.callRaw("openleaf_"+tool, strings.TrimSpace(data.String()))
}

// callRaw makes a call, and checks what holds for every one: the answer is an
// envelope, and only a write that succeeds changes anything.
func (s *session) callRaw(tool, args string) (result object) {
	before := stateOf(s.editor)
	reply := s.tools.Call(context.Background(), tool, json.RawMessage(args))
	after := stateOf(s.editor)
	s.Logf("%s %s: %s", tool, args, doc.Abbreviate(reply.String(), 200))
	if err := json.Unmarshal(reply.JSON, &result); err != nil || !utf8.Valid(reply.JSON) {
		s.Fatalf("the answer is not a JSON object: %v", err)
	}
	message, _ := result["message"].(string)
	switch token, _ := result["error"].(string); {
	case result["ok"] == true && token == "" && reply.Error == "":
	case result["ok"] != false || token != string(reply.Error) || message == "" || !slices.Contains(strings.Fields(errorTokens), token):
		s.Fatalf("the answer is not an envelope: %s", reply)
	case token == "refused" && (strings.Contains(message, "failed inside the host") || strings.Contains(message, "panicked")):
		s.Fatalf("the call panicked: %s", message)
	}
	writes := slices.Contains([]string{"openleaf_replace_at", "openleaf_insert_html", "openleaf_apply_command", "openleaf_edit"}, tool)
	if !after.same(before) && (!writes || result["ok"] == false || result["dry_run"] == true) {
		s.Fatalf("a call that did not write changed %+v to %+v", before, after)
	}
	if !after.same(before) {
		checkValid(s, after.doc)
		if after.revision != before.revision+1 || result["revision"] != float64(after.revision) {
			s.Fatalf("the revision went from %d to %d", before.revision, after.revision)
		}
	}
	s.note(result)
	return result
}

const errorTokens = `invalid-argument unknown-tool unknown-editor stale-handle stale-revision unknown-command unsupported-command
	no-match ambiguous-match preserved-region rejected-content invalid-position refused`

// note keeps the handles and the cursor in a result.
func (s *session) note(value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			s.note(item)
		}
	case object:
		if h, ok := v["handle"].(string); ok {
			s.handles = append(s.handles, h)
		}
		if cursor, ok := v["cursor"]; ok {
			s.cursor = cursor
		}
		for _, key := range []string{"matches", "similar", "outline", "blocks", "headings", "selection"} {
			s.note(v[key])
		}
	}
}

// handle picks a handle, more often a late one, and first looks for some if need be.
func (s *session) handle(c *choices) string {
	if len(s.handles) == 0 || c.oneIn(2) {
		if c.oneIn(3) {
			s.call("get_structure", object{})
		} else {
			s.call("find_text", object{"text": c.phrase(s.editor.Doc())})
		}
	}
	if len(s.handles) == 0 {
		return "none"
	}
	return s.handles[len(s.handles)-1-c.below(min(len(s.handles), pick(c, 1, 8, 256)))]
}

func (c *choices) scope() string {
	return pick(c, "text", "text", "text", "text", "text", "block", "block", "block", "item", "row", "section", "document")
}

func (s *session) target(c *choices) object {
	target := object{"scope": c.scope()}
	switch {
	case target["scope"] == "document":
	case c.oneIn(3):
		target["handle"] = s.handle(c)
	default:
		target["text"], target["occurrence"] = c.phrase(s.editor.Doc()), pick(c, 1, 1, 1, 2)
	}
	return target
}

// html picks content to write.
func (c *choices) html() string {
	shape := pick(c, "%s", "%s", "%s", "<b>%s</b>", "a<i>%s</i>b", `<a href="/u">%s</a>`, "<code>%s</code>", "%s<br>b", "<p>%s</p>",
		"<p>%s</p><p>b</p>", `<h2 id="top">%s</h2>`, "<ul><li>%s</li><li>b</li></ul>", `<ol start="7"><li>%s<ul><li>b</li></ul></li></ol>`,
		"<li>%s</li>", "<blockquote>%s</blockquote>", "<pre>%s\n\n```</pre>", "<tr><td>%s</td><td>b</td></tr>",
		"<table><tr><th>%s</th></tr><tr><td>b</td></tr></table>", `<img src="i.png" alt="%s">`, "<hr>%s",
		`<div class="c"><span title="t">%s</span></div>`, `<p onclick="go()">%s<script>go()</script><!-- c --></p>`)
	return fmt.Sprintf(shape, strings.NewReplacer("&", "&amp;", "<", "&lt;").Replace(c.text()))
}

// op picks one op of openleaf_edit.
func (s *session) op(c *choices) object {
	kind := pick(c, "replace", "replace", "insert", "insert", "delete", "move", "command", "command", "set")
	op := s.target(c)
	op["op"] = kind
	if _, ok := op["text"]; ok && kind != "move" && c.oneIn(6) {
		delete(op, "occurrence")
		op["all"], op["ignore_case"] = true, c.oneIn(2)
	}
	switch kind {
	case "insert":
		op["position"] = pick(c, "after", "before")
		fallthrough
	case "replace":
		if c.oneIn(4) {
			op["markdown"] = pick(c, "", "**b** ", "- [x] ", "## ", "> ", "| a |\n|--:|\n| ", "```js\n") + c.text()
		} else {
			op["html"] = c.html()
		}
	case "move":
		op["to"], op["position"] = s.target(c), pick(c, "after", "before")
	case "command":
		name, value := c.command()
		if op["command"] = name; value != "" {
			op["value"] = value
		}
	case "set":
		op["attrs"] = pick(c, object{"href": "/set"}, object{"src": "set.png"}, object{"alt": `a "b" ]`}, object{"title": `t "(u)`},
			object{"title": nil}, object{"width": 9}, object{"align": "right"}, object{"align": nil}, object{"level": 4},
			object{"language": "c++"}, object{"language": nil}, object{"start": 9}, object{"checked": true}, object{"checked": nil})
	}
	return op
}

// edit runs ops on the current revision.
func (s *session) edit(ops ...object) object {
	return s.call("edit", object{"ops": ops, "base_revision": s.editor.Revision()})
}

// savedByPerson picks what a person might save over a file that holds data.
func (c *choices) savedByPerson(data string) []byte {
	lines := strings.SplitAfter(data, "\n")
	i, j := c.below(len(lines)), c.below(len(lines))
	switch c.below(5) {
	case 0:
		lines = slices.Delete(lines, i, i+1)
	case 1:
		lines = slices.Insert(lines, i, lines[j])
	case 2:
		lines[i], lines[j] = lines[j], lines[i]
	default:
		chars := strings.Split(lines[i], "")
		at := c.below(len(chars) + 1)
		lines[i] = strings.Join(slices.Replace(chars, at, min(at+c.below(6), len(chars)), c.text()), "")
	}
	return []byte(strings.Join(lines, ""))
}

// personSaves has the person save over the file, which may lack the latest edits.
func (s *session) personSaves(c *choices) error {
	if !c.oneIn(4) {
		s.editor.Merge(s.editor.Bytes()) // as if those had been saved
	}
	data := c.savedByPerson(string(s.editor.Bytes()))
	s.Logf("the person saves %q", data)
	return s.editor.Merge(data)
}

// personEdits makes one edit as the author.
func (s *session) personEdits(c *choices) error {
	return s.editor.Apply(func(tr *transform.Transform) error {
		err := c.transform(tr)
		for _, step := range tr.Steps() {
			s.Logf("the person's step: %s", jsonOf(step))
		}
		return err
	})
}
