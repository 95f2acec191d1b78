package markdown

import (
	"maps"
	"math"
	"strings"

	"github.com/stet-engine/stet/internal/diff"
)

// CommonMark decides what a line is by that line and those above it. Extensions also
// look down the file: "$$" opens a block only if another follows, and "{% if %}" only if
// there is an "{% endif %}". This file keeps a record of that, from which reparse.go
// learns which blocks a change may concern.

// A reach says how the blocks of a file depend on text outside them.
type reach struct {
	looks   []look // in order
	endTags *endTags

	// revised is the offset of the first opening that a second pass has read differently,
	// or neverRevised. From there on, any block may depend on any other.
	revised int
}

const neverRevised = math.MaxInt

// A look says that the line at the offset from was read with the help of the text up to
// the offset to, or less.
type look struct{ from, to int }

// noteLook is called when rules have been asked about the line that ends at an offset.
// before is what the budget had counted as read until then.
//
// A rule does not report how far it has looked, but it must pay the budget for each byte.
// So it cannot have looked further than it has paid for, apart from what is free: the text
// up to the next empty line, and the first line with text after that.
func (s *blockScan) noteLook(lineEnd int, before int64) {
	paid := min(s.budget.read-before, int64(len(s.src)))
	if paid > 0 {
		s.looks = append(s.looks, look{lineEnd - 1, lineEnd + int(paid)})
	}
}

// revise notes that the opening at an offset is to be read differently in another pass.
func (s *blockScan) revise(offset int) { s.learned, s.revised = true, min(s.revised, offset) }

// endTags knows which names have an end tag in a file. It finds those of a syntax when
// it is first asked about that.
type endTags struct {
	src   string
	names map[*tagSyntax]map[string]bool
}

// maxTagStart bounds the length of a tag up to the end of its name.
const maxTagStart = 96

// of returns the names that have an end tag in the syntax t.
func (e *endTags) of(t *tagSyntax) map[string]bool {
	if names, ok := e.names[t]; ok {
		return names
	}
	names := map[string]bool{}
	for _, after := range strings.Split(e.src, t.endStart)[1:] {
		if end := t.end.FindStringSubmatch(t.endStart + after[:min(len(after), maxTagStart)]); end != nil {
			names[end[1]] = true
		}
	}
	if e.names == nil {
		e.names = map[*tagSyntax]map[string]bool{}
	}
	e.names[t] = names
	return names
}

// after returns the end tags of src, which is the text of e after a change. same says that
// they give every answer that e has given.
func (e *endTags) after(src string) (next *endTags, same bool) {
	change := diff.Extent(e.src, src)
	near := func(s string, from, to int) string { return s[max(from-2*maxTagStart, 0):min(to+maxTagStart, len(s))] }
	was, now := near(e.src, change.A0, change.A1), near(src, change.B0, change.B1)
	next = &endTags{src, map[*tagSyntax]map[string]bool{}}
	for t, names := range e.names {
		if !strings.Contains(was, t.endStart) && !strings.Contains(now, t.endStart) {
			next.names[t] = names
		} else if !maps.Equal(names, next.of(t)) {
			return nil, false
		}
	}
	return next, true
}
