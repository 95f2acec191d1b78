package ops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// misfit says that f has no place in parent.
func misfit(parent *doc.Node, f doc.Fragment) error {
	if f.Len() == 0 {
		return Errorf(ErrPosition, "%s holds %q, and cannot do without the target", parent.Type().Name(), parent.Type().Spec().Content)
	}
	what := f.First().Type().Name()
	for _, n := range f.All() {
		if !parent.Type().AllowsMarks(n.Marks()) {
			what = "formatted text"
		} else if parent.Type().InlineContent() && !n.IsText() {
			what = n.Type().Name()
		}
	}
	return Errorf(ErrPosition, "%s holds %q, which leaves no clean place for %s here", parent.Type().Name(), parent.Type().Spec().Content, what)
}

// put makes the step that writes slice over r, unless that touches locked
// content. A slice that does not fit fails first, with the error of bad.
func (w *writer) put(r mapping.Range, slice doc.Slice, bad func() error) error {
	step, d := transform.ReplaceStep{From: r.From, To: r.To, Slice: slice}, w.tx.Doc()
	if locked(d, r) {
		if _, err := step.Apply(d); err != nil {
			return bad()
		}
		return ErrLocked
	}
	if w.tx.Step(step) != nil {
		return bad()
	}
	return nil
}

// putFlat is put for whole nodes, over a flat span.
func (w *writer) putFlat(s span, f doc.Fragment) error {
	err := w.put(s.extent(), doc.Slice{Content: f}, func() error { return misfit(s.from.Parent(), f) })
	if err == nil && s.from.Parent().Role() == doc.Table {
		err = w.keepSections(s, f.Len())
	}
	return err
}

func isInline(f doc.Fragment) bool { return f.First().Type().IsInline() }

// intoBlock returns the text of the one textblock that scope block has given as
// s, if the content is bare text, which then keeps the block's type and attributes.
// So does a paragraph where none can stand, as in place of a summary, and a line of
// Markdown in place of an editor's heading. Any other span is returned as it is.
func (w *writer) intoBlock(s span) span {
	if w.op.Target.Scope != ScopeBlock {
		return s
	}
	r, block := s.extent(), s.from.NodeAfter()
	if block == nil || !block.Type().IsTextblock() || block.Size() != r.To-r.From {
		return s
	}
	i, j := s.indexes()
	paragraph := w.Schema.NodeFor(doc.Paragraph)
	needsItsType := block.Role() == "" && paragraph != nil && !s.from.Parent().CanReplaceWith(i, j, paragraph)
	_, isMarkdown := w.op.Content.Markdown()
	isEditors := !w.Schema.OwnHTML() && !w.Traits.ReadAsSource // in a file, Markdown says what the block is
	staysHeading := block.Role() == doc.Heading && isMarkdown && isEditors
	if w.writesBlocks(block) && !needsItsType && !staysHeading {
		return s
	}
	if inner, err := resolve(w.tx.Doc(), mapping.Range{From: r.From + 1, To: r.To - 1}); err == nil {
		return inner
	}
	return s
}

// replaceAt puts the content in place of s. Preserved markup in s stops that, unless the
// content repeats it or only rewords the text around it.
func (w *writer) replaceAt(s span) error {
	inTheWay := checkKept(w.tx.Doc(), s.extent(), w.op.stoppedBy(s)...)
	if !s.flat() && !s.inline() {
		return cmp.Or(inTheWay, errApart)
	}
	if done, err := w.rewordRendering(s); done {
		return err
	}
	if inTheWay != nil {
		inTheWay = w.checkRepeated(s, inTheWay)
		if inTheWay == nil {
			return w.replace(s)
		}
	}
	if done, err := w.reword(s); done {
		return err
	}
	if inTheWay != nil {
		return inTheWay
	}
	return w.replace(s)
}

// writesBlocks reports whether the current op's content is more than the text of block.
func (w *writer) writesBlocks(block *doc.Node) bool {
	if w.op.Plain != "" {
		return !block.Type().KeepsWhitespace() && blankLines.MatchString(strings.Trim(w.op.Plain, "\n"))
	}
	return hasBlockTag(w.op.Content.HTML())
}

