package markdown

// colonFences are the boxes of Docusaurus, VitePress and Pandoc:
//
//	:::tip Title
//	Body.
//	:::
var colonFences = &extension{
	name: "container",

	escape: escapeRule{hazards: []hazard{parsed(":", `(?m)^(:)::`)}},
}
