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
	a := strings.ToLower(cmp.Or(t.style("text-align"), t.get("align")))
	switch a {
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

// classAfter returns the rest of the first class that starts with prefix, or "".
func (t tag) classAfter(prefix string) string {
	for class := range strings.FieldsSeq(t.get("class")) {
		rest, found := strings.CutPrefix(class, prefix)
		if found && rest != "" {
			return rest
		}
	}
	return ""
}

// setClass sets the rest of the class that starts with prefix, or removes it for "".
func (t *tag) setClass(prefix, rest string) {
	class, old := t.get("class"), t.classAfter(prefix)
	switch {
	case old == rest:
		return
	case old == "":
		class += " " + prefix + rest
	case rest == "":
		class = strings.Replace(" "+class, " "+prefix+old, "", 1)
	default:
		class = strings.Replace(class, prefix+old, prefix+rest, 1)
	}
	t.set("class", strings.TrimSpace(class))
}

// languagePrefix returns how the class starts that names the language of code.
func (t tag) languagePrefix() string {
	if t.classAfter("language-") == "" && t.classAfter("lang-") != "" {
		return "lang-"
	}
	return "language-"
}

func (t tag) language() string { return t.classAfter(t.languagePrefix()) }

func (t *tag) setLanguage(language string) { t.setClass(t.languagePrefix(), language) }
