package markdown

// slashBlocks are the boxes and tabs of PyMdown's Blocks:
//
//	/// tip | Title
//	Body.
//	///
var slashBlocks = &extension{
	name: "block",

	escape: escapeRule{hazards: []hazard{parsed("/", `(?m)^(/)//`)}},
}
