package page

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// XHTML and Confluence's storage format are read by XML parsers, which give up at
// the first fault. In such a file any <tag/> is a whole element, what is written
// is spelled as XML, and a save that would leave the file ill-formed is refused.

const xhtmlNamespace = "http://www.w3.org/1999/xhtml"

// isConfluence reports whether src is in Confluence's storage format.
func isConfluence(src string) bool {
	for {
		before, after, found := strings.Cut(src, ":") // which is much rarer than "<"
		if !found || strings.HasSuffix(before, "<ac") || strings.HasSuffix(before, "<ri") {
			return found
		}
		src = after
	}
}

// confluenceAtoms are the elements that show something even if they hold no text.
var confluenceAtoms = setOf(`ac:structured-macro ac:macro ac:image ac:link`)

// isConfluenceAtom reports whether item i is a macro, an image or a link that has
// only settings or code in it. It means nothing if it is taken apart.
func (t *tree) isConfluenceAtom(i int) bool {
	if !t.xml || !confluenceAtoms[t.items[i].name] || t.items[i].apart {
		return false
	}
	for c := i + 1; c < int(t.items[i].next); c++ {
		switch it := &t.items[c]; {
		case it.keep != "":
			c = int(it.next) - 1
		case it.kind == textToken:
			return false
		}
	}
	return true
}

// checkXML returns an error if the file is well-formed XML, and text is not.
func (s *Source) checkXML(text string) error {
	if !s.xml {
		return nil
	}
	fault := xmlFault(text)
	if fault == nil || xmlFault(s.src) != nil {
		return nil
	}
	return fmt.Errorf("the file would no longer be well-formed: %w", fault)
}

// xmlFault returns the first fault in text, which may have several elements at the top.
func xmlFault(text string) error {
	d := xml.NewDecoder(strings.NewReader(text))
	d.Entity = xml.HTMLEntity // the owner's, from a DTD: none is ever written
	d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		_, err := d.Token()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
