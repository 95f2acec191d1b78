package folder_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/tools"
)

// source returns a page as Markdown, with its revision.
func (s served) source(id string) (text string, revision int) {
	var r struct {
		Markdown string
		Revision int
	}
	data, _ := json.Marshal(args{"id": id, "format": "markdown"})
	check(s.t, json.Unmarshal(s.set.Call(s.t.Context(), tools.DefaultPrefix+"get_document", data).JSON, &r))
	return r.Markdown, r.Revision
}

// writeBack reads a page, and writes it back reworded, in one call with more ops.
func (s served) writeBack(want tools.Token, id string, reword *strings.Replacer, more ...args) reply {
	s.t.Helper()
	text, revision := s.source(id)
	ops := append([]args{{"op": "replace", "scope": "document", "markdown": reword.Replace(text)}}, more...)
	return s.call(want, "edit", args{"id": id, "base_revision": revision, "ops": ops})
}

func retag(under string, change args) args {
	return args{"under": under, "ops": []args{{"op": "set", "scope": "document", "meta": args{"tags": change}}}}
}

// replaced returns files after plain replacements of pairs, in all their bytes.
func replaced(files tree, pairs ...string) tree {
	out := tree{}
	for name, text := range files {
		out[name] = strings.NewReplacer(pairs...).Replace(text)
	}
	return out
}

const helpPage = `---
title: Help with Lunr
tags: [help]
---

See [the map] and {{< param version >}}.[^n] [Search](content-search.md#algolia-docsearch),
[update](update-git.md#update-your-docsy-submodule).

> [!NOTE]
> Mind the step.

{{% alert title="Careful" %}}
![Lunr](https://gohugo.io/a.png) is *fast*.
{{% /alert %}}

[the map]: map.md

[^n]: A footnote.
`

// Each task of a documentation team takes one writing call, on pages of Docsy's site.
func TestSevenTasksTakeOneCallEach(t *testing.T) {
	names, err := filepath.Glob(filepath.Join(testenv.Data(t, "corpus/sites"), "hugo", "google-docsy", "*"))
	check(t, err)
	site, retagged := tree{"help.md": helpPage}, tree{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		check(t, err)
		site[filepath.Base(name)] = string(data)
	}
	for i := range 10 {
		const post = "---\ntitle: The old way\ncategories: [old]\ntags: [%s, older, own%d]\n---\n\nAn old post.\n"
		name := fmt.Sprintf("posts/%d.md", i)
		site[name], retagged[name] = fmt.Sprintf(post, "old", i), fmt.Sprintf(post, "new", i)
	}
	task := func(name string, do func(s served) (changed tree)) {
		t.Run(name, func(t *testing.T) {
			s, _ := newSite(t, site, tools.Options{})
			wantTree(t, site, do(s))
		})
	}
	everywhere := func(old, text string, in ...string) args {
		return args{"under": ".", "ops": []args{{"op": "replace", "text": old, "plain": text, "all": true, "in": in}}}
	}

	task("rename a product", func(s served) tree {
		s.call("", "edit", everywhere("Lunr", "Solar", "text", "fields"))
		return replaced(site, "Lunr", "Solar")
	})
	task("change a domain", func(s served) tree {
		s.call("", "edit", everywhere("gohugo.io", "hugo.example", "text", "addresses"))
		return replaced(site, "gohugo.io", "hugo.example")
	})
	task("rename a heading", func(s served) tree {
		s.call("", "edit", args{"id": "content-search.md", "update_links": true,
			"ops": []args{{"op": "replace", "text": "## Algolia DocSearch", "markdown": "## Hosted search"}}})
		return replaced(site, "\n## Algolia DocSearch", "\n## Hosted search", "#algolia-docsearch)", "#hosted-search)")
	})
	task("move a section", func(s served) tree {
		const heading = "## Update your Docsy submodule"
		move := moveSection("update-git.md", heading, "posts/0.md")
		move["update_links"] = true
		s.call("", "edit", move)
		old := site["update-git.md"]
		from := strings.Index(old, heading)
		to := from + strings.Index(old[from:], "\n## ")
		const definition = "[theme-deps-note]: /docs/get-started/other-options/#for-an-existing-site\n" // which only the section uses
		rest := tree{"update-git.md": old[:from] + old[to+1:], "help.md": helpPage}
		changed := replaced(rest, definition, "", "(update-git.md#", "(posts/0.md#", "(#update-your-docsy-submodule", "(/posts/0/#update-your-docsy-submodule")
		changed["posts/0.md"] = site["posts/0.md"] + "\n" + old[from:to] + "\n" + definition
		return changed
	})
	task("create a page", func(s served) tree {
		s.call("", "create_file", args{"id": "new/page.md", "markdown": "Hello.", "meta": json.RawMessage(`{"title":"News","tags":["a","b"]}`)})
		return tree{"new/page.md": "---\ntitle: News\ntags: [a, b]\n---\n\nHello.\n"}
	})
	task("retag ten posts", func(s served) tree {
		s.call("", "edit", retag("posts", args{"rename": args{"old": "new"}}))
		return retagged
	})
	task("translate a page", func(s served) tree {
		german := []string{"Help with", "Hilfe zu", "See", "Siehe", "the map", "die Karte", "Mind the step", "Achtung, Stufe", "is *fast*", "ist *schnell*", "A footnote", "Eine Fußnote"}
		s.writeBack("", "help.md", strings.NewReplacer(german...), args{"op": "replace", "text": "Careful", "plain": "Vorsicht", "in": []string{"fields"}})
		return replaced(tree{"help.md": helpPage}, append(german, "Careful", "Vorsicht")...)
	})
}

