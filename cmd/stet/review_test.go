package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor/review"
)

// ownConfig gives the test, and the servers that it starts, a configuration folder.
func ownConfig(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, dir)
	}
}

// typed runs a command on some input, and returns all that it prints.
func typed(t *testing.T, status int, input string, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if got := run(t.Context(), newConsole(strings.NewReader(input), &out, &out), args); got != status {
		t.Fatalf("stet %q: exit status %d, want %d\n%s", args, got, status, &out)
	}
	return out.String()
}

func wantIn(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Fatalf("want %q in:\n%s", part, got)
		}
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got := readFile(t, path); got != want {
		t.Fatalf("the file is\n%q, want\n%q", got, want)
	}
}

func TestOfficialClientsAreAsked(t *testing.T) {
	for _, era := range []string{"old", "new"} {
		for _, transport := range []string{"stdio", "http"} {
			t.Run(era+"/"+transport, func(t *testing.T) {
				ownConfig(t)
				dir := t.TempDir()
				path := writeFile(t, dir, "a.md", "one two three four five\n")
				runClient(t, "ask.js", era, transport, dir, "--ask")
				wantFile(t, path, "one TWO three four FIVE\n")
				runClient(t, "granted.js", era, transport, dir, "--ask")
				wantFile(t, path, "1 TWO three four FIVE\n")
				wantIn(t, typed(t, 0, "", "grants"), "openleaf_edit\tsince")
				typed(t, 1, "", "grants", "--revoke", "openleaf_replace_at")
				typed(t, 0, "", "grants", "--revoke", "openleaf_edit")
				wantIn(t, typed(t, 0, "", "grants"), "no grants")
			})
		}
	}
}

func TestCommentProposeAcceptRevert(t *testing.T) {
	const original = "---\r\ntitle: Terms\r\n---\r\n\r\nTerms\r\n=====\r\n\r\nPay within 30 days &mdash;\r\n__really__.\r\n\r\n" +
		"+ Ask [Acme][a]  \r\n  for help\r\n\r\nThanks.\r\n\r\n[a]: <https://example.com>"
	dir := t.TempDir()
	path := writeFile(t, dir, "legal/terms.md", original)
	server := serveStdio(t, dir, "--propose", "--name", "Assistant")

	wantIn(t, typed(t, 0, "c\n30 days\nToo short?\n", "review", path, "--name", "Ann"), "Started thread 1.")
	server.call("get_view", `{}`, `"text":"30 days","gone":false,"comments":[{"author":"Ann","body":"Too short?"}]`)
	server.call("edit", `{"id":"legal/terms.md","ops":[{"op":"replace","text":"30","html":"60"}]}`, `"staged":1`)
	server.call("edit", `{"id":"legal/terms.md","ops":[{"op":"replace","text":"help","html":"advice"}]}`, `"staged":2`)
	server.call("submit_proposal", `{"id":"legal/terms.md","summary":"Longer terms"}`, `"changes":2`)
	server.call("reply_to_thread", `{"id":"legal/terms.md","thread":1,"body":"I propose 60."}`, `"open":1,"resolved":0`)
	wantFile(t, path, original)

	edited := strings.Replace(original, "Thanks.", "Many *thanks*.", 1)
	writeFile(t, dir, "legal/terms.md", edited)
	wantIn(t, typed(t, 0, "a\r\nr\r\nv\r\n", "review", dir), "proposal 1 by Assistant, 2 changes\n  | Longer terms",
		"Pay within [-30-]{+60+} days", "[-help-]{+advice+}", `thread 1 on "60 days"`, "Assistant:\n  | I propose 60.")
	accepted := strings.Replace(edited, "30", "60", 1)
	wantFile(t, path, accepted)
	server.call("get_view", `{}`, `"proposals":[],"threads":[{"thread":1,"state":"resolved"`)
	server.in.Close()
	if err := server.Wait(); err != nil || server.stderr.Len() > 0 {
		t.Fatalf("the server ended with %v: %s", err, &server.stderr)
	}

	writeFile(t, dir, "legal/terms.md", strings.Replace(accepted, "Pay", "Do pay", 1))
	wantIn(t, typed(t, 0, "", "log", path, "--diff"), "run 1 ", "Assistant  1 write by proposal 1", "[-30-]{+60+}")
	wantIn(t, typed(t, 0, "", "revert", path), "+Do pay within 30 days")
	wantFile(t, path, strings.Replace(edited, "Pay", "Do pay", 1))
	wantIn(t, typed(t, 0, "", "log", path), "(reverted)")
	wantIn(t, typed(t, 1, "", "revert", path), "no run to revert")
}

