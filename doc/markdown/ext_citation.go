package markdown

// citations are Pandoc's "@key" and "[@key]".
var citations = &extension{
	name: "citation",

	escape: escapeRule{hazards: []hazard{parsed("@", `[^\pL\pN]@\S`)}},
}
