package markdown

import "regexp"

// blockIDs are Obsidian's "^id", at the end of a block or on a line below it. An id
// of a few digits is more likely a version, as in "needs ^18".
var blockIDs = &extension{
	name:   "block id",
	suffix: blockID,
	blocks: []blockRule{{starts: "^", read: func(l *lineStart) *opening {
		if l.above == nothing || !blockID.MatchString(l.line) {
			return nil
		}
		return &opening{leaf: attachmentBelow}
	}}},

	escape: escapeRule{hazards: []hazard{parsed("^", `(?m)\s\^[A-Za-z\d-]+$`)}},
}

var blockID = regexp.MustCompile(`^\^(?:[\d-]*[A-Za-z][A-Za-z\d-]*|\d{6})$`)
