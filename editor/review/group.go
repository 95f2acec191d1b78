package review

import (
	"maps"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// group sorts edits of d into changes that make sense alone. These stay together:
// the edits in one textblock, those to the grid of one table, and content that
// leaves one place and arrives at another. With a new definition, all do.
func group(d *doc.Node, edits []edit) [][]edit {
	if slices.ContainsFunc(edits, edit.defines) {
		return [][]edit{edits}
	}
	// The edits of a change are linked by leader, up to its first.
	leader := make([]int, len(edits))
	var lead func(int) int
	lead = func(i int) int {
		if leader[i] != i {
			leader[i] = lead(leader[i])
		}
		return leader[i]
	}
	join := func(i, j int) {
		i, j = lead(i), lead(j)
		leader[max(i, j)] = min(i, j)
	}
	left := map[string]int{} // the edit that removes each passage
	grids := map[int]int{}   // an edit of the cells of each table
	for i, e := range edits {
		leader[i] = i
		if i > 0 && (sameTextblock(edits[i-1], e) || splits(edits[i-1], e)) {
			join(i-1, i)
		}
		for key := range e.passages(e.old, e.new) {
			left[key] = i
		}
		if e.parent.Role() == doc.TableRow {
			grids[tableOf(d, e)] = i
		}
	}
	for i, e := range edits {
		for key := range e.passages(e.new, e.old) {
			if j, ok := left[key]; ok {
				join(i, j)
			}
		}
		if j, ok := grids[tableOf(d, e)]; ok {
			join(i, j)
		}
	}
	changes := make([][]edit, len(edits))
	for i, e := range edits {
		changes[lead(i)] = append(changes[lead(i)], e)
	}
	return slices.DeleteFunc(changes, func(c []edit) bool { return c == nil })
}

func sameTextblock(a, b edit) bool { return b.inline() && a.start == b.start }

// tableOf returns where the content starts of the table whose rows or cells e
// edits, or -1.
func tableOf(d *doc.Node, e edit) int {
	switch e.parent.Role() {
	case doc.Table:
		return e.start
	case doc.TableRow:
		if p, err := d.Resolve(e.start - 1); err == nil {
			return p.Start(p.Depth())
		}
	}
	return -1
}

// passages returns keys for what one side of e has and the other lacks.
func (e edit) passages(side, other doc.Fragment) map[string]bool {
	keys := blockKeys(side)
	if e.inline() && other.Size() == 0 {
		addTextKeys(keys, side.PlainText())
	}
	shared := blockKeys(other)
	maps.DeleteFunc(keys, func(key string, _ bool) bool { return shared[key] })
	return keys
}

// blockKeys returns keys for the textblocks and leaves in content.
func blockKeys(content doc.Fragment) map[string]bool {
	keys := map[string]bool{}
	each(content, func(n *doc.Node) {
		switch {
		case n.Type().InlineContent():
			addTextKeys(keys, n.Content().PlainText())
		case n.Type().IsLeaf() && !n.IsText() && n.Role() != doc.HardBreak:
			keys[string(n.AppendJSON(nil))] = true
		}
	})
	return keys
}

// addTextKeys adds the two ends of text, so that it is still known after a small edit.
func addTextKeys(keys map[string]bool, text string) {
	const length = 24 // bytes, which two passages rarely share by chance
	text = strings.TrimSpace(text)
	if text != "" {
		keys[text[:min(len(text), length)]] = true
		keys[text[max(len(text)-length, 0):]] = true
	}
}

// splits reports whether two edits in a row carry text across the edge of a
// textblock, as splitting or joining it does.
func splits(a, b edit) bool {
	if a.inline() == b.inline() || b.from-a.to() != 1 {
		return false
	}
	text, blocks, far := a, b, doc.Fragment.Last
	if b.inline() {
		text, blocks, far = b, a, doc.Fragment.First
	}
	holds := func(words, blocks doc.Fragment) bool {
		return blocks.Len() > 0 && strings.Contains(words.PlainText(), strings.TrimSpace(far(blocks).Content().PlainText())) && words.Size() > 0
	}
	return holds(text.old, blocks.new) || holds(text.new, blocks.old)
}

// each calls visit for every node in f, at any depth.
func each(f doc.Fragment, visit func(*doc.Node)) {
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		visit(n)
		return true
	})
}
