package mapping_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stet-engine/stet/mapping"
)

func one(start, oldSize, newSize int) mapping.Map {
	return mapping.NewMap(mapping.Span{Start: start, OldSize: oldSize, NewSize: newSize})
}

func TestResult(t *testing.T) {
	type R = mapping.Result
	for _, test := range []struct {
		m    mapping.Map
		pos  int
		bias mapping.Bias
		want R
	}{
		{one(2, 0, 3), 2, mapping.Before, R{Pos: 2}},
		{one(2, 0, 3), 2, mapping.After, R{Pos: 5}},
		{one(2, 2, 3), 2, mapping.After, R{Pos: 2, Deleted: true, DeletedAfter: true}},
		{one(2, 2, 3), 4, mapping.After, R{Pos: 5, DeletedBefore: true}},
		{one(2, 2, 3), 4, mapping.Before, R{Pos: 5, Deleted: true, DeletedBefore: true}},
		{one(2, 2, 3), 3, mapping.Before, R{Pos: 2, Deleted: true, DeletedBefore: true, DeletedAfter: true, DeletedAcross: true}},
		{one(2, 2, 3), 9, mapping.Before, R{Pos: 10}},
	} {
		if got := test.m.Result(test.pos, test.bias); got != test.want {
			t.Errorf("%v.Result(%d, %d) = %+v, want %+v", test.m, test.pos, test.bias, got, test.want)
		}
	}
}

// Random splices of a list of numbered tokens say where each token must end up.
func TestAgainstTokens(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		const size = 12
		var m mapping.Mapping
		tokens := make([]int, size)
		for i := range tokens {
			tokens[i] = i
		}
		for range 3 {
			start := r.IntN(len(tokens) + 1)
			old, added := r.IntN(min(len(tokens)-start, 3)+1), r.IntN(3)
			tokens = slices.Replace(tokens, start, start+old, slices.Repeat([]int{-1}, added)...)
			m.Append(one(start, old, added))
		}
		for i := range size {
			at, before, after := slices.Index(tokens, i), m.Result(i, mapping.After), m.Result(i+1, mapping.Before)
			if before.Deleted != (at < 0) || after.Deleted != (at < 0) ||
				at >= 0 && (before.Pos != at || after.Pos != at+1 || m.Invert().Pos(at, mapping.After) != i) {
				t.Fatalf("%v: token %d is at %d, but maps to %+v and %+v", m, i, at, before, after)
			}
		}
	}
}

func TestMirrors(t *testing.T) {
	m := new(mapping.Mapping)
	m.Append(one(0, 0, 1), one(2, 4, 0), one(0, 0, 1), one(3, 0, 4))
	m.SetMirror(1, 3)
	truncated := m.Slice(0, 4)
	truncated.Truncate(3)
	truncated.Append(one(9, 0, 4))
	for _, test := range []struct {
		name      string
		m         *mapping.Mapping
		pos, want int
		deleted   bool
	}{
		{"whole", m, 3, 5, false},
		{"inverted", m.Invert(), 5, 3, false},
		{"sliced", m.Slice(1, 4), 4, 5, false},
		{"sliced before the mirror", m.Slice(0, 3), 3, 3, true},
		{"truncated", truncated, 3, 3, true},
	} {
		if got := test.m.Result(test.pos, mapping.After); got.Pos != test.want || got.Deleted != test.deleted {
			t.Errorf("%s: got %+v, want %d, deleted: %v", test.name, got, test.want, test.deleted)
		}
	}
}

func ExampleMap_Result() {
	m := mapping.NewMap(mapping.Span{Start: 2, OldSize: 4, NewSize: 1})
	fmt.Println(m.Pos(10, mapping.After), m.Result(3, mapping.After).Deleted)
	// Output: 7 true
}
