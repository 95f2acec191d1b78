package ops

import (
	"regexp"
	"strings"

	"github.com/stet-engine/stet/doc"
)

var wholeBlock = regexp.MustCompile(`(?s).+`)

// nearest returns the passage of d that shares the most three-byte runs with
// text, whatever their case, or "" if none shares any. It is spelled as a search
// sees it, with a placeholder for an image or a line break, so it can be a target.
func nearest(d *doc.Node, text string) string {
	gram := func(s string) [3]byte { return [3]byte{s[0] | ' ', s[1] | ' ', s[2] | ' '} }
	text = doc.Abbreviate(text, 200)
	wanted := map[[3]byte]bool{}
	for i := 0; i+3 <= len(text); i++ {
		wanted[gram(text[i:])] = true
	}
	var passage string
	best, width := 0, max(len(text)-2, 1)
	for hit := range d.Search(doc.Query{Pattern: wholeBlock}, 0) {
		block := hit.Text()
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
	}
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
