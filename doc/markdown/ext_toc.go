package markdown

// tablesOfContents stand for a list of the page's headings.
var tablesOfContents = &extension{
	name:   "table of contents",
	blocks: []blockRule{lineRule("[", "]", sourceBlock, `\[TOC\]|\[\[(?i:toc)\]\]`)},
}
