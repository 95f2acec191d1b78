package editor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
)

// A source is a file's bytes, parsed. It can save any later version of its
// document by changing only the bytes of the edits.
type source interface {
	Doc() *doc.Node
	Bytes() []byte
	Means(*doc.Node) bool
	save(cur *doc.Node, hints []int) (saved source, respelled bool, err error)
}

type htmlSource struct{ *htmldoc.Source }

func (s htmlSource) save(cur *doc.Node, hints []int) (source, bool, error) {
	saved, respelled, err := s.Save(cur, hints)
	return htmlSource{saved}, respelled, err
}

type markdownSource struct{ *markdown.Source }

func (s markdownSource) save(cur *doc.Node, hints []int) (source, bool, error) {
	saved, respelled, err := s.Save(cur, hints)
	return markdownSource{saved}, respelled, err
}

func (f *file) parse(data []byte) (source, error) {
	if f.format == Markdown {
		s, err := markdown.Open(data, f.limits)
		return markdownSource{s}, err
	}
	s, err := htmldoc.Open(data, f.limits)
	return htmlSource{s}, err
}

// A base is a source, with what ties the editor's document to the source's own.
type base struct {
	source
	aliases aliases
	maps    []mapping.Map // back from the editor's document, the last first
	hints   []int         // where the source's document has been edited
}

// maxHints bounds the steps that hints are kept for. Each costs a pass over those before.
const maxHints = 512

// edited returns b with hints for the steps of t.
func (b *base) edited(t trace) *base {
	if len(b.maps)+len(t) > maxHints {
		return b
	}
	next := &base{b.source, b.aliases, slices.Clip(b.maps), slices.Clone(b.hints)}
	for _, e := range t {
		edges := []int{e.before.From}
		if e.after.From < e.after.To { // a replacement may turn out to add only at its end
			edges = append(edges, e.before.To)
		}
		for _, pos := range edges {
			for _, back := range slices.Backward(next.maps) {
				pos = back.Pos(pos, mapping.Before)
			}
			next.hints = append(next.hints, pos)
		}
		next.maps = append(next.maps, e.Invert())
	}
	slices.Sort(next.hints)
	return next
}

// stored is a document in its file's form. It is zero for an editor with no file.
type stored struct {
	doc  *doc.Node // the document, in the nodes that base knows
	data []byte
	// base is parsed from data, so that a write is judged on its own and leaves the
	// spelling of earlier ones alone. Only a client's change can leave it older.
	base *base
	// earlier is from before the aliases of base arose, so it can use the bytes of
	// an untold space once an edit gives that meaning.
	earlier   *base
	respelled bool // the change that led here rewrote more than it edited
}

func storedAs(src source, data []byte) stored {
	return stored{doc: src.Doc(), data: data, base: &base{source: src}}
}

// A version is what the history keeps of a file.
type version struct {
	data  []byte
	exact bool // the document was just what data tells
}

func (s stored) version() *version {
	if s.base == nil {
		return nil
	}
	return &version{s.data, s.doc == s.base.Doc()}
}

