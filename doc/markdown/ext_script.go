package markdown

import "strings"

// scripts are a script, style or text area within a paragraph. Their content is not prose.
var scripts = &extension{
	name:   "script",
	active: true,
	inlines: []inlineRule{{starts: "<", read: func(p inlinePlace) inlineMatch {
		return inlineMatch{leaf: htmlActive, size: scriptLen(p.rest)}
	}}},
}

// scriptLen returns the length of the script, style or text area that s starts with,
// or 0. One that has no end tag takes all of s.
func scriptLen(s string) int {
	name := tagName(s)
	if name != "script" && name != "style" && name != "textarea" {
		return 0
	}
	for i := range len(s) {
		if !strings.HasPrefix(s[i:], "</") || tagName(s[i+1:]) != name {
			continue
		}
		if end := strings.IndexByte(s[i:], '>'); end >= 0 {
			return i + end + 1
		}
		break
	}
	return len(s)
}

// tagName returns, in lower case, the name that follows the first byte of s.
func tagName(s string) string {
	end := 1
	for end < len(s) && (isAlphanumeric(s[end]) || s[end] == '-') {
		end++
	}
	return strings.ToLower(s[1:end])
}
