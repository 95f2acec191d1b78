package command

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Values end up in a style attribute. Each is rebuilt from the parts that were
// recognized, so nothing else can get in.

var (
	quantity = regexp.MustCompile(`^(\d{1,4}(?:\.\d{1,4})?|\.\d{1,4})(px|pt|em|rem|%|)$`)
	fontName = regexp.MustCompile(`^[\pL\pN_-][\pL\pM\pN _.+&-]{0,63}$`)
	bareName = regexp.MustCompile(`^-?[A-Za-z][A-Za-z0-9-]*$`)
)

const maxFonts = 16

// measure splits a positive number from its unit, which may be empty.
func measure(value string) (number, unit string, ok bool) {
	m := quantity.FindStringSubmatch(value)
	if m == nil {
		return "", "", false
	}
	f, err := strconv.ParseFloat(m[1], 64)
	return strconv.FormatFloat(f, 'f', -1, 64), m[2], err == nil && f > 0
}

func fontSize(value string) (string, error) {
	value = strings.ToLower(value)
	if number, unit, ok := measure(value); ok && unit != "" {
		return number + unit, nil
	}
	if slices.Contains([]string{"xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "smaller", "larger"}, value) {
		return value, nil
	}
	return "", badValue("a font size is a length such as 18px, 12pt, 1.2em or 120%%, or a keyword such as large")
}

// lineHeight returns the attribute's value, which is nil for an empty one.
func lineHeight(value string) (any, error) {
	value = strings.ToLower(strings.TrimSpace(value))
	switch number, unit, ok := measure(value); {
	case ok:
		return number + unit, nil
	case value == "normal":
		return value, nil
	case value == "":
		return nil, nil
	}
	return nil, badValue("a line height is a number such as 1.5, a length such as 24px, or normal")
}

func fontFamily(value string) (string, error) {
	names := strings.SplitN(value, ",", maxFonts+1)
	for i, name := range names {
		name = strings.TrimSpace(name)
		if last := len(name) - 1; last > 0 && name[0] == name[last] && (name[0] == '"' || name[0] == '\'') {
			name = name[1:last]
		}
		if name = strings.Join(strings.Fields(name), " "); !fontName.MatchString(name) || i == maxFonts {
			return "", badValue("a font family is up to %d names separated by commas, such as Georgia, serif", maxFonts)
		}
		if names[i] = name; !bareName.MatchString(name) {
			names[i] = `"` + name + `"`
		}
	}
	return strings.Join(names, ","), nil
}
