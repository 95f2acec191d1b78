package markdown

import (
	"regexp"
	"strings"
)

// headingAnchors are empty anchors above a heading, which give it an id:
//
//	<a id="caves"></a>
//	## Caves
var headingAnchors = &extension{
	name: "anchor",
	blocks: []blockRule{{starts: "<", needs: "/", read: func(l *lineStart) *opening {
		if !anchorLine.MatchString(l.line) {
			return nil
		}
		next := trimIndent(l.nextLine())
		if !strings.HasPrefix(next, "#") && !anchorLine.MatchString(next) {
			return nil
		}
		return &opening{leaf: attachmentAbove}
	}}},
}

var anchorLine = regexp.MustCompile(`(?i)^(?:<(?:a|span)(?:\s+(?:id|name|class)=(?:"[^"{<]*"|'[^'{<]*'|[\w-]+))+\s*(?:/>|>\s*</(?:a|span)>)\s*)+$`)
