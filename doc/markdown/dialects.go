package markdown

var dialects = []*Dialect{
	{
		name:       "github",
		extensions: []*extension{dollarMath},
	},
	{
		name:       "mkdocs",
		extensions: []*extension{admonitions, slashBlocks, snippets, definitionLists, templateTags, attributeLists, dollarMath, highlights},
	},
	{
		name:       "jekyll",
		extensions: []*extension{liquidTags, definitionLists, attributeLists, dollarMath},
	},
	{
		name:       "hugo",
		extensions: []*extension{shortcodes, definitionLists, attributeLists, dollarMath},
	},
	{
		name:       "mdx",
		extensions: []*extension{esm, colonFences, attributeLists, jsx, dollarMath},
	},
	{
		name:       "myst",
		extensions: []*extension{directives, colonFences, labels, lineComments, definitionLists, roles, templateTags, attributeLists, dollarMath},
	},
	{
		name:       "vitepress",
		extensions: []*extension{codeImports, colonFences, vueTemplates, attributeLists, dollarMath},
	},
	{
		name:       "pandoc",
		extensions: []*extension{codeCells, colonFences, shortcodes, definitionLists, attributeLists, citations, dollarMath},
	},
	{
		name:       "obsidian",
		extensions: []*extension{wikilinks, highlights, percentComments, blockIDs, dollarMath},
	},
}

// unknownDialect has the extensions that nobody would write as text.
var unknownDialect = &Dialect{
	extensions: []*extension{
		admonitions, slashBlocks, directives, colonFences, labels, snippets, roles,
		shortcodes, liquidTags, attributeLists, wikilinks, blockIDs, dollarMath,
	},
}
