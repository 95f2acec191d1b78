package css

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Keyword returns the one of keywords that v is, in any case, or "".
func Keyword(v string, keywords ...string) string {
	if i := slices.Index(keywords, strings.ToLower(strings.Trim(v, space))); i >= 0 {
		return keywords[i]
	}
	return ""
}

// Measure splits an unsigned decimal number from its unit. It gives NaN if v
// does not start with one.
func Measure(v string) (amount float64, unit string) {
	v = strings.ToLower(strings.Trim(v, space))
	unit = strings.TrimLeft(v, "0123456789.")
	amount, err := strconv.ParseFloat(v[:len(v)-len(unit)], 64)
	if err != nil {
		return math.NaN(), ""
	}
	return amount, unit
}

// A span is the least and the greatest amount of a unit.
type span struct {
	unit     string
	from, to float64
}

func within(v string, spans ...span) string {
	amount, unit := Measure(v)
	if slices.ContainsFunc(spans, func(s span) bool { return s.unit == unit && s.from <= amount && amount <= s.to }) {
		return strconv.FormatFloat(amount, 'f', -1, 64) + unit
	}
	return ""
}

// FontSize returns the one spelling of a font size, or "" if it is out of bounds.
func FontSize(v string) string {
	return Keyword(v, "xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large") +
		within(v, span{"px", 8, 96}, span{"pt", 6, 72}, span{"em", 0.5, 6}, span{"rem", 0.5, 6}, span{"%", 50, 300})
}

// LineHeight is like [FontSize] for a line height.
func LineHeight(v string) string {
	return Keyword(v, "normal") +
		within(v, span{"", 0.5, 4}, span{"%", 50, 400}, span{"px", 0.5, 96}, span{"em", 0.5, 96}, span{"rem", 0.5, 96})
}

var fontName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9 -]{0,63}$`)

// FontFamily is like [FontSize] for a list of fonts.
func FontFamily(v string) string {
	names := strings.SplitN(v, ",", 7)
	if len(v) > 160 || len(names) > 6 {
		return ""
	}
	for i, name := range names {
		name = strings.Trim(name, space)
		if n := len(name); n > 1 && (name[0] == '"' || name[0] == '\'') && name[n-1] == name[0] {
			name = name[1 : n-1]
		}
		if !fontName.MatchString(name) {
			return ""
		}
		if generic := Keyword(name, "serif", "sans-serif", "monospace", "cursive", "fantasy", "system-ui",
			"ui-serif", "ui-sans-serif", "ui-monospace", "ui-rounded", "emoji", "math", "fangsong"); generic != "" {
			name = generic
		} else if strings.Contains(name, " ") {
			name = `"` + name + `"`
		}
		names[i] = name
	}
	return strings.Join(names, ",")
}
