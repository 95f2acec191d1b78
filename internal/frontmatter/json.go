package frontmatter

import (
	"encoding/json"
	"errors"
	"strings"
)

type jsonLanguage struct{}

// A jsonReader decodes values one at a time, and tells where they are.
type jsonReader struct {
	*json.Decoder
	source string
	start  int // of the decoder's input
}

// openJSON returns a reader of the members of the object or array at an offset.
func openJSON(source string, at int) (jsonReader, error) {
	r := jsonReader{json.NewDecoder(strings.NewReader(source[at:])), source, at}
	_, err := r.Token()
	return r, err
}

func (r jsonReader) offset() int { return r.start + int(r.InputOffset()) }

// next returns where the next key or value starts.
func (r jsonReader) next() int {
	return len(r.source) - len(strings.TrimLeft(r.source[r.offset():], spaces+",:"))
}

func (r jsonReader) value() (scalar, error) {
	s := scalar{from: r.next()}
	err := r.Decode(&s.value)
	s.to = r.offset()
	return s, err
}

func (jsonLanguage) read(m *matter, from, _ int) error {
	r, err := openJSON(m.source, from)
	if err != nil {
		return err
	}
	m.data = map[string]any{}
	for r.More() {
		e := entry{start: r.next()}
		key, errKey := r.Token()
		whole, err := r.value()
		if err := errors.Join(errKey, err); err != nil {
			return err
		}
		e.key, _ = key.(string)
		if _, repeated := m.data[e.key]; repeated {
			return errors.New("a key is repeated")
		}
		m.data[e.key], m.end = whole.value, whole.to
		m.indent = m.source[len(strings.TrimRight(m.source[:e.start], spaces)):e.start]
		e.from, e.to = whole.from, whole.to
		_, e.isList = whole.value.([]any)
		if scalars, ok := jsonScalars(m.source, whole); ok {
			e.scalars = scalars
			m.entries = append(m.entries, e)
		}
	}
	return nil
}

// jsonScalars returns whole or, for a list, its items, if those are scalars.
func jsonScalars(source string, whole scalar) (list []scalar, ok bool) {
	if _, isList := whole.value.([]any); !isList {
		return []scalar{whole}, isScalar(whole.value)
	}
	r, err := openJSON(source, whole.from)
	for err == nil && r.More() {
		var item scalar
		item, err = r.value()
		if !isScalar(item.value) {
			return nil, false
		}
		list = append(list, item)
	}
	return list, err == nil
}

func isScalar(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return false
	}
	return true
}

func (jsonLanguage) quote(text, _ string, _ bool) string { return toJSON(text) }

func (jsonLanguage) pair(key, value string) string { return toJSON(key) + ": " + value }
