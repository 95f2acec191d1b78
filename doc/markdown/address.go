package markdown

import (
	"regexp"
	"strings"
)

// A site's build fills in template tags before it reads Markdown, so
//
//	[the map]({% link map.md %})
//
// is a link, although an address cannot hold a space. goldmark is shown such tags with
// a mask for each space. Offsets stay the same, and the address gets its spaces back.

const maskedSpace = "\x1f"

// maskAddresses masks the template tags in the addresses of inline links and images.
func maskAddresses(src string, b *budget) string {
	if !strings.Contains(src, "{") {
		return src
	}
	var masked []byte
	for at := 0; ; {
		i := strings.Index(src[at:], "](")
		if i < 0 {
			return withMasks(src, masked)
		}
		masked, at = maskAddress(src, masked, at+i+len("]("), b)
	}
}

var definitionLabel = regexp.MustCompile(`^[ \t>]*\[[^\]^][^\]]*\]:[ \t]*`)

// maskDefinitions masks the template tags in the addresses of link definitions.
func maskDefinitions(src string, b *budget) string {
	var masked []byte
	for at := 0; ; {
		i := strings.Index(src[at:], "]: ")
		if i < 0 {
			return withMasks(src, masked)
		}
		start := strings.LastIndexByte(src[:at+i], '\n') + 1
		line := firstLine(src[start:])
		if strings.Contains(line, "{") {
			if label := definitionLabel.FindString(line); label != "" {
				masked, _ = maskAddress(src, masked, start+len(label), b)
			}
		}
		at = max(start+len(line), at+i+1)
	}
}

// maskAddress masks the address at an offset of src, and returns where it ends. masked is
// a copy of src, or nil until there is a need for one.
func maskAddress(src string, masked []byte, at int, b *budget) (_ []byte, end int) {
	for ; at < len(src) && src[at] > ' ' && src[at] != ')' && src[at] != ']'; at++ {
		if src[at] != '{' {
			continue
		}
		tag := src[at : at+templateLen(src[at:], b)]
		if tag == "" || strings.Contains(tag, "\n") {
			continue
		}
		if masked == nil {
			masked = []byte(src)
		}
		copy(masked[at:], strings.ReplaceAll(tag, " ", maskedSpace))
		at += len(tag) - 1
	}
	return masked, at
}

func withMasks(src string, masked []byte) string {
	if masked == nil {
		return src
	}
	return string(masked)
}

// unmask returns an address with the spaces that its template tags have.
func unmask(address string) string {
	if !strings.Contains(address, "{") {
		return address
	}
	return strings.ReplaceAll(address, maskedSpace, " ")
}
