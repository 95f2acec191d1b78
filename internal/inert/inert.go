// Package inert knows which markup can run code, take input or load something.
//
// It is the bound that no policy can widen. What a writer may bring into a document
// is less, and is stated by package sanitize. What a document may keep of its
// owner's HTML, and what is rendered, is all that is inert.
package inert

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/internal/weburl"
)

// Active reports whether elements with the tag run code, take input or load
// something into the page. They go with their content.
func Active(tag string) bool {
	switch tag {
	case "script", "style", "link", "meta", "base", "template", "noscript", "noembed", "noframes",
		"frame", "frameset", "object", "embed", "applet", "svg",
		"input", "button", "select", "textarea", "option":
		return true
	}
	return false
}

// Tag reports whether an element with the tag may be written.
func Tag(tag string) bool {
	switch tag {
	case "form", "math", "plaintext", "xmp", "html", "head", "body", "title":
		return false
	}
	return Name(tag) && 'a' <= tag[0] && tag[0] <= 'z' && !Active(tag)
}

// Name reports whether s is a name in lower case that any DOM can hold.
func Name(s string) bool {
	for i := range len(s) {
		switch c := s[i]; {
		case 'a' <= c && c <= 'z', c == '_', c == ':', c >= utf8.RuneSelf:
		case i > 0 && ('0' <= c && c <= '9' || c == '-' || c == '.'):
		default:
			return false
		}
	}
	return s != ""
}

// Attr reports whether an element with the tag may have the attribute, where
// safeURL judges addresses.
func Attr(tag, name, value string, safeURL func(url string) bool) bool {
	switch name {
	case "srcdoc", "formaction", "imagesrcset", "xlink:href":
		return false
	case "srcset", "ping":
		return !slices.ContainsFunc(strings.Fields(strings.ReplaceAll(value, ",", " ")), func(url string) bool { return !weburl.Safe(url) })
	case "src":
		if tag == "iframe" {
			return weburl.Embeddable(value)
		}
		return safeURL(value) || tag == "img" && Picture(value)
	case "href", "action", "data", "poster", "background", "cite", "longdesc":
		return safeURL(value)
	}
	return Name(name) && !strings.HasPrefix(name, "on")
}

// URL reports whether url cannot itself hold code.
func URL(url string) bool {
	scheme := weburl.Scheme(url)
	return scheme != "javascript" && scheme != "vbscript" && scheme != "data"
}

// Picture reports whether url holds a bitmap. SVG is not one.
func Picture(url string) bool {
	kind, ok := strings.CutPrefix(url, "data:image/")
	kind, _, _ = strings.Cut(kind, ";")
	return ok && slices.Contains([]string{"png", "gif", "jpeg", "jpg", "webp", "avif", "bmp"}, kind)
}

// Value reports whether a CSS value stays within its declaration and
// fetches nothing.
func Value(v string) bool {
	lower := strings.ToLower(v)
	return v != "" && css.IsClosed(v) && !strings.ContainsAny(v, `;{}<>\@`) && !slices.ContainsFunc(
		[]string{"url(", "image-set(", "expression(", "/*"}, func(s string) bool { return strings.Contains(lower, s) })
}
