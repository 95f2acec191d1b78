//go:build !wasm

package webmcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stet-engine/stet/internal/chromium"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/tools/webmcp/playground"
)

var siteDir string

func TestMain(m *testing.M) {
	m.Run()
	os.RemoveAll(siteDir)
}

var buildSite = sync.OnceValue(func() (err error) {
	if siteDir, err = os.MkdirTemp("", "stet-site-"); err != nil {
		return err
	}
	return playground.Build(context.Background(), siteDir, "node_modules")
})

// need skips the test unless it may, and can, build the wasm and start a browser.
func need(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the wasm and starts a browser")
	}
	if _, err := chromium.Find(); err != nil {
		testenv.Missing(t, "%v", err)
	}
	if _, err := os.Stat("node_modules/prosemirror-view"); err != nil {
		testenv.Missing(t, "ProseMirror is not installed: run npm ci in tools/webmcp")
	}
}

// command runs a program in dir, and returns its output.
func command(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, name), args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// A page is a tab of Chromium.
type page struct {
	*testing.T
	tab context.Context
}

// open shows the playground at path "/", or at "/blank" an empty page that can
// import ProseMirror, the module, and the scripts in testdata.
func open(t *testing.T, path string) page {
	need(t)
	if err := buildSite(); err != nil {
		t.Fatal(err)
	}
	site, err := playground.Handler(siteDir)
	if err != nil {
		t.Fatal(err)
	}
	index, _ := os.ReadFile(filepath.Join(siteDir, "index.html"))
	mux := http.NewServeMux()
	mux.Handle("/", site)
	mux.HandleFunc("/blank", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><style>.ProseMirror{white-space:pre-wrap}</style>%s<body>`,
			regexp.MustCompile(`(?s)<script type="importmap">.*?</script>`).Find(index))
	})
	scripts, _ := filepath.Glob("testdata/*.js")
	for _, name := range scripts {
		mux.Handle("/"+filepath.Base(name), http.FileServer(http.Dir("testdata")))
	}
	return visit(t, mux, path)
}

// visit shows a page of site. Anything that it logs fails the test.
func visit(t *testing.T, site http.Handler, path string) page {
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)

	tab, stop, err := chromium.Start(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	messages, stopListening := context.WithCancel(tab)
	var listener sync.WaitGroup
	console := chromedp.Console(messages)
	listener.Go(func() {
		for m, err := range console {
			if err == nil && filepath.Base(m.URL) != "absent.wasm" {
				t.Errorf("the page logged %s: %s (%s:%d)", m.Type, m.Text, m.URL, m.Line+1)
			}
		}
	})
	t.Cleanup(func() { stopListening(); listener.Wait() })

	p := page{t, tab}
	p.do(chromedp.EmulateViewport(1440, 860), chromedp.Navigate(server.URL+path))
	return p
}

func run[T any](p page, action chromedp.Action[T]) T {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.tab, 2*time.Minute)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		p.Fatal(err)
	}
	return value
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	run(p, chromedp.Steps(steps...))
}

// script runs the body of an async function, in which h is testdata/harness.js.
func (p page) script(body string) {
	p.Helper()
	run(p, chromedp.Evaluate[chromedp.Void](`import("/harness.js").then(async (h) => {`+body+`})`, chromedp.EvalAwaitPromise))
}

// ctrl presses a key together with Ctrl.
func ctrl(key string) chromedp.Action[chromedp.Void] {
	return chromedp.KeyEvent(key, chromedp.KeyModifiers(chromedp.ModifierCtrl))
}
