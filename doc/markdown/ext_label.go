package markdown

// labels are MyST's targets, such as "(roses)=" above a heading.
var labels = &extension{
	name: "label",

	escape: escapeRule{hazards: []hazard{parsed("(", `(?m)^(\().*\)=$`)}},
}
