// Package schemas holds the built-in schemas.
//
// Each function returns the same immutable schema every time.
package schemas

import (
	_ "embed"
	"sync"

	"github.com/stet-engine/stet/doc"
)

// Names returns the names of the built-in schemas, sorted.
func Names() []string { return []string{"basic", "markdown", "openleaf", "page", "tiptap"} }

// ByName returns the built-in schema with one of the [Names].
func ByName(name string) (*doc.Schema, bool) {
	switch name {
	case "basic":
		return Basic(), true
	case "markdown":
		return Markdown(), true
	case "openleaf":
		return OpenLeaf(), true
	case "page":
		return Page(), true
	case "tiptap":
		return Tiptap(), true
	}
	return nil, false
}

// Basic returns the schema of prosemirror-schema-basic, with the lists of
// prosemirror-schema-list.
func Basic() *doc.Schema { return basicSchema() }

// Tiptap returns the schema of Tiptap's StarterKit, version 3, with the official
// extensions for tables, task lists, images, highlight, text style, alignment,
// mentions, details, subscript, superscript and UniqueID. A document from an
// editor with only some of them gains no attribute of the others.
func Tiptap() *doc.Schema { return tiptapSchema() }

var (
	//go:embed basic.json
	basicJSON string
	//go:embed tiptap.json
	tiptapJSON string

	basicSchema  = fromJSON("basic", basicJSON)
	tiptapSchema = fromJSON("tiptap", tiptapJSON)
)

// fromJSON returns a function that compiles a JSON spec once, under a name.
func fromJSON(name, source string) func() *doc.Schema {
	return sync.OnceValue(func() *doc.Schema {
		parsed := mustCompile(doc.ParseSchema([]byte(source)))
		spec := doc.Spec{Name: name, TopNode: parsed.Top().Name()}
		for _, t := range parsed.Nodes() {
			spec.Nodes = append(spec.Nodes, *t.Spec())
		}
		for _, t := range parsed.Marks() {
			spec.Marks = append(spec.Marks, *t.Spec())
		}
		return mustCompile(doc.NewSchema(spec))
	})
}

func mustCompile(s *doc.Schema, err error) *doc.Schema {
	if err != nil {
		panic("schemas: " + err.Error())
	}
	return s
}
