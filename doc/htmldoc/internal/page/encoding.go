package page

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// This file picks a file's encoding. Where the bytes are ASCII and browsers could
// pick differently, as they do for a page that declares none, the file is kept
// ASCII, which is right in all of them.

// decode returns the text of a file, with its byte order mark, and its codec.
func decode(data []byte) (string, codec, error) {
	valid := utf8.Valid(data)
	if valid && !isASCII(data) {
		return string(data), nil, nil
	}
	d := declarationsIn(data)
	asHTML := cmp.Or(d.meta, d.xml)
	asXML := cmp.Or(d.xml, "utf-8")
	switch {
	case !valid && d.xhtml && d.xml != "":
		return decodeLegacy(data, asXML)
	case !valid:
		return decodeLegacy(data, asHTML)
	case asHTML == "" && !d.page: // a fragment is read as the page around it is
		return string(data), nil, nil
	case asHTML == "", asHTML != asXML && (d.xhtml || d.xml != ""):
		return string(data), ascii{}, nil
	case asHTML == "utf-8":
		return string(data), nil, nil
	}
	return decodeLegacy(data, asHTML)
}

// declarations are what the start of a file says about its encoding.
type declarations struct {
	meta, xml string // the names of the encodings in a meta tag and in an XML declaration
	page      bool   // it is a whole page
	xhtml     bool
}

var (
	xmlEncoding = regexp.MustCompile(`^<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+)`)
	metaContent = regexp.MustCompile(`(?i)charset\s*=\s*["']?([\w.:-]+)`)
)

// declarationsIn reads the tags in the first 1,024 bytes of data, and on to the end
// of the head, as a browser does. The prescan of x/net/html/charset stops short of that.
func declarationsIn(data []byte) (d declarations) {
	const prescan = 1 << 10
	found := xmlEncoding.FindSubmatch(data[:min(len(data), prescan)])
	if found != nil {
		d.xml = declaredName(string(found[1]))
	}
	z := html.NewTokenizer(bytes.NewReader(data))
	inHead := true
	for read := 0; d.meta == "" && (inHead || read < prescan); {
		tt := z.Next()
		if tt == html.ErrorToken {
			break
		}
		read += len(z.Raw())
		if tt != html.StartTagToken && tt != html.SelfClosingTagToken {
			d.page = d.page || tt == html.DoctypeToken
			continue
		}
		raw := string(z.Raw())
		name := strings.ToLower(raw[1:nameEnd(raw, 0)])
		switch name {
		case "meta":
			d.meta = metaEncoding(readTag(name, raw))
		case "html", "head", "body":
			d.page = true
			d.xhtml = d.xhtml || strings.Contains(raw, xhtmlNamespace)
		}
		inHead = inHead && (headElements[name] || name == "html" || name == "head")
	}
	return d
}

// metaEncoding returns the name of the encoding that a meta tag declares, or "".
func metaEncoding(meta tag) string {
	if meta.has("charset") {
		return declaredName(meta.get("charset"))
	}
	found := metaContent.FindStringSubmatch(meta.get("content"))
	if found == nil || !strings.EqualFold(meta.get("http-equiv"), "content-type") {
		return ""
	}
	return declaredName(found[1])
}

// declaredName is like encodingName for a label in the file itself, which could
// not have been read if the file were in UTF-16.
// See https://html.spec.whatwg.org/#prescan-a-byte-stream-to-determine-its-encoding.
func declaredName(label string) string {
	name := encodingName(label)
	switch {
	case strings.HasPrefix(name, "utf-16"):
		return "utf-8"
	case name == "x-user-defined":
		return "windows-1252"
	}
	return name
}

// The ascii codec writes other characters as references.
type ascii struct{}

func (ascii) encode(src, _ string, pieces []piece) (out []byte, recoded bool, err error) {
	out = make([]byte, 0, len(src))
	for _, p := range pieces {
		if p.isCopy() {
			out = append(out, p.in(src)...)
			continue
		}
		for _, r := range p.text {
			if r < utf8.RuneSelf {
				out = append(out, byte(r))
			} else {
				out = fmt.Appendf(out, "&#%d;", r)
			}
		}
	}
	return out, false, nil
}
