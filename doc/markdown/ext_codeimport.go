package markdown

// codeImports are VitePress's includes, "<<< file" and "<!--@include: file-->".
var codeImports = &extension{
	name:   "include",
	active: true,
}
