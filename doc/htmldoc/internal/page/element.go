package page

import (
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/htmlx"
)

// A class is what is known of the elements with one name. A scanner works that
// out once for each spelling of a name.
type class struct {
	name        string   // in lower case
	keep        doc.Keep // how it is preserved, if it is
	void        bool
	block       bool // its text stands apart from the text around it
	raw         bool // its content is not markup
	code        bool // it shows code within a line
	formatting  bool
	simple      bool // the parser has no rule for it but those that findWellNested knows
	attrsMatter bool // how it is parsed depends on its attributes

	mayBeSelfContained bool // it is a simple block with content, or a cell
}

// noClass is the class of what is not an element.
var noClass = &class{}

var (
	rawElements  = setOf(`iframe noembed noframes noscript plaintext script style textarea title xmp`)
	codeElements = setOf(`code kbd samp tt`)
	headElements = setOf(`base basefont link meta noframes noscript script style title`)
	tableParts   = setOf(`caption col colgroup tbody td tfoot th thead tr`)
	peculiar     = setOf(`body button dialog form frame frameset head html legend listing marquee nobr optgroup option
		rb rp rt rtc search select table`)
	// To a reader these are blocks, though not to the parser.
	otherBlocks = setOf(`option optgroup ac:task ac:task-body`)
	// The parser clones these where they are left open, and limits the clones
	// by comparing their attributes.
	formatting = setOf(`a b big code em font i nobr s small strike strong tt u`)
)

func newClass(spelling string) *class {
	name := strings.ToLower(spelling)
	if name == "image" {
		name = "img"
	}
	c := &class{
		name:        name,
		keep:        keepOf(name),
		void:        htmlx.IsVoid(name),
		block:       htmlx.IsBlock(name) || otherBlocks[name],
		raw:         rawElements[name],
		code:        codeElements[name],
		formatting:  formatting[name],
		attrsMatter: name == "input" || name == "annotation-xml",
	}
	hasRule := c.raw || c.attrsMatter || tableParts[name] || peculiar[name]
	c.simple = c.keep == "" && !hasRule && !otherBlocks[name]
	c.mayBeSelfContained = c.simple && c.block && !c.void || name == "td" || name == "th"
	return c
}

func keepOf(name string) doc.Keep {
	if htmlx.IsSetting(name) {
		return doc.Hidden
	}
	switch name {
	case "area", "base", "basefont", "bgsound", "col", "colgroup", "datalist", "link", "meta", "noembed",
		"noframes", "noscript", "param", "script", "source", "style", "template", "title", "track", "wbr":
		return doc.Hidden
	case "input", "keygen", "math", "meter", "progress", "svg", "textarea":
		return doc.Embedded
	case "applet", "audio", "canvas", "embed", "iframe", "object", "plaintext", "video", "xmp":
		return doc.Pinned
	}
	return ""
}

func headingLevel(name string) int {
	if len(name) == 2 && name[0] == 'h' && '1' <= name[1] && name[1] <= '6' {
		return int(name[1] - '0')
	}
	return 0
}
