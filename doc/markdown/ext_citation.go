package markdown

// citations are the keys of Pandoc's citations and Quarto's cross-references, as in
// "@tbl-yield" and "[see @doe99, p. 3]".
var citations = &extension{
	name:    "citation",
	inlines: []inlineRule{atomRule("@", sourceInline, `@(?:[\pL\pN_]+(?:[:.#$%&+?<>~/-][\pL\pN_]+)*|\{[^{}\s]+\})`)},

	escape: escapeRule{hazards: []hazard{parsed("@", `[^\pL\pN]@\S`)}},
}
