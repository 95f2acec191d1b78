package markdown

import (
	"regexp"
	"strings"

	"github.com/stet-engine/stet/internal/template"
)

// liquidTags are Jekyll's "{{ value }}" and "{% statement %}". They run in code too.
// A statement on a line of its own is a block, and a value is part of a paragraph.
var liquidTags = &extension{
	name:       "Liquid tag",
	active:     true,
	blocks:     []blockRule{{starts: "{", read: readStatement}},
	inlines:    []inlineRule{templateRule},
	departures: templateAddresses,

	escape: escapeRule{hazards: []hazard{preprocessed("{%", `\{([{%])`)}},
}

// templateRule reads any tag in doubled braces, or in braces and percent signs.
var templateRule = inlineRule{starts: "{", read: func(p inlinePlace) inlineMatch {
	return inlineMatch{leaf: templateTag, size: templateLen(p.rest, p.reader.budget)}
}}

// templateLen returns the length of the Liquid tag or shortcode that s starts with, or 0.
func templateLen(s string, b *budget) int {
	n, searched := template.LiquidLen(s)
	b.spend(searched, 1)
	return n
}

var statements = &tagSyntax{
	first:      '{',
	size:       templateLen,
	start:      regexp.MustCompile(`^\{%-?\s*(\w+)`),
	endStart:   "{%",
	end:        regexp.MustCompile(`^\{%-?\s*end(\w+)`),
	alone:      regexp.MustCompile(`^\{%-?\s*raw\b`), // which often ends inside code
	runsInCode: true,
}

var highlightLanguage = regexp.MustCompile(`highlight\s+"?([\w+#.-]+)`)

func readStatement(l *lineStart) *opening {
	if !strings.HasPrefix(l.line, "{%") {
		return nil
	}
	o, outer := statements.open(l)
	switch outer.name {
	case "highlight":
		o.asCode(outer.source, highlightLanguage)
	case "comment":
		o.shape, o.leaf = asAtom, sourceBlock
	}
	return o
}

// asCode makes the body of o code, in the language that pattern captures in its start tag.
func (o *opening) asCode(tag string, pattern *regexp.Regexp) {
	o.shape, o.freeIndent = asCodeBlock, false
	if groups := pattern.FindStringSubmatch(tag); groups != nil {
		o.language = groups[1]
	}
}
