package htmlx

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// startForeign handles a start tag in SVG or MathML content, and reports
// whether it was one.
func (b *Budget) startForeign(e element, attrs []byte, selfClosing bool) bool {
	if !b.inForeign() {
		return false
	}
	leaves, island := e.class&leavesSVG != 0, false
	switch e.tag {
	case atom.Font, atom.AnnotationXml:
		for name, value := range attributes(attrs) {
			switch string(bytes.ToLower(name)) {
			case "color", "face", "size":
				leaves = e.tag == atom.Font
			case "encoding":
				island = e.tag != atom.Font &&
					(bytes.EqualFold(value, []byte("text/html")) || bytes.EqualFold(value, []byte("application/xhtml+xml")))
			}
		}
	case atom.Foreignobject, atom.Desc, atom.Title:
		island = b.namespace() == atom.Svg
	case atom.Mi, atom.Mo, atom.Mn, atom.Ms, atom.Mtext:
		island = b.namespace() == atom.Math
	}
	if leaves {
		b.leaveForeign()
		return false
	}
	if !selfClosing {
		e.class, e.foreign, e.island = 0, true, island
		if island {
			e.class = scope | special
		}
		b.push(e)
	}
	return true
}

func (b *Budget) leaveForeign() {
	for b.inForeign() {
		b.open = b.open[:len(b.open)-1]
	}
}

// namespace returns the element, svg or math, that began the current foreign
// content.
func (b *Budget) namespace() (root atom.Atom) {
	for i := len(b.open) - 1; i >= 0 && b.open[i].foreign && !b.open[i].island; i-- {
		root = b.open[i].tag
	}
	return root
}
