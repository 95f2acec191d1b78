package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/util"
)

// This file recognizes what site generators and note tools add to Markdown.
// Each function returns the length of such syntax at the start of its input, or 0.

var (
	yamlStart  = regexp.MustCompile(`^(?:[ \t]*(?:#.*)?\n)*(?:$|[ \t]*(?:[^\s:#*>][^:\n]*:\s|\{))`)
	esmStart   = regexp.MustCompile(`^(?:import\s+(?:[\w$*{][\w$*{},\s]*\sfrom\s*)?['"]|export\s+(?:default\s+[\w({<]|(?:const|let|var)\s+[\w$]+\s*=|(?:async\s+)?function\b[\w$\s*]*\(|[{*]))`)
	component  = regexp.MustCompile(`^\s*</?[A-Z]\w*[a-z]`)
	taskBox    = regexp.MustCompile(`^\[[ xX]\](?:[ \t]+|\n|$)`)
	calloutTag = regexp.MustCompile(`^\[![^\s\[\]]+\][-+]?(?:[ \t]+|\n|$)`)
	attributes = regexp.MustCompile(`^\{(?:#[\pL\pN_]|\.\pL|:)[^{}\n<>]*\}$`)
	blockID    = regexp.MustCompile(`^\^(?:[\d-]*[A-Za-z][A-Za-z\d-]*|\d{6})$`)
	dashes     = regexp.MustCompile(`^\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$`)
	shortcode  = regexp.MustCompile(`(?s)\{\{[<%][^/].*?[>%]\}\}`) // "{{</*" starts one that is only shown
)

// isDelimiterRow reports whether line can stand under the header of a table.
func isDelimiterRow(line string) bool {
	if line == "" || strings.IndexByte("|:-", line[0]) < 0 && !util.IsSpace(line[0]) || strings.Trim(line, "|:- \t\n\v\f") != "" {
		return false
	}
	return dashes.MatchString(strings.TrimSpace(strings.Map(plainSpace, line)))
}

// frontMatterLines returns how many lines of f are YAML or TOML front matter.
func frontMatterLines(f *file) int {
	if f.count() == 0 {
		return 0
	}
	fence := trimEnd(f.line(0))
	if fence != "---" && fence != "+++" {
		return 0
	}
	for i := 1; i < f.count(); i++ {
		if line := trimEnd(f.line(i)); line == fence || line == "..." && fence == "---" {
			if fence == "---" && !yamlStart.MatchString(f.text[f.starts[1]:f.starts[i]]) {
				return 0
			}
			return i + 1
		}
	}
	return 0
}

// suffixStart returns where the attributes or block id at the end of s start,
// with the space before them, or len(s).
func suffixStart(s string) int {
	at := strings.LastIndexAny(s[max(0, len(s)-256):], "{^")
	if at < 0 {
		return len(s)
	}
	at += max(0, len(s)-256)
	start := len(strings.TrimRight(s[:at], " \t\n"))
	if at > 0 && start == at || !attributes.MatchString(s[at:]) && !blockID.MatchString(s[at:]) {
		return len(s)
	}
	return start
}

// templateLen measures a Liquid tag or a shortcode.
func templateLen(s string, b *budget) int {
	for _, pair := range [...][2]string{{"{{<", ">}}"}, {"{{%", "%}}"}, {"{{", "}}"}, {"{%", "%}"}} {
		if !strings.HasPrefix(s, pair[0]) {
			continue
		}
		body := s[len(pair[0]):min(len(s), 1<<13)]
		if end := strings.Index(body, pair[1]); end >= 0 {
			b.spend(end, 1)
			if !strings.Contains(body[:end], "\n\n") {
				return len(pair[0]) + end + len(pair[1])
			}
		}
		b.spend(len(body), 1)
	}
	return 0
}

