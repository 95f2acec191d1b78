package markdown

// labels are MyST's targets, such as "(roses)=" above a heading.
var labels = &extension{
	name:   "label",
	blocks: []blockRule{lineRule("(", ")=", attachmentAbove, `\([^\s()][^()]*\)=`)},

	escape: escapeRule{hazards: []hazard{parsed("(", `(?m)^(\().*\)=$`)}},
}
