package markdown

import "strings"

const citationKey = `@(?:[\pL\pN_]+(?:[:.#$%&+?<>~/-][\pL\pN_]+)*|\{[^{}\s]+\})`

// citations are the keys of Pandoc's citations and Quarto's cross-references, as in
// "@tbl-yield" and "[see @doe99, p. 3]".
var citations = &extension{
	name:    "citation",
	inlines: []inlineRule{citationRule},

	escape: escapeRule{hazards: []hazard{parsed("@", `[^\pL\pN]@\S`)}},
}

var citationRule = atomRule("@", sourceInline, citationKey)

// bracketedCitations are only the keys in brackets, for where a bare "@name" is as likely
// to be a person.
var bracketedCitations = &extension{
	name: "bracketed citation",
	inlines: []inlineRule{{starts: "@", read: func(p inlinePlace) inlineMatch {
		if !inPlainBrackets(p) {
			return inlineMatch{}
		}
		return citationRule.read(p)
	}}},

	escape: escapeRule{hazards: []hazard{parsed("@", `\[(?:[^\[\]]*[\s;-])?(@)[^\[\]]+\]`)}},
}

// maxCitation bounds the search for each bracket of a citation.
const maxCitation = 300

// inPlainBrackets reports whether a word starts at p, between brackets that make no link.
func inPlainBrackets(p inlinePlace) bool {
	before := p.before[max(0, len(p.before)-maxCitation):]
	rest := p.rest[:min(len(p.rest), maxCitation)]
	p.reader.budget.spend(len(before)+len(rest), 1)
	open, shut := strings.LastIndexAny(before, "[]"), strings.IndexAny(rest, "[]")
	if open < 0 || shut < 0 || before[open] != '[' || rest[shut] != ']' {
		return false
	}
	startsWord := strings.IndexByte("[ \n;-", before[len(before)-1]) >= 0
	escaped := strings.HasSuffix(before[:open], `\`) || rest[shut-1] == '\\'
	hasAddress := strings.HasPrefix(p.rest[shut:], "](") || strings.HasPrefix(p.rest[shut:], "][")
	isLink := hasAddress || p.reader.defines(before[open+1:]+rest[:shut])
	return startsWord && !escaped && !isLink
}
