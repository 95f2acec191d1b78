package page

import (
	"hash/maphash"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// origins finds the block of the source that a node in a new place came from,
// so that it keeps its spelling when it is moved, wrapped, lifted or split,
// even if it is edited too. A wrong guess costs only spelling.
type origins struct {
	blocks  map[*doc.Node]*block // every node of the source
	intact  map[*block]bool      // the blocks that the current document still has
	owners  map[*doc.Node]*block // the inline nodes of the other textblocks
	traced  map[*doc.Node]*block // results of byPointers
	found   map[*doc.Node]*block
	phrases map[uint64][]*block // the textblocks that are not intact, by their words
	leaves  map[string]span     // preserved leaves, by their markup
	seed    maphash.Seed
	claims  map[*block]bool // the origins of all changed nodes
	root    *block
	cur     *doc.Node
}

func (w *writer) index() *origins {
	if w.origins != nil {
		return w.origins
	}
	type table = map[*doc.Node]*block
	o := &origins{blocks: table{}, owners: table{}, traced: table{}, found: table{}, intact: map[*block]bool{}, seed: maphash.MakeSeed(), root: w.root, cur: w.cur}
	w.root.walk(func(b *block) { o.blocks[b.node] = b })
	w.cur.Content().Walk(0, w.cur.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		b := o.blocks[n]
		if b != nil {
			o.intact[b] = true
		}
		return b == nil && !n.Type().InlineContent()
	})
	o.eachChanged(w.root, func(b *block) {
		for _, n := range b.node.Content().All() {
			o.owners[n] = b
		}
	})
	w.origins = o
	return o
}

// eachChanged calls visit for the textblocks in b that are not intact.
func (o *origins) eachChanged(b *block, visit func(*block)) {
	if o.intact[b] {
		return
	}
	for _, k := range b.kids {
		o.eachChanged(k, visit)
	}
	if b.line != nil {
		visit(b)
	}
}

// kept returns where the source has a preserved leaf with this markup.
func (o *origins) kept(s *Source, source string) (span, bool) {
	if o.leaves == nil {
		o.leaves = map[string]span{}
		add := func(at span) { o.leaves[strings.ToValidUTF8(unixLines(at.in(s.src)), "\uFFFD")] = at }
		o.root.walk(func(b *block) {
			if isKept(b.node) {
				add(b.open)
			} else if b.line != nil {
				for _, e := range b.line.events {
					if e.kind == leafEvent {
						add(e.span)
					}
				}
			}
		})
	}
	at, ok := o.leaves[source]
	return at, ok
}

// of returns the origin of n, or nil.
func (o *origins) of(n *doc.Node) *block {
	b, ok := o.byPointers(n)
	if !ok {
		b, ok = o.found[n]
	}
	if !ok {
		if n.Type().InlineContent() {
			b = o.byWords(n)
		} else {
			b = o.vote(n, func(c *doc.Node) *block { return parentOf(o.of(c)) })
		}
		o.found[n] = b
	}
	return b
}

// claimed reports whether b is the origin of some node.
func (o *origins) claimed(b *block) bool {
	if o.claims == nil {
		o.claims = map[*block]bool{}
		o.cur.Content().Walk(0, o.cur.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
			o.claims[o.of(n)] = true
			return o.blocks[n] == nil && !n.Type().InlineContent()
		})
	}
	return o.claims[b]
}

// byPointers returns the origin of n if n still has some of its very nodes.
func (o *origins) byPointers(n *doc.Node) (b *block, ok bool) {
	if b = o.blocks[n]; b != nil {
		return b, true
	}
	if b, ok = o.traced[n]; !ok {
		b = o.vote(n, func(c *doc.Node) *block {
			if c.Type().IsInline() {
				return o.owners[c]
			}
			from, _ := o.byPointers(c)
			return parentOf(from)
		})
		o.traced[n] = b
	}
	return b, b != nil
}

func parentOf(b *block) *block {
	if b == nil {
		return nil
	}
	return b.parent
}

// vote returns the block that most of the children of n were in.
func (o *origins) vote(n *doc.Node, home func(child *doc.Node) *block) (best *block) {
	votes := map[*block]int{}
	for _, c := range n.Content().All() {
		if b := home(c); b != nil && compatible(b.node, n) && !o.intact[b] {
			if votes[b]++; votes[b] > votes[best] {
				best = b
			}
		}
	}
	return best
}

// maxRivals bounds the blocks that one phrase votes for.
const maxRivals = 4

// byWords returns the changed textblock that has most of the phrases of n, if
// that is a fair share of them.
func (o *origins) byWords(n *doc.Node) (best *block) {
	if o.phrases == nil {
		o.phrases = map[uint64][]*block{}
		o.eachChanged(o.root, func(b *block) {
			o.eachPhrase(b.node, func(key uint64) {
				if list := o.phrases[key]; len(list) == 0 || len(list) < maxRivals && list[len(list)-1] != b {
					o.phrases[key] = append(list, b)
				}
			})
		})
	}
	votes, total := map[*block]int{}, 0
	o.eachPhrase(n, func(key uint64) {
		total++
		for _, b := range o.phrases[key] {
			if votes[b]++; votes[b] > votes[best] {
				best = b
			}
		}
	})
	if 3*votes[best] < total {
		return nil
	}
	return best
}

// likeness returns the share of the first phrases of b that a has too.
func (o *origins) likeness(a, b *doc.Node) float64 {
	const enough = 2 << 10 // positions
	phrases := func(n *doc.Node, visit func(uint64)) {
		doc.NewFragment(n).Walk(0, min(n.Size(), enough), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
			if n.Type().InlineContent() {
				o.eachPhrase(n, visit)
			}
			return !n.Type().InlineContent()
		})
	}
	has, shared, total := map[uint64]bool{}, 0.0, 0.0
	phrases(a, func(key uint64) { has[key] = true })
	phrases(b, func(key uint64) {
		if total++; has[key] {
			shared++
		}
	})
	return shared / max(total, 1)
}

// eachPhrase calls visit with a hash of each word of a textblock, of each pair
// of words, and of them all. Addresses count as words.
func (o *origins) eachPhrase(n *doc.Node, visit func(uint64)) {
	const mix = 0x9E3779B97F4A7C15
	var last, all uint64
	for _, c := range n.Content().All() {
		text := c.Text()
		if !c.IsText() {
			text = c.Attrs().String("src") + c.Source()
		}
		for m := range c.Marks().All() {
			if href := m.Attrs().String("href"); href != "" {
				visit(maphash.String(o.seed, href))
			}
		}
		for word := range strings.FieldsSeq(text) {
			h := maphash.String(o.seed, word)
			if visit(h); last != 0 {
				visit(last*mix + h)
			}
			last, all = h, (all+h)*mix
		}
	}
	if all != 0 {
		visit(all)
	}
}

// compatible reports whether the source of a can be patched into b.
func compatible(a, b *doc.Node) bool {
	switch {
	case isKept(a) || isKept(b):
		return a.Source() == b.Source()
	case a.Type() == b.Type():
		return a.Attrs().String("tag") == b.Attrs().String("tag")
	}
	return a.Type().InlineContent() && b.Type().InlineContent() || isList(a) && isList(b) || isCell(a) && isCell(b)
}
