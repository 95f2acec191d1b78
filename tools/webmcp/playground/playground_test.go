package playground_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/tools/webmcp/playground"
)

func TestPrepare(t *testing.T) {
	cache := t.TempDir()
	prepare := func(t *testing.T) (string, error) { return playground.Prepare(t.Context(), cache, func(string) {}) }
	t.Run("no tools", func(t *testing.T) {
		t.Setenv("PATH", "")
		if _, err := prepare(t); err == nil || !strings.Contains(err.Error(), "install Go") {
			t.Errorf("got the error %v", err)
		}
	})

	if testing.Short() {
		t.Skip("it builds the wasm")
	}
	if _, err := os.Stat("../node_modules"); err != nil { // with it, npm has the packages at hand
		testenv.Missing(t, "ProseMirror is not installed: run npm ci in tools/webmcp")
	}
	testenv.Program(t, "npm")
	if _, err := prepare(t); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "")
	dir, err := prepare(t)
	if err != nil {
		t.Fatalf("once built, with no tools: %v", err)
	}
	handler, err := playground.Handler(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/", "/main.js", "/stet/stet.wasm", "/vendor/prosemirror-view/dist/index.js"} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest("HEAD", path, nil))
		if policy := w.Header().Get("Content-Security-Policy"); w.Code != http.StatusOK || !strings.HasPrefix(policy, "default-src 'self';") {
			t.Errorf("%s: status %d, policy %q", path, w.Code, policy)
		}
	}
}
