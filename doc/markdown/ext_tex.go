package markdown

import (
	"regexp"
	"strings"
)

// texCommands are the raw TeX that Pandoc hands to LaTeX, and leaves out of other formats:
// "\ref{tides}", "\cite[p. 3]{doe99}", "\input{tables/yield}".
var texCommands = &extension{
	name:    "TeX command",
	inlines: []inlineRule{{starts: `\`, read: readTeXCommand}},
}

var texName = regexp.MustCompile(`^\\[A-Za-z]+\*?`)

// readTeXCommand reads a command up to its last argument in braces. One with none is text.
func readTeXCommand(p inlinePlace) inlineMatch {
	at, size := len(p.match(texName)), 0
	for at > 0 {
		n := texArgumentLen(p.rest[at:], p.reader.budget)
		if n == 0 {
			break
		}
		at += n
		if p.rest[at-1] == '}' {
			size = at
		}
	}
	return inlineMatch{leaf: sourceInline, size: size}
}

// texArgumentLen returns the length of the "{argument}" or "[option]" that s starts with, or 0.
func texArgumentLen(s string, b *budget) int {
	closer := byte('}')
	if strings.HasPrefix(s, "[") {
		closer = ']'
	} else if !strings.HasPrefix(s, "{") {
		return 0
	}
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			b.spend(i, 1)
			return i + 1
		}
	}
	b.spend(len(s), 1)
	return 0
}
