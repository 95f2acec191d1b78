package markdown

// esm is MDX's imports and exports.
var esm = &extension{
	name:   "import or export",
	active: true,
}
