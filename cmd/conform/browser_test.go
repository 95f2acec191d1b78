//go:build !wasm

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/internal/chromium"
	"github.com/stet-engine/stet/internal/testenv"
)

func needChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	if _, err := chromium.Find(); err != nil {
		testenv.Missing(t, "%v", err)
	}
}

// Every profile passes through the browser's own WebMCP. The only cases that it
// cannot express are those whose arguments are not an object.
func TestBrowser(t *testing.T) {
	needChromium(t)
	suite, _ := conformance.Suite()
	skipped := 0
	for _, c := range suite {
		for _, step := range c.Steps {
			if step.Args != nil && step.Args[0] != '{' && step.Args[0] != '[' {
				skipped++
				break
			}
		}
	}
	conform(t, []string{"-browser"}, 0, `\n`+strconv.Itoa(skipped)+` skipped\n`+strconv.Itoa(len(suite)-skipped)+` passed, 0 failed\n$`)
}

func TestWrongPage(t *testing.T) {
	needChromium(t)
	server := httptest.NewServer(http.FileServer(http.Dir(data)))
	defer server.Close()
	conform(t, []string{"-url", server.URL + "/wrong/", cases}, 1,
		`ok +READ-DOCUMENT +1/1\n`,
		`FAIL +HANDLE-MAP +0/1: \w`,
		`departs from the reference:\n +FAIL +an-example`,
		`FAIL follows \(\S+cases.jsonl:2\) \[HANDLE-MAP\]\n +step 2 \(openleaf_replace_at\): html of "post" \(-want \+got\)`,
		`<p>dark red blue</p>`, `<p>darkbluegreen</p>`,
		`The browser lists no tool called openleaf_list_editors`,
		`SKIP locks .*\n.*this page has no readonly`,
		`Departures from the reference: 1 failing of 1\nOther cases: 1 failing of 2\n1 skipped\n1 passed, 2 failed\n$`)
	conform(t, []string{"-url", server.URL + "/absent", cases}, 1, "404")
}

// servePage serves a page that runs script as a module, and returns its address.
func servePage(t *testing.T, script string) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><body><script type="module">%s</script>`, script)
	})
	mux.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

const snapshotCase = `{"id":%q,"editors":[{"id":"a","html":%[1]q}],"steps":[{"author":"undo","id":"a","html":{"a":"fine"}}]}`

func TestPageErrorsAreShown(t *testing.T) {
	needChromium(t)
	mine := write(t, "mine.jsonl", fmt.Sprintf(snapshotCase, "fine")+fmt.Sprintf(snapshotCase, "broken"))
	page := servePage(t, `let value;
		console.debug = () => {};
		globalThis.stetConformance = {
			start() {},
			mount({ html }) { value = html; console.log("chatter"); console.error("mounting \x1b" + html); },
			author() { if (value === "broken") reportError(new TypeError("no history")); },
			snapshot: () => value,
		};`)
	out := conform(t, []string{"-url", page, mine}, 1,
		`conform: page error in fine: mounting \\x1bfine`,
		`\+ broken\n +page error: mounting \\x1bbroken.*\n +page error: .*TypeError: no history \(http.*:\d+\)\n`)
	if strings.Contains(out, "chatter") || strings.Contains(out, "favicon") {
		t.Errorf("more than the errors is shown:\n%s", out)
	}
	conform(t, []string{"-url", servePage(t, `import "/absent.js"`), mine}, 1, `page error: \S+/absent.js: .*404`, "has no driver")
}

func TestOtherHostsAreBlocked(t *testing.T) {
	needChromium(t)
	var requests atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer other.Close()

	// The driver appears once every attempt has ended.
	page := servePage(t, fmt.Sprintf(`const other = %q;
		const ended = (target) => new Promise((done) => ["load", "error", "message"].forEach((type) => target.addEventListener(type, done)));
		const element = (tag) => document.body.appendChild(Object.assign(document.createElement(tag), { src: other + "/" + tag }));
		const worker = "fetch('" + other + "/worker', {mode: 'no-cors'}).catch(() => {}).then(() => postMessage(0))";
		await Promise.allSettled([
			ended(element("img")),
			ended(element("iframe")),
			ended(new WebSocket(other + "/socket")),
			ended(new Worker(URL.createObjectURL(new Blob([worker])))),
			fetch(other + "/fetch", { mode: "no-cors" }),
			fetch("/away?to=" + other + "/redirect", { mode: "no-cors" }),
		]);
		globalThis.stetConformance = { start() {}, mount() {}, author() {}, snapshot: () => "fine" };`, other.URL))
	mine := write(t, "mine.jsonl", fmt.Sprintf(snapshotCase, "fine"))

	conform(t, []string{"-url", page, mine}, 0, "blocked a request to another host: "+other.URL+"/fetch")
	if n := requests.Load(); n != 0 {
		t.Errorf("the other host got %d requests", n)
	}
	conform(t, []string{"-url", page, "-allow-host", other.Listener.Addr().String(), mine}, 0)
	if n := requests.Load(); n != 6 {
		t.Errorf("once allowed, the other host got %d requests, want 6", n)
	}
}

// A script stands in for Chromium, since a test may have no display.
func TestHeaded(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a shell script")
	}
	script := write(t, "chromium", "#!/bin/sh\necho \"$@\" > \"$0.args\"\n")
	t.Setenv("PATH", filepath.Dir(script))
	t.Setenv("DISPLAY", "unused")
	for flag, headless := range map[string]bool{"-headed": false, "-headed=false": true} {
		conform(t, []string{"-url", "http://localhost/", flag}, 1)
		args, err := os.ReadFile(script + ".args")
		if err != nil || strings.Contains(string(args), "--headless") != headless {
			t.Errorf("with %s, the browser got %s (error: %v)", flag, args, err)
		}
	}
}
