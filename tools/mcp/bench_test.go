package mcp_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
	"github.com/stet-engine/stet/tools/mcp"
)

// BenchmarkWordEdit takes the path of "stet serve --write": each call is verified,
// logged and synced. The file is 1 MB of pages, with the word in the middle.
func BenchmarkWordEdit(b *testing.B) {
	for _, c := range []struct{ name, pages, dialect string }{
		{"rfcs", "corpus/markdown/rfc-*", ""},
		{"mixed", "corpus/markdown/*.md", ""},
		{"mixed", "corpus/markdown/*.md", "github"},
		{"mixed", "corpus/markdown/*.md", "mkdocs"},
		{"hugo", "corpus/markdown/hugo-*", "hugo"},
		{"docusaurus", "corpus/markdown/docusaurus-*", "mdx"},
	} {
		for _, content := range []string{"html", "markdown"} {
			b.Run(content+"/"+c.name+"/dialect="+c.dialect, func(b *testing.B) {
				half := joinedPages(b, c.pages, 500_000)
				call := serveFile(b, half+"The word is stet0.\n\n"+half, c.dialect)
				edits := 0
				edit := func() {
					call(fmt.Sprintf(`{"id":"a.md","ops":[{"op":"replace","text":"stet%d",%q:"stet%d"}]}`, edits, content, edits+1))
					edits++
				}
				edit() // opens the file, and starts its log
				b.ReportAllocs()
				for b.Loop() {
					edit()
				}
			})
		}
	}
}

// joinedPages returns at least size bytes of the short files that pattern matches.
func joinedPages(b *testing.B, pattern string, size int) string {
	var text strings.Builder
	for paths, i := testenv.Files(b, pattern), 0; text.Len() < size; i++ {
		data, err := os.ReadFile(paths[i%len(paths)])
		if err != nil {
			b.Fatal(err)
		}
		if len(data) < 60_000 {
			text.WriteString(strings.ReplaceAll(string(data), "\r", "") + "\n\n")
		}
	}
	return text.String()
}

// serveFile serves a folder with text as a.md, and returns a function that calls the edit tool.
func serveFile(b *testing.B, text, dialect string) (edit func(arguments string)) {
	dir := b.TempDir()
	path := filepath.Join(dir, "a.md")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		b.Fatal(err)
	}
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	files, err := folder.Open([]string{dir}, folder.Options{Editor: editor.Options{AutoSave: true, Dialect: dialect}})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { files.Close() })
	store, _, _ := review.Nearest(path, dir)
	server := mcp.NewServer(tools.New(tools.Options{Library: files, Review: review.New(store, review.Options{})}), mcp.Options{})

	serverIn, requests := io.Pipe()
	replies, serverOut := io.Pipe()
	go server.Serve(b.Context(), serverIn, serverOut)
	lines := bufio.NewReader(replies)
	ask := func(request string) string {
		fmt.Fprintln(requests, request)
		reply, _ := lines.ReadString('\n')
		return reply
	}
	ask(initialize)
	return func(arguments string) {
		reply := ask(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"openleaf_edit","arguments":` + arguments + `}}`)
		if !strings.Contains(reply, `\"ok\":true`) {
			b.Fatal(reply)
		}
	}
}
