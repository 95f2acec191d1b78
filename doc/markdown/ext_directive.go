package markdown

// directives are MyST's, between fences of backticks or colons:
//
//	```{note}
//	Body.
//	```
var directives = &extension{
	name: "directive",
}
