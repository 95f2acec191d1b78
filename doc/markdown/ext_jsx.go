package markdown

import (
	"regexp"
	"strings"
)

// jsx is MDX's tags, and its expressions in braces. A line of tags is a block, and
// the children of a pair of such lines are Markdown:
//
//	<Tab title="Linux">
//	  Body.
//	</Tab>
var jsx = &extension{
	name:   "JSX",
	active: true,
	blocks: []blockRule{
		{starts: "<", indented: true, read: readJSXTags},
		{starts: "{", read: readExpression},
	},
	inlines: []inlineRule{
		{starts: "<", read: readJSXTag},
		{starts: "{", read: func(p inlinePlace) inlineMatch {
			return inlineMatch{leaf: templateTag, size: expressionLen(p.rest, p.reader.budget)}
		}},
	},

	escape: escapeRule{hazards: []hazard{parsed("{", `\{`)}},
}

// mdxLayout is what MDX takes out of Markdown to make room for JSX: HTML blocks and
// indented code. Blocks that are indented for no reason stand in a container.
var mdxLayout = &extension{
	name: "indentation",
	blocks: []blockRule{{read: func(l *lineStart) *opening {
		if l.inParagraph {
			return nil
		}
		return &opening{shape: asIndentation}
	}}},
	departures: anyIndentation | tagsAreNotHTML,
}

var jsxTags = &tagSyntax{
	first:    '<',
	size:     jsxTagLen,
	start:    regexp.MustCompile(`^<([\w.:-]*)`),
	endStart: "</",
	end:      regexp.MustCompile(`^</\s*([\w.:-]*)\s*>`),
	alone:    regexp.MustCompile(`/\s*>$`),
}

var (
	jsxTagStart   = regexp.MustCompile(`^</?(?:>|[A-Za-z][\w.-]*(?:[\s>{]|/\s*>|$))`)
	componentName = regexp.MustCompile(`^\s*</?[A-Z]\w*[a-z]`)
)

// isComponent reports whether s starts with a tag that cannot be HTML's.
func isComponent(s string) bool { return componentName.MatchString(s[:min(len(s), 64)]) }

func readJSXTags(l *lineStart) *opening {
	if l.guessing && !isComponent(l.rest) || scriptLen(l.line) > 0 {
		return nil
	}
	o, _ := jsxTags.open(l)
	if l.guessing && o != nil && o.shape == asTagPair && !hasLaidOutChildren(l.rest[o.size:]) {
		return nil
	}
	return o
}

// hasLaidOutChildren reports whether the line after the one that rest ends is blank,
// indented or a tag. Text that follows a start tag directly may be raw HTML's.
func hasLaidOutChildren(rest string) bool {
	_, next, _ := strings.Cut(rest, "\n")
	return next != "" && strings.IndexByte(" \t\n<", next[0]) >= 0
}

// readExpression reads an expression that has its lines to itself.
func readExpression(l *lineStart) *opening {
	size := expressionLen(l.rest, l.scan.budget)
	source := l.rest[:size]
	isComment := strings.HasPrefix(source, "{/*") && strings.Index(source, "*/") == size-len("*/}")
	switch {
	case isComment:
		return atomOf(l, hiddenBlock, size)
	case l.guessing && !strings.Contains(source, "\n"):
		return nil
	}
	return atomOf(l, sourceBlock, size)
}

// readJSXTag leaves a tag that is plain HTML to be read as that.
func readJSXTag(p inlinePlace) inlineMatch {
	size := jsxTagLen(p.rest, p.reader.budget)
	source := p.rest[:size]
	isHTML := size > 0 && !strings.Contains(source, "{") && source != "<>" && source != "</>"
	if isHTML && !isComponent(source) {
		return inlineMatch{}
	}
	return inlineMatch{leaf: htmlActive, size: size}
}

// jsxTagLen returns the length of the tag that s starts with, or 0.
func jsxTagLen(s string, b *budget) int {
	b.spend(1, stepsPerNode)
	if !jsxTagStart.MatchString(s[:min(len(s), 64)]) {
		return 0
	}
	for i := 1; i < len(s); i++ {
		b.spend(1, 2)
		switch s[i] {
		case '>':
			return i + 1
		case '<':
			return 0
		case '{':
			size := expressionLen(s[i:], b)
			if size == 0 {
				return 0
			}
			i += size - 1
		case '"', '\'':
			value, _, closed := strings.Cut(s[i+1:], s[i:i+1])
			b.spend(len(value), 1)
			if !closed {
				return 0
			}
			i += len(value) + 1
		}
	}
	return 0
}

// expressionLen returns the length of the JavaScript in braces that s starts with, or 0.
func expressionLen(s string, b *budget) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		b.spend(1, 2)
		switch s[i] {
		case '{':
			depth++
		case '}':
			depth--
		default:
			i += max(0, literalLen(s[i:], b)-1)
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

// literalLen returns the length of the JavaScript string or block comment that s
// starts with, or 0. A quote with no partner on its line is an apostrophe in JSX.
func literalLen(s string, b *budget) int {
	if strings.HasPrefix(s, "/*") {
		body, _, closed := strings.Cut(s[2:], "*/")
		size := len(body) + len("/**/")
		b.spend(size, 1)
		if !closed {
			return 0
		}
		return size
	}
	quote := s[0]
	if quote != '"' && quote != '\'' && quote != '`' {
		return 0
	}
	for i := 1; i < len(s) && (s[i] != '\n' || quote == '`'); i++ {
		b.spend(1, 2)
		switch s[i] {
		case '\\':
			i++
		case quote:
			return i + 1
		}
	}
	return 0
}
