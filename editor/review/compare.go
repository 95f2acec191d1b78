package review

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// An edit puts new siblings in place of old ones: words in a textblock, or blocks.
type edit struct {
	from     int
	old, new doc.Fragment
	parent   *doc.Node
	start    int // of the parent's content
}

func (e edit) to() int               { return e.from + e.old.Size() }
func (e edit) extent() mapping.Range { return mapping.Range{From: e.from, To: e.to()} }
func (e edit) inline() bool          { return e.parent.Type().InlineContent() }

// compare returns the edits, in order and apart, that turn the content of a into that of b.
func compare(a, b *doc.Node) []edit { return appendEdits(nil, a, b, 0) }

func appendEdits(edits []edit, a, b *doc.Node, start int) []edit {
	x, y := a.Content(), b.Content()
	if a.Type().InlineContent() {
		for _, h := range wordHunks(x, y) {
			edits = append(edits, edit{start + h.A0, x.Cut(h.A0, h.A1), y.Cut(h.B0, h.B1), a, start})
		}
		return edits
	}
	i, j := 0, 0 // the children up to these are done
	upTo := func(endA, endB int) {
		if i < endA || j < endB {
			edits = append(edits, edit{start + x.Offset(i), x.Range(i, endA), y.Range(j, endB), a, start})
		}
		i, j = endA, endB
	}
	for _, p := range diff.Blocks(x, y) {
		if p.A < 0 || p.B < 0 {
			continue
		}
		upTo(p.A, p.B)
		switch old, now := x.At(p.A), y.At(p.B); {
		case old.Equal(now):
		case old.SameMarkup(now):
			edits = appendEdits(edits, old, now, start+x.Offset(p.A)+1)
		default:
			upTo(p.A+1, p.B+1)
		}
		i, j = p.A+1, p.B+1
	}
	upTo(x.Len(), y.Len())
	return edits
}

// words splits inline content into words and other single characters. It returns
// a key for each that includes its marks, and where each starts, and then the end.
func words(f doc.Fragment) (keys []string, starts []int) {
	last := ""
	for pos, n := range f.From(0) {
		if !n.IsText() {
			keys, starts, last = append(keys, string(n.AppendJSON(nil))), append(starts, pos), ""
			continue
		}
		var marks []byte
		for m := range n.Marks().All() {
			marks = doc.AppendValue(append(marks, m.Type().Name()...), m.Attrs())
		}
		for _, word := range split(n.Text()) {
			if key := word + "\x00" + string(marks); joined(last, word) {
				keys[len(keys)-1] += key
			} else {
				keys, starts = append(keys, key), append(starts, pos)
			}
			pos, last = pos+doc.Units(word), word
		}
	}
	return keys, append(starts, f.Size())
}

// split cuts text into words and other single characters.
func split(text string) (parts []string) {
	for text != "" {
		n := strings.IndexFunc(text, func(r rune) bool { return !inWord(r) })
		if n < 0 {
			n = len(text)
		} else if n == 0 {
			_, n = utf8.DecodeRuneInString(text)
		}
		parts, text = append(parts, text[:n]), text[n:]
	}
	return parts
}

// phrases returns the hunks between two lists of words. Those with only a space
// between them are joined, since that space is shared by chance.
func phrases(a, b []string) (hunks []diff.Hunk) {
	for _, h := range diff.Keys(a, b) {
		if n := len(hunks); n > 0 && (h.A0 == hunks[n-1].A1 || h.A0 == hunks[n-1].A1+1 && a[h.A0-1][0] == ' ') {
			hunks[n-1].A1, hunks[n-1].B1 = h.A1, h.B1
		} else {
			hunks = append(hunks, h)
		}
	}
	return hunks
}

// wordHunks returns the positions at which two runs of inline content differ, in
// their words or marks.
func wordHunks(a, b doc.Fragment) []diff.Hunk {
	x, xStarts := words(a)
	y, yStarts := words(b)
	return placed(phrases(x, y), xStarts, yStarts)
}

// placed turns hunks between two lists of words into hunks between their starts.
func placed(hunks []diff.Hunk, xStarts, yStarts []int) []diff.Hunk {
	for i, h := range hunks {
		hunks[i] = diff.Hunk{A0: xStarts[h.A0], A1: xStarts[h.A1], B0: yStarts[h.B0], B1: yStarts[h.B1]}
	}
	return hunks
}

// each calls visit for every node in f, at any depth.
func each(f doc.Fragment, visit func(*doc.Node)) {
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		visit(n)
		return true
	})
}

// group sorts edits of d into changes that make sense alone. These stay together:
// the edits in one textblock, those to the grid of one table, and content that
// leaves one place and arrives at another.
func group(d *doc.Node, edits []edit) [][]edit {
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
	left, grids := map[string]int{}, map[int]int{}
	for i, e := range edits {
		leader[i] = i
		if i > 0 && (e.inline() && e.start == edits[i-1].start || splits(edits[i-1], e)) {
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

// passages returns keys for what one side of e has and the other lacks. A long
// text goes by its two ends, so that it is still known after a small edit.
func (e edit) passages(side, other doc.Fragment) map[string]bool {
	keys := map[string]bool{}
	mark := func(f doc.Fragment, present bool) {
		set := func(text string) {
			if text = strings.TrimSpace(text); text == "" {
				return
			}
			for _, key := range [...]string{text[:min(len(text), enough)], text[max(len(text)-enough, 0):]} {
				if keys[key] = true; !present {
					delete(keys, key)
				}
			}
		}
		if e.inline() && other.Size() == 0 {
			set(f.PlainText())
		}
		each(f, func(n *doc.Node) {
			if n.Type().InlineContent() {
				set(n.Content().PlainText())
			} else if n.Type().IsLeaf() && !n.IsText() && n.Role() != doc.HardBreak {
				keys[string(n.AppendJSON(nil))] = present
			}
		})
	}
	mark(side, true)
	mark(other, false)
	for key, present := range keys {
		if !present {
			delete(keys, key)
		}
	}
	return keys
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

// apply returns d after edits, which are in order and apart.
func apply(d *doc.Node, edits []edit) (*doc.Node, error) {
	for _, e := range slices.Backward(edits) {
		var err error
		if d, err = d.Replace(e.from, e.to(), doc.Slice{Content: e.new}); err != nil {
			return nil, err
		}
	}
	return d, nil
}
