package ops

// Content cannot say all that a word may have. The sanitizer drops colours and fonts,
// and links to addresses that only people may write. Markdown has no underline,
// highlight or subscript, so a read in it shows none. The words that stay in a rewording
// keep such marks. With "red alert" in red,
//
//	old   The red alert is loud
//	new   A **red alert** was heard
//
// makes those two words bold, and leaves them red.

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// isStyle reports whether HTML can give m only as a style.
func isStyle(m doc.Mark) bool {
	if role := m.Type().Role(); role == doc.FontFamily || role == doc.FontSize {
		return true
	}
	rules := m.Type().Spec().HTML
	if len(rules) == 0 || rules[0].Tag != "span" || len(rules[0].Attrs) == 0 {
		return false
	}
	return !slices.ContainsFunc(rules[0].Attrs, func(a doc.HTMLAttrRule) bool { return a.Style == "" })
}

// isUnsaid reports whether the current op's content has no way to give m.
func (w *writer) isUnsaid(m doc.Mark) bool {
	switch m.Type().Role() {
	case doc.Strong, doc.Emphasis, doc.Strike, doc.Code:
		return false
	case doc.Link: // content that has not even tried means to drop it
		tried := slices.Contains(w.outcome.Removed, "href")
		return tried && !w.Policy.AllowsAttr("a", "href", m.Attrs().String("href"))
	}
	_, isMarkdown := w.op.Content.Markdown()
	return isMarkdown || isStyle(m)
}

// keepUnsaid returns text, which replaces the inline content old in a parent, with the unsaid
// marks of the words that stay. New words get one only within a phrase that has it and partly stays.
func (w *writer) keepUnsaid(old, text doc.Fragment, parent *doc.NodeType) doc.Fragment {
	if w.Schema.OwnHTML() || w.Traits.ReadAsSource { // a file's own markup says it all
		return text
	}
	hasUnsaid := func(n *doc.Node) bool { return n.Marks().Filter(w.isUnsaid).Len() > 0 }
	if !slices.ContainsFunc(old.Nodes(), hasUnsaid) {
		return text
	}
	changes := diff.Words(old, text)
	if (len(changes)+old.Len())*(old.Size()+text.Size()) > maxRewordWork {
		return text
	}
	var result doc.Fragment
	take := func(size int, marks doc.MarkSet) {
		part := text.Cut(result.Size(), result.Size()+size)
		result = result.Append(inherit(part, parent.AllowedMarks(marks.Filter(w.isUnsaid))))
	}
	keep := func(from, to int) {
		for _, n := range old.Cut(from, to).All() {
			take(n.Size(), n.Marks())
		}
	}
	done := 0
	for _, c := range joinChanges(old, changes) {
		keep(done, c.A0)
		before, after := marksAtOffset(old, c.A0-1), marksAtOffset(old, c.A1)
		goesOn := func(m doc.Mark) bool { return before.Has(m) || after.Has(m) }
		take(c.B1-c.B0, marksOfChange(old, c).Filter(goesOn))
		done = c.A1
	}
	keep(done, old.Size())
	return result
}
