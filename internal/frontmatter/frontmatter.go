// Package frontmatter edits front matter in YAML, TOML or JSON, and keeps its comments,
// quotes and order.
//
// A real parser reads the data and tells where each value is. An edit replaces only those
// bytes. The result is then parsed again, and refused unless the key has the new value and
// every other key its old one.
//
// Only keys at the top level can be edited, and only if their value is a scalar or a list
// of scalars.
package frontmatter

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/stet-engine/stet/internal/template"
)

// Empty is front matter with no keys.
const Empty = "---\n---"

// Bounds on front matter that can be edited. Each edit parses it all.
const (
	maxBytes = 64 << 10
	maxKeys  = 256
)

// errStructured reports a key whose value is more than a scalar or a list of them.
var errStructured = errors.New("its value is nested, or has a YAML tag or anchor")

// A matter is parsed front matter. All its offsets are into the source, fences included.
type matter struct {
	entries []entry

	source   string
	language language
	data     map[string]any // as the language's decoder reads it
	end      int            // where a new entry goes
	indent   string         // of the keys
}

// An entry is a key with its value.
type entry struct {
	key     string
	scalars []scalar // the value, or the items of a list
	isList  bool

	start    int  // of the key
	from, to int  // of the value
	inLines  bool // it is a list with a dash before each item
}

// A scalar is a value that is no list.
type scalar struct {
	value    any // a string, a bool, a float64 or nil
	isDate   bool
	from, to int

	inBrackets bool
}

// A language is one of those that front matter is written in.
type language interface {
	// read fills in m from the data between two offsets of its source.
	read(m *matter, from, to int) error
	// quote spells text as a string, as much like the source old as it can.
	quote(text, old string, inBrackets bool) string
	// pair spells a key with the source of a value.
	pair(key, value string) string
}

// parse reads the front matter that source starts with. Its line ends are plain.
func parse(source string) (*matter, error) {
	found := template.FindFrontMatter(source)
	m := &matter{source: source, end: found.To}
	switch found.Language {
	case template.YAML:
		m.language = yamlLanguage{}
	case template.TOML:
		m.language = tomlLanguage{}
	case template.JSON:
		m.language = jsonLanguage{}
	default:
		return nil, errors.New("it is not front matter")
	}
	if found.Len > maxBytes {
		return nil, fmt.Errorf("the front matter is longer than %d bytes", maxBytes)
	}
	if err := m.language.read(m, found.From, found.To); err != nil {
		return nil, fmt.Errorf("the front matter cannot be read: %w", err)
	}
	if len(m.data) > maxKeys {
		return nil, fmt.Errorf("the front matter has more than %d keys", maxKeys)
	}
	return m, nil
}

// value returns the one scalar of e, or a []any.
func (e entry) value() any {
	if !e.isList {
		return e.scalars[0].value
	}
	list := []any{}
	for _, s := range e.scalars {
		list = append(list, s.value)
	}
	return list
}

// quote returns the source for text in the place of s.
func (m *matter) quote(s scalar, text string) string {
	return m.language.quote(text, m.source[s.from:s.to], s.inBrackets)
}

// set returns the source with the value of key changed, added or, for nil, removed.
// A key that differs only in case counts as the same, as it does for Hugo.
func (m *matter) set(key string, value any) (string, error) {
	key = m.spelling(key)
	_, exists := m.data[key]
	e, editable := m.find(key)
	var source string
	switch {
	case exists && !editable:
		return "", errStructured
	case !exists && value == nil, exists && value != nil && reflect.DeepEqual(e.value(), value):
		return m.source, nil
	case !exists:
		source = m.add(key, value)
	case value == nil:
		source = m.splice(m.removal(e))
	case !e.isList && e.scalars[0].isDate && !isDate(value):
		return "", errors.New("it is a date, such as 2025-03-04 or 2025-03-04T09:30:00Z")
	default:
		source = m.change(e, value)
	}
	return source, m.verify(source, key, value)
}

// spelling returns key as m has it, if it does.
func (m *matter) spelling(key string) string {
	if _, exact := m.data[key]; exact {
		return key
	}
	for _, own := range slices.Sorted(maps.Keys(m.data)) {
		if strings.EqualFold(own, key) {
			return own
		}
	}
	return key
}

func (m *matter) find(key string) (entry, bool) {
	for _, e := range m.entries {
		if e.key == key {
			return e, true
		}
	}
	return entry{}, false
}

var errMisread = errors.New("the front matter would be read differently")

// verify checks that source differs from m just in that key has value.
func (m *matter) verify(source, key string, value any) error {
	after, err := parse(source)
	if err != nil {
		return errMisread
	}
	e, has := after.find(key)
	if has != (value != nil) || has && !reflect.DeepEqual(e.value(), value) {
		return errMisread
	}
	others := maps.Clone(m.data)
	delete(others, key)
	delete(after.data, key)
	if !maps.EqualFunc(others, after.data, reflect.DeepEqual) {
		return errMisread
	}
	return nil
}
