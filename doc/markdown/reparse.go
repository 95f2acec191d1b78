package markdown

import (
	"bytes"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/template"
	"github.com/stet-engine/stet/limit"
)

// This file parses a changed file by reading only the blocks around the change. The
// result is the very tree that [parse] gives, and in any doubt parse is what runs.
//
//	0  # Jobs              kept
//	1
//	2  Start early.        guard    \
//	3                               |
//	4  - Dig the [bed].    changed  | the window
//	5                               |
//	6  Then rest.          guard    /
//	7
//	8  [bed]: /plan        kept, and moved
//
// A guard is an unchanged top-level paragraph or heading below an empty line. Where one
// starts, every block above it has ended, so the parser knows nothing that it would not
// know at the start of a file. The window is parsed as a file of its own, and both guards
// must come back as they were. Had the change opened a fence, joined a list or made a term
// of line 2, one of them would not. An end of the file serves as a guard too.
//
// That leaves what passes from block to block by other ways than the parser's state:
//
//   - Looks down the file (reach.go). The window starts above every line whose rule may
//     have seen the change, and its own rules see the rest of the file.
//   - Second passes. There may be none for the window, or for anything above it.
//   - What the whole file knows: front matter, end tags, link definitions, footnotes, and
//     signs of MDX or of templates. The change must leave those as they were. To tell, the
//     old text of the window is parsed too.
//   - Limits. Those on one block hold in the window, and the file must stay within its
//     budget by an estimate that errs on the high side.

// reparse is like [parse] for f, which is the file of t after a change.
func (t *tree) reparse(f *file, lim limit.Limits) (*tree, error) {
	if patched := t.patch(f, lim); patched != nil {
		return patched, nil
	}
	return parse(f, t.dialect, lim)
}

// patch returns the tree of f, or nil if it takes a whole parse to tell.
func (t *tree) patch(f *file, lim limit.Limits) *tree {
	guessedMDX := t.grammar != t.dialect.grammar() // by a parse of its own, in another grammar
	if guessedMDX || template.FindFrontMatter(t.text) != template.FindFrontMatter(f.text) {
		return nil
	}
	w, ok := t.windowAround(diff.Extent(t.text, f.text))
	if !ok {
		return nil
	}
	growth := shift{len(f.text) - len(t.text), f.count() - t.count()}
	tags, sameTags := t.endTags.after(f.text[t.bodyStart():])
	if !sameTags {
		return nil
	}
	was, now := t.parseWindow(t.file, w, shift{}, tags, lim), t.parseWindow(f, w, growth, tags, lim)
	if was == nil || now == nil || !now.tellsAs(was) {
		return nil
	}
	cost, withinLimits := t.cost.after(was.cost, now.cost, now.count(), allowance(len(f.text), lim))
	if !withinLimits {
		return nil
	}
	return &tree{
		file: f, environment: t.environment, templated: t.templated, cost: cost,
		root:  t.spliced(w, now.root.kids, growth),
		reach: t.reach.spliced(w, now.reach, growth),
		marks: recounted(t.marks, was.marks, now.marks),
	}
}

// A window is the part of a file that is parsed again.
type window struct {
	above, below *block // its guards; nil at an end of the file
	start        shift  // where its lines start, with those of the guards
	to           int    // the offset at which they end
	first, end   int    // the indexes of the top-level blocks between the guards
}

// smallWindow is the size up to which a window is parsed whatever its share of the file.
const smallWindow = 4 << 10

// windowAround returns the window for a change to the text of t, if there is one that
// saves work.
func (t *tree) windowAround(change diff.Hunk) (w window, ok bool) {
	from := t.bodyStart()
	if change.A0 < from {
		return w, false
	}
	w = window{to: len(t.text), end: len(t.root.kids)}
	if from > 0 {
		w.first = 1
	}
	w.above = t.guardAbove(t.lineAt(change.A0))
	if w.above != nil {
		seesPast := func(l look) bool { return l.to > t.starts[w.above.first] }
		if i := slices.IndexFunc(t.looks, seesPast); i >= 0 {
			w.above = t.guardAbove(min(t.lineAt(t.looks[i].from), w.above.last+1))
		}
	}
	if w.above != nil {
		from, w.first = t.starts[w.above.first], w.above.index+1
	}
	w.start = shift{from, t.lineAt(from)}
	if w.below = t.guardBelow(t.lineAt(change.A1) + 1); w.below != nil {
		w.to, w.end = t.starts[w.below.last+1], w.below.index
	}
	guarded := w.above != nil || w.below != nil
	small := w.to-from+change.B1-change.B0 <= max(smallWindow, len(t.text)/3) // it is parsed twice
	return w, guarded && small && w.to <= t.revised
}

// bodyStart returns the offset of the first line after any front matter.
func (t *tree) bodyStart() int {
	if t.frontMatter() == "" {
		return 0
	}
	return t.starts[t.root.kids[0].last+1]
}

// guardAbove returns the last guard that ends above a line, or nil.
func (t *tree) guardAbove(line int) *block {
	kids := t.root.kids
	end := sort.Search(len(kids), func(i int) bool { return kids[i].last >= line })
	for _, b := range slices.Backward(kids[:end]) {
		if t.isGuard(b) {
			return b
		}
	}
	return nil
}

// guardBelow returns the first guard that starts below a line, or nil.
func (t *tree) guardBelow(line int) *block {
	kids := t.root.kids
	start := sort.Search(len(kids), func(i int) bool { return kids[i].first > line })
	for _, b := range kids[start:] {
		if t.isGuard(b) {
			return b
		}
	}
	return nil
}

func (t *tree) isGuard(b *block) bool {
	return isProse(b.node) && b.form != tagged && b.first > 0 && t.line(b.first-1) == ""
}

