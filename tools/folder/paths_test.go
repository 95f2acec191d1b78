package folder_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
)

func TestReplacedFolderIsFollowed(t *testing.T) {
	for _, path := range []string{"docs", "docs/a.md", "link", "link/a.md"} {
		t.Run(path, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, "docs/a.md", "one two\n", "link", "-> docs")
			s := serve(t, autoSave, tools.Options{}, path)
			handle := s.call("", "find_text", args{"id": "a.md", "text": "two"}).Matches[0].Handle

			check(t, os.Rename("docs", "old"))
			s.wantIDs("")
			check(t, os.CopyFS("docs", os.DirFS("old")))
			s.call("", "replace_at", args{"id": "a.md", "handle": handle, "html": "2"})
			wantFile(t, "docs/a.md", "one 2\n")
			wantFile(t, "old/a.md", "one two\n")

			check(t, os.RemoveAll("docs"))
			write(t, "docs/a.md", "three\n")
			s.wantIDs("a.md")
			s.replace("a.md", "three", "3")
			wantFile(t, "docs/a.md", "3\n")
		})
	}
}

func TestWhatGitIgnoresIsNotOffered(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".git/HEAD", "", ".gitignore", "node_modules\n/_site/\n*.tmp.md\n", "a.md", "word", "a.tmp.md", "word",
		"_site/a.html", "word", "_site/.gitignore", "b.html", "_site/b.html", "word",
		"node_modules/p/README.md", "word", "node_modules/q.md", "word", "link.md", "-> a.tmp.md")
	for paths, want := range map[string]string{
		".":                         "a.md",
		"_site":                     "a.html",
		"a.tmp.md":                  "a.tmp.md",
		". _site":                   "_site/a.html a.md",
		"node_modules/p a.tmp.md .": "a.md a.tmp.md link.md node_modules/p/README.md",
	} {
		s := serve(t, autoSave, tools.Options{}, strings.Fields(paths)...)
		s.wantIDs(want)
		for id := range strings.FieldsSeq(want) {
			s.read(id)
		}
	}

	s := serve(t, autoSave, tools.Options{}, ".")
	if found := s.call("", "search_files", args{"text": "word"}).Files; len(found) != 1 {
		t.Errorf("the search found %v", found)
	}
	write(t, ".git/info/exclude", "a.md")
	for _, id := range []string{"a.md", "_site/a.html", "node_modules/q.md", "link.md"} {
		s.call(tools.UnknownEditor, "edit", args{"id": id, "ops": []args{{"op": "delete", "text": "word"}}})
	}
	serve(t, folder.Options{NoIgnore: true}, tools.Options{}, ".").
		wantIDs("_site/a.html _site/b.html a.md a.tmp.md link.md node_modules/p/README.md node_modules/q.md")
}
