package markdown

import (
	"regexp"
	"strings"
)

// An attribute list sets attributes of a block or span. Dialects differ in where
// one may stand, so each place is an extension.

// attributeList matches "{: .note }", "{#id}" and "{ width=300 }".
const attributeList = `\{(?::[^{}\n]*|[ \t]*(?:#[\pL\pN_]|\.\pL|[A-Za-z_][\w:-]*=[^\s{}])[^{}\n]*)\}`

var (
	attributesAtStart = regexp.MustCompile(`^` + attributeList)
	onlyAttributes    = regexp.MustCompile(`^` + attributeList + `$`)
)

// attributeSuffixes end a heading or paragraph: "## Roses {#roses}". "{-}" is
// Pandoc's for a heading with no number.
var attributeSuffixes = &extension{
	name:   "attribute suffix",
	suffix: regexp.MustCompile(`^(?:` + attributeList + `|\{-\})$`),

	escape: escapeRule{
		hazards: []hazard{
			parsed("{", `[^ ]\{|\{[^{}]*\} *\n|\{:`),
			parsed("{", `\{[^{}]*=[^{}]*\}`).asWhole(),
		},
	},
}

// headingIDs are the suffixes that MDX sites take out before braces become code.
var headingIDs = &extension{
	name:   "heading id",
	suffix: regexp.MustCompile(`^(?:\{#[^\s{}]+\}|\{/\* *#[^\s{}]+ *\*/\}|\[#[^\s\[\]]+\])$`),
}

// spanAttributes follow a link, an image, code or emphasis: "[Go](/go){: .button }".
var spanAttributes = &extension{
	name: "attribute list",
	inlines: []inlineRule{{starts: "{", read: func(p inlinePlace) inlineMatch {
		if p.before == "" || !strings.ContainsAny(p.before[len(p.before)-1:], ")]>*_`~") {
			return inlineMatch{}
		}
		return inlineMatch{kind: inlineAttributes, size: len(p.match(attributesAtStart))}
	}}},
}

// attributeLines belong to the block that ends on the line above, or else to the next.
var attributeLines = &extension{
	name: "attribute line",
	blocks: []blockRule{{starts: "{", read: func(l *lineStart) *opening {
		switch {
		case !onlyAttributes.MatchString(l.line):
			return nil
		case l.touching && l.above != anAttachmentAbove:
			return &opening{leaf: attachmentBelow}
		}
		return &opening{leaf: attachmentAbove}
	}}},
}

// leadingAttributes are MyST's attribute lines, which belong to the next block.
var leadingAttributes = &extension{
	name:   "leading attribute line",
	blocks: []blockRule{lineRule("{", "}", attachmentAbove, attributeList)},
}

// bracketedSpans give attributes to text: "[small]{.caps}".
var bracketedSpans = &extension{
	name:    "bracketed span",
	inlines: []inlineRule{{starts: "[]", read: readSpanBracket}},
}

var bracketedSpan = regexp.MustCompile(`^\[[^\[\]\\` + "`" + `]+\]` + attributeList)

func readSpanBracket(p inlinePlace) inlineMatch {
	start, inside := p, 0
	if p.rest[0] == ']' {
		near := p.before[max(0, len(p.before)-maxInlineSyntax):]
		inside = len(near) - strings.LastIndexByte(near, '[')
		if inside > len(near) {
			return inlineMatch{}
		}
		start = p.reader.placeAt(len(p.before) - inside)
	}
	span := start.match(bracketedSpan)
	isLabel := strings.HasSuffix(start.before, "]") || strings.HasSuffix(start.before, "!") || strings.HasSuffix(start.before, `\`)
	switch {
	case span == "" || isLabel:
		return inlineMatch{}
	case inside == 0:
		return inlineMatch{kind: inlineDelimiter, size: 1, opens: true}
	}
	return inlineMatch{kind: inlineDelimiter, size: max(0, len(span)-inside), closes: true}
}
