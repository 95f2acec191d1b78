package main

// This file compares the stet command with the tools that people use on files.
// Each row checks the result of the work that it times.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A bench makes the table of the command.
type bench struct {
	stet    string   // the binary
	dir     string   // for the files that the rows make
	sources []string // folders of real pages
	pages   []string // the paths of their copies, once made
	rows    []string
}

// newBench builds stet, unless a binary is given.
func newBench(stet string, sources []string) *bench {
	b := &bench{dir: must(os.MkdirTemp("", "stet-speed")), sources: sources}
	b.stet = filepath.Join(b.dir, "stet")
	if stet == "" {
		execute(".", "go", "build", "-o", b.stet, "./cmd/stet")
	} else {
		b.stet = must(filepath.Abs(stet))
	}
	check(os.Setenv("XDG_CONFIG_HOME", filepath.Join(b.dir, "config"))) // for the key that seals the log
	return b
}

func (b *bench) add(cells ...string) { b.rows = append(b.rows, "| "+strings.Join(cells, " | ")+" |\n") }

// compare adds a row whose target is at most so many times the time of the peer.
func (b *bench) compare(work, peer string, ours, theirs cost, most float64) {
	ratio := ours.wall / theirs.wall
	b.add(work, duration(ours.wall), peer+": "+duration(theirs.wall), fmt.Sprintf("%.1f×", ratio),
		fmt.Sprintf("%.1f×", ours.cpu/theirs.cpu), verdict(fmt.Sprintf("%g×", most), ratio <= most))
}

func verdict(target string, met bool) string {
	if met {
		return target
	}
	return target + ", **missed**"
}

func (b *bench) String() string {
	return "| Work | stet | Against | Ratio | In CPU time | Target |\n| --- | --- | --- | --- | --- | --- |\n" + strings.Join(b.rows, "")
}

// edit changes one word in the middle of a Markdown file, back and forth, through each server.
func (b *bench) edit() {
	script := filepath.Join(newPeer(peerDir).dir, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")
	for _, size := range []struct {
		name  string
		bytes int
		most  float64
	}{{"1 MB", 1_000_000, 1}, {"100 KB", 100_000, 2}} {
		text := newDocument("", article(size.bytes*5/4)).markdown
		text = text[:strings.LastIndex(text[:size.bytes], "\n\n## ")+1]
		middle := len(text)/2 + strings.Index(text[len(text)/2:], "\n\n## ")
		with := func(word string) string { return text[:middle] + "\n\nPay within " + word + " days." + text[middle:] }
		toggle := func(path string, edit func(from, to string) (string, cost)) func() cost {
			from, to := "thirty", "ninety"
			return func() cost {
				_, c := edit(from, to)
				expect(readFile(path) == with(to), "an edit left other bytes in %s", path)
				from, to = to, from
				return c
			}
		}
		ourFile, theirFile := filepath.Join(b.dir, size.name, "ours/a.md"), filepath.Join(b.dir, size.name, "theirs/a.md")
		writeFile(ourFile, with("thirty"))
		writeFile(theirFile, with("thirty"))
		ours, theirs := startServer(b.stet, "serve", "--write", filepath.Dir(ourFile)), startServer("node", script, filepath.Dir(theirFile))
		costs := medians(51,
			toggle(ourFile, func(from, to string) (string, cost) {
				return ours.call("openleaf_edit", object{"id": "a.md", "ops": []object{{"op": "replace", "text": from, "markdown": to}}})
			}),
			toggle(theirFile, func(from, to string) (string, cost) {
				return theirs.call("edit_file", object{"path": theirFile, "edits": []object{{"oldText": from, "newText": to}}})
			}))
		ours.stop()
		theirs.stop()
		b.compare("A word edit through `stet serve --write` in "+size.name+" of Markdown", "`edit_file`", costs[0], costs[1], size.most)
	}
}

// revert takes back a replace-all in a file that is one paragraph.
func (b *bench) revert() {
	of := func(size int) func() cost {
		var text strings.Builder
		for i := 0; text.Len() < size; i++ {
			fmt.Fprintf(&text, "Note %d says that Acme is here. ", i)
		}
		text.WriteString("That is all.\n")
		return func() cost {
			dir := must(os.MkdirTemp(b.dir, "revert"))
			path := filepath.Join(dir, "a.md")
			writeFile(path, text.String())
			check(os.Mkdir(filepath.Join(dir, ".stet"), 0o777))
			execute(dir, b.stet, "edit", "a.md", "--find", "Acme", "--replace", "Zenith Cloud", "--all")
			expect(readFile(path) == strings.ReplaceAll(text.String(), "Acme", "Zenith Cloud"), "the replace-all left other bytes in %s", path)
			_, c := execute(dir, b.stet, "revert", "a.md")
			expect(readFile(path) == text.String(), "the revert left other bytes in %s", path)
			return c
		}
	}
	costs := medians(5, of(400_000), of(100_000))
	b.compare("Reverting a replace-all in a paragraph of 400 KB", "100 KB", costs[0], costs[1], 5)
}

// dense writes as many paragraphs as fit in 1 MB.
func (b *bench) dense() {
	const page, paragraphs = "<p>Start.</p>\n", 250_000
	path := filepath.Join(b.dir, "dense/a.html")
	outcome, peak := "", 0
	c := medians(3, func() cost {
		writeFile(path, page)
		s := startServer(b.stet, "serve", "--write", filepath.Dir(path))
		defer s.stop()
		op := object{"op": "insert", "text": "Start.", "scope": "block", "position": "after", "html": strings.Repeat("<p>a", paragraphs)}
		text, ok, c := s.try("openleaf_edit", object{"id": "a.html", "ops": []object{op}})
		if ok {
			outcome = "written"
			expect(strings.Count(readFile(path), "<p>a") == paragraphs, "%s lacks paragraphs", path)
		} else {
			outcome = "a limit error"
			expect(strings.Contains(text, "limit") && readFile(path) == page, "the write failed otherwise: %s", text)
		}
		peak = max(peak, s.peakMB())
		return c
	})[0]
	b.add("1 MB of `<p>a` into an HTML file: "+outcome, fmt.Sprintf("%s, %d MB", duration(c.wall), peak), "", "", "", verdict("1 s, 256 MB", c.wall <= 1 && peak <= 256))
}

func expect(ok bool, format string, args ...any) {
	if !ok {
		check(fmt.Errorf(format, args...))
	}
}

func readFile(path string) string { return string(must(os.ReadFile(path))) }

func writeFile(path, text string) {
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, []byte(text), 0o666))
}
