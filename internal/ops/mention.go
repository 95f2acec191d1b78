package ops

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
)

// textFor returns the text that stands for n in content, or "" if none does.
func textFor(n *doc.Node) string {
	switch {
	case !n.Type().IsInline():
		return ""
	case isRepeatable(n):
		return n.Source()
	}
	return n.Label()
}

// keepMentions returns f, which replaces old, with the mentions of old in place of
// their labels. An agent that has read "Ask @Alice" as text means her by "@Alice".
// So it is with any inline leaf that has a label, and with the source of a template
// tag or a footnote's mark.
func keepMentions(old, f doc.Fragment) doc.Fragment {
	var mentions []*doc.Node
	old.Walk(0, old.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if textFor(n) != "" {
			mentions = append(mentions, n)
		}
		return true
	})
	if mentions == nil {
		return f
	}
	byLabel := map[string][]*doc.Node{}
	for _, n := range mentions {
		byLabel[textFor(n)] = append(byLabel[textFor(n)], n)
	}
	return restoreMentions(f, byLabel)
}

func restoreMentions(f doc.Fragment, byLabel map[string][]*doc.Node) doc.Fragment {
	var nodes []*doc.Node
	for _, n := range f.All() {
		if !n.IsText() {
			if inside := restoreMentions(n.Content(), byLabel); n.Type().ValidContent(inside) {
				n = n.WithContent(inside)
			}
			nodes = append(nodes, n)
			continue
		}
		text := n.Text()
		for {
			at, label := firstLabel(text, byLabel)
			if label == "" {
				break
			}
			queue := byLabel[label] // namesakes come back in their order
			if len(queue) > 1 {
				byLabel[label] = queue[1:]
			}
			nodes = append(nodes, n.Schema().Text(text[:at], n.Marks()), queue[0].WithMarks(n.Marks()))
			text = text[at+len(label):]
		}
		nodes = append(nodes, n.Schema().Text(text, n.Marks()))
	}
	return doc.NewFragment(nodes...)
}

// firstLabel returns the first of the labels that stands in text as whole words, and
// where. Of two that start together, it takes the longer.
func firstLabel(text string, labels map[string][]*doc.Node) (at int, found string) {
	inWord := func(r rune, _ int) bool { // of a script that has spaces between words
		return unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Digit)
	}
	for at, r := range text {
		if unicode.IsLetter(r) || r == ' ' {
			continue // a label starts with a sign
		}
		for label, leaves := range labels {
			rest, ok := strings.CutPrefix(text[at:], label)
			if !ok || len(label) <= len(found) {
				continue
			}
			inAddress := inWord(utf8.DecodeLastRuneInString(text[:at])) || inWord(utf8.DecodeRuneInString(rest))
			if !inAddress || isRepeatable(leaves[0]) {
				found = label
			}
		}
		if found != "" {
			return at, found
		}
	}
	return 0, ""
}
