package command

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// spliceCols keeps the table's <col> elements in step when count columns at x
// are gained, if by is +1, or lost, if by is -1. Their markup is the table's
// attribute "colgroup", or is in hidden leaves among its rows.
func (e *tableEdit) spliceCols(x, count, by int) {
	update := func(markup string) string {
		for ; count > 0; count-- {
			changed, columns := respan(markup, x, by)
			if changed == markup {
				x -= columns
				break
			}
			markup = changed
		}
		return markup
	}
	if old := e.table.Attrs().String("colgroup"); old != "" {
		var value any
		if markup := update(old); markup != "" {
			value = markup
		}
		e.set(e.table, "colgroup", value)
	}
	for offset, n := range e.table.Content().From(0) {
		if leaf := (placed{n, e.table.pos + 1 + offset}); hidden(n) && strings.HasPrefix(strings.ToLower(n.Source()), "<col") {
			if markup := update(n.Source()); markup != "" {
				e.set(leaf, "html", markup)
			} else {
				e.splices = append(e.splices, splice{from: leaf.pos, to: leaf.end()})
			}
		}
	}
}

// respan returns the markup of column groups with a column added before column x,
// or with that column removed. If it has no such column, it returns it as it is,
// with the number that it has.
func respan(markup string, x, by int) (_ string, columns int) {
	tags, left := columnTags(markup), 0
	is := func(i int, name string) bool { return i >= 0 && i < len(tags) && tags[i].name == name }
	for i, tag := range tags {
		// A group with no <col> in it stands for columns itself.
		group := is(i, "colgroup") && is(i+1, "/colgroup")
		if !group && !is(i, "col") {
			continue
		}
		span, attr := 1, slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "span" })
		if attr >= 0 {
			span, _ = strconv.Atoi(tag.Attr[attr].Val)
			span = min(max(span, 1), maxColspan)
		}
		from, to, with := tag.start, tag.end, ""
		switch {
		case x >= left+span:
			left += span
			continue
		case by > 0 && x == left && group:
			to, with = from, "<colgroup></colgroup>"
		case by > 0 && x == left:
			to, with = from, "<col>"
		case span > 1:
			tag.Attr[attr].Val = strconv.Itoa(span + by)
			with = tag.String()
		case group:
			to = tags[i+1].end
		case is(i-1, "colgroup") && is(i+1, "/colgroup"):
			from, to = tags[i-1].start, tags[i+1].end
		}
		return markup[:from] + with + markup[to:], 0
	}
	return markup, left
}

type columnTag struct {
	html.Token
	name       string // with a slash first for an end tag
	start, end int
}

func columnTags(markup string) []columnTag {
	var tags []columnTag
	z := html.NewTokenizer(strings.NewReader(markup))
	for end := 0; z.Next() != html.ErrorToken; {
		start := end
		end += len(z.Raw())
		switch t := z.Token(); t.Type {
		case html.StartTagToken, html.SelfClosingTagToken:
			tags = append(tags, columnTag{t, t.Data, start, end})
		case html.EndTagToken:
			tags = append(tags, columnTag{t, "/" + t.Data, start, end})
		}
	}
	return tags
}
