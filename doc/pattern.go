package doc

// patternMatches returns the hits of the query's pattern in text, without their positions.
func (s *searcher) patternMatches(text string) (hits []Hit) {
	clusters := graphemes{text: text}
	for _, groups := range s.Pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := groups[0], groups[1]
		splits := s.WholeGraphemes && (clusters.splits(start) || clusters.splits(end))
		if start < end && !splits {
			hits = append(hits, Hit{block: text, start: start, end: end, groups: &groups})
		}
	}
	return hits
}

// Group returns what group i of the query's pattern matched, or "". Group 0 is all.
func (h Hit) Group(i int) string {
	if h.groups == nil || i < 0 || 2*i >= len(*h.groups) || (*h.groups)[2*i] < 0 {
		return ""
	}
	return h.block[(*h.groups)[2*i]:(*h.groups)[2*i+1]]
}

// Offsets returns the bytes that matched, for a hit in plain text.
func (h Hit) Offsets() (start, end int) { return h.start, h.end }

// Finder returns [Query.In] as a function that is quicker on many texts. It is not safe
// for concurrent use.
func (q Query) Finder() func(text string) []Hit {
	s := q.searcher()
	return func(text string) []Hit {
		if s == nil || text == "" {
			return nil
		}
		return s.matches(text)
	}
}
