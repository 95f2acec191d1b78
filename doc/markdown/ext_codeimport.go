package markdown

// codeImports are VitePress's includes, "<<< file" and "<!--@include: file-->".
var codeImports = &extension{
	name:    "include",
	active:  true,
	blocks:  []blockRule{lineRule("<", "", sourceBlock, `<<<.*|`+includeComment)},
	inlines: []inlineRule{atomRule("<", htmlActive, includeComment)},

	escape: escapeRule{
		hazards: []hazard{
			// The two halves of an include may be in two blocks.
			preprocessed("<", `<!--\s*(?:@include|\z)`),
			preprocessed("@", `\A\s*@include:`),
			parsed("<", `(?m)^[-+*>\d.) \t]*(<)<<`),
		},
		bans: []ban{
			banned(allCode, "@", `<!--\s*@include.*`, includesFile),
		},
	},
}

const includeComment = `<!--\s*@include:.*?-->`
