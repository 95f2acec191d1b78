package tiptaptest

import (
	"encoding/json"
	"flag"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/transform/command"
)

var (
	editsFlag = flag.Int("edits", 1000, "how many edits to make in each schema")
	seedFlag  = flag.Int("seed", 0, "the seed of the first document")
)

const editsInDocument = 20

// TestEdits has Tiptap choose edits, and judge their results. See edits.js.
func TestEdits(t *testing.T) {
	tt := startTiptap(t)
	for name, s := range map[string]*doc.Schema{"built in": schemas.Tiptap(), "exported": exportedSchema(tt)} {
		landed, refused, faults := map[string]int{}, map[string]int{}, 0
		for seed := *seedFlag; seed < *seedFlag+*editsFlag/editsInDocument && faults < 5; seed++ {
			d := parseDoc(t, s, ask[made](tt, "make", args{"seed": seed}).Doc)
			ed := editor.New(d, editor.Options{ID: "doc", Toolbar: new(command.DefaultToolbar + " " + command.TableToolbar)})
			set := tools.New(tools.Options{}, ed)
			for range editsInDocument {
				edit := ask[struct {
					Kind string
					Op   json.RawMessage
				}](tt, "edit", args{"mentionsHaveRule": s == schemas.Tiptap()})
				reply := set.Call(t.Context(), "openleaf_edit", json.RawMessage(`{"id":"doc","ops":[`+string(edit.Op)+`]}`))
				if verdict := ask[string](tt, "judge", args{"doc": ed.Doc(), "error": reply.Error}); verdict != "" {
					t.Errorf("%s, seed %d: %s\n%.300s\n%s", name, seed, edit.Op, reply.JSON, verdict)
					faults++
					break
				}
				if reply.Error == "" {
					landed[edit.Kind]++
				} else {
					refused[edit.Kind]++
				}
			}
		}
		t.Logf("%s: landed %v; refused %v", name, landed, refused)
		// The judge lets these be refused, but not as a rule.
		for _, kind := range []string{"changeTable", "runCommand"} {
			if landed[kind] < refused[kind] {
				t.Errorf("%s: %s landed %d times, and was refused %d times", name, kind, landed[kind], refused[kind])
			}
		}
	}
}
