//go:build !wasm

package webmcp_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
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
		const e = [...document.querySelectorAll("button, label")].find((e) => e.textContent === %q && !(e.control ?? e).matches(":disabled"));
		e?.click();
		return e;
	})`, label))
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
	p.script(`await h.until(() => !document.getElementById("mode").disabled)`)
}

func TestPlayground(t *testing.T) {
	p := open(t, "/")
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
	p.sees("#asks ins", " Cloud|Cloud ")
	p.click("Deny")
	p.sees("#outcome", "refused")
	p.call("edit")
	p.click("Always")
	p.sees("#paper strong", "Acme Cloud|60 days")
	p.click("Revoke")
	p.sees("#grants *", "")

	p.mode("Become proposals")
	p.call("edit", "ops", `[{"op":"replace","text":"Acme Cloud","all":true,"html":"Zed"}]`)
	p.sees("#proposals .tag", "draft")
	p.call("submit_proposal")
	p.sees("#proposals .tag", "submitted")
	p.click("Accept")
	p.sees("#paper strong", "Zed|60 days")
	p.sees("#proposals button", "Accept|Reject")
	p.click("Reject")
	p.sees("#proposals *", "")
	p.sees("#problem:not([hidden])", "")
}

func TestPlaygroundAcceptsAroundAConflict(t *testing.T) {
	p := open(t, "/")
	p.mode("Become proposals")
	p.call("edit", "ops", `[{"op":"replace","text":"Returns and","html":"Swaps or"},{"op":"replace","text":"Your money","html":"Refunds"}]`)
	p.sees("#proposals .primary", "Accept all")
	p.script(`document.querySelector(".ProseMirror").focus(); getSelection().collapse(document.querySelector("#paper h1").firstChild, 1)`)
	p.do(chromedp.KeyEvent("x"))
	p.click("Accept the rest")
	p.sees("#paper h1, #paper h2", "Rxeturns and refunds|How it works|Refunds|What we cannot take back")
	p.sees("#proposals button", "Reject")

	p.do(chromedp.EmulateViewport(375, 700))
	p.script(`h.equal(document.documentElement.scrollWidth, document.documentElement.clientWidth)`)
}

func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("give -screenshot FILE")
	}
	p := open(t, "/")
	p.mode("Ask me first")
	p.call("reply_to_thread", "thread", "1", "body", "Our banks now say three. I will change it.")
	p.sees("#outcome", "ok")
	p.call("find_text")
	p.sees(".handle", "30 days|30 days")
	p.call("edit", "ops", "[{\"op\": \"replace\",\n  \"text\": \"five working\",\n  \"html\": \"<b>three</b> working\"}]")
	p.sees("#asks button", "Allow once|Always|Deny")
	if err := os.WriteFile(*screenshot, run(p, chromedp.CaptureScreenshot()), 0o666); err != nil {
		t.Fatal(err)
	}
}
