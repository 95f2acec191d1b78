package transform_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/stet-engine/stet/internal/oracle"
	"github.com/stet-engine/stet/internal/vectors"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
)

func TestVectors(t *testing.T) {
	type vector struct {
		Schema                                     string
		Ops                                        []oracle.Op
		Doc, Steps, Result, Inverse, InverseResult json.RawMessage
		Error                                      bool
	}
	schemas := vectors.Schemas(t)
	vectors.Run(t, "transform.jsonl", 468, func(t *testing.T, v vector) {
		s := schemas[v.Schema]
		d, err := s.ParseNode(v.Doc, limit.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		tr := transform.New(d)
		for i, op := range v.Ops {
			_, err := op.Run(tr)
			if (err != nil) != (v.Error && i == len(v.Ops)-1) || errors.Is(err, oracle.ErrMalformed) {
				t.Fatalf("op %d, %s: error = %v", i, op.Name, err)
			}
		}
		if v.Error {
			return
		}
		inverses := slices.Clone(tr.Inverses())
		slices.Reverse(inverses)
		vectors.Check(t, "steps", tr.Steps(), v.Steps)
		vectors.Check(t, "result", tr.Doc(), v.Result)
		vectors.Check(t, "inverse", inverses, v.Inverse)

		// The recorded JSON, read back, leads there and back again.
		replay := transform.New(d)
		run := func(list []byte) {
			var steps []json.RawMessage
			must(t, json.Unmarshal(list, &steps))
			for _, data := range steps {
				step, err := transform.ParseStep(s, data, limit.Limits{})
				must(t, err)
				must(t, replay.Step(step))
			}
		}
		run(v.Steps)
		vectors.Check(t, "replayed", replay.Doc(), v.Result)
		run(v.Inverse)
		if v.InverseResult == nil {
			v.InverseResult = v.Doc
		}
		vectors.Check(t, "undone", replay.Doc(), v.InverseResult)
	})
}
