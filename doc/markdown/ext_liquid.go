package markdown

// liquidTags are Jekyll's "{{ value }}" and "{% statement %}". They run in code too.
var liquidTags = &extension{
	name:   "Liquid tag",
	active: true,

	escape: escapeRule{hazards: []hazard{preprocessed("{%", `\{([{%])`)}},
}
