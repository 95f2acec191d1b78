package editor

import (
	"iter"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/mapping"
)

// A Cursor says where a listing goes on. It follows later changes, as long as
// they are among the last two thousand or so.
type Cursor struct {
	Pos, Revision int
}

// A Page says which part of a listing is wanted. The zero Page is the first.
type Page struct {
	Cursor *Cursor
	// Max is the most entries on the page. It is never more than the editor keeps
	// handles for, which is also what zero means.
	Max int
	// Fits, if set, is given each entry's text in turn, and ends the page by
	// returning false. The first entry is always taken.
	Fits func(text string) bool
}

// start returns the position from which p lists.
func (s *state) start(p Page) (int, error) {
	if s.view != nil {
		return 0, ErrSourceView
	}
	if p.Cursor == nil {
		return 0, nil
	}
	since, ok := s.journal.last(s.revision - p.Cursor.Revision)
	if !ok {
		return 0, ops.Errorf(ErrStaleRevision, "the cursor is from another version of the document")
	}
	pos := p.Cursor.Pos
	for _, change := range since {
		for _, e := range change.trace {
			pos = e.Pos(pos, mapping.After)
		}
	}
	return pos, nil
}

// full reports whether an entry with text must wait for the next page, when the
// page has n entries.
func (s *state) full(p Page, n int, text string) bool {
	fits := p.Fits == nil || p.Fits(text)
	return n > 0 && (!fits || n == p.Max || n == s.handles.size)
}

// A Match is an occurrence of searched text.
type Match struct {
	Handle  Handle
	Text    string // as the document spells it
	Context string // the text with up to 40 UTF-16 units on each side
	Line    int    // of the file, from 1, on which it starts; 0 if there is no file
	// Field names the field or address that it is in, such as "title" or "href", or is "".
	// Such a match has no handle.
	Field string
	In    In
}

// Found is one page of a search.
type Found struct {
	Matches   []Match // the literal ones
	Similar   []Match // the others, if the query asks for them
	Next      *Cursor // nil on the last page
	Revision  int
	Elsewhere Elsewhere // on the first page of [Editor.SearchIn]
}

// Find returns the first literal matches of text, as many as the editor keeps
// handles for, or none in source view. [Editor.Search] can do more.
func (e *Editor) Find(text string) []Match {
	found, _ := e.Search(doc.Query{Text: text}, Page{})
	return found.Matches
}

// Search returns a page of the matches of q, in document order. Literal and
// similar matches each have the page's Max to themselves.
func (e *Editor) Search(q doc.Query, p Page) (Found, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.search(q, InText, p)
}

func (e *Editor) search(q doc.Query, in In, p Page) (Found, error) {
	from, err := e.start(p)
	if err != nil {
		return Found{}, err
	}
	found := Found{Revision: e.revision}
	lines := sync.OnceValue(e.file.Lines)
	for hit := range e.occurrences(q, in, from) {
		list, kind := &found.Matches, foundHandle
		if hit.Similar {
			list, kind = &found.Similar, extraHandle
		}
		if e.full(p, max(len(*list), min(len(found.Matches)+len(found.Similar), 1)), hit.Context(ops.ContextUnits)) {
			found.Next = &Cursor{hit.From, e.revision}
			break
		}
		match := matchOf(hit, lines())
		if hit.Field == nil {
			match.Handle = e.issue(kind, mapping.Range{From: hit.From, To: hit.To})
		}
		*list = append(*list, match)
	}
	return found, nil
}

// A Block is an entry of an outline.
type Block struct {
	Handle Handle
	Type   string
	Level  int    // of a heading, else 0
	Text   string // its first 80 UTF-16 units, with whitespace collapsed
}

// An Outline is one page of a document's blocks.
type Outline struct {
	Blocks   []Block
	Next     *Cursor // nil on the last page
	Revision int
}

// An OutlineQuery narrows an outline. The zero value lists the top-level blocks.
type OutlineQuery struct {
	HeadingsOnly bool // at any depth
	// Inside, widened to Scope, lists the blocks that it spans or, if it is one
	// container, that container's children.
	Inside Handle
	Scope  Scope
}

// Outline returns a page of blocks. It looks through wrappers, and leaves out
// empty textblocks.
func (e *Editor) Outline(q OutlineQuery, p Page) (Outline, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r, err := e.locate(q.Inside, q.Scope)
	if err != nil {
		return Outline{}, err
	}
	from, err := e.start(p)
	if err != nil {
		return Outline{}, err
	}
	parent, start := e.doc, 0
	if q.Inside != "" {
		if r, err = ops.Widen(e.doc, r, ScopeBlock); err != nil {
			return Outline{}, err
		}
		if parent, start, err = containerOf(e.doc, r); err != nil {
			return Outline{}, err
		}
	}
	list := (*doc.Node).Outline
	if q.HeadingsOnly {
		list = (*doc.Node).Headings
	}
	return e.page(list(parent, max(from, r.From)-start), start, r.To, p), nil
}

// containerOf returns the node whose children r lists, and where its content starts.
// That is the one container that r spans, or else the parent of r.
func containerOf(d *doc.Node, r mapping.Range) (_ *doc.Node, start int, _ error) {
	from, err := d.Resolve(r.From)
	if err != nil {
		return nil, 0, err
	}
	only := from.NodeAfter()
	if only == nil || only.Size() != r.To-r.From || only.Type().IsLeaf() || only.Type().InlineContent() {
		return from.Parent(), from.Start(from.Depth()), nil
	}
	return only, r.From + 1, nil
}

// page takes a page of blocks, whose positions count from start, up to end.
func (e *Editor) page(blocks iter.Seq2[int, *doc.Node], start, end int, p Page) Outline {
	out := Outline{Revision: e.revision}
	for offset, n := range blocks {
		pos := start + offset
		if pos >= end {
			break
		}
		b := Block{Type: n.Type().Name(), Text: doc.NewFragment(n).Summary(80)}
		if e.full(p, len(out.Blocks), b.Text) {
			out.Next = &Cursor{pos, e.revision}
			break
		}
		if n.Role() == doc.Heading {
			b.Level = n.Attrs().Int("level")
		}
		b.Handle = e.issue(foundHandle, mapping.Range{From: pos, To: pos + n.Size()})
		out.Blocks = append(out.Blocks, b)
	}
	return out
}

// locate returns what h names at scope. With no handle, that is the whole document.
func (s *state) locate(h Handle, scope Scope) (mapping.Range, error) {
	whole := mapping.Range{To: s.doc.Content().Size()}
	if h == "" && scope == "" {
		return whole, nil
	}
	if err := (Target{Handle: h, Scope: scope}).Check(); err != nil || h == "" {
		return whole, err
	}
	r, err := s.handleView().Range(h)
	if err != nil || scope == ScopeDocument {
		return whole, err
	}
	return ops.Widen(s.doc, r, scope)
}
