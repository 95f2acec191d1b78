package page

import (
	"slices"
	"strings"
)

// contained returns the source of item i, which is to be preserved, with any ends
// that it leaves out. It then neither swallows nor formats what is written after it.
func (t *tree) contained(i int) string {
	whole, items := t.items[i].whole(), t.items[i:t.items[i].next]
	var end []byte
	for _, it := range items {
		end = append(end, t.endOfText(it)...)
	}
	end = t.appendEnds(end, i)
	for _, name := range slices.Backward(openFormatting(items[1:])) {
		end = appendEnd(end, name)
	}
	return whole.in(t.src) + string(end)
}

// endOfText returns the end of a comment, a script or the like that the source cuts short.
func (t *tree) endOfText(it item) string {
	switch raw := it.open.in(t.src); {
	case it.unended && it.raw:
		return "</" + it.name + ">"
	case it.kind == pinnedToken && strings.HasPrefix(raw, "<?") && !strings.HasSuffix(raw, "?>"):
		return "?>"
	case it.kind != commentToken || it.open.to < len(t.src):
	case strings.HasPrefix(raw, "<!--"):
		if !strings.HasSuffix(raw, "-->") && !strings.HasSuffix(raw[len("<!--"):], "--!>") {
			return "-->"
		}
	case !strings.HasSuffix(raw, ">"):
		return ">"
	}
	return ""
}

// appendEnds appends the end tags of the other elements that are open at the end
// of item i, formatting aside.
func (t *tree) appendEnds(dst []byte, i int) []byte {
	it := &t.items[i]
	if it.kind != startToken || !it.close.empty() {
		return dst
	}
	if inner := t.children(i); len(inner) > 0 {
		dst = t.appendEnds(dst, inner[len(inner)-1])
	}
	if it.unended && !it.formatting && !it.raw {
		dst = appendEnd(dst, it.name)
	}
	return dst
}

// openFormatting returns the names of the formatting that items start and do not
// end. The end of an element around it does not end it either.
func openFormatting(items []item) (open []string) {
	for _, it := range items {
		switch {
		case !it.formatting:
		case it.unended:
			open = append(open, it.name)
		case it.open.empty() && !it.close.empty(): // a clone has the end tag
			if k := slices.Index(open, it.name); k >= 0 {
				open = slices.Delete(open, k, k+1)
			}
		}
	}
	return open
}
