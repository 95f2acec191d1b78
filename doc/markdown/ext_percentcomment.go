package markdown

import "strings"

// percentComments are Obsidian's "%%text%%", which may span blocks.
var percentComments = &extension{
	name: "comment",
	blocks: []blockRule{{starts: "%", read: func(l *lineStart) *opening {
		size := percentCommentLen(l.rest, l.scan.budget)
		if l.inParagraph && !strings.Contains(l.rest[:size], "\n") {
			return nil
		}
		return atomOf(l, hiddenBlock, size)
	}}},
	inlines: []inlineRule{{starts: "%", read: func(p inlinePlace) inlineMatch {
		return inlineMatch{leaf: hiddenInline, size: percentCommentLen(p.rest, p.reader.budget)}
	}}},

	escape: escapeRule{hazards: []hazard{parsed("%", `%(%)`)}},
}

func percentCommentLen(s string, b *budget) int {
	rest, ok := strings.CutPrefix(s, "%%")
	if !ok {
		return 0
	}
	body, _, closed := strings.Cut(rest, "%%")
	b.spend(len(body), 1)
	if !closed {
		return 0
	}
	return len(body) + len("%%%%")
}
