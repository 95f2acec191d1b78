package markdown

// icons are the pictures and keys of Material for MkDocs: ":material-check:" and
// "++ctrl+c++".
var icons = &extension{
	name: "icon or key",
	inlines: []inlineRule{
		atomRule(":", sourceInline, `:(?:material|fontawesome|octicons|simple|lucide)-[a-z0-9-]+:(?:`+attributeList+`)?`),
		atomRule("+", sourceInline, `\+\+[\w-]+(?:\+[\w-]+)*\+\+`),
	},
}
