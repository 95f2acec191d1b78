package markdown

import "slices"

var dialects = []*Dialect{
	{
		name:       "github",
		boxes:      alerts,
		spelling:   githubSpelling,
		slugs:      githubSlugs,
		extensions: withCommon(emoji),
	},
	{
		name:     "mkdocs",
		spelling: mkdocsSpelling,
		slugs:    mkdocsSlugs,
		extensions: withCommon(
			admonitions, slashBlocks, snippets, fencedSnippets, apiReferences, templateTags, markdownInHTML, wholeElements,
			fourSpaceLists, definitionLists, abbreviations, tablesOfContents, attributeSuffixes, spanAttributes,
			highlights, insertions, icons, emoji, bracketMath,
		),
	},
	{
		name:     "jekyll",
		boxes:    alerts,
		spelling: jekyllSpelling,
		slugs:    jekyllSlugs,
		extensions: withCommon(
			liquidTags, markdownInHTML, wholeElements, definitionLists, abbreviations,
			attributeLines, attributeSuffixes, spanAttributes,
		),
	},
	{
		name:       "hugo",
		boxes:      alerts,
		spelling:   hugoSpelling,
		slugs:      hugoSlugs,
		extensions: withCommon(shortcodes, definitionLists, attributeLines, attributeSuffixes, bracketMath),
	},
	{
		name:       "mdx",
		boxes:      alerts + " info danger",
		spelling:   mdxSpelling,
		slugs:      githubSlugs,
		extensions: withCommon(esm, mdxCodeBlocks, jsx, mdxLayout, colonFences, headingIDs),
	},
	{
		name:     "myst",
		boxes:    alerts + " attention danger error hint seealso",
		spelling: mystSpelling,
		slugs:    mystSlugs,
		extensions: withCommon(
			activeDirectives, directives, colonFences, labels, lineComments, templateTags, definitionLists, fieldLists,
			roles, bracketedCitations, leadingAttributes, attributeSuffixes, spanAttributes, bracketedSpans, bracketMath,
		),
	},
	{
		name:     "vitepress",
		boxes:    alerts + " info danger details",
		spelling: vitepressSpelling,
		slugs:    vitepressSlugs,
		extensions: withCommon(
			codeImports, vueTemplates, colonFences, tablesOfContents,
			attributeLines, attributeSuffixes, spanAttributes, emoji,
		),
	},
	{
		name:     "pandoc",
		boxes:    alerts,
		spelling: pandocSpelling,
		slugs:    pandocSlugs,
		extensions: withCommon(
			codeCells, shortcodes, colonFences, gridTables, tableCaptions, definitionLists, citations,
			attributeSuffixes, spanAttributes, bracketedSpans, bracketMath, texCommands,
		),
	},
	{
		name:       "obsidian",
		freeMeta:   true,
		spelling:   obsidianSpelling,
		slugs:      obsidianSlugs,
		extensions: withCommon(vaultScripts, wikilinks, highlights, percentComments, blockIDs, taskStatuses),
	},
}

// unknownDialect has the extensions that nobody would write as text.
var unknownDialect = &Dialect{
	spelling: unknownSpelling,
	extensions: withCommon(
		admonitions, slashBlocks, activeDirectives, directives, colonFences, labels, roles,
		snippets, esm, shortcodes, liquidTags, mergeTags, markdownInHTML, abbreviations,
		attributeLines, attributeSuffixes, spanAttributes, wikilinks, blockIDs, bracketedCitations,
	),
}

// unknownMDX is how a file of no known dialect is read if it looks like MDX.
var unknownMDX = &Dialect{extensions: append(slices.Clone(unknownDialect.extensions), jsx)}

// withCommon returns own, with the extensions that every dialect has.
func withCommon(own ...*extension) []*extension {
	return slices.Concat([]*extension{headingAnchors, scripts}, own, []*extension{footnoteMarks, dollarMath})
}
