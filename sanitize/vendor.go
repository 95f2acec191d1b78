package sanitize

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/css"
)

// vendors is a set of the programs whose markup an input bears.
type vendors uint8

const (
	office vendors = 1 << iota // Word, Excel, Outlook
	wordOnline
	libreOffice
	googleDocs
	apple // WebKit, Blink and Cocoa's text system
)

const docsID = "docs-internal-guid"

// numbered reports whether s is prefix and then one or more digits.
func numbered(s, prefix string) bool {
	digits, ok := strings.CutPrefix(s, prefix)
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}

// vendorOfClass returns the program that alone writes this class, if any.
func vendorOfClass(class string) vendors {
	switch {
	case len(class) > 3 && strings.HasPrefix(class, "Mso") && 'A' <= class[3] && class[3] <= 'Z',
		numbered(class, "WordSection"), numbered(class, "xl") && len(class) > 3,
		class == "SpellE", class == "GramE":
		return office
	case numbered(class, "SCXW"), numbered(class, "SCXO"), numbered(class, "SCX"), numbered(class, "BCX"):
		return wordOnline
	case strings.HasPrefix(class, "Apple-"), strings.HasPrefix(class, "apple-converted-"):
		return apple
	}
	return 0
}

// vendorsOf returns the programs that a start tag gives away.
func vendorsOf(t html.Token) (v vendors) {
	if prefix, _, ok := strings.Cut(t.Data, ":"); ok && (prefix == "o" || prefix == "w" || prefix == "v") {
		v |= office
	}
	if name := strings.ToLower(attrIn(t.Attr, "name")); t.Data == "meta" && (name == "generator" || name == "progid") {
		switch program := attrIn(t.Attr, "content"); {
		case strings.HasPrefix(program, "LibreOffice"), strings.HasPrefix(program, "OpenOffice"):
			v |= libreOffice
		case strings.HasPrefix(program, "Microsoft "), strings.HasPrefix(program, "Word."), strings.HasPrefix(program, "Excel."):
			v |= office
		}
	}
	for _, a := range t.Attr {
		switch {
		case a.Key == "class":
			for class := range strings.FieldsSeq(a.Val) {
				v |= vendorOfClass(class)
			}
		case a.Key == "id" && strings.HasPrefix(a.Val, docsID):
			v |= googleDocs
		case strings.HasPrefix(a.Key, "data-ccp-"):
			v |= wordOnline
		case strings.HasPrefix(a.Key, "xmlns:") && strings.HasPrefix(a.Val, "urn:schemas-microsoft-com:"):
			v |= office
		case a.Key == "style" && strings.Contains(strings.ToLower(a.Val), "mso-"):
			if slices.ContainsFunc(css.Parse(a.Val), func(d css.Declaration) bool { return strings.HasPrefix(d.Name, "mso-") }) {
				v |= office
			}
		}
	}
	return v
}

// cleanVendors rebuilds what these programs fake, and drops what only they
// understand. Styles stay in place for stylesToTags.
func (c *cleaner) cleanVendors(root *html.Node, v vendors) {
	if v == 0 {
		return
	}
	if v&office != 0 {
		c.cleanOffice(root)
	}
	if v&wordOnline != 0 {
		c.cleanWordOnline(root)
	}
	if v&googleDocs != 0 {
		eachElement(root, c.cleanDocsElement)
	}
	if v&(office|wordOnline|libreOffice) != 0 {
		c.dropMainLanguage(root)
		c.dropBookmarks(root)
	}
	eachElement(root, func(n *html.Node) {
		if is(n, "br") && hasClass(n, "Apple-interchange-newline") {
			c.remove(n)
			return
		}
		c.dropClasses(n, v)
		if v == apple {
			return
		}
		switch {
		case is(n, "ul", "ol"):
			nestSublists(n)
		case (is(n, "p") || isHeading(n)) && v != libreOffice && isSpacer(n):
			c.remove(n)
		case is(n, "div") && !hasAttr(n, "class") && !hasAttr(n, "id") && holdsOnlyBlocks(n):
			c.unwrap(n)
		}
	})
}

