package editor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// A document can hold what its file does not tell: a space that the person has just
// typed at the end of a paragraph, two in a row where a word was deleted, an empty
// paragraph. It keeps those, since the next edit may give them meaning.

// aliases has, for each textblock that holds such a thing, the one that is read
// from its bytes, or nil if it has none.
type aliases map[*doc.Node]*doc.Node

// substitute returns n with each block that has an alias replaced by that.
func (a aliases) substitute(n *doc.Node) *doc.Node {
	if len(a) == 0 || n.Content().Len() == 0 || n.Type().InlineContent() {
		return n
	}
	children, changed := n.Content().Nodes(), false
	for i, child := range children {
		alias, ok := a[child]
		if !ok {
			alias = a.substitute(child)
		}
		children[i], changed = alias, changed || alias != child
	}
	if !changed {
		return n
	}
	out := n.WithContent(doc.NewFragment(children...))
	if !out.Valid() { // it has come to need a paragraph that had no bytes
		for i, child := range children {
			children[i] = cmp.Or(child, n.Content().At(i))
		}
		out = n.WithContent(doc.NewFragment(children...))
	}
	return out
}

// A fix turns a range of an edited block into what its alias had there.
type fix struct {
	mapping.Range
	with    doc.Fragment
	abutted bool // an edit is next to it
}

// fixes returns, in order, those for the blocks that had an alias before tx edited them.
func (a aliases) fixes(tx *transaction) (list []fix) {
	if len(a) == 0 {
		return nil
	}
	intact := map[*doc.Node]bool{}
	a.each(tx.Doc(), func(n *doc.Node, _ int) { intact[n] = true })
	a.each(tx.Before(), func(n *doc.Node, pos int) {
		if intact[n] || a[n] == nil {
			return
		}
		for _, f := range differences(n.Content(), a[n].Content()) {
			r := mapping.Range{From: pos + 1 + f.From, To: pos + 1 + f.To}
			_, _, abutted := tx.traced().follow(mapping.Range{From: r.From - 1, To: r.To + 1})
			now, alive, touched := tx.traced().follow(r)
			if alive && (!touched || f.with.Len() == 0 && now.To-now.From == r.To-r.From) { // new marks on a space to drop do not matter
				list = append(list, fix{now, f.with, abutted})
			}
		}
	})
	slices.SortFunc(list, func(f, g fix) int { return f.From - g.From })
	return list
}

// adoptMarks gives the visible text of tr, whose document equals d, the marks that
// it has in the file, as a bare URL has a link. It reports whether that took steps.
func (a aliases) adoptMarks(tr *transform.Transform, d *doc.Node) bool {
	steps := len(tr.Steps())
	a.each(d, func(n *doc.Node, pos int) {
		if a[n] == nil {
			return
		}
		for _, f := range differences(n.Content(), a[n].Content()) {
			if text := f.with.PlainText(); strings.TrimSpace(text) != "" && text == n.Content().Cut(f.From, f.To).PlainText() {
				_ = setMarks(tr, pos+1+f.From, pos+1+f.To, f.with.First().Marks()) // what is left stays in the alias
			}
		}
	})
	return len(tr.Steps()) > steps
}

// each calls visit for the blocks of d that have an alias.
func (a aliases) each(d *doc.Node, visit func(n *doc.Node, pos int)) {
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if _, ok := a[n]; ok {
			visit(n, pos)
		}
		return !n.Type().InlineContent()
	})
}

// differences returns the fixes that turn the inline content have into told.
func differences(have, told doc.Fragment) (list []fix) {
	i, j := 0, 0
	for _, h := range append(diff.Inline(have, told, 0, nil), diff.Hunk{A0: have.Size(), A1: have.Size(), B0: told.Size(), B1: told.Size()}) {
		for i < h.A0 { // the same text, up to the next change of marks on either side
			x, xStart := have.Find(i)
			y, yStart := told.Find(j)
			size := min(h.A0-i, xStart+have.At(x).Size()-i, yStart+told.At(y).Size()-j)
			if !have.At(x).Marks().Equal(told.At(y).Marks()) {
				list = append(list, fix{Range: mapping.Range{From: i, To: i + size}, with: told.Cut(j, j+size)})
			}
			i, j = i+size, j+size
		}
		if i, j = h.A1, h.B1; h.A0 < h.A1 {
			list = append(list, fix{Range: mapping.Range{From: h.A0, To: h.A1}, with: told.Cut(h.B0, h.B1)})
		}
	}
	return list
}

