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
	found   map[*doc.Node]*block
	phrases map[uint64][]*block // the textblocks that are not intact, by their words
	leaves  map[string]span     // preserved leaves, by their markup
	seed    maphash.Seed
	root    *block
}

func (w *writer) index() *origins {
	if w.origins != nil {
		return w.origins
	}
	o := &origins{blocks: map[*doc.Node]*block{}, intact: map[*block]bool{}, found: map[*doc.Node]*block{}, seed: maphash.MakeSeed(), root: w.root}
	w.root.walk(func(b *block) { o.blocks[b.node] = b })
	w.cur.Content().Walk(0, w.cur.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		b := o.blocks[n]
		if b != nil {
			o.intact[b] = true
		}
		return b == nil && !n.Type().InlineContent()
	})
	w.origins = o
	return o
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
	if b := o.blocks[n]; b != nil {
		return b
	}
	b, ok := o.found[n]
	if !ok {
		if n.Type().InlineContent() {
			b = o.byWords(n)
		} else {
			b = o.byChildren(n)
		}
		o.found[n] = b
	}
	return b
}

// byChildren returns the block that most of the children of n were in.
func (o *origins) byChildren(n *doc.Node) (best *block) {
	votes := map[*block]int{}
	for _, c := range n.Content().All() {
		if b := o.of(c); b != nil && compatible(b.parent.node, n) && !o.intact[b.parent] {
			if votes[b.parent]++; votes[b.parent] > votes[best] {
				best = b.parent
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
		o.indexPhrases(o.root)
	}
	votes, total := map[*block]int{}, 0
	o.eachPhrase(n, func(key uint64) {
		total++
		for _, b := range o.phrases[key] {
			if compatible(b.node, n) {
				if votes[b]++; votes[b] > votes[best] {
					best = b
				}
			}
		}
	})
	if 3*votes[best] < total {
		return nil
	}
	return best
}

func (o *origins) indexPhrases(b *block) {
	if o.intact[b] {
		return
	}
	for _, k := range b.kids {
		o.indexPhrases(k)
	}
	if b.line != nil {
		o.eachPhrase(b.node, func(key uint64) {
			if list := o.phrases[key]; len(list) == 0 || len(list) < maxRivals && list[len(list)-1] != b {
				o.phrases[key] = append(list, b)
			}
		})
	}
}

// eachPhrase calls visit with a hash of each word of a textblock, of each pair
// of words, and of them all.
func (o *origins) eachPhrase(n *doc.Node, visit func(uint64)) {
	const mix = 0x9E3779B97F4A7C15
	var last, all uint64
	for _, c := range n.Content().All() {
		text := c.Text()
		if !c.IsText() {
			text = c.Attrs().String("src") + c.Source()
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
	flows := func(n *doc.Node) bool { return n.Role() == doc.Paragraph || n.Role() == doc.Heading }
	switch {
	case isKept(a) || isKept(b):
		return a.Source() == b.Source()
	case a.Type() == b.Type():
		return a.Attrs().String("tag") == b.Attrs().String("tag") && a.Attrs().Bool("codeTag") == b.Attrs().Bool("codeTag")
	}
	return flows(a) && flows(b) || isList(a) && isList(b) || isCell(a) && isCell(b)
}
