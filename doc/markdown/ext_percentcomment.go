package markdown

// percentComments are Obsidian's "%%text%%".
var percentComments = &extension{
	name: "comment",

	escape: escapeRule{hazards: []hazard{parsed("%", `%(%)`)}},
}
