package ops

import (
	"errors"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/transform/command"
)

func (w *writer) delete(s span) error {
	if s.inline() {
		return w.deleteText(s, true)
	}
	if i, j := s.indexes(); s.from.Parent().Role() == doc.Table && j == i+1 && (spanned(s.from.Parent(), i) || spanned(s.from.Parent(), j)) {
		c, _ := command.Default().Lookup("deleteRow")
		return w.runOn(c, s.extent(), "")
	}
	return w.deleteBlocks(s, true)
}

// deleteText removes inline content, and its block if nothing is left in that.
// With keep, hidden leaves stay.
func (w *writer) deleteText(s span, keep bool) error {
	old, err := w.tx.Doc().Slice(s.from.Pos(), s.to.Pos())
	if err != nil {
		return err
	}
	var leaves doc.Fragment
	if keep {
		leaves = hiddenIn(old.Content, true)
	}
	if depth := s.from.Depth(); depth > 0 && s.flat() && leaves.Len() == 0 && old.Size() == s.from.Parent().Content().Size() {
		block, err := resolve(w.tx.Doc(), ancestor(s.from, depth))
		if err != nil {
			return err
		}
		// A cell or summary needs its block, which then just loses its text.
		if outer := block.from.Parent(); outer.Content().Len() > 1 || husk(outer) {
			if err := w.deleteBlocks(block, true); !errors.Is(err, ErrPosition) {
				return err
			}
		}
	}
	return w.putFlat(s, leaves)
}

// husk reports whether n means nothing once it is empty.
func husk(n *doc.Node) bool {
	switch n.Role() {
	case doc.ListItem, doc.BulletList, doc.OrderedList, doc.Blockquote, doc.Table:
		return true
	case doc.Wrapper: // unless something may refer to it, as to a footnote
		_, named := n.HTMLAttr("id")
		return !named && n.Type().Spec().Carried != "" && n.Attrs().String("tag") != "main"
	}
	return n.Role() == "" && !n.Type().Spec().Isolating && n.Type() != n.Schema().Top()
}

// alone reports whether s is all that a reader sees in its parent.
func alone(s span) bool {
	siblings := s.from.Parent().Content()
	return trace.Within(visible(siblings, s.from.Start(s.from.Depth()), 0, siblings.Len()), s.extent())
}

// deleteBlocks removes a flat span of blocks, and the containers that this leaves
// empty. With keep, the hidden blocks in the span stay.
func (w *writer) deleteBlocks(s span, keep bool) error {
	s, err := w.intoCell(s, doc.Fragment{})
	if err != nil {
		return err
	}
	if s, err = w.withAttachments(s); err != nil {
		return err
	}
	var left doc.Fragment
	if keep {
		left = w.survivors(withoutAttachments(s.content()))
	}
	for s.from.Depth() > 0 && husk(s.from.Parent()) && alone(s) {
		outer, err := resolve(w.tx.Doc(), ancestor(s.from, s.from.Depth()))
		if err != nil {
			return err
		}
		if outer, err = w.withAttachments(outer); err != nil {
			return err
		}
		siblings := s.from.Parent().Content()
		i, j := s.indexes()
		rest := siblings.Range(0, i).Append(left).Append(siblings.Range(j, siblings.Len()))
		if i, j = outer.indexes(); !alone(outer) && !outer.from.Parent().CanReplace(i, j, rest) {
			break
		}
		s, left = outer, rest
	}
	parent := s.from.Parent()
	i, j := s.indexes()
	if parent.Role() == doc.Table && (spanned(parent, i) || j < parent.Content().Len() && spanned(parent, j)) {
		return errSpanned
	}
	if i == 0 && w.isGridPart(parent, doc.Table) {
		return Errorf(ErrPosition, "a Markdown table cannot lose its header row")
	}
	if alone(s) && (s.from.Depth() == 0 && left.Len() == 0 && j-i == parent.Content().Len() || !parent.CanReplace(i, j, left)) {
		// What cannot be empty, such as a cell or the document, gets a blank block.
		filler, _ := parent.MatchAt(i).Fragment(left).FillBefore(parent.Content().Range(j, parent.Content().Len()), true)
		left = left.Append(mapNodes(filler, tagless))
	}
	return w.putFlat(s, left)
}

// tagless returns a blank block as one that has no tags in an HTML file, if its type can be.
func tagless(n *doc.Node) *doc.Node {
	if bare, err := n.WithAttrs(n.Attrs().With("bare", true)); err == nil {
		return bare
	}
	return n
}
