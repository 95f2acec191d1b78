package markdown

import (
	"regexp"
	"strings"
)

// admonitions are Python-Markdown's boxes, and PyMdown's folding boxes and tabs.
// Their body is indented:
//
//	!!! note "Title"
//	    Body.
var admonitions = &extension{
	name:   "admonition",
	blocks: []blockRule{{starts: "!?=", read: readAdmonition}},

	escape: escapeRule{hazards: []hazard{parsed("!?=", `(?m)^([!?=])(?:!!|\?\?|==)`)}},
}

var admonitionLine = regexp.MustCompile(`^(?:` +
	`(?:!!!|\?\?\?\+?) ?[\pL\pN_-]+(?: +[\pL\pN_-]+)*(?: +"(.*)")?` +
	`|(?:\?\?\?\+?|===[+!]{0,2}) +"(.*)"` +
	`)$`)

func readAdmonition(l *lineStart) *opening {
	o := containerOf(l, admonitionLine)
	if o == nil {
		return nil
	}
	if l.guessing && !strings.HasPrefix(l.nextLine(), spaces(4)) && !strings.HasPrefix(l.nextLine(), "\t") {
		return nil // as in "!!! Read this first"
	}
	o.indented = true
	return o
}