func (w *writer) replace(s span) error {
	s = w.intoBlock(s)
	f, err := w.parsed(s.from)
	if err != nil {
		return err
	}
	old, err := w.tx.Doc().Slice(s.from.Pos(), s.to.Pos())
	if err != nil {
		return err
	}
	f = w.uniqueIDs(w.withRepeats(old.Content, f), old.Content)
	if f.Len() == 0 {
		return Errorf(ErrRejected, "the document already has its id")
	}
	switch {
	case !s.inline():
		return w.replaceBlocks(s, f)
	case isInline(f):
		return w.replaceInline(s, old.Content, f)
	case !s.flat():
		return Errorf(ErrPosition, "the target spans several blocks, so only text can replace it")
	}
	return w.splitAround(s, f)
}

// replaceInline writes inline content f over old, the content of s.
func (w *writer) replaceInline(s span, old, f doc.Fragment) error {
	parent := s.from.Parent().Type()
	if s.flat() {
		f = w.keepUnsaid(old, f, parent)
	}
	f = mapNodes(inherit(f, w.inherited(old)), func(n *doc.Node) *doc.Node {
		for m := range n.Marks().All() {
			if !parent.AllowsMark(m.Type()) {
				w.noteRemoved(m.Type().Name())
			}
		}
		if n.Role() == doc.HardBreak && parent.KeepsWhitespace() {
			return w.Schema.Text("\n", parent.AllowedMarks(n.Marks()))
		}
		return n.WithMarks(parent.AllowedMarks(n.Marks()))
	})
	if err := w.putFlat(s, f.Append(hiddenIn(w.unrepeated(old, f), true))); err != nil {
		return err
	}
	w.wrote(s.from.Pos(), f.Size())
	return nil
}

// splitAround writes blocks over text. What is left of the textblock on either
// side stays, and a side with nothing left goes.
func (w *writer) splitAround(s span, blocks doc.Fragment) error {
	depth, block := s.from.Depth(), s.from.Parent()
	if depth == 0 {
		return misfit(block, blocks)
	}
	text := block.Content()
	head := !text.Cut(0, s.from.ParentOffset()).Invisible()
	tail := !text.Cut(s.to.ParentOffset(), text.Size()).Invisible()
	outer := s.from.Node(depth - 1)
	if !head && !tail {
		if blocks.First().Role() == doc.ListItem && outer.Role() == doc.ListItem && outer.Content().Len() == 1 {
			depth--
		}
		whole, err := resolve(w.tx.Doc(), ancestor(s.from, depth))
		if err != nil {
			return err
		}
		return w.replaceBlocks(whole, blocks)
	}
	if head && tail && block.Type().Spec().Isolating {
		return misfit(block, blocks)
	}
	r, from, to := ancestor(s.from, depth), 0, text.Size()
	var opener, closer *doc.Node
	if head {
		r.From, from, opener = s.from.Pos(), s.from.ParentOffset(), block.WithContent(doc.Fragment{})
	}
	if tail {
		r.To, to, closer = s.to.Pos(), s.to.ParentOffset(), block.WithContent(doc.Fragment{})
	}
	if head && tail { // only the first part keeps the id
		var err error
		if closer, err = closer.WithAttrs(withoutID(block.Attrs(), block.Type().Spec().Carried)); err != nil {
			return misfit(block, blocks)
		}
	}
	blocks, err := w.fitTables(blocks)
	if err != nil {
		return err
	}
	leaves, slice, start := hiddenIn(text.Cut(from, to), true), doc.Slice{}, r.From
	if head {
		opener, slice.OpenStart, start = opener.WithContent(leaves), 1, start+leaves.Size()+1
	} else {
		closer = closer.WithContent(leaves)
	}
	if tail {
		slice.OpenEnd = 1
	}
	slice.Content = doc.NewFragment(opener).Append(blocks).Append(doc.NewFragment(closer))
	if err := w.put(r, slice, func() error { return misfit(outer, blocks) }); err != nil {
		return err
	}
	w.wrote(start, blocks.Size())
	return nil
}

