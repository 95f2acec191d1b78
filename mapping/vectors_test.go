package mapping_test

import (
	"slices"
	"testing"

	"github.com/stet-engine/stet/internal/vectors"
	"github.com/stet-engine/stet/mapping"
)

func TestVectors(t *testing.T) {
	type vector struct {
		Maps   [][]int
		Mirror [][2]int
		Probes []struct {
			Pos, Assoc, Result                                  int
			Deleted, DeletedBefore, DeletedAfter, DeletedAcross bool
		}
	}
	vectors.Run(t, "mapping.jsonl", 408, func(t *testing.T, v vector) {
		var m mapping.Mapping
		for _, flat := range v.Maps {
			var spans []mapping.Span
			for s := range slices.Chunk(flat, 3) {
				spans = append(spans, mapping.Span{Start: s[0], OldSize: s[1], NewSize: s[2]})
			}
			m.Append(mapping.NewMap(spans...))
		}
		for _, pair := range v.Mirror {
			m.SetMirror(pair[0], pair[1])
		}
		for _, p := range v.Probes {
			want := mapping.Result{Pos: p.Result, Deleted: p.Deleted, DeletedBefore: p.DeletedBefore, DeletedAfter: p.DeletedAfter, DeletedAcross: p.DeletedAcross}
			if got := m.Result(p.Pos, mapping.Bias(p.Assoc)); got != want {
				t.Fatalf("%v: Result(%d, %d) = %+v, want %+v", v.Maps, p.Pos, p.Assoc, got, want)
			}
		}
	})
}