// sourceBlockLen measures whole lines of math, directives, shortcodes or Liquid
// statements. A tag that stands for a value, "{{ name }}", is part of a paragraph.
func sourceBlockLen(s string, b *budget) int {
	n := 0
	switch {
	case strings.HasPrefix(s, ":::"):
		line, _, _ := strings.Cut(s, "\n")
		return len(line)
	case strings.HasPrefix(s, "$$"):
		body, _, ok := strings.Cut(s[2:], "$$")
		if first, _, _ := strings.Cut(body, "\n"); !ok || strings.Contains(body, "```") || !isBlank(first) && strings.Contains(body, "\n\n") {
			return 0
		}
		n = len(body) + 4
	case strings.HasPrefix(s, "{%"), strings.HasPrefix(s, "{{<"), strings.HasPrefix(s, "{{%"):
		for size := templateLen(s, b); size > 0; size = templateLen(s[n:], b) {
			n += size + len(indentOf(s[n+size:]))
		}
	}
	if rest := trimIndent(s[n:]); rest != "" && rest[0] != '\n' {
		return 0
	}
	return n
}

// mathLen measures inline math. As in Pandoc, its dollars hug it and no digit
// follows it, so that prices stay text.
func mathLen(s string) int {
	if strings.HasPrefix(s, "$$") {
		if end := strings.Index(s[2:], "$$"); end > 0 && !strings.Contains(s[:end+2], "`") && s[2] != '$' {
			return end + 4
		}
		return 0
	}
	if strings.HasPrefix(s, "$`") {
		if end := strings.IndexByte(s[2:], '`'); end > 0 && strings.HasPrefix(s[end+3:], "$") {
			return end + 4
		}
	}
	for i := 1; i < len(s) && s[i] != '`' && !util.IsSpace(s[1]); i++ {
		if s[i] == '\\' {
			i++
		} else if s[i] == '$' {
			last, next := s[i-1], byte(' ')
			if i+1 < len(s) {
				next = s[i+1]
			}
			price := util.IsNumeric(s[1]) && strings.IndexByte("(*_[\"", last) >= 0
			variable := (util.IsAlphaNumeric(next) || next == '{') && !util.IsAlphaNumeric(last) && last != '}'
			if util.IsSpace(last) || util.IsNumeric(next) || price || variable {
				return 0
			}
			return i + 1
		}
	}
	return 0
}

// wikilinkLen measures "[[page]]" or "![[file]]".
func wikilinkLen(s string) (n int, target string) {
	body, ok := strings.CutPrefix(strings.TrimPrefix(s, "!"), "[[")
	if !ok {
		return 0, ""
	}
	end := strings.IndexAny(body, "[]\n`")
	if end <= 0 || !strings.HasPrefix(body[end:], "]]") || strings.HasPrefix(body[end+2:], "(") || body[0] == ' ' {
		return 0, ""
	}
	return len(s) - len(body) + end + 2, body[:end]
}

// jsxLen measures an MDX expression or tag, which ends with the first closer
// outside braces.
func jsxLen(s string, closer byte, b *budget) int {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if s[i] == closer && depth == 0 {
			return i + 1
		}
	}
	b.spend(len(s), 2)
	return 0
}

// scriptLen measures a script, style or text area, whose content is not prose.
func scriptLen(s string) int {
	switch name := tagName(s); name {
	case "script", "style", "textarea":
		for i := range len(s) {
			if strings.HasPrefix(s[i:], "</") && tagName(s[i+1:]) == name {
				if end := strings.IndexByte(s[i:], '>'); end >= 0 {
					return i + end + 1
				}
				break
			}
		}
		return len(s)
	}
	return 0
}

// tagName returns, in lower case, the name that follows the first byte of s.
func tagName(s string) string {
	end := 1
	for end < len(s) && (util.IsAlphaNumeric(s[end]) || s[end] == '-') {
		end++
	}
	return strings.ToLower(s[1:end])
}

// opensTemplate reports whether a template engine sees a tag where a is followed by b.
func opensTemplate(a, b byte) bool { return a == '{' && (b == '{' || b == '%') }
