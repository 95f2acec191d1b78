package fuzz

import (
	"fmt"
	"regexp"
	"testing"
)

// FuzzStretch holds a write that looks only at the blocks that it changes to one that must
// look at all. It makes each op in two copies of a page that lies between two guards:
//
//	Ж0          Ж0
//	…page…      …page…
//	Ж0          Ж0
//	the op      the op, and "Ж0" to "Ж1"
//
// On the right, the first block and the last have changed, which leaves nothing for the
// matcher, the writer, the parser or the checks to pass over. Both must end alike.
func FuzzStretch(f *testing.F) {
	for n, d := range dialects {
		for i := range 8 {
			f.Add(uint8(n), d.page, seedScript(8*n+i))
		}
	}
	f.Fuzz(func(t *testing.T, dialect uint8, src string, script []byte) { fuzzStretch(t, dialect, src, script) })
}

var guardPattern = regexp.MustCompile(`Ж\d+`)

func guard(turn int) string { return fmt.Sprint("Ж", turn) }

func fuzzStretch(t testing.TB, n uint8, src string, script []byte) {
	c, d := decode(script), dialectOf(n)
	page := document{markdownFile, c.asSaved(guard(0) + "\n\n" + d.spice(c, src, 4) + "\n\n" + guard(0) + "\n")}
	short, plain := newSessionIn(t, page, d.name), newSessionIn(t, page, d.name)
	for turn := 0; c.more() && short.isGuarded() && short.editor.Doc().Size() < 2*maxSource; {
		op := short.opByText(c, d)
		got := short.edit(op)
		if !short.isGuarded() {
			return
		}
		want := plain.edit(op, object{"op": "replace", "text": guard(turn), "all": true, "html": guard(turn + 1)})
		if got["error"] != want["error"] {
			t.Fatalf("the answer is %v, want %v", got, want)
		}
		if want["ok"] == true {
			turn++
		}
		if got, want := string(short.editor.Bytes()), guardPattern.ReplaceAllString(string(plain.editor.Bytes()), guard(0)); got != want {
			t.Fatalf("the file is\n%q, want\n%q", got, want)
		}
	}
}

// isGuarded reports whether the first block and the last are guards, and no other has one.
func (s *session) isGuarded() bool {
	blocks := s.editor.Doc().Content()
	paragraph := `paragraph("` + guard(0) + `")`
	return blocks.First().String() == paragraph && blocks.Last().String() == paragraph && len(guardPattern.FindAll(s.editor.Bytes(), 3)) == 2
}

// opByText picks an op that means the same in another copy of the page: one that aims by text,
// and not at a guard. Some write the syntax of d.
func (s *session) opByText(c *choices, d dialect) object {
	op := s.op(c)
	if op["markdown"] != nil {
		op["markdown"] = d.spice(c, op["markdown"].(string), 4)
	}
	to, _ := op["to"].(object)
	for _, target := range []object{op, to} {
		if target == nil {
			continue
		}
		if text, _ := target["text"].(string); text == "" || guardPart.MatchString(text) {
			delete(target, "handle")
			target["text"], target["scope"] = pick(c, landmarks(stateOf(s.editor))...).word, "block"
		}
	}
	return op
}

var guardPart = regexp.MustCompile(`[Жж]|^\d+$`)
