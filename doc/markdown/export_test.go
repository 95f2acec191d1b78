package markdown

import "testing"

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
