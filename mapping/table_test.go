package mapping_test

import (
	"testing"

	"github.com/stet-engine/stet/mapping"
)

func TestRangeFollow(t *testing.T) {
	type R = mapping.Range
	for name, test := range map[string]struct {
		m    mapping.Map
		want R // zero for gone
	}{
		"typing before":       {one(0, 0, 2), R{From: 6, To: 10}},
		"typing at the start": {one(4, 0, 2), R{From: 6, To: 10}},
		"typing inside":       {one(5, 0, 2), R{From: 4, To: 10}},
		"typing at the end":   {one(8, 0, 2), R{From: 4, To: 8}},
		"deleting up to it":   {one(2, 2, 0), R{From: 2, To: 6}},
		"deleting inside":     {one(5, 2, 0), R{From: 4, To: 6}},
		"overtyping its head": {one(4, 1, 1), R{}},
		"deleting its tail":   {one(7, 3, 0), R{}},
		"wrapping":            {mapping.NewMap(mapping.Span{Start: 4, NewSize: 1}, mapping.Span{Start: 8, NewSize: 1}), R{From: 5, To: 9}},
	} {
		if got, ok := (R{From: 4, To: 8}).Follow(test.m); ok != (test.want != R{}) || ok && got != test.want {
			t.Errorf("%s: got %v, %v; want %v", name, got, ok, test.want)
		}
	}
}

func TestTable(t *testing.T) {
	table := mapping.NewTable[string](3)
	a, b := table.Add(mapping.Range{From: 1, To: 2}, "a"), table.Add(mapping.Range{From: 4, To: 6}, "b")
	table.Follow(one(1, 1, 0))
	table.Follow(one(1, 0, 2))
	if table.Get(a) != nil || table.Get("unknown") != nil {
		t.Error("a stale or unknown handle has an entry")
	}
	// The stale handle keeps its place, so it is the first to be forgotten.
	table.Add(mapping.Range{From: 1, To: 2}, "c")
	table.Add(mapping.Range{From: 1, To: 2}, "d")
	if e := table.Get(b); e == nil || e.Value != "b" || e.Range != (mapping.Range{From: 5, To: 7}) {
		t.Errorf("b = %+v, want 5 to 7", e)
	}
	if e := table.Add(mapping.Range{From: 1, To: 2}, "e"); table.Get(b) != nil || table.Get(e).Value != "e" {
		t.Error("the oldest handle did not make way for the newest")
	}
	if got := mapping.NewTable[int](0).Size(); got != 256 {
		t.Errorf("the default size is %d", got)
	}
}
