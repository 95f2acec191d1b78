package markdown

// wikilinks are "[[page]]", "[[page|alias]]" and "![[file]]".
var wikilinks = &extension{
	name: "wikilink",
}
