package markdown

// dollarMath is TeX between dollars.
var dollarMath = &extension{
	name: "math",
}
