package review

import (
	"reflect"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// An edit puts new siblings in place of old ones: words in a textblock, or blocks.
type edit struct {
	from     int
	old, new doc.Fragment
	parent   *doc.Node
	start    int // of the parent's content

	// Of an edit that is described by its source:
	source  *sourceEdit
	passage format.Passage // which new is the content of; nil until the source is read
}

func (e edit) to() int               { return e.from + e.old.Size() }
func (e edit) extent() mapping.Range { return mapping.Range{From: e.from, To: e.to()} }
func (e edit) inline() bool          { return e.parent.Type().InlineContent() }

func (e edit) sameContent(other edit) bool {
	return e.old.Equal(other.old) && e.new.Equal(other.new) && reflect.DeepEqual(e.source, other.source)
}

// compare returns the edits, in order and apart, that turn the content of a into that of b.
func compare(a, b *doc.Node) []edit {
	var edits []edit
	for _, e := range diff.Script(a, b) {
		old, now := e.Old.First(), e.New.First()
		reworded := e.Paired && old.Type().InlineContent() && (old.SameMarkup(now) || e.Parent == nil)
		if !reworded {
			edits = append(edits, edit{from: e.Pos, old: e.Old, new: e.New, parent: e.Parent, start: e.Start})
			continue
		}
		x, y, start := old.Content(), now.Content(), e.Pos+1
		for _, h := range diff.Phrases(x, y) {
			edits = append(edits, edit{from: start + h.A0, old: x.Cut(h.A0, h.A1), new: y.Cut(h.B0, h.B1), parent: old, start: start})
		}
	}
	return edits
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
