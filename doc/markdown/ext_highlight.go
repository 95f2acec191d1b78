package markdown

// highlights are "==text==".
var highlights = &extension{
	name: "highlight",
}
