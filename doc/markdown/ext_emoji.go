package markdown

// emoji are pictures by name, such as ":warning:".
var emoji = &extension{
	name:    "emoji",
	inlines: []inlineRule{atomRule(":", sourceInline, `:(?:[a-z][a-z0-9_-]+|[-+]1|x):\B`)},
}
