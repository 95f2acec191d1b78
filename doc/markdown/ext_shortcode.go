package markdown

// shortcodes are Hugo's "{{< name >}}" and "{{% name %}}". They run in code too.
var shortcodes = &extension{
	name:   "shortcode",
	active: true,
}
