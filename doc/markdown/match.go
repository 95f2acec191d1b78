package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// A matching says which block of a file each node of an edited document comes
// from, and so whose spelling it takes.
//
// An untouched node is found by its pointer, wherever it has moved. An edited
// leaf is matched to the one in its place if they are alike, or else to the most
// alike that is left over. A container follows its content.
type matching struct {
	untouched map[*doc.Node]*block
	edited    map[*doc.Node]*block
	used      map[*block]bool        // the blocks that edited or moved nodes come from
	suffixes  map[*doc.Node]bool     // the block suffixes that edited nodes still hold
	joined    map[*doc.Node][]*block // the two blocks, its own among them, that its text comes from
	rewritten map[*doc.Node]bool     // it only has the place of its block
}

// source returns the block that n comes from, or nil.
func (m *matching) source(n *doc.Node) *block {
	if b := m.untouched[n]; b != nil {
		return b
	}
	return m.edited[n]
}

type matcher struct {
	*matching
	inPlace    map[*doc.Node]*block // what stood where each edited node does
	leaves     []*doc.Node          // edited, in order
	containers []*doc.Node          // edited, innermost first
	gone       []*block             // not untouched in their place
}

func match(s *Source, cur *doc.Node) *matching {
	m := matcher{
		matching: &matching{
			untouched: s.blocks(), edited: map[*doc.Node]*block{}, suffixes: map[*doc.Node]bool{}, used: map[*block]bool{},
			joined: map[*doc.Node][]*block{}, rewritten: map[*doc.Node]bool{},
		},
		inPlace: map[*doc.Node]*block{},
	}
	m.pair(s.root, cur)
	var gone []*block
	for _, b := range m.gone {
		b.walk(func(b *block) {
			if isLeaf(b.node) {
				gone = append(gone, b)
			}
		})
	}
	m.matchLeaves(gone)
	m.matchJoins(gone)
	within := map[*doc.Node]*block{}
	for _, n := range m.containers {
		m.matchContainer(n, within)
	}
	return m.matching
}

// isLeaf reports whether n is matched as a whole.
func isLeaf(n *doc.Node) bool {
	return n.Type().IsLeaf() || n.Type().InlineContent() || n.Role() == doc.TableRow || is(n, rawHTML)
}

// pair goes through the children of n, which stands where b did.
func (m *matcher) pair(b *block, n *doc.Node) {
	for _, p := range diff.Blocks(b.node.Content(), n.Content()) {
		var was *block
		if 0 <= p.A && p.A < len(b.kids) {
			was = b.kids[p.A]
		}
		var kid *doc.Node
		if p.B >= 0 {
			kid = n.Content().At(p.B)
		}
		switch {
		case was != nil && kid == was.node:
		case was == nil || kid == nil || m.untouched[kid] != nil:
			if was != nil {
				m.gone = append(m.gone, was)
			}
			if kid != nil {
				m.add(kid)
			}
		case isLeaf(kid):
			m.inPlace[kid], m.gone, m.leaves = was, append(m.gone, was), append(m.leaves, kid)
		default:
			m.pair(was, kid)
			m.inPlace[kid], m.containers = was, append(m.containers, kid)
		}
	}
}

// add goes through n, which stands where nothing did.
func (m *matcher) add(n *doc.Node) {
	switch b := m.untouched[n]; {
	case b != nil:
		b.walk(func(b *block) { m.used[b] = true })
	case isLeaf(n):
		m.leaves = append(m.leaves, n)
	default:
		for _, kid := range n.Content().All() {
			m.add(kid)
		}
		m.containers = append(m.containers, n)
	}
}

func (m *matcher) take(n *doc.Node, b *block) { m.edited[n], m.used[b] = b, true }

// matchLeaves matches the edited leaves to those that are gone.
func (m *matcher) matchLeaves(gone []*block) {
	var doubtful []*doc.Node
	replaced := map[*block]bool{}
	for _, n := range m.leaves {
		if _, suffix := withoutSuffix(n.Content()); suffix != nil {
			m.suffixes[suffix] = true
		}
		if b := m.inPlace[n]; b != nil && !m.used[b] && alike(gist(b.node), gist(n)) {
			m.take(n, b)
		} else if !isEmptyParagraph(n) {
			doubtful, replaced[b] = append(doubtful, n), true
		}
	}
	if len(doubtful) == 0 {
		return
	}
	c := catalog{postings: map[string][]*entry{}}
	for _, b := range gone {
		c.add(b)
	}
	doubtful = slices.DeleteFunc(doubtful, func(n *doc.Node) bool {
		words := wordsOf(gist(n))
		// Two short blocks that were each replaced have not changed places.
		e := c.closest(n, words, func(b *block) bool { return !m.used[b] && (len(words) > 3 || m.inPlace[n] == nil || !replaced[b]) })
		if e == nil || similarity(words, e.words) < 0.5 {
			return false
		}
		m.take(n, e.block)
		return true
	})
	for _, n := range doubtful {
		words := wordsOf(gist(n))
		if b := m.inPlace[n]; b != nil && !m.used[b] {
			old := wordsOf(gist(b.node))
			m.take(n, b)
			m.rewritten[n] = len(old) > 8 && len(words) > 2 && 4*shared(words, old) < len(words) && similarity(words, old) < 0.2
		} else if e := c.closest(n, words, func(b *block) bool { return isProse(b.node) }); e != nil && 10*shared(words, e.words) >= 7*len(words) {
			m.take(n, e.block)
		}
	}
}

