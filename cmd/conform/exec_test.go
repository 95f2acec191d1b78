//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/internal/testenv"
)

const examples = "../../conformance/examples"

// allPass is the last line of a run in which every case of the profiles passes.
func allPass(t *testing.T, profiles ...string) string {
	suite, err := conformance.Suite(profiles...)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf(`\n%d passed, 0 failed\n$`, len(suite))
}

func TestStetDrive(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the stet command")
	}
	stet := filepath.Join(t.TempDir(), "stet")
	if out, err := exec.Command(testenv.Program(t, "go"), "build", "-o", stet, "../stet").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	conform(t, []string{"-exec", "'" + stet + "' drive"}, 0, allPass(t))
}

func TestPythonExample(t *testing.T) {
	testenv.Program(t, "python3")
	conform(t, []string{"-exec", "python3 " + examples + "/minimal.py", cases}, 0, `\n2 skipped\n2 passed, 0 failed\n$`)
}

// The expectations of the editor profile hold in ProseMirror itself.
func TestProseMirrorPassesTheEditorProfile(t *testing.T) {
	testenv.Program(t, "node")
	if _, err := os.Stat(examples + "/prosemirror/node_modules"); err != nil {
		testenv.Missing(t, "run npm ci in conformance/examples/prosemirror")
	}
	conform(t, []string{"-exec", "node " + examples + "/prosemirror/drive.js", "-profile", "editor"}, 0, allPass(t, conformance.AnyEditor))
}

func TestCommandThatCannotStart(t *testing.T) {
	conform(t, []string{"-exec", "echo no such module >&2; exit 4"}, 1, `^no such module\nconform: .*exit status 4\)\n$`)
}
