package htmldoc_test

import (
	"bufio"
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

// A recording is one line of the behaviour recorded from the OpenLeaf editor.
type recording struct {
	ID, HTML, Out, Fault, Error string
	Doc                         json.RawMessage
	Steps                       []struct{ HTML any }
}

func recordings(t *testing.T, name string) (all []recording) {
	f, err := os.Open(testenv.Data(t, "reference", name))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	for d := json.NewDecoder(bufio.NewReader(f)); d.More(); {
		var r recording
		if err := d.Decode(&r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

func parse(t testing.TB, s *doc.Schema, src string) (*doc.Node, []string) {
	t.Helper()
	d, lost, err := htmldoc.Parse(s, src, limit.Limits{})
	if err == nil {
		err = d.Check()
	}
	if err != nil {
		t.Fatalf("Parse(%.200q): %v", src, err)
	}
	return d, lost
}

func roundTrip(t testing.TB, s *doc.Schema, src string) string {
	t.Helper()
	d, _ := parse(t, s, src)
	return htmldoc.Render(d)
}

func TestRecordedLoading(t *testing.T) {
	s := schemas.OpenLeaf()
	for _, r := range recordings(t, "roundtrip.jsonl") {
		d, _ := parse(t, s, r.HTML)
		out := htmldoc.Render(d)
		if again := roundTrip(t, s, out); again != out {
			t.Errorf("%s: a second round trip changes\n%s\nto\n%s", r.ID, out, again)
		}
		if r.Fault != "" {
			continue
		}
		if got, _ := d.MarshalJSON(); string(got) != string(r.Doc) {
			t.Errorf("%s:\n got %s\nwant %s", r.ID, got, r.Doc)
		}
		if out != r.Out {
			t.Errorf("%s:\n got %s\nwant %s", r.ID, out, r.Out)
		}
	}
}

func TestRecordedWriting(t *testing.T) {
	s := schemas.OpenLeaf()
	for _, r := range recordings(t, "paste.jsonl") {
		if r.Error != "" {
			continue
		}
		f, _, err := htmldoc.ParseContent(s, sanitize.HTML(r.HTML).HTML(), s.Top(), limit.Limits{})
		if got := htmldoc.RenderFragment(f); err != nil || r.Fault == "" && got != r.Out {
			t.Errorf("%s: error %v\n got %s\nwant %s", r.ID, err, got, r.Out)
		}
		checkWritten(t, r.HTML, f)
	}
}

func checkWritten(t *testing.T, src string, f doc.Fragment) {
	t.Helper()
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if n.Type().Keep() != "" || !n.Valid() {
			t.Errorf("%q gives %s, which is preserved or invalid", src, n)
		}
		return true
	})
}

// A value that the editor gave in a scenario is written the same once loaded,
// but for spaces that an edit left where HTML does not keep them.
func TestRecordedValues(t *testing.T) {
	unkept := regexp.MustCompile(`  |<(p|h\d|td|th|br|summary)( [^>]*)?>(<[^>]*>)* | (<[^>]*>)*</(p|h\d|td|th|summary)>| (<[^>]*>)+ `)
	for _, r := range recordings(t, "scenarios.jsonl") {
		for _, step := range r.Steps {
			values, _ := step.HTML.(map[string]any)
			for _, v := range values {
				want := v.(string)
				got := roundTrip(t, schemas.OpenLeaf(), want)
				if unkept.MatchString(want) {
					got, want = strings.ReplaceAll(got, " ", ""), strings.ReplaceAll(want, " ", "")
				}
				if r.Fault == "" && got != want {
					t.Errorf("%s:\n got %s\nwant %s", r.ID, got, want)
				}
			}
		}
	}
}
