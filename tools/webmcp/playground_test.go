//go:build !wasm

package webmcp_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var screenshot = flag.String("screenshot", "", "write a picture of the playground to `FILE`")

// sees waits until the text of the elements that match selector is want, joined by "|".
func (p page) sees(selector, want string) {
	p.Helper()
	p.script(fmt.Sprintf(`const text = () => [...document.querySelectorAll(%q)].map((e) => e.textContent).join("|");
		await h.until(() => text() === %[2]q).catch(() => h.equal(text(), %[2]q))`, selector, want))
}

func (p page) click(label string) {
	p.Helper()
	p.script(fmt.Sprintf(`await h.until(() => {
		const e = [...document.querySelectorAll("button, label")].find((e) => e.textContent === %q && e.checkVisibility() && !(e.control ?? e).matches(":disabled"));
		e?.click();
		return e;
	})`, label))
}

// centre returns the middle of the first element that matches selector, once there is one.
func (p page) centre(selector string) (x, y float64) {
	p.Helper()
	p.script(fmt.Sprintf(`await h.until(() => document.querySelector(%q))`, selector))
	point := run(p, chromedp.Evaluate[[2]float64](fmt.Sprintf(
		`(({x, y, width, height}) => [x + width / 2, y + height / 2])(document.querySelector(%q).getBoundingClientRect())`, selector)))
	return point[0], point[1]
}

// inSight waits until each element that matches selector can be seen, and there are n.
func (p page) inSight(selector string, n int) {
	p.Helper()
	p.script(fmt.Sprintf(`const seen = () => [...document.querySelectorAll(%q)].filter((e) => {
			const {x, y, width, height} = e.getClientRects()[0];
			return e.contains(document.elementFromPoint(x + width / 2, y + height / 2));
		}).length;
		await h.until(() => seen() === %[2]d).catch(() => h.equal(seen(), %[2]d))`, selector, n))
}

// choose selects the first occurrence of text in the document.
func (p page) choose(text string) {
	p.Helper()
	p.script(fmt.Sprintf(`const paper = document.querySelector(".ProseMirror");
		paper.focus();
		const nodes = document.createNodeIterator(paper, NodeFilter.SHOW_TEXT, (node) => +node.data.includes(%q));
		const node = nodes.nextNode(), start = node.data.indexOf(%[1]q);
		getSelection().setBaseAndExtent(node, start, node, start + %[1]q.length);
		document.dispatchEvent(new Event("selectionchange"))`, text))
}

// openPlayground waits until the page has started.
func openPlayground(t *testing.T) page {
	p := open(t, "/")
	p.script(`await h.until(() => document.querySelector("#tries button"))`)
	return p
}

// call fills in the panel's form for a tool, and runs it.
func (p page) call(tool string, fields ...string) {
	p.Helper()
	body := fmt.Sprintf(`const tool = document.getElementById("tool"); tool.value = "openleaf_%s"; tool.dispatchEvent(new Event("change"));`, tool)
	for i := 0; i < len(fields); i += 2 {
		body += fmt.Sprintf(`document.querySelector("#fields [name=%s]").value = %q;`, fields[i], fields[i+1])
	}
	p.script(body)
	p.click("Run")
}

// mode chooses a mode, and waits until it is in force.
func (p page) mode(label string) {
	p.Helper()
	p.click(label)
	p.script(`await h.until(() => !document.getElementById("mode").matches("[aria-busy=true]"))`)
}

