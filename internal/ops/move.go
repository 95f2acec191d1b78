package ops

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// move inserts the content of s at its destination, and then deletes it here.
func (w *writer) move(s span) error {
	s, err := w.movable(s)
	if err != nil {
		return err
	}
	at, err := w.destination(s)
	if err != nil {
		return err
	}
	if s, at, err = w.amongTasks(s, at); err != nil {
		return err
	}
	from, pos := s.extent(), at.from.Pos()
	switch {
	case from.From < pos && pos < from.To:
		return Errorf(ErrPosition, "the destination is inside what is to move")
	case from.From == pos || from.To == pos:
		return nil
	}
	step := len(w.tx.Steps())
	f, err := w.arrive(s, at)
	if err != nil {
		return err
	}
	w.wrote(pos, f.Size())
	if f.Size() == s.content().Size() { // handles go along
		w.tx.Trace()[step].Moved = from
	}
	if pos < from.From {
		from = mapping.Range{From: from.From + f.Size(), To: from.To + f.Size()}
	}
	if s, err = resolve(w.tx.Doc(), from); err != nil {
		return err
	}
	return w.vacate(s)
}

// movable returns all that moves with s.
func (w *writer) movable(s span) (_ span, err error) {
	if !s.flat() {
		return s, Errorf(ErrPosition, "the target spans parts of several blocks")
	}
	if !s.inline() {
		s, err = w.withAttachments(s)
	}
	if err == nil && locked(w.tx.Doc(), s.extent()) {
		err = ErrLocked
	}
	return s, err
}

// amongTasks widens a move of all that a Confluence task shows, to the start or end of
// another. The task then goes beside that one, with its id and status.
func (w *writer) amongTasks(s, at span) (span, span, error) {
	if s.inline() || !inTaskBody(s) || !alone(s) || !inTaskBody(at) {
		return s, at, nil
	}
	depth := at.from.Depth()
	edge := at.from.Start(depth)
	if w.op.Position == After {
		edge = at.from.End(depth)
	}
	if at.from.Pos() != edge {
		return s, at, nil
	}
	task, err := resolve(w.tx.Doc(), ancestor(s.from, s.from.Depth()-1))
	if err != nil {
		return s, at, err
	}
	other, err := resolve(w.tx.Doc(), ancestor(at.from, depth-1))
	if err != nil {
		return s, at, err
	}
	at, err = w.edge(other, "")
	return task, at, err
}

// inTaskBody reports whether the parent of s is the body of a Confluence task.
func inTaskBody(s span) bool {
	depth := s.from.Depth()
	tag := func(depth int) string { return s.from.Node(depth).Attrs().String("tag") }
	return depth >= 2 && tag(depth) == "ac:task-body" && tag(depth-1) == "ac:task"
}

// arrive inserts the content of s at a destination, and returns it as it was fitted there.
func (w *writer) arrive(s, at span) (f doc.Fragment, err error) {
	f = s.content()
	if paragraph := w.Schema.NodeFor(doc.Paragraph); s.inline() && !at.inline() && paragraph != nil {
		n, err := paragraph.New(doc.Attrs{}, f, doc.MarkSet{})
		if err != nil {
			return f, err
		}
		f = doc.NewFragment(n)
	}
	if !at.inline() {
		if f, err = w.adapt(at, f); err != nil {
			return f, err
		}
	}
	return f, w.putFlat(span{at.from, at.from}, f)
}

// vacate deletes s, with all that is hidden in it.
func (w *writer) vacate(s span) error {
	if s.inline() {
		return w.deleteText(s, false)
	}
	return w.deleteBlocks(s, false)
}

// destination returns where the current op moves s to. Blocks go beside the
// block, item or row around a destination that is text.
func (w *writer) destination(s span) (span, error) {
	places, err := w.places(w.op.To)
	if err != nil {
		return span{}, err
	}
	d := w.tx.Doc()
	to, err := resolve(d, places[0].Range)
	if err == nil && to.inline() && !s.inline() {
		scope := ScopeBlock
		switch s.from.Parent().Role() {
		case doc.BulletList, doc.OrderedList:
			scope = ScopeItem
		case doc.Table:
			scope = ScopeRow
		}
		var r mapping.Range
		if r, err = Widen(d, to.extent(), scope); err == nil {
			to, err = resolve(d, r)
		}
	}
	if err != nil {
		return span{}, err
	}
	return w.edge(to, "")
}
