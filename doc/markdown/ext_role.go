package markdown

// roles are MyST's inline directives, such as {term}`tide`.
var roles = &extension{
	name: "role",
}
