package template

import (
	"iter"
	"regexp"
	"strings"
)

// mergeTag matches the placeholders of mailers and of string templates. Each has
// a name where prose would have a space or a number, so "50%%" and "${5}" are text.
var mergeTag = regexp.MustCompile(`^(?:` +
	`\*\|[A-Za-z_][^|<>\n]*\|\*` + // *|FNAME|*, *|IF:X=1|*: Mailchimp
	`|%%[A-Za-z_][\w .:-]*%%|%%=[^<>\n]*?=%%` + // %%First Name%%, %%=v(@x)=%%: Salesforce
	`|%(?:FIRSTNAME|LASTNAME|FULLNAME|EMAIL|PHONE|[A-Z]+LINK)%` + // ActiveCampaign; %PATH% is prose
	`|%recipient[._][\w.]+%` + // %recipient.name%: Mailgun
	`|\$\{[A-Za-z_][\w.]*\}` + // ${user.name}: FreeMarker, JSP, Velocity
	`)`)

// maxMergeTag bounds the length of a merge tag.
const maxMergeTag = 128

// MergeTagLen measures a merge tag, such as *|FNAME|*.
func MergeTagLen(s string) int {
	if len(s) < 4 {
		return 0
	}
	switch s[0] {
	case '*', '$':
		if s[1] != '|' && s[1] != '{' {
			return 0
		}
	case '%':
		isName := isLetter(s[1]) && isLetter(s[2]) && isLetter(s[3]) // and not an address's "%D8%A7"
		if s[1] != '%' && !isName {
			return 0
		}
	default:
		return 0
	}
	return len(mergeTag.FindString(s[:min(len(s), maxMergeTag)]))
}

// All returns the template tags and merge tags in s.
func All(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := s; ; {
			i := strings.IndexAny(rest, "{<*%$")
			if i < 0 {
				return
			}
			rest = rest[i:]
			n := max(Len(rest), MergeTagLen(rest))
			if n > 0 && !yield(rest[:n]) {
				return
			}
			rest = rest[max(n, 1):]
		}
	}
}

// Holds reports whether s, such as an address, holds a whole template tag or a
// merge tag.
func Holds(s string) bool {
	for range All(s) {
		return true
	}
	return false
}
