package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
)

// A name stands for a value that a case cannot know beforehand. "$1" names a
// handle; "$rev" names any JSON value. Names are recognized by their spelling,
// so "\u00241" is the plain text $1.
var (
	anyName    = regexp.MustCompile(`^"\$\w+"$`)
	handleName = regexp.MustCompile(`^"\$[0-9]+"$`)
)

// names holds the names bound so far in one case. Keys and values are JSON text.
type names struct {
	values  map[string]json.RawMessage // by name
	handles map[string]json.RawMessage // the name of each handle
	source  json.RawMessage            // the case, whose names are all taken
}

func newNames(source json.RawMessage) *names {
	return &names{map[string]json.RawMessage{}, map[string]json.RawMessage{}, source}
}

func (n *names) bind(name, value json.RawMessage) {
	n.values[string(name)] = value
	if handleName.Match(name) {
		n.handles[string(value)] = name
	}
}

// substitute replaces the bound names in a call's arguments by their values.
func (n *names) substitute(args json.RawMessage) json.RawMessage { return lookUp(args, n.values) }

// byName replaces the named handles in a result by their names.
func (n *names) byName(result json.RawMessage) json.RawMessage { return lookUp(result, n.handles) }

func lookUp(raw json.RawMessage, table map[string]json.RawMessage) json.RawMessage {
	return mapStrings(raw, func(token json.RawMessage) json.RawMessage {
		if found, ok := table[string(token)]; ok {
			return found
		}
		return token
	})
}

// canName reports whether want is a name that could stand for got. A handle is
// a string that is not empty, and a name that is found as it is spelled is
// just text.
func canName(want, got json.RawMessage) bool {
	return anyName.Match(want) && !bytes.Equal(want, got) && (!handleName.Match(want) || unquote(got) != "")
}

// project returns the part of got that want lists, in want's order. It binds
// want's names, and puts each in the place of its value where the two agree.
// So got matches want exactly when the projection equals want.
func (n *names) project(want, got json.RawMessage) json.RawMessage {
	if canName(want, got) {
		bound, isBound := n.values[string(want)]
		_, isTaken := n.handles[string(got)]
		switch {
		case isBound && equal(bound, got):
			return want
		case isBound, isTaken && handleName.Match(want):
			return n.byName(got)
		}
		n.bind(want, got)
		return want
	}
	if listed, found, ok := both(parseObject, want, got); ok {
		var out object
		for _, m := range listed {
			if value := found.get(m.key); value != nil {
				out = append(out, member{m.key, n.project(m.value, value)})
			}
		}
		return out.encode()
	}
	if listed, found, ok := both(parseArray, want, got); ok {
		for i := range found {
			switch {
			case i < len(listed):
				found[i] = n.project(listed[i], found[i])
			case len(listed) > 0:
				// A surplus element takes the shape of the last one listed.
				found[i] = n.project(mapStrings(listed[len(listed)-1], n.fresh()), found[i])
			}
		}
		return encodeArray(found)
	}
	return got
}

// fresh returns a function that turns each name into one that is not in use.
func (n *names) fresh() func(json.RawMessage) json.RawMessage {
	next := len(n.values)
	return func(token json.RawMessage) json.RawMessage {
		if !anyName.Match(token) {
			return token
		}
		prefix := "$v"
		if handleName.Match(token) {
			prefix = "$"
		}
		for {
			next++
			name := quote(fmt.Sprint(prefix, next))
			if n.values[string(name)] == nil && !bytes.Contains(n.source, name) {
				return name
			}
		}
	}
}

// adopt returns all of got, with want's names bound to the values at their
// places and put there instead. It compares nothing.
func (n *names) adopt(want, got json.RawMessage) json.RawMessage {
	if canName(want, got) {
		n.bind(want, got)
		return want
	}
	if listed, found, ok := both(parseObject, want, got); ok {
		for i, m := range found {
			found[i].value = n.adopt(listed.get(m.key), m.value)
		}
		return found.encode()
	}
	if listed, found, ok := both(parseArray, want, got); ok {
		for i := range min(len(listed), len(found)) {
			found[i] = n.adopt(listed[i], found[i])
		}
		return encodeArray(found)
	}
	return got
}

// both parses want and got the same way, and reports whether both are of that kind.
func both[T any](parse func(json.RawMessage) (T, bool), want, got json.RawMessage) (w, g T, ok bool) {
	if w, ok = parse(want); ok {
		g, ok = parse(got)
	}
	return w, g, ok
}
