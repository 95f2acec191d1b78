package markdown

// highlights are "==text==".
var highlights = &extension{
	name: "highlight",

	escape: escapeRule{hazards: []hazard{parsed("=", `=(=+)\S|\S=(=+)`)}},
}
