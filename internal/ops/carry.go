package ops

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/mapping"
)

// A Carrier makes one half of a move from one document to another. As in any move, the
// content goes exactly as it is, with the owner's markup.
type Carrier struct {
	w *writer
}

// Carrier returns the carrier for the move op, which adds its steps to tx. source is the
// document's file.
func (e *Engine) Carrier(tx *trace.Transform, op Op, handles Handles, source format.Source) (*Carrier, error) {
	file, _ := source.(format.Native)
	w := &writer{Engine: e, tx: tx, handles: handles, source: source, file: file, current: current{op: &op}}
	return &Carrier{w}, op.check()
}

// Doc returns the document as it is so far.
func (c *Carrier) Doc() *doc.Node { return c.w.tx.Doc() }

// A Load is content on its way between documents.
type Load struct {
	Content doc.Fragment
	From    mapping.Range // where it was
	place   span
}

// Take removes the op's target.
func (c *Carrier) Take() (Load, error) {
	w := c.w
	places, err := w.places(w.op.Target)
	if err != nil {
		return Load{}, err
	}
	s, err := resolve(c.Doc(), places[0].Range)
	if err != nil {
		return Load{}, err
	}
	if s, err = w.movable(s); err != nil {
		return Load{}, err
	}
	return Load{s.content(), s.extent(), s}, w.vacate(s)
}

// Put adds what another carrier has taken at the op's destination, and returns where it is.
func (c *Carrier) Put(load Load) (mapping.Range, error) {
	w := c.w
	at, err := w.destination(load.place)
	if err != nil {
		return mapping.Range{}, err
	}
	if locked(c.Doc(), at.extent()) {
		return mapping.Range{}, ErrLocked
	}
	f, err := w.arrive(load.place, at)
	return mapping.Range{From: at.from.Pos(), To: at.from.Pos() + f.Size()}, err
}

// Splice puts blocks in place of those at the top level from one index to another.
func (c *Carrier) Splice(i, j int, blocks ...*doc.Node) error {
	top := c.Doc().Content()
	s, err := resolve(c.Doc(), mapping.Range{From: top.Offset(i), To: top.Offset(j)})
	if err != nil || i == j && len(blocks) == 0 {
		return err
	}
	return c.w.putFlat(s, doc.NewFragment(blocks...))
}
