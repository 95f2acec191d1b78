package page

import (
	"cmp"
	"slices"
	"sort"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/wordpress"
)

// WordPress keeps each block of a post between two comments, its markers. The
// first names the kind of block, and repeats some of its attributes as JSON. The
// editor of WordPress rejects a block that disagrees with its marker.
//
// To the document, markers are hidden leaves. So an edit is first saved as in any
// file, and a second pass then sets the markers right where the file has changed:
//
//	the source                the edit, saved           the second pass
//
//	<!-- wp:paragraph -->     <!-- wp:paragraph -->     <!-- wp:heading {"level":3} -->
//	<p>Hours</p>              <h3>Hours</h3>            <h3>Hours</h3>
//	<!-- /wp:paragraph -->    <p>Nine</p>               <!-- /wp:heading -->
//	                          <!-- /wp:paragraph -->
//	                                                    <!-- wp:paragraph -->
//	                                                    <p>Nine</p>
//	                                                    <!-- /wp:paragraph -->
//
// The pass knows which old block a new one is by where its bytes were copied from.
// This file decides which blocks have markers, and wpblock.go what the markers say.

// A pair is a block of WordPress: two markers, and the siblings between them.
type pair struct {
	opener, closer *block
	marker         wordpress.Marker
}

func (p *pair) inner() []*block { return p.opener.parent.kids[p.opener.index+1 : p.closer.index] }

func (p *pair) whole() span { return span{p.opener.open.from, p.closer.close.to} }

// pairsIn returns the pairs among the children of b, by their openers, and the
// markers that are in none.
func pairsIn(b *block) (pairs map[*block]*pair, strays []*block) {
	pairs = map[*block]*pair{}
	var open []*block
	for _, k := range b.kids {
		switch side := k.node.Attached(); {
		case side == doc.PairStart:
			open = append(open, k)
		case side == doc.PairEnd && len(open) == 0:
			strays = append(strays, k)
		case side == doc.PairEnd:
			opener := open[len(open)-1]
			pairs[opener] = &pair{opener, k, wordpress.Parse(opener.node.Source())}
			open = open[:len(open)-1]
		}
	}
	return pairs, append(strays, open...)
}

// visible returns the blocks that have markup, and are not hidden.
func visible(blocks []*block) []*block {
	return slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool {
		return b.node.Type().Keep() == doc.Hidden || b.whole().empty()
	})
}

// A marking is the second pass over one saved file.
type marking struct {
	*writer         // of the saved file
	old     *Source // the file before the edit
	out     output  // the saved file, as pieces of old

	pairs   map[*block]*pair // those of old, by their openers
	around  map[*block]*pair // the same, by the one block that each holds
	holders map[*block]bool  // the blocks of old that have markers among their children

	patches patches
	err     error
}

// withMarkers returns saved, which is made of pieces of s, with its markers set right.
func (s *Source) withMarkers(saved *Source, pieces []piece) (_ *Source, err error) {
	m := marking{writer: &writer{Source: saved}, old: s, out: newOutput(s.src, pieces)}
	if !m.readOld() {
		return saved, nil
	}
	if m.out.text != saved.src { // the encoding has made references of some characters
		m.Source, err = openText(s.Doc().Schema(), m.out.text, s.lim)
		if err != nil {
			return nil, err
		}
	}
	m.container(m.root, m.holders[s.root])
	if m.err != nil || len(m.patches) == 0 {
		return saved, m.err
	}
	saved, _, err = s.reopen(m.out.patched(m.patches))
	return saved, err
}

// readOld finds the pairs of the old file, and reports whether all markers are in one.
// If not, nothing tells what belongs to what.
func (m *marking) readOld() (paired bool) {
	m.pairs, m.around, m.holders = map[*block]*pair{}, map[*block]*pair{}, map[*block]bool{}
	paired = true
	m.old.root.walk(func(b *block) {
		if b.node.Type().Keep() == doc.Hidden && wordpress.Parse(b.node.Source()).Kind != 0 {
			m.holders[b.parent] = true
		}
		if len(b.kids) == 0 {
			return
		}
		pairs, strays := pairsIn(b)
		paired = paired && len(strays) == 0
		for opener, p := range pairs {
			m.pairs[opener] = p
			inner := p.inner()
			if len(inner) == 1 && !holdsAnyHTML(p.marker) {
				m.around[inner[0]] = p
			}
		}
	})
	return paired
}

// oldOf returns the block of the old file that b has its tags or text from, or nil.
func (m *marking) oldOf(b *block) *block {
	own := b.open
	if b.line != nil {
		own = b.whole()
	}
	at := m.out.origin(own)
	if at < 0 {
		return nil
	}
	old := m.old.root
	for {
		i := sort.Search(len(old.kids), func(i int) bool { return old.kids[i].close.to > at })
		if i == len(old.kids) || old.kids[i].open.from > at {
			return old
		}
		old = old.kids[i]
	}
}

// container sets right the markers in b. If marked is set, its children have some.
func (m *marking) container(b *block, marked bool) {
	pairs, strays := pairsIn(b)
	for _, stray := range strays {
		m.drop(stray, stray)
	}
	m.siblings(b.kids, pairs, marked)
}

func (m *marking) siblings(blocks []*block, pairs map[*block]*pair, marked bool) {
	from := 0
	for i := 0; i < len(blocks); i++ {
		p := pairs[blocks[i]]
		if p == nil {
			continue
		}
		m.unmarked(visible(blocks[from:i]), marked)
		m.pair(p, pairs)
		i += p.closer.index - p.opener.index
		from = i + 1
	}
	m.unmarked(visible(blocks[from:]), marked)
}