// matchJoins finds the nodes that start like one block and end like another, as
// after a deletion from one paragraph into the next.
func (m *matcher) matchJoins(gone []*block) {
	heirs := map[*block]*doc.Node{}
	for _, n := range m.leaves {
		heirs[m.edited[n]] = n
	}
	plain := func(b *block) bool { return isProse(b.node) && !is(b.node.Content().Last(), blockSuffix) }
	for i, b := range gone {
		n := heirs[b]
		if n == nil || !plain(b) {
			continue
		}
		for _, step := range [...]int{1, -1} {
			// How much of n's text a block explains, at the end that step points to.
			explains := func(b *block) int {
				if step > 0 {
					return commonSuffix(gist(b.node), gist(n))
				}
				return commonPrefix(gist(b.node), gist(n))
			}
			best := -1
			for j := i + step; 0 <= j && j < len(gone) && !m.used[gone[j]] && j != i+step*maxJoined; j += step {
				if best < 0 {
					best = explains(b) + 2
				}
				if size := explains(gone[j]); plain(gone[j]) && size > best {
					best, m.joined[n] = size, []*block{gone[min(i, j)], gone[max(i, j)]}
				}
			}
		}
	}
}

// maxJoined bounds the deleted blocks that matchJoins looks across.
const maxJoined = 256

// matchContainer matches n to the container around the blocks that its children
// come from. within has one such block for each container that is done.
func (m *matcher) matchContainer(n *doc.Node, within map[*doc.Node]*block) {
	inPlace := m.inPlace[n]
	if inPlace != nil && !sameKind(inPlace.node, n) {
		inPlace = nil
	}
	var found *block
	for _, kid := range n.Content().All() {
		from := m.source(kid)
		if from == nil {
			if from = within[kid]; from == nil {
				continue
			}
		}
		if within[n] == nil {
			within[n] = from
		}
		for b := from.parent; b != nil && (found == nil || found != inPlace); b = b.parent {
			if b == inPlace || found == nil && sameKind(b.node, n) {
				found = b
			}
		}
	}
	if found == nil {
		found = inPlace
	}
	if found != nil {
		m.take(n, found)
	}
}

func sameKind(a, b *doc.Node) bool {
	return a.Type() == b.Type() || isList(a) && isList(b) || isProse(a) && isProse(b)
}

// gist returns the text of n, with something for each leaf in it.
func gist(n *doc.Node) string {
	if only := n.Content().First(); n.Content().Len() == 1 && only.IsText() {
		return only.Text()
	}
	var out strings.Builder
	visit := func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if out.WriteString(n.Text()); !n.IsText() {
			if out.Len() > 0 {
				out.WriteByte(' ')
			}
			out.WriteString(n.Source() + n.Attrs().String("src"))
		}
		return true
	}
	visit(n, 0, nil, 0)
	n.Walk(0, n.Content().Size(), visit)
	return out.String()
}

// alike reports whether at least half of a and b is the same.
func alike(a, b string) bool {
	return 2*(commonPrefix(a, b)+commonSuffix(a, b)) >= max(len(a), len(b)) || similarity(wordsOf(a), wordsOf(b)) >= 0.5
}

func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// wordsOf returns the distinct words of s, sorted. In scripts without spaces,
// each character is a word.
func wordsOf(s string) []string {
	var words []string
	for field := range strings.FieldsSeq(s) {
		start := 0
		for i, r := range field {
			if i > 0 && r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				words, start = append(words, field[start:i]), i
			}
		}
		words = append(words, field[start:])
	}
	if len(words) == 0 {
		return []string{""}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// shared returns how many words two sorted lists have in common.
func shared(a, b []string) (n int) {
	for _, word := range a {
		if _, ok := slices.BinarySearch(b, word); ok {
			n++
		}
	}
	return n
}

func similarity(a, b []string) float64 { return 2 * float64(shared(a, b)) / float64(len(a)+len(b)) }

// A catalog finds blocks by their words.
type catalog struct {
	postings map[string][]*entry
}

type entry struct {
	block *block
	words []string
}

// maxPostings bounds the blocks listed under one word, so that a search takes
// time in proportion to its own words.
const maxPostings = 12

func (c catalog) add(b *block) {
	e := &entry{b, wordsOf(gist(b.node))}
	for _, word := range e.words {
		if list := c.postings[word]; len(list) < maxPostings {
			c.postings[word] = append(list, e)
		}
	}
}

// closest returns the acceptable block of n's kind that best matches words, or nil.
func (c catalog) closest(n *doc.Node, words []string, accept func(*block) bool) (best *entry) {
	scores := map[*entry]float64{}
	for _, word := range words {
		for _, e := range c.postings[word] {
			if !sameKind(e.block.node, n) || !accept(e.block) || n.Type().Keep() != "" && !n.Equal(e.block.node) {
				continue
			}
			if scores[e] += 1 / float64(len(words)+len(e.words)); best == nil || scores[e] > scores[best] {
				best = e
			}
		}
	}
	return best
}
