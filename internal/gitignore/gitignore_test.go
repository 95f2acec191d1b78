package gitignore_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/internal/gitignore"
	"github.com/stet-engine/stet/internal/testenv"
)

// cache is shared, so that the tests also show that it is never out of date.
var cache gitignore.Cache

func write(t *testing.T, name, text string) {
	t.Helper()
	os.MkdirAll(filepath.Dir(name), 0o777)
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "git"), args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %q: %v", args, err)
	}
	return string(out)
}

// newRepository makes the current folder a new repository, of a user with no settings.
func newRepository(t *testing.T) (dir, home string) {
	dir, _ = filepath.EvalSymlinks(t.TempDir())
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, ".gitconfig"))
	t.Chdir(dir)
	git(t, ".", "init")
	return dir, home
}

// agree checks that of files below dir, just those are kept that git lists.
func agree(t *testing.T, dir string, files []string, about any) {
	t.Helper()
	listed := strings.Split(git(t, dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00")
	rules := cache.For(dir)
	for _, name := range files {
		kept := slices.Contains(listed, name)
		if rules.Ignored(name, false) == kept {
			t.Fatalf("with %q, git lists %s: %v", about, name, kept)
		}
		if parent := filepath.ToSlash(filepath.Dir(name)); kept && parent != "." && rules.Ignored(parent, true) {
			t.Fatalf("with %q, the folder of %s is ignored", about, name)
		}
	}
}

func TestAgreesWithGit(t *testing.T) {
	dir, home := newRepository(t)
	var files []string
	for _, folder := range []string{"", "a/", "b/", "a/b/", "a/b/a/", "_site/", "a/_site/", "B c/"} {
		for _, name := range []string{"x.md", "y1.html", "X2.md", "#n.md", "!n.md", "{x}.md", "é.md"} {
			files = append(files, folder+name)
			write(t, folder+name, "")
		}
	}
	git(t, ".", "add", "_site/x.md", "a/b/a/y1.html")
	write(t, filepath.Join(home, ".gitconfig"), "[core]\n\texcludesFile = ~/ignored\n")
	parts := []string{"a", "b", "_site", "*", "**", "*.md", "x.md", "?.md*x", "[!x]*.md", "[a-b]", "y[[:digit:]].*", "x2.md",
		`\#n.md`, "#n.md", `\!n.md`, "{x}.md", "*.{md,html}", "B c", `B\ c`, "a**", "é.md", "[a"}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 300 {
		var texts []string
		for _, file := range []string{".gitignore", "a/.gitignore", ".git/info/exclude", filepath.Join(home, "ignored")} {
			text := pick("", "", "\uFEFF")
			for range random.IntN(3) {
				text += pick("", "", "!") + pick("", "", "/", "**/", "a/", "a/**/", "*/") + pick(parts...) + pick("", "", "/") + pick("\n", "\r\n", "  \n")
			}
			write(t, file, text)
			texts = append(texts, text)
		}
		agree(t, dir, files, texts)
	}
}

func TestKindsOfWorkTree(t *testing.T) {
	dir, _ := newRepository(t)
	files := []string{"docs/a.md", "docs/out/b.md", "docs/Draft.md", "docs/local.md"}
	for _, name := range files {
		write(t, name, "")
	}
	write(t, ".gitignore", "/docs/out\ndraft.md\n")
	write(t, ".git/info/exclude", "local.md\n")
	git(t, ".", "config", "core.ignoreCase", "true")
	agree(t, filepath.Join(dir, "docs"), []string{"a.md", "out/b.md", "Draft.md", "local.md"}, "a folder in a repository")

	git(t, ".", "add", ".")
	agree(t, dir, files, "an index")
	git(t, ".", "add", "--force", "docs/local.md")
	agree(t, dir, files, "a file that has just been added")
	git(t, ".", "-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-m", "x")
	git(t, ".", "worktree", "add", "second")
	for _, name := range files {
		write(t, "second/"+name, "")
	}
	agree(t, filepath.Join(dir, "second"), files, "a second work tree")
	if !cache.For(dir).Ignored("second/docs/out/b.md", false) {
		t.Error("a repository in another does not have its own rules")
	}
}

func TestIgnoredFolderCanBeAskedAbout(t *testing.T) {
	dir, _ := newRepository(t)
	write(t, "out/a.md", "")
	write(t, "out/b.md", "")
	for _, test := range []struct {
		outer, inner string
		ignored      bool
	}{
		{"out", "", false},
		{"out/*\n!out/.gitignore", "", false},
		{"", "*", false},
		{"out", "a.md", true},
		{"out/*\n!out/b.md", "", true},
	} {
		write(t, ".gitignore", test.outer)
		write(t, "out/.gitignore", test.inner)
		if got := cache.For(filepath.Join(dir, "out")).Ignored("a.md", false); got != test.ignored {
			t.Errorf("with %+v, ignored is %v", test, got)
		}
	}
}
