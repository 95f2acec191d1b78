package format

import (
	"errors"

	"github.com/stet-engine/stet/doc"
)

// A Notation finds what an agent may change in the markup that a format's nodes and marks
// preserve. The rest of that markup is the owner's. In
//
//	<input name=q placeholder="Search Acme">
//
// that is one field, whose value is "Search Acme".
type Notation interface {
	// Fields returns, in order, the fields in a node or mark of the format's schema, and
	// the name of the attribute whose text holds them all.
	Fields(typeName string, attrs doc.Attrs) (attr string, fields []Field)

	// MetaType names the leaf that holds what a file says about itself, such as its title.
	MetaType() string
	// Meta returns the entries in the source of such a leaf that SetMeta can change.
	Meta(source string) []Entry
	// SetMeta returns source with the value of key changed, added or, for nil, removed.
	// source is "" if the file has no such leaf. A value is a string, a bool, a float64
	// or a []any of those.
	SetMeta(source, key string, value any) (string, error)

	// Vocabulary returns the words that have a meaning in a dialect.
	Vocabulary(dialect string) Vocabulary
}

// ErrOwnersMeta reports a key that [Notation.SetMeta] leaves to the owner.
var ErrOwnersMeta = errors.New("only the owner can change it")

// A Field is a value within markup.
type Field struct {
	Kind  FieldKind
	Name  string // such as "alt", "href", "definition" or "wikilink"; for meta, the key
	Value string // with escapes resolved
	// Meta is set if the field is part of an [Entry], and so only some keys may be written.
	Meta bool
	// Shared is set if links elsewhere in the document take their value from this field.
	Shared bool

	From, To int                       // the bytes that spell the value
	Spell    func(value string) string // returns the bytes for another value, if there are any
}

// A FieldKind says what the value of a [Field] is.
type FieldKind int

const (
	Prose FieldKind = iota // text that a reader meets outside the body
	Link                   // where a link leads
	Image                  // where an image is loaded from
	Box                    // the type of an alert or admonition, in lower case
)

// An Entry is one thing that a file says about itself.
type Entry struct {
	Key   string
	Value any
	Text  string // all of the file's own words that go if it is removed, comments included
}

// A Vocabulary is the words that have a meaning in a dialect.
type Vocabulary struct {
	// Boxes are the types of alerts and admonitions.
	Boxes []string
	// FreeMeta is set if keys are the writer's own, and do not steer a build.
	FreeMeta bool
}
