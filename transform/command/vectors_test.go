package command_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/oracle"
	"github.com/stet-engine/stet/internal/vectors"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

type selection struct {
	Type         string
	Anchor, Head int
}

type vector struct {
	Schema, Command                       string
	Args, StoredMarks                     []json.RawMessage
	Selection, ResultSelection            selection
	Doc, Steps, Result, ResultStoredMarks json.RawMessage
	Applied                               bool
}

func TestVectors(t *testing.T) {
	schemas := vectors.Schemas(t)
	vectors.Run(t, "commands.jsonl", 64, func(t *testing.T, v vector) {
		d, err := schemas[v.Schema].ParseNode(v.Doc, limit.Limits{})
		must(t, err)
		from, to := min(v.Selection.Anchor, v.Selection.Head), max(v.Selection.Anchor, v.Selection.Head)
		if v.Selection.Type == "node" {
			from, to = v.Selection.Anchor, v.Selection.Anchor+d.NodeAt(v.Selection.Anchor).Size()
		}
		if v.Command == "toggleMark" && from == to {
			checkStoredMarks(t, d, v)
			return
		}
		tr := transform.New(d)
		at := []json.RawMessage{[]byte(strconv.Itoa(from)), []byte(strconv.Itoa(to))}
		_, err = oracle.Op{Name: "command." + v.Command, Args: append(at, v.Args...)}.Run(tr)
		if v.Applied && err != nil || !v.Applied && !errors.Is(err, command.ErrNotApplicable) {
			t.Fatalf("error = %v, want applied = %v", err, v.Applied)
		}
		vectors.Check(t, "steps", tr.Steps(), v.Steps)
		vectors.Check(t, "result", tr.Doc(), v.Result)
		got := selection{v.Selection.Type, tr.Mapping().Pos(v.Selection.Anchor, mapping.After), 0}
		if got.Type == "text" {
			got.Head = tr.Mapping().Pos(v.Selection.Head, mapping.After)
		}
		if got.Type == v.ResultSelection.Type && got != v.ResultSelection {
			t.Errorf("selection = %v, want %v", got, v.ResultSelection)
		}
	})
}

func checkStoredMarks(t *testing.T, d *doc.Node, v vector) {
	caret, err := d.Resolve(v.Selection.Head)
	must(t, err)
	stored := caret.Marks()
	for _, data := range v.StoredMarks {
		m, err := d.Schema().ParseMark(data)
		must(t, err)
		stored = stored.Add(m)
	}
	var name string
	must(t, json.Unmarshal(v.Args[0], &name))
	mark, errMark := d.Schema().Mark(name).New(doc.Attrs{})
	stored, err = command.ToggleStoredMark(caret, stored, mark)
	must(t, cmp.Or(errMark, err))
	vectors.Check(t, "stored marks", slices.Collect(stored.All()), v.ResultStoredMarks)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
