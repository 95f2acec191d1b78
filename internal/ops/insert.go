package ops

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// insert puts the content beside s.
func (w *writer) insert(s span) error {
	at, err := w.edge(w.besideLabel(s), w.op.Target.Scope)
	if err != nil {
		return err
	}
	f, err := w.parsed(at.from)
	if err != nil {
		return err
	}
	if !s.flat() {
		return Errorf(ErrPosition, "the target now spans several blocks")
	}
	at, f = besideDefinition(w.tx.Doc(), at, f)
	f = w.uniqueIDs(f, doc.Fragment{})
	if f.Len() == 0 {
		return Errorf(ErrRejected, "the document already has its id")
	}
	if isInline(f) {
		f = inherit(f, marksAt(at.from))
	} else if f, err = w.adapt(at, f); err != nil {
		return err
	}
	if f, err = w.fitTables(f); err != nil {
		return err
	}
	if at.from != at.to { // an empty document
		return w.replaceBlocks(at, f)
	}
	if err := w.putFlat(at, f); err != nil {
		return err
	}
	w.wrote(at.from.Pos(), f.Size())
	return nil
}

// besideDefinition returns the place and the content for inserting f at the end of a
// definition. If f is a list of definitions, its terms go on the list that is there.
func besideDefinition(d *doc.Node, at span, f doc.Fragment) (span, doc.Fragment) {
	depth := at.from.Depth()
	if depth < 2 || f.Len() != 1 || at.from.Pos() != at.from.End(depth) {
		return at, f
	}
	list := at.from.Node(depth - 1)
	if list.Type().Name() != "definition_list" || list.Type() != f.First().Type() {
		return at, f
	}
	after, err := d.Resolve(at.from.After(depth))
	if err != nil {
		return at, f
	}
	return span{after, after}, f.First().Content()
}

// besideLabel returns the wrapper around s, if s is its only block and the current
// op's content belongs beside it: any block beside a summary or the like, and a
// term or definition beside another. Any other span is returned as it is.
func (w *writer) besideLabel(s span) span {
	parent := s.from.Parent()
	if parent.Role() != doc.Wrapper || !s.flat() || !alone(s) {
		return s
	}
	tag, content := parent.Attrs().String("tag"), strings.TrimSpace(w.op.Content.HTML())
	if slices.Contains([]string{"summary", "legend", "label", "button"}, tag) ||
		(tag == "dt" || tag == "dd") && (strings.HasPrefix(content, "<dt") || strings.HasPrefix(content, "<dd")) {
		if outer, err := resolve(w.tx.Doc(), ancestor(s.from, s.from.Depth())); err == nil {
			return outer
		}
	}
	return s
}

// edge returns the side of s that the current op's position names. For a
// document with no content it returns the blank block, to be replaced.
func (w *writer) edge(s span, scope Scope) (span, error) {
	r := s.extent()
	if s.flat() && !s.inline() {
		if only := s.from.NodeAfter(); scope == ScopeDocument && only != nil && only.Size() == r.To-r.From &&
			only.Type().IsTextblock() && only.Content().Invisible() {
			return s, nil
		}
		whole, err := w.withAttachments(s)
		if err != nil {
			return s, err
		}
		r = whole.extent()
	}
	if w.op.Position == After {
		r.From = r.To
	}
	p, err := w.tx.Doc().Resolve(r.From)
	return span{p, p}, err
}