func TestPlayground(t *testing.T) {
	p := openPlayground(t)
	p.sees(".thread", "five working days")
	p.call("find_text")
	p.sees(".handle", "30 days|30 days")
	p.call("replace_at")
	p.sees("#paper strong", "Acme|60 days")

	const markup = `<img src=x onerror=alert(1)>`
	p.do(chromedp.SendKeys(chromedp.CSS("#threads input"), markup+"\r"))
	p.sees("#threads p:last-of-type", "You "+markup)
	p.click("Resolve")
	p.sees(".thread", "")

	p.mode("Ask me first")
	p.sees("#threads .resolved p:last-of-type", "You "+markup)
	p.call("edit")
	p.sees("#asks .words ins", " Cloud|Cloud ")
	p.click("Deny")
	p.sees("#outcome", "refused")
	p.call("edit")
	p.click("Always")
	p.sees("#paper strong", "Acme Cloud|60 days")
	p.click("Revoke")
	p.sees("#grants *", "")

	p.mode("Become proposals")
	p.call("edit", "ops", `[{"op":"replace","text":"Acme Cloud","all":true,"html":"Zed"}]`)
	p.sees("#proposals h3 .tag", "draft")
	p.call("submit_proposal")
	p.sees("#proposals h3 .tag", "submitted")
	p.click("Accept")
	p.sees("#paper strong", "Zed|60 days")
	p.sees("#proposals .change button", "Accept|Reject")
	p.click("Reject")
	p.sees("#proposals *", "")
	p.sees("#problem:not([hidden])", "")
}

func TestPlaygroundAcceptsAroundAConflict(t *testing.T) {
	p := openPlayground(t)
	p.mode("Become proposals")
	p.call("edit", "ops", `[{"op":"replace","text":"Returns and","html":"Swaps or"},{"op":"replace","text":"Your money","html":"Refunds"}]`)
	p.sees("#proposals .primary", "Accept all")
	p.script(`document.querySelector(".ProseMirror").focus(); getSelection().collapse(document.querySelector("#paper h1").firstChild, 1)`)
	p.do(chromedp.KeyEvent("x"))
	p.click("Accept the rest")
	p.sees("#paper h1, #paper h2", "Rxeturns and refunds|How it works|Refunds|What we cannot take back")
	p.sees("#proposals .change button", "Reject")

	p.do(chromedp.EmulateViewport(375, 700))
	p.script(`h.equal(document.documentElement.scrollWidth, document.documentElement.clientWidth)`)
}

func TestPlaygroundKeepsItsStateAcrossModes(t *testing.T) {
	p := openPlayground(t)
	p.choose("giver")
	p.do(chromedp.SendKeys(chromedp.CSS("#body"), "Who?\r"))
	p.sees("#threads q", "five working days|giver")
	p.choose("five working days")
	p.do(chromedp.KeyEvent(kb.Backspace))
	p.sees("#threads .tag:not([hidden])", "text gone")

	p.mode("Ask me first")
	p.call("edit")
	p.click("Always")
	p.sees("#grants code", "openleaf_edit")
	p.call("find_text")
	for _, mode := range []string{"Become proposals", "Apply at once", "Ask me first"} {
		p.mode(mode)
		p.script(fmt.Sprintf(`h.equal((await h.names()).includes("openleaf_submit_proposal"), %t)`, mode == "Become proposals"))
		p.sees("#threads h3 .hint", "#1|#2")
		p.sees("#grants code", "openleaf_edit")
		p.sees("#handles button", "30 days|30 days")
	}
	p.call("reply_to_thread", "thread", "2", "body", "The buyer.")
	p.sees("#threads .card:last-child p", "You Who?|Agent The buyer.")
	p.call("replace_at")
	p.click("Allow once")
	p.sees("#paper strong", "Acme Cloud|60 days")

	// A handle from before works in the draft, and the proposal outlasts its mode.
	p.mode("Become proposals")
	p.click("30 days")
	p.call("replace_at")
	p.sees("#proposals h3 .tag", "draft")
	p.mode("Apply at once")
	p.click("Accept")
	p.sees("#paper strong", "Acme Cloud|60 days|60 days")
}

