package markdown

// vueTemplates are the "{{ value }}" and components of a VitePress page.
var vueTemplates = &extension{
	name:   "Vue expression",
	active: true,

	escape: escapeRule{
		hazards: []hazard{preprocessed("{", `\{\\?(\{)`)},
		bans: []ban{
			banned(inlineCode, "{", `(?s)\{\{[<%]/\*|\{\{.*?\}\}|\{\{`, "VitePress would run it; a code block can hold it").unlessRaw(),
			banned(languages, "-", `-vue$`, "VitePress would run the tags in the code"),
		},
	},
}
