package review

// Nodes do not tell all of a Markdown file. A write that changes
//
//	```js title="a.js"      to      ```js title="b.js"
//
// changes no node, and one that adds a footnote brings nodes that hold raw source. Such a
// write is described by source instead: each edit replaces top-level blocks, and has their
// text before and after. Accepting it writes that text as an op's Markdown would be written,
// under the same checks.

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/internal/vet"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform"
)

// A sourceEdit is the text of an edit's blocks.
type sourceEdit struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// compareVersions is [compare], by source where nodes would not do. written says whether
// Markdown has gone into the file as it was written, on the way from a to b.
func compareVersions(a, b filestate.Version, written bool, policy sanitize.Policy) []edit {
	edits := compare(a.Doc, b.Doc)
	if a.File.Native() == nil {
		return edits
	}
	if vetEdits(edits, policy) == nil && (!written || reproduces(a, edits, b)) {
		return edits
	}
	if bySource, ok := compareSources(a.File, b.File); ok {
		return bySource
	}
	return edits
}

// reproduces reports whether accepting edits would turn the bytes of a into those of b.
func reproduces(a filestate.Version, edits []edit, b filestate.Version) bool {
	after, err := apply(a.Doc, edits)
	tr := trace.New(a.Doc)
	if err != nil || diff.Patch(tr.Transform, after) != nil {
		return false
	}
	saved, _, err := a.File.Save(tr, nil)
	return err == nil && bytes.Equal(saved.Bytes(), b.Bytes)
}

// compareSources returns the edits between the top-level blocks of two files, by their text.
func compareSources(a, b *filestate.State) (edits []edit, ok bool) {
	x, y := a.Doc().Content(), b.Doc().Content()
	for _, h := range diff.Keys(blockSources(a), blockSources(b)) {
		for _, h := range oneByOne(h) {
			e := edit{from: x.Offset(h.A0), old: x.Range(h.A0, h.A1), new: y.Range(h.B0, h.B1), parent: a.Doc(), source: new(sourceEdit)}
			e.source.Old, _ = a.Excerpt(e.extent())
			e.source.New, ok = b.Excerpt(between(y.Offset(h.B0), y.Offset(h.B1)))
			if !ok && !e.new.Invisible() {
				return nil, false
			}
			edits = append(edits, e)
		}
	}
	return edits, true
}

func blockSources(file *filestate.State) (sources []string) {
	for pos, n := range file.Doc().Content().From(0) {
		source, _ := file.Excerpt(between(pos, pos+n.Size()))
		sources = append(sources, source)
	}
	return sources
}

// oneByOne splits h into one hunk a block, if it has as many on both sides.
func oneByOne(h diff.Hunk) (hunks []diff.Hunk) {
	if h.A1-h.A0 != h.B1-h.B0 {
		return []diff.Hunk{h}
	}
	for i := range h.A1 - h.A0 {
		hunks = append(hunks, diff.Hunk{A0: h.A0 + i, A1: h.A0 + i + 1, B0: h.B0 + i, B1: h.B0 + i + 1})
	}
	return hunks
}

// defines reports whether e adds or removes a link definition or a footnote, on which
// other edits may depend.
func (e edit) defines() bool {
	return e.source != nil && strings.Count(e.source.New, "]:") != strings.Count(e.source.Old, "]:")
}

// readSources gives each of edits that has a source the content which that spells here.
func (r resolver) readSources(edits []edit) error {
	var all []string
	for _, e := range edits {
		if e.source != nil {
			all = append(all, e.source.New)
		}
	}
	for i := range edits {
		e := &edits[i]
		if e.source == nil {
			continue
		}
		at, err := r.Doc().Resolve(e.from)
		if err != nil || r.file.Native() == nil || at.Depth() > 0 {
			return errors.New("it is Markdown, which has no place here")
		}
		if old, _ := r.file.Excerpt(e.extent()); old != e.source.Old {
			return anchor.ErrChanged
		}
		if e.passage, err = r.file.Native().Read(e.source.New, all, at); err != nil {
			return fmt.Errorf("its content is not valid here: %v", err)
		}
		if e.passage == nil {
			continue // it has no text, and its nodes are vetted as any are
		}
		if err := vet.New(r.policy).Passage(r.file.Native(), e.passage); err != nil {
			return fmt.Errorf("it brings in %w", err)
		}
		e.new = e.passage.Content()
	}
	return nil
}

// result returns the version that edits, which are in order and apart, make of d.
func result(d *doc.Node, edits []edit) (filestate.Version, error) {
	after, err := apply(d, edits)
	v := filestate.Version{Doc: after}
	for _, e := range edits {
		if e.passage != nil {
			v.Passages = append(v.Passages, format.Written{Passage: e.passage})
		}
	}
	if v.Passages == nil {
		return v, err
	}
	for _, e := range slices.Backward(edits) { // a diff would keep old nodes in place of a passage's
		v.Steps = append(v.Steps, transform.ReplaceStep{From: e.from, To: e.to(), Slice: doc.Slice{Content: e.new}})
	}
	return v, err
}
