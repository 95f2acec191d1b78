package conformance

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
)

// A recording is what the reference did: in a scenario, on loading, or with pasted HTML.
type recording struct {
	ID    string
	Steps []map[string]json.RawMessage
	Out   json.RawMessage
	Doc   json.RawMessage
	Error json.RawMessage
}

func readRecordings(t *testing.T) map[string]recording {
	byCase := map[string]recording{}
	for file, prefix := range map[string]string{"scenarios.jsonl": "", "roundtrip.jsonl": "load/", "paste.jsonl": "paste/"} {
		data, err := os.ReadFile(testenv.Data(t, "reference", file))
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var r recording
			if err := json.Unmarshal(line, &r); err != nil {
				t.Fatal(err)
			}
			byCase[prefix+r.ID] = r
		}
	}
	return byCase
}

// satisfies reports whether the reference, as recorded, does what c expects.
func (r recording) satisfies(c Case) bool {
	post := func(value json.RawMessage) json.RawMessage { return object{{"post", value}}.encode() }
	steps := r.Steps
	switch {
	case r.Doc != nil:
		steps = []map[string]json.RawMessage{{"html": post(r.Out), "doc": post(r.Doc)}}
	case r.Out != nil:
		result := object{{"ok", []byte("true")}, {"id", quote("post")}}
		if r.Error != nil {
			result = object{{"ok", []byte("false")}, {"error", r.Error}}
		}
		steps = []map[string]json.RawMessage{{}, {"html": post(r.Out), "result": result.encode()}}
	}
	bound := newNames(c.raw)
	for i := range min(len(steps), len(c.Steps)) {
		want, got := c.Steps[i], steps[i]
		if want.Result != nil && got["result"] != nil && !equal(want.Result, bound.project(want.Result, got["result"])) {
			return false
		}
		for _, snap := range want.Snapshots {
			slots, _ := parseObject(got[string(snap.View)])
			if slots != nil && !equal(snap.Want, slots.get(snap.ID)) {
				return false
			}
		}
	}
	return true
}

func TestDepartureLabelsAreTrue(t *testing.T) {
	recordings := readRecordings(t)
	cases, err := Suite(Core)
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, c := range cases {
		r, ok := recordings[c.ID]
		if !ok {
			continue
		}
		compared++
		switch same := r.satisfies(c); {
		case same && c.Departs != "":
			t.Errorf("%s is marked %s, but expects what the reference does", c.ID, c.Departs)
		case !same && c.Departs == "":
			t.Errorf("%s is not marked as a departure, but the reference fails it", c.ID)
		}
	}
	if compared != len(recordings) {
		t.Errorf("only %d of %d recordings have a case", compared, len(recordings))
	}
}
