package doc

import (
	"encoding/json"
	"strconv"
)

// MarshalJSON returns n in ProseMirror's JSON.
func (n *Node) MarshalJSON() ([]byte, error) {
	return n.AppendJSON(make([]byte, 0, 3*n.Size()+64)), nil
}

// AppendJSON appends n in ProseMirror's JSON to b.
func (n *Node) AppendJSON(b []byte) []byte {
	b = append(b, n.typ.jsonHead...)
	if n.attrs == n.typ.attrs.defaults {
		b = append(b, n.typ.jsonDefaults...)
	} else {
		b = appendAttrsField(b, n.attrs)
	}
	if n.content.t != nil {
		b = n.content.appendJSON(append(b, `,"content":`...))
	}
	if n.marks.list != nil {
		b = append(b, `,"marks":[`...)
		for _, m := range *n.marks.list {
			b = append(m.appendJSON(b), ',')
		}
		b[len(b)-1] = ']'
	}
	if n.typ.isText {
		b = appendString(append(b, `,"text":`...), n.text)
	}
	return append(b, '}')
}

func (f Fragment) appendJSON(b []byte) []byte {
	b = append(b, '[')
	for _, n := range f.All() {
		b = append(n.AppendJSON(b), ',')
	}
	b[len(b)-1] = ']'
	return b
}

// MarshalJSON returns m in ProseMirror's JSON.
func (m Mark) MarshalJSON() ([]byte, error) { return m.appendJSON(nil), nil }

func (m Mark) appendJSON(b []byte) []byte {
	b = appendString(append(b, `{"type":`...), m.typ.Name())
	return append(appendAttrsField(b, m.attrs), '}')
}

// MarshalJSON returns s in ProseMirror's JSON, which is null for no content.
func (s Slice) MarshalJSON() ([]byte, error) {
	if s.Content.t == nil {
		return []byte("null"), nil
	}
	b := s.Content.appendJSON([]byte(`{"content":`))
	if s.OpenStart > 0 {
		b = strconv.AppendInt(append(b, `,"openStart":`...), int64(s.OpenStart), 10)
	}
	if s.OpenEnd > 0 {
		b = strconv.AppendInt(append(b, `,"openEnd":`...), int64(s.OpenEnd), 10)
	}
	return append(b, '}'), nil
}

// MarshalJSON returns a as a JSON object, in order.
func (a Attrs) MarshalJSON() ([]byte, error) { return a.appendJSON(nil), nil }

func (a Attrs) appendJSON(b []byte) []byte {
	b = append(b, '{')
	for i, e := range a.entries() {
		if i > 0 {
			b = append(b, ',')
		}
		b = AppendValue(append(appendString(b, e.Name), ':'), e.Value)
	}
	return append(b, '}')
}

// appendAttrsField appends the "attrs" of a node or mark, if it has any to tell.
func appendAttrsField(b []byte, a Attrs) []byte {
	start := `,"attrs":{`
	for i, e := range a.entries() {
		if a.omitted()&(1<<i) == 0 {
			b = appendString(append(b, start...), e.Name)
			b = AppendValue(append(b, ':'), e.Value)
			start = ","
		}
	}
	if start == "," {
		b = append(b, '}')
	}
	return b
}

// AppendValue appends an attribute value to b as JSON; null if JSON cannot hold it.
func AppendValue(b []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(b, "null"...)
	case string:
		return appendString(b, v)
	case bool:
		return strconv.AppendBool(b, v)
	case Attrs:
		return v.appendJSON(b)
	case []any:
		b = append(b, '[')
		for i, e := range v {
			if i > 0 {
				b = append(b, ',')
			}
			b = AppendValue(b, e)
		}
		return append(b, ']')
	case float64:
		if i := int32(v); float64(i) == v {
			return strconv.AppendInt(b, int64(i), 10)
		}
	}
	data, err := json.Marshal(v)
	if err != nil {
		return append(b, "null"...)
	}
	return append(b, data...)
}

// plainPrefix returns the length of the start of s that a JSON string holds as
// it is: all up to a quote, a backslash or a control character.
func plainPrefix(s string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(s); i += 8 {
		w := word(s[i:])
		quote, slash := w^(ones*'"'), w^(ones*'\\')
		if ((w-ones*' ')&^w|(quote-ones)&^quote|(slash-ones)&^slash)&highs != 0 {
			break
		}
	}
	for i < len(s) && s[i] >= ' ' && s[i] != '"' && s[i] != '\\' {
		i++
	}
	return i
}

func appendString(b []byte, s string) []byte {
	const hex = "0123456789abcdef"
	b = append(b, '"')
	for {
		i := plainPrefix(s)
		if b = append(b, s[:i]...); i == len(s) {
			return append(b, '"')
		}
		switch c := s[i]; c {
		case '"', '\\':
			b = append(b, '\\', c)
		case '\n':
			b = append(b, `\n`...)
		case '\t':
			b = append(b, `\t`...)
		default:
			b = append(b, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
		s = s[i+1:]
	}
}
