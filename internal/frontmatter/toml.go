package frontmatter

import (
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

type tomlLanguage struct{}

func (tomlLanguage) read(m *matter, from, to int) error {
	data := []byte(m.source[from:to])
	if err := toml.Unmarshal(data, &m.data); err != nil {
		return err
	}
	span := func(n *unstable.Node) (start, end int) {
		return from + int(n.Raw.Offset), from + int(n.Raw.Offset+n.Raw.Length)
	}
	m.end = from
	var p unstable.Parser
	p.Reset(data)
	for p.NextExpression() && p.Expression().Kind == unstable.KeyValue { // any further keys are a table's
		pair := p.Expression()
		keys := pair.Key()
		keys.Next()
		e := entry{key: string(keys.Node().Data), isList: pair.Value().Kind == unstable.Array}
		e.start, e.to = span(pair)
		_, keyEnd := span(keys.Node())
		e.from = len(m.source) - len(strings.TrimLeft(m.source[keyEnd:], " \t="))
		m.end, m.indent = m.lineEnd(e.to)+1, m.source[m.lineStart(e.start):e.start]

		items, values := []*unstable.Node{pair.Value()}, []any{m.data[e.key]}
		if e.isList {
			items = nil
			values, _ = values[0].([]any)
			for children := pair.Value().Children(); children.Next(); {
				items = append(items, children.Node())
			}
		}
		editable := keys.IsLast() && len(items) == len(values)
		for i := 0; editable && i < len(items); i++ {
			var s scalar
			s, editable = tomlScalar(items[i], values[i])
			s.from, s.to = span(items[i])
			e.scalars = append(e.scalars, s)
		}
		if editable {
			m.entries = append(m.entries, e)
		}
	}
	return p.Error()
}

// tomlScalar returns n, which decodes to value, if it is a scalar.
func tomlScalar(n *unstable.Node, value any) (scalar, bool) {
	switch value := value.(type) {
	case string, bool, float64:
		return scalar{value: value}, true
	case int64:
		return scalar{value: float64(value)}, true
	case []any, map[string]any:
		return scalar{}, false
	}
	return scalar{value: string(n.Data), isDate: true}, true
}

func (tomlLanguage) quote(text, old string, _ bool) string {
	for _, fence := range [...]string{`'''`, `"""`} {
		needsEscapes := strings.ContainsAny(text, fence+`\`) || strings.Contains(text, "+++")
		if strings.HasPrefix(old, fence+"\n") && !needsEscapes {
			return fence + "\n" + text + fence
		}
	}
	if strings.HasPrefix(old, "'") && !strings.ContainsAny(text, "'\n") {
		return "'" + text + "'"
	}
	return toJSON(text)
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func (tomlLanguage) pair(key, value string) string {
	if !bareKey.MatchString(key) {
		key = toJSON(key)
	}
	return key + " = " + value
}
