package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/limit"
)

// A storedEdit is an edit that can be found in a later version of its document.
type storedEdit struct {
	Parent string            `json:"parent"` // its type
	Old    []json.RawMessage `json:"old"`
	New    []json.RawMessage `json:"new"`
	// At anchors Old. If that is empty, the siblings on each side are anchored
	// instead, or else Inside is the parent, which is empty.
	At     *anchor `json:"at,omitempty"`
	Prev   *anchor `json:"prev,omitempty"`
	Next   *anchor `json:"next,omitempty"`
	Inside *anchor `json:"inside,omitempty"`
}

func (s *storedEdit) valid() bool {
	return !slices.ContainsFunc([]*anchor{s.At, s.Prev, s.Next, s.Inside}, func(a *anchor) bool { return a != nil && !a.valid() })
}

// footed returns the edits of one change, with each insertion of words widened to
// the word on each side. It is on those words that the insertion depends.
func footed(edits []edit) []edit {
	var out []edit
	for i, e := range edits {
		if content := e.parent.Content(); e.inline() && e.old.Size() == 0 {
			keys, starts := words(content)
			at, _ := slices.BinarySearch(starts, e.from-e.start)
			lo, hi := at, at
			for lo > 0 && (lo == at || keys[lo][0] == ' ') {
				lo--
			}
			for hi < len(keys) && (hi == at || keys[hi-1][0] == ' ') {
				hi++
			}
			from, to := starts[lo], starts[hi]
			if n := len(out); n > 0 {
				from = max(from, out[n-1].to()-e.start)
			}
			if i+1 < len(edits) {
				to = min(to, edits[i+1].from-e.start)
			}
			e.new = content.Cut(from, starts[at]).Append(e.new).Append(content.Cut(starts[at], to))
			e.from, e.old = e.start+from, content.Cut(from, to)
		}
		out = append(out, e)
	}
	return out
}

// describe returns e, an edit of f's document, in its stored form.
func (f *flat) describe(e edit) storedEdit {
	encode := func(content doc.Fragment) []json.RawMessage {
		nodes := []json.RawMessage{}
		for _, n := range content.All() {
			nodes = append(nodes, n.AppendJSON(nil))
		}
		return nodes
	}
	s := storedEdit{Parent: e.parent.Type().Name(), Old: encode(e.old), New: encode(e.new)}
	if e.old.Size() > 0 {
		s.At = f.anchor(e.extent())
		return s
	}
	p, err := f.doc.Resolve(e.from)
	if err != nil {
		return s
	}
	if n := p.NodeBefore(); n != nil {
		s.Prev = f.anchor(between(e.from-n.Size(), e.from))
	}
	if n := p.NodeAfter(); n != nil {
		s.Next = f.anchor(between(e.from, e.from+n.Size()))
	}
	if s.Prev == nil && s.Next == nil && p.Depth() > 0 {
		s.Inside = f.anchor(between(e.from-1, e.from+1))
	}
	return s
}

// place returns where s starts in f's document.
func (f *flat) place(s storedEdit) (int, problem) {
	switch {
	case s.At != nil:
		r, why := f.find(s.At)
		return r.From, why
	case s.Inside != nil:
		r, why := f.find(s.Inside)
		return r.From + 1, why
	case s.Prev == nil && s.Next == nil && f.text == "":
		return 0, ""
	}
	var places []int
	if s.Prev != nil {
		if r, why := f.find(s.Prev); why == "" {
			places = append(places, r.To)
		}
	}
	if s.Next != nil {
		if r, why := f.find(s.Next); why == "" {
			places = append(places, r.From)
		}
	}
	if places = slices.Compact(places); len(places) != 1 {
		return 0, "the text around it has changed"
	}
	return places[0], ""
}

// decode returns the content of s, which is not trusted.
func (s storedEdit) decode(schema *doc.Schema, lim limit.Limits) (old, now doc.Fragment, err error) {
	var sides [2][]*doc.Node
	for i, side := range [...][]json.RawMessage{s.Old, s.New} {
		for _, data := range side {
			n, err := schema.ParseNode(data, lim)
			if err == nil {
				err = n.Check()
			}
			if err != nil {
				return old, now, err
			}
			sides[i] = append(sides[i], n)
		}
	}
	return doc.NewFragment(sides[0]...), doc.NewFragment(sides[1]...), nil
}

// resolve returns the edits of a stored change in f's document. They are vetted,
// and can be applied.
func (f *flat) resolve(stored []storedEdit, lim limit.Limits) ([]edit, problem) {
	var edits []edit
	for _, s := range stored {
		old, now, err := s.decode(f.doc.Schema(), lim)
		if err != nil {
			return nil, problem(fmt.Sprint("its content is not valid here: ", err))
		}
		from, why := f.place(s)
		if why != "" {
			return nil, why
		}
		e, ok := editAt(f.doc, from, old.Size(), now)
		if !ok || e.parent.Type().Name() != s.Parent && !e.inline() || !e.old.Equal(old) {
			return nil, changed
		}
		edits = append(edits, e)
	}
	if !inOrder(edits) {
		return nil, "its parts now overlap"
	}
	if why := vet(edits); why != "" {
		return nil, why
	}
	reuse(edits)
	if _, err := apply(f.doc, edits); err != nil {
		return nil, "it no longer fits its place"
	}
	return edits, ""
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
	return edit{from, p.Parent().Content().Cut(from-start, from+size-start), now, p.Parent(), start}, true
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
		if len(own) > 0 && !e.inline() {
			edits[i].new = swap(e.new)
		}
	}
}

// likeness returns a key that equal nodes share, and few others.
func likeness(n *doc.Node) string {
	return fmt.Sprint(n.Type().Name(), n.Size(), n.Content().Summary(enough))
}

// shifted returns the edits of one change as they lie in d, which came of
// applying others, or false if one of those is in their way.
func shifted(d *doc.Node, edits, applied []edit) ([]edit, bool) {
	if !inOrder(slices.Concat(edits, applied)) {
		return nil, false
	}
	var out []edit
	for _, e := range edits {
		from := e.from
		for _, other := range applied {
			if other.to() <= e.from {
				from += other.new.Size() - other.old.Size()
			}
		}
		moved, ok := editAt(d, from, e.old.Size(), e.new)
		if !ok || !moved.old.Equal(e.old) {
			return nil, false
		}
		out = append(out, moved)
	}
	return out, true
}

// asProposed shows a change that has no place in the document, from its own record.
func asProposed(stored []storedEdit, schema *doc.Schema, lim limit.Limits) Diff {
	var out Diff
	for _, s := range stored {
		old, now, err := s.decode(schema, lim)
		if err != nil {
			continue
		}
		h := Hunk{Where: "as it was proposed"}
		if first := cmp.Or(old.First(), now.First()); first != nil && first.Type().IsInline() {
			h.Old, h.New = htmldoc.RenderFragment(old), htmldoc.RenderFragment(now)
			if s.At != nil {
				before := s.At.Before[strings.LastIndex(s.At.Before, opens)+1:]
				after, _, _ := strings.Cut(s.At.After, closes)
				h.Old, h.New = before+h.Old+after, before+h.New+after
			}
		} else if first != nil {
			h.Old, h.New = markup(old, now, first)
		}
		out = append(out, h)
	}
	return out
}
