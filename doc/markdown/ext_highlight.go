package markdown

import (
	"unicode"
	"unicode/utf8"
)

// highlights are "==text==".
var highlights = &extension{
	name:    "highlight",
	inlines: []inlineRule{doubledRule('=')},

	escape: escapeRule{hazards: []hazard{parsed("=", `=(=+)\S|\S=(=+)`)}},
}

// insertions are PyMdown's "^^text^^".
var insertions = &extension{
	name:    "insertion",
	inlines: []inlineRule{doubledRule('^')},
}

// doubledRule returns the rule for a span between two pairs of c, which hug its text.
func doubledRule(c byte) inlineRule {
	return inlineRule{starts: string(c), read: func(p inlinePlace) inlineMatch {
		before, _ := utf8.DecodeLastRuneInString(p.before)
		if before == rune(c) || run(p.rest, c) != 2 {
			return inlineMatch{}
		}
		after, _ := utf8.DecodeRuneInString(p.rest[2:])
		return inlineMatch{
			kind: inlineDelimiter, size: 2,
			opens:  !unicode.IsSpace(after),
			closes: !unicode.IsSpace(before),
		}
	}}
}
