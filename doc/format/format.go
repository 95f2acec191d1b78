// Package format says what a kind of file is to an editor: how it is opened, how
// edits are saved into it, and what it can hold.
//
// Packages htmldoc and markdown each implement [Format]. The rest of stet goes by
// this interface, and never asks which format it has.
package format

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
)

// A Format is a kind of file.
type Format interface {
	// Name returns the word that users call the format by, such as "html".
	Name() string
	// Extensions returns the endings of its files' names, in lower case and with the dot.
	Extensions() []string
	// Schema returns the schema of the documents that Open reads.
	Schema() *doc.Schema
	// Traits returns what sets the format apart, beyond its schema.
	Traits() Traits
	// Dialects returns the names of the format's variants, if it has any.
	Dialects() []string
	// Detect returns the dialect of a file with a name in the folder dir, or "", and
	// the text of the config file that told it. dir is "" if the file is on no disk.
	Detect(name, dir string) (dialect, config string)

	// Open reads a file. It does not keep data.
	Open(data []byte, opts Options) (Source, error)
	// Convert reads a file as a document of any schema. lost describes, once each,
	// what s could not hold.
	Convert(data []byte, s *doc.Schema, opts Options) (d *doc.Node, lost []string, err error)
	// Markup returns a file as HTML if it has tags that its document does not show,
	// such as those of a page's head. Otherwise it returns "".
	Markup(data []byte) (string, error)
	// Render writes siblings of any schema afresh.
	Render(f doc.Fragment) string
	// Same reports whether two documents differ only in what a file cannot tell
	// apart, such as one space or two between words.
	Same(a, b *doc.Node) bool

	Notation
}

// Options say how a file is read.
type Options struct {
	// Name is the file's name, or "" if it has none.
	Name string
	// Dialect names a variant of the format, or is "" if none is known.
	Dialect string
	// Config is the text of the config file of the file's site, or "".
	Config string
	Limits limit.Limits
}

// Detected returns o for a file of the format f in the folder dir, which is "" if
// it is on no disk. A dialect that o names wins over the one that is found, unless
// f has no dialects.
func (o Options) Detected(f Format, dir string) Options {
	found, config := f.Detect(o.Name, dir)
	if o.Dialect == "" || o.Dialect == found || len(f.Dialects()) == 0 {
		o.Dialect, o.Config = found, config
	}
	return o
}

// Traits are facts about a format that a schema cannot state.
type Traits struct {
	// ReadAsSource is set if people read and write a file's own text, so that agents
	// are shown that too. Otherwise they are shown a rendering of its content.
	ReadAsSource bool
	// GridTables is set if a table has exactly one header row, the same number of
	// cells in each row, and one alignment for each column.
	GridTables bool
	// CodeInLines is set if a code block is a list of lines, so that a line end
	// after the last would add an empty one.
	CodeInLines bool
}

// A Source is the bytes of one file, and the document that they spell. It never
// changes, and is safe for concurrent use.
type Source interface {
	// Doc returns the document.
	Doc() *doc.Node
	// Bytes returns the file, in a new slice.
	Bytes() []byte
	// Text returns the file in UTF-8, with plain line ends and no byte order mark.
	Text() string
	// Lines returns a function that tells on which line of the file, from 1, the token
	// at a position of Doc lies. The function is not safe for concurrent use.
	Lines() func(pos int) int

	// Save returns the file with the edits that lead from Doc to cur, and all other
	// bytes as they are. If some of those had to change too, respelled is true.
	//
	// Blocks of cur that are the very nodes of Doc count as untouched. steps are the
	// maps of the steps from Doc to cur, or nil if those are not known.
	//
	// The result has been read again and found to be the [Format.Same] as cur. If no
	// spelling is, the error matches [doc.ErrUnsavable].
	Save(cur *doc.Node, steps []mapping.Map) (saved Source, respelled bool, err error)
}
