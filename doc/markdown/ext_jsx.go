package markdown

// jsx is MDX's components and its expressions in braces.
var jsx = &extension{
	name:   "component",
	active: true,

	escape: escapeRule{hazards: []hazard{parsed("{", `\{`)}},
}
