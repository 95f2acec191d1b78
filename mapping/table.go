package mapping

import (
	"crypto/rand"
	"encoding/hex"
	"iter"
	"maps"
	"slices"
)

// A Range is the content between two positions.
type Range struct {
	From, To int
}

// Follow returns where r is after m. Content inserted at either edge stays
// outside. It reports false if the first or last token of r was deleted or
// nothing of r is left.
func (r Range) Follow(m Map) (Range, bool) {
	if len(m.spans) == 1 { // most steps, and most ranges lie clear of them
		switch s := m.spans[0]; {
		case r.To < s.Start:
			return r, true
		case r.From > s.Start+s.OldSize:
			d := s.NewSize - s.OldSize
			return Range{r.From + d, r.To + d}, true
		}
	}
	// Where two spans touch, a Result tells only of the first, so go by the spans.
	now := r
	for _, s := range m.spans {
		end := s.Start + s.OldSize
		if s.Start <= r.From && r.From < end || s.Start < r.To && r.To <= end {
			return Range{m.Pos(r.From, After), m.Pos(r.To, Before)}, false
		}
		if end <= r.From {
			now.From += s.NewSize - s.OldSize
		}
		if end < r.To {
			now.To += s.NewSize - s.OldSize
		}
	}
	return now, now.From < now.To
}

// A Handle names a range in a [Table]. It is random and encodes nothing.
type Handle string

// An Entry is the range behind a handle, with a value of the table owner's.
type Entry[T any] struct {
	Range
	Stale bool // the range is gone for good
	Value T
}

// DefaultTableSize is the number of handles that a table keeps unless told otherwise.
const DefaultTableSize = 256

// A Table keeps the newest handles, stale ones included. It is not safe for
// concurrent use.
type Table[T any] struct {
	size    int
	entries []Entry[T] // a ring once it holds size entries
	handles []Handle   // parallel to entries
	oldest  int
	slots   map[Handle]int
}

// NewTable returns a table of at most size handles, or [DefaultTableSize] if
// size is not positive.
func NewTable[T any](size int) *Table[T] {
	if size <= 0 {
		size = DefaultTableSize
	}
	return &Table[T]{size: size, slots: map[Handle]int{}}
}

// Size returns the most handles that t keeps.
func (t *Table[T]) Size() int { return t.size }

// Add returns a new handle for r. A full table forgets its oldest.
func (t *Table[T]) Add(r Range, value T) Handle {
	var random [12]byte
	rand.Read(random[:])
	h, e := Handle(hex.EncodeToString(random[:])), Entry[T]{Range: r, Value: value}
	if len(t.entries) < t.size {
		t.slots[h] = len(t.entries)
		t.entries, t.handles = append(t.entries, e), append(t.handles, h)
		return h
	}
	i := t.oldest
	delete(t.slots, t.handles[i])
	t.entries[i], t.handles[i], t.slots[h] = e, h, i
	t.oldest = (i + 1) % t.size
	return h
}

// Get returns the entry of h, or nil if h is stale, forgotten or unknown. The
// pointer is good until the next Add.
func (t *Table[T]) Get(h Handle) *Entry[T] {
	if i, ok := t.slots[h]; ok && !t.entries[i].Stale {
		return &t.entries[i]
	}
	return nil
}

// Live yields the entries that are not stale.
func (t *Table[T]) Live() iter.Seq[*Entry[T]] {
	return func(yield func(*Entry[T]) bool) {
		for i := range t.entries {
			if e := &t.entries[i]; !e.Stale && !yield(e) {
				return
			}
		}
	}
}

// Follow moves every entry through m, by the rule of [Range.Follow].
func (t *Table[T]) Follow(m Map) {
	for e := range t.Live() {
		r, ok := e.Follow(m)
		e.Range, e.Stale = r, !ok
	}
}

// Clone returns a table of its own with the same handles and entries.
func (t *Table[T]) Clone() *Table[T] {
	return &Table[T]{t.size, slices.Clone(t.entries), slices.Clone(t.handles), t.oldest, maps.Clone(t.slots)}
}
