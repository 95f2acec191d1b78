package review

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/filestate"
)

// merge returns current with the changes that led from base to undone.
//
// The documents say what the result means. For a file the bytes are merged too,
// since only they have the spelling of what a run removed, and they see no
// conflict in an edit inside a block that the run wrapped or formatted.
func (d *Document) merge(base, undone, current filestate.Version) (filestate.Version, error) {
	files := current.Bytes != nil && base.Bytes != nil
	undeclared := current.File.Native() != nil // Markdown, which does not say what encoding it is in
	if files {
		if bytes.Equal(base.Bytes, current.Bytes) {
			return undone, nil
		}
		base.Bytes, undone.Bytes = diff.SameLineEnds(base.Bytes, undone.Bytes, current.Bytes)
		var err error
		if current, err = d.parse(current.Bytes); err != nil { // as base was, with runs of spaces collapsed
			return current, err
		}
	}
	var m merger
	merged := filestate.Version{Doc: m.node(base.Doc, undone.Doc, current.Doc)}
	if files && !m.moved {
		data, clean := diff.Overlay(base.Bytes, undone.Bytes, current.Bytes)
		if undeclared && mixesEncodings(data) && !mixesEncodings(undone.Bytes) && !mixesEncodings(current.Bytes) {
			const why = "the file's encoding has changed since the run, and what it would restore is in the old one"
			return merged, &ConflictError{[]string{why}}
		}
		if exact, err := d.parse(data); err == nil && (m.conflicts == nil && exact.Doc.Equal(merged.Doc) || m.conflicts != nil && clean) {
			return exact, nil
		}
	}
	if m.conflicts != nil {
		return merged, &ConflictError{m.conflicts}
	}
	return merged, nil
}

// mixesEncodings reports whether data has both UTF-8 beyond ASCII and bytes that are not UTF-8.
func mixesEncodings(data []byte) bool {
	isWide := func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }
	return !utf8.Valid(data) && bytes.ContainsFunc(data, isWide)
}

// A merger joins two versions of a document that came from one base: the one in
// which a run is undone, and the current one.
type merger struct {
	conflicts []string
	// moved says that a block has left its place on both sides, and arrived
	// somewhere on one. A merge of the bytes would not see that as a conflict.
	moved bool
}

func (m *merger) conflict(what string, near doc.Fragment) {
	m.conflicts = append(m.conflicts, fmt.Sprintf("%s since the run: %q", what, near.Summary(80)))
}

func (m *merger) node(base, undone, current *doc.Node) *doc.Node {
	switch {
	case base.Equal(undone), undone.Equal(current):
		return current
	case base.Equal(current):
		return undone
	}
	shell := current
	if base.SameMarkup(current) {
		shell = undone
	} else if !base.SameMarkup(undone) && !undone.SameMarkup(current) {
		m.conflict("this block was formatted anew", doc.NewFragment(current))
	}
	merge := m.blocks
	if base.Type().InlineContent() {
		merge = m.words
	}
	before := len(m.conflicts)
	merged := shell.WithContent(merge(base.Content(), undone.Content(), current.Content()))
	if !merged.Valid() && len(m.conflicts) == before {
		m.conflict("this block was rebuilt", doc.NewFragment(current))
	}
	return merged
}

func (m *merger) words(base, undone, current doc.Fragment) doc.Fragment {
	var edits []edit
	for _, side := range [...]doc.Fragment{undone, current} {
		for _, h := range diff.Phrases(base, side) {
			edits = append(edits, edit{from: h.A0, old: base.Cut(h.A0, h.A1), new: side.Cut(h.B0, h.B1)})
		}
	}
	inOrder(edits)
	edits = slices.CompactFunc(edits, func(a, b edit) bool { return a.extent() == b.extent() && a.new.Equal(b.new) })
	var out doc.Fragment
	done := 0
	for i, e := range edits {
		if i > 0 && (e.from < done || e.to() == edits[i-1].from) {
			m.conflict("the same words were edited", current)
			return current
		}
		out, done = out.Append(base.Cut(done, e.from)).Append(e.new), e.to()
	}
	return out.Append(base.Cut(done, base.Size()))
}

// A fate is what one side did to each block of the base.
type fate struct {
	became []*doc.Node   // nil for a block that it removed
	added  [][]*doc.Node // before each block, and then at the end
}

func fateOf(base, side doc.Fragment) fate {
	f := fate{make([]*doc.Node, base.Len()), make([][]*doc.Node, base.Len()+1)}
	next := 0
	for _, p := range diff.Blocks(base, side) {
		if p.A < 0 {
			f.added[next] = append(f.added[next], side.At(p.B))
		} else {
			f.became[p.A], next = side.At(p.B), p.A+1
		}
	}
	return f
}

func (f fate) adds(n *doc.Node) bool {
	return slices.ContainsFunc(f.added, func(nodes []*doc.Node) bool { return slices.ContainsFunc(nodes, n.Equal) })
}

func (m *merger) blocks(base, undone, current doc.Fragment) doc.Fragment {
	u, c := fateOf(base, undone), fateOf(base, current)
	var out []*doc.Node
	for i := 0; ; i++ {
		for _, n := range u.added[i] {
			// The person may have put it back already.
			if !slices.ContainsFunc(c.added[i], n.Equal) {
				out = append(out, n)
			}
		}
		out = append(out, c.added[i]...)
		if i == base.Len() {
			return doc.NewFragment(out...)
		}
		switch was, x, y := base.At(i), u.became[i], c.became[i]; {
		case x != nil && y != nil:
			out = append(out, m.node(was, x, y))
		case y != nil && !y.Equal(was):
			m.conflict("this block was edited", doc.NewFragment(y))
		case x != nil && !x.Equal(was):
			m.conflict("this block was removed or moved", doc.NewFragment(was))
		case x == nil && y == nil && u.adds(was) != c.adds(was):
			m.conflict("this block was removed or moved", doc.NewFragment(was))
			m.moved = true
		}
	}
}
