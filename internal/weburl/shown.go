package weburl

import "strings"

// IsShownAs reports whether text is an absolute address itself, perhaps less its scheme.
func IsShownAs(address, text string) bool {
	if !strings.Contains(text, ".") || !strings.Contains(address, ":") {
		return false
	}
	return address == text || strings.HasSuffix(address, "//"+text) || address == "mailto:"+text
}