// replaceBlocks writes f over a flat span of blocks, and carries their hidden leaves across.
func (w *writer) replaceBlocks(s span, f doc.Fragment) error {
	s, err := w.intoCell(s, f)
	if err != nil {
		return err
	}
	if f, err = w.adapt(s, f); err != nil {
		return err
	}
	if s, err = w.withAttachments(w.outward(s, f)); err != nil {
		return err
	}
	if s, err = w.overRepeats(s, f); err != nil {
		return err
	}
	old := w.unrepeated(s.content(), f)
	if f, err = w.fitTables(w.keepAttrs(old, f)); err != nil {
		return err
	}
	if leaves := hiddenIn(old, true); leaves.Len() > 0 {
		var ok bool
		if f, ok = prepend(leaves, f); !ok {
			return Errorf(ErrPreserved, "the target holds a comment or anchor, and the content has no text to carry it")
		}
	}
	f, written := reattach(old, f)
	if err := w.putFlat(s, f.Append(w.survivors(withoutAttachments(old)))); err != nil {
		return err
	}
	w.wrote(s.from.Pos()+written.From, written.To-written.From)
	return nil
}

// outward returns s if f fits there. Otherwise, if s is all there is in an item,
// list or the like, it returns the nearest such container whose place f can take.
func (w *writer) outward(s span, f doc.Fragment) span {
	for outer := s; ; {
		parent := outer.from.Parent()
		i, j := outer.indexes()
		if parent.CanReplace(i, j, f) {
			return outer
		}
		if outer.from.Depth() == 0 || j-i < parent.Content().Len() || !husk(parent) || parent.Type().Spec().Isolating {
			return s
		}
		var err error
		if outer, err = resolve(w.tx.Doc(), ancestor(outer.from, outer.from.Depth())); err != nil {
			return s
		}
	}
}

// asItems returns f as items of list. In a list of tasks, a plain item is one that is not done.
func (w *writer) asItems(list *doc.Node, f doc.Fragment) (doc.Fragment, error) {
	kind := w.Schema.NodeFor(doc.ListItem)
	if list.Type().IsTask() {
		kind = w.Schema.TaskFor(doc.ListItem)
	}
	isOther := func(n *doc.Node) bool { return n.Role() != doc.BulletList && n.Role() != doc.OrderedList }
	switch {
	case kind == nil:
		return f, nil
	case f.Len() == 1 && !isOther(f.First()):
		f = f.First().Content()
	case list.Type().IsTask() && !slices.ContainsFunc(f.Nodes(), isOther): // tasks and plain items were read as lists apart
		var items doc.Fragment
		for _, part := range f.All() {
			items = items.Append(part.Content())
		}
		f = items
	case f.First().Role() != doc.ListItem && kind.ValidContent(f):
		n, err := kind.New(doc.Attrs{}, f, doc.MarkSet{})
		return doc.NewFragment(n), err
	}
	return mapNodes(f, func(n *doc.Node) *doc.Node {
		if n.Role() == doc.ListItem && n.Type() != kind && kind.IsTask() {
			if task, err := kind.New(n.Attrs(), n.Content(), n.Marks()); err == nil {
				return task
			}
		}
		return n
	}), nil
}

// adapt shapes blocks for a place among list items or table rows: a list or
// table gives its children, and other blocks make one item.
func (w *writer) adapt(s span, f doc.Fragment) (doc.Fragment, error) {
	parent, first := s.from.Parent(), f.First()
	switch role := parent.Role(); role {
	case doc.BulletList, doc.OrderedList:
		return w.asItems(parent, f)
	case doc.TableRow:
		if w.hasSoundTables() {
			return fitCells(s, f)
		}
	case doc.Table:
		if f.Len() == 1 && first.Role() == doc.Table {
			f = first.Content()
			if i, _ := s.indexes(); i > 0 { // in Markdown, rows come only as a table with a header
				f = f.ReplaceChild(0, w.asBodyRow(f.First()))
			}
		}
		return w.fitRows(s, f)
	}
	return f, nil
}