// parseWindow parses w, which has grown by growth in f, as a file of its own. Only its
// rules see the rest of f, and only its inline content the definitions of t.
//
// It returns a tree of the blocks between the guards, or nil if there is any doubt.
func (t *tree) parseWindow(f *file, w window, growth shift, tags *endTags, lim limit.Limits) *tree {
	src := strings.Clone(f.text[w.start.bytes : w.to+growth.bytes]) // or each node would keep a version of the file alive
	part := &tree{file: &file{text: src, starts: lineStarts(src)}, environment: t.environment}
	part.root = &block{last: part.count() - 1}
	read := func() (err error) {
		defer catch(&err)
		b := builder{tree: part, budget: newBudget(src, lim)}
		b.build(b.findBlocks(src, f.text[w.start.bytes:], tags), t.environment)
		return nil
	}
	if read() != nil || part.revised != neverRevised {
		return nil
	}
	kids := part.root.kids
	if w.above != nil {
		if len(kids) == 0 || !sameGuard(w.above, kids[0], w.start.lines) {
			return nil
		}
		kids = kids[1:]
	}
	if w.below != nil {
		last := len(kids) - 1
		if last < 0 || !sameGuard(w.below, kids[last], w.start.lines-growth.lines) {
			return nil
		}
		kids = kids[:last]
	}
	part.root.kids = kids
	return part
}

// sameGuard reports whether b, once it is moved down by some lines, is guard.
func sameGuard(guard, b *block, lines int) bool {
	sameLines := b.first+lines == guard.first && b.last+lines == guard.last
	return sameLines && b.form == guard.form && b.node.Equal(guard.node)
}

// tellsAs reports whether two parts tell the rest of their file the same.
func (t *tree) tellsAs(other *tree) bool {
	sameSigns := t.mdx == other.mdx && t.templated == other.templated
	return sameSigns && maps.Equal(t.footnotes, other.footnotes) && sameDefinitions(t.definitions, other.definitions)
}

// sameDefinitions reports whether a and b are equal but for their order.
func sameDefinitions(a, b []parser.LinkDefinition) bool {
	sorted := func(list []parser.LinkDefinition) []parser.LinkDefinition {
		byLabel := func(x, y parser.LinkDefinition) int { return bytes.Compare(x.Label(), y.Label()) }
		return slices.SortedFunc(slices.Values(list), byLabel)
	}
	return slices.EqualFunc(sorted(a), sorted(b), func(x, y parser.LinkDefinition) bool {
		sameTitle := bytes.Equal(x.Title(), y.Title()) && (x.Title() == nil) == (y.Title() == nil)
		return sameTitle && bytes.Equal(x.Label(), y.Label()) && bytes.Equal(x.Destination(), y.Destination())
	})
}

// A shift is how far something moves down a file.
type shift struct{ bytes, lines int }

// spliced returns a root with the blocks of t, and fresh in place of those in w.
func (t *tree) spliced(w window, fresh []*block, growth shift) *block {
	var c copier
	old := t.root
	root := &block{last: old.last + growth.lines, kids: make([]*block, 0, len(old.kids)+len(fresh))}
	c.adopt(root, old.kids[:w.first], shift{})
	c.adopt(root, fresh, w.start)
	c.adopt(root, old.kids[w.end:], growth)
	for i, b := range root.kids {
		b.index = i
	}
	nodes := make([]*doc.Node, len(fresh))
	for i, b := range fresh {
		nodes[i] = b.node
	}
	root.node = old.node.WithContent(old.node.Content().Splice(w.first, w.end, doc.NewFragment(nodes...)))
	return root
}

// A copier copies blocks from one tree to another. Their nodes stay the very same.
type copier struct {
	blocks   slab[block]
	kids     slab[*block]
	segments slab[text.Segment]
}

// adopt appends shifted copies of blocks to the children of parent.
func (c *copier) adopt(parent *block, blocks []*block, by shift) {
	for _, old := range blocks {
		b := &c.blocks.add(*old)[0]
		b.parent = parent
		b.start, b.first, b.last = b.start+by.bytes, b.first+by.lines, b.last+by.lines
		if by.bytes != 0 {
			b.lines = c.segments.add(old.lines...)
			for i := range b.lines {
				b.lines[i].Start += by.bytes
				b.lines[i].Stop += by.bytes
			}
		}
		if old.fences != nil {
			b.fences = new(*old.fences)
			b.fences.headLast += by.lines
		}
		b.kids = c.kids.add(old.kids...)[:0]
		c.adopt(b, old.kids, by)
		parent.kids = append(parent.kids, b)
	}
}

// spliced returns r for a file in which w has grown by growth, and has the reach fresh.
func (r reach) spliced(w window, fresh reach, growth shift) reach {
	next := reach{looks: make([]look, 0, len(r.looks)+len(fresh.looks)), endTags: fresh.endTags, revised: r.revised}
	if r.revised != neverRevised {
		next.revised += growth.bytes
	}
	add := func(looks []look, by int) {
		for _, l := range looks {
			next.looks = append(next.looks, look{l.from + by, l.to + by})
		}
	}
	from := func(offset int) int {
		return sort.Search(len(r.looks), func(i int) bool { return r.looks[i].from >= offset })
	}
	add(r.looks[:from(w.start.bytes)], 0)
	add(fresh.looks, w.start.bytes)
	add(r.looks[from(w.to):], growth.bytes)
	return next
}

// recounted returns the counts of a file, once those of a part have gone from was to now.
func recounted(counts, was, now map[string]int) map[string]int {
	counts = maps.Clone(counts)
	for key, n := range was {
		counts[key] -= n
	}
	for key, n := range now {
		counts[key] += n
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 0 })
	return counts
}
