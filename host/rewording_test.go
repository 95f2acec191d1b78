package host_test

import (
	"encoding/json"
	"testing"

	"github.com/stet-engine/stet/tools"
)

func TestRewordingKeepsWhatContentCannotSay(t *testing.T) {
	const stored = `{"type":"doc","content":[{"type":"paragraph","content":[
		{"type":"text","text":"The "},
		{"type":"text","text":"red alert","marks":[{"type":"textStyle","attrs":{"color":"var(--red)"}}]},
		{"type":"text","text":" is "},
		{"type":"text","text":"loud","marks":[{"type":"underline"}]},
		{"type":"text","text":" 😀 so "},
		{"type":"text","text":"text us","marks":[{"type":"link","attrs":{"href":"sms:1"}}]}]}]}`
	const red = `<span style="color: var(--red);">`
	const link = `<a target="_blank" rel="noopener noreferrer nofollow" href="sms:1">text us</a>`
	h := newHost(sqlite(t))
	set := tools.New(tools.Options{Library: h})
	for _, c := range []struct{ format, content, want string }{
		{"html", `<p>A red alert is loud</p>`, `<p>A ` + red + `red alert</span> is loud</p>`},
		{"html", `The red <i>light</i> is on`, `<p>The ` + red + `red <em>light</em></span> is on</p>`},
		{"html", `<p>Nothing of it stays</p>`, `<p>Nothing of it stays</p>`},
		{"html", `<p>So text us</p>`, `<p>So text us</p>`},
		{"markdown", `## The red alert is loud`, `<h2>The ` + red + `red alert</span> is <u>loud</u></h2>`},
		{"markdown", `It is loud 😀 so *do* [text us](sms:1)`, `<p>It is <u>loud</u> 😀 so <em>do</em> ` + link + `</p>`},
	} {
		check(t, h.Create(t.Context(), c.content, []byte(stored)))
		op := map[string]string{"op": "replace", "text": "alert", "scope": "block", c.format: c.content}
		args, err := json.Marshal(map[string]any{"id": c.content, "ops": []any{op}})
		check(t, err)
		reply := set.Call(t.Context(), "openleaf_edit", json.RawMessage(args))
		e, _, err := h.Open(t.Context(), c.content)
		check(t, err)
		if got := e.HTML(); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s\nthe reply is %s", c.content, got, c.want, reply)
		}
	}
}
