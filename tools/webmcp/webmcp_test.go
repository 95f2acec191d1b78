//go:build !wasm

package webmcp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// scenarios runs each function that a script in testdata exports.
func (p page) scenarios(script string) {
	load := fmt.Sprintf(`import("/%s.js")`, script)
	names := run(p, chromedp.Evaluate[[]string](load+".then(Object.keys)", chromedp.EvalAwaitPromise))
	if len(names) == 0 {
		p.Errorf("%s.js has no scenarios", script)
	}
	for _, name := range names {
		p.Run(script+"/"+name, func(t *testing.T) {
			page{t, p.tab}.script(fmt.Sprintf("await h.run((await %s).%s)", load, name))
		})
	}
}

func TestModule(t *testing.T) {
	p := open(t, "/blank")
	p.scenarios("lifecycle")
	p.scenarios("view")
}

// TestCollaboration has two editors share a document through each of
// y-prosemirror, Tiptap's Collaboration and prosemirror-collab.
func TestCollaboration(t *testing.T) {
	p := open(t, "/blank")
	command(t, "testdata/libraries", "npx", "--no", "--", "vite", "build", "--outDir", siteDir)
	for _, library := range []string{"yProsemirror", "tiptap", "prosemirrorCollab"} {
		t.Run(library, func(t *testing.T) {
			p := page{t, p.tab}
			p.script(fmt.Sprintf("globalThis.library = %q", library))
			p.scenarios("collaboration")
		})
	}
}

// The person selects a word with the keyboard and types over it while the agent
// types elsewhere.
func TestSelectWhileTheAgentTypes(t *testing.T) {
	p := open(t, "/blank")
	p.script(`globalThis.post = await h.setUp("<p>Returns take time.</p><p>Notes:</p>")`)
	selectWord := chromedp.KeyEvent(strings.Repeat(kb.ArrowRight, len("Returns")), chromedp.KeyModifiers(chromedp.ModifierShift))
	for range 15 {
		p.script(`const { view } = post;
			view.updateState(h.stateOf("<p>Returns take time.</p><p>Notes:</p>"));
			view.focus();
			await h.sleep(30); // the view sets the selection once more, 20 ms after it gets the focus
			globalThis.typing = h.call("type_text", { handle: await h.find("Notes:"), text: "x".repeat(4000), delay_ms: 5 });
			await h.until(() => view.state.doc.textContent.endsWith("x"))`)
		p.do(selectWord, chromedp.KeyEvent("Refunds"))
		p.script(`await typing; h.equal(post.view.state.doc.firstChild.textContent, "Refunds take time.")`)
	}
}

func TestKeys(t *testing.T) {
	p := open(t, "/blank")
	shows := func(html string) { t.Helper(); p.script(fmt.Sprintf("await post.shows(%q)", html)) }
	p.script(`globalThis.post = await h.setUp("<p>Returns take 30 days.</p><p>Ask Acme.</p>");
		globalThis.handles = [await h.find("30 days"), await h.find("Acme")];
		post.view.focus()`)
	p.do(chromedp.KeyEvent("Free! "))
	p.script(`h.equal(await h.replace(handles[0], "<b>60 days</b>"), "ok");
		await h.sleep(700);
		h.equal(await h.replace(handles[1], "us"), "ok")`)
	const written = "<p>Free! Returns take <strong>60 days</strong>.</p><p>Ask us.</p>"
	shows(written)

	p.do(ctrl("z"))
	shows("<p>Free! Returns take 30 days.</p><p>Ask Acme.</p>")
	p.do(ctrl("y"))
	shows(written)

	// Typing that touches a write, at once, is still an event of its own.
	p.do(chromedp.KeyEvent(kb.Home))
	p.script(`await h.until(() => post.view.state.selection.head === 1);
		h.equal(await h.rename("Free!", "Easy!"), "ok")`)
	p.do(chromedp.KeyEvent("So "))
	shows("<p>So Easy! Returns take <strong>60 days</strong>.</p><p>Ask us.</p>")
	p.do(ctrl("z"))
	p.script(`h.equal(post.view.state.doc.textContent.includes("Easy! Returns"), true)`)
}

func TestComposition(t *testing.T) {
	p := open(t, "/blank")
	p.script(`globalThis.post = await h.setUp("<p>red</p><p>green</p>"); post.view.focus()`)
	compose := func(text string) {
		t.Helper()
		if _, err := chromedp.Call(p.tab, input.ImeSetComposition, input.ImeSetCompositionParams{Text: text, SelectionStart: 1, SelectionEnd: 1}); err != nil {
			t.Fatal(err)
		}
	}
	compose("k")
	p.script(`h.equal([post.view.composing, await h.rename("red", "blue"), await h.rename("green", "gold")], [true, "refused", "ok"])`)
	compose("か")
	if _, err := chromedp.Call(p.tab, input.InsertText, input.InsertTextParams{Text: "火"}); err != nil {
		t.Fatal(err)
	}
	p.script(`await h.until(() => !post.view.composing);
		await post.shows("<p>火red</p><p>gold</p>");
		post.undo();
		await post.shows("<p>kred</p><p>gold</p>");
		h.equal(await h.rename("red", "blue"), "ok")`)
}
