package review

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// widenInsertions returns the edits of one change, with each insertion of words widened
// to the word on each side. It is on those words that the insertion depends.
func widenInsertions(edits []edit) []edit {
	out := slices.Clone(edits)
	for i, e := range edits {
		if !e.inline() || e.old.Size() > 0 {
			continue
		}
		content, at := e.parent.Content(), e.from-e.start
		from, to := wordsAround(content, at)
		if i > 0 { // it must not reach into its neighbors
			from = max(from, out[i-1].to()-e.start)
		}
		if i+1 < len(edits) {
			to = min(to, edits[i+1].from-e.start)
		}
		out[i].from, out[i].old = e.start+from, content.Cut(from, to)
		out[i].new = content.Cut(from, at).Append(e.new).Append(content.Cut(at, to))
	}
	return out
}

// wordsAround returns the range of inline content from the word before the position
// at to the word after it, with any spaces between.
func wordsAround(content doc.Fragment, at int) (from, to int) {
	keys, starts := diff.Tokens(content)
	isSpace := func(i int) bool { return keys[i][0] == ' ' }
	next, _ := slices.BinarySearch(starts, at)
	first, last := max(next-1, 0), next
	for first > 0 && isSpace(first) {
		first--
	}
	for last < len(keys) && isSpace(last) {
		last++
	}
	return starts[first], starts[min(last+1, len(keys))]
}

// editAt returns the edit that puts now in place of the siblings from a position on.
func editAt(d *doc.Node, from, size int, now doc.Fragment) (edit, bool) {
	p, err := d.Resolve(from)
	if err != nil {
		return edit{}, false
	}
	q, err := d.Resolve(from + size)
	start := p.Start(p.Depth())
	if err != nil || q.Start(q.Depth()) != start {
		return edit{}, false
	}
	old := p.Parent().Content().Cut(from-start, from+size-start)
	return edit{from: from, old: old, new: now, parent: p.Parent(), start: start}, true
}

// inOrder sorts edits, and reports whether they lie apart.
func inOrder(edits []edit) bool {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to()-b.to()) })
	for i := 1; i < len(edits); i++ {
		if edits[i].from < edits[i-1].to() {
			return false
		}
	}
	return true
}

// reuse puts the document's own blocks in place of their copies in the new
// content. That is how a moved block keeps its bytes in a file.
func reuse(edits []edit) {
	own := map[string][]*doc.Node{}
	for _, e := range edits {
		each(e.old, func(n *doc.Node) {
			if n.Type().IsBlock() {
				own[likeness(n)] = append(own[likeness(n)], n)
			}
		})
	}
	var swap func(doc.Fragment) doc.Fragment
	swap = func(f doc.Fragment) doc.Fragment {
		nodes := f.Nodes()
		for i, n := range nodes {
			key := likeness(n)
			if at := slices.IndexFunc(own[key], n.Equal); at >= 0 {
				nodes[i] = own[key][at]
				own[key] = slices.Delete(own[key], at, at+1)
			} else if !n.Type().IsLeaf() && !n.Type().InlineContent() {
				nodes[i] = n.WithContent(swap(n.Content()))
			}
		}
		return doc.NewFragment(nodes...)
	}
	for i, e := range edits {
		if len(own) > 0 && !e.inline() && e.passage == nil {
			edits[i].new = swap(e.new)
		}
	}
}

// likeness returns a key that equal nodes share, and few others.
func likeness(n *doc.Node) string {
	return fmt.Sprint(n.Type().Name(), n.Size(), n.Content().Summary(24))
}
