package review

// An edit by source replaces a whole list to change one word of it, and a new title replaces
// all of the front matter. A proposal can be committed, and must not hold the rest of that
// text, which the owner may yet delete. So it holds a patch: the words that go and come,
// and where.

import (
	"hash/crc32"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/mapping"
)

// A patch turns the source of some blocks into their new source.
type patch struct {
	Blocks int         `json:"blocks"`
	Attr   string      `json:"attr,omitempty"` // that has the source, if the block is a leaf
	Size   int         `json:"size"`           // of their source, in bytes
	Sum    uint16      `json:"sum"`            // as short as an anchor's digests, for the same reason
	Parts  []patchPart `json:"parts"`
}

// A patchPart replaces Old, at the offset At, with New.
type patchPart struct {
	At  int    `json:"at"`
	Old string `json:"old"`
	New string `json:"new"`
}

func shortSum(source string) uint16 { return uint16(crc32.ChecksumIEEE([]byte(source))) }

// patchOf returns the patch that stands for e, or nil if e needs none.
func patchOf(e edit) *patch {
	if e.source != nil {
		if strings.TrimSpace(e.source.Old) == "" || strings.TrimSpace(e.source.New) == "" {
			return nil
		}
		return newPatch(e.old.Len(), "", e.source.Old, e.source.New)
	}
	if e.old.Len() != 1 || e.new.Len() != 1 || e.inline() || !e.old.First().Type().IsLeaf() {
		return nil
	}
	old, now := e.old.First(), e.new.First()
	for name := range old.Attrs().All() {
		was, is := old.Attrs().String(name), now.Attrs().String(name)
		if patched, err := withAttr(old, name, is); err == nil && was != is && patched.Equal(now) {
			return newPatch(1, name, was, is)
		}
	}
	return nil
}

func withAttr(n *doc.Node, name, value string) (*doc.Node, error) {
	return n.WithAttrs(n.Attrs().With(name, value))
}

func newPatch(blocks int, attr, old, now string) *patch {
	p := &patch{Blocks: blocks, Attr: attr, Size: len(old), Sum: shortSum(old)}
	for _, h := range diff.TextPhrases(old, now) {
		p.Parts = append(p.Parts, patchPart{h.A0, old[h.A0:h.A1], now[h.B0:h.B1]})
	}
	return p
}

// describePatch returns the stored form of e, for which p stands.
func (r resolver) describePatch(e edit, p *patch) storedEdit {
	at := r.Beside(e.from, mapping.After)
	at.Above = 0 // it belongs to its own blocks, whichever section comes before them
	none := encodeNodes(doc.Fragment{})
	return storedEdit{Parent: e.parent.Type().Name(), Old: none, New: none, Patch: p, At: at}
}

// locatePatch is [resolver.locate] for an edit that has a patch.
func (r resolver) locatePatch(s storedEdit) (edit, error) {
	from, err := r.place(s)
	if err != nil {
		return edit{}, err
	}
	at, err := r.Doc().Resolve(from)
	if err != nil || at.Parent().Type().InlineContent() {
		return edit{}, anchor.ErrChanged
	}
	p, siblings, first := s.Patch, at.Parent().Content(), at.Index(at.Depth())
	if p.Blocks < 1 || p.Blocks > siblings.Len()-first {
		return edit{}, anchor.ErrChanged
	}
	e, ok := editAt(r.Doc(), from, siblings.Range(first, first+p.Blocks).Size(), doc.Fragment{})
	switch {
	case !ok:
	case p.Attr != "":
		e.new, ok = p.applyToLeaf(e.old)
	default:
		e.source = new(sourceEdit)
		e.source.Old, _ = r.file.Excerpt(e.extent())
		e.source.New, ok = p.apply(e.source.Old)
	}
	if !ok {
		return edit{}, anchor.ErrChanged
	}
	return e, nil
}

// applyToLeaf returns old, which must be one leaf, with its attribute patched.
func (p *patch) applyToLeaf(old doc.Fragment) (doc.Fragment, bool) {
	leaf := old.First()
	value, ok := p.apply(leaf.Attrs().String(p.Attr))
	if !ok || old.Len() > 1 || !leaf.Type().IsLeaf() {
		return old, false
	}
	patched, err := withAttr(leaf, p.Attr, value)
	if err != nil || patched.Check() != nil {
		return old, false
	}
	return doc.NewFragment(patched), true
}

// apply returns the new source, and false if old is not what p was made for.
func (p *patch) apply(old string) (string, bool) {
	if len(old) != p.Size || shortSum(old) != p.Sum {
		return "", false
	}
	var now strings.Builder
	done := 0
	for _, part := range p.Parts {
		if part.At < done || part.At > len(old) || !strings.HasPrefix(old[part.At:], part.Old) {
			return "", false
		}
		now.WriteString(old[done:part.At] + part.New)
		done = part.At + len(part.Old)
	}
	return now.String() + old[done:], true
}

// texts returns all that p removes, and all that it adds.
func (p *patch) texts() (old, now string) {
	var removed, added []string
	for _, part := range p.Parts {
		removed, added = append(removed, part.Old), append(added, part.New)
	}
	return strings.Join(removed, " … "), strings.Join(added, " … ")
}
