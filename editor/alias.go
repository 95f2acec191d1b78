package editor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// A document can hold what its file does not tell: a space that the person has just
// typed at the end of a paragraph, two in a row where a word was deleted, an empty
// paragraph. It keeps those, since the next edit may give them meaning.

// aliases has, for each textblock that holds such a thing, the one that is read
// from its bytes, or nil if it has none.
type aliases map[*doc.Node]*doc.Node

// substitute returns n with each block that has an alias replaced by that, and how
// many there were.
func (a aliases) substitute(n *doc.Node) (_ *doc.Node, used int) {
	if len(a) == 0 || n.Content().Len() == 0 || n.Type().InlineContent() {
		return n, 0
	}
	children := n.Content().Nodes()
	for i, child := range children {
		alias, ok := a[child]
		count := 1
		if !ok {
			alias, count = a.substitute(child)
		}
		children[i], used = alias, used+count
	}
	if used == 0 {
		return n, 0
	}
	out := n.WithContent(doc.NewFragment(children...))
	if !out.Valid() { // it has come to need a paragraph that had no bytes
		for i, child := range children {
			children[i] = cmp.Or(child, n.Content().At(i))
		}
		out = n.WithContent(doc.NewFragment(children...))
	}
	return out, used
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
		case isBlank(b) && !isBlank(a): // it only gives a place to write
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
		n = detachedNode(n)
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

// isBlank reports whether n is a paragraph with nothing but spaces and breaks.
func isBlank(n *doc.Node) bool {
	if n == nil || n.Role() != doc.Paragraph {
		return false
	}
	for _, child := range n.Content().All() {
		if child.Role() != doc.HardBreak && (!child.IsText() || strings.Trim(child.Text(), " \t\n\v\f\r") != "") {
			return false
		}
	}
	return true
}
