package page

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/internal/template"
)

// style returns the value that t's style attribute gives a property.
func (t tag) style(property string) string {
	if s := t.get("style"); s != "" {
		return css.Get(css.Parse(s), property)
	}
	return ""
}

// setStyle sets a property, or removes it for "". The other declarations keep
// their spelling.
func (t *tag) setStyle(property, value string) {
	old := t.get("style")
	var b strings.Builder
	found := false
	for rest := old; rest != ""; {
		part := rest[:declarationLen(rest)]
		rest = rest[len(part):]
		if decls := css.Parse(part); len(decls) == 1 && decls[0].Name == property {
			if found = true; value == "" {
				continue
			}
			name, after, _ := strings.Cut(part, ":")
			part = name + ":" + strings.Replace(after, decls[0].Value, value, 1)
		}
		b.WriteString(part)
	}
	s := strings.Trim(b.String(), spaces)
	if !strings.HasSuffix(strings.TrimRight(old, spaces), ";") {
		s = strings.TrimSuffix(s, ";")
	}
	if !found && value != "" {
		pad := ""
		if strings.Contains(s, ": ") {
			pad = " "
		}
		switch decl := property + ":" + pad + value; {
		case s == "":
			s = decl
		case strings.HasSuffix(s, ";"):
			s += pad + decl + ";"
		default:
			s += ";" + pad + decl
		}
	}
	t.set("style", s)
}

// declarationLen returns the length of the first declaration of a style, with
// its semicolon.
func declarationLen(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"', '\'':
			i += template.ClosingQuote(s[i:])
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		case ';':
			if depth <= 0 {
				return i + 1
			}
		}
	}
	return len(s)
}

func (t tag) align() string {
	switch a := strings.ToLower(cmp.Or(t.style("text-align"), t.get("align"))); a {
	case "left", "center", "right", "justify", "start", "end":
		return a
	}
	return ""
}

// setAlign sets the alignment in the style if it is there, and otherwise in the
// align attribute if useAttr is set.
func (t *tag) setAlign(align string, useAttr bool) {
	switch {
	case align == t.align():
	case align == "":
		t.set("align", "")
		if t.style("text-align") != "" {
			t.setStyle("text-align", "")
		}
	case useAttr && t.style("text-align") == "":
		t.set("align", align)
	default:
		t.setStyle("text-align", align)
	}
}

const indentProperty = "padding-inline-start"

// indent returns the indent in steps of 2em.
func (t tag) indent() int {
	number, ok := strings.CutSuffix(t.style(indentProperty), "em")
	if !ok {
		return 0
	}
	if em, err := strconv.Atoi(number); err == nil && em > 0 && em%2 == 0 {
		return em / 2
	}
	return 0
}

func (t *tag) setIndent(steps int) {
	value := ""
	if steps > 0 {
		value = strconv.Itoa(2*steps) + "em"
	}
	t.setStyle(indentProperty, value)
}

// languageClass returns the class that names a language, in two parts.
func (t tag) languageClass() (prefix, language string) {
	for class := range strings.FieldsSeq(t.get("class")) {
		for _, prefix := range [...]string{"language-", "lang-"} {
			if language, ok := strings.CutPrefix(class, prefix); ok && language != "" {
				return prefix, language
			}
		}
	}
	return "", ""
}

func (t tag) language() string { _, language := t.languageClass(); return language }

func (t *tag) setLanguage(language string) {
	class := t.get("class")
	switch prefix, old := t.languageClass(); {
	case old == "" && language != "":
		class += " language-" + language
	case old != "" && language != "":
		class = strings.Replace(class, prefix+old, prefix+language, 1)
	case old != "":
		class = strings.Replace(" "+class, " "+prefix+old, "", 1)
	}
	t.set("class", strings.TrimSpace(class))
}