func TestReviewFlags(t *testing.T) {
	dir := t.TempDir()
	path := writeFile(t, dir, "a.md", "one\n\ntwo\n\nthree\n\nfour\n")
	server := serveStdio(t, dir, "--propose")
	server.call("edit", `{"id":"a.md","ops":[{"op":"replace","text":"one","html":"1"},{"op":"replace","text":"two","html":"2"},{"op":"replace","text":"three","html":"3"}]}`, `"staged":3`)
	server.call("submit_proposal", `{"id":"a.md","summary":"\u001b[2Jhi\nChange 9.9"}`, `"ok":true`)
	server.call("edit", `{"id":"a.md","ops":[{"op":"replace","text":"four","html":"4"}]}`, `"staged":1`)
	server.in.Close()
	server.Wait()
	wantIn(t, server.stderr.String(), "a.md has a draft that was not submitted")

	const edited = "one\n\ntoo\n\nthree\n\nfour\n"
	writeFile(t, dir, "a.md", edited)
	wantIn(t, typed(t, 0, "", "review", dir, "--list"), `  | \x1b[2Jhi`+"\n  | Change 9.9\n", "Change 1.2 is a conflict: its text has changed", "a draft that was not submitted")
	wantIn(t, typed(t, 0, "", "review", path, "--json"), `"old":"one","new":"1"`, `"draft":true`, `"threads":[]`)
	wantIn(t, typed(t, 1, "", "review", path, "--accept", "all"), "conflict: change 2 of proposal 1", "nothing was changed")
	wantIn(t, typed(t, 1, "", "review", path, "--accept", "1.1,7"), `number "7"`)
	wantIn(t, typed(t, 1, "s\na\n", "review", path), "conflict: change 2")
	wantIn(t, typed(t, 1, "what\na\n", "review", path), "none of the answers")
	wantFile(t, path, edited)
	wantIn(t, typed(t, 0, "", "review", path, "--accept", "all", "--reject", "1.2"), "-one\n+1\n", "accepted 2 changes, rejected 1")
	wantFile(t, path, "1\n\ntoo\n\n3\n\nfour\n")
	typed(t, 0, "", "review", path, "--accept", "2")
	wantFile(t, path, "1\n\ntoo\n\n3\n\n4\n")

	wantIn(t, typed(t, 1, "", "review", path, "--on", "o", "--comment", "x"), "occurs 2 times")
	typed(t, 0, "", "review", path, "--on", "too", "--comment", "Typo?")
	typed(t, 0, "", "review", path, "--reply", "1", "--comment", "No.", "--resolve", "1")
	wantIn(t, typed(t, 0, "", "review", path, "--list"), "thread 1 on \"too\", resolved\n  owner:\n  | Typo?\n  owner:\n  | No.\n")
	wantIn(t, typed(t, 1, "", "review", path, "--reopen", "2"), "not found: thread 2")
	for _, args := range [][]string{{"review"}, {"review", path, "--comment", "x"}, {"review", dir, "--on", "too", "--comment", "x"}, {"revert", path, "x"}, {"serve", dir, "--ask", "--propose"}} {
		typed(t, 2, "", args...)
	}

	threads, _ := filepath.Glob(filepath.Join(dir, ".stet", "*.threads.json"))
	writeFile(t, "", threads[0], `{"format":3}`)
	for _, args := range [][]string{{dir, "--list"}, {path}, {path, "--on", "too", "--comment", "x"}} {
		wantIn(t, typed(t, 1, "", append([]string{"review"}, args...)...), "newer version")
	}
	wantFile(t, threads[0], `{"format":3}`)
}

