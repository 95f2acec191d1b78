package markdown

import (
	"regexp"
	"strings"
)

// colonFences are the boxes of Docusaurus, Starlight and VitePress, and Pandoc's divs:
//
//	:::tip[Title]{.wide}
//	Body.
//	:::
//
// A line of colons that has no partner is an atom.
var colonFences = &extension{
	name:   "fenced container",
	blocks: []blockRule{{starts: ":", read: readColonFence}},

	escape: escapeRule{hazards: []hazard{parsed(":", `(?m)^(:)::`)}},
}

var colonLine = regexp.MustCompile(`^:{3,}[ \t]*(?:` +
	`\{.*\}[ \t:]*` + // ::: {.wide} :::
	`|[\w-]+\[(.*)\](?:\{.*\})?` + // :::tip[Title]{.wide}
	`|[\w.-]+(?:[ \t]*\{.*\})?[ \t:]*` + // ::: tip {.wide}
	`|[\w-]+[ \t]+(.+?)(?:[ \t]+\{[^{}]*\})?` + // ::: tip Title {.wide}
	`)$`)

func readColonFence(l *lineStart) *opening {
	if !strings.HasPrefix(l.line, ":::") {
		return nil
	}
	o := containerOf(l, colonLine)
	if o == nil || l.unclosed {
		return &opening{leaf: sourceBlock}
	}
	fence, depth := fenceOf(l.line), 1
	o.closes = func(l *bodyLine) closure {
		switch {
		case l.inCode || !strings.HasPrefix(l.line, fence):
		case isFenceFor(l.line, fence):
			depth--
		default:
			depth++
		}
		if depth == 0 {
			return closes
		}
		return staysOpen
	}
	return o
}
