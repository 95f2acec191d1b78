package ops

import (
	"strings"

	"github.com/stet-engine/stet/doc"
	"golang.org/x/net/html"
)

// This file tells an agent about text that its target did not reach.

// unreachable returns the occurrences of t's text that a search does not see:
// in attributes that a reader may meet, and in preserved markup.
func (w *writer) unreachable(t Target) []Skip {
	var skips []Skip
	look := func(reason, text string) {
		for _, hit := range t.query().In(text) {
			skips = append(skips, Skip{w.index, reason, hit.Context(ContextUnits)})
		}
	}
	var open doc.MarkSet
	d := w.tx.Doc()
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		for m := range n.Marks().All() {
			if title, ok := m.HTMLAttr("title"); ok && !open.Has(m) {
				look("title", title)
			}
		}
		open = n.Marks()
		if n.IsText() {
			return false
		}
		alt, _ := n.HTMLAttr("alt")
		title, _ := n.HTMLAttr("title")
		look("alt-text", alt)
		look("title", title)
		look("preserved-markup", n.Attrs().String("source"))
		look("preserved-markup", readable(n.Attrs().String("html")+n.Attrs().String("caption")))
		return true
	})
	return skips
}

// readable returns the text, comments, alt text and titles in markup.
func readable(markup string) string {
	if !strings.ContainsAny(markup, "<&") {
		return markup
	}
	var text, rest strings.Builder
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		token := z.Token()
		switch token.Type {
		case html.TextToken:
			text.WriteString(token.Data)
		case html.CommentToken:
			rest.WriteString(" " + token.Data)
		}
		for _, a := range token.Attr {
			if a.Key == "alt" || a.Key == "title" || a.Key == "content" {
				rest.WriteString(" " + a.Val)
			}
		}
	}
	return strings.Join(strings.Fields(text.String()+rest.String()), " ")
}

// nearest returns the passage of d that shares the most three-byte runs with
// text, whatever their case, or "" if none shares any.
func nearest(d *doc.Node, text string) string {
	gram := func(s string) [3]byte { return [3]byte{s[0] | ' ', s[1] | ' ', s[2] | ' '} }
	text = doc.Abbreviate(text, 200)
	wanted := map[[3]byte]bool{}
	for i := 0; i+3 <= len(text); i++ {
		wanted[gram(text[i:])] = true
	}
	var passage string
	best, width := 0, max(len(text)-2, 1)
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if !n.Type().InlineContent() {
			return true
		}
		block := n.Content().PlainText()
		shared, score := make([]bool, len(block)), 0
		for i := 0; i+3 <= len(block); i++ {
			shared[i] = wanted[gram(block[i:])]
			if shared[i] {
				score++
			}
			if i >= width && shared[i-width] {
				score--
			}
			if score > best {
				from := max(i+1-width, 0)
				best, passage = score, wholeWords(block, from, min(from+len(text), len(block)))
			}
		}
		return false
	})
	return passage
}

// wholeWords returns s from from to to, widened to the spaces nearby.
func wholeWords(s string, from, to int) string {
	for reach := from - 20; from > 0 && from > reach && s[from-1] != ' '; {
		from--
	}
	for reach := to + 20; to < len(s) && to < reach && s[to] != ' '; {
		to++
	}
	return strings.TrimSpace(strings.ToValidUTF8(s[from:to], ""))
}
