package htmldoc

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc/internal/page"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
)

// A Source is an HTML file and the document that was read from it. It never
// changes, and is safe for concurrent use.
type Source struct {
	file *page.Source
}

// Open reads a whole page, a fragment or a template into the [schemas.Page]
// schema. The file may be in UTF-8, in UTF-16 with a byte order mark, or in a
// legacy encoding that it declares. Open does not keep data.
func Open(data []byte, lim limit.Limits) (*Source, error) {
	file, err := page.Open(schemas.Page(), data, lim)
	if err != nil {
		return nil, err
	}
	return &Source{file}, nil
}

// Decode returns the text of an HTML file, in the encoding that [Open] would
// read it in, less its byte order mark. It is for passing a file to [Parse].
func Decode(data []byte) (string, error) { return page.Decode(data) }

// Doc returns the document as it was read.
func (s *Source) Doc() *doc.Node { return s.file.Doc() }

// Bytes returns the file, in a new slice.
func (s *Source) Bytes() []byte { return s.file.Bytes() }

// Save returns the file with the edits that lead from [Source.Doc] to cur. The
// bytes outside the edits stay as they are, so an equal document gives the
// identical file. steps are the maps of the steps from Doc to cur, or nil if
// those are not known; they settle which of two equal words or blocks was changed.
//
// Save reads its result again to check it. respelled reports that more than the
// edits had to change for it to read as cur. If no spelling does, the error
// matches [doc.ErrUnsavable].
func (s *Source) Save(cur *doc.Node, steps []mapping.Map) (saved *Source, respelled bool, err error) {
	file, respelled, err := s.file.Save(cur, steps)
	if err != nil {
		return nil, false, err
	}
	return &Source{file}, respelled, nil
}
