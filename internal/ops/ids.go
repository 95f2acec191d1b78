package ops

import (
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// eachID calls f for each id in content, at any depth.
func eachID(content doc.Fragment, f func(id string)) {
	var open doc.MarkSet
	for _, n := range content.All() {
		for m := range n.Marks().All() {
			if id, ok := m.HTMLAttr("id"); ok && !open.Has(m) {
				f(id)
			}
		}
		if id, ok := n.HTMLAttr("id"); ok {
			f(id)
		}
		if n.Type().Keep() != "" {
			for _, rest := range strings.Split(n.Source(), " id=")[1:] {
				id, _, _ := strings.Cut(strings.NewReplacer(`'`, `"`, ">", `"`, " ", `"`).Replace(strings.TrimLeft(rest, `"'`)), `"`)
				f(id)
			}
		}
		open = n.Marks()
		eachID(n.Content(), f)
	}
}

// withoutID returns attrs with no id, modelled or carried.
func withoutID(attrs doc.Attrs, carried string) doc.Attrs {
	if rest := attrs.Object(carried).Without("id"); rest.Len() > 0 {
		return attrs.Without("id").With(carried, rest)
	}
	return attrs.Without("id").Without(carried)
}

// uniqueIDs returns f without the ids that the document has outside replaced.
// A node or mark that is nothing without its id goes too.
func (w *writer) uniqueIDs(f, replaced doc.Fragment) doc.Fragment {
	has := false
	eachID(f, func(string) { has = true })
	if !has {
		return f
	}
	if w.ids == nil {
		w.ids = map[string]int{}
		eachID(w.tx.Doc().Content(), func(id string) { w.ids[id]++ })
	}
	eachID(replaced, func(id string) { w.ids[id]-- })
	taken := func(id string, ok bool) bool {
		if ok && w.ids[id] > 0 {
			w.noteRemoved("id")
			return true
		}
		if ok {
			w.ids[id] = 1
		}
		return false
	}
	var strip func(doc.Fragment) doc.Fragment
	strip = func(f doc.Fragment) doc.Fragment {
		var open doc.MarkSet // the marks of the node before, as written
		return mapNodes(f, func(n *doc.Node) *doc.Node {
			marks := n.Marks()
			for m := range n.Marks().All() {
				if !open.Has(m) && taken(m.HTMLAttr("id")) {
					marks = marks.Remove(m)
					if plain, err := m.Type().New(withoutID(m.Attrs(), m.Type().Spec().Carried)); err == nil {
						marks = marks.Add(plain)
					}
				}
			}
			open = marks
			if taken(n.HTMLAttr("id")) {
				n, _ = n.WithAttrs(withoutID(n.Attrs(), n.Type().Spec().Carried))
				if n == nil {
					return nil
				}
			}
			return n.WithMarks(marks).WithContent(strip(n.Content()))
		})
	}
	return strip(f)
}

// idMarks returns the marks in or around r that have an id.
func idMarks(d *doc.Node, r mapping.Range) (marks doc.MarkSet) {
	d.Walk(max(r.From-1, 0), r.To+1, func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		for m := range n.Marks().All() {
			if _, ok := m.HTMLAttr("id"); ok {
				marks = marks.Add(m)
			}
		}
		return true
	})
	return marks
}

// keepFirstID leaves the id of each of marks on only its first run, in the blocks
// that the steps from index first on have touched. Those may have cut a run in two.
func (w *writer) keepFirstID(marks doc.MarkSet, first int) error {
	if marks.Len() == 0 || first == len(w.tx.Steps()) {
		return nil
	}
	d := w.tx.Doc()
	r, err := Widen(d, w.tx.Trace()[first:].Extent(d), ScopeBlock)
	if err != nil {
		return nil // the document is one line, and has no blocks to part a run
	}
	var steps []transform.Step
	for m := range marks.All() {
		end := -1 // of the first run
		plain, plainErr := m.Type().New(withoutID(m.Attrs(), m.Type().Spec().Carried))
		d.Walk(r.From, r.To, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
			switch {
			case !n.Marks().Has(m):
			case end < 0 || pos == end:
				end = pos + n.Size()
			case plainErr == nil:
				steps = append(steps, transform.RemoveMarkStep{From: pos, To: pos + n.Size(), Mark: m},
					transform.AddMarkStep{From: pos, To: pos + n.Size(), Mark: plain})
			}
			return true
		})
	}
	for _, step := range steps {
		if err := w.tx.Step(step); err != nil {
			return err
		}
	}
	return nil
}
