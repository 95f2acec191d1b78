package markdown

// admonitions are Python-Markdown's boxes and tabs, whose body is indented:
//
//	!!! note "Title"
//	    Body.
var admonitions = &extension{
	name: "admonition",

	escape: escapeRule{hazards: []hazard{parsed("!?=", `(?m)^([!?=])(?:!!|\?\?|==)`)}},
}
