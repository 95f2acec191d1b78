package folder_test

import (
	"bufio"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/tools"
)

func retitle(id, old, text string) args {
	return args{"id": id, "ops": []args{{"op": "replace", "text": old, "html": text}}}
}

func moveSection(id, heading, to string) args {
	return args{"id": id, "ops": []args{{"op": "move", "text": heading, "scope": "section", "to": args{"id": to, "position": "after"}}}}
}

// Each case is run twice: to list the links that it breaks, and to mend them.
func TestLinksAreListedOrMended(t *testing.T) {
	const setup = "## Set up\n"
	for name, c := range map[string]struct {
		files        tree
		args         args
		broken, left int
		mended       tree
	}{
		"heading": {
			tree{"a.md": "[up](#set-up)\n\n" + setup, "b.md": "[a](a.md#set-up \"T\") `[a](a.md#set-up)` [r] [far](https://x.org/a.md#set-up)\r\n\r\n[r]: <./a.md?x#set-up>\r\n", "c.html": "<A HREF='a.html#set-up'>a</A><!-- <a href=a.html#set-up> -->"},
			retitle("a.md", "Set up", "What's new?"), 4, 0,
			tree{"a.md": "[up](#whats-new)\n\n## What's new?\n", "b.md": "[a](a.md#whats-new \"T\") `[a](a.md#set-up)` [r] [far](https://x.org/a.md#set-up)\r\n\r\n[r]: <./a.md?x#whats-new>\r\n", "c.html": "<A HREF='a.html#whats-new'>a</A><!-- <a href=a.html#set-up> -->"},
		},
		"twins": {
			tree{"a.md": "## Use\n\n## Use\n\n[1](#use) [2](#use-1)\n"},
			args{"id": "a.md", "ops": []args{{"op": "replace", "text": "Use", "occurrence": 1, "scope": "block", "html": "<h2>Try</h2>"}}}, 2, 0,
			tree{"a.md": "## Try\n\n## Use\n\n[1](#try) [2](#use)\n"},
		},
		"explicit id": {
			tree{"mkdocs.yml": "\n", "a.md": "## Set up {#go}\n\n[1](#go)\n"},
			retitle("a.md", "Set up", "Start"), 0, 0, tree{"a.md": "## Start {#go}\n\n[1](#go)\n"},
		},
		"deleted": {
			tree{"a.md": "[1](#set-up) [old](#never)\n\n" + setup},
			args{"id": "a.md", "ops": []args{{"op": "delete", "text": "Set up", "scope": "section"}}}, 1, 1, tree{"a.md": "[1](#set-up) [old](#never)\n"},
		},
		"jekyll": {
			tree{"_config.yml": "\n", "d/a.md": "---\npermalink: /go/\n---\n" + setup, "b.md": "[1]({% link d/a.md %}#set-up) [2]({{ site.baseurl }}/go/#set-up)\n"},
			retitle("d/a.md", "Set up", "Start"), 2, 0,
			tree{"d/a.md": "---\npermalink: /go/\n---\n## Start\n", "b.md": "[1]({% link d/a.md %}#start) [2]({{ site.baseurl }}/go/#start)\n"},
		},
		"hugo": {
			tree{"hugo.toml": "\n", "content/d/a.md": setup + "\n[b](../b/)\n", "content/d/b.md": `[1]({{< ref "a#set-up" >}}) [2](/d/a/) [3](../a/#set-up)` + "\n"},
			args{"id": "content/d/a.md", "to": "content/e/z.md"}, 4, 0,
			tree{"content/d/a.md": "", "content/e/z.md": setup + "\n[b](../../d/b/)\n", "content/d/b.md": `[1]({{< ref "../e/z#set-up" >}}) [2](/e/z/) [3](../../e/z/#set-up)` + "\n"},
		},
		"vitepress": {
			tree{".vitepress/config.js": "\n", "g/index.md": "![i](/i.png) [out](../../x.md)\n", "public/i.png": "P", "b.md": "[1](./g/) [2](/g/index.html) [3](g/index.md)\n"},
			args{"id": "g/index.md", "to": "a b.md"}, 4, 0,
			tree{"g/index.md": "", "a b.md": "![i](/i.png) [out](../x.md)\n", "b.md": "[1](./a%20b/) [2](/a%20b.html) [3](a%20b.md)\n"},
		},
		"obsidian": {
			tree{".obsidian/app.json": "{}", "n/Plan.md": setup, "b.md": "[[Plan#Set up|go]] [[plan]]\n"},
			retitle("n/Plan.md", "Set up", "Go on"), 1, 0, tree{"n/Plan.md": "## Go on\n", "b.md": "[[Plan#Go on|go]] [[plan]]\n"},
		},
		"a name is never markup": {
			tree{"_config.yml": "\n", "a.md": "A\n", "b.md": "[1](a.md) [2]({% link a.md %})\n"},
			args{"id": "a.md", "to": "{{x}}).md"}, 2, 1,
			tree{"a.md": "", "{{x}}).md": "A\n", "b.md": "[1](%7B%7Bx%7D%7D%29.md) [2]({% link a.md %})\n"},
		},
		"myst": {
			tree{"myst.yml": "\n", "a.md": "# A\n\n(go)=\n## Set up\n", "b.md": "{doc}`a` [1](#go) [2](a.md#set-up)\n"},
			moveSection("a.md", "Set up", "b.md"), 1, 0,
			tree{"a.md": "# A\n", "b.md": "{doc}`a` [1](#go) [2](#set-up)\n\n(go)=\n## Set up\n"},
		},
		"myst label, on a page that includes another": {
			tree{"myst.yml": "\n", "a.md": "```{include} x.txt\n```\n\n## Set up\n\n[1](#go)\n", "b.md": "B\n", "c.md": "\uFEFF(go)=\n# C\n"},
			moveSection("a.md", "Set up", "b.md"), 0, 0,
			tree{"a.md": "```{include} x.txt\n```\n", "b.md": "B\n\n## Set up\n\n[1](#go)\n"},
		},
		"section": {
			tree{"hugo.toml": "\n", "i.png": "P", "d/b.md": "# B\n",
				"a.md": "# Top\n\n[s](a.md#set-up)\n\n## Set up\n\n* Run  {{< x >}}\n  now[^n], ![i][i] [t](a.md#top)\n\n## End\n\n[i]: i.png\n\n[^n]: Note.\n"},
			moveSection("a.md", "Set up", "d/b.md"), 3, 0,
			tree{"a.md": "# Top\n\n[s](d/b.md#set-up)\n\n## End\n",
				"d/b.md": "# B\n\n## Set up\n\n* Run  {{< x >}}\n  now[^n], ![i][i] [t](../a.md#top)\n\n[i]: ../i.png\n\n[^n]: Note.\n"},
		},
		"html": {
			tree{"a.html": "<p><a href=\"#s\">s</a></p>\n<h2 id=\"s\" class=\"k\">Set up</h2>\n", "b.html": "<p>B</p>\n"},
			moveSection("a.html", "Set up", "b.html"), 1, 0,
			tree{"a.html": "<p><a href=\"b.html#s\">s</a></p>\n", "b.html": "<p>B</p>\n<h2 id=\"s\" class=\"k\">Set up</h2>\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tool := "edit"
			if c.args["to"] != nil {
				tool = "move_file"
			}
			s, desk := newSite(t, c.files, tools.Options{})
			if got := s.brokenBy(tool, c.args); len(got) != c.broken {
				t.Errorf("broken are %v, want %d", got, c.broken)
			}
			check(t, s.revertLatest(desk))
			wantTree(t, c.files)

			mend := maps.Clone(c.args)
			mend["update_links"] = true
			if got := s.brokenBy(tool, mend); len(got) != c.left {
				t.Errorf("still broken are %v, want %d", got, c.left)
			}
			wantTree(t, c.files, c.mended)
			check(t, s.revertLatest(desk))
			wantTree(t, c.files)
		})
	}
}

