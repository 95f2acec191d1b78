package markdown

import (
	"regexp"
	"strings"
)

// slashBlocks are the boxes and tabs of PyMdown's Blocks:
//
//	/// tip | Title
//	    open: true
//	Body.
//	///
var slashBlocks = &extension{
	name:   "slash block",
	blocks: []blockRule{{starts: "/", read: readSlashBlock}},

	escape: escapeRule{hazards: []hazard{parsed("/", `(?m)^(/)//`)}},
}

// After the bar comes a title, except where it is a selector or a figure's number.
var slashLine = regexp.MustCompile(`^/{3,} *(?:(?:html|(?:\w+-)?caption) *\|.*|[\w-]+(?: *\| *(.*))?)$`)

func readSlashBlock(l *lineStart) *opening {
	o := containerOf(l, slashLine)
	if o == nil || l.unclosed {
		return nil
	}
	fence := fenceOf(l.line)
	o.option = func(line string) bool { return strings.HasPrefix(line, spaces(4)) && strings.Contains(line, ":") }
	o.closes = func(l *bodyLine) closure {
		if l.line == fence && !l.inCode {
			return closes
		}
		return staysOpen
	}
	return o
}
