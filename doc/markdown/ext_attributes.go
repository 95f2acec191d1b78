package markdown

// attributeLists set attributes of a block or span, as "{: .note }" and "{#id}" do.
var attributeLists = &extension{
	name: "attribute list",

	escape: escapeRule{
		hazards: []hazard{
			parsed("{", `[^ ]\{|\{[^{}]*\} *\n|\{:`),
			parsed("{", `\{[^{}]*=[^{}]*\}`).asWhole(),
		},
	},
}
