package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/chromedp/chromedp"
	"github.com/stet-engine/stet/internal/chromium"
	"github.com/stet-engine/stet/mapping"
)

// peerTimes is ProseMirror's seconds for each job.
type peerTimes struct {
	JSONIn, JSONOut, Edit float64 // in Node
	Load, Write           float64 // in Chromium
}

// A peer runs ProseMirror from the scripts and packages in dir, which newPeer installs.
type peer struct {
	dir string
}

func newPeer(dir string) peer {
	if _, err := os.Stat(filepath.Join(dir, "node_modules/@modelcontextprotocol")); err != nil {
		install := exec.Command("npm", "ci")
		install.Dir, install.Stderr = dir, os.Stderr
		check(install.Run())
	}
	return peer{dir}
}

func (p peer) inNode(docJSON []byte, handles []mapping.Range, places []int, times *peerTimes) {
	job, err := json.Marshal(map[string]any{"json": string(docJSON), "handles": handles, "places": places})
	check(err)
	node := exec.Command("node", filepath.Join(p.dir, "node.js"))
	node.Stdin, node.Stderr = bytes.NewReader(job), os.Stderr
	out, err := node.Output()
	check(err)
	check(json.Unmarshal(out, times))
}

func (p peer) inChromium(html string, times *peerTimes) {
	imports := map[string]string{}
	for _, name := range []string{"orderedmap", "prosemirror-model", "prosemirror-schema-basic", "prosemirror-schema-list", "prosemirror-state", "prosemirror-transform"} {
		imports[name] = "/node_modules/" + name + "/dist/index.js"
	}
	importMap, err := json.Marshal(imports)
	check(err)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(p.dir)))
	mux.HandleFunc("/document", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		io.WriteString(w, html)
	})
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><script type="importmap">{"imports":%s}</script>`, importMap)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	tab, stop, err := chromium.Start(context.Background())
	check(err)
	defer stop()
	check(chromedp.Do(tab, chromedp.Navigate(server.URL)))
	out, err := chromedp.Run(tab, chromedp.Evaluate[string](
		`(async () => JSON.stringify((await import("/page.js")).measure(await (await fetch("/document")).text())))()`, chromedp.EvalAwaitPromise))
	check(err)
	check(json.Unmarshal([]byte(out), times))
}
