package markdown

// shortcodes are Hugo's "{{< name >}}" and "{{% name %}}". They run in code too.
var shortcodes = &extension{
	name:   "shortcode",
	active: true,

	escape: escapeRule{
		hazards: []hazard{preprocessed("{", `\{(\{)[<%]`)},
		bans: []ban{
			// Hugo shows what is between "{{</*" and "*/>}}", so that may change.
			banned(allCode, "{", `(?s)\{\{[<%]/\*|\{\{[<%].*?[>%]\}\}|\{\{[<%]`, runsTemplateTag),
		},
	},
}