// store returns the result of tx in the file's form, or refuses tx if it has none.
// It may add steps to tx, so that the document agrees with the file.
func (s *state) store(tx *transaction) (stored, error) {
	switch {
	case s.file == nil:
		return stored{}, nil
	case tx.back != nil: // saving could spell it otherwise than it was
		src, err := s.file.parse(tx.back.data)
		if err != nil {
			return stored{}, err
		}
		// Inverse steps can put two marks of one type back in the other order.
		return draft{saved: src, data: tx.back.data}.finish(tx, nil, tx.back.exact)
	}
	d, err := s.stored.save(tx)
	if past, ok := errors.AsType[*limit.Error](err); ok {
		return stored{}, fmt.Errorf("%w: the file would be %w", ErrRejected, past)
	} else if err != nil {
		return stored{}, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	next, err := d.finish(tx, s.stored.base.aliases, false)
	if err == nil && tx.Doc().Equal(s.doc) { // it has come to nothing, and so changes no bytes
		next = s.stored
		next.respelled = false
	}
	return next, err
}

// A draft is one way to save the result of a transaction.
type draft struct {
	from      *base
	earlier   *base // to keep in place of from, or nil
	saved     source
	data      []byte
	respelled bool
}

// save returns the draft for the result of tx.
func (s stored) save(tx *transaction) (d draft, err error) {
	from, earlier := s.base.edited(tx.traced()), s.earlier
	if earlier != nil {
		earlier = earlier.edited(tx.traced())
	}
	// Where tx has edited a block that has an alias, what was untold in it must not
	// be written again, unless the edit has given it meaning.
	fixes := from.aliases.fixes(tx)
	if d, err = from.draft(withFixes(tx.Doc(), fixes)); len(fixes) == 0 || err == nil && d.saved.Means(tx.Doc()) {
		d.earlier = earlier
		return d, err
	}
	all := len(fixes)
	fixes = slices.DeleteFunc(fixes, func(f fix) bool { return f.abutted })
	enough := false
	if 0 < len(fixes) && len(fixes) < all { // with all or none, it would repeat another draft
		d, err = from.draft(withFixes(tx.Doc(), fixes))
		enough = err == nil && d.saved.Means(tx.Doc())
	}
	if !enough {
		d, err = from.draft(tx.Doc())
	}
	if earlier != nil {
		other, otherErr := earlier.draft(graft(earlier.aliases.substitute(tx.Doc()), earlier.Doc()))
		if otherErr == nil && (err != nil || other.leaner(d) && keptEnds(s.data, other.data) >= keptEnds(s.data, d.data)) {
			return other, nil
		}
	}
	return d, err
}

func (b *base) draft(want *doc.Node) (draft, error) {
	saved, respelled, err := b.save(b.aliases.substitute(want), b.hints)
	if err != nil {
		return draft{}, err
	}
	return draft{from: b, saved: saved, data: saved.Bytes(), respelled: respelled}, nil
}

// leaner reports whether d is other with at most some bytes left out.
func (d draft) leaner(other draft) bool {
	rest := other.data
	for _, c := range d.data {
		i := bytes.IndexByte(rest, c)
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return !d.respelled || other.respelled
}

// keptEnds returns how many bytes at the start and the end of old are so in data.
func keptEnds(old, data []byte) (n int) {
	most := min(len(old), len(data))
	for n < most && old[n] == data[n] {
		n++
	}
	for i := 1; n < most && old[len(old)-i] == data[len(data)-i]; i++ {
		n++
	}
	return n
}

// finish makes d the stored form of the result of tx. The document keeps what d's
// bytes do not tell if aliases can stand for that, and exact is not set.
func (d draft) finish(tx *transaction, known aliases, exact bool) (stored, error) {
	told, client := d.saved.Doc(), tx.origin.Client != "" // a client must get back just its own steps
	s := storedAs(d.saved, d.data)
	s.respelled = d.respelled
	if told.Equal(tx.Doc()) {
		return s, nil
	}
	// If only attributes differ, such as whether a paragraph asks for tags, nothing is worth keeping.
	if client || !exact && !sameShape(told, tx.Doc()) {
		if tied, b := tie(tx.Doc(), d.saved, known); b != nil {
			if client || !b.aliases.adoptMarks(tx.Transform, tied) {
				s.doc, s.base, s.earlier = tied, b, cmp.Or(d.earlier, d.from)
			} else if !told.Equal(tx.Doc()) {
				s.doc, s.base = tie(tx.Doc(), d.saved, known)
			}
			return s, nil
		}
	}
	if client {
		s.doc, s.base = tx.Doc(), d.from
		return s, nil
	}
	return s, patch(tx.Transform, told)
}

// sameShape reports whether a and b differ at most in attributes of their nodes,
// so that a position means the same in both.
func sameShape(a, b *doc.Node) bool {
	if a.Type() != b.Type() || a.Text() != b.Text() || !a.Marks().Equal(b.Marks()) || a.Content().Len() != b.Content().Len() {
		return false
	}
	for i, child := range a.Content().All() {
		if !sameShape(child, b.Content().At(i)) {
			return false
		}
	}
	return true
}
