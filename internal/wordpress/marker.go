// Package wordpress reads and writes the comments that mark WordPress's blocks:
//
//	<!-- wp:heading {"level":3} -->
//	<h3>Hours</h3>
//	<!-- /wp:heading -->
//
// Their grammar is that of @wordpress/block-serialization-default-parser.
package wordpress

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// A Kind is the part that a marker plays.
type Kind int

const (
	Opener Kind = iota + 1
	Closer
	Void // a whole block, such as <!-- wp:latest-posts /-->
)

// A Marker is a comment that starts or ends a block. The zero Marker stands for
// any other markup.
type Marker struct {
	Kind  Kind
	Name  string // as it is spelled
	Attrs Attrs
}

var markerStart = regexp.MustCompile(`^<!--\s+(/?)wp:((?:[a-z][a-z0-9_-]*/)?[a-z][a-z0-9_-]*)\s`)

// Parse reads a comment.
func Parse(comment string) Marker {
	rest, whole := strings.CutSuffix(comment, "-->")
	if !whole || !strings.Contains(rest[:min(len(rest), 32)], "wp:") {
		return Marker{}
	}
	found := markerStart.FindStringSubmatch(rest)
	if found == nil {
		return Marker{}
	}
	rest, void := strings.CutSuffix(rest[len(found[0]):], "/")
	m := Marker{Kind: Opener, Name: found[2], Attrs: Attrs(strings.TrimSpace(rest))}
	switch {
	case m.Attrs != "" && (m.Attrs[0] != '{' || m.Attrs[len(m.Attrs)-1] != '}'):
		return Marker{}
	case void:
		m.Kind = Void
	case found[1] == "/":
		m.Kind = Closer
	}
	return m
}

// Block returns the name of m's block, less the namespace "core".
func (m Marker) Block() string { return strings.TrimPrefix(m.Name, "core/") }

// Opener returns the comment that starts m's block.
func (m Marker) Opener() string {
	if m.Attrs == "" {
		return "<!-- wp:" + m.Name + " -->"
	}
	return "<!-- wp:" + m.Name + " " + string(m.Attrs) + " -->"
}

// Closer returns the comment that ends m's block.
func (m Marker) Closer() string { return "<!-- /wp:" + m.Name + " -->" }

// Attrs is the JSON object in a marker, as it is spelled, or "".
type Attrs string

// A member is where one name and its value are in an object.
type member struct {
	name             string
	from, value, end int
}

// members returns the members of a, and whether it is valid.
func (a Attrs) members() (list []member, ok bool) {
	if a == "" {
		return nil, true
	}
	if a[0] != '{' || !json.Valid([]byte(a)) {
		return nil, false
	}
	d := json.NewDecoder(strings.NewReader(string(a)))
	d.Token() // valid JSON gives no errors
	for d.More() {
		from := int(d.InputOffset())
		from += strings.IndexByte(string(a[from:]), '"')
		name, _ := d.Token()
		var value json.RawMessage
		d.Decode(&value)
		end := int(d.InputOffset())
		list = append(list, member{name.(string), from, end - len(value), end})
	}
	return list, true
}

// Names returns the names of a's members.
func (a Attrs) Names() []string {
	list, _ := a.members()
	names := make([]string, len(list))
	for i, m := range list {
		names[i] = m.name
	}
	return names
}

// Get returns the value at a path of names, as encoding/json decodes it, or nil.
func (a Attrs) Get(path ...string) any {
	var value any
	if json.Unmarshal([]byte(a), &value) != nil {
		return nil
	}
	for _, name := range path {
		object, _ := value.(map[string]any)
		value = object[name]
	}
	return value
}

// With returns a with a string, number or boolean at a path of names, or for nil
// with nothing there. The other members keep their spelling. An object goes with
// its last member. If a is not valid JSON, it is returned as it is.
func (a Attrs) With(value any, path ...string) Attrs {
	list, ok := a.members()
	if !ok {
		return a
	}
	i := slices.IndexFunc(list, func(m member) bool { return m.name == path[0] })
	var spelled Attrs
	switch {
	case len(path) > 1 && i >= 0:
		spelled = a[list[i].value:list[i].end].With(value, path[1:]...)
	case len(path) > 1:
		spelled = Attrs("").With(value, path[1:]...)
	case value != nil:
		spelled = encode(value)
	}
	switch {
	case i < 0 && spelled == "":
		return a
	case len(list) == 0:
		return "{" + encode(path[0]) + ":" + spelled + "}"
	case i < 0:
		end := list[len(list)-1].end
		return a[:end] + "," + encode(path[0]) + ":" + spelled + a[end:]
	case spelled != "":
		return a[:list[i].value] + spelled + a[list[i].end:]
	case len(list) == 1:
		return ""
	case i == 0:
		return a[:list[0].from] + a[list[1].from:]
	}
	return a[:list[i-1].end] + a[list[i].end:]
}

// escaper keeps a JSON string from ending its comment, and from being read as a
// shortcode or a template tag. encoding/json has done so for "<", ">" and "&".
var escaper = strings.NewReplacer(`\\`, `\u005c`, `\"`, `\u0022`, "--", `\u002d\u002d`, "[", `\u005b`, "{", `\u007b`)

func encode(value any) Attrs {
	data, _ := json.Marshal(value) // a string, a number or a boolean
	if bytes.HasPrefix(data, []byte(`"`)) {
		return Attrs(escaper.Replace(string(data)))
	}
	return Attrs(data)
}
