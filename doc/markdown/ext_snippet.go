package markdown

// snippets are PyMdown's includes, '--8<-- "file"'. They run in code too.
var snippets = &extension{
	name:   "include",
	active: true,
}
