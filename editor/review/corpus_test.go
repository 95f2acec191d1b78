package review_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/testenv"
)

func randomOp(rng *rand.Rand, e *editor.Editor) editor.Op {
	words := append(strings.Fields(e.Doc().Content().PlainText()), "none")
	pick := func(scope editor.Scope) editor.Target {
		word, n := words[rng.IntN(len(words))], 0
		for range e.Doc().Search(doc.Query{Text: word, Similar: true}, 0) {
			n++
		}
		return editor.Target{Text: word, Occurrence: 1 + rng.IntN(max(n, 1)), Scope: scope}
	}
	word, whole := pick(""), pick(editor.ScopeBlock)
	choices := ops{replace(word, "novel"), replace(word, `<a href="/x">two</a> <em>words</em>`), insertAfter(word, " extra"),
		remove(whole), insertAfter(whole, "<h2>New</h2><ul><li>item</li></ul>"), moveAfter(whole, pick(editor.ScopeBlock)),
		run(word, "bold"), run(word, "bulletList"), run(word, "blockquote"), run(word, "blockType", "h3"), run(word, "alignCenter"),
		run(word, "indent"), run(word, "fontSize", "18px"), run(word, "fontFamily", "Georgia, serif"), run(word, "image", "/a.png"), run(word, "addRowAfter")}
	return choices[rng.IntN(len(choices))]
}

// On real files, whatever an agent can write it can propose. Accepting the changes
// one by one, in any order, gives the draft, and reverting them gives the file back.
func TestCorpus(t *testing.T) {
	files := append(testenv.Files(t, "corpus/html/*.html"), testenv.Files(t, "corpus/markdown/*.md")...)
	for i, path := range files {
		source, name := string(must(os.ReadFile(path))(t)), filepath.Base(path)
		if len(source) > 8_000 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			rng, store := rand.New(rand.NewPCG(5, uint64(i))), review.Memory()
			d, direct := open(t, store, name, source), newEditor(t, name, source)
			for range 5 {
				op := randomOp(rng, direct)
				if _, err := direct.Edit(op); err == nil {
					must(d.Stage("bot", "Bot", request(op)))(t)
				}
			}
			if d.Draft("bot") == nil {
				t.Skip("no op applied")
			}
			changes := must(d.Submit("bot", ""))(t).Changes
			for _, i := range rng.Perm(len(changes)) {
				check(t, d.Accept(changes[i]))
			}
			if !d.Editor().Doc().Equal(direct.Doc()) {
				t.Fatal("the accepted changes do not add up to the draft")
			}
			d = open(t, store, name, content(d.Editor()))
			for _, r := range must(d.Runs())(t) {
				check(t, d.Revert(r.ID))
			}
			wantContent(t, d.Editor(), source)
		})
	}
}
