package anchor

// A quote can have twins within its own line, as in this one paragraph:
//
//	Linux: Not supported.
//	Mac: Not supported.
//	BSD: Not supported.
//
// The second is before " BSD:". But so is the first once Mac is removed, and so may
// any be once they are sorted. So the text on one side does not tell such a twin. It
// must also have its old number among as many, in a line that was not just reordered.

// repeats describes the occurrences of a quote in its line, if there are several.
type repeats struct {
	Count int    `json:"count"`
	Nth   int    `json:"nth,omitempty"`
	Words digest `json:"words,omitempty"` // of the line's words, in any order
	Order digest `json:"order,omitempty"` // and in their order
}

// repeatsAt returns the repeats of the quote in the line of p, which has it.
func (s *search) repeatsAt(p place) repeats {
	var r repeats
	for _, other := range s.occurrencesIn(p.line, p.line) {
		r.Count++
		if other.at < p.at {
			r.Nth++
		}
	}
	if r.Count < 2 {
		return repeats{}
	}
	anyOrder, inOrder := s.x.wordDigests(p.line)
	r.Words, r.Order = s.a.cut(anyOrder), s.a.cut(inOrder)
	return r
}

// wordDigests returns two digests of the words of line i. It makes them once.
func (x *Index) wordDigests(i int) (anyOrder, inOrder digest) {
	l := &x.lines[i]
	if l.wordOrder == 0 {
		for _, w := range words(x.text[l.start:l.end]) {
			d := digestText(w.text)
			l.wordSum, l.wordOrder = l.wordSum+d, l.wordOrder.and(d)
		}
	}
	return l.wordSum, l.wordOrder
}

// mayBeOtherRepeat reports whether p could be a twin from the anchor's own line.
func (s *search) mayBeOtherRepeat(p place) bool {
	was := s.a.Repeats
	if was.Count == 0 || s.sameLine(p) {
		return false
	}
	now := s.repeatsAt(p)
	reordered := now.Words == was.Words && now.Order != was.Order
	return reordered || now.Count != was.Count || now.Nth != was.Nth
}

// hasOtherRepeat reports whether found is the quote, and could be such a twin.
func (s *search) hasOtherRepeat(found span) bool {
	return s.x.slice(found) == s.a.Quote && s.mayBeOtherRepeat(place{found.from, s.x.lineFrom(found.from)})
}

// sameLine reports whether p is at the anchor's offset in a line like the anchor's.
func (s *search) sameLine(p place) bool {
	l := &s.x.lines[p.line]
	return s.a.Line == s.a.cut(l.digest) && s.a.Offset == p.at-l.from
}