func (c *cleaner) dropClasses(n *html.Node, v vendors) {
	classes := strings.Fields(attr(n, "class"))
	count := len(classes)
	classes = slices.DeleteFunc(classes, func(class string) bool {
		return vendorOfClass(class) != 0 ||
			v&office != 0 && (strings.HasPrefix(strings.ToLower(class), "mso") || strings.Contains(class, "CxSp") ||
				numbered(class, "font") || numbered(class, "Section")) ||
			v&libreOffice != 0 && isLibreOfficeClass(class)
	})
	if len(classes) < count {
		c.reduce(n, "class", strings.Join(classes, " "))
	}
}

func isLibreOfficeClass(class string) bool {
	script := class[strings.LastIndexByte(class, '-')+1:]
	return script == "western" || script == "cjk" || script == "ctl" ||
		strings.HasPrefix(class, "sdfootnote") || strings.HasPrefix(class, "sdendnote")
}

// isSpacer reports whether the block n shows nothing and anchors nothing.
func isSpacer(n *html.Node) bool {
	if hasAttr(n, "id") {
		return false
	}
	for d := range n.Descendants() {
		if d.Type == html.TextNode && strings.TrimSpace(d.Data) != "" ||
			is(d, "img", "br", "hr", "video", "audio", "iframe", "table") ||
			is(d, "a") && (hasAttr(d, "name") || hasAttr(d, "id")) {
			return false
		}
	}
	return true
}

func holdsOnlyBlocks(n *html.Node) bool {
	for c := range n.ChildNodes() {
		if !isFiller(c) && !isBlock(c) {
			return false
		}
	}
	return true
}

// dropMainLanguage drops the lang attributes that name the language of most of
// the text. Word processors put one on every run, for their spelling checkers.
func (c *cleaner) dropMainLanguage(root *html.Node) {
	lengths := map[string]int{}
	main := ""
	var count func(n *html.Node, lang string)
	count = func(n *html.Node, lang string) {
		if n.Type == html.TextNode {
			if lengths[lang] += len(strings.TrimSpace(n.Data)); lengths[lang] > lengths[main] {
				main = lang
			}
		} else if !goesWithContent(n) {
			if hasAttr(n, "lang") {
				lang = strings.ToLower(attr(n, "lang"))
			}
			for child := range n.ChildNodes() {
				count(child, lang)
			}
		}
	}
	count(root, "")
	eachElement(root, func(n *html.Node) {
		if hasAttr(n, "lang") && (sameLanguage(strings.ToLower(attr(n, "lang")), main) || isSpacer(n)) {
			c.dropNamed(n, "lang")
		}
	})
}

// sameLanguage reports whether two tags are equal, or one only adds a region or
// the like to the other.
func sameLanguage(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+"-") || strings.HasPrefix(b, a+"-")
}

// dropBookmarks drops the bookmarks that a word processor sets by itself, unless
// a link leads to one.
func (c *cleaner) dropBookmarks(root *html.Node) {
	linked := map[string]bool{}
	eachElement(root, func(n *html.Node) { linked[attr(n, "href")] = true })
	eachElement(root, func(n *html.Node) {
		name := attr(n, "name")
		if is(n, "a") && (strings.HasPrefix(name, "_") || numbered(name, "OLE_LINK")) && !linked["#"+name] {
			c.dropNamed(n, "name")
		}
	})
}

func (c *cleaner) cleanDocsElement(n *html.Node) {
	if is(n, "li") && attr(n, "role") == "checkbox" {
		setChecked(n, attr(n, "aria-checked") == "true")
		c.dropNamed(n, "role", "aria-checked")
	}
	if is(n, "img") && attr(n, "aria-roledescription") == "checkbox" {
		c.remove(n)
		return
	}
	c.dropAttrs(n, func(a html.Attribute) bool {
		return a.Key == "role" && a.Val == "presentation" || a.Key == "aria-level" && is(n, "li") || a.Key == "data-rich-links"
	})
	if strings.HasPrefix(attr(n, "id"), docsID) {
		c.dropNamed(n, "id")
		if is(n, "b") && stylingOf(n).on == 0 {
			c.unwrap(n)
		}
	}
}
