package editor

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"golang.org/x/net/html"
)

// contextUnits is how much text a match is shown with, on each side.
const contextUnits = 40

// A place is one range that a target names.
type place struct {
	mapping.Range
	hit doc.Hit // if text led there
}

func (p place) context() string { return p.hit.Context(contextUnits) }

func (t Target) query() doc.Query {
	return doc.Query{Text: t.Text, IgnoreCase: t.IgnoreCase, Similar: true}
}

// places returns the ranges that t names now, in order and apart.
func (w *writer) places(t Target) ([]place, error) {
	found := []place{{}}
	switch {
	case t.Handle != "":
		r, alive, _ := w.tx.traced().follow(w.handles.get(t.Handle).Range)
		if !alive || slices.Contains(w.tx.spent, t.Handle) {
			return nil, errorf(ErrStale, "an earlier op removed its content")
		}
		found[0].Range = r
	case t.Text != "":
		var err error
		if found, err = w.matches(t); err != nil {
			return nil, err
		}
	}
	apart := found[:0]
	for _, p := range found {
		if n := len(apart); n > 0 && within(p.Range, apart[n-1].Range) {
			continue
		}
		var err error
		if p.Range, err = w.widen(p.Range, t.Scope); err != nil {
			return nil, err
		}
		for n := len(apart); n > 0 && within(apart[n-1].Range, p.Range); n-- {
			apart = apart[:n-1]
		}
		apart = append(apart, p)
	}
	return apart, nil
}

// widen is the function of that name, but spares what the current op would
// remove unasked: the figure around a caption, and the wrapper of a section that
// gets new content.
func (w *writer) widen(r mapping.Range, scope Scope) (mapping.Range, error) {
	d := w.tx.Doc()
	if scope == ScopeBlock && w.op.removes() {
		if s, err := resolve(d, r); err == nil && s.flat() && s.from.Parent().Type().IsInline() {
			return mapping.Range{From: s.from.Start(s.from.Depth()), To: s.from.End(s.from.Depth())}, nil
		}
	}
	r, err := widen(d, r, scope)
	if scope == ScopeSection && w.op.Kind == Replace && err == nil {
		if n := d.NodeAt(r.From); isSection(n) && n.Size() == r.To-r.From {
			return visible(n.Content(), r.From+1, 0, n.Content().Len()), nil
		}
	}
	return r, err
}

// maxContexts is how many occurrences a [MatchError] shows.
const maxContexts = 10

// matches returns the occurrences of t's text that t picks.
func (w *writer) matches(t Target) ([]place, error) {
	d := w.tx.Doc()
	var found []place
	if w.op.Kind == Set && forImages(w.op.Attrs) {
		found = imagesNamed(d, t.Text, "alt", "src")
	}
	if found == nil {
		for hit := range d.Search(t.query(), 0) {
			if len(found) == cap(found) { // append alone would copy a long list many times
				found = slices.Grow(found, len(found))
			}
			found = append(found, place{mapping.Range{From: hit.From, To: hit.To}, hit})
			if len(found) == t.Occurrence {
				break
			}
		}
	}
	if found == nil && !t.All {
		found = imagesNamed(d, t.Text, "src")
	}
	failure := &MatchError{Err: ErrAmbiguous, Count: len(found)}
	switch {
	case len(found) == 0:
		return nil, &MatchError{Err: ErrNoMatch, Nearest: nearest(d, t.Text), Skipped: w.unreachable(t)}
	case t.Occurrence > len(found):
		failure.Err, failure.Nearest = ErrNoMatch, found[len(found)-1].context()
	case t.Occurrence > 0:
		return found[t.Occurrence-1 : t.Occurrence], nil
	case t.All || len(found) == 1:
		return found, nil
	}
	for _, p := range found[:min(len(found), maxContexts)] {
		failure.Contexts = append(failure.Contexts, p.context())
	}
	return nil, failure
}

// unreachable returns the occurrences of t's text that a search does not see:
// in attributes that a reader may meet, and in preserved markup.
func (w *writer) unreachable(t Target) []Skip {
	var skips []Skip
	look := func(reason, text string) {
		for _, hit := range t.query().In(text) {
			skips = append(skips, Skip{w.index, reason, hit.Context(contextUnits)})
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
		if open = n.Marks(); n.IsText() {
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
			if shared[i] = wanted[gram(block[i:])]; shared[i] {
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
