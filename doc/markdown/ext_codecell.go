package markdown

import "regexp"

// codeCells are code that Quarto or R Markdown runs, as in "```{r}" and "`r x`", and
// code that Pandoc passes through, as in "```{=html}".
var codeCells = &extension{
	name:    "executable code",
	active:  true,
	blocks:  []blockRule{fencedAtomRule(`\{=?[A-Za-z]\w*(?:[ ,].*)?\}`)},
	inlines: []inlineRule{codeAtomRule(`(?:r|\{[a-z]+\}) `), {starts: "`", read: readRawInline}},

	escape: escapeRule{
		bans: []ban{
			banned(inlineCode, "r{", `(?s)^(?:r[ #]|\{\w+\} ).+`, "Quarto or R Markdown would run it"),
		},
	},
}

// fencedAtomRule returns the rule for fenced code whose info string pattern matches.
func fencedAtomRule(pattern string) blockRule {
	fence := regexp.MustCompile("^(?:`{3,}|~{3,})[ \t]*(?:" + pattern + `)$`)
	return blockRule{starts: "`~", read: func(l *lineStart) *opening {
		if l.unclosed || !fence.MatchString(l.line) {
			return nil
		}
		return &opening{leaf: sourceBlock, closes: closedByFence(fenceOf(l.line))}
	}}
}

// codeAtomRule returns the rule for a code span whose code starts as pattern says.
func codeAtomRule(pattern string) inlineRule {
	start := regexp.MustCompile("^`(?:" + pattern + `)`)
	return inlineRule{starts: "`", read: func(p inlinePlace) inlineMatch {
		if p.match(start) == "" {
			return inlineMatch{}
		}
		p.reader.budget.spend(len(p.rest), 1)
		return inlineMatch{leaf: templateTag, size: codeSpanLen(p.rest)}
	}}
}

var rawInline = regexp.MustCompile("^`+[^`]+`+\\{=\\w+\\}")

func readRawInline(p inlinePlace) inlineMatch {
	return inlineMatch{leaf: templateTag, size: len(p.match(rawInline))}
}
