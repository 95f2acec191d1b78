//go:build !wasm

package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stet-engine/stet/conformance"
)

const (
	data  = "../../conformance/browser/testdata"
	cases = data + "/cases.jsonl"
)

// conform runs the command, checks its status and that its output has each of
// want, and returns the output.
func conform(t *testing.T, args []string, status int, want ...string) string {
	t.Helper()
	var out strings.Builder
	if got := run(t.Context(), args, &out, &out); got != status {
		t.Errorf("conform %q exited with %d, want %d:\n%s", args, got, status, &out)
	}
	for _, pattern := range want {
		if !regexp.MustCompile(pattern).MatchString(out.String()) {
			t.Errorf("conform %q printed nothing like %s:\n%s", args, pattern, &out)
		}
	}
	return out.String()
}

func TestEngine(t *testing.T) {
	for _, profile := range conformance.Profiles() {
		suite, _ := conformance.Suite(profile)
		conform(t, []string{"-profile", profile}, 0, `\n`+strconv.Itoa(len(suite))+` passed, 0 failed\n$`)
	}
	junit := filepath.Join(t.TempDir(), "report.xml")
	conform(t, []string{cases, "-junit", junit}, 0, `\n4 passed, 0 failed\n$`)
	if xml, _ := os.ReadFile(junit); !strings.Contains(string(xml), `tests="4" failures="0"`) {
		t.Errorf("the JUnit report is:\n%s", xml)
	}
}

func TestBadInput(t *testing.T) {
	conform(t, []string{"-h"}, 0, "usage: conform")
	conform(t, []string{"-browser", "-url", "x"}, 2, "not both")
	conform(t, []string{"-url", ""}, 2, "needs a URL")
	conform(t, []string{"-profile", "all"}, 2, "core, extended, editor")
	conform(t, []string{"-exec", ""}, 2, "needs a command")
	conform(t, []string{"-exec", "x", "-browser"}, 2, "not both")
	conform(t, []string{"-headed"}, 2, "need -browser or -url")
	conform(t, []string{"-run", "("}, 2, "missing closing")
	conform(t, []string{"-run", "nothing/is/called/so"}, 1, "no case is left")
	conform(t, []string{"-profile", "editor", "-run", "^identity/"}, 1, "no case is left.*-profile")
	conform(t, []string{"-known", "absent.txt"}, 1, "absent.txt")
	conform(t, []string{"-url", "localhost:8000"}, 1, "start it with http://")
	conform(t, []string{"-url", "http://localhost:8000", "-allow-host", "*"}, 1, "is not a host")
	conform(t, []string{"absent.json"}, 1, "absent.json")
	t.Setenv("PATH", t.TempDir())
	conform(t, []string{"-browser"}, 1, "(?i)chromium")
}

// write makes a file, and returns its path.
func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestChoosingCases(t *testing.T) {
	conform(t, []string{cases, "-run", "^l"}, 0, `\n2 passed, 0 failed\n$`)
	out := conform(t, []string{cases, "-skip-departures"}, 0, `\n3 passed, 0 failed\n$`)
	if strings.Contains(out, "an-example") {
		t.Errorf("the departure is in the report:\n%s", out)
	}
}

func TestKnownFailures(t *testing.T) {
	mine := write(t, "mine.jsonl", `
		{"id":"right","steps":[{"call":"openleaf_list_editors","result":{"ok":true}}]}
		{"id":"wrong","steps":[{"call":"openleaf_list_editors","result":{"ok":false}}]}`)
	conform(t, []string{mine}, 1, `\n1 passed, 1 failed\n$`)

	known := write(t, "known.txt", "\uFEFF# as Windows saves it\r\n\r\nwrong # the reason\r\ntypo")
	junit := filepath.Join(t.TempDir(), "report.xml")
	conform(t, []string{mine, "-known", known, "-junit", junit}, 0,
		`^conform: \S+ no case has the id "typo"\nRules`, `\n1 known to fail\n1 passed, 0 failed\n$`)
	if xml, _ := os.ReadFile(junit); !strings.Contains(string(xml), `failures="0" skipped="1"`) {
		t.Errorf("the JUnit report is:\n%s", xml)
	}

	conform(t, []string{mine, "-known", write(t, "known.txt", "right\nwrong\n")}, 1,
		`FAIL right .*\n.*listed as a known failure`, `\n0 passed, 1 failed\n$`)
}

// An interrupter ends a context at the first write.
type interrupter struct {
	strings.Builder
	cancel func()
}

func (w *interrupter) Write(p []byte) (int, error) {
	w.cancel()
	return w.Builder.Write(p)
}

func TestInterruptGivesAPartialReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var stdout strings.Builder
	stderr := &interrupter{cancel: cancel}
	if status := run(ctx, nil, &stdout, stderr); status != 1 {
		t.Errorf("exited with %d", status)
	}
	progress := regexp.MustCompile(`^conform: (\d+) of \d+ cases run, 0 failing\nconform: interrupted`).FindStringSubmatch(stderr.String())
	if progress == nil || !strings.HasSuffix(stdout.String(), "\n"+progress[1]+" passed, 0 failed\n") {
		t.Errorf("got\n%s%s", stderr, &stdout)
	}
}
