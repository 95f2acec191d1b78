package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stet-engine/stet/internal/testenv"
)

const clientDir = "testdata/client"

// start starts cmd, and kills it when the test ends.
func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cmd.Process.Kill()
		cmd.Wait()
	})
}

// serveHTTP starts a server on a free port, and returns what it prints.
func serveHTTP(t *testing.T, args ...string) (url, token string) {
	t.Helper()
	cmd := exec.Command("stet", append([]string{"serve", "--http", ":0"}, args...)...)
	cmd.Env = append(os.Environ(), "STET_TOKEN=")
	stderr, _ := cmd.StderrPipe()
	start(t, cmd)
	said := ""
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		said += lines.Text() + "\n"
		if m := regexp.MustCompile(`(?s)(http://127\.0\.0\.1:\d+/mcp).*Bearer (\w{26})`).FindStringSubmatch(said); m != nil {
			return m[1], m[2]
		}
	}
	t.Fatalf("the server printed no loopback URL and token:\n%s", said)
	return "", ""
}

// runClient runs a script of testdata/client against "stet serve" with args.
func runClient(t *testing.T, script, era, transport string, args ...string) {
	t.Helper()
	node := testenv.Program(t, "node")
	if _, err := os.Stat(clientDir + "/node_modules"); err != nil {
		testenv.Missing(t, "the MCP clients are not installed; run npm ci in cmd/stet/%s", clientDir)
	}
	server := append([]string{"stet", "serve"}, args...)
	if transport == "http" {
		url, token := serveHTTP(t, args...)
		server = []string{url, token}
	}
	cmd := exec.CommandContext(t.Context(), node, append([]string{filepath.Join(clientDir, script), era, transport}, server...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func TestOfficialClientsEditAFile(t *testing.T) {
	for _, era := range []string{"old", "new"} {
		for _, transport := range []string{"stdio", "http"} {
			t.Run(era+"/"+transport, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				writeFile(t, dir, "secret.md", "30 days\n")
				path := writeFile(t, dir, "site/docs/guide.md", "Guide\r\n=====\r\n\r\nFree for 30 days &mdash; __really__.\r\n\r\n* eggs\r\n* tea")
				runClient(t, "edit.js", era, transport, filepath.Join(dir, "site"), "--write")
				want := "Guide\r\n=====\r\n\r\nFree for 60 days &mdash; __really__.\r\n\r\n* eggs\r\n* milk\r\n* tea"
				if got := readFile(t, path); got != want {
					t.Errorf("the file is %q, want %q", got, want)
				}
			})
		}
	}
}

// A child is a server in a process of its own, spoken to over its standard streams.
type child struct {
	*exec.Cmd
	t      *testing.T
	in     io.WriteCloser
	stdout io.ReadCloser
	out    *json.Decoder
	stderr strings.Builder
	sent   int
}

func serveStdio(t *testing.T, args ...string) *child {
	t.Helper()
	c := &child{Cmd: exec.Command("stet", append([]string{"serve"}, args...)...), t: t}
	c.in, _ = c.StdinPipe()
	c.stdout, _ = c.StdoutPipe()
	c.out, c.Stderr = json.NewDecoder(c.stdout), &c.stderr
	start(t, c.Cmd)
	c.send("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	c.receive()
	fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c *child) send(method, params string) {
	c.sent++
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.sent, method, params)
}

func (c *child) receive() string {
	c.t.Helper()
	var message json.RawMessage
	if err := c.out.Decode(&message); err != nil {
		c.t.Fatalf("reading from the server: %v", err)
	}
	return string(message)
}

func (c *child) sendCall(tool, args string) {
	c.send("tools/call", fmt.Sprintf(`{"name":"openleaf_%s","arguments":%s}`, tool, args))
}

// call calls a tool, whose answer must contain want.
func (c *child) call(tool, args, want string) {
	c.t.Helper()
	c.sendCall(tool, args)
	if got := c.receive(); !strings.Contains(got, want) {
		c.t.Fatalf("%s %s answered %s, want %s", tool, args, got, want)
	}
}

func replaceAll(old, text string) string {
	return fmt.Sprintf(`{"id":"a.md","ops":[{"op":"replace","text":%q,"all":true,"html":%q}]}`, old, text)
}

func TestServeOnlyReadsByDefault(t *testing.T) {
	path := writeFile(t, t.TempDir(), "a.md", "old\n")
	c := serveStdio(t, path)
	c.send("tools/list", "{}")
	if list := c.receive(); strings.Contains(list, `"readOnlyHint":false`) || !strings.Contains(list, `"name":"openleaf_search_files"`) {
		t.Errorf("the tools are %s", list)
	}
	c.call("edit", replaceAll("old", "new"), `"error"`)
	c.call("get_view", "{}", `"read_only":true`)
	if got := readFile(t, path); got != "old\n" {
		t.Errorf("the file is %q", got)
	}
}

func TestServeSavesWhenAsked(t *testing.T) {
	path := writeFile(t, t.TempDir(), "a.md", "old\n")
	c := serveStdio(t, path, "--write", "--manual-save")
	c.call("edit", replaceAll("old", "new"), `"ok":true`)
	unsaved := readFile(t, path)
	c.call("save", `{"id":"a.md"}`, `"saved":true`)
	c.in.Close()
	if err := c.Wait(); err != nil || c.stderr.Len() > 0 || unsaved != "old\n" || readFile(t, path) != "new\n" {
		t.Errorf("the file was %q, then %q; the server ended with %v, %q", unsaved, readFile(t, path), err, &c.stderr)
	}
}

func TestServeKeepsUnsavedEditsHoweverItEnds(t *testing.T) {
	ends := map[string]func(*child){
		"end of input": func(c *child) { c.in.Close() },
		"half a line":  func(c *child) { fmt.Fprint(c.in, `{"jsonrpc":`); c.in.Close() },
	}
	if runtime.GOOS != "windows" {
		ends["interrupt"] = func(c *child) { c.Process.Signal(os.Interrupt) }
		ends["terminate"] = func(c *child) { c.Process.Signal(syscall.SIGTERM) }
		ends["closed output"] = func(c *child) { c.stdout.Close(); c.send("ping", "{}") }
	}
	for name, end := range ends {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := writeFile(t, dir, "a.md", "old\n")
			c := serveStdio(t, dir, "--write", "--manual-save")
			c.call("edit", replaceAll("old", "new"), `"ok":true`)
			end(c)
			c.Wait()
			m := regexp.MustCompile(`a\.md has unsaved edits; they are kept in (.*)`).FindStringSubmatch(c.stderr.String())
			if m == nil {
				t.Fatalf("the server said %q", &c.stderr)
			}
			if kept, file := readFile(t, m[1]), readFile(t, path); kept != "new\n" || file != "old\n" {
				t.Errorf("the recovery file is %q and the file %q", kept, file)
			}
			if _, said := stet(t, "serve", dir); !strings.Contains(said, m[1]) {
				t.Errorf("the next server said %q", said)
			}
		})
	}
}

