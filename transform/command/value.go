package command

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Values end up in a style attribute. Each is rebuilt from the parts that were
// recognized, so nothing else can get in. The bounds are those within which the
// HTML readers take a value as formatting, so that it survives saving and loading.

var (
	quantity = regexp.MustCompile(`^(\d{1,4}(?:\.\d{1,4})?|\.\d{1,4})([a-z%]*)$`)
	fontName = regexp.MustCompile(`^(?:"([A-Za-z][A-Za-z0-9 -]*)"|'([A-Za-z][A-Za-z0-9 -]*)'|([A-Za-z][A-Za-z0-9 -]*))$`)
	generic  = regexp.MustCompile(`(?i)^(?:(?:ui-)?(?:serif|sans-serif|monospace)|ui-rounded|system-ui|cursive|fantasy|emoji|math|fangsong)$`)
)

// amount returns a number with a unit in its usual spelling, if it is within the bounds for that unit.
func amount(value string, bounds map[string][2]float64) (string, bool) {
	m := quantity.FindStringSubmatch(value)
	if m == nil {
		return "", false
	}
	f, _ := strconv.ParseFloat(m[1], 64)
	b, ok := bounds[m[2]]
	return strconv.FormatFloat(f, 'f', -1, 64) + m[2], ok && b[0] <= f && f <= b[1]
}

func fontSize(value string) (string, error) {
	value = strings.ToLower(value)
	if size, ok := amount(value, map[string][2]float64{"px": {8, 96}, "pt": {6, 72}, "em": {0.5, 6}, "rem": {0.5, 6}, "%": {50, 300}}); ok {
		return size, nil
	}
	if slices.Contains(strings.Fields("xx-small x-small small medium large x-large xx-large xxx-large"), value) {
		return value, nil
	}
	return "", badValue("a font size is 8px to 96px, 6pt to 72pt, 0.5em to 6em, 50%% to 300%%, or a keyword such as large")
}

// lineHeight returns the attribute's value, which is nil for an empty one.
func lineHeight(value string) (any, error) {
	value = strings.ToLower(strings.TrimSpace(value))
	length := [2]float64{0.5, 96}
	switch height, ok := amount(value, map[string][2]float64{"": {0.5, 4}, "%": {50, 400}, "px": length, "em": length, "rem": length}); {
	case ok:
		return height, nil
	case value == "normal":
		return value, nil
	case value == "":
		return nil, nil
	}
	return nil, badValue("a line height is a number from 0.5 to 4, 50%% to 400%%, a length of up to 96 in px, em or rem, or normal")
}

func fontFamily(value string) (string, error) {
	const maxNames, maxName, maxAll = 6, 64, 160
	var names []string
	for part := range strings.SplitSeq(value, ",") {
		m := fontName.FindStringSubmatch(strings.TrimSpace(part))
		if m == nil || len(names) == maxNames {
			return "", badValue("a font family is up to %d names of ASCII letters, digits, spaces and hyphens, as in Georgia, serif", maxNames)
		}
		name := strings.Join(strings.Fields(m[1]+m[2]+m[3]), " ")
		switch {
		case len(name) > maxName:
			return "", badValue("a font's name has at most %d characters", maxName)
		case generic.MatchString(name):
			name = strings.ToLower(name)
		case strings.Contains(name, " "):
			name = `"` + name + `"`
		}
		names = append(names, name)
	}
	if value = strings.Join(names, ","); len(value) > maxAll {
		return "", badValue("a font family has at most %d characters", maxAll)
	}
	return value, nil
}
