package markdown

// blockIDs are Obsidian's "^id" at the end of a block.
var blockIDs = &extension{
	name: "block id",
}
