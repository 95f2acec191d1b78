package markdown

// vaultScripts are what Obsidian and its common plugins run: queries, Dataview and
// Templater.
var vaultScripts = &extension{
	name:   "query or script",
	active: true,
	blocks: []blockRule{fencedAtomRule(`query|base|tasks|dataview|dataviewjs`)},
	inlines: []inlineRule{
		codeAtomRule(`\$?= `),
		atomRule("<", templateTag, `(?s)<%.*?%>`),
	},
}
