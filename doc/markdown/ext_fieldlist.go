package markdown

import "regexp"

// fieldLists are MyST's lines such as ":param depth: How far to dig." The name of a
// field is its marker, and what follows is prose.
var fieldLists = &extension{
	name: "field list",
	blocks: []blockRule{{starts: ":", read: func(l *lineStart) *opening {
		marker := fieldMarker.FindString(l.line)
		if marker == "" {
			return nil
		}
		return &opening{shape: asDefinition, size: len(marker), field: trimEnd(marker)}
	}}},
}

var fieldMarker = regexp.MustCompile(`^:[^\s:][^:]*:(?:[ \t]+|$)`)
