package markdown

import (
	"regexp"
	"strings"
)

// markdownInHTML is an element whose content is Markdown because its start tag says so:
//
//	<aside markdown="1">
//	Body.
//	</aside>
var markdownInHTML = &extension{
	name: "element with Markdown in it",
	blocks: []blockRule{{starts: "<", needs: "markdown", read: func(l *lineStart) *opening {
		if !markdownAttribute.MatchString(l.line) {
			return nil
		}
		o, outer := jsxTags.open(l)
		if o == nil || o.shape != asTagPair {
			return nil
		}
		saysBlock := strings.Contains(outer.source, "block")
		if textElements.MatchString(outer.name) && !saysBlock || spanContent.MatchString(outer.source) {
			o.shape = asParagraph
		}
		return o
	}}},
}

var markdownAttribute = regexp.MustCompile(`^<[a-z][^<>]*\smarkdown(?:=["']?(?:1|block|span)["']?)?(?:\s[^<>]*)?>$`)

// These hold text, and no blocks.
var (
	textElements = namePattern(`p h[1-6] summary dt legend address`)
	spanContent  = regexp.MustCompile(`markdown=["']?span`)
)
