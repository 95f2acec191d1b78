package ops

// This file tells an agent about the occurrences of its text that it has not reached.

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
)

// Left returns the occurrences of q that are not in the parts in, anywhere in the file.
func (x *Index) Left(q doc.Query, in In) []Skip {
	skips, seen := x.leftInDocument(q, in)
	return append(skips, x.leftInFile(q, seen)...)
}

// leftInDocument is like Left for what the document holds. seen has every
// occurrence there, be it left or not, if there is a file to compare with.
func (x *Index) leftInDocument(q doc.Query, in In) (skips []Skip, seen []doc.Hit) {
	add := func(hit doc.Hit, reason string, reachedBy In) {
		seen = append(seen, hit)
		if !in.Has(reachedBy) {
			skips = append(skips, Skip{Reason: reason, Context: hit.Context(ContextUnits), In: reachedBy})
		}
	}
	hits, find := x.hits(q), q.Finder()
	repeats := x.Repeats(hits)
	if x.file != "" || !in.Has(InText) { // or else none is left, and nothing asks for those seen
		for hit := range x.doc.Search(q, 0) {
			if !repeats(hit) {
				add(hit, "text", InText)
			}
		}
	}
	for _, hit := range hits {
		if in.Has(InText) && find(x.shownAs(hit.Field)) != nil {
			seen = append(seen, hit.Hit) // an op in the text says itself what it leaves there
		} else {
			add(hit.Hit, hit.reason(), hit.In())
		}
	}
	for _, source := range x.rest {
		hits := find(source)
		if strings.ContainsAny(source, "<&") {
			if shown := find(readable(source)); len(shown) >= len(hits) {
				hits = shown
			}
		}
		for _, hit := range hits {
			add(hit, "preserved-markup", 0)
		}
	}
	return skips, seen
}

func (h FieldHit) reason() string {
	switch {
	case h.In() == 0:
		return "preserved-markup"
	case h.In() == InAddresses:
		return "address"
	case h.Field.Name == "alt":
		return "alt-text"
	case h.Field.Name == "title":
		return "title"
	}
	return "field"
}

// leftInFile returns as many occurrences as the file has more than those seen. They are in
// syntax that the document does not hold, such as a link's label or the options of a fence.
func (x *Index) leftInFile(q doc.Query, seen []doc.Hit) (skips []Skip) {
	q.Similar = false
	find := q.Finder()
	var hits []doc.Hit
	for line := range strings.Lines(x.file) {
		hits = append(hits, find(strings.TrimSuffix(line, "\n"))...)
	}
	if len(hits) <= len(seen) {
		return nil
	}
	// Nothing tells which they are, so those whose neighbours are not in the document come first.
	const maxCompared = 1000
	neighbours := func(hit doc.Hit) string { return strings.Trim(hit.Context(1), "…") }
	var known strings.Builder
	for _, hit := range seen[:min(len(seen), maxCompared)] {
		known.WriteString(neighbours(hit) + "\n")
	}
	var likely, unlikely []doc.Hit
	for i, hit := range hits {
		if i < maxCompared && !strings.Contains(known.String(), neighbours(hit)) {
			likely = append(likely, hit)
		} else {
			unlikely = append(unlikely, hit)
		}
	}
	for _, hit := range slices.Concat(likely, unlikely)[:len(hits)-len(seen)] {
		skips = append(skips, Skip{Reason: "preserved-markup", Context: hit.Context(ContextUnits)})
	}
	return skips
}

// left returns what the current op leaves of t's text.
func (w *writer) left(t Target) []Skip {
	q, _ := t.Query() // it has been checked
	skips, seen := w.fieldIndex().leftInDocument(q, t.In)
	first := w.fieldIndex()
	if w.source != nil && first.doc != w.tx.Before() { // the file is as it was before the first op
		if w.original == nil {
			w.original = NewIndex(w.tx.Before(), w.source, w.Policy)
		}
		first = w.original
		_, seen = first.leftInDocument(q, t.In)
	}
	skips = append(skips, first.leftInFile(q, seen)...)
	for i := range skips {
		skips[i].Op = w.index
	}
	return skips
}

// readable returns the text and comments in markup.
func readable(markup string) string {
	var text, comments strings.Builder
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		switch token := z.Token(); token.Type {
		case html.TextToken:
			text.WriteString(token.Data)
		case html.CommentToken:
			comments.WriteString(" " + token.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()+comments.String()), " ")
}
