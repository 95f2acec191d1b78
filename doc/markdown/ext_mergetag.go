package markdown

import "github.com/stet-engine/stet/internal/template"

// mergeTags are a mailer's placeholders in a newsletter, such as "*|FNAME|*".
var mergeTags = &extension{
	name:   "merge tag",
	active: true,
	inlines: []inlineRule{{starts: "*", read: func(p inlinePlace) inlineMatch {
		return inlineMatch{leaf: templateTag, size: template.MergeTagLen(p.rest)}
	}}},
}
