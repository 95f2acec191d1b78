package markdown

// templateTags are the "{{ value }}" and "{% statement %}" of Jinja, as MkDocs' macros
// and MyST's substitutions run them.
var templateTags = &extension{
	name:       "template tag",
	active:     true,
	blocks:     []blockRule{{starts: "{", read: readStatement}},
	inlines:    []inlineRule{templateRule},
	departures: templateAddresses,

	escape: escapeRule{hazards: []hazard{preprocessed("{%#", `\{([{%#])`)}},
}
