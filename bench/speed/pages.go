package main

// This file has the rows for a folder of real pages.

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/stet-engine/stet/editor"
)

const (
	pageCount = 5000

	// No page of the corpus may have these. The phrases go into one page in 500, and the name into one in 5.
	rarePhrase   = "quarterly maintenance window"
	commonPhrase = "not as it was in the first"
	oldName      = "Brightwater"
	newName      = "Stonebridge Cloud"
)

// copyPages fills dir with copies of the source folders until it has pageCount pages, and returns their paths.
// A site's config is copied too, so its pages are read in their dialect.
func copyPages(dir string, sources []string) (pages []string) {
	for round := 0; len(pages) < pageCount; round++ {
		for i, source := range sources {
			check(fs.WalkDir(os.DirFS(source), ".", func(name string, d fs.DirEntry, err error) error {
				if err != nil || d.IsDir() {
					return err
				}
				path, text := filepath.Join(dir, fmt.Sprint(round, "-", i), name), readFile(filepath.Join(source, name))
				if format := editor.FileFormat(name); format != "" {
					if len(pages) == pageCount {
						return nil
					}
					text = withSentences(text, format, len(pages))
					pages = append(pages, path)
				}
				writeFile(path, text)
				return nil
			}))
		}
		expect(len(pages) > 0, "-pages: there is no HTML or Markdown file in %q", sources)
	}
	return pages
}

var endOfBody = regexp.MustCompile(`(?i)</body>|\z`)

// withSentences adds to the nth page what the rows look for.
func withSentences(page string, format editor.Format, n int) string {
	if n%5 != 0 {
		return page
	}
	text := "Made with " + oldName + " tools."
	if n%500 == 0 {
		text += " The " + rarePhrase + " is " + commonPhrase + " year."
	}
	if format == editor.Markdown {
		return page + "\n\n" + text + "\n"
	}
	end := endOfBody.FindStringIndex(page)[0]
	return page[:end] + "<p>" + text + "</p>\n" + page[end:]
}

// site returns the folder of pages, which it makes on first use.
func (b *bench) site() string {
	dir := filepath.Join(b.dir, "site")
	if b.pages == nil {
		expect(len(b.sources) > 0, "the rows find and rename need -pages")
		b.pages = copyPages(dir, b.sources)
		execute(dir, "sync")
		time.Sleep(3 * time.Second) // a server does not trust the timestamp of a file that has only just changed
	}
	return dir
}

// counts has the number of matches in each file that has any.
type counts map[string]int

func (b *bench) find() {
	dir := b.site()
	for _, phrase := range []struct{ kind, text string }{{"a rare phrase", rarePhrase}, {"a phrase of common words", commonPhrase}} {
		var want counts
		grep := func() cost {
			out, c := execute(dir, "grep", "-rFoa", phrase.text, ".")
			want = counts{}
			for line := range strings.Lines(out) {
				want[filepath.Clean(strings.TrimSuffix(line, ":"+phrase.text+"\n"))]++
			}
			return c
		}
		find := func() cost {
			out, c := execute(dir, b.stet, "find", "--json", ".", phrase.text)
			got := counts{}
			for line := range strings.Lines(out) {
				var file struct {
					ID      string
					Matches []any
				}
				check(json.Unmarshal([]byte(line), &file))
				got[file.ID] = len(file.Matches)
			}
			expect(maps.Equal(got, want), "stet find found %v, and grep %v", got, want)
			return c
		}
		var s *server
		search := func(text string) cost {
			out, c := s.call("openleaf_search_files", object{"text": text})
			var page struct {
				Files []struct {
					ID    string
					Count int
				}
			}
			check(json.Unmarshal([]byte(out), &page))
			got := counts{}
			for _, file := range page.Files {
				got[file.ID] = file.Count
			}
			expect(maps.Equal(got, want), "search_files found %v, and grep %v", got, want)
			return c
		}
		first := func() cost {
			s = startServer(b.stet, "serve", dir)
			return search(phrase.text)
		}
		again := func() cost { return search(phrase.text) }
		another := func() cost {
			defer s.stop()
			return search(phrase.text[1:]) // which has the same matches
		}
		costs := medians(5, grep, find, first, again, another)
		b.compare("`stet find` for "+phrase.kind+" in 5,000 pages", "`grep -rF`", costs[1], costs[0], 5)
		b.compare("The same by `search_files`", "`grep -rF`", costs[2], costs[0], 5)
		b.compare("The same again in that server", "`grep -rF`", costs[3], costs[0], 2)
		b.compare("Another phrase in that server", "`grep -rF`", costs[4], costs[0], 5)
	}
}

func (b *bench) rename() {
	dir := b.site()
	before := map[string]string{}
	for _, path := range b.pages {
		before[path] = readFile(path)
	}
	// checked runs a rename, compares every page with what it should be, and puts the old pages back.
	checked := func(name string, args ...string) func() cost {
		return func() cost {
			_, c := execute(dir, name, args...)
			for path, old := range before {
				want := strings.ReplaceAll(old, oldName, newName)
				expect(readFile(path) == want, "%s left other bytes in %s", name, path)
				if want != old {
					writeFile(path, old)
				}
			}
			check(os.RemoveAll(filepath.Join(dir, ".stet")))
			execute(dir, "sync")
			return c
		}
	}
	costs := medians(3,
		checked("sh", "-c", fmt.Sprintf("grep -rlFZ %s . | xargs -0 sed -i 's/%[1]s/%s/g'", oldName, newName)),
		checked(b.stet, "edit", ".", "--find", oldName, "--replace", newName, "--all"))
	b.compare("A rename that changes 1,000 of those pages", "`grep -rl`, `sed -i`", costs[1], costs[0], 5)
}
