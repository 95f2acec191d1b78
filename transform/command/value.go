package command

import (
	"regexp"
	"strings"

	"github.com/stet-engine/stet/internal/css"
)

// Values end up in a style attribute. Each is rebuilt from the parts that were
// recognized, so nothing else can get in, and it survives saving and loading.

// plainAmount matches a keyword, or a number of few digits with its unit.
var plainAmount = regexp.MustCompile(`(?i)^(?:\d{1,4}(?:\.\d{1,4})?|\.\d{1,4})?[a-z%-]*$`)

func fontSize(value string) (string, error) {
	if size := css.FontSize(value); size != "" && plainAmount.MatchString(value) {
		return size, nil
	}
	return "", badValue("a font size is 8px to 96px, 6pt to 72pt, 0.5em to 6em, 50%% to 300%%, or a keyword such as large")
}

// lineHeight returns the attribute's value, which is nil for an empty one.
func lineHeight(value string) (any, error) {
	switch height := css.LineHeight(value); {
	case height != "" && plainAmount.MatchString(strings.TrimSpace(value)):
		return height, nil
	case strings.TrimSpace(value) == "":
		return nil, nil
	}
	return nil, badValue("a line height is a number from 0.5 to 4, 50%% to 400%%, a length of up to 96 in px, em or rem, or normal")
}

func fontFamily(value string) (string, error) {
	value = strings.Join(strings.FieldsFunc(value, func(r rune) bool { return r == ' ' }), " ")
	// The quotes that it gets count towards its length when it is read again.
	if family := css.FontFamily(css.FontFamily(value)); family != "" {
		return family, nil
	}
	return "", badValue("a font family is up to 6 names of ASCII letters, digits, spaces and hyphens, as in Georgia, serif, with at most 64 characters each and 160 in all")
}
