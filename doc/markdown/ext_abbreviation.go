package markdown

// abbreviations say what a word stands for, wherever it occurs: "*[HTML]: HyperText".
var abbreviations = &extension{
	name:   "abbreviation",
	blocks: []blockRule{lineRule("*", "*[", hiddenBlock, `\*\[[^\]]+\] ?:.*`)},
}