func TestLinksKeepToTheGate(t *testing.T) {
	files := tree{"a.md": "# A\n", "locked.md": "[a](a.md#a)\n", "secret.md": "[a](a.md#a)\n"}
	s, _ := newSite(t, files, tools.Options{Allow: func(r tools.Request) bool {
		return r.Editor != "secret.md" && (r.ReadOnly || r.Editor != "locked.md")
	}})
	mend := retitle("a.md", "A", "B")
	mend["update_links"] = true
	s.call(tools.Refused, "edit", mend)
	wantTree(t, files)
	if got := s.brokenBy("edit", retitle("a.md", "A", "B")); len(got) != 1 || got[0].ID != "locked.md" {
		t.Errorf("broken are %v", got)
	}
}

func TestMoveBetweenFilesRefusesWhatWouldChangeMeaning(t *testing.T) {
	files := tree{"a.md": "# A\n\nX[^1]\n\n# Z\n\n[^1]: One.\n", "b.md": "B[^1]\n\n[^1]: Other.\n", "c.mdx": "C\n", "d.html": "<p>D</p>"}
	s, _ := newSite(t, files, tools.Options{})
	for _, to := range []string{"b.md", "c.mdx", "d.html"} {
		s.call(tools.InvalidPosition, "edit", moveSection("a.md", "A", to))
	}
	s.call(tools.UnknownEditor, "edit", moveSection("a.md", "A", "none.md"))
	wantTree(t, files)
}

// The corpus has some pages of each site. Put where they came from, no link to one of them
// may be taken for one to a missing file.
func TestCheckFindsThePagesOfRealSites(t *testing.T) {
	sites := testenv.Data(t, "corpus/sites")
	list, err := os.Open(filepath.Join(sites, "SOURCES.tsv"))
	check(t, err)
	defer list.Close()
	bySite := map[string]tree{}
	for lines := bufio.NewScanner(list); lines.Scan(); {
		row := strings.Split(lines.Text(), "\t")
		if data, err := os.ReadFile(filepath.Join(sites, row[0])); err == nil && !strings.HasPrefix(row[0], "github/") {
			if bySite[path.Dir(row[0])] == nil {
				bySite[path.Dir(row[0])] = tree{}
			}
			bySite[path.Dir(row[0])][row[3]] = string(data)
		}
	}
	if len(bySite) < 10 {
		t.Fatalf("there are only %d sites", len(bySite))
	}
	for site, files := range bySite {
		t.Run(site, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for name, text := range files {
				write(t, name, text)
			}
			opts := autoSave
			opts.Editor.Dialect = path.Dir(site)
			broken, err := serve(t, opts, tools.Options{}, ".").Check(t.Context(), nil)
			check(t, err)
			for _, link := range broken {
				address, _, _ := strings.Cut(link.Address, "#")
				end := strings.TrimLeft(strings.TrimSuffix(strings.TrimSuffix(address, path.Ext(address)), "/"), "./")
				for name := range files {
					page := strings.TrimSuffix(name, path.Ext(name))
					isThere := strings.HasSuffix(page, "/"+end) || strings.HasSuffix(page, "/"+end+"/page") || strings.HasSuffix(page, "/"+end+"/_index")
					if isThere && link.Reason == "no such file" {
						t.Error(link, "but there is", name)
					}
				}
				if link.Reason != "no such file" {
					t.Log(link)
				}
			}
		})
	}
}