func TestWhoLogsRuns(t *testing.T) {
	dir := t.TempDir()
	path := writeFile(t, dir, "sub/a.md", "one two three\n")
	typed(t, 0, "", "edit", path, "--find", "one", "--replace", "1")
	typed(t, 0, "", "review", dir)
	reader := serveStdio(t, dir)
	reader.call("get_view", `{}`, `"ok":true`)
	reader.call("add_comment", `{}`, `unknown tool`)
	commenter := serveStdio(t, dir, "--comments")
	commenter.call("get_view", `{}`, `"threads":[]`)
	commenter.call("edit", `{}`, `unknown tool`)
	if _, _, exists := review.Nearest(path, dir); exists {
		t.Fatal("a .stet folder was made")
	}
	commenter.call("add_comment", `{"id":"sub/a.md","text":"two","body":"x"}`, `"author":"agent"`)

	id := "link.md" // one file has one log, whatever it is called
	if os.Symlink("sub/a.md", filepath.Join(dir, id)) != nil {
		id = "sub/a.md"
	}
	writer := serveStdio(t, dir, "--write")
	writer.call("get_view", `{"id":"sub/a.md"}`, `"open":1`)
	writer.call("edit", `{"id":"`+id+`","ops":[{"op":"replace","text":"two","html":"2"}]}`, `"ok":true`)
	typed(t, 0, "", "edit", path, "--find", "three", "--replace", "3")
	if log := typed(t, 0, "", "log", path, "--json"); strings.Count(log, "\n") != 2 || !strings.Contains(log, `"id":2,"agent":"stet edit"`) {
		t.Fatalf("the log is %s", log)
	}
	wantIn(t, typed(t, 0, "", "revert", path, "1", "--dry-run"), "+1 two 3")
	writeFile(t, dir, "sub/a.md", "1 2 III\n")
	wantIn(t, typed(t, 1, "", "revert", path), "conflict: the same words were edited")
	typed(t, 0, "", "revert", path, "1")
	wantFile(t, path, "1 two III\n")
	if _, err := os.Stat(filepath.Join(dir, review.FolderName)); err != nil {
		t.Error(err)
	}
}

func TestReviewIsForgiving(t *testing.T) {
	const same, first, both = "one\n\ntwo\n", "1\n\ntwo\n", "1\n\n2\n"
	for _, test := range []struct {
		input, want string
		flags       []string
	}{
		{"y\nn\n", first, nil},
		{"Yes\nskip\nno\n", first, nil},
		{"a\nA\n", both, nil},
		{"all\n", both, nil},
		{strings.Repeat("y\n", 9), both, nil},
		{strings.Repeat("a\n", 9), both, nil},
		{strings.Repeat("n\n", 9), same, nil},
		{"", both, []string{"--accept", "all"}},
		{"", first, []string{"--accept", "1.1"}},
	} {
		dir := t.TempDir()
		path := writeFile(t, dir, "a.md", same)
		server := serveStdio(t, dir, "--propose")
		server.call("add_comment", `{"id":"a.md","text":"one","body":"x"}`, `"open":1`)
		server.call("edit", `{"id":"a.md","ops":[{"op":"replace","text":"one","html":"1"},{"op":"replace","text":"two","html":"2"}]}`, `"staged":2`)
		server.call("submit_proposal", `{"id":"a.md"}`, `"ok":true`)
		typed(t, 0, test.input, append([]string{"review", dir}, test.flags...)...)
		wantFile(t, path, test.want)
	}
}

func TestRevertInAClone(t *testing.T) {
	const page = "<p>one</p>\n<p onclick=f()>two</p>\n"
	ownConfig(t)
	dir := t.TempDir()
	path := writeFile(t, dir, "a.html", page)
	serveStdio(t, dir, "--write").call("edit", `{"id":"a.html","ops":[{"op":"delete","text":"two","scope":"block"}]}`, `"ok":true`)
	ownConfig(t)
	wantIn(t, typed(t, 1, "", "revert", path), "onclick", "--trust")
	wantIn(t, typed(t, 0, "", "revert", path, "--dry-run"), "+<p onclick=f()>two</p>")
	wantFile(t, path, "<p>one</p>\n")
	typed(t, 0, "", "revert", path, "--trust")
	wantFile(t, path, page)
}

func TestAlmostJSONIsNotHTML(t *testing.T) {
	const node = `{"type":"doc"}`
	for _, input := range []string{"```json\n" + node + "\n```", "// c\n" + node, "/* c\n */ " + node, "[" + node + "]", "{type: 'doc'}", "{ // c\n'type': 'doc'}", `{"type":`} {
		wantIn(t, typed(t, 1, input, "convert", "--to", "text"), "JSON")
		typed(t, 0, input, "convert", "--to", "text", "--from", "html")
	}
	for _, input := range []string{"{{ type }}: x", "[1] {x}", "// a path"} {
		wantIn(t, typed(t, 0, input, "convert", "--to", "html"), input)
	}
}
