package markdown

import (
	"regexp"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// An extension is syntax that a dialect adds to Markdown. Each is one file, named
// ext_*.go, and is listed in the dialects that have it.
//
// Most have one of three shapes. In the MyST page
//
//	(tides)=
//	:::{admonition} Tides
//	Low water is at {{ low_water }}.
//	:::
//
// the first line is an attachment: it belongs to the block below, and goes where
// that goes. The colons fence a container, whose title and body are prose like any
// other. The substitution is an atom: it is the owner's, and has no prose. So the
// document is
//
//	doc(attachment_above, container(title("Tides"), paragraph("Low water is at ", template, ".")))
//
// An extension only recognizes its syntax, with a [blockRule] or an [inlineRule].
// What it reports is parsed, kept through edits and saved by code that all share.
type extension struct {
	// name is what a message calls one use of it, such as "shortcode". No two
	// extensions have the same.
	name string

	// active says that a site's build runs it, or pulls in another file for it.
	// Active syntax is the owner's. Inert syntax only shapes the page.
	active bool

	blocks  []blockRule
	inlines []inlineRule

	// suffix matches what may end a paragraph or heading, after a space. It is in
	// braces or brackets, or is a word that starts with a caret.
	suffix *regexp.Regexp

	// departures are the rules of CommonMark that it changes.
	departures departure

	// escape says what written text must escape, so as not to be read as it.
	escape escapeRule
}

// A departure is a change to a rule of CommonMark. Several can be joined with "|".
type departure uint16

const (
	anyIndentation    departure = 1 << iota // a block may be indented by any amount, so none is indented code
	tagsAreNotHTML                          // a line that starts with a tag opens no HTML block
	htmlByElement                           // an HTML block is one block-level element, blank lines and all
	fourSpaceItems                          // the content of a list item is indented by four, whatever its marker
	anyTaskStatus                           // any character may stand in a task's box
	templateAddresses                       // an address may hold a template tag, spaces and all
	flushBodies                             // some blocks are [opening.preprocessed]
	jsonFrontMatter                         // a file may start with a JSON object
)

// A Syntax is a kind of markup that a dialect adds to Markdown.
type Syntax struct {
	Name string // such as "admonition" or "shortcode"

	// Active says that a site's build runs it, or pulls in another file for it.
	Active bool
}

// SyntaxOf returns the syntax that n was read as, if n is of the markdown schema
// and more than GitHub Flavored Markdown. It does not look at n's children.
func SyntaxOf(n *doc.Node) (s Syntax, ok bool) {
	if e := extensionOf(n); e != nil {
		return Syntax{e.name, e.active}, true
	}
	return Syntax{}, false
}

// extensionOf returns the extension that read n, or nil.
func extensionOf(n *doc.Node) *extension {
	name := n.Attrs().String("syntax")
	if name == "" {
		return nil
	}
	for _, d := range append(Dialects(), unknownDialect) {
		for _, e := range d.extensions {
			if e.name == name {
				return e
			}
		}
	}
	return nil
}

// firstLine returns the first line of s, without the spaces at its end.
func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return trimEnd(line)
}

// endsLine reports whether nothing but spaces is left of the line that s starts in.
func endsLine(s string) bool {
	s = trimIndent(s)
	return s == "" || s[0] == '\n'
}
