package frontmatter

// This file has the parts of a [format.Notation] for source that starts with front matter.

import (
	"errors"
	"fmt"

	"github.com/stet-engine/stet/doc/format"
)

// Fields returns the strings in front matter, whatever their keys.
func Fields(source string) (list []format.Field) {
	m, err := parse(source)
	if err != nil {
		return nil
	}
	for _, e := range m.entries {
		for _, s := range e.scalars {
			if text, ok := s.value.(string); ok && !s.isDate {
				spell := func(value string) string { return m.quote(s, value) }
				list = append(list, format.Field{Name: e.key, Value: text, Meta: true, From: s.from, To: s.to, Spell: spell})
			}
		}
	}
	return list
}

// Check returns why source is not front matter that can be read, or nil.
func Check(source string) error {
	_, err := parse(source)
	return err
}

// Entries returns those that [Set] can change.
func Entries(source string) (list []format.Entry) {
	m, err := parse(source)
	if err != nil {
		return nil
	}
	for _, e := range m.entries {
		from, to := m.extent(e)
		list = append(list, format.Entry{Key: e.key, Value: e.value(), Text: source[from:to]})
	}
	return list
}

// Set returns source with the value of key changed, added or, for nil, removed.
func Set(source, key string, value any) (string, error) {
	m, err := parse(source)
	if err != nil {
		return "", fmt.Errorf("%w; %w", err, format.ErrOwnersMeta)
	}
	source, err = m.set(key, value)
	if errors.Is(err, errStructured) {
		err = fmt.Errorf("%w, so %w", err, format.ErrOwnersMeta)
	}
	return source, err
}
