package markdown

// citations are Pandoc's "@key" and "[@key]".
var citations = &extension{
	name: "citation",
}
