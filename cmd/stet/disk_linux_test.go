package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stet-engine/stet/internal/testenv"
)

// within runs f, and kills the server if that takes far longer than it could need.
func (c *child) within(f func()) {
	c.t.Helper()
	defer time.AfterFunc(time.Minute, func() { c.Process.Kill() }).Stop()
	f()
}

// lockFile takes the lock that writers of the file take.
func lockFile(t *testing.T, path string) (unlock func()) {
	file, err := os.Open(path)
	if err == nil {
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		t.Fatal(err)
	}
	return func() { syscall.Flock(int(file.Fd()), syscall.LOCK_UN); file.Close() }
}

func TestWaitingWriteHoldsUpNothingAndCanBeCanceled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := writeFile(t, dir, "a.md", "old\n")
	writeFile(t, dir, "b.md", "old\n")
	c := serveStdio(t, dir, "--write")
	c.within(func() {
		unlock := lockFile(t, path)
		c.sendCall("edit", replaceAll("old", "new"))
		waiting := c.sent
		for range 10 {
			c.call("get_document", `{"id":"a.md"}`, "old")
		}
		c.call("edit", strings.Replace(replaceAll("old", "new"), "a.md", "b.md", 1), `"ok":true`)
		fmt.Fprintf(c.in, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`+"\n", waiting)
		c.send("ping", "{}")
		if got := c.receive(); !strings.Contains(got, fmt.Sprintf(`"id":%d,`, c.sent)) {
			t.Errorf("the canceled call was answered: %s", got)
		}
		c.in.Close()
		c.Wait() // with the lock still held
		unlock()
	})
	wantFile(t, path, "old\n")
	if !c.ProcessState.Success() {
		t.Errorf("the server ended with %v", c.ProcessState)
	}
}

func TestWaitingDraftCanBeRead(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "a.md", "one\n\ntwo\n")
	c := serveStdio(t, dir, "--propose")
	c.call("edit", replaceAll("one", "uno"), `"staged":1`)
	locks, _ := filepath.Glob(filepath.Join(dir, ".stet", "*.proposals.json.lock"))
	c.within(func() {
		unlock := lockFile(t, locks[0])
		c.sendCall("edit", replaceAll("two", "dos"))
		for range 10 {
			c.call("get_document", `{"id":"a.md"}`, "two")
		}
		unlock()
		if got := c.receive(); !strings.Contains(got, `"staged":2`) {
			t.Errorf("the write answered %s", got)
		}
	})
}

func TestWaitIsBoundedAndAdvisesRepeating(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for 15 seconds")
	}
	t.Parallel()
	path := writeFile(t, t.TempDir(), "a.md", "old\n")
	c := serveStdio(t, path, "--write")
	unlock := lockFile(t, path)
	c.within(func() {
		c.call("edit", replaceAll("old", "new"), "has locked it. Wait a little, then repeat the call")
	})
	unlock()
	c.call("edit", replaceAll("old", "new"), `"ok":true`)
}

func TestWriteWaitsForASaveInPlace(t *testing.T) {
	path := writeFile(t, t.TempDir(), "a.md", "old\n\nsecond half\n")
	c := serveStdio(t, path, "--write")
	saving, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	saving.WriteString("old\n\n")
	c.sendCall("edit", replaceAll("old", "new"))
	time.Sleep(500 * time.Millisecond) // a chance to go wrong; passing does not depend on it
	saving.WriteString("second half, edited\n")
	saving.Close()
	c.receive()
	wantFile(t, path, "new\n\nsecond half, edited\n")
}

func TestGitNeverAddsTheRunLog(t *testing.T) {
	git := testenv.Program(t, "git")
	for _, test := range []struct{ before, after string }{
		{before: "git stash -u"},
		{before: "git clean -fd"},
		{before: "rm -r .stet; mkdir .stet"},
		{after: "find .stet -name .gitignore -delete"},
		{after: "git stash -u"},
		{after: "git clean -fd"},
	} {
		t.Run(test.before+test.after, func(t *testing.T) {
			dir := t.TempDir()
			shell := func(script string) string {
				t.Helper()
				cmd := exec.Command("sh", "-ec", script)
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", script, err, out)
				}
				return string(out)
			}
			path := writeFile(t, dir, "a.md", "one two\n")
			shell(git + " init; git config user.name T; git config user.email t@example.com; git add -A; git commit -m 1")
			c := serveStdio(t, dir, "--write")
			c.call("edit", replaceAll("one", "1"), `"ok":true`)
			shell("git commit -am 2;" + test.before)
			c.call("edit", replaceAll("two", "2"), `"ok":true`)
			shell("git commit -am 3;" + test.after)
			for name := range strings.FieldsSeq(shell("git add -A; git ls-files")) {
				if name != "a.md" && filepath.Base(name) != ".gitignore" {
					t.Errorf("git has added %s", name)
				}
			}
			stet(t, "revert", path)
			if got := readFile(t, path); !strings.Contains(got, "two") {
				t.Errorf("after a revert the file is %q", got)
			}
		})
	}
}

func TestWriteThatCannotBeLoggedIsRefused(t *testing.T) {
	dir := t.TempDir()
	path := writeFile(t, dir, "a.md", "old\n")
	writeFile(t, dir, ".stet", "a file")
	serveStdio(t, dir, "--write").call("edit", replaceAll("old", "new"), ".stet is a link or a file, not a folder")
	wantFile(t, path, "old\n")
}

func TestLogShowsTheName(t *testing.T) {
	dir := t.TempDir()
	path := writeFile(t, dir, "a.md", "one two\n")
	serveStdio(t, dir, "--write", "--name", "Translator").call("edit", replaceAll("one", "1"), `"ok":true`)
	if log, _ := stet(t, "log", path); !strings.Contains(log, "Translator (test-") {
		t.Errorf("the log is %q", log)
	}
	stet(t, "edit", path, "--find", "two", "--replace", "2", "--name", "Script")
	if log, _ := stet(t, "log", path, "--json"); !strings.Contains(log, `"name":"Script"`) {
		t.Errorf("the log is %q", log)
	}
}

func TestDraftsStayInReach(t *testing.T) {
	const files = 70
	dir := t.TempDir()
	c := serveStdio(t, dir, "--propose")
	in := func(i int, args string) string { return strings.Replace(args, "a.md", fmt.Sprint(i, ".md"), 1) }
	for i := range files {
		writeFile(t, dir, in(i, "a.md"), "one\n\ntwo\n")
		c.call("edit", in(i, replaceAll("one", "uno")), `"staged":1`)
	}
	for i := range files {
		c.call("get_document", in(i, `{"id":"a.md"}`), "uno")
		c.call("edit", in(i, replaceAll("two", "dos")), `"staged":2`)
	}
	for i := range files {
		c.call("submit_proposal", in(i, `{"id":"a.md"}`), `"changes":2`)
	}
}

func TestNoIgnore(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, ".gitignore", "_site\n")
	writeFile(t, dir, "_site/a.md", "word\n")
	serveStdio(t, dir).call("list_editors", "{}", `"editors":[]`)
	serveStdio(t, dir, "--no-ignore").call("list_editors", "{}", `"_site/a.md"`)
	without, _ := stet(t, "find", dir, "word")
	with, _ := stet(t, "find", dir, "word", "--no-ignore")
	if without != "" || !strings.Contains(with, "a.md") {
		t.Errorf("find printed %q, and with --no-ignore %q", without, with)
	}
}
