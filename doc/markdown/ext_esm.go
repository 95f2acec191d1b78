package markdown

// esm is MDX's imports and exports.
var esm = &extension{
	name:   "import or export",
	active: true,

	escape: escapeRule{
		hazards: []hazard{parsed("ie", `\A.?\n+(?:(i)mport|(e)xport) `)},
		bans: []ban{
			banned(languages, "x", `^mdx-code-block$`, "Docusaurus would run the code"),
		},
	},
}
