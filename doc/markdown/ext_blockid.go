package markdown

// blockIDs are Obsidian's "^id" at the end of a block.
var blockIDs = &extension{
	name: "block id",

	escape: escapeRule{hazards: []hazard{parsed("^", `(?m)\s\^[A-Za-z\d-]+$`)}},
}
