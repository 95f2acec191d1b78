// Package formats lists the file formats that stet knows.
package formats

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
)

// All returns every format.
func All() []format.Format {
	return []format.Format{
		htmldoc.Format(),
		markdown.Format(),
	}
}

// Names returns the name of each format, and then more.
func Names(more ...string) []string {
	var names []string
	for _, f := range All() {
		names = append(names, f.Name())
	}
	return append(names, more...)
}

// Default returns the format that can read and write documents of any schema.
func Default() format.Format { return htmldoc.Format() }

// Named returns the format that users call name, or nil.
func Named(name string) format.Format {
	return find(func(f format.Format) bool { return f.Name() == name })
}

// OfFile returns the format of a file by the extension of its name, or nil.
func OfFile(name string) format.Format {
	extension := strings.ToLower(filepath.Ext(name))
	return find(func(f format.Format) bool { return slices.Contains(f.Extensions(), extension) })
}

// OfSchema returns the format whose files are read into s. Any other schema has
// the default.
func OfSchema(s *doc.Schema) format.Format {
	if f := find(func(f format.Format) bool { return f.Schema() == s }); f != nil {
		return f
	}
	return Default()
}

func find(match func(format.Format) bool) format.Format {
	for _, f := range All() {
		if match(f) {
			return f
		}
	}
	return nil
}
