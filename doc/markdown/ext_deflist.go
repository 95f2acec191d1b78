package markdown

// definitionLists are terms and their definitions:
//
//	Loam
//	: Rich soil.
var definitionLists = &extension{
	name: "definition list",

	escape: escapeRule{hazards: []hazard{parsed(":~", `(?m)^[:~]\s`)}},
}