func TestPlaygroundTakesADoubleClickAsOneDecision(t *testing.T) {
	p := openPlayground(t)
	// The second click comes once the next button has taken the first one's place.
	doubleClick := func(button, left, want string) {
		t.Helper()
		x, y := p.centre(button)
		p.do(chromedp.MouseClickXY(x, y))
		p.sees(left, want)
		p.script(fmt.Sprintf(`h.equal(document.elementFromPoint(%v, %v).matches(%q), true)`, x, y, button))
		p.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
		p.script(`await h.call("get_view", {id: "article"}); await h.sleep(200)`)
		p.sees(left, want)
	}
	replace := func(text, html string) string { return fmt.Sprintf(`{"op":"replace","text":%q,"html":%q}`, text, html) }

	p.mode("Ask me first")
	p.call("edit", "ops", "["+replace("works", "goes")+"]")
	p.call("edit", "ops", "["+replace("money", "cash")+"]")
	p.sees("#asks .words ins", "goes|cash")
	doubleClick("#asks .primary", "#asks .words ins", "cash")
	p.click("Deny")

	p.mode("Become proposals")
	p.call("edit", "ops", "["+replace("Returns", "A")+","+replace("goes", "B")+","+replace("money", "C")+","+replace("cannot", "D")+"]")
	p.sees("#proposals .words ins", "A|B|C|D")
	doubleClick("#proposals .change button:first-child", "#proposals .words ins", "B|C|D")
	doubleClick("#proposals .change button:last-child", "#proposals .words ins", "C|D")
	p.script(`const accept = document.querySelector("#proposals .change button"); accept.click(); accept.click()`)
	p.sees("#proposals .words ins", "D")
	p.sees("#paper :is(h1, h2)", "A and refunds|How it goes|Your C|What we cannot take back")
	p.sees("#problem:not([hidden])", "")
}

func TestPlaygroundAimsAtNothingAfterAFailedSearch(t *testing.T) {
	p := openPlayground(t)
	for _, text := range []string{"zebra", "30 Days", ""} {
		p.call("find_text")
		p.sees(".handle", "30 days|30 days")
		p.call("find_text", "text", text)
		p.sees(".handle, #handles button", "")
		p.call("replace_at")
		p.sees("#summary", "Nothing is aimed at. Find some text first.")
		p.sees("#paper strong", "Acme")
	}
}

func TestPlaygroundIsAnOrdinaryEditor(t *testing.T) {
	p := openPlayground(t)
	shift := chromedp.KeyModifiers(chromedp.ModifierShift)

	p.choose("postage")
	p.click("Link")
	p.do(chromedp.KeyEvent("javascript:x\r"))
	p.sees("#link[open] form:invalid .primary", "Apply")
	p.do(ctrl("a"), chromedp.KeyEvent("post.example/rates\r"))
	p.sees(`#paper a[href="https://post.example/rates"]`, "postage")
	p.choose("returns page")
	p.do(chromedp.KeyEvent(kb.ArrowLeft), chromedp.KeyEvent(kb.ArrowRight))
	p.script(`document.dispatchEvent(new Event("selectionchange"))`)
	p.do(ctrl("k"), chromedp.KeyEvent(kb.Backspace+"\r"))
	p.sees("#paper a", "postage")

	p.choose(" any ")
	// KeyEvent would send the character too, which a keyboard does not once the key is handled.
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: input.DispatchKeyEventTypeKeyDown, Key: "Enter", WindowsVirtualKeyCode: 13, Text: "\r", Modifiers: int64(chromedp.ModifierShift),
		})
		return err
	}))
	p.sees("#paper li p:has(br)", "Hand it in atpost office, and keep the receipt.")
	p.do(chromedp.KeyEvent("\t"))
	p.sees("#paper ol ol em", "keep the receipt")
	p.do(chromedp.KeyEvent("\t", shift))
	p.sees("#paper ol ol", "")
	p.click("• List")
	p.sees("#paper ol", "")
	p.sees("#paper ul:first-of-type > li:last-child em", "keep the receipt")
}

