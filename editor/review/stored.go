package review

// A proposal outlives the process that made it, so it cannot hold positions. Each of
// its edits is stored as the nodes that go, the nodes that come, and an anchor.
//
// "Pay within 30 days" to "Pay within 60 days" is stored as old "30", new "60", and
// an anchor on "30". To show or accept it, a resolver finds that anchor, checks that
// the old nodes are still what is there, and vets the new ones. If any of that fails,
// the change is a conflict.

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
)

// A storedEdit is an edit that can be found in a later version of its document.
type storedEdit struct {
	Parent string            `json:"parent"` // its type
	Old    []json.RawMessage `json:"old"`
	New    []json.RawMessage `json:"new"`
	// Source is the text of Old and New, if nodes do not tell all of the edit.
	Source *sourceEdit `json:"source,omitempty"`
	// Patch stands for all three, if they would hold text that the edit leaves alone.
	Patch *patch `json:"patch,omitempty"`
	// At anchors Old, or a point in a textblock. A point between blocks is
	// anchored by the block on each side instead.
	At   *anchor.Anchor `json:"at,omitempty"`
	Prev *anchor.Anchor `json:"prev,omitempty"`
	Next *anchor.Anchor `json:"next,omitempty"`
	// Inside is only read, from format 1, where it anchors an empty parent.
	Inside *anchor.Anchor `json:"inside,omitempty"`
	// Misread marks an edit from format 1 that would break syntax which it took for text.
	Misread bool `json:"misread,omitempty"`
}

// anchorPoint anchors e, which has no old content, at pos.
func (e *storedEdit) anchorPoint(x *anchor.Index, pos int) {
	p, err := x.Doc().Resolve(pos)
	if err != nil {
		return
	}
	if p.Parent().Type().InlineContent() || p.Parent().Content().Len() == 0 {
		e.At = x.Describe(between(pos, pos))
		return
	}
	if p.NodeBefore() != nil {
		e.Prev = x.Beside(pos, mapping.Before)
	}
	if p.NodeAfter() != nil {
		e.Next = x.Beside(pos, mapping.After)
	}
}

// decode returns the content of e, which is not trusted.
func (e storedEdit) decode(schema *doc.Schema, lim limit.Limits) (old, now doc.Fragment, err error) {
	if old, err = decodeNodes(e.Old, schema, lim); err != nil {
		return old, now, err
	}
	now, err = decodeNodes(e.New, schema, lim)
	return old, now, err
}

func decodeNodes(list []json.RawMessage, schema *doc.Schema, lim limit.Limits) (doc.Fragment, error) {
	var nodes []*doc.Node
	for _, data := range list {
		n, err := schema.ParseNode(data, lim)
		if err == nil {
			err = n.Check()
		}
		if err != nil {
			return doc.Fragment{}, err
		}
		nodes = append(nodes, n)
	}
	return doc.NewFragment(nodes...), nil
}

func encodeNodes(content doc.Fragment) []json.RawMessage {
	list := []json.RawMessage{}
	for _, n := range content.All() {
		list = append(list, n.AppendJSON(nil))
	}
	return list
}

// A resolver turns edits of one version of a document into stored ones, and back.
type resolver struct {
	*anchor.Index
	file   *filestate.State // nil if there is none
	policy sanitize.Policy
}

func newResolver(v filestate.Version, policy sanitize.Policy) resolver {
	return resolver{anchor.NewIndex(v.Doc), v.File, policy}
}

// describe returns e in its stored form.
func (r resolver) describe(e edit) storedEdit {
	if p := patchOf(e); p != nil {
		return r.describePatch(e, p)
	}
	s := storedEdit{Parent: e.parent.Type().Name(), Old: encodeNodes(e.old), New: encodeNodes(e.new), Source: e.source}
	if e.old.Size() > 0 {
		s.At = r.Describe(e.extent())
	} else {
		s.anchorPoint(r.Index, e.from)
	}
	return s
}

// place returns where s starts.
func (r resolver) place(s storedEdit) (int, error) {
	if s.At != nil {
		found, err := r.Find(s.At)
		return found.From, err
	}
	var places []int
	for _, side := range [...]*anchor.Anchor{s.Prev, s.Next} {
		if side == nil {
			continue
		}
		if found, err := r.Find(side); err == nil {
			places = append(places, found.From)
		}
	}
	places = slices.Compact(places)
	if len(places) != 1 {
		return 0, errors.New("the text around it has changed")
	}
	return places[0], nil
}

// resolve returns the edits of a stored change, vetted and ready to apply. An
// error says why the change is a conflict.
func (r resolver) resolve(stored []storedEdit) ([]edit, error) {
	var edits []edit
	for _, s := range stored {
		if s.Misread {
			return nil, errMisread
		}
		e, err := r.locate(s)
		if err != nil {
			return nil, err
		}
		edits = append(edits, e)
	}
	if !inOrder(edits) {
		return nil, errors.New("its parts now overlap")
	}
	if err := r.readSources(edits); err != nil {
		return nil, err
	}
	if err := vetEdits(edits, r.policy); err != nil {
		return nil, err
	}
	reuse(edits)
	if _, err := apply(r.Doc(), edits); err != nil {
		return nil, errors.New("it no longer fits its place")
	}
	return edits, nil
}

// locate returns s as an edit of the document, if what it removes is still there.
func (r resolver) locate(s storedEdit) (edit, error) {
	if s.Patch != nil {
		return r.locatePatch(s)
	}
	old, now, err := s.decode(r.Doc().Schema(), r.policy.Limits)
	if err != nil {
		return edit{}, fmt.Errorf("its content is not valid here: %v", err)
	}
	from, err := r.place(s)
	if err != nil {
		return edit{}, err
	}
	e, ok := editAt(r.Doc(), from, old.Size(), now)
	if !ok || !e.old.Equal(old) {
		return edit{}, anchor.ErrChanged
	}
	if !e.inline() && e.parent.Type().Name() != s.Parent {
		return edit{}, anchor.ErrChanged
	}
	e.source = s.Source
	return e, nil
}

// asProposed shows a change that has no place in the document, from its own record.
func (r resolver) asProposed(stored []storedEdit) Diff {
	var out Diff
	for _, s := range stored {
		old, now, err := s.decode(r.Doc().Schema(), r.policy.Limits)
		if err != nil {
			continue
		}
		h := Hunk{Where: "as it was proposed"}
		switch first := cmp.Or(old.First(), now.First()); {
		case s.Patch != nil:
			h.Old, h.New = s.Patch.texts()
		case first == nil:
		case first.Type().IsInline():
			h.Old, h.New = htmldoc.RenderFragment(old), htmldoc.RenderFragment(now)
		default:
			h.Old, h.New = markup(old, now, first)
		}
		out = append(out, h)
	}
	return out
}
