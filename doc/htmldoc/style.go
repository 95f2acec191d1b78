package htmldoc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/internal/css"
)

// The functions here give the one spelling of a CSS value that a schema stores,
// or "" for a value that it does not model.

// joinStyle returns decls as the value of a style attribute.
func joinStyle(decls []css.Declaration) string {
	var b strings.Builder
	for _, d := range decls {
		if !css.IsClosed(d.Value) {
			continue
		}
		if b.Len() > 0 {
			b.WriteByte(';')
		}
		b.WriteString(d.Name + ":" + d.Value)
		if d.Important {
			b.WriteString(" !important")
		}
	}
	return b.String()
}

func formatNumber(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

// leadingInt reads an integer as HTML does, ignoring what follows it.
func leadingInt(v string) (int, bool) {
	v = strings.TrimLeft(v, space)
	digits := strings.TrimLeft(v, "+-")
	end := len(v) - len(strings.TrimLeft(digits, "0123456789"))
	n, err := strconv.ParseInt(v[:end], 10, 32)
	return int(n), err == nil
}

func lineHeight(v string) string {
	if strings.HasPrefix(v, ".") {
		return ""
	}
	return css.LineHeight(v)
}

// indentSteps returns how many steps of 2em or 40px v is, up to 8, or 0.
func indentSteps(v string) int {
	steps, unit := css.Measure(v)
	switch unit {
	case "em":
		steps /= 2
	case "px":
		steps /= 40
	default:
		return 0
	}
	if steps > 8 || math.Abs(steps-math.Round(steps)) >= 0.05 {
		return 0
	}
	return int(math.Round(steps))
}

func alignment(v, dir string) string {
	switch side := css.Keyword(v, "start", "end"); {
	case side == "":
		return css.Keyword(v, "left", "center", "right", "justify")
	case (side == "start") == (dir == "rtl"):
		return "right"
	}
	return "left"
}

func listStyle(v string) string {
	switch strings.Trim(v, space) {
	case "1":
		return "decimal"
	case "a", "lower-latin":
		return "lower-alpha"
	case "A", "upper-latin":
		return "upper-alpha"
	case "i":
		return "lower-roman"
	case "I":
		return "upper-roman"
	}
	return css.Keyword(v, "disc", "circle", "square", "decimal", "lower-roman", "upper-roman", "lower-alpha", "upper-alpha", "lower-greek")
}

// lengths accepts up to most lengths.
func lengths(v string, most int) string {
	parts := words(v)
	for _, p := range parts {
		p = strings.TrimPrefix(p, "-")
		amount, unit := css.Measure(p)
		if math.IsNaN(amount) || p[0] == '.' || unit != "" && css.Keyword(unit, "px", "em", "rem", "%", "pt", "ex", "ch") == "" {
			return ""
		}
	}
	if len(parts) > most {
		return ""
	}
	return strings.Join(parts, " ")
}

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyz"
)

// spelledWith reports whether s, in lower case, has from least to most of chars
// and nothing else.
func spelledWith(s, chars string, least, most int) bool {
	return least <= len(s) && len(s) <= most && strings.Trim(strings.ToLower(s), chars) == ""
}

func language(v string) string {
	v = strings.Trim(v, space)
	parts := strings.SplitN(v, "-", 6)
	if len(v) > 35 || len(parts) > 5 || !spelledWith(parts[0], letters, 2, 3) ||
		slices.ContainsFunc(parts[1:], func(p string) bool { return !spelledWith(p, letters+digits, 1, 8) }) {
		return ""
	}
	return v
}

// tableColor accepts the colour of a table or its part. It keeps the spelling,
// but for case and opaque rgb().
func tableColor(v string) string {
	v = strings.ToLower(strings.Join(words(v), " "))
	switch c := textColor(v); {
	case strings.HasPrefix(v, "rgb") && strings.HasPrefix(c, "#") && !strings.Contains(v, "%"):
		return c
	case c != "" || spelledWith(v, letters, 3, 24):
		return v
	}
	return ""
}

