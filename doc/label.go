package doc

import (
	"cmp"
	"strconv"
	"strings"
)

// labelUnits bounds the part of a label that comes from an attribute.
const labelUnits = 200

// Label returns the text that stands for n, if it is a leaf with no role, such as
// a mention or an embed. It returns "" for any other node, and for preserved markup.
//
// A mention reads as it does in an editor, "@Alice". Any other leaf is its type
// and its most telling attribute, as in "[emoji: smile]".
func (n *Node) Label() string {
	if !n.typ.labelled || !n.typ.leaf {
		return ""
	}
	value := Abbreviate(n.tellingAttr(), labelUnits)
	switch name := n.typ.Name(); {
	case value == "":
		return "[" + name + "]"
	case strings.Contains(strings.ToLower(name), "mention"):
		trigger := cmp.Or(n.attrs.String("mentionSuggestionChar"), "@")
		return trigger + strings.TrimPrefix(value, trigger)
	default:
		return "[" + name + ": " + value + "]"
	}
}

// tellingAttr returns, on one line, the value that best says what n is, or "".
func (n *Node) tellingAttr() string {
	spell := func(v any) string {
		if number, ok := v.(float64); ok {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
		s, _ := v.(string)
		return strings.Join(strings.Fields(s), " ")
	}
	for _, name := range [...]string{"label", "text", "name", "title", "alt", "latex", "src", "href", "url"} {
		if s := spell(n.attrs.Get(name)); s != "" {
			return s
		}
	}
	for name, v := range n.attrs.All() {
		isDefault := ValueEqual(v, n.typ.attrs.defaults.Get(name))
		if s := spell(v); s != "" && name != "id" && name != "mentionSuggestionChar" && !isDefault {
			return s
		}
	}
	return spell(n.attrs.Get("id"))
}
