package markdown

import (
	"strings"

	"github.com/stet-engine/stet/doc"
)

// wikilinks are "[[page]]" and "![[file]]". In "[[page|alias]]", the alias is text.
var wikilinks = &extension{
	name:    "wikilink",
	inlines: []inlineRule{{starts: "[!", read: readWikilink}},
}

func readWikilink(p inlinePlace) inlineMatch {
	rest, embeds := strings.CutPrefix(p.rest, "!")
	rest, ok := strings.CutPrefix(rest, "[[")
	if !ok {
		return inlineMatch{}
	}
	end := strings.IndexAny(rest, "[]\n`")
	if end <= 0 || rest[0] == ' ' {
		return inlineMatch{}
	}
	after, closed := strings.CutPrefix(rest[end:], "]]")
	if !closed || strings.HasPrefix(after, "(") || p.reader.defines(rest[:end]) {
		return inlineMatch{}
	}
	size := len(p.rest) - len(after)
	_, alias, _ := strings.Cut(rest[:end], "|")
	if embeds || isBlank(alias) {
		return inlineMatch{leaf: sourceInline, size: size}
	}
	textTo := size - len("]]")
	return inlineMatch{kind: inlineLabel, size: size, textFrom: textTo - len(alias), textTo: textTo}
}

// isAlias reports whether m marks the alias of a wikilink, which can hold no other mark.
func isAlias(m doc.Mark) bool { return strings.HasPrefix(m.Attrs().String("open"), "[[") }
