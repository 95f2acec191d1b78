// Plant shows that the fuzz targets' oracles can fail. It plants faults in the
// engine one at a time, and replays the seeds and past findings of the target that
// is meant to catch each.
//
//	go run ./fuzz/plant
//	go run ./fuzz/plant Folder Store
//
// A fault exists only in a build overlay, so the checkout is never touched. Plant
// exits with 1 if a fault escapes, and with 2 if it cannot be planted.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	chosen, err := choose(os.Args[1:])
	escaped := 0
	if err == nil {
		escaped, err = run(chosen)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "plant:", err)
		os.Exit(2)
	}
	fmt.Printf("%d of %d faults caught\n", len(chosen)-escaped, len(chosen))
	if escaped > 0 {
		os.Exit(1)
	}
}

// choose returns the faults of the named targets, or all.
func choose(names []string) (chosen []fault, _ error) {
	if len(names) == 0 {
		return faults, nil
	}
	for _, name := range names {
		own := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return !strings.EqualFold(f.target, "Fuzz"+name) })
		if len(own) == 0 {
			return nil, fmt.Errorf("no fault is meant for a target %q", name)
		}
		chosen = append(chosen, own...)
	}
	return chosen, nil
}

func run(chosen []fault) (escaped int, err error) {
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return 0, fmt.Errorf("finding the module: %w", err)
	}
	root := strings.TrimSpace(string(out))
	scratch, err := os.MkdirTemp("", "stet-plant")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	var targets []string
	for _, f := range chosen {
		targets = append(targets, f.target)
	}
	if failed, err := replay(root, targets); err != nil {
		return 0, err
	} else if failed != nil {
		return 0, fmt.Errorf("with no fault planted, %s fail", strings.Join(failed, ", "))
	}
	for _, f := range chosen {
		overlay, err := f.plant(root, scratch)
		if err != nil {
			return 0, err
		}
		failed, err := replay(root, []string{f.target}, "-failfast", "-overlay", overlay)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", f.name, err)
		}
		verdict := "caught by"
		if failed == nil {
			verdict, escaped = "ESCAPED", escaped+1
		}
		fmt.Printf("%-60s %s %s\n", f.name, verdict, f.target)
	}
	return escaped, nil
}

// source returns f's file with the fault in it.
func (f fault) source(root string) (string, error) {
	data, err := os.ReadFile(filepath.Join(root, f.file))
	if err != nil {
		return "", err
	}
	if n := strings.Count(string(data), f.old); n != 1 {
		return "", fmt.Errorf("%s: %s has %q %d times, not once", f.name, f.file, f.old, n)
	}
	return strings.Replace(string(data), f.old, f.new, 1), nil
}

// plant writes an overlay with f into scratch, and returns its path.
func (f fault) plant(root, scratch string) (string, error) {
	text, err := f.source(root)
	if err != nil {
		return "", err
	}
	faulty, overlay := filepath.Join(scratch, "faulty.go"), filepath.Join(scratch, "overlay.json")
	if err := os.WriteFile(faulty, []byte(text), 0o666); err != nil {
		return "", err
	}
	data, err := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(root, f.file): faulty}})
	if err != nil {
		return "", err
	}
	return overlay, os.WriteFile(overlay, data, 0o666)
}

var failedTarget = regexp.MustCompile(`(?m)^--- FAIL: (Fuzz\w+) `)

// replay runs targets on their seeds, and returns those that fail.
func replay(root string, targets []string, flags ...string) (failed []string, err error) {
	only := "-run=^(" + strings.Join(targets, "|") + ")$"
	cmd := exec.Command("go", slices.Concat([]string{"test", "-count=1", "-vet=off", only}, flags, []string{"./fuzz"})...)
	cmd.Dir = root
	out, err := cmd.CombinedOutput()
	for _, m := range failedTarget.FindAllSubmatch(out, -1) {
		failed = append(failed, string(m[1]))
	}
	if err != nil && failed == nil {
		return nil, fmt.Errorf("go test: %w\n%s", err, out)
	}
	return failed, nil
}
