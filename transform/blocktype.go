package transform

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// SetNodeMarkup gives the node that starts at pos another type, attributes and
// marks. A nil typ keeps its type. Its content must suit the new type.
func (t *Transform) SetNodeMarkup(pos int, typ *doc.NodeType, attrs doc.Attrs, marks doc.MarkSet) error {
	old, err := nodeAt(t.doc, pos)
	if err != nil {
		return err
	}
	if typ == nil {
		typ = old.Type()
	}
	n, err := typ.New(attrs, doc.Fragment{}, marks)
	if err != nil {
		return err
	}
	if old.Type().IsLeaf() {
		return t.Replace(pos, pos+1, closed(n))
	}
	if typ.IsLeaf() {
		return invalid("%s cannot take the content of %s", typ.Name(), old.Type().Name())
	}
	return t.Step(markupStep(pos, old, n))
}

// SetBlockType gives each textblock in the range a type and attributes, where its
// parent allows that. Nodes and marks that the type does not allow are removed.
// Newlines become the schema's line break, or else spaces, unless the type keeps
// whitespace; line breaks become newlines if it does and cannot hold them.
func (t *Transform) SetBlockType(from, to int, typ *doc.NodeType, attrs doc.Attrs) error {
	return t.SetBlockTypeFunc(from, to, typ, func(*doc.Node) doc.Attrs { return attrs })
}

// SetBlockTypeFunc is like [Transform.SetBlockType], and calls attrs for each textblock.
func (t *Transform) SetBlockTypeFunc(from, to int, typ *doc.NodeType, attrs func(old *doc.Node) doc.Attrs) error {
	if typ == nil || !typ.IsTextblock() {
		return invalid("a textblock type is needed here")
	}
	_, _, err := resolveRange(t.doc, from, to)
	if err != nil {
		return err
	}
	return t.Try(func() error {
		d := t.doc
		d.Walk(from, to, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
			if err == nil && n.Type().IsTextblock() {
				// Every change so far lies before this block.
				err = t.setBlock(pos+t.doc.Size()-d.Size(), n, Markup{typ, attrs(n)})
			}
			return err == nil && !n.Type().IsTextblock()
		})
		return err
	})
}

func (t *Transform) setBlock(pos int, old *doc.Node, to Markup) error {
	like, err := to.Type.New(to.Attrs, doc.Fragment{}, old.Marks())
	if err != nil {
		return err
	}
	p, err := t.doc.Resolve(pos)
	if err != nil {
		return err
	}
	if i := p.Index(p.Depth()); like.SameMarkup(old) && old.Marks().Len() == 0 || !p.Parent().CanReplaceWith(i, i+1, to.Type) {
		return nil
	}
	return t.retype(pos, to.Type, to.Type.Match(), func() (int, error) {
		return pos + 1, t.Step(markupStep(pos, t.doc.NodeAt(pos), like))
	})
}

// retype makes the content of the node at pos fit into a textblock of type typ,
// from the state m on. In the course of that it calls move, which must put the
// content there and return a position in that textblock.
func (t *Transform) retype(pos int, typ *doc.NodeType, m *doc.Match, move func() (int, error)) error {
	br := typ.Schema().Linebreak()
	holdsBreaks := br != nil && typ.Match().Next(br) != nil
	toNewlines := br != nil && !holdsBreaks && typ.KeepsWhitespace()
	toBreaks := holdsBreaks && !typ.KeepsWhitespace()
	return t.Try(func() error {
		if toNewlines {
			if err := t.breaksToNewlines(pos); err != nil {
				return err
			}
		}
		if err := t.clearIncompatible(pos, typ, m, !toBreaks && !typ.KeepsWhitespace()); err != nil {
			return err
		}
		inside, err := move()
		if err != nil || !toBreaks {
			return err
		}
		return t.newlinesToBreaks(inside)
	})
}

func (t *Transform) breaksToNewlines(pos int) error {
	s := t.doc.Schema()
	for offset, n := range t.doc.NodeAt(pos).Content().From(0) {
		if at := pos + 1 + offset; n.Type() == s.Linebreak() {
			if err := t.Replace(at, at+1, closed(s.Text("\n", doc.MarkSet{}))); err != nil {
				return err
			}
		}
	}
	return nil
}

// newlinesToBreaks converts the text of the textblock around inside.
func (t *Transform) newlinesToBreaks(inside int) error {
	p, err := t.doc.Resolve(inside)
	if err != nil {
		return err
	}
	br, err := t.doc.Schema().Linebreak().New(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{})
	if err != nil {
		return err
	}
	size := t.doc.Size()
	for offset, n := range p.Parent().Content().From(0) {
		for _, r := range newlines(n.Text(), p.Start(p.Depth())+offset) {
			shift := t.doc.Size() - size
			if err := t.Replace(r.From+shift, r.To+shift, closed(br)); err != nil {
				return err
			}
		}
	}
	return nil
}

// newlines returns the place of each LF, CRLF and CR in text, which starts at pos.
func newlines(text string, pos int) []mapping.Range {
	var found []mapping.Range
	for {
		i := strings.IndexAny(text, "\r\n")
		if i < 0 {
			return found
		}
		size := 1
		if strings.HasPrefix(text[i:], "\r\n") {
			size = 2
		}
		pos += doc.Units(text[:i]) + size
		found, text = append(found, mapping.Range{From: pos - size, To: pos}), text[i+size:]
	}
}

// clearIncompatible removes from the node at pos the children and marks that typ
// does not allow from the state m on, and adds what it requires at the end.
func (t *Transform) clearIncompatible(pos int, typ *doc.NodeType, m *doc.Match, flatten bool) error {
	node := t.doc.NodeAt(pos)
	var unmark, cut []Step
	for offset, n := range node.Content().From(0) {
		start := pos + 1 + offset
		if m.Next(n.Type()) == nil {
			cut = append(cut, ReplaceStep{From: start, To: start + n.Size()})
			continue
		}
		m = m.Next(n.Type())
		for mark := range n.Marks().All() {
			if !typ.AllowsMark(mark.Type()) {
				unmark = append(unmark, RemoveMarkStep{start, start + n.Size(), mark})
			}
		}
		if flatten {
			for _, r := range newlines(n.Text(), start) {
				cut = append(cut, ReplaceStep{From: r.From, To: r.To, Slice: closed(typ.Schema().Text(" ", typ.AllowedMarks(n.Marks())))})
			}
		}
	}
	if err := t.all(unmark); err != nil {
		return err
	}
	fill, _ := m.FillBefore(doc.Fragment{}, true)
	if err := t.Insert(pos+node.Size()-1, fill); err != nil {
		return err
	}
	slices.Reverse(cut) // so that each leaves the positions of the next alone
	return t.all(cut)
}
