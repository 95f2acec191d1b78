package markdown

var dialects = []*Dialect{
	{
		name:       "github",
		spelling:   githubSpelling,
		extensions: []*extension{dollarMath},
	},
	{
		name:       "mkdocs",
		spelling:   mkdocsSpelling,
		extensions: []*extension{admonitions, slashBlocks, snippets, definitionLists, templateTags, attributeLists, dollarMath, highlights},
	},
	{
		name:       "jekyll",
		spelling:   jekyllSpelling,
		extensions: []*extension{liquidTags, definitionLists, attributeLists, dollarMath},
	},
	{
		name:       "hugo",
		spelling:   hugoSpelling,
		extensions: []*extension{shortcodes, definitionLists, attributeLists, dollarMath},
	},
	{
		name:       "mdx",
		spelling:   mdxSpelling,
		extensions: []*extension{esm, colonFences, attributeLists, jsx, dollarMath},
	},
	{
		name:       "myst",
		spelling:   mystSpelling,
		extensions: []*extension{directives, colonFences, labels, lineComments, definitionLists, roles, templateTags, attributeLists, dollarMath},
	},
	{
		name:       "vitepress",
		spelling:   vitepressSpelling,
		extensions: []*extension{codeImports, colonFences, vueTemplates, attributeLists, dollarMath},
	},
	{
		name:       "pandoc",
		spelling:   pandocSpelling,
		extensions: []*extension{codeCells, colonFences, shortcodes, definitionLists, attributeLists, citations, dollarMath},
	},
	{
		name:       "obsidian",
		spelling:   obsidianSpelling,
		extensions: []*extension{wikilinks, highlights, percentComments, blockIDs, dollarMath},
	},
}

// unknownDialect has the extensions that nobody would write as text.
var unknownDialect = &Dialect{
	spelling: unknownSpelling,
	extensions: []*extension{
		admonitions, slashBlocks, directives, colonFences, labels, snippets, roles,
		shortcodes, liquidTags, attributeLists, wikilinks, blockIDs, dollarMath,
	},
}
