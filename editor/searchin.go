package editor

import (
	"iter"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/ops"
)

// Elsewhere counts the occurrences that a search has not reached, by the [In] that would.
type Elsewhere struct {
	Text      int `json:"text,omitempty"`
	Fields    int `json:"fields,omitempty"`
	Addresses int `json:"addresses,omitempty"`
	// Preserved are in the rest of the file, which is the owner's: comments, scripts, tags
	// and front matter that is not descriptive.
	Preserved int `json:"preserved,omitempty"`
}

// Add counts those of skips that were out of an op's reach.
func (counts *Elsewhere) Add(skips []Skip) {
	for _, skip := range skips {
		switch {
		case skip.In == InText:
			counts.Text++
		case skip.In == InFields:
			counts.Fields++
		case skip.In == InAddresses:
			counts.Addresses++
		case skip.Reason == "preserved-markup":
			counts.Preserved++
		}
	}
}

// SearchIn is like [Editor.Search], for any parts of the document. Matches in fields and
// addresses follow those in the text.
//
// The first page counts what is elsewhere, which takes a pass over the whole document. With
// no file and the zero In, it does so only if there is no match.
func (e *Editor) SearchIn(q doc.Query, in In, p Page) (Found, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	found, err := e.search(q, in, p)
	staysQuick := e.file == nil && in == 0 && len(found.Matches)+len(found.Similar) > 0
	if err == nil && p.Cursor == nil && !staysQuick {
		found.Elsewhere.Add(e.indexed().Left(q, in))
	}
	return found, err
}

// indexed returns the index of the current document.
func (s *state) indexed() *ops.Index {
	if s.index == nil || s.index.Doc() != s.doc {
		s.index = ops.NewIndex(s.doc, s.file.Source(), s.engine.Policy)
	}
	return s.index
}

// occurrences yields the matches of q from a position on. So that a cursor can point to
// them, those in fields have the positions that follow the document's end.
func (s *state) occurrences(q doc.Query, in In, from int) iter.Seq[ops.FieldHit] {
	return func(yield func(ops.FieldHit) bool) {
		var inFields []ops.FieldHit
		repeats := func(doc.Hit) bool { return false }
		if in.Has(InFields | InAddresses) {
			inFields = s.indexed().Search(q, in)
			repeats = s.indexed().Repeats(inFields)
		}
		if in.Has(InText) {
			for hit := range s.doc.Search(q, from) {
				if !repeats(hit) && !yield(ops.FieldHit{Hit: hit}) {
					return
				}
			}
		}
		for i, hit := range inFields {
			hit.From = s.doc.Content().Size() + 1 + i
			if hit.From >= from && !yield(hit) {
				return
			}
		}
	}
}

// matchOf returns hit as a match with no handle. line tells the line of a position.
func matchOf(hit ops.FieldHit, line func(pos int) int) Match {
	m := Match{Text: hit.Text(), Context: hit.Context(ops.ContextUnits), In: InText}
	if hit.Field == nil {
		m.Line = line(hit.From)
		return m
	}
	m.Field, m.In, m.Line = hit.Field.Name, hit.In(), line(hit.Field.Range.From)
	if m.Line > 0 {
		m.Line += hit.Field.Lines
	}
	return m
}

// A survey is all that a search finds in a document.
type survey struct {
	Revision  int
	Count     int
	Matches   []Match // the first of them, with no handles
	Similar   []bool  // for each of those
	Elsewhere Elsewhere
}

// Survey counts the matches of q, and returns at most a number of them.
func (in internals) Survey(q doc.Query, parts In, most int) survey {
	e := in.e
	e.mu.Lock()
	defer e.mu.Unlock()
	s := survey{Revision: e.revision}
	s.Elsewhere.Add(e.indexed().Left(q, parts))
	lines := sync.OnceValue(e.file.Lines)
	for hit := range e.occurrences(q, parts, 0) {
		if s.Count < most {
			s.Matches, s.Similar = append(s.Matches, matchOf(hit, lines())), append(s.Similar, hit.Similar)
		}
		s.Count++
	}
	return s
}