// unmarked gives markers to a run of blocks that have none, if marked is set. A
// run that had none before is a classic block, and stays one.
func (m *marking) unmarked(run []*block, marked bool) {
	marked = marked && !slices.ContainsFunc(run, m.wasClassic)
	for _, b := range run {
		if marked && takesMarkers(b) {
			m.enclose(b, nil)
		} else {
			m.inside(b, false)
		}
	}
}

// wasClassic reports whether b had no markers, among blocks that had.
func (m *marking) wasClassic(b *block) bool {
	old := m.oldOf(b)
	if old == nil || m.around[old] != nil || !m.holders[old.parent] {
		return false
	}
	if b.parent == m.root {
		return old.parent == m.old.root
	}
	return takesMarkers(b) && old.parent == m.oldOf(b.parent)
}

// inside sets right the markers within b. If fresh is set, b has just been given its own.
func (m *marking) inside(b *block, fresh bool) {
	if len(b.kids) == 0 || !fresh && m.out.isCopy(b.whole()) {
		return
	}
	old := m.oldOf(b)
	marked := m.holders[old] || fresh && holdsBlocks(b.node)
	if b.node.Role() == doc.ListItem { // for a list in it
		marked = marked || fresh || m.around[old] != nil
	}
	m.container(b, marked)
}

// pair sets right a pair that the saved file has. pairs are those among its siblings.
func (m *marking) pair(p *pair, pairs map[*block]*pair) {
	if m.out.isCopy(p.whole()) {
		return
	}
	old, content := m.pairs[m.oldOf(p.opener)], visible(p.inner())
	if old == nil {
		return
	}
	was := visible(old.inner())
	nested := slices.ContainsFunc(p.inner(), func(b *block) bool { return pairs[b] != nil })
	switch {
	case len(was) == 0:
	case len(p.inner()) == 0:
		m.drop(p.opener, p.closer)
	case len(content) == 0, nested && m.around[was[0]] == old:
		m.drop(p.opener, p.opener)
		m.drop(p.closer, p.closer)
		m.siblings(p.inner(), pairs, true)
	case m.around[was[0]] != old: // it holds other blocks, or any HTML
		m.siblings(p.inner(), pairs, nested)
	case len(content) == 1 && m.oldOf(content[0]) == was[0], len(content) == 1 && isSameKind(was[0].node, content[0].node):
		m.update(p, old, content[0])
	default:
		m.split(p, old, content)
	}
}

// update makes the markers of p, which was old, agree with b, the one block in it.
func (m *marking) update(p, old *pair, b *block) {
	marker := m.markerFor(b, old)
	if marker != p.marker {
		m.patches.replace(p.opener.open, markup(marker.Opener()))
	}
	if marker.Block() != wordpress.Parse(p.closer.node.Source()).Block() {
		m.patches.replace(p.closer.open, markup(marker.Closer()))
	}
	m.inside(b, marker.Block() != old.marker.Block() || m.oldOf(b) == nil)
}

// split gives each block in p, which was old, markers of its own. The first that is
// of the old kind is the heir to what the old ones said.
func (m *marking) split(p, old *pair, content []*block) {
	inner := p.inner()
	m.patches.replace(span{p.opener.open.from, inner[0].open.from})
	heir := slices.IndexFunc(content, func(b *block) bool { return isSameKind(old.inner()[0].node, b.node) })
	for i, b := range content {
		switch {
		case isEmptyList(b):
			m.drop(b, b)
		case !takesMarkers(b):
		case i == heir:
			m.enclose(b, old)
		default:
			m.enclose(b, nil)
		}
	}
	m.patches.replace(span{inner[len(inner)-1].close.to, p.closer.close.to})
}

// isEmptyList reports whether b is a list that has lost all but the markers of its items.
func isEmptyList(b *block) bool { return isList(b.node) && len(visible(b.kids)) == 0 }

// drop removes the siblings from first to last, with their lines.
func (m *marking) drop(first, last *block) {
	at := span{first.open.from, last.close.to}
	m.patches.replace(m.withLines(at, first.sibling(-1) == nil, last.sibling(1) == nil))
}

// enclose puts markers around b, laid out as WordPress does: each on a line of its
// own, with a blank line between two blocks. They say what those of old did, which
// may be nil, or else those that b had before.
func (m *marking) enclose(b *block, old *pair) {
	old = cmp.Or(m.around[m.oldOf(b)], old)
	at, newline := b.whole(), m.newline(b.open.from)
	before := lead(m.src, at.from)
	indent := ""
	if newlines(before) > 0 {
		indent = before[lineStart(before):]
	}
	prev := b.sibling(-1)
	if prev != nil && prev.node.Attached() != doc.PairStart && b.parent.node.Role() != doc.ListItem {
		m.patches.insert(at.from-len(before), m.blankLine(newlines(before), at.from))
	}
	mark := len(m.patches) // the marker comes before any change to the tag
	m.patches.insert(at.from, piece{})
	marker := m.markerFor(b, old)
	m.patches[mark].with = []piece{markup(marker.Opener() + newline + indent)}
	if !holdsAnyHTML(marker) {
		m.inside(b, old == nil || old.marker.Block() != marker.Block() || m.oldOf(b) == nil)
	}
	m.patches.insert(at.to, markup(newline+indent+marker.Closer()))
	if b.sibling(1) != nil && b.sibling(1).node.Attached() == doc.PairStart {
		m.patches.insert(at.to, m.blankLine(newlines(trail(m.src, at.to)), at.to))
	}
}
