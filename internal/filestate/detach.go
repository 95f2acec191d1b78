package filestate

import (
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
)

// DetachStep returns a copy of step that shares no memory with its document.
//
// The text of a node is a substring of the file that it was read from, and each save
// reads a new file. So whatever outlives a change must be a copy, or it would keep a
// whole version of the file alive.
func DetachStep(step transform.Step, schema *doc.Schema) transform.Step {
	if s, ok := step.(transform.ReplaceStep); ok && s.Slice.Content.Len() <= 1 { // the usual case
		n := s.Slice.Content.First()
		if n == nil {
			return s
		}
		if n.IsText() && n.Marks().Len() == 0 {
			s.Slice.Content = doc.NewFragment(schema.Text(strings.Clone(n.Text()), doc.MarkSet{}))
			return s
		}
	}
	data, err := step.MarshalJSON()
	if err != nil {
		return step
	}
	own, err := transform.ParseStep(schema, data, limit.Limits{})
	if err != nil {
		return step
	}
	return own
}

// DetachSlice is like [DetachStep], for a slice.
func DetachSlice(s doc.Slice, schema *doc.Schema) doc.Slice {
	return DetachStep(transform.ReplaceStep{Slice: s}, schema).(transform.ReplaceStep).Slice
}
