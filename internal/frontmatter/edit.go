package frontmatter

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// This file makes the new source for an edit, in any language.

func (m *matter) splice(from, to int, text string) string {
	return m.source[:from] + text + m.source[to:]
}

func (m *matter) lineStart(at int) int { return strings.LastIndexByte(m.source[:at], '\n') + 1 }

// lineEnd returns the offset of the next line end.
func (m *matter) lineEnd(at int) int { return at + strings.IndexByte(m.source[at:]+"\n", '\n') }

func (m *matter) isJSON() bool { return m.language == jsonLanguage{} }

// extent returns where e is: in JSON its key and value, and otherwise its whole lines.
func (m *matter) extent(e entry) (from, to int) {
	if m.isJSON() {
		return e.start, e.to
	}
	return m.lineStart(e.start), m.lineEnd(e.to) + 1
}

// removal returns the splice that takes e out.
func (m *matter) removal(e entry) (from, to int, text string) {
	from, to = m.extent(e)
	if !m.isJSON() {
		return from, to, ""
	}
	before := strings.TrimRight(m.source[:from], spaces)
	if strings.HasSuffix(before, ",") {
		return len(before) - 1, to, ""
	}
	return from, len(m.source) - len(strings.TrimLeft(m.source[to:], spaces+",")), ""
}

const spaces = " \t\n"

// dateKey matches the keys for which a new value is written as a date if it looks like one.
var dateKey = regexp.MustCompile(`(?i)date|^lastmod$|^(?:updated|created|modified)$|_at$`)

func (m *matter) add(key string, value any) string {
	like := scalar{isDate: dateKey.MatchString(key) && !m.isJSON()}
	pair := m.language.pair(key, m.afresh(value, like))
	if m.isJSON() {
		return m.splice(m.end, m.end, ","+m.indent+pair)
	}
	return m.splice(m.end, m.end, m.indent+pair+"\n")
}

func (m *matter) change(e entry, value any) string {
	list, isList := value.([]any)
	switch {
	case isList && e.inLines && len(list) > 0:
		return m.splice(m.itemLines(e, list))
	case isList && e.isList && len(list) > 0 && len(e.scalars) > 0:
		return m.splice(m.itemsInBrackets(e, list))
	case e.inLines, e.from == e.to: // the value comes to stand beside its key
		colon := e.start + strings.IndexByte(m.source[e.start:], ':') + 1
		to := colon
		if e.inLines {
			to = e.to
		}
		return m.splice(colon, to, " "+m.afresh(value, scalar{isDate: dateKey.MatchString(e.key)}))
	case e.isList:
		return m.splice(e.from, e.to, m.afresh(value, scalar{}))
	}
	return m.splice(e.from, e.to, m.afresh(value, e.scalars[0]))
}

// afresh spells a value. If it is a scalar, that is in the manner of like.
func (m *matter) afresh(value any, like scalar) string {
	switch value := value.(type) {
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = m.afresh(item, scalar{inBrackets: true})
		}
		return "[" + strings.Join(items, ", ") + "]"
	case string:
		if like.isDate && isDate(value) {
			return value
		}
		return m.quote(like, value)
	}
	return toJSON(value)
}

var datePattern = regexp.MustCompile(`^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?)?$`)

func isDate(value any) bool {
	text, _ := value.(string)
	return datePattern.MatchString(text)
}

// indexOf returns which item of e has a value, or -1.
func (e entry) indexOf(value any) int {
	return slices.IndexFunc(e.scalars, func(s scalar) bool { return s.value == value })
}

// itemLines returns the splice for a list that has a dash before each item. An item that
// stays keeps its line, and the comments above that.
func (m *matter) itemLines(e entry, list []any) (from, to int, text string) {
	first := e.scalars[0]
	from = m.lineStart(first.from) - 1
	dash := m.source[from:first.from]
	for _, value := range list {
		i := e.indexOf(value)
		switch {
		case i < 0:
			text += dash + m.afresh(value, first)
		case i == 0:
			text += m.source[from:m.lineEnd(first.to)]
		default:
			text += m.source[m.lineEnd(e.scalars[i-1].to):m.lineEnd(e.scalars[i].to)]
		}
	}
	return from, m.lineEnd(e.to), text
}

// itemsInBrackets returns the splice for any other list. An item that stays keeps its
// quotes, and what parts it from the next.
func (m *matter) itemsInBrackets(e entry, list []any) (from, to int, text string) {
	first, last := e.scalars[0], e.scalars[len(e.scalars)-1]
	comma := ", "
	if start := m.lineStart(first.from); start > e.from {
		comma = ",\n" + m.source[start:first.from]
	} else if len(e.scalars) > 1 && m.source[first.to:e.scalars[1].from] == "," {
		comma = ","
	}
	gap := ""
	for _, value := range list {
		text += gap
		gap = comma
		i := e.indexOf(value)
		if i < 0 {
			text += m.afresh(value, first)
			continue
		}
		text += m.source[e.scalars[i].from:e.scalars[i].to]
		if i+1 < len(e.scalars) {
			gap = m.source[e.scalars[i].to:e.scalars[i+1].from]
		}
	}
	return first.from, last.to, text
}

// toJSON spells a scalar as JSON, which YAML and TOML read alike.
func toJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return "" // the edit then fails its check
	}
	return strings.TrimSuffix(out.String(), "\n")
}