func TestListsInMetaChangeByItem(t *testing.T) {
	files := tree{
		"p/flow.md": "---\ntags: [a, b, c]\n---\nX\n", "p/toml.md": "+++\ntags = ['a', 'z']\n+++\nX\n",
		"p/one.md": "---\ntags: a\n---\nX\n", "p/same.md": "---\ntags:  [ n ]\n---\nX\n", "p/none.md": "---\ntitle: a\n---\nX\n",
		"q/bare.md": "X\n", "r/split.md": "---\ntags: a b\n---\nX\n",
	}
	s, _ := newSite(t, files, tools.Options{})
	s.call("", "edit", retag("q", args{"remove": "a"}))
	s.call(tools.Refused, "edit", retag("r", args{"add": "n"}))
	for _, bad := range []args{{"append": "a"}, {"add": "{{ x }}"}, {"rename": args{"a": "<b>"}}, {"rename": []string{"a"}}} {
		s.call(tools.RejectedContent, "edit", retag("p", bad))
	}
	s.call("", "edit", retag("p", args{"rename": args{"a": "z"}, "remove": []string{"b"}, "add": []string{"n"}}))
	wantTree(t, files, tree{
		"p/flow.md": "---\ntags: [z, c, \"n\"]\n---\nX\n", "p/toml.md": "+++\ntags = ['z', 'n']\n+++\nX\n",
		"p/one.md": "---\ntags: [z, \"n\"]\n---\nX\n", "p/none.md": "---\ntitle: a\ntags: [\"n\"]\n---\nX\n",
	})
}

func TestMovedCodeStaysAsLiveAsItWas(t *testing.T) {
	const code = "## Run\n\n``` { .sh .no-copy }\nget {{ site.version }}\n```\n\nOr `{{ site.url }}`.\n"
	files := tree{"_config.yml": "\n", "a.md": "# A\n\n" + code, "b.md": "---\ntitle: B\n---\n\nB\n", "list.md": "- One\n\n  Two\n",
		"raw.md": "`{{ x }}`\n\n{% raw %}\n\n## Shown\n\n`{{ x }}`\n\n## End\n\n{% endraw %}\n"}
	s, _ := newSite(t, files, tools.Options{})
	s.call(tools.Refused, "edit", moveSection("raw.md", "Shown", "b.md"))
	nested := args{"op": "move", "text": "Run", "scope": "section", "to": args{"id": "list.md", "text": "Two", "position": "after"}}
	s.call(tools.InvalidPosition, "edit", args{"id": "a.md", "ops": []args{nested}})
	s.call("", "edit", moveSection("a.md", "Run", "b.md"))
	wantTree(t, files, tree{"a.md": "# A\n", "b.md": files["b.md"] + "\n" + code})
}

func TestWriteBackKeepsADefinitionThatIsStillUsed(t *testing.T) {
	s, _ := newSite(t, tree{"a.md": "[map] and [map][].\n\n[map]: m.md\n"}, tools.Options{})
	s.writeBack("", "a.md", strings.NewReplacer("[map] ", "[Karte] ", "[map]:", "[Karte]:"))
	wantFile(t, "a.md", "[Karte] and [map][].\n\n[Karte]: m.md\n\n[map]: m.md\n")
}

func TestWriteBackGoesWithAChangeToAField(t *testing.T) {
	s, _ := newSite(t, tree{"a.md": "Look.\n\n<div>\n<input placeholder=\"Search\">\n</div>\n"}, tools.Options{})
	s.writeBack("", "a.md", strings.NewReplacer("Look", "Schau"), args{"op": "replace", "text": "Search", "plain": "Suche", "in": []string{"fields"}})
	wantFile(t, "a.md", "Schau.\n\n<div>\n<input placeholder=\"Suche\">\n</div>\n")
}

func TestRefusalsNameWhatWouldWork(t *testing.T) {
	files := tree{"hugo.toml": "\n", "help.md": helpPage, "a.md": "## Use\n\nUse it.\n"}
	s, _ := newSite(t, files, tools.Options{})
	ambiguous := retitle("a.md", "Use", "Try")
	for want, got := range map[string]reply{
		`"in":["fields"]`:           s.writeBack(tools.RejectedContent, "help.md", strings.NewReplacer("Careful", "Vorsicht")),
		`"## Prices"`:               s.call(tools.AmbiguousMatch, "edit", ambiguous),
		"Give longer text, or all.": s.call(tools.AmbiguousMatch, "edit", args{"under": ".", "ops": ambiguous["ops"]}),
	} {
		if !strings.Contains(got.Message, want) {
			t.Errorf("%q lacks %s", got.Message, want)
		}
	}
	wantTree(t, files)
}

// A field's value is cut from the source around it, and nothing stands in for it.
func TestASearchFindsNothingThatTheFileLacks(t *testing.T) {
	s, _ := newSite(t, tree{"a.md": "---\ntitle: A\n---\n[b]\n\n[b]: c.md\n"}, tools.Options{})
	if got := s.call("", "search_files", args{"text": "x"}).Files; len(got) > 0 {
		t.Errorf("found %v", got)
	}
}
