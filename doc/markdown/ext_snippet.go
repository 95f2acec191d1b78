package markdown

// snippets are PyMdown's includes, '--8<-- "file"'. They run in code too.
var snippets = &extension{
	name:   "include",
	active: true,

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
