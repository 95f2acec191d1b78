//go:build !wasm

package webmcp_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
)

// TestPackage makes the npm package as the manual says, and uses it in a project
// of its own: testdata/consumer, copied to where it can reach nothing of ours.
func TestPackage(t *testing.T) {
	need(t)
	project := t.TempDir()
	if err := os.CopyFS(project, os.DirFS("testdata/consumer")); err != nil {
		t.Fatal(err)
	}
	command(t, "../..", "npm", "pack", "./tools/webmcp", "--pack-destination", project)
	write(t, filepath.Join(project, "package.json"), consumerManifest(t))
	command(t, project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", "./stet-webmcp-0.1.0.tgz")

	t.Run("types", func(t *testing.T) {
		for _, module := range []string{"nodenext", "preserve"} {
			command(t, project, "npx", "--no", "--", "tsc", "--strict", "--noEmit", "--target", "es2022", "--module", module, "types.ts")
		}
	})
	t.Run("Node", func(t *testing.T) {
		command(t, project, "node", "file.node.js")
		command(t, project, "node", "file.node.js", "node_modules/stet-webmcp/dist/stet.wasm")
	})
	t.Run("Hocuspocus", func(t *testing.T) {
		recipe := regexp.MustCompile("(?s)// agent.js.*?\n```").Find(read(t, "../../docs/browser.md"))
		if recipe == nil {
			t.Fatal("the manual has no agent.js")
		}
		write(t, filepath.Join(project, "agent.js"), recipe[:len(recipe)-len("```")])
		command(t, project, "node", "hocuspocus.node.js")
	})
	t.Run("Vite", func(t *testing.T) {
		command(t, project, "npx", "--no", "--", "vite", "build")
		p := visit(t, http.FileServer(http.Dir(filepath.Join(project, "dist"))), "/")
		got := run(p, chromedp.Evaluate[string]("edited", chromedp.EvalAwaitPromise))
		if want := "<p><strong>blue</strong> green</p>"; got != want {
			t.Errorf("the page has %s, want %s", got, want)
		}
	})
}

// consumerManifest returns a package.json with the versions that we develop with.
func consumerManifest(t *testing.T) []byte {
	var ours struct{ DevDependencies map[string]string }
	if err := json.Unmarshal(read(t, "package.json"), &ours); err != nil {
		t.Fatal(err)
	}
	manifest, err := json.Marshal(map[string]any{"type": "module", "dependencies": ours.DevDependencies})
	if err != nil {
		t.Fatal(err)
	}
	return manifest
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(name, data, 0o666); err != nil {
		t.Fatal(err)
	}
}
