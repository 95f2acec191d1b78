package markdown

// vueTemplates are the "{{ value }}" and components of a VitePress page.
var vueTemplates = &extension{
	name:   "Vue expression",
	active: true,
}
