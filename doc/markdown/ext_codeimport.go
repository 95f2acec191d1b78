package markdown

// codeImports are VitePress's includes, "<<< file" and "<!--@include: file-->".
var codeImports = &extension{
	name:   "include",
	active: true,

	escape: escapeRule{
		hazards: []hazard{
			preprocessed("<", `<!--\s*@include`),
			parsed("<", `(?m)^(<)<<`),
		},
		bans: []ban{
			banned(allCode, "@", `<!--\s*@include.*`, includesFile),
		},
	},
}
