package editor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// refindContext is how much text beside a range must match for refind.
const refindContext = 24

// refind looks in after for the content that r names in before, when a patch
// has lost it because its block was moved, split, joined or wrapped. It settles
// only for a passage that both documents have exactly once.
func refind(before *doc.Node, r mapping.Range, after *doc.Node) (mapping.Range, bool) {
	start, err := before.Resolve(r.From)
	if err != nil || start.SharedDepth(r.To) < start.Depth() {
		return r, false
	}
	end := start.ParentOffset() + r.To - r.From
	if !start.Parent().Type().InlineContent() {
		block := start.NodeAfter()
		_, unique := onlyBlock(before, block)
		pos, found := onlyBlock(after, block)
		return mapping.Range{From: pos, To: pos + block.Size()}, unique && found && block.Size() == r.To-r.From
	}
	content, offset := start.Parent().Content(), start.ParentOffset()
	left := content.Cut(0, offset).PlainText()
	text := content.Cut(offset, end).PlainText()
	right := content.Cut(end, content.Size()).PlainText()
	left, right = lastWords(left), firstWords(right)
	for _, sides := range [...][2]string{{left, right}, {left, ""}, {"", right}} {
		passage := sides[0] + text + sides[1]
		if len(sides[0]+sides[1]) < refindContext/2 && len(text) < refindContext {
			continue // too little to go by
		}
		_, unique := onlyHit(before, passage)
		hit, found := onlyHit(after, passage)
		from := hit.From + doc.Units(sides[0])
		if unique && found && hit.To-hit.From == doc.Units(passage) && doc.Units(text) == r.To-r.From &&
			wordEdge(after, hit.From) && wordEdge(after, hit.To) {
			return mapping.Range{From: from, To: from + r.To - r.From}, true
		}
	}
	return r, false
}

// lastWords returns the end of s, from the first space that leaves enough context.
func lastWords(s string) string {
	return s[strings.LastIndexByte(s[:max(len(s)-refindContext, 0)], ' ')+1:]
}

// firstWords is the mirror of lastWords.
func firstWords(s string) string {
	n := min(refindContext, len(s))
	rest, _, _ := strings.Cut(s[n:], " ")
	return s[:n+len(rest)]
}

// wordEdge reports whether pos is not in the middle of a word.
func wordEdge(d *doc.Node, pos int) bool {
	p, err := d.Resolve(pos)
	if err != nil || p.NodeBefore() == nil || p.NodeAfter() == nil {
		return err == nil
	}
	a, _ := utf8.DecodeLastRuneInString(p.NodeBefore().Text())
	b, _ := utf8.DecodeRuneInString(p.NodeAfter().Text())
	return !unicode.In(a, unicode.L, unicode.N) || !unicode.In(b, unicode.L, unicode.N)
}

func onlyHit(d *doc.Node, text string) (only doc.Hit, ok bool) {
	for hit := range d.Search(doc.Query{Text: text}, 0) {
		if ok {
			return only, false
		}
		only, ok = hit, true
	}
	return only, ok
}

func onlyBlock(d, block *doc.Node) (at int, ok bool) {
	count := 0
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if n.Equal(block) {
			at, count = pos, count+1
		}
		return n.Size() > block.Size() && !n.Type().InlineContent()
	})
	return at, count == 1
}
