package markdown

// lineComments are MyST's lines that start with "%".
var lineComments = &extension{
	name: "comment",

	escape: escapeRule{hazards: []hazard{parsed("%", `(?m)^%`)}},
}
