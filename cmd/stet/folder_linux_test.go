package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const renameAll = `{"under":".","ops":[{"op":"replace","text":"Acme","all":true,"html":"Zen"}]}`

func TestFolderProposalIsReviewedAsAWhole(t *testing.T) {
	dir := t.TempDir()
	a, b := writeFile(t, dir, "a.md", "Acme\n"), writeFile(t, dir, "b.md", "Buy Acme\n")
	serveStdio(t, dir, "--propose").call("edit", renameAll, `"state":"pending"`)
	if out, _ := stet(t, "review", a, "--list"); !strings.Contains(out, "proposal F1 by agent, 2 files") || !strings.Contains(out, "Buy [-Acme-]{+Zen+}") {
		t.Errorf("the list is %q", out)
	}
	if readFile(t, a) != "Acme\n" {
		t.Error("proposing changed a file")
	}
	stet(t, "review", dir, "--accept", "all")
	if got := readFile(t, a) + readFile(t, b); got != "Zen\nBuy Zen\n" {
		t.Errorf("accepted: %q", got)
	}
	stet(t, "revert", dir)
	if got := readFile(t, a) + readFile(t, b); got != "Acme\nBuy Acme\n" {
		t.Errorf("reverted: %q", got)
	}
}

// The command is stopped once the journal is there, and once the first file has changed.
// After a kill the next command ends its work, and after an interrupt it does so itself.
func TestStoppedFolderEditIsAllOrNone(t *testing.T) {
	const n = 200
	for _, stop := range []struct {
		signal      os.Signal
		afterCommit bool
	}{{os.Kill, false}, {os.Kill, true}, {os.Interrupt, false}, {os.Interrupt, true}} {
		dir := t.TempDir()
		var paths []string
		for i := range n {
			paths = append(paths, writeFile(t, dir, fmt.Sprintf("%03d.md", i), "Acme\n"))
		}
		changed := func() (count int) {
			for _, path := range paths {
				count += strings.Count(readFile(t, path), "Zen")
			}
			return count
		}
		cmd := exec.Command("stet", "edit", dir, "--find", "Acme", "--replace", "Zen", "--all")
		start(t, cmd)
		for readFile(t, paths[0]) == "Acme\n" {
			if _, err := os.Stat(filepath.Join(dir, ".stet-transaction")); err == nil && !stop.afterCommit {
				break
			}
		}
		_ = cmd.Process.Signal(stop.signal) // it may have ended
		_ = cmd.Wait()
		atStop := changed()
		t.Logf("%v, with %d files changed", stop.signal, atStop)

		if stop.signal == os.Kill {
			said, err := exec.Command("stet", "outline", paths[n-1]).CombinedOutput()
			if err != nil || changed() != atStop && !strings.Contains(string(said), "interrupted change") {
				t.Errorf("a read that ends the work said %q, and ended with %v", said, err)
			}
		}
		got := changed()
		if got != n && (got != 0 || stop.afterCommit) {
			t.Fatalf("%d of %d files have changed", got, n)
		}
		if left, _ := filepath.Glob(filepath.Join(dir, ".stet-*")); left != nil {
			t.Errorf("left behind: %q", left)
		}
		if got == 0 {
			stet(t, "edit", dir, "--find", "Acme", "--replace", "Zen", "--all")
		}
		if stet(t, "revert", dir); changed() != 0 {
			t.Errorf("%d files are not reverted", changed())
		}
	}
}

func TestCanceledCommentNeverLands(t *testing.T) {
	dir := t.TempDir()
	path := writeFile(t, dir, "a.md", "Acme\n")
	c := serveStdio(t, dir, "--write")
	c.call("add_comment", `{"id":"a.md","text":"Acme","body":"First"}`, `"ok":true`)
	locks, _ := filepath.Glob(filepath.Join(dir, ".stet", "*.threads.json.lock"))
	unlock := lockFile(t, locks[0])
	c.sendCall("reply_to_thread", `{"id":"a.md","thread":1,"body":"Second"}`)
	waiting := c.sent
	for range 10 {
		c.call("get_document", `{"id":"a.md"}`, "Acme")
	}
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`+"\n", waiting)
	for range 10 {
		c.call("get_document", `{"id":"a.md"}`, "Acme")
	}
	unlock()
	c.call("reply_to_thread", `{"id":"a.md","thread":1,"body":"Third"}`, `"ok":true`)
	c.in.Close()
	c.Wait()
	if out, _ := stet(t, "review", path, "--list"); strings.Contains(out, "Second") {
		t.Errorf("the threads are %q", out)
	}
}
