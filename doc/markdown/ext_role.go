package markdown

import (
	"regexp"
	"strings"
)

// roles are MyST's inline directives. In {term}`tide table` the content is text. In
// {ref}`the tides <tides>` only a part is, and in {doc}`guide` it is all an address.
var roles = &extension{
	name:    "role",
	inlines: []inlineRule{{starts: "{", read: readRole}},
}

var (
	roleName   = regexp.MustCompile("^\\{[A-Za-z][\\w:+-]*\\}`")
	roleTarget = regexp.MustCompile(`\s*<[^<>]*>$`)

	// textRoles show their content as it is.
	textRoles = namePattern(`abbr bdg(?:-[a-z]+)?(?:-line)? code command dfn emphasis file guilabel kbd literal
		menuselection program samp strong sub subscript sup superscript term`)
)

func readRole(p inlinePlace) inlineMatch {
	name := strings.TrimSuffix(p.match(roleName), "`")
	if name == "" {
		return inlineMatch{}
	}
	code := p.rest[len(name):]
	p.reader.budget.spend(len(code), 1)
	size, fence := codeSpanLen(code), run(code, '`')
	if size == 0 {
		return inlineMatch{}
	}
	content := code[fence : size-fence]
	text := roleTarget.ReplaceAllString(content, "")
	isText := text != content || textRoles.MatchString(strings.Trim(name, "{}"))
	if !isText || isBlank(text) || name == "{math}" {
		return inlineMatch{leaf: sourceInline, size: len(name) + size}
	}
	from := len(name) + fence
	return inlineMatch{kind: inlineRole, size: len(name) + size, textFrom: from, textTo: from + len(text)}
}
