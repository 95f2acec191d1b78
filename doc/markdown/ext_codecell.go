package markdown

// codeCells are code that Quarto or R Markdown runs, as in "```{r}" and "`r x`",
// and code that Pandoc passes through, as in "```{=html}".
var codeCells = &extension{
	name:   "executable code",
	active: true,

	escape: escapeRule{
		bans: []ban{
			banned(inlineCode, "r{", `(?s)^(?:r[ #]|\{\w+\} ).+`, "Quarto or R Markdown would run it"),
		},
	},
}
