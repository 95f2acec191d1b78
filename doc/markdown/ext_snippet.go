package markdown

import "regexp"

// snippets are the includes of MkDocs sites. PyMdown's run in code too.
//
//	--8<-- "terms.md"
//	{! terms.md !}
//	{* main.py hl[3] *}
var snippets = &extension{
	name:   "snippet",
	active: true,
	blocks: []blockRule{
		lineRule("-", "8<", sourceBlock, `-+8<-+ .*`),
		lineRule("{", "}", sourceBlock, `\{!.*!\}|\{\* .* \*\}`),
		{starts: "-", needs: "8<", read: readSnippetList},
	},

	escape: escapeRule{
		hazards: []hazard{
			preprocessed("<", `-8\\?<-`),
			preprocessed("{", `\{[!*]`),
		},
		bans: []ban{
			banned(codeBlocks, "<", `(?m)^[ \t>]*-+8<-+.*`, includesFile),
			banned(allCode, "{", `\{![^!\n]+!\}|\{\* .* \*\}`, includesFile),
		},
	},
}

var scissors = regexp.MustCompile(`^-+8<-+$`)

// readSnippetList reads paths between two lines of scissors.
func readSnippetList(l *lineStart) *opening {
	if l.unclosed || !scissors.MatchString(l.line) {
		return nil
	}
	return &opening{leaf: sourceBlock, closes: func(l *bodyLine) closure {
		if scissors.MatchString(l.line) {
			return closes
		}
		return staysOpen
	}}
}

// fencedSnippets are code blocks that hold nothing but includes. A reader sees the other
// file's code, and none of the block's own text.
var fencedSnippets = &extension{
	name:   "fenced snippet",
	active: true,
	blocks: []blockRule{{starts: "`~", read: func(l *lineStart) *opening {
		if l.unclosed || !snippetFence.MatchString(l.rest) {
			return nil
		}
		return &opening{leaf: sourceBlock, closes: closedByFence(fenceOf(l.line))}
	}}},
}

var snippetFence = regexp.MustCompile("^(?:`{3,}[^`\n]*|~{3,}.*)\n" +
	`(?:[ \t>]*(?:-+8<-+ .*|\{!.*!\} *|\{\* .* \*\} *)\n)+` +
	"[ \t>]*(?:```|~~~)")

// apiReferences are mkdocstrings' "::: package.module", with their options indented below.
var apiReferences = &extension{
	name:   "API reference",
	active: true,
	blocks: []blockRule{{starts: ":", read: func(l *lineStart) *opening {
		if run(l.line, ':') < 3 {
			return nil
		}
		return &opening{leaf: sourceBlock, indented: true}
	}}},
}
