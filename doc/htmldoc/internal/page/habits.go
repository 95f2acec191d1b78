package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/internal/template"
	"github.com/stet-engine/stet/internal/wordpress"
)

// habits are the ways of a file, which new content follows.
type habits struct {
	syntax
	voidEnd        string // how the tag of a br or img ends
	firstNewline   int    // or -1
	classic        bool   // blank lines, not tags, set its top-level paragraphs apart
	wordPress      bool   // it has the markers of WordPress's blocks
	clientTemplate bool   // Vue or AngularJS reads it
	liveTags       []span // start tags that hold template tags
}

func habitsOf(t *tree, root *block) habits {
	h := habits{syntax: t.syntax, firstNewline: strings.IndexByte(t.src, '\n')}
	for i := range t.tokens {
		k := &t.tokens[i]
		switch k.kind {
		case rawToken:
			h.clientTemplate = h.clientTemplate || showsClientTemplate(t.src, k)
		case commentToken:
			h.wordPress = h.wordPress || wordpress.Parse(k.in(t.src)).Kind != 0
		case startToken:
			attrs := k.attrs(t.src)
			hasAttrs := len(attrs) > len("/>")
			h.clientTemplate = h.clientTemplate || hasAttrs && showsClientTemplate(t.src, k)
			if hasAttrs && strings.ContainsAny(attrs, "{<*%$") && isLive(attrs) {
				h.liveTags = append(h.liveTags, k.span)
				h.templated = h.templated || template.HasOpener(attrs)
			}
			if h.voidEnd == "" && (k.name == "br" || k.name == "img" || k.name == "hr") {
				h.voidEnd = endOfTag(k.in(t.src), k.slash)
			}
		}
	}
	h.templated = h.templated || h.clientTemplate
	if h.voidEnd == "" && h.xml {
		h.voidEnd = " />"
	}
	h.voidEnd = cmp.Or(h.voidEnd, ">")
	h.classic = !t.page && slices.ContainsFunc(root.kids, func(b *block) bool {
		gap := max(newlines(lead(t.src, b.open.from)), newlines(trail(t.src, b.close.to)))
		return gap > 1 && isBare(b.node)
	})
	return h
}

// endOfTag returns the ">" of a start tag, with any slash and the spaces before that.
func endOfTag(raw string, slash bool) string {
	if !slash {
		return ">"
	}
	end := raw[backSpace(raw, len(raw)-len("/>")):]
	if strings.Contains(end, "\n") {
		return " />"
	}
	return end
}
