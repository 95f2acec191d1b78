package page

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/template"
	"github.com/stet-engine/stet/limit"
)

// HTML that is read and written should not change when it is read and written
// again. That holds as a matter of course if all that the source opens is closed,
// and in order. Otherwise the reader had to decide what was meant, and can have
// built what HTML has no way to spell, such as a heading directly in a heading.
// Parse then lets the document settle, by writing and reading it until it stays
// as it is.

// isAtRest reports whether d, which was read from t, needs no settling. A
// page with no text always does: the reader adds a paragraph to write in.
func (t *tree) isAtRest(d *doc.Node) bool {
	hasText := slices.ContainsFunc(t.items, func(it item) bool { return it.kind == textToken })
	return hasText && t.balanced() && !hasLooseOpener(d)
}

// balanced reports whether the items have the tags of the source, in its order.
// Only the tags that HTML makes optional may be missing, and none may be left over.
func (t *tree) balanced() bool {
	at := 0
	for i := 1; i < len(t.items); i++ {
		it := &t.items[i]
		moved := it.open.from < at
		cloned := it.token >= 0 && it.open.empty()
		unended := it.unended && !optionalEnd[it.name]
		if moved || cloned || unended {
			return false
		}
		at = it.open.to
	}
	for i := headEnd(t.tokens); i < t.end; i++ {
		k := &t.tokens[i]
		if k.kind == endToken && !k.seen {
			return false
		}
	}
	return t.endOfText(t.items[len(t.items)-1]) == ""
}

// hasLooseOpener reports whether text of n that is not code holds the start of a
// template tag or the like, which was not read as one.
func hasLooseOpener(n *doc.Node) bool {
	for _, c := range n.Content().All() {
		switch {
		case c.IsText():
			if hasOpener(c.Text()) && !isCode(c.Marks()) {
				return true
			}
		case c.Role() != doc.CodeBlock && hasLooseOpener(c):
			return true
		}
	}
	return false
}

func hasOpener(text string) bool {
	if strings.IndexByte(text, '{') >= 0 && template.HasOpener(text) {
		return true
	}
	return strings.IndexByte(text, '[') >= 0 && strings.Contains(text, `="`)
}

// isCode reports whether text with some marks shows as code.
func isCode(marks doc.MarkSet) bool {
	for m := range marks.All() {
		if codeElements[markName(m)] {
			return true
		}
	}
	return false
}

// maxSettling bounds the round trips in which a document may come to rest.
const maxSettling = 4

// settled returns d or, if its HTML would not be written the same once read
// again, what that becomes.
func settled(d *doc.Node, lim limit.Limits) *doc.Node {
	head := doc.Fragment{} // which Render leaves out
	if isHead(d.Content().First()) {
		head = d.Content().Range(0, 1)
	}
	html := Render(d)
	for range maxSettling {
		root, err := newLoader(d.Schema(), html, lim).document()
		if err != nil {
			break
		}
		again := Render(root.node)
		if again == html {
			break
		}
		d, html = root.node.WithContent(head.Append(root.node.Content())), again
	}
	return d
}
