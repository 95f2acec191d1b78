package editor

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// A step in a text node costs as much as the node is long, so an op on thousands
// of places in one would be quadratic. Such a crowd is edited in short pieces of
// the text, and the results go in by one step.
const (
	longText  = 4 << 10 // positions
	minCrowd  = 32      // places
	pieceSize = 16      // places
)

// crowd returns the last of places, if they are many and in one long text node of d.
func crowd(d *doc.Node, places []place) []place {
	if len(places) < minCrowd {
		return nil
	}
	last := places[len(places)-1]
	text := d.NodeAt(last.From)
	if text == nil || !text.IsText() || text.Size() < longText || d.NodeAt(last.To-1) != text || inAddress(d, last.Range) || idMarks(d, last.Range).Len() > 0 {
		return nil
	}
	p, err := d.Resolve(last.From)
	if err != nil {
		return nil
	}
	first, _ := slices.BinarySearchFunc(places, last.From-p.TextOffset(), func(p place, start int) int { return p.From - start })
	if len(places)-first < minCrowd {
		return nil
	}
	return places[first:]
}

// maxCrowdWork bounds, for a crowd that must be edited one place at a time, its
// places times the size of its text.
const maxCrowdWork = 1 << 29

func checkCrowd(d *doc.Node, places []place) error {
	if len(places) == 0 {
		return nil
	}
	return limit.Check("places in one text", len(places), max(maxCrowdWork/d.NodeAt(places[0].From).Size(), minCrowd))
}

// atCrowd runs the current op at places, which are a crowd. It reports false, with
// nothing changed, unless that works at each and changes only the text.
func (w *writer) atCrowd(places []place) bool {
	whole := mapping.Range{From: places[0].From, To: places[len(places)-1].To}
	s, err := resolve(w.tx.Doc(), whole)
	if err != nil {
		return false
	}
	rest, from := s.from.NodeAfter(), whole.From
	var nodes []*doc.Node
	var spans []mapping.Span
	for piece := range slices.Chunk(places, pieceSize) {
		size := piece[len(piece)-1].To - from
		content, moved, ok := w.atPiece(s.from, rest.Cut(0, size), from, piece)
		if !ok {
			return false
		}
		nodes, spans = append(nodes, content.Nodes()...), append(spans, moved...)
		rest, from = rest.Cut(size, rest.Size()), from+size
	}
	content := doc.NewFragment(nodes...)
	if w.putFlat(s, content) != nil {
		return false
	}
	w.tx.refine(mapping.NewMap(spans...))
	if w.op.Kind == Replace || w.op.Kind == Insert {
		w.wrote(spans[0].Start, spans[0].NewSize)
	}
	return true
}

// refine gives the last step a map that tells what it really changed, so that the
// handles between those places live on.
func (tx *transaction) refine(m mapping.Map) {
	e := &tx.traced()[len(tx.Steps())-1]
	e.Map, e.crowd = m, true
}

// atPiece returns what the current op makes of text, which starts at start and holds
// places, and the spans that it replaces. It works in a document that has only text
// and the ancestors of in.
func (w *writer) atPiece(in *doc.Pos, text *doc.Node, start int, places []place) (_ doc.Fragment, spans []mapping.Span, ok bool) {
	guard, depth := w.schema.Text("x", text.Marks()), in.Depth() // so that no place is a whole block
	d := in.Parent().WithContent(doc.NewFragment(guard, text, guard))
	for i := depth - 1; i >= 0; i-- {
		d = in.Node(i).WithContent(doc.NewFragment(d))
	}
	own, shift := *w, start-depth-1
	own.tx, own.ids = &transaction{Transform: transform.New(d)}, nil
	for _, p := range slices.Backward(places) {
		if own.at(mapping.Range{From: p.From - shift, To: p.To - shift}) != nil || own.ids != nil {
			return doc.Fragment{}, nil, false
		}
	}
	after, err := own.tx.Doc().Resolve(depth)
	if err != nil || own.tx.Doc().Content().Size() != after.Parent().Content().Size()+2*depth || w.op.Kind == Command && changesBlocks(own.tx.Steps()) {
		return doc.Fragment{}, nil, false
	}
	for _, e := range slices.Backward(own.tx.traced()) {
		for _, span := range e.Spans() {
			span.Start += shift
			spans = append(spans, span)
		}
	}
	w.content, w.result.Removed = own.content, own.result.Removed
	content := after.Parent().Content()
	return content.Cut(1, content.Size()-1), spans, true
}
