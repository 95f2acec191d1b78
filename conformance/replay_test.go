package conformance

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReplay(t *testing.T) {
	in := "\uFEFF" + `{"note":"<kept>", "editors":[{"id":"a","html":"<p>"},{"id":"j","doc":{"z":1,"a":2}}],"steps":[` +
		`{"call":"echo","args":{"ok":true,"m":[{"h":"k1"},{"h":"k2"}],"t":"\u003c\ud83c","u":"\u003c","r":4},"result":{"ok":false,"m":[{"h":"$1"}],"r":"$rev"},"why":1},` +
		`{"call":"echo","args":{"again":"$1","r":"$rev","n":"$2"}},` +
		`{"author":"steps","id":"a","html":{"a":null,"gone":"x"},"doc":{"j":null}},` +
		`{"author":"source-edit","id":"a","html":"&"},` +
		`{"author":"edit","id":"a","text":"!","html":{"a":""}}]}` + "\r\n\r\n" + `{"steps":[]}`
	want := `{"note":"<kept>","editors":[{"id":"a","html":"<p>"},{"id":"j","doc":{"z":1,"a":2}}],"steps":[` +
		`{"call":"echo","args":{"ok":true,"m":[{"h":"k1"},{"h":"k2"}],"t":"\u003c\ud83c","u":"\u003c","r":4},"result":{"ok":true,"m":[{"h":"$1"},{"h":"k2"}],"t":"\u003c\ud83c","u":"<","r":"$rev"},"why":1},` +
		`{"call":"echo","args":{"again":"$1","r":"$rev","n":"$2"},"result":{"again":"$1","r":4,"n":"$2"}},` +
		`{"author":"steps","id":"a","html":{"a":"<p>","gone":null},"doc":{"j":{"z":1,"a":2}}},` +
		`{"author":"source-edit","id":"a","html":"&"},` +
		`{"author":"edit","id":"a","text":"!","html":{"a":"&!"}}]}` + "\n" + `{"steps":[]}` + "\n"
	var impl fake
	var out strings.Builder
	if err := Replay(t.Context(), &impl, strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	if d := cmp.Diff(want, out.String()); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
	if got := impl.args[1]; got != `{"again":"k1","r":4,"n":"$2"}` {
		t.Errorf("second call got %s", got)
	}
}

func TestReplayStopsAtTheBadCase(t *testing.T) {
	const good = `{"steps":[]}` + "\n"
	for bad, want := range map[string]string{
		"nonsense":                       "line 2: invalid JSON",
		withSteps(`{"author":"juggle"}`): `line 2: case "t": step 0 (author juggle): unsupported: no juggle here`,
	} {
		var out strings.Builder
		err := Replay(t.Context(), new(fake), strings.NewReader(good+bad+"\n"+good), &out)
		if err == nil || !strings.HasPrefix(err.Error(), want) || out.String() != good {
			t.Errorf("got %q, %v; want one case and %s", out.String(), err, want)
		}
	}
}

func TestReplayAnswersBeforeTheInputEnds(t *testing.T) {
	in, feed := io.Pipe()
	answers, out := io.Pipe()
	go func() { out.CloseWithError(Replay(t.Context(), new(fake), in, out)) }()
	defer feed.Close()
	lines := bufio.NewReader(answers)
	for _, line := range []string{`{"id":"a","steps":[]}` + "\n", `{"id":"b","steps":[]}` + "\n"} {
		if _, err := io.WriteString(feed, line); err != nil {
			t.Fatal(err)
		}
		if got, err := lines.ReadString('\n'); got != line {
			t.Fatalf("got %q, %v; want %q", got, err, line)
		}
	}
}