// withFixes returns d with those of fixes that fit.
func withFixes(d *doc.Node, fixes []fix) *doc.Node {
	for _, f := range slices.Backward(fixes) {
		if fixed, err := d.Replace(f.From, f.To, doc.Slice{Content: f.with}); err == nil {
			d = fixed
		}
	}
	return d
}

// tie returns a document equal to d, made of the nodes of src where they are equal,
// and the base that saves it. src must have been saved from d, which had the aliases
// known. The base is nil if the two differ in their blocks, blank paragraphs aside.
func tie(d *doc.Node, src source, known aliases) (*doc.Node, *base) {
	t := tier{known: known, aliases: aliases{}}
	tied := t.node(d, src.Doc(), -1)
	if tied == nil {
		return nil, nil
	}
	return tied, &base{source: src, aliases: t.aliases, maps: []mapping.Map{mapping.NewMap(t.spans...)}}
}

type tier struct {
	known, aliases aliases
	spans          []mapping.Span // from the document to that of the source
}

// node ties n, which is at pos, to told. It returns nil if it cannot.
func (t *tier) node(n, told *doc.Node, pos int) *doc.Node {
	switch {
	case n.Type() != told.Type():
		return nil
	case (n.Type().InlineContent() || n.Size() < 256) && n.Equal(told):
		return told
	case n.Type().InlineContent() && leaves(n) == leaves(told): // or else one has gone to a neighbour
		common := min(n.Size(), told.Size()) - 1
		t.spans = append(t.spans, mapping.Span{Start: pos + common, OldSize: n.Size() - 1 - common, NewSize: told.Size() - 1 - common})
		return t.alias(n, told)
	case n.Type().InlineContent() || !n.SameMarkup(told):
		return nil
	}
	have, tells := n.Content(), told.Content()
	children := make([]*doc.Node, 0, have.Len())
	pos++
	for j := 0; len(children) < have.Len() || j < tells.Len(); {
		a, b := have.At(len(children)), tells.At(j)
		var tied *doc.Node
		switch {
		case isBlank(a) && (!isBlank(b) || a.Content().Len() == 0 && !a.Equal(b) && isBlank(have.At(len(children)+1))):
			t.spans, tied = append(t.spans, mapping.Span{Start: pos, OldSize: a.Size()}), t.alias(a, nil)
		case isBlank(b) && !isBlank(a) && tells.Invisible(): // it only gives a place to write
			t.spans, j = append(t.spans, mapping.Span{Start: pos, NewSize: b.Size()}), j+1
			continue
		case a != nil && b != nil:
			tied, j = t.node(a, b, pos), j+1
		}
		if tied == nil {
			return nil
		}
		children, pos = append(children, tied), pos+a.Size()
	}
	if slices.Equal(children, tells.Nodes()) {
		return told
	}
	return told.WithContent(doc.NewFragment(children...))
}

// alias returns the node that stands for n, with told as its alias.
func (t *tier) alias(n, told *doc.Node) *doc.Node {
	_, known := t.known[n]
	if _, twice := t.aliases[n]; !known || twice {
		n = detachedSlice(doc.Slice{Content: doc.NewFragment(n)}, n.Schema()).Content.First()
	}
	t.aliases[n] = told
	return n
}

// graft returns a node equal to n that has the very blocks of old where they are
// equal and in place. That is how a source knows them for untouched.
func graft(n, old *doc.Node) *doc.Node {
	switch {
	case n.Equal(old):
		return old
	case n.Type().InlineContent():
		return n
	}
	children := n.Content().Nodes()
	for _, p := range diff.Blocks(old.Content(), n.Content()) {
		if p.A >= 0 && p.B >= 0 {
			children[p.B] = graft(children[p.B], old.Content().At(p.A))
		}
	}
	return n.WithContent(doc.NewFragment(children...))
}

// leaves returns how many preserved leaves the textblock n has.
func leaves(n *doc.Node) (count int) {
	for _, child := range n.Content().All() {
		if child.Type().Keep() != "" {
			count++
		}
	}
	return count
}

// isBlank reports whether n is a paragraph with nothing but spaces and, in Markdown,
// breaks. Only such a one can have no bytes.
func isBlank(n *doc.Node) bool {
	if n == nil || n.Role() != doc.Paragraph {
		return false
	}
	for _, child := range n.Content().All() {
		if (child.Role() != doc.HardBreak || n.Schema() != schemas.Markdown()) && (!child.IsText() || strings.Trim(child.Text(), " \t\n\v\f\r") != "") {
			return false
		}
	}
	return true
}
