package doc

import (
	"regexp"
	"strings"
)

// An HTMLRule ties a node or mark type to an HTML element, for reading and
// writing. Any rule of a type reads. The first that is not ReadOnly, and whose
// Implies agrees with the node or mark, writes.
//
// A tag, attribute or value that could run a script is never read or written,
// whatever a rule says.
type HTMLRule struct {
	// Tag names the element, or elements that nest, as in "pre>code".
	Tag string `json:"tag"`
	// Match holds the HTML attributes that the element always has. When
	// reading, "class" and "style" may have more in them.
	Match Attrs `json:"match"`
	// Implies holds the attributes that the element stands for, as h2 does for level 2.
	Implies Attrs `json:"implies"`
	// Attrs says where the element keeps other attributes.
	Attrs []HTMLAttrRule `json:"attrs"`
	// ReadOnly marks another spelling, such as b for strong.
	ReadOnly bool `json:"readOnly"`
}

// An HTMLAttrRule says where an element keeps an attribute of a node or mark: in
// Attr, Class or Style, or else in the HTML attribute called Name. Where several
// have one Name, the first writes, and the first that finds a value reads.
type HTMLAttrRule struct {
	Name  string `json:"name"`
	Attr  string `json:"attr"`  // an HTML attribute
	Class string `json:"class"` // the prefix of a class, as in "language-"
	Style string `json:"style"` // a CSS property
	// Inner puts the value on the innermost element of Tag, not the outermost.
	Inner bool `json:"inner"`
	// Required keeps the rule from reading an element that lacks the value.
	Required bool `json:"required"`
	// Kind is "string", "number", "boolean", "numbers" (a list, with commas) or
	// "indent" (steps of 2em). If empty it follows the attribute's declaration.
	// A boolean is "true" or "false" in a data- or aria- attribute, and present or
	// absent in any other.
	Kind string `json:"kind"`
}

// simpleSelector matches tag, tag.class and tag[name="value"].
var simpleSelector = regexp.MustCompile(`^([a-z][a-z0-9-]*)(?:\.([\w-]+)|\[([a-z-]+)=["']?([\w-]+)["']?\])?$`)

// rulesFromParseDOM returns a rule, with attrs, for each simple selector in the
// "parseDOM" of an exported spec. The functions that read attributes do not
// survive the export, so a bare div, span or p says too little, unless attrs
// tell it apart.
func rulesFromParseDOM(spec Attrs, attrs []HTMLAttrRule) (rules []HTMLRule) {
	list, _ := spec.Get("parseDOM").([]any)
	for _, entry := range list {
		object, _ := entry.(Attrs)
		parts := simpleSelector.FindStringSubmatch(object.String("tag"))
		if parts == nil {
			continue
		}
		rule := HTMLRule{Tag: parts[1], Implies: object.Object("attrs"), Attrs: attrs}
		switch class, name, value := parts[2], parts[3], parts[4]; {
		case class != "":
			rule.Match = rule.Match.With("class", class)
		case name != "":
			rule.Match = rule.Match.With(name, value)
		case rule.Tag == "div", rule.Tag == "p", rule.Tag == "span" && len(attrs) == 0:
			continue
		}
		rules = append(rules, rule)
	}
	return rules
}

// styleRules returns rules for those of a mark's attributes that are named after
// a CSS property of text.
func styleRules(attrs AttrSpecs) (rules []HTMLAttrRule) {
	for _, a := range attrs {
		for _, property := range []string{"background-color", "color", "font-family", "font-size", "line-height"} {
			if strings.EqualFold(a.Name, strings.ReplaceAll(property, "-", "")) {
				rules = append(rules, HTMLAttrRule{Name: a.Name, Style: property})
			}
		}
	}
	return rules
}
