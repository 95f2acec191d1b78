package markdown

import "regexp"

// tableCaptions are Pandoc's ": Caption" or "Table: Caption" below a table.
var tableCaptions = &extension{
	name: "table caption",
	blocks: []blockRule{{starts: ":T", read: func(l *lineStart) *opening {
		if l.above != aTable {
			return nil
		}
		marker := captionMarker.FindString(l.line)
		if marker == "" {
			return nil
		}
		return &opening{shape: asDefinition, size: len(marker), field: trimEnd(marker)}
	}}},
}

var captionMarker = regexp.MustCompile(`^(?:Table)?:[ \t]+`)

// gridTables are Pandoc's tables drawn with "+---+". Their columns are told by where the
// characters stand, so that a word of another length would break one. They are atoms.
var gridTables = &extension{
	name: "grid table",
	blocks: []blockRule{{starts: "+", needs: "-+", read: func(l *lineStart) *opening {
		if l.inParagraph || !gridBorder.MatchString(l.line) {
			return nil
		}
		return &opening{leaf: sourceBlock, isTable: true, option: gridLine.MatchString}
	}}},
}

var (
	gridBorder = regexp.MustCompile(`^(?:\+[-=:]+)+\+$`)
	gridLine   = regexp.MustCompile(`^\s*[+|]`)
)
