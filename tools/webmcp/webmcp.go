// Package webmcp builds stet for the browser: the engine as WebAssembly, and the
// JavaScript module that offers its tools to the browser's agent through WebMCP.
//
// The module's source is in js/, and its manual is docs/browser.md.
package webmcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const importPath = "github.com/stet-engine/stet/tools/webmcp"

// ErrNoSource reports that stet's source, which [Build] compiles, was not found.
var ErrNoSource = errors.New("stet's source was not found: run this in a checkout of stet")

// Build writes the browser build into dir, ready to serve: stet.wasm, the Go
// toolchain's wasm_exec.js, and the JavaScript module. It runs the go command,
// whose cache makes later builds quick.
func Build(ctx context.Context, dir string) error {
	source, err := Source(ctx)
	if err != nil {
		return err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	wasm := filepath.Join(dir, "stet.wasm")
	if _, err := goCommand(ctx, source, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", wasm, "./wasm"); err != nil {
		return err
	}
	root, err := goCommand(ctx, source, "env", "GOROOT")
	if err != nil {
		return err
	}
	return errors.Join(copyScripts(dir, os.DirFS(filepath.Join(source, "js")), "*.js"), copyScripts(dir, os.DirFS(filepath.Join(root, "lib", "wasm")), "wasm_exec.js"))
}

func copyScripts(dir string, from fs.FS, pattern string) error {
	names, _ := fs.Glob(from, pattern)
	if len(names) == 0 {
		return fmt.Errorf("%s: %w", pattern, fs.ErrNotExist)
	}
	for _, name := range names {
		data, err := fs.ReadFile(from, name)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Source returns the folder of this package's source: the one that the program
// was compiled from or, if that is gone, the one that the go command finds from
// the current directory. The error matches [ErrNoSource].
func Source(ctx context.Context) (string, error) {
	if _, file, _, ok := runtime.Caller(0); ok && filepath.IsAbs(file) {
		if _, err := os.Stat(file); err == nil {
			return filepath.Dir(file), nil
		}
	}
	dir, err := goCommand(ctx, "", "list", "-f", "{{.Dir}}", importPath)
	if err != nil {
		return "", fmt.Errorf("%w (%w)", ErrNoSource, err)
	}
	return dir, nil
}

// goCommand runs the go command for the browser in dir, and returns its output.
func goCommand(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	// GOFLAGS is the host's, and may hold -race or -cover.
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS=-mod=readonly")
	out, err := cmd.Output()
	if err != nil {
		return "", errors.New(strings.TrimSpace(fmt.Sprintf("go %s: %v\n%s", args[0], err, &stderr)))
	}
	return strings.TrimSpace(string(out)), nil
}
