package htmldoc

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/css"
)

// A claim divides the attributes and style of an element between those that a
// type models and the rest.
type claim struct {
	modelled []doc.Attr
	rest     []html.Attribute
	style    []css.Declaration // what is left of the style attribute
	restyled bool              // some declaration has been taken
}

func newClaim(el *html.Node) *claim {
	return &claim{rest: slices.Clone(el.Attr), style: css.Parse(attrOf(el, "style"))}
}

// set models an attribute, unless value is the empty string.
func (c *claim) set(name string, value any) {
	if value != "" {
		c.model(name, value)
	}
}

func (c *claim) model(name string, value any) {
	c.modelled = append(slices.Grow(c.modelled, 2), doc.Attr{Name: name, Value: value})
}

// take removes an HTML attribute from the rest, and returns it.
func (c *claim) take(name string) (string, bool) {
	for i, a := range c.rest {
		if a.Key == name {
			c.rest = slices.Delete(c.rest, i, i+1)
			return a.Val, true
		}
	}
	return "", false
}

// takeIf is like take for a value that accept gives a spelling to.
func (c *claim) takeIf(name string, accept func(string) string) string {
	for _, a := range c.rest {
		if a.Key == name {
			v := accept(a.Val)
			if v != "" {
				c.take(name)
			}
			return v
		}
	}
	return ""
}

// replace changes an HTML attribute in the rest, or removes it if value is empty.
func (c *claim) replace(name, value string) {
	if value == "" {
		c.take(name)
	} else if i := slices.IndexFunc(c.rest, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		c.rest[i].Val = value
	}
}

// copy models HTML attributes as they are.
func (c *claim) copy(names ...string) {
	for _, name := range names {
		if v, ok := c.take(name); ok {
			c.model(name, v)
		}
	}
}

// flag models whether an HTML attribute is there.
func (c *claim) flag(name string) {
	_, ok := c.take(name)
	c.set(name, ok)
}

// declares reports whether the style that is left has the property.
func (c *claim) declares(property string) bool { return css.Get(c.style, property) != "" }

// takeStyle is like takeIf for a property. It leaves an important one alone.
func (c *claim) takeStyle(property string, accept func(string) string) string {
	v := css.Get(c.style, property)
	if v == "" || slices.ContainsFunc(c.style, func(d css.Declaration) bool { return d.Name == property && d.Important }) {
		return ""
	}
	if v = accept(v); v != "" {
		c.dropStyle(func(d css.Declaration) bool { return d.Name == property })
	}
	return v
}

func (c *claim) dropStyle(drop func(css.Declaration) bool) {
	n := len(c.style)
	c.style = slices.DeleteFunc(c.style, drop)
	c.restyled = c.restyled || len(c.style) < n
}

// left returns the attributes that nothing took. A style from which nothing was
// taken keeps its spelling.
func (c *claim) left() []html.Attribute {
	if c.restyled {
		c.replace("style", joinStyle(c.style))
	}
	return c.rest
}

// attrs returns the modelled attributes, with the rest in the one called carried.
func (c *claim) attrs(carried string) doc.Attrs {
	if rest := c.left(); carried != "" && len(rest) > 0 {
		list := make([]doc.Attr, len(rest))
		for i, a := range rest {
			list[i] = doc.Attr{Name: a.Key, Value: a.Val}
		}
		c.set(carried, doc.NewAttrs(list))
	}
	return doc.NewAttrs(c.modelled)
}

// A memo remembers what a start tag means, so that equal tags are read once and
// their nodes share attributes.
type memo[T any] struct {
	key   []byte
	known map[string]T
}

func (m *memo[T]) get(el *html.Node, read func() T) T {
	m.key = append(m.key[:0], el.Data...)
	for _, a := range el.Attr {
		m.key = append(append(append(append(m.key, 0), a.Key...), 0), a.Val...)
	}
	v, ok := m.known[string(m.key)]
	if !ok {
		if m.known == nil {
			m.known = map[string]T{}
		}
		key := string(m.key)
		v = read()
		m.known[key] = v
	}
	return v
}

// fullAttrs returns attrs with the defaults of t, in the form that nodes share.
func fullAttrs(t *doc.NodeType, attrs doc.Attrs) (doc.Attrs, error) {
	n, err := t.New(attrs, doc.Fragment{}, doc.MarkSet{})
	if err != nil {
		return attrs, err
	}
	return n.Attrs(), nil
}

// limitSpans rewrites the spans of the cells in row to numbers that a browser
// would use, such that the row is at most 1,000 columns or one a cell.
func limitSpans(row *html.Node) {
	room := 1000
	for cell := row.FirstChild; cell != nil; cell = cell.NextSibling {
		if cell.Data != "td" && cell.Data != "th" || cell.Type != html.ElementNode {
			continue
		}
		width := 1
		for i, a := range cell.Attr {
			n, _ := leadingInt(a.Val)
			switch a.Key {
			case "colspan":
				width = max(min(n, room), 1)
				cell.Attr[i].Val = formatNumber(float64(width))
			case "rowspan":
				cell.Attr[i].Val = formatNumber(float64(max(min(n, 65534), 1)))
			}
		}
		room -= width
	}
}
