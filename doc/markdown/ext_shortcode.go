package markdown

import (
	"regexp"
	"strings"
)

// shortcodes are Hugo's and Quarto's "{{< name >}}" and "{{% name %}}". They run in
// code too, and however far they are indented.
var shortcodes = &extension{
	name:   "shortcode",
	active: true,
	blocks: []blockRule{{starts: "{", indented: true, read: readShortcodes}},
	inlines: []inlineRule{{starts: "{", read: func(p inlinePlace) inlineMatch {
		return inlineMatch{leaf: templateTag, size: shortcodeLen(p.rest, p.reader.budget)}
	}}},
	departures: templateAddresses | flushBodies | jsonFrontMatter,

	escape: escapeRule{
		hazards: []hazard{preprocessed("{", `\{(\{)[<%]`)},
		bans: []ban{
			// Hugo shows what is between "{{</*" and "*/>}}", so that may change.
			banned(allCode, "{", `(?s)\{\{[<%]/\*|\{\{[<%].*?[>%]\}\}|\{\{[<%]`, runsTemplateTag),
			banned(allCode, "{", `(?s)\{\{[<%]/\*.*?\*/[>%]\}\}|(\{\{[<%]/\*)`, `Hugo would stop, unless "*/>}}" or "*/%}}" ends it`),
		},
	},
}

func shortcodeLen(s string, b *budget) int {
	if !strings.HasPrefix(s, "{{<") && !strings.HasPrefix(s, "{{%") {
		return 0
	}
	return templateLen(s, b)
}

var shortcodeTags = &tagSyntax{
	first:      '{',
	size:       shortcodeLen,
	start:      regexp.MustCompile(`^\{\{[<%]-?\s*(\w[\w/.-]*)`),
	endStart:   "{{",
	end:        regexp.MustCompile(`^\{\{[<%]-?\s*/\s*(\w[\w/.-]*)`),
	alone:      regexp.MustCompile(`/\s*[>%]\}\}$`),
	runsInCode: true,
}

var (
	codeShortcodes   = namePattern(`highlight code codeblock mermaid`)
	opaqueShortcodes = namePattern(`comment katex math rawhtml \S+\.inline`)
	languageOption   = regexp.MustCompile(`^\{\{<.*\blang(?:uage)?="?([\w+#.-]+)`)
)

func readShortcodes(l *lineStart) *opening {
	if strings.HasPrefix(l.line[min(3, len(l.line)):], "/*") {
		return nil // one that is only shown
	}
	o, outer := shortcodeTags.open(l)
	if o == nil {
		return nil
	}
	o.preprocessed = o.closes != nil
	switch {
	case o.shape == asAtom && l.inParagraph && isValue(l):
		return nil
	case codeShortcodes.MatchString(outer.name):
		o.asCode(outer.source, highlightLanguage)
	case opaqueShortcodes.MatchString(outer.name):
		o.shape, o.leaf = asAtom, sourceBlock
	case languageOption.MatchString(outer.source):
		o.asCode(outer.source, languageOption)
	}
	return o
}

// isValue reports whether the shortcode at l never has an end tag. Where a wrapped
// paragraph leaves such a one alone on a line, it is still part of the paragraph.
func isValue(l *lineStart) bool {
	return !shortcodeTags.hasEnd(shortcodeTags.read(l.rest, l.scan.budget).name, l.scan)
}