func TestPlaygroundPastesFromGoogleDocs(t *testing.T) {
	p := openPlayground(t)
	p.choose("Gifts")
	p.script(`const span = (style, text) => "<span style='font-size:11pt;" + style + "'>" + text + "</span>";
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/html", "<meta charset='utf-8'><b style='font-weight:normal;' id='docs-internal-guid-1'>" +
			span("font-weight:400;text-decoration:none", "plain") + span("font-weight:700", "bold") + span("font-weight:400;font-style:italic", "slanted") +
			span("text-decoration:underline line-through", "lined") + "</b>");
		document.querySelector(".ProseMirror").dispatchEvent(new ClipboardEvent("paste", {clipboardData}))`)
	p.sees("#paper blockquote :is(strong, em, u, s)", "bold|slanted|lined|lined")
	p.sees("#paper blockquote strong", "bold")
}

func TestPlaygroundPanelsWorkWhileTheAgentTypes(t *testing.T) {
	p := openPlayground(t)
	// It types inside the thread's text, so that even this card changes.
	p.call("find_text", "text", "five")
	p.sees(".handle", "five")
	p.call("type_text", "text", strings.Repeat(" or more", 70), "delay_ms", "200")
	cardChanges := func() {
		p.script(`const text = () => document.querySelector("#threads q").textContent, was = text(); await h.until(() => text() !== was)`)
	}
	cardChanges()

	x, y := p.centre("#threads button")
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	cardChanges()
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	p.sees("#threads button:focus", "Reopen")
	cardChanges()
	p.do(chromedp.KeyEvent("\r"))
	p.sees("#threads button:focus", "Resolve")
	p.click("Cancel")
	p.script(`await h.until(() => /^Typed \d+ characters, and was stopped/.test(document.getElementById("summary").textContent))`)

	// After a decision by keyboard, Tab leads to the next.
	p.mode("Become proposals")
	p.call("edit")
	p.sees("#proposals .change button", "Accept|Reject|Accept|Reject")
	p.do(chromedp.Focus(chromedp.CSS("#proposals .change button")), chromedp.KeyEvent("\r"))
	p.sees("#proposals .change button", "Accept|Reject")
	p.do(chromedp.KeyEvent("\t\t"))
	p.sees("#proposals :focus", "Accept")
}

func TestPlaygroundGreetsANewcomer(t *testing.T) {
	p := openPlayground(t)
	p.inSight("#intro > p:first-child, #tries button", 5)
	p.sees("#intro b", "Nothing is saved.")
	p.script(`h.equal(document.getElementById("tool").textContent.includes("openleaf_"), false)`)

	p.click("Aim vaguely")
	p.sees("#summary p:first-child", "That text is there more than once, and stet does not guess which is meant. Nothing was changed.")
	p.click("Slip in a script")
	p.sees("#paper blockquote strong", "vouchers")
	p.script(`h.equal(/Left out.*onclick.*script/.test(document.getElementById("summary").textContent), true)`)
	p.click("Type beside you")
	p.script(`await h.until(() => document.getElementById("paper").textContent.includes("postage, wh"))`)
}

func TestPlaygroundSaysWhatStopsTheTyping(t *testing.T) {
	p := openPlayground(t)
	p.call("find_text", "text", "postage")
	p.sees(".handle", "postage")
	p.call("type_text", "text", strings.Repeat("x", 500), "delay_ms", "200")
	p.sees("#summary", "The agent is typing. It stops as soon as you edit the document.")
	p.script(`await h.until(() => document.getElementById("paper").textContent.includes("postagexx"))`)
	p.choose("Gifts")
	p.do(chromedp.KeyEvent("P"))
	p.script(`await h.until(() => document.getElementById("summary").textContent.endsWith(", and was stopped by your edit."))`)
}

func TestPlaygroundShowsEveryChangedPlace(t *testing.T) {
	p := openPlayground(t)
	p.click("Edit two places")
	p.sees("#paper .changed", "60 days|60 days")
	p.inSight("#paper .changed, #summary ins", 4)
	p.sees(".handle", "")

	p.do(chromedp.EmulateViewport(375, 700))
	p.call("edit", "ops", `[{"op":"replace","text":"Gift cards","html":"Coupons"},{"op":"command","text":"engraved","command":"bold"}]`)
	p.sees("#paper .changed", "engraved|Coupons")
	p.inSight("#paper .changed, #summary ins", 4)
	p.script(`h.equal(document.documentElement.scrollWidth, document.documentElement.clientWidth)`)

	// Where the paper has no room for both, the result still shows them.
	p.call("edit", "ops", `[{"op":"replace","text":"Returns and","html":"Swaps or"},{"op":"delete","text":"engraved or "}]`)
	p.sees("#paper :is(.changed, .removed)", "Swaps or|")
	p.inSight("#paper .changed", 1)
	p.inSight("#summary .hunk", 2)
}

