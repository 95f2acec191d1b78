package htmlx

import "strings"

// IsSetting reports whether Confluence's elements with a name hold a setting of a
// macro or a task, which is no text of the page.
func IsSetting(name string) bool {
	switch name {
	case "ac:parameter", "ac:default-parameter", "ac:task-id", "ac:task-uuid", "ac:task-status", "ac:adf-attribute", "ac:adf-parameter":
		return true
	}
	return false
}

// StartsWithSetting reports whether markup starts with such an element.
func StartsWithSetting(markup string) bool {
	if !strings.HasPrefix(markup, "<ac:") {
		return false
	}
	end := strings.IndexAny(markup, " \t\r\n/>")
	return end > 0 && IsSetting(markup[1:end])
}
