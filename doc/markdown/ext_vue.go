package markdown

import "strings"

// vueTemplates are the "{{ value }}" and the components of a VitePress page.
var vueTemplates = &extension{
	name:   "Vue template",
	active: true,
	inlines: []inlineRule{
		{starts: "{", read: func(p inlinePlace) inlineMatch {
			if !strings.HasPrefix(p.rest, "{{") {
				return inlineMatch{}
			}
			return templateRule.read(p)
		}},
		{starts: "<", read: func(p inlinePlace) inlineMatch {
			if !isComponent(p.rest) {
				return inlineMatch{}
			}
			return inlineMatch{leaf: htmlActive, size: jsxTagLen(p.rest, p.reader.budget)}
		}},
	},
	blocks: []blockRule{{starts: "<", read: func(l *lineStart) *opening {
		if !isComponent(l.rest) {
			return nil
		}
		// Only behind a blank line are a component's children Markdown.
		o, _ := jsxTags.open(l)
		if o == nil || !endsLine(strings.TrimPrefix(trimIndent(l.rest[o.size:]), "\n")) {
			return nil
		}
		return o
	}}},

	escape: escapeRule{
		hazards: []hazard{
			preprocessed("{", `\{\\?(\{)`),
			parsed("{", `(\{)\{`), // in code that has no fences too
		},
		bans: []ban{
			banned(inlineCode, "{", `(?s)\{\{[<%]/\*|\{\{.*?\}\}|\{\{`, "VitePress would run it; a code block can hold it").unlessRaw(),
			banned(languages, "[", `\[.*`, "VitePress would take out the title, and join the rest to the language; put a space before it"),
			banned(languages, "-", `-vue$`, "VitePress would run the tags in the code"),
		},
	},
}
