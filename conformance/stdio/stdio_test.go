//go:build unix

package stdio_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/conformance/engine"
	"github.com/stet-engine/stet/conformance/stdio"
)

func TestServe(t *testing.T) {
	// Each request, and the start of its reply.
	dialogue := [][2]string{
		{"\uFEFF" + `{"op":"mount","editor":{}}`, `{"error":"no case has started`},
		{`{"op":"start","options":{"colour":1}}`, `{"unsupported":"options: `},
		{`{"op":"start","policy":"read-only"}`, `{}`},
		{`{"op":"mount","editor":{"id":"a","html":"<p>red</p>"}}`, `{}`},
		{`{"op":"call","tool":"openleaf_list_editors"}`, `{"value":{"ok":true,`},
		{`{"op":"call","tool":"openleaf_replace_at","args":null}`, `{"value":{"ok":false,"error":"refused"`},
		{`{"op":"author","action":{"author":"edit","id":"a","from":1,"to":1,"text":"b"}}`, `{}`},
		{`{"op":"snapshot","view":"html","id":"a"}`, `{"value":"<p>bred</p>"}`},
		{`{"op":"snapshot","view":"doc","id":"a"}`, `{"value":{"type":"doc",`},
		{`{"op":"snapshot","view":"pdf","id":"a"}`, `{"error":"the view \"pdf\"`},
		{`{"op":"author"}`, `{"error":"\"action\" is not`},
		{`{"op":"mount"}`, `{"error":"a mount needs`},
		{`{"op":"dance"}`, `{"error":"the op \"dance\"`},
		{`{"op":`, `{"error":"the line is not a request`},
		{`{"op":"close"}`, `{}`},
		{`{"op":"start"}`, `{}`},
		{`{"op":"snapshot","view":"html","id":"a"}`, `{"error":"no editor`},
	}
	var in, out strings.Builder
	for _, pair := range dialogue {
		in.WriteString(pair[0] + "\r\n\r\n")
	}
	if err := stdio.Serve(t.Context(), engine.Engine{}, strings.NewReader(in.String()), &out); err != nil {
		t.Fatal(err)
	}
	replies := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	if len(replies) != len(dialogue) {
		t.Fatalf("%d replies to %d requests:\n%s", len(replies), len(dialogue), &out)
	}
	for i, pair := range dialogue {
		if !strings.HasPrefix(replies[i], pair[1]) {
			t.Errorf("%s\ngot  %s\nwant %s", pair[0], replies[i], pair[1])
		}
	}
}

// unruly is a program that misbehaves as a request's words say.
const unruly = `while read -r line; do case $line in
	*crash*) echo dying >&2; exit 3;;
	*chatter*) echo '{"level":"info"}'; echo '{}';;
	*hang*) echo hanging >&2; sleep 600;;
	*silent*) echo '{}';;
	*never*) echo '{"unsupported":""}';;
	*'"call"'*|*'"snapshot"'*) echo '{"value":{"ok":true}}';;
	*) echo '{}';;
esac; done`

func open(t *testing.T, stderr io.Writer) *stdio.Program {
	p, err := stdio.Open(t.Context(), unruly, stderr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func caseOf(t *testing.T, step string) conformance.Case {
	cases, err := conformance.Read(strings.NewReader(`{"steps":[`+step+`]}`), "")
	if err != nil {
		t.Fatal(err)
	}
	return cases[0]
}

func TestABrokenProgramFailsOneCase(t *testing.T) {
	var stderr strings.Builder
	p := open(t, &stderr)
	for _, tt := range []struct {
		step   string
		status conformance.Status
		detail string
	}{
		{`{"call":"crash"}`, conformance.Failed, "exited without a reply (exit status 3)"},
		{`{"author":"crash"}`, conformance.Failed, "exit status 3"},
		{`{"call":"chatter"}`, conformance.Failed, "logs go to standard error"},
		{`{"call":"silent"}`, conformance.Failed, `no "value"`},
		{`{"call":"x","html":{"a":""}}`, conformance.Failed, "not a string"},
		{`{"author":"never"}`, conformance.Skipped, "unsupported"},
	} {
		got := conformance.RunCase(t.Context(), p, caseOf(t, tt.step))
		if got.Status != tt.status || !strings.Contains(got.Detail, tt.detail) {
			t.Errorf("%s: got %s: %s\nwant %s, with %q", tt.step, got.Status, got.Detail, tt.status, tt.detail)
		}
		next := conformance.RunCase(t.Context(), p, caseOf(t, "{\"call\":\"x\",\"args\":{\n}}"))
		if next.Status != conformance.Passed {
			t.Errorf("after %s: %s", tt.step, next.Detail)
		}
	}
	p.Close()
	if d := cmp.Diff("dying\ndying\n", stderr.String()); d != "" {
		t.Errorf("standard error (-want +got):\n%s", d)
	}
}

// A canceller ends a context when it is written to.
type canceller context.CancelFunc

func (cancel canceller) Write(p []byte) (int, error) {
	cancel()
	return len(p), nil
}

func TestCancelEndsAHungProgram(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	session, err := open(t, canceller(cancel)).Start(ctx, conformance.Setup{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := session.Call(ctx, "hang", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOpenFailsAtOnce(t *testing.T) {
	for command, want := range map[string]string{
		"no-such-program":   "exit status 127",
		"echo Welcome; cat": `wrote "Welcome"`,
		"cat":               "a reply is an object",
	} {
		_, err := stdio.Open(t.Context(), command, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", command, err, want)
		}
	}
}
