package markdown

// lineComments are MyST's lines that start with "%", and its "+++" between cells.
var lineComments = &extension{
	name:   "line comment",
	blocks: []blockRule{lineRule("%", "", hiddenBlock, `%.*`), lineRule("+", "+++", hiddenBlock, `\+\+\+.*`)},

	escape: escapeRule{hazards: []hazard{parsed("%", `(?m)^%`)}},
}
