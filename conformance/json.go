package conformance

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
)

// Cases are handled as JSON text, taken apart one level at a time. Decoding
// into maps and strings would lose the order of keys, which decides the order
// of attributes, and lone surrogates, which some cases pass on purpose.

// An object is the members of a JSON object, in order.
type object []member

type member struct {
	key   string
	value json.RawMessage
}

// parseObject splits valid JSON into members, if it is an object.
func parseObject(raw json.RawMessage) (object, bool) {
	dec := json.NewDecoder(bytes.NewReader(raw))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return nil, false
	}
	var o object
	for dec.More() {
		token, _ := dec.Token()
		key, ok := token.(string)
		m := member{key: key}
		if !ok || dec.Decode(&m.value) != nil {
			return nil, false
		}
		o = append(o, m)
	}
	return o, true
}

// get returns the value of a key, or nil.
func (o object) get(key string) json.RawMessage {
	for _, m := range o {
		if m.key == key {
			return m.value
		}
	}
	return nil
}

// set changes the value of a key in its place, or adds the key at the end.
func (o *object) set(key string, value json.RawMessage) {
	for i, m := range *o {
		if m.key == key {
			(*o)[i].value = value
			return
		}
	}
	*o = append(*o, member{key, value})
}

func (o object) encode() json.RawMessage {
	parts := make([]json.RawMessage, len(o))
	for i, m := range o {
		parts[i] = append(append(quote(m.key), ':'), m.value...)
	}
	return join("{", parts, ",", "}")
}

// parseArray splits valid JSON into elements, if it is an array.
func parseArray(raw json.RawMessage) ([]json.RawMessage, bool) {
	var elems []json.RawMessage
	err := json.Unmarshal(raw, &elems)
	return elems, err == nil && elems != nil
}

func encodeArray(elems []json.RawMessage) json.RawMessage { return join("[", elems, ",", "]") }

func join(before string, parts []json.RawMessage, between, after string) json.RawMessage {
	out := []byte(before)
	for i, part := range parts {
		if i > 0 {
			out = append(out, between...)
		}
		out = append(out, part...)
	}
	return append(out, after...)
}

// quote encodes a string, leaving <, > and & as they are.
func quote(s string) json.RawMessage {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // a string always encodes
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// unquote decodes a JSON string. Any other value gives "".
func unquote(raw json.RawMessage) string {
	var s string
	_ = json.Unmarshal(raw, &s)
	return s
}

// compact removes the space between the tokens of valid JSON.
func compact(raw json.RawMessage) json.RawMessage {
	var buf bytes.Buffer
	if json.Compact(&buf, raw) != nil {
		return raw
	}
	return buf.Bytes()
}

// stringToken matches a string in valid JSON, with its colon if it is a key.
var stringToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?`)

// mapStrings replaces each string value in valid JSON, quotes included, and
// keeps every other byte.
func mapStrings(raw json.RawMessage, f func(json.RawMessage) json.RawMessage) json.RawMessage {
	return stringToken.ReplaceAllFunc(raw, func(token []byte) []byte {
		if token[len(token)-1] == ':' {
			return token
		}
		return f(token)
	})
}

// tidy respells valid JSON from an implementation compactly and without
// needless escapes. A string that may hold a lone surrogate stays as it is.
func tidy(raw json.RawMessage) json.RawMessage {
	raw = compact(raw)
	if !bytes.Contains(raw, []byte(`\u`)) {
		return raw
	}
	return mapStrings(raw, func(token json.RawMessage) json.RawMessage {
		if s := unquote(token); !strings.ContainsRune(s, '\uFFFD') {
			return quote(s)
		}
		return token
	})
}

// equal reports whether two JSON texts have the same value.
func equal(a, b json.RawMessage) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var x, y any
	if json.Unmarshal(a, &x) != nil || json.Unmarshal(b, &y) != nil {
		return false
	}
	return reflect.DeepEqual(x, y)
}
