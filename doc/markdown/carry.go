package markdown

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
)

// Receiving returns s for the one save that brings in blocks from giver, a file of the same
// dialect. What was live in their code there is the owner's, and may be live here.
func (s fileSource) Receiving(giver format.Source) format.Source {
	receiver := *s.Source
	if other, ok := giver.(fileSource); ok {
		receiver.offered = other.liveMatches(other.habits().spelling)
	}
	return fileSource{&receiver}
}

// receivedIn returns those of the offered matches whose very blocks are in cur. A twin that
// stays behind vouches for nothing, so code that "{% raw %}" held there cannot wake here.
func (s *Source) receivedIn(cur *doc.Node) []liveMatch {
	if len(s.offered) == 0 {
		return nil
	}
	has := map[*doc.Node]bool{}
	cur.Walk(0, cur.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		has[n] = true
		return true
	})
	return slices.DeleteFunc(slices.Clone(s.offered), func(m liveMatch) bool { return !has[m.node] })
}
