package mapping_test

import (
	"testing"

	"github.com/stet-engine/stet/mapping"
)

func TestFollowWhereSpansTouch(t *testing.T) {
	m := mapping.NewMap(mapping.Span{Start: 1, OldSize: 1, NewSize: 1}, mapping.Span{Start: 2, OldSize: 1, NewSize: 1})
	if r, alive := (mapping.Range{From: 2, To: 5}).Follow(m); alive {
		t.Errorf("a range whose first token was replaced lives on as %v", r)
	}
	m = mapping.NewMap(mapping.Span{Start: 2, NewSize: 1}, mapping.Span{Start: 2, NewSize: 1})
	if r, alive := (mapping.Range{From: 2, To: 5}).Follow(m); !alive || r != (mapping.Range{From: 4, To: 7}) {
		t.Errorf("a range after two insertions is %v, %v", r, alive)
	}
}
