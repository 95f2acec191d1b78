package markdown

import (
	"fmt"
	"testing"

	"github.com/stet-engine/stet/doc"
)

// CheckStretch reports if writing only the stretch that has changed gives another file
// than writing all blocks, or if looking only there misses a difference or a banned match.
func CheckStretch(t *testing.T, s *Source, cur *doc.Node) {
	t.Helper()
	write := func(m *matching) (text, outcome string) {
		w := newWriter(s.tree, s.habits(), m, newBudget("", unlimited))
		w.redefine(cur)
		text, err := w.document(cur)
		return text, fmt.Sprint(w.respelled, err)
	}
	m := match(s, cur, nil)
	got, gotOutcome := write(m)
	m.limitTo(s, stretch{})
	want, wantOutcome := write(m)
	if got != want || gotOutcome != wantOutcome {
		t.Fatalf("%q as %v\n got %q, %s\nwant %q, %s", s.original, cur, got, gotOutcome, want, wantOutcome)
	}
	part, errPart := s.reparse(newFile(got), s.limits)
	whole, errWhole := parse(newFile(got), s.dialect, s.limits) // which shares no node with s
	if errPart != nil || errWhole != nil {
		return
	}
	verdict := func(saved *tree) string {
		return fmt.Sprint(sameDocument(cur, saved.root.node), s.checkBans(saved, nil))
	}
	if verdict(part) != verdict(whole) {
		t.Fatalf("%q as %q: the verdict is %s, want %s", s.original, got, verdict(part), verdict(whole))
	}
}

// RespellUnchanged reports each paragraph and heading in s whose source the
// speller would change although nothing in it has.
func RespellUnchanged(t *testing.T, s *Source) {
	w := newWriter(s.tree, s.habits(), &matching{}, newBudget("", unlimited))
	w.out = []byte("\n")
	s.root.walk(func(b *block) {
		if !isProse(b.node) {
			return
		}
		sp := &speller{writer: w, startOf: "blockquote", led: b.form == afterLead}
		if b.first == b.last && b.node.Role() == "heading" {
			sp.place = inLine
		}
		if err := sp.spell(b.node.Content(), []*block{b}, false); err != nil || sp.text != sp.was {
			t.Errorf("%q became %q (error: %v)", sp.was, sp.text, err)
		}
	})
}