func TestPlaygroundSpeaksPlainly(t *testing.T) {
	p := openPlayground(t)
	p.mode("Ask me first")
	p.call("find_text")
	p.sees("#summary", "Found 2 matches. The outlined one is aimed at.")

	// An ask shows formatting as such, and spells out what cannot be seen.
	p.call("replace_at", "html", `<b>60</b> <a href="/terms">days</a><img src="/absent.png" alt="&lt;i&gt;">`)
	p.sees("#asks .words ins b", "60")
	p.sees("#asks .words small", "[Link /terms]|[Image /absent.png alt: <i>]")
	p.sees("#summary, #result", "It waits for your answer, under Approvals.|")
	p.click("Deny")
	p.sees("#summary", "You denied it. Nothing was changed.")

	p.call("type_text", "text", "soon")
	p.script(`await h.until(() => /^[^{]*text: “soon”[^}]*$/.test(document.querySelector("#asks p")?.textContent))`)
	p.click("Cancel")
	p.sees("#summary", "The call was cancelled. Nothing was changed.")
	p.sees("#asks *", "")

	// An error that quotes such words is not taken for a denial or a cancellation.
	for _, words := range []string{"the owner denied", "context canceled"} {
		p.call("edit", "ops", `[{"op":"command","text":"Gifts","command":"`+words+`"}]`)
		p.script(fmt.Sprintf(`await h.until(() => document.getElementById("result").textContent.includes(%q))`, words))
		p.sees("#outcome", "unknown-command")
	}

	p.call("edit", "dry_run", "true")
	p.sees("#summary", "It would work. This was a dry run, so nothing was changed.")

	p.call("edit", "ops", `[{"op":`)
	p.sees("#summary, #result", "“ops” is not valid JSON. Check its quotes, commas and brackets.|")
	p.call("edit", "ops", `[{"op":"dance"}]`)
	p.sees("#summary p:first-child", "The tool could not use its arguments. Nothing was changed.")
}

func TestPlaygroundSaysThatItCannotLoad(t *testing.T) {
	need(t)
	if err := buildSite(); err != nil {
		t.Fatal(err)
	}
	for _, damaged := range []string{"/stet/stet.wasm", "/vendor/prosemirror-view/dist/index.js"} {
		p := visit(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == damaged {
				w.Header().Set("Content-Type", "text/javascript")
				fmt.Fprint(w, "cut (")
				return
			}
			http.FileServer(http.Dir(siteDir)).ServeHTTP(w, r)
		}), "/")
		p.do(chromedp.WaitVisible(chromedp.CSS("#failure")))
		if status := run(p, chromedp.Text(chromedp.CSS("#status"))); status != "Not running" {
			t.Errorf("with %s damaged, the status is %q", damaged, status)
		}
	}
}

func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("give -screenshot FILE")
	}
	p := openPlayground(t)
	p.call("reply_to_thread", "thread", "1", "body", "Our banks now say three. I will change it.")
	p.sees("#outcome", "ok")
	p.click("Edit two places")
	p.sees("#paper .changed", "60 days|60 days")
	p.mode("Ask me first")
	p.script(`h.call("edit", {id: "article", ops: [{op: "replace", text: "five working", html: "<b>three</b> working"}]})`)
	p.sees("#asks button", "Allow once|Always|Deny")
	if err := os.WriteFile(*screenshot, run(p, chromedp.CaptureScreenshot()), 0o666); err != nil {
		t.Fatal(err)
	}
}
