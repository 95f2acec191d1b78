package collab_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/collab"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

func start(t *testing.T, schema *doc.Schema, html string) (*editor.Editor, *collab.Authority) {
	d, _, err := htmldoc.Parse(schema, html, limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	e := editor.New(d, editor.Options{})
	a := collab.New(e)
	t.Cleanup(a.Close)
	return e, a
}

func send(a *collab.Authority, version int, steps ...string) error {
	s := collab.Submission{Version: version, ClientID: json.RawMessage(`"c"`)}
	for _, step := range steps {
		s.Steps = append(s.Steps, json.RawMessage(step))
	}
	return a.Receive(s)
}

func insert(node string) string {
	return `{"stepType":"replace","from":0,"to":0,"slice":{"content":[` + node + `]}}`
}

func TestVetting(t *testing.T) {
	mark := func(m string) string { return `{"stepType":"addMark","from":1,"to":2,"mark":` + m + `}` }
	attr := func(name, value string) string {
		return `{"stepType":"attr","pos":0,"attr":"` + name + `","value":` + value + `}`
	}
	table := func(attrs string) string {
		return insert(`{"type":"table","attrs":` + attrs + `,"content":[{"type":"table_row"}]}`)
	}
	for step, want := range map[string]error{
		mark(`{"type":"link","attrs":{"href":"https://a.test/?a;b","title":"a (b)"}}`): nil,
		mark(`{"type":"text_color","attrs":{"color":"rgb(1, 2, 3)"}}`):                 nil,
		attr("align", `"center"`):                                                        nil,
		attr("__openleafCarried", `{"class":"x"}`):                                       nil,
		attr("__openleafCarried", `{"style":"position:sticky"}`):                         nil, // the host's own
		table(`{"caption":"<caption>a</caption>"}`):                                      nil,
		insert(`{"type":"unknown_block","attrs":{"html":"<div class=\"own\">x</div>"}}`): nil,

		mark(`{"type":"link","attrs":{"href":" javascript:go()"}}`):                                            collab.ErrUnsafe,
		mark(`{"type":"link","attrs":{"href":["javascript:go()"]}}`):                                           collab.ErrUnsafe,
		mark(`{"type":"text_color","attrs":{"color":"red;position:fixed"}}`):                                   collab.ErrUnsafe,
		`{"stepType":"markSet","steps":[` + mark(`{"type":"link","attrs":{"href":"data:,"}}`) + `]}`:           collab.ErrUnsafe,
		attr("__openleafCarried", `{"onclick":"go()"}`):                                                        collab.ErrUnsafe,
		attr("__openleafCarried", `{"style":"position:fixed"}`):                                                collab.ErrUnsafe,
		attr("__openleafCarried", `"onclick"`):                                                                 collab.ErrUnsafe,
		table(`{"caption":"<caption><img src=x onerror=go()></caption>"}`):                                     collab.ErrUnsafe,
		table(`{"style":"background-color:url(/track)"}`):                                                      collab.ErrUnsafe,
		insert(`{"type":"iframe","attrs":{"src":"https://a.test/"}}`):                                          collab.ErrUnsafe,
		insert(`{"type":"unknown_block","attrs":{"html":"<script>go()</script>"}}`):                            collab.ErrUnsafe,
		insert(`{"type":"blockquote"}`):                                                                        doc.ErrInvalid,
		insert(`{"type":"paragraph","content":[{"type":"text","text":"` + strings.Repeat("x", 1<<20) + `"}]}`): limit.ErrExceeded,
	} {
		e, a := start(t, schemas.OpenLeaf(), `<p style="position:sticky">a</p><div class="own">x</div>`)
		before := e.Revision()
		if err := send(a, a.Snapshot().Version, step); !errors.Is(err, want) || (e.Revision() == before) != (want != nil) {
			t.Errorf("%.150s: got %v and %v, want %v", step, err, e.Doc(), want)
		}
	}
}

func TestAllowingMore(t *testing.T) {
	const never, ifAllowed, always = 0, 1, 2
	mark := func(name, attr, value string) string {
		return `{"stepType":"addMark","from":1,"to":2,"mark":{"type":"` + name + `","attrs":{"` + attr + `":"` + value + `"}}}`
	}
	image := func(src string) string { return insert(`{"type":"image","attrs":{"src":"` + src + `"}}`) }
	const mention = `{"type":"mention","attrs":{"id":"al@a.test","label":"Al (QA)","mentionSuggestionChar":"@"}}`
	for step, passes := range map[string]int{
		insert(`{"type":"paragraph","attrs":{"id":"1f-2e","textAlign":"center"},"content":[` + mention + `]}`): always,

		mark("highlight", "color", "#ffc078"):                    always,
		mark("textStyle", "fontFamily", `\"Comic Sans\", serif`): always,
		mark("textStyle", "color", "var(--red)"):                 ifAllowed,
		mark("highlight", "color", "oklch(70% 0.1 90)"):          ifAllowed,
		mark("link", "href", "sms:+15550100"):                    ifAllowed,
		image("data:image/png;base64,AAAA"):                      ifAllowed,
		mark("link", "href", " JavaScript:go()"):                 never,
		mark("link", "href", "data:text/html,x"):                 never,
		mark("link", "href", "data:image/png;base64,AAAA"):       never,
		mark("textStyle", "color", "red;position:fixed"):         never,
		mark("textStyle", "backgroundColor", "url(/track)"):      never,
		mark("textStyle", "color", "expression(go())"):           never,
		image("data:image/svg+xml;base64,AAAA"):                  never,
	} {
		for _, allow := range []bool{false, true} {
			e, _ := start(t, schemas.Tiptap(), "<p>a</p>")
			a := collab.NewWith(e, collab.Options{Allow: func(collab.Value) bool { return allow }})
			want := collab.ErrUnsafe
			if passes == always || passes == ifAllowed && allow {
				want = nil
			}
			if err := send(a, a.Snapshot().Version, step); !errors.Is(err, want) {
				t.Errorf("%s, allowing more: %v: got %v, want %v", step, allow, err, want)
			}
		}
	}
}

func TestNumbersFromBeforeARestart(t *testing.T) {
	old, oldAuthority := start(t, schemas.Basic(), "<p>a</p>")
	e, a := start(t, schemas.Basic(), "<p>a person's work</p>")
	wipe := []editor.Op{{Kind: editor.Delete, Target: editor.Target{Scope: editor.ScopeDocument}}}
	for _, revision := range []int{0, old.Revision()} {
		if _, err := e.Write(editor.Request{Ops: wipe, BaseRevision: &revision}); !errors.Is(err, editor.ErrStaleRevision) {
			t.Errorf("a write to revision %d: got %v", revision, err)
		}
	}
	for _, version := range []int{0, oldAuthority.Snapshot().Version} {
		_, waited := a.Since(t.Context(), version)
		if sent := send(a, version, insert(`{"type":"horizontal_rule"}`)); !errors.Is(sent, collab.ErrVersion) || !errors.Is(waited, collab.ErrVersion) {
			t.Errorf("version %d: got %v and %v", version, sent, waited)
		}
	}
}

func TestVersions(t *testing.T) {
	_, a := start(t, schemas.Basic(), "<p>a</p>")
	rule := insert(`{"type":"horizontal_rule"}`)
	v := a.Snapshot().Version
	waited := make(chan collab.Update)
	go func() {
		update, _ := a.Since(t.Context(), v)
		waited <- update
	}()
	if err := send(a, v, rule, rule); err != nil {
		t.Fatal(err)
	}
	if update := <-waited; update.Version != v+2 || len(update.Steps) != 2 || string(update.ClientIDs[1]) != `"c"` {
		t.Errorf("got %+v", update)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	none, _ := a.Since(ended, v+2)
	_, ahead := a.Since(ended, v+3)
	if behind := send(a, v+1, rule); !errors.Is(behind, collab.ErrBehind) || !errors.Is(ahead, collab.ErrVersion) || len(none.Steps) != 0 {
		t.Errorf("got %v, %v and %+v", behind, ahead, none)
	}
}

// Two real prosemirror-collab clients edit at random while an agent answers each
// of their changes with a write of its own.
func TestRealClientsConverge(t *testing.T) {
	node := testenv.Program(t, "node")
	if _, err := os.Stat("testdata/node_modules"); err != nil {
		testenv.Missing(t, "run npm ci in editor/collab/testdata")
	}
	e, a := start(t, schemas.Basic(), "<p>one two three</p><ul><li>four five</li></ul><p>six</p>")
	writes := 0
	e.OnChange(func(c editor.Change) {
		if c.Origin.Client == "" {
			return
		}
		op := editor.Op{Kind: editor.Insert, Target: editor.Target{Text: "e", Occurrence: 1 + writes%3}, Position: editor.After, Content: sanitize.HTML("<b>e🌿</b>")}
		if _, err := e.Edit(op); err == nil {
			writes++
		}
	})
	server := httptest.NewServer(handler(a))
	defer server.Close()
	cmd := exec.CommandContext(t.Context(), node, "testdata/clients.js", server.URL)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	var report struct {
		Docs      []json.RawMessage
		Conflicts int
	}
	if err := json.Unmarshal(out, &report); err != nil {
		t.Fatal(err)
	}
	server.Close()
	if len(report.Docs) != 2 || report.Conflicts == 0 || writes < 10 {
		t.Fatalf("%d clients met %d conflicts and %d writes of the agent", len(report.Docs), report.Conflicts, writes)
	}
	for i, data := range report.Docs {
		if d, err := e.Schema().ParseDoc(data, limit.Limits{}); err != nil || !d.Equal(e.Doc()) {
			t.Errorf("client %d has %v, %v\nand the authority %v", i, d, err, e.Doc())
		}
	}
}
