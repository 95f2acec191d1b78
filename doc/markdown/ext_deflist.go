package markdown

import "regexp"

// definitionLists are terms and their definitions:
//
//	Loam
//	: Rich soil.
var definitionLists = &extension{
	name:   "definition list",
	blocks: []blockRule{{starts: ":", read: readDefinition}},

	escape: escapeRule{hazards: []hazard{parsed(":~", `(?m)^[:~]\s`)}},
}

var definitionMarker = regexp.MustCompile(`^:(?: {1,3}|\t)`)

func readDefinition(l *lineStart) *opening {
	marker := definitionMarker.FindString(l.line)
	if marker == "" || l.above != plainParagraph && l.above != aDefinition {
		return nil
	}
	return &opening{shape: asDefinition, size: len(marker)}
}
