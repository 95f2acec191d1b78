package page

import (
	"strings"

	"github.com/stet-engine/stet/doc"
)

// This file decides the whitespace between blocks.

// lead returns the whitespace that ends at i.
func lead(src string, i int) string { return src[backSpace(src, i):i] }

// trail returns the whitespace that starts at i.
func trail(src string, i int) string { return src[i:skipSpace(src, i)] }

func newlines(s string) int { return strings.Count(s, "\n") }

// lineStart returns the offset in whitespace at which its last line starts.
func lineStart(space string) int { return strings.LastIndexByte(space, '\n') + 1 }

// firstBreak returns the offset of the first line end in space, which has one.
func firstBreak(space string) int {
	return len(strings.TrimSuffix(space[:strings.IndexByte(space, '\n')], "\r"))
}

// atStart reports whether only whitespace comes before i in the file.
func (s *Source) atStart(i int) bool {
	before := s.src[:backSpace(s.src, i)]
	return before == "" || before == bom
}

// newline returns the line end that the file has near i.
func (s *Source) newline(i int) string {
	const reach = 4 << 10
	from := max(i-reach, 0)
	n := strings.IndexByte(s.src[i:min(len(s.src), i+reach)], '\n')
	if n >= 0 {
		n += i
	} else if n = strings.LastIndexByte(s.src[from:i], '\n'); n >= 0 {
		n += from
	} else {
		n = s.firstNewline
	}
	if n > 0 && s.src[n-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// separator returns the whitespace to put between b and a new block after it
// (side 1) or before it (side -1): what b has towards its siblings, or else a line
// end if b is on lines of its own.
func (s *Source) separator(b *block, side int) string {
	before, after := lead(s.src, b.open.from), trail(s.src, b.close.to)
	startsLine := newlines(before) > 0 || s.atStart(b.open.from)
	if startsLine && b.sibling(side) == nil && isBlockMarker(b.node, side) {
		return strings.Repeat(s.newline(b.close.to), 2) + before[lineStart(before):]
	}
	gap, found := s.gapToSibling(b, side)
	if !found {
		gap, found = s.gapToSibling(b, -side)
	}
	if !found && startsLine && newlines(before)+newlines(after)+newlines(b.whole().in(s.src)) > 0 {
		gap = s.newline(b.close.to)
	}
	if newlines(gap) == 0 {
		return gap
	}
	indent := gap[lineStart(gap):]
	if startsLine {
		indent = before[lineStart(before):]
	}
	lineEnd := gap[firstBreak(gap) : strings.IndexByte(gap, '\n')+1]
	return strings.Repeat(lineEnd, min(newlines(gap), 2)) + indent
}

// gapToSibling returns the whitespace on one side of b, if a sibling there shows how the
// file parts its blocks. A comment or bare text on the same line does not.
func (s *Source) gapToSibling(b *block, side int) (gap string, found bool) {
	n := b.sibling(side)
	if n == nil || isHead(n.node) || n.whole().empty() {
		return "", false
	}
	gap = lead(s.src, b.open.from)
	if side > 0 {
		gap = trail(s.src, b.close.to)
	}
	if newlines(gap) == 0 && (isKept(n.node) || isBare(n.node)) {
		return "", false
	}
	return gap, true
}

// isBlockMarker reports whether n ends a pair of comments around a block (side 1)
// or starts one (side -1). Such blocks have a blank line between them.
func isBlockMarker(n *doc.Node, side int) bool {
	if side > 0 {
		return n.Attached() == doc.PairEnd
	}
	return n.Attached() == doc.PairStart
}

// withLines widens at, the span of some blocks that are deleted, over the lines that they
// have to themselves. Of the gaps before and after them, one stays: that towards the edge
// of their parent if they are first or last in it, and otherwise the wider.
func (s *Source) withLines(at span, isFirst, isLast bool) span {
	before, after := lead(s.src, at.from), trail(s.src, at.to)
	start, end := at.from-len(before), at.to+len(after)
	startsLine, endsLine := newlines(before) > 0, newlines(after) > 0
	keepsBefore := isFirst || !isLast && newlines(before) >= newlines(after)
	switch {
	case endsLine && startsLine && keepsBefore, endsLine && !startsLine && s.atStart(at.from):
		return span{start + lineStart(before), at.to + lineStart(after)}
	case endsLine && startsLine: // the lines go with their own line end, and the blank lines before them
		return span{start + strings.IndexByte(before, '\n') + 1, at.to + strings.IndexByte(after, '\n') + 1}
	case startsLine && end == len(s.src):
		return span{start + firstBreak(before), end}
	case startsLine && isLast:
		return span{start + firstBreak(before), at.to}
	}

	// They share a line with other markup.
	switch {
	case !isLast && isFirst, !isLast && !endsLine && before != "":
		return span{at.from, end}
	case !isFirst:
		return span{start, at.to}
	}
	return at
}

// A layout is the whitespace inside a new container.
type layout struct{ first, between, last string }

// layoutOf returns the layout of model, which may be nil.
func (s *Source) layoutOf(model *block) layout {
	if model == nil || len(model.kids) == 0 || model.tagless() || model.node.Role() == doc.Table {
		return layout{}
	}
	var l layout
	first := trail(s.src, model.open.to)
	if newlines(first) > 0 && !model.kids[0].whole().empty() {
		l = layout{first, first, lead(s.src, model.close.from)}
		if model.unclosed() {
			l.last = ""
		}
	}
	if len(model.kids) > 1 && !isBare(model.kids[0].node) {
		l.between = s.separator(model.kids[0], 1)
	}
	return l
}
