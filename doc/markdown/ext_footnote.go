package markdown

import "strings"

// footnoteMarks are "[^label]", where the file defines that footnote.
var footnoteMarks = &extension{
	name: "footnote mark",
	inlines: []inlineRule{{starts: "[", read: func(p inlinePlace) inlineMatch {
		label, ok := strings.CutPrefix(p.rest, "[^")
		if !ok {
			return inlineMatch{}
		}
		end := strings.IndexAny(label, "[]")
		if end <= 0 || label[end] != ']' || !p.reader.footnotes[strings.ToLower(label[:end])] {
			return inlineMatch{}
		}
		return inlineMatch{leaf: footnoteMark, size: end + len("[^]")}
	}}},
}
