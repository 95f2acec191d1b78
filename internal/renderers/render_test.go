package renderers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
)

// python returns a command that runs a script of this folder with the installed renderers.
func python(t *testing.T, script string, args ...string) *exec.Cmd {
	t.Helper()
	if testing.Short() {
		t.Skip("the real renderers are slow")
	}
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	dir := cmp.Or(os.Getenv("STET_RENDERERS"), filepath.Join(cache, "stet-renderers"))
	for _, part := range []string{"mm", "pandoc", "node"} {
		if _, err := os.Stat(filepath.Join(dir, part)); err != nil {
			testenv.Missing(t, "the real renderers are not installed; run internal/renderers/install")
		}
	}
	return exec.CommandContext(t.Context(), filepath.Join(dir, "mm/bin/python"), append([]string{"-B", script}, args...)...)
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	return out
}

// A page is what a renderer made of a source.
type page struct {
	Shown  string   // a line for each block and each run of text, with «marks»
	Active []string // what ran in the build, or can run in a browser
	IDs    []string // of the headings
	Error  string
}

// render returns the pages for sources on a site, which is a key of SITES in render.py.
func render(t *testing.T, site string, sources []string) (pages []page) {
	t.Helper()
	input, err := json.Marshal(sources)
	if err != nil {
		t.Fatal(err)
	}
	cmd := python(t, "render.py", site)
	cmd.Stdin = bytes.NewReader(input)
	if err := json.Unmarshal(output(t, cmd), &pages); err != nil || len(pages) != len(sources) {
		t.Fatalf("%s made %d pages of %d sources (error: %v)", site, len(pages), len(sources), err)
	}
	return pages
}
