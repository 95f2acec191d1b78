// Package playground builds and serves a page on which to try stet: a ProseMirror
// editor, the tools, and what its owner decides on.
package playground

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/stet-engine/stet/tools/webmcp"
)

// Prepare returns a folder below cache that holds the site. It builds that from
// stet's source, which takes the go command and, the first time, npm. With no go
// command or no source it returns the last site that it built. It tells progress
// of the steps that take a while.
func Prepare(ctx context.Context, cache string, progress func(string)) (dir string, err error) {
	dir = filepath.Join(cache, "site")
	source, err := webmcp.Source(ctx)
	if _, missing := exec.LookPath("go"); missing != nil {
		err = errors.New("the go command is not on PATH: install Go and run this again")
	}
	if err != nil {
		if _, missing := os.Stat(dir); missing == nil {
			return dir, nil
		}
		return "", fmt.Errorf("the playground is not built yet, and %w", err)
	}
	modules, err := install(ctx, source, cache, progress)
	if err != nil {
		return "", err
	}
	progress("compiling the engine for the browser; the first time takes a minute")
	return dir, replaceDir(dir, func(temp string) error { return Build(ctx, temp, modules) })
}

// replaceDir makes dir what fill writes into a new folder, or leaves it as it is.
func replaceDir(dir string, fill func(temp string) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	temp, err := os.MkdirTemp(filepath.Dir(dir), "new-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	if err := fill(temp); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(temp, dir)
}

// install returns a node_modules with the packages of the lockfile in source.
func install(ctx context.Context, source, cache string, progress func(string)) (string, error) {
	lock, err := os.ReadFile(filepath.Join(source, "package-lock.json"))
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, fmt.Sprintf("npm-%.8x", sha256.Sum256(lock)))
	modules := filepath.Join(dir, "node_modules")
	if _, err := os.Stat(modules); err == nil {
		return modules, nil
	}
	if _, err := exec.LookPath("npm"); err != nil {
		return "", errors.New("npm is not on PATH, and the playground needs it once to fetch ProseMirror: install Node.js and run this again")
	}
	progress("fetching ProseMirror with npm, once")
	return modules, replaceDir(dir, func(temp string) error {
		for _, name := range []string{"package.json", "package-lock.json", "playground/package.json"} {
			if err := copyFile(filepath.Join(temp, name), filepath.Join(source, name)); err != nil {
				return err
			}
		}
		cmd := exec.CommandContext(ctx, "npm", "ci", "--omit=dev", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
		cmd.Dir = temp
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("npm ci: %w\n%s", err, bytes.TrimSpace(out))
		}
		return nil
	})
}

var (
	vendored  = regexp.MustCompile(`"\./vendor/([^"]+)"`)
	importMap = regexp.MustCompile(`(?s)<script type="importmap">(.*?)</script>`)
)

// Build writes the site into dir, which must be empty. It takes the files of
// ProseMirror that the page names from modules, a node_modules folder.
func Build(ctx context.Context, dir, modules string) error {
	source, err := webmcp.Source(ctx)
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(source, "playground", "page"))); err != nil {
		return err
	}
	index, err := os.ReadFile(filepath.Join(dir, "index.html"))
	if err != nil {
		return err
	}
	for _, match := range vendored.FindAllSubmatch(index, -1) {
		name := string(match[1])
		if err := copyFile(filepath.Join(dir, "vendor", name), filepath.Join(modules, name)); err != nil {
			return err
		}
	}
	return webmcp.Build(ctx, filepath.Join(dir, "stet"))
}

func copyFile(to, from string) error {
	data, err := os.ReadFile(from)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), 0o777)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}

// Handler serves the site in dir. Its pages can load nothing from anywhere else.
func Handler(dir string) (http.Handler, error) {
	index, err := os.ReadFile(filepath.Join(dir, "index.html"))
	if err != nil {
		return nil, err
	}
	match := importMap.FindSubmatch(index)
	if match == nil {
		return nil, fmt.Errorf("%s does not hold the playground", dir)
	}
	sum := sha256.Sum256(bytes.ReplaceAll(match[1], []byte("\r\n"), []byte("\n"))) // as a browser reads it
	// Inline styles are allowed because a paste from Google Docs has its formatting in them.
	policy := fmt.Sprintf("default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; script-src 'self' 'wasm-unsafe-eval' 'sha256-%s'; base-uri 'none'; frame-ancestors 'none'",
		base64.StdEncoding.EncodeToString(sum[:]))
	files := http.FileServer(http.Dir(dir))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cache-Control", "no-cache")
		files.ServeHTTP(w, r)
	}), nil
}
