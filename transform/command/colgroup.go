package command

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// respan returns the markup of a table's column groups with a column added before
// column x, if by is +1, or with that column removed, if by is -1.
func respan(markup string, x, by int) string {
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
		return markup[:from] + with + markup[to:]
	}
	return markup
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
