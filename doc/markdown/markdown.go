// Package markdown reads and writes GitHub Flavored Markdown, and what each [Dialect]
// adds to it.
//
// [Open] reads a file into a document of the markdown schema, and [Source.Save]
// puts edits back by changing only their bytes. [Render] writes content of any
// schema afresh, and [ToHTML] converts Markdown that is bound for a sanitizer.
package markdown

// The files, by job:
//
//	dialects    dialects.go lists them; extension.go explains ext_*.go; spellings.go
//	reading     build.go makes a tree.go of blocks; inline.go reads their content
//	rereading   reparse.go reads only what has changed, as far as reach.go allows
//	saving      write.go copies and lays out a stretch.go of blocks; spell.go spells their content
//	checking    compare.go reads a save back; hazard.go and ban.go know the renderers
//	passages    passage.go, verbatim.go and scan.go take an agent's own Markdown

import (
	"errors"
	"fmt"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
)

// Parse returns the document that src spells. Any text is valid Markdown, so it
// fails only with a [*limit.Error].
func Parse(src string, lim limit.Limits) (*doc.Node, error) {
	if err := checkSize(len(src), lim); err != nil {
		return nil, err
	}
	t, err := parse(newFile(src), unknownDialect, lim)
	if err != nil {
		return nil, err
	}
	return t.root.node, nil
}

// A Source is a Markdown file as it was opened. It is immutable, and safe for
// concurrent use.
type Source struct {
	*tree
	utf16  encoder // nil for UTF-8
	limits limit.Limits
	blocks func() map[*doc.Node]*block
	habits func() habits
	live   func() []format.Markup

	offered []liveMatch // see [fileSource.Receiving]
}

// Open reads a file in UTF-8, or in UTF-16 with a byte order mark. A byte that
// is not UTF-8 reads as U+FFFD, and is saved as it was. Open does not keep data.
//
// It knows no dialect; see [Dialect.Open].
func Open(data []byte, lim limit.Limits) (*Source, error) { return unknownDialect.Open(data, lim) }

// Reopen is like [Dialect.Open] for another version of the file, in the same dialect and
// with the same limits. It is quicker if the two differ in one place.
func (s *Source) Reopen(data []byte) (*Source, error) { return open(data, s.limits, s.reparse) }

// open decodes a file, and has read parse it.
func open(data []byte, lim limit.Limits, read func(*file, limit.Limits) (*tree, error)) (*Source, error) {
	if err := checkSize(len(data), lim); err != nil {
		return nil, err
	}
	text, utf16, err := decode(data)
	if err != nil {
		return nil, err
	}
	t, err := read(newFile(text), lim)
	if err != nil {
		return nil, err
	}
	return newSource(t, utf16, lim), nil
}

func newSource(t *tree, utf16 encoder, lim limit.Limits) *Source {
	blocks := sync.OnceValue(func() map[*doc.Node]*block { return t.index(stretch{}) })
	s := &Source{tree: t, utf16: utf16, limits: lim, blocks: blocks, habits: sync.OnceValue(t.survey)}
	s.live = sync.OnceValue(func() []format.Markup { return s.scan(t) })
	return s
}

// Bytes returns the file, in a new slice.
func (s *Source) Bytes() []byte {
	if s.utf16 != nil {
		return s.utf16(s.original)
	}
	return []byte(s.original)
}

// size returns the length of [Source.Bytes].
func (s *Source) size() int {
	if s.utf16 != nil {
		return len(s.Bytes())
	}
	return len(s.original)
}

// Dialect returns the dialect that the file was opened in, or nil.
func (s *Source) Dialect() *Dialect {
	if s.dialect == unknownDialect {
		return nil
	}
	return s.dialect
}

// Doc returns the document that the file held.
func (s *Source) Doc() *doc.Node { return s.root.node }

// Save returns the file with the edits that led from [Source.Doc] to cur. Bytes
// outside the edits stay as they were; if some could not, respelled is true.
// steps are the maps of the steps from Doc to cur, or nil if those are not known.
//
// The result has been parsed again and found to mean cur. If there is no such
// result, the error matches [doc.ErrUnsavable].
func (s *Source) Save(cur *doc.Node, steps []mapping.Map) (saved *Source, respelled bool, err error) {
	if cur.Equal(s.Doc()) {
		return s, false, nil
	}
	return s.save(cur, draft{doc: cur, steps: steps})
}

// A draft is what the writer is given, in order that the file reads back as a document.
// It is that document itself, unless it has stand-ins for verbatim text.
type draft struct {
	doc      *doc.Node
	steps    []mapping.Map
	verbatim verbatim
	// mayRepeat says that it has passages, whose code may repeat the file's template tags.
	mayRepeat bool
}

func (s *Source) save(cur *doc.Node, d draft) (saved *Source, respelled bool, err error) {
	if cur == nil || cur.Type() != s.Doc().Type() || !cur.Valid() {
		return nil, false, fmt.Errorf("%w: it is not a valid document of the markdown schema", doc.ErrUnsavable)
	}
	t, respelled, err := s.rewrite(cur, d)
	if err == nil {
		err = checkEncoding(s.original, t.original)
	}
	if err == nil {
		saved = newSource(t, s.utf16, s.limits)
		err = checkSize(saved.size(), s.limits)
	}
	if err != nil {
		return nil, false, fmt.Errorf("%w: %w", doc.ErrUnsavable, err)
	}
	return saved, respelled, nil
}

// localRetries bounds how often rewrite widens around one fault at a time,
// since each try may cost a parse of the whole file.
const localRetries = 6

// rewrite writes d, and widens the change until the result reads back as cur.
func (s *Source) rewrite(cur *doc.Node, d draft) (_ *tree, respelled bool, err error) {
	m, cares := match(s, d.doc, d.steps), map[*doc.Node]care{}
	for try := 0; ; try++ {
		// Each changed block may be read several times over.
		b := newBudget("", s.limits)
		b.allowed += 4 * maxRounds * stepsPerByte * int64(len(s.text)+cur.Size())
		w := newWriter(s.tree, s.habits(), m, b)
		w.cares, w.verbatim = cares, d.verbatim
		w.redefine(cur)
		text, err := w.document(d.doc)
		if err != nil {
			return nil, false, err
		}
		again, err := s.reparse(newFile(text), s.limits)
		if err != nil {
			return nil, false, err
		}
		if sameDocument(cur, again.root.node) {
			allowed := s.receivedIn(cur)
			if d.mayRepeat {
				allowed = append(allowed, s.repeatedIn(again)...)
			}
			return again, w.respelled || try > 0, s.checkBans(again, allowed)
		}
		at, _ := sameBlocks(written(cur), written(again.root.node))
		blocks := written(d.doc)
		m.limitTo(s, stretch{})
		if len(blocks) == 0 {
			return nil, false, errors.New("the file would not be read as empty")
		}
		at = min(at, len(blocks)-1)
		near := blocks[max(at-1, 0):min(at+2, len(blocks))]
		next := cares[blocks[at]] + 1
		if next > afresh {
			return nil, false, fmt.Errorf("%s would be read differently as Markdown", describe(blocks[at]))
		}
		if try >= localRetries {
			near = blocks[max(at-1, 0):]
		}
		for _, n := range near {
			cares[n] = max(cares[n], next)
		}
	}
}

func checkSize(n int, lim limit.Limits) error {
	return limit.Check("document size", n, lim.OrDefault().DocumentBytes)
}
