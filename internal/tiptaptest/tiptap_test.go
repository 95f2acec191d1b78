package tiptaptest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

// A tiptap is a Node process that runs oracle.js.
type tiptap struct {
	t   *testing.T
	in  *json.Encoder
	out *json.Decoder
}

type args = map[string]any

func startTiptap(t *testing.T) *tiptap {
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "oracle.js")
	if _, err := os.Stat("node_modules/@tiptap/core"); err != nil {
		testenv.Missing(t, "Tiptap is not installed; run npm ci in internal/tiptaptest")
	}
	cmd.Stderr = os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cmd.Wait() })
	return &tiptap{t, json.NewEncoder(in), json.NewDecoder(out)}
}

// ask sends one of the requests in oracle.js, and returns its answer.
func ask[T any](tt *tiptap, request string, a args) (answer T) {
	tt.t.Helper()
	a["request"] = request
	if err := tt.in.Encode(a); err != nil {
		tt.t.Fatal(err)
	}
	if err := tt.out.Decode(&answer); err != nil {
		tt.t.Fatalf("%s: %v", request, err)
	}
	return answer
}

type made struct {
	Doc  json.RawMessage
	HTML string
}

func parseDoc(t *testing.T, s *doc.Schema, data []byte) *doc.Node {
	t.Helper()
	d, err := s.ParseDoc(data, limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func exportedSchema(tt *tiptap) *doc.Schema {
	s, err := doc.ParseSchema(ask[json.RawMessage](tt, "spec", args{}))
	if err != nil {
		tt.t.Fatal(err)
	}
	return s
}

// checkSame reports where two long strings part.
func checkSame(t *testing.T, what, got, want string) {
	t.Helper()
	i := 0
	for i < len(got) && i < len(want) && got[i] == want[i] {
		i++
	}
	if from := max(i-60, 0); got != want {
		t.Errorf("%s:\n got …%.200s\nwant …%.200s", what, got[from:], want[from:])
	}
}

func TestSchemaIsTiptaps(t *testing.T) {
	describe := func(s *doc.Schema) (lines []string) {
		attrs := func(specs doc.AttrSpecs) (list []string) {
			for _, a := range specs {
				list = append(list, fmt.Sprint(a.Name, "=", a.Default))
			}
			return list
		}
		for _, n := range s.Nodes() {
			spec := n.Spec()
			lines = append(lines, fmt.Sprintln(spec.Name, spec.Content, spec.Group, attrs(spec.Attrs), spec.Inline, spec.Atom, spec.Code, spec.Defining, spec.Isolating))
		}
		for _, m := range s.Marks() {
			lines = append(lines, fmt.Sprintln(m.Name(), attrs(m.Spec().Attrs), m.Inclusive(), m.Excludes(s.Mark("bold"))))
		}
		return lines
	}
	if got, want := describe(schemas.Tiptap()), describe(exportedSchema(startTiptap(t))); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// tasksAndMentions lists what Markdown must keep of d.
func tasksAndMentions(d *doc.Node) (list []string) {
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		switch attrs := n.Attrs(); n.Type().Name() {
		case "taskItem":
			list = append(list, fmt.Sprint(attrs.Bool("checked"), n.Content().First().Content().Summary(4)))
		case "mention":
			list = append(list, attrs.String("id")+attrs.String("label"))
		}
		return true
	})
	return list
}

func TestConversions(t *testing.T) {
	tt, s := startTiptap(t), schemas.Tiptap()
	for seed := range 10 {
		theirs := ask[made](tt, "make", args{"seed": seed})
		d := parseDoc(t, s, theirs.Doc)
		checkSame(t, "JSON", string(d.AppendJSON(nil)), string(theirs.Doc))
		starter := ask[json.RawMessage](tt, "starter", args{})
		checkSame(t, "StarterKit's JSON", string(parseDoc(t, s, starter).AppendJSON(nil)), string(starter))

		checkSame(t, "HTML", htmldoc.Render(d), theirs.HTML)
		back, lost, err := htmldoc.Parse(s, theirs.HTML, limit.Limits{})
		if err != nil || len(lost) > 0 || !ask[bool](tt, "same", args{"doc": back}) {
			t.Fatalf("seed %d: the HTML reads back as another document, losing %q (error: %v)", seed, lost, err)
		}

		text := markdown.Render(d.Content())
		written, _, err := htmldoc.ParseContent(s, sanitize.Markdown(text).HTML(), s.Top(), limit.Limits{})
		if got, want := tasksAndMentions(d.WithContent(written)), tasksAndMentions(d); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: the Markdown reads back with\n%q, want\n%q (error: %v)\n%s", seed, got, want, err, text)
		}
	}
}
