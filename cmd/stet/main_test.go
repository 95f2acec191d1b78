package main

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
)

// TestMain puts this binary on PATH as stet.
func TestMain(m *testing.M) {
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"stet": main})
}

// TestScripts runs testdata/script. There, "status N ARG..." runs stet, and wants
// that exit status, and "bytes FILE 'TEXT'" writes a file from a Go string.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/script",
		Setup: func(env *testscript.Env) error { env.Setenv("GORACE", os.Getenv("GORACE")); return nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := 0
				if err := ts.Exec("stet", args[1:]...); err != nil {
					got = err.(*exec.ExitError).ExitCode()
				}
				if strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
			"bytes": func(ts *testscript.TestScript, _ bool, args []string) {
				text, err := strconv.Unquote(`"` + args[1] + `"`)
				ts.Check(err)
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
			},
		},
	})
}

// stet runs a command that must succeed, and returns its standard output and error.
func stet(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	if status := run(t.Context(), newConsole(strings.NewReader(""), &out, &errs), args); status != 0 {
		t.Fatalf("stet %q: exit status %d\n%s", args, status, &errs)
	}
	return out.String(), errs.String()
}

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEveryCommandAndFlagIsDocumented(t *testing.T) {
	manual := readFile(t, "../../docs/cli.md") + readFile(t, "../../docs/mcp.md") + readFile(t, "../../docs/review.md") + readFile(t, "../../docs/log.md")
	for _, c := range commands() {
		help, _ := stet(t, c.name, "--help")
		if other, _ := stet(t, "help", c.name); help != other || !strings.HasPrefix(help, "Usage: stet "+c.name) {
			t.Errorf("%s --help gives\n%s\nand help %[1]s gives\n%[3]s", c.name, help, other)
		}
		if !strings.Contains(manual, "stet "+c.name) {
			t.Errorf("the docs lack stet %s", c.name)
		}
		c.flags().VisitAll(func(f *flag.Flag) {
			if !strings.Contains(manual, "`--"+f.Name) {
				t.Errorf("the docs lack stet %s --%s", c.name, f.Name)
			}
		})
	}
}

func TestEveryLimitCanBeSet(t *testing.T) {
	var limits limit.Limits
	for _, b := range bounds(&limits) {
		*b.value = 1
	}
	for field, value := range reflect.ValueOf(limits).Fields() {
		if value.IsZero() {
			t.Errorf("--limit cannot set %s", field.Name)
		}
	}
}

func TestRevisionCarriesAcrossProcesses(t *testing.T) {
	path := writeFile(t, t.TempDir(), "a.md", "one two\n")
	revision := func(output string) string {
		return regexp.MustCompile(`revision\D+(\d+)`).FindStringSubmatch(output)[1]
	}
	outline, _ := stet(t, "outline", path)
	_, dry := stet(t, "edit", path, "--find", "one", "--replace", "1", "--dry-run")
	if revision(dry) != revision(outline) {
		t.Errorf("a dry run reports %q after %q", dry, outline)
	}
	_, first := stet(t, "edit", path, "--find", "one", "--replace", "1", "--base-revision", revision(outline))
	second, _ := stet(t, "edit", path, "--find", "two", "--replace", "2", "--json", "--base-revision", revision(first))
	if found, _ := stet(t, "find", path, "2"); revision(found) != revision(second) || revision(found) == revision(first) {
		t.Errorf("find reports %q after the edits %q and %q", found, first, second)
	}
}

func TestPatchAcceptsTheDiff(t *testing.T) {
	patch := testenv.Program(t, "patch")
	for name, text := range map[string]string{
		"plain.md":      "# Title\n\nold\n\nrest\n",
		"crlf.md":       "# Title\r\n\r\nold\r\n\r\nrest\r\n",
		"unended.md":    "rest\n\nold",
		"bom.html":      "\ufeff<p>old</p>\n",
		"two words.md":  "old\n",
		`"quoted".md`:   "old\n",
		"control.md":    "old \x1b[2J\n",
		"latin.html":    "<meta charset=latin1>\n<p>caf\xe9 old</p>\n",
		"many times.md": strings.Repeat("old\n\nsame\n\nsame\n\nsame\n\nsame\n\n", 300),
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			path, want := writeFile(t, ".", name, text), strings.ReplaceAll(text, "old", "new")
			diff, _ := stet(t, "edit", name, "--find", "old", "--all", "--replace", "new", "--dry-run")
			if got, want := strings.Count(diff, "\n-"), strings.Count(text, "old"); got != want {
				t.Errorf("the diff removes %d lines, want %d", got, want)
			}
			cmd := exec.Command(patch, "-p0")
			cmd.Stdin = strings.NewReader(diff)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("patch: %v\n%s", err, out)
			}
			if got := readFile(t, path); got != want {
				t.Errorf("patched to %q, want %q", got, want)
			}
		})
	}
}

func TestTerminalGetsColoursAndNoControlsFromDocuments(t *testing.T) {
	path := writeFile(t, t.TempDir(), "a\u009b.md", "old \x1b]0;title\a \u009b2J \u202e\r\n")
	colours := regexp.MustCompile("\x1b\\[\\d+m")
	for _, args := range [][]string{
		{"edit", path, "--find", "old", "--replace", "new", "--dry-run"},
		{"edit", path, "--find", "old", "--replace", "new", "--dry-run", "--json"},
		{"edit", path, "--find", "old ]0;title", "--replace", "new"},
		{"find", path, "old"},
		{"outline", path},
		{"convert", "--to", "text", path},
	} {
		var screen bytes.Buffer
		con := newConsole(strings.NewReader(""), &screen, &screen)
		con.out.defuse, con.color = true, true
		run(t.Context(), con, args)
		if text := colours.ReplaceAllString(screen.String(), ""); strings.ContainsAny(text, "\x1b\a\u009b\u202e\r") || !strings.Contains(text, `\u001b]0;`) {
			t.Errorf("stet %q shows %q", args, text)
		}
		if args[len(args)-1] == "--dry-run" && !strings.Contains(screen.String(), "\x1b[32m+new") {
			t.Errorf("the diff has no green line: %q", &screen)
		}
	}
}

// spaces is input with no end.
type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte(" "), len(p))), nil }

func TestEndlessInputHitsALimit(t *testing.T) {
	path := writeFile(t, t.TempDir(), "a.md", "text\n")
	for _, args := range [][]string{{"convert", "--to", "text"}, {"edit", path}} {
		var out bytes.Buffer
		if status := run(t.Context(), newConsole(spaces{}, &out, &out), args); status != 1 || !strings.Contains(out.String(), "document size limit") {
			t.Errorf("stet %q: exit status %d, %q", args, status, &out)
		}
	}
}

func TestReplayBoundsEachCase(t *testing.T) {
	stream, buf := &caseStream{in: spaces{}, out: new(bytes.Buffer), read: maxCaseBytes}, make([]byte, 1)
	stream.Read(buf)
	if _, err := stream.Read(buf); err == nil || !strings.Contains(err.Error(), "case size limit") {
		t.Errorf("reading past the bound: %v", err)
	}
	stream.Write(buf)
	if _, err := stream.Read(buf); err != nil {
		t.Errorf("reading the next case: %v", err)
	}
}
