// Package htmlx adds to golang.org/x/net/html what it lacks for untrusted
// input and exact output: bounds on the work of parsing, and a serializer that
// writes what a browser writes.
package htmlx

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// A class is a set of facts about an HTML element.
type class uint16

const (
	void       class = 1 << iota // has no content and no end tag
	block                        // rendered on lines of its own
	literal                      // its text is serialized without escapes
	formatting                   // reopened by the parser when closed implicitly
	special                      // stops the search for an inline end tag's element
	closesP                      // its start tag ends an open paragraph
	scope                        // end tags inside it do not reach outside
	marker                       // formatting from outside is not reopened inside
	leavesSVG                    // its start tag ends SVG and MathML content
	plain                        // its start tag reopens no formatting
	tablePart                    // a row, a cell or another child of a table
)

// classes holds the class of each known element. It is never changed.
var classes = func() map[atom.Atom]class {
	m := make(map[atom.Atom]class)
	add := func(c class, names string) {
		for name := range strings.FieldsSeq(names) {
			m[atom.Lookup([]byte(name))] |= c
		}
	}
	add(void, `area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr`)
	add(block|special|closesP, `address article aside blockquote center dd details dir div dl dt fieldset
		figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p
		plaintext pre search section summary ul xmp`)
	add(block|closesP, `dialog`)
	add(block, `body html legend`)
	add(block|special|tablePart, `caption col colgroup tbody td tfoot th thead tr`)
	add(block|special|scope, `table`)
	add(literal|special, `iframe noembed noframes noscript plaintext script style xmp`)
	add(special, `button textarea title`)
	add(special|scope, `select`)
	add(special|scope|marker, `applet caption marquee object td template th`)
	add(plain, `base basefont bgsound frame iframe link meta noembed noframes noscript param rb rp rt rtc script
		source style table template textarea title track`)
	add(formatting, `a b big code em font i nobr s small strike strong tt u`)
	add(leavesSVG, `b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img
		li listing menu meta nobr ol p pre ruby s small span strong strike sub sup table tt u ul var`)
	delete(m, 0)
	return m
}()

func classOf(name string) class { return classes[atom.Lookup([]byte(name))] }

// IsVoid reports whether the element with this lower-case name has no content
// and no end tag.
func IsVoid(name string) bool { return classOf(name)&void != 0 }

// IsBlock reports whether a browser by default sets the element with this
// lower-case name apart from the text around it. List items and the parts of a
// table are blocks.
func IsBlock(name string) bool { return classOf(name)&block != 0 }
