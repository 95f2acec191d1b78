package mapping

import "slices"

// A Mapping is a sequence of maps. Two of them can be mirrors: the later one
// puts back what the earlier one deleted, so a position inside that content
// survives both. Rebasing relies on this. The zero Mapping is empty.
type Mapping struct {
	maps    []Map
	mirrors map[int]int // symmetric; keys count from first
	first   int         // the index that maps[0] has in mirrors
	shared  bool        // mirrors belongs to the Mapping that this is a slice of
}

// Len returns the number of maps.
func (m *Mapping) Len() int { return len(m.maps) }

// At returns map i.
func (m *Mapping) At(i int) Map { return m.maps[i] }

// Append adds maps at the end.
func (m *Mapping) Append(maps ...Map) {
	m.own()
	m.maps = append(m.maps, maps...)
}

// Truncate drops all but the first n maps. Slices of m that reach past them are
// no longer of use.
func (m *Mapping) Truncate(n int) {
	m.own()
	for i := n; i < len(m.maps); i++ {
		if j, ok := m.mirrors[i]; ok {
			delete(m.mirrors, i)
			delete(m.mirrors, j)
		}
	}
	m.maps = m.maps[:n]
}

// SetMirror records that maps i and j undo each other.
func (m *Mapping) SetMirror(i, j int) {
	m.own()
	if m.mirrors == nil {
		m.mirrors = map[int]int{}
	}
	m.mirrors[m.first+i], m.mirrors[m.first+j] = m.first+j, m.first+i
}

// Mirror returns the index of the mirror of map i, if m holds it.
func (m *Mapping) Mirror(i int) (int, bool) {
	j, ok := m.mirrors[m.first+i]
	j -= m.first
	return j, ok && j >= 0 && j < len(m.maps)
}

// own gives a slice its own maps and mirrors before it is changed.
func (m *Mapping) own() {
	if !m.shared {
		return
	}
	mirrors := map[int]int{}
	for i := range m.maps {
		if j, ok := m.Mirror(i); ok {
			mirrors[i] = j
		}
	}
	m.maps, m.mirrors, m.first, m.shared = slices.Clone(m.maps), mirrors, 0, false
}

// Slice returns the mapping through maps from up to to.
func (m *Mapping) Slice(from, to int) *Mapping {
	return &Mapping{maps: slices.Clip(m.maps[from:to]), mirrors: m.mirrors, first: m.first + from, shared: true}
}

// Invert returns the mapping that leads back.
func (m *Mapping) Invert() *Mapping {
	inv, last := &Mapping{}, m.Len()-1
	for i := last; i >= 0; i-- {
		inv.Append(m.maps[i].Invert())
		if j, ok := m.Mirror(i); ok && j > i {
			inv.SetMirror(last-i, last-j)
		}
	}
	return inv
}

// Pos returns where pos is after all the maps.
func (m *Mapping) Pos(pos int, bias Bias) int { return m.Result(pos, bias).Pos }

// Result returns where pos is after all the maps, and what any of them deleted
// around it.
func (m *Mapping) Result(pos int, bias Bias) Result {
	total := Result{Pos: pos}
	for i := 0; i < len(m.maps); i++ {
		r, span := m.maps[i].locate(total.Pos, bias)
		if span >= 0 {
			if j, ok := m.Mirror(i); ok && j > i && span < len(m.maps[j].spans) {
				total.Pos += m.maps[j].newStart(span) - m.maps[i].spans[span].Start
				i = j
				continue
			}
		}
		total = Result{
			Pos:           r.Pos,
			Deleted:       total.Deleted || r.Deleted,
			DeletedBefore: total.DeletedBefore || r.DeletedBefore,
			DeletedAfter:  total.DeletedAfter || r.DeletedAfter,
			DeletedAcross: total.DeletedAcross || r.DeletedAcross,
		}
	}
	return total
}
