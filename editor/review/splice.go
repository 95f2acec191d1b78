package review

import (
	"errors"
	"slices"

	"github.com/stet-engine/stet/internal/diff"
)

// A splice replaces Cut bytes at the offset At with Put. In a list, splices are in
// order, and offsets are those from before any of them.
type splice struct {
	At  int    `json:"at"`
	Cut int    `json:"cut,omitempty"`
	Put []byte `json:"put,omitempty"`
}

// smallSplice is the size up to which one splice is not worth breaking into several.
const smallSplice = 256

// splices returns what turns a into b.
func splices(a, b []byte) []splice {
	changed := diff.Extent(a, b)
	start := changed.A0
	a, b = a[start:changed.A1], b[start:changed.B1]
	switch {
	case len(a)+len(b) == 0:
		return nil
	case len(b) <= smallSplice:
		return []splice{{start, len(a), b}}
	}
	var list []splice
	for _, h := range diff.Bytes(a, b) {
		list = append(list, splice{start + h.A0, h.A1 - h.A0, b[h.B0:h.B1]})
	}
	return list
}

// spliced returns data after list. It may overwrite data.
func spliced(data []byte, list []splice) ([]byte, error) {
	done := 0
	for _, s := range list {
		if s.At < done || s.Cut < 0 || s.Cut > len(data)-s.At {
			return nil, errors.New("a change lies outside its document")
		}
		done = s.At + s.Cut
	}
	switch len(list) {
	case 0:
		return data, nil
	case 1:
		return slices.Replace(data, list[0].At, done, list[0].Put...), nil
	}
	out := make([]byte, 0, len(data))
	done = 0
	for _, s := range list {
		out = append(append(out, data[done:s.At]...), s.Put...)
		done = s.At + s.Cut
	}
	return append(out, data[done:]...), nil
}
