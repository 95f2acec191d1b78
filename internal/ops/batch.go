package ops

// A step in a text node costs as much as the node is long, so an op on thousands of
// places in one would be quadratic. Such places are a batch.
//
// The text is cut into pieces of a few places each. The op runs on each piece in a
// document of its own, and the results go into the real one by a single step:
//
//	text      Acme a Acme b | Acme c Acme
//	pieces    Zed a Zed b   | Zed c Zed
//
// That step replaces all from the first place to the last, so it is given a finer map
// that tells each place. Handles on "a" and "b" live on.

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
)

const (
	longText  = 4 << 10 // positions
	minBatch  = 32      // places
	pieceSize = 16      // places
)

// lastBatch returns the last of places, if they are many and in one long text node of d.
func lastBatch(d *doc.Node, places []place) []place {
	if len(places) < minBatch {
		return nil
	}
	last := places[len(places)-1]
	text := d.NodeAt(last.From)
	if text == nil || !text.IsText() || text.Size() < longText {
		return nil
	}
	if d.NodeAt(last.To-1) != text || inAddress(text, last.Range) || idMarks(d, last.Range).Len() > 0 {
		return nil
	}
	p, err := d.Resolve(last.From)
	if err != nil {
		return nil
	}
	first, _ := slices.BinarySearchFunc(places, last.From-p.TextOffset(), func(p place, start int) int { return p.From - start })
	if len(places)-first < minBatch {
		return nil
	}
	return places[first:]
}

// maxUnbatchedWork bounds, for a batch that must be edited one place at a time after
// all, its places times the size of its text.
const maxUnbatchedWork = 1 << 29

func checkUnbatched(d *doc.Node, batch []place) error {
	if len(batch) == 0 {
		return nil
	}
	return limit.Check("places in one text", len(batch), max(maxUnbatchedWork/d.NodeAt(batch[0].From).Size(), minBatch))
}

// atBatch runs the current op at the places of a batch. It reports false, with nothing
// changed, unless that works at each and changes only the text.
func (w *writer) atBatch(batch []place) bool {
	whole := mapping.Range{From: batch[0].From, To: batch[len(batch)-1].To}
	s, err := resolve(w.tx.Doc(), whole)
	if err != nil {
		return false
	}
	rest, from := s.from.NodeAfter(), whole.From
	var nodes []*doc.Node
	var spans []mapping.Span
	for piece := range slices.Chunk(batch, pieceSize) {
		size := piece[len(piece)-1].To - from
		content, replaced, ok := w.atPiece(s.from, rest.Cut(0, size), from, piece)
		if !ok {
			return false
		}
		nodes = append(nodes, content.Nodes()...)
		spans = append(spans, replaced...)
		rest, from = rest.Cut(size, rest.Size()), from+size
	}
	if w.putFlat(s, doc.NewFragment(nodes...)) != nil {
		return false
	}
	w.tx.Refine(mapping.NewMap(spans...))
	if w.op.Kind == Replace || w.op.Kind == Insert {
		w.wrote(spans[0].Start, spans[0].NewSize)
	}
	return true
}

// atPiece returns what the current op makes of text, which starts at start and holds
// places, and the spans that it replaces. It works in a document that has only text
// and the ancestors of in.
func (w *writer) atPiece(in *doc.Pos, text *doc.Node, start int, places []place) (_ doc.Fragment, spans []mapping.Span, ok bool) {
	padding := w.Schema.Text("x", text.Marks()) // so that no place is a whole block
	depth := in.Depth()
	d := in.Parent().WithContent(doc.NewFragment(padding, text, padding))
	for i := depth - 1; i >= 0; i-- {
		d = in.Node(i).WithContent(doc.NewFragment(d))
	}
	shift := start - depth - padding.Size()
	own := *w
	own.tx, own.ids = trace.New(d), nil
	for _, p := range slices.Backward(places) {
		err := own.expand(p)
		if err == nil {
			err = own.at(mapping.Range{From: p.From - shift, To: p.To - shift})
		}
		if err != nil || own.ids != nil { // whether an id is free depends on the whole document
			return doc.Fragment{}, nil, false
		}
	}
	after, err := own.tx.Doc().Resolve(depth)
	if err != nil {
		return doc.Fragment{}, nil, false
	}
	content := after.Parent().Content()
	split := own.tx.Doc().Content().Size() != content.Size()+2*depth
	if split || w.op.Kind == Command && changesBlocks(own.tx.Steps()) {
		return doc.Fragment{}, nil, false
	}
	for _, e := range slices.Backward(own.tx.Trace()) {
		for _, span := range e.Spans() {
			span.Start += shift
			spans = append(spans, span)
		}
	}
	w.outcome.Removed, w.expanded = own.outcome.Removed, own.expanded
	return content.Cut(padding.Size(), content.Size()-padding.Size()), spans, true
}
