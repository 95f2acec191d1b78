package shrink

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
)

func output(t *testing.T, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	if cmd.Env = []string{}; name == "go" { // a program in WebAssembly takes only a short environment
		cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOFLAGS=-mod=readonly")
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

func gzipped(data []byte) int {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write(data)
	w.Close()
	return b.Len()
}

func TestModule(t *testing.T) {
	file := filepath.Join(t.TempDir(), "program.wasm")
	output(t, "go", "build", "-trimpath", "-buildvcs=false", "-gcflags=all=-l", "-ldflags=-s -w -buildid=", "-o", file, "./testdata/program")
	before, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	input := bytes.Clone(before)
	after, err := Module(input)
	if errors.Is(err, ErrRelease) {
		testenv.Missing(t, "%v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(input, before) {
		t.Error("the input was changed")
	}
	if a, b := gzipped(after), gzipped(before); a > b*9/10 {
		t.Errorf("gzipped, %d bytes became %d", b, a)
	}
	if name := []byte("main.grow"); !bytes.Contains(before, name) || bytes.Contains(after, name) {
		t.Error("the names of functions were not stripped")
	}
	if bucket := bytes.Repeat(append([]byte{33}, make([]byte, 19)...), 16); bytes.Contains(after, bucket) {
		t.Error("the index of functions was not rounded")
	}
	for _, n := range []int{0, 7, 8, 100, len(before) / 3} {
		if _, err := Module(before[:n]); !errors.Is(err, ErrMalformed) {
			t.Errorf("the first %d bytes gave the error %v", n, err)
		}
	}
	for _, other := range []string{"go1.25", "go1.27", "devel "} {
		if _, err := Module(bytes.ReplaceAll(before, []byte(release), []byte(other))); !errors.Is(err, ErrRelease) {
			t.Errorf("the output of %q gave the error %v", other, err)
		}
	}
	const startSection = "\x08\x01\x00"
	for name, wasm := range map[string][]byte{"a shrunk module": after, "a start section": append(input, startSection...)} {
		if _, err := Module(wasm); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gave the error %v", name, err)
		}
	}

	if err := os.WriteFile(file, after, 0o666); err != nil {
		t.Fatal(err)
	}
	runner := filepath.Join(output(t, "go", "env", "GOROOT"), "lib", "wasm", "wasm_exec_node.js")
	if got, want := output(t, testenv.Program(t, "node"), runner, file), "2000\n385\ntrue true true\n12\n42 [second first] true true"; got != want {
		t.Errorf("the program printed\n%s\nwant\n%s", got, want)
	}
}
