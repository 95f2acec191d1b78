package markdown

import "regexp"

// markdownInHTML is an element whose content is Markdown because its start tag says so:
//
//	<aside markdown="1">
//	Body.
//	</aside>
var markdownInHTML = &extension{
	name: "element with Markdown in it",
	blocks: []blockRule{{starts: "<", read: func(l *lineStart) *opening {
		if !markdownAttribute.MatchString(l.line) {
			return nil
		}
		o, _ := jsxTags.open(l)
		if o == nil || o.shape != asTagPair {
			return nil
		}
		return o
	}}},
}

var markdownAttribute = regexp.MustCompile(`^<[a-z][^<>]*\smarkdown(?:=["']?(?:1|block|span)["']?)?(?:\s[^<>]*)?>$`)
