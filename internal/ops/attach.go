package ops

// An attachment is a hidden block that belongs to a sibling: a label above a heading, a
// line of attributes under a paragraph, or a pair of comments around a block. Its type
// says which sibling ([doc.Side]). Every op takes the two as one:
//
//	insert   goes outside both
//	move     takes both
//	delete   removes both, where other hidden blocks stay
//	replace  gives the attachment to the block that takes its owner's place
//
// If the "Tides" section of
//
//	(tides)=  # Tides  <!-- check -->  Low at six.  {: .note }
//
// is replaced by "# Tide times", the label goes to the new heading, the comment stays,
// and the attributes go with their paragraph.

import (
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// attachedRange widens the siblings from i up to j over their attachments. A pair is theirs
// only if it holds no other block.
func attachedRange(siblings doc.Fragment, i, j int) (from, to int) {
	if i == j {
		return i, j
	}
	starts, ends := 0, 0 // within the range, and with no partner there
	for k := i; k < j; k++ {
		switch side := siblings.At(k).Attached(); {
		case side == doc.PairStart:
			starts++
		case side == doc.PairEnd && starts > 0:
			starts--
		case side == doc.PairEnd:
			ends++
		}
	}
	for {
		switch before, after := siblings.At(i-1).Attached(), siblings.At(j).Attached(); {
		case before == doc.Next:
			i--
		case after == doc.Previous:
			j++
		case before == doc.PairStart && ends > 0:
			i, ends = i-1, ends-1
		case after == doc.PairEnd && starts > 0:
			j, starts = j+1, starts-1
		case before == doc.PairStart && after == doc.PairEnd:
			i, j = i-1, j+1
		default:
			return i, j
		}
	}
}

// withAttachments widens a flat span of blocks over their attachments.
func (w *writer) withAttachments(s span) (span, error) {
	siblings, start := s.from.Parent().Content(), s.from.Start(s.from.Depth())
	i, j := s.indexes()
	from, to := attachedRange(siblings, i, j)
	if from == i && to == j {
		return s, nil
	}
	return resolve(w.tx.Doc(), mapping.Range{From: start + siblings.Offset(from), To: start + siblings.Offset(to)})
}

// withoutAttachments returns blocks, less the attachments of those that a reader sees, at any depth.
func withoutAttachments(blocks doc.Fragment) doc.Fragment {
	nodes := blocks.Nodes()
	var starts []int // of the pairs that are open
	var above []int  // what belongs to the next block
	lastSeen := -1
	for k, n := range nodes {
		switch side := n.Attached(); {
		case !hidden(n):
			if !n.Type().InlineContent() {
				nodes[k] = n.WithContent(withoutAttachments(n.Content()))
			}
			for _, i := range above {
				nodes[i] = nil
			}
			above, lastSeen = nil, k
		case side == doc.Next:
			above = append(above, k)
		case side == doc.Previous && lastSeen >= 0:
			nodes[k] = nil
		case side == doc.PairStart:
			starts = append(starts, k)
		case side == doc.PairEnd && len(starts) > 0:
			start := starts[len(starts)-1]
			starts = starts[:len(starts)-1]
			if lastSeen > start {
				nodes[start], nodes[k] = nil, nil
			}
		}
	}
	return doc.NewFragment(slices.DeleteFunc(nodes, func(n *doc.Node) bool { return n == nil })...)
}

// reattach returns blocks, which replace old, with the attachments of the blocks whose places
// they take. It also returns where in that the new blocks start and end.
func reattach(old, blocks doc.Fragment) (with doc.Fragment, written mapping.Range) {
	olds, nodes := old.Nodes(), blocks.Nodes()
	if !slices.ContainsFunc(olds, func(n *doc.Node) bool { return n.Attached() != 0 }) {
		return blocks, mapping.Range{To: blocks.Size()}
	}
	before := predecessors(old.Nodes(), nodes)
	first := slices.IndexFunc(olds, func(n *doc.Node) bool { return !hidden(n) })
	if first >= 0 && before[0] == nil && !slices.Contains(before, olds[first]) {
		before[0] = olds[first] // what starts the target goes on, whatever it has become
	}
	index := map[*doc.Node]int{}
	for i, n := range olds {
		index[n] = i
	}
	for k, n := range nodes {
		var above, below doc.Fragment
		if before[k] != nil {
			i := index[before[k]]
			from, to := attachedRange(old, i, i+1)
			above, below = old.Range(from, i), old.Range(i+1, to)
		}
		if k == 0 {
			written.From = above.Size()
		}
		with = with.Append(above).Append(doc.NewFragment(n))
		written.To = with.Size()
		with = with.Append(below)
	}
	return with, written
}
