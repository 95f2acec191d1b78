//go:build !wasm

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/internal/chromium"
	"github.com/stet-engine/stet/internal/testenv"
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

func needChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	if _, err := chromium.Find(); err != nil {
		testenv.Missing(t, "%v", err)
	}
}

func TestEngine(t *testing.T) {
	for _, profile := range []string{conformance.Core, conformance.Extended} {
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
	conform(t, []string{"-profile", "all"}, 2, "core or extended")
	conform(t, []string{"absent.json"}, 1, "absent.json")
	t.Setenv("PATH", t.TempDir())
	conform(t, []string{"-browser"}, 1, "(?i)chromium")
}

// Both profiles pass through the browser's own WebMCP. The only cases that it
// cannot express are those whose arguments are not an object.
func TestBrowser(t *testing.T) {
	needChromium(t)
	suite, _ := conformance.Suite()
	skipped := 0
	for _, c := range suite {
		for _, step := range c.Steps {
			if step.Args != nil && step.Args[0] != '{' && step.Args[0] != '[' {
				skipped++
				break
			}
		}
	}
	conform(t, []string{"-browser"}, 0, `\n`+strconv.Itoa(skipped)+` skipped\n`+strconv.Itoa(len(suite)-skipped)+` passed, 0 failed\n$`)
}

func TestWrongPage(t *testing.T) {
	needChromium(t)
	server := httptest.NewServer(http.FileServer(http.Dir(data)))
	defer server.Close()
	conform(t, []string{"-url", server.URL + "/wrong/", cases}, 1,
		`ok +READ-DOCUMENT +1/1\n`,
		`FAIL +HANDLE-MAP +0/1: \w`,
		`departs from the reference:\n +FAIL +an-example`,
		`FAIL follows \(\S+cases.jsonl:2\) \[HANDLE-MAP\]\n +step 2 \(openleaf_replace_at\): html of "post" \(-want \+got\)`,
		`<p>dark red blue</p>`, `<p>darkbluegreen</p>`,
		`The browser lists no tool called openleaf_list_editors`,
		`SKIP locks .*\n.*this page has no readonly`,
		`\n1 skipped\n1 passed, 2 failed\n$`)
	conform(t, []string{"-url", server.URL + "/absent", cases}, 1, "404")
}