func TestKillNeverLeavesAPartialFile(t *testing.T) {
	dir := t.TempDir()
	version := func(n int) string {
		return fmt.Sprintf("v%d\n\n```\n%s```\n\nv%[1]d\n", n, strings.Repeat("filler that a save must write again\n", 3000))
	}
	path := writeFile(t, dir, "a.md", version(0))
	write := func(n int) string { return replaceAll(fmt.Sprint("v", n), fmt.Sprint("v", n+1)) }
	state := func() string {
		files, _ := os.ReadDir(dir)
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(len(files), info.Size(), info.ModTime())
	}
	for round, n := 0, 0; round < 12; round++ {
		c := serveStdio(t, dir, "--write")
		c.call("list_editors", "{}", `"editors":[{"id":"a.md","label":null}]`)
		c.call("edit", write(n), `"ok":true`)
		before, deadline := state(), time.Now().Add(time.Second)
		c.sendCall("edit", write(n+1))
		for state() == before && time.Now().Before(deadline) { // until the save touches the disk
		}
		c.Process.Kill()
		c.Wait()
		switch readFile(t, path) {
		case version(n + 1):
			n++
		case version(n + 2):
			n += 2
		default:
			t.Fatalf("in round %d, the file is neither the last answered version nor the next", round)
		}
	}

	writeFile(t, dir, ".stet-"+strings.Repeat("A", 26)+".tmp", "a part")
	serveStdio(t, dir, "--write")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		left, _ := os.ReadDir(dir)
		if len(left) == 2 { // the file, and .stet
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("the folder still holds %v", left)
		}
	}
}
