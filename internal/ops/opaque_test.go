package ops_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/tools"
)

func TestAtomsWithNoRule(t *testing.T) {
	schema, err := doc.ParseSchema([]byte(`{"nodes": {"doc": {"content": "block+"}, "text": {"group": "inline"},
		"paragraph": {"content": "inline*", "group": "block"},
		"code_block": {"content": "text*", "group": "block", "code": true},
		"poll": {"group": "block", "attrs": {"title": {}}},
		"mention": {"inline": true, "group": "inline", "atom": true, "attrs": {"id": {}, "label": {}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	d, err := schema.ParseDoc([]byte(`{"type":"doc","content":[{"type":"paragraph","content":[{"type":"text","text":"Ask "},
		{"type":"mention","attrs":{"id":"u1","label":"Alice"}},{"type":"text","text":" now"}]},
		{"type":"poll","attrs":{"title":"Lunch"}},{"type":"paragraph","content":[{"type":"text","text":"End"}]}]}`), limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	call := func(tool, args string) (tools.Reply, string) {
		e := editor.New(d, editor.Options{ID: "a"})
		reply := tools.New(tools.Options{}, e).Call(t.Context(), "openleaf_"+tool, json.RawMessage(`{"id":"a"`+args+`}`))
		return reply, e.Doc().Content().PlainText()
	}
	for _, read := range [][2]string{
		{"get_document", ``}, {"get_document", `,"format":"markdown"`}, {"get_document", `,"format":"text"`}, {"get_structure", ``},
	} {
		if reply, _ := call(read[0], read[1]); !strings.Contains(reply.String(), "@Alice") || !strings.Contains(reply.String(), "poll: Lunch") {
			t.Errorf("%s gives %s", read, reply)
		}
	}
	if reply, _ := call("find_text", `,"text":"Ask"`); !strings.Contains(reply.String(), "Ask @Alice now") {
		t.Errorf("a search gives %s", reply)
	}

	const before = "Ask @Alice now\n[poll: Lunch]\nEnd"
	for op, want := range map[string]string{
		`"op":"replace","text":"Ask","scope":"block","html":"Ask her today"`:    "",
		`"op":"replace","text":"Ask","scope":"block","markdown":"Ask *@Alice*"`: "",
		`"op":"replace","text":"Ask @Alice now","html":"Ask Alice now"`:         "",
		`"op":"replace","text":"@Alice","html":"@Bob"`:                          "",
		`"op":"delete","text":"@Alice"`:                                         "",
		`"op":"replace","text":"now","html":"today"`:                            "Ask @Alice today\n[poll: Lunch]\nEnd",
		`"op":"delete","text":"Ask","scope":"block"`:                            "[poll: Lunch]\nEnd",
		`"op":"move","text":"@Alice","to":{"text":"End","position":"after"}`:    "Ask  now\n[poll: Lunch]\nEnd@Alice",
	} {
		reply, text := call("edit", `,"ops":[{`+op+`}]`)
		if want == "" && (reply.Error != tools.PreservedRegion || text != before) || want != "" && text != want {
			t.Errorf("%s gives %s and %q", op, reply, text)
		}
	}
	if reply, text := call("edit", `,"ops":[{"op":"command","text":"Ask","command":"codeBlock"}]`); reply.Error == "" || text != before {
		t.Errorf("making it code gives %s and %q", reply, text)
	}
}
