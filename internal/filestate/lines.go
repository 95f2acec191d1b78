package filestate

import (
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// Lines is like [format.Source.Lines], for positions in the live document. For a nil
// State every line is 0.
func (s *State) Lines() func(pos int) int {
	if s == nil {
		return func(int) int { return 0 }
	}
	line := s.source.Lines()
	if s.doc == s.source.Doc() {
		return line
	}
	toSource := transform.New(s.doc)
	_ = diff.Patch(toSource, s.source.Doc()) // a patch that stops short leaves some lines a little off
	m := toSource.Mapping()
	return func(pos int) int { return line(m.Pos(pos, mapping.After)) }
}