// textColor accepts a colour, and spells it as a browser's style object does,
// but in hexadecimal if it is opaque.
func textColor(v string) string {
	v = strings.ToLower(strings.Trim(v, space))
	rgba, ok := hexChannels(v)
	if !ok {
		rgba, ok = functionChannels(v)
	}
	if !ok {
		if spelledWith(v, letters, 3, 24) && strings.Contains(colorNames, " "+v+" ") {
			return v
		}
		return ""
	}
	byteOf := func(f float64) int { return int(math.Round(min(max(f, 0), 1) * 255)) }
	r, g, b, a := byteOf(rgba[0]), byteOf(rgba[1]), byteOf(rgba[2]), byteOf(rgba[3])
	if a == 255 {
		return fmt.Sprintf("#%02x%02x%02x", r, g, b)
	}
	// Two decimals, unless they would name another of the 256 levels.
	alpha := math.Round(float64(a)/2.55) / 100
	if byteOf(alpha) != a {
		alpha = math.Round(float64(a)/0.255) / 1000
	}
	return fmt.Sprintf("rgba(%d, %d, %d, %s)", r, g, b, formatNumber(alpha))
}

// hexChannels reads a colour such as #c00 as red, green, blue and alpha, from 0 to 1.
func hexChannels(v string) (rgba [4]float64, ok bool) {
	hex, ok := strings.CutPrefix(v, "#")
	if !ok || !spelledWith(hex, digits+"abcdef", 3, 8) || len(hex) == 5 || len(hex) == 7 {
		return rgba, false
	}
	width, full := 1, 15.0
	if len(hex) > 4 {
		width, full = 2, 255
	}
	rgba[3] = 1
	for i := range len(hex) / width {
		n, _ := strconv.ParseUint(hex[i*width:][:width], 16, 8)
		rgba[i] = float64(n) / full
	}
	return rgba, true
}

// functionChannels is like hexChannels for rgb() and hsl().
func functionChannels(v string) (rgba [4]float64, ok bool) {
	name, list, _ := strings.Cut(v, "(")
	list, closed := strings.CutSuffix(list, ")")
	args := strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(space+",/", r) })
	scale := [4]float64{255, 255, 255, 1}
	switch name {
	case "hsl", "hsla":
		scale = [4]float64{360, 100, 100, 1}
	case "rgb", "rgba":
	default:
		return rgba, false
	}
	if !closed || len(args) < 3 || len(args) > 4 {
		return rgba, false
	}
	rgba[3] = 1
	for i, arg := range args {
		switch amount, unit := css.Measure(arg); {
		case unit == "%":
			rgba[i] = amount / 100
		case !math.IsNaN(amount) && (unit == "" || unit == "deg" && scale[i] == 360):
			rgba[i] = amount / scale[i]
		default:
			return rgba, false
		}
	}
	if scale[0] == 360 {
		hue, light := rgba[0], min(rgba[2], 1)
		reach := min(rgba[1], 1) * min(light, 1-light)
		for i, offset := range []float64{0, 8, 4} {
			k := math.Mod(offset+hue*12, 12)
			rgba[i] = light - reach*max(-1, min(k-3, 9-k, 1))
		}
	}
	return rgba, true
}

// colorNames is the keywords that CSS takes for a colour, with spaces around each.
const colorNames = " inherit initial unset revert currentcolor transparent canvas canvastext linktext graytext" +
	" highlight highlighttext buttonface buttontext window windowtext" +
	" aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue blueviolet brown" +
	" burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk crimson cyan darkblue darkcyan" +
	" darkgoldenrod darkgray darkgreen darkgrey darkkhaki darkmagenta darkolivegreen darkorange darkorchid" +
	" darkred darksalmon darkseagreen darkslateblue darkslategray darkslategrey darkturquoise darkviolet" +
	" deeppink deepskyblue dimgray dimgrey dodgerblue firebrick floralwhite forestgreen fuchsia gainsboro" +
	" ghostwhite gold goldenrod gray green greenyellow grey honeydew hotpink indianred indigo ivory khaki" +
	" lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan lightgoldenrodyellow" +
	" lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen lightskyblue lightslategray" +
	" lightslategrey lightsteelblue lightyellow lime limegreen linen magenta maroon mediumaquamarine" +
	" mediumblue mediumorchid mediumpurple mediumseagreen mediumslateblue mediumspringgreen mediumturquoise" +
	" mediumvioletred midnightblue mintcream mistyrose moccasin navajowhite navy oldlace olive olivedrab" +
	" orange orangered orchid palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff peru" +
	" pink plum powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown" +
	" seagreen seashell sienna silver skyblue slateblue slategray slategrey snow springgreen steelblue tan" +
	" teal thistle tomato turquoise violet wheat white whitesmoke yellow yellowgreen "
