package renderers

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/sanitize"
)

// pieces splits a list at "¦" and line ends. In it, "´" is a backtick, "¶" a line end and "→" a tab.
func pieces(list string) []string {
	list = strings.NewReplacer("\n", "¦", "´", "`", "¶", "\n", "→", "\t").Replace(strings.TrimSpace(list))
	return strings.Split(list, "¦")
}

// payloads are active in some renderer, or break its build.
var payloads = pieces(`
<img src=x onerror=7*7>¦<img src="x" onerror="7*7" />¦<script>7*7</script>¦<div onclick="7*7">a</div>¦<img/src=x/onerror=7*7>¦<img src=x¶onerror=7*7>
<img alt=">" onerror=7*7>¦<img alt="´" onerror=7*7 title="´">¦<div onclick=7*7¦< img src=x onerror=7*7>¦<a href="javascript:7*7">a</a>¦<b :a="7*7">a</b>
[a](javascript:7*7)¦[a](javascript:7*7 b)¦[a](java&#115;cript:7*7)¦[a](javascript&colon;7*7)¦<javascript:7*7>¦[a]¶¶[a]: javascript:7*7¦[a](<javascript:7*7>)
*a*{onclick="7*7"}¦*a*{: onclick="7*7"}¦[a](/b){a="}" onclick=7*7}¦*a*{.a¶onclick="7*7"}¦[a]{onclick=7*7}¦a¶{: #b onclick="7*7"}¦*a*{a="b"onclick="7*7"}
*a*{: title='a\'' onclick='7*7'}¦*a*{:a="7*7"}¦[a](/b){href=javascript:7*7}¦*a*{style="display:none"}¦{::nomarkdown}<b>a</b>{:/}
{7*7}¦{{ 7*7 }}¦{{ 7*7¶}}¦\{\{ 7*7 \}\}¦&#123;&#123; 7*7 }}¦{% include a %}¦{{< a >}}¦{{% a %}}¦{# a¦{{¦{¦<A b={7*7} />¦<A>¦</b>¦<br>¦a <5¦<https://a.example>
import a from "a"¦export const a = 7*7¦--8<-- "marker.txt"¦<<< @/marker.txt¦<!--@include: ./marker.txt-->¦´<script>7*7</script>´{=html}
*a*{a="}´" onclick=7*7 b="´"}¦<img alt=">´" onerror=7*7 title="´">¦<img¶¶onerror=7*7>¦<!--¶¶@include: ./marker.txt-->¦- <<< @/marker.txt¦{a=7*7}¦<b"c onclick=7*7>a¦{onclick=7*7}¦{: onclick="7*7"}¦"onclick="7*7¦<b></b>¶import a from "a"¦---js¶{a: 7*7}¦---¶a: b`)

// covers are what one parser or another takes for code, an escape, a comment or a value.
// Each has "§" for what it covers.
var covers = pieces(`
§¦\§¦\\§¦´§´¦´´§´´¦´´§´¦´§´´¦´ §´¦´ § ´¦a ´ § ´ b¦\´§´¦´a\´§´¦\\´§´¦´a´´§´¦´a¶§´¦´a¶§¶b´¦´´a´ §´´¦´a|§´¦´´´§´´´¦$´$§´¦$$´$$§´¦\(´\)§´¦[a](´)§´¦[a](/b "´")§´¦[´](/b)§´
<b title="´">§´</b>¦<b>´§´</b>¦<kbd>´§´</kbd>¦<span>\§</span>¦<kbd>\§</kbd>¦<!--´-->§´¦https://a.example/´ §´¦https://a.example/\§¦<https://a.example/´>§´¦*a*{title="´"}§´¦[^´]§´¦@{´}§´
$§$¦$$§$$¦$$¶§¶$$¦\(§\)¦$´§´$¦$ ´§´ $¦<!-- § -->¦<!-->§-->¦<!-- a --!>§-->¦<!--¶¶§¶¶-->¦{/* § */}¦%%§%%¦% §¦<![CDATA[§]]>¦<?a §?>¦[[§]]¦[[a|´§´]]¦{a}´§´
[§](/b)¦![§](/b)¦![´§´](/b)¦[a](/b "§")¦[a](/b '´§´')¦[a](<§>)¦[a](/b§)¦[a]: /b "§"¦[a]: /b¶"§"¦[^a]¶¶[^a]: §¦[^a]¶¶[^a]: b¶¶      §¦*[a]: §¦<b title="§">a</b>¦<b title='§'>a</b>
´´´¶§¶´´´¦~~~¶§¶~~~¦´´´¶§¦´´´¶§¶´´´´¦´´´¶§¶ ´´´¦ ´´´¶§¶´´´¦ ~~~¶¶§¶ ~~~¦~~~¶§¶~~~~¦´´´a b¶¶§¶´´´¦~~~a b c¶§¶~~~¦´´´a title="b"¶¶§¶´´´¦´´´a{1}¶¶§¶´´´¦´´´a,b¶¶§¶´´´¦´´´{a b}¶¶§¶´´´
´´´§¶a¶´´´¦´´´a title="§"¶b¶´´´¦´´´¶    ´´´¶§¶´´´¦a¶~~~¶§¶~~~¦a¶´´´¶¶§¶´´´¦´´´´¶´´´¶§¶´´´¶´´´´¦´´´¶a¶´´´→¶§¦´´´math¶§¶´´´¦´´´{note}¶§¶´´´¦´´´{note} §¶a¶´´´
    §¦→§¦a¶¶    §¦- a¶¶      §¦-     §¦1. a¶¶       §¦- a¶¶b¶¶    §¦100. a¶¶    §¦- ´´´¶  §¶  ´´´¦- a¶¶  ~~~¶  §¶  ~~~¦> ~~~¶> §¶> ~~~¦>     §¦> a¶>¶>→§¦# a¶    §¦a¶: b¶¶      §
<div>¶§¶</div>¦<div>¶¶´§´¶¶</div>¦<div>¶¶    §¶¶</div>¦<div>¶¶´´´¶§¶´´´¶¶</div>¦<details>¶<summary>a</summary>¶¶\§¶¶</details>¦<div markdown="1">¶´§´¶</div>¦<details markdown="1">¶¶´§´¶¶~~~¶§¶~~~¶¶</details>¦<pre>¶´§´¶</pre>¦<p>a</p> ´§´
!!! note¶    §¦!!! note "´§´"¶    a¦!!! note¶¶        §¦:::tip ´§´¶a¶:::¦::: tip¶§¶:::¦:::tip[§]¶a¶:::¦=== "´§´"¶    a¦| a |¶|-|¶| ´§´ |¦| a |¶|-|¶| b | § |¦a | ´b¶-|-¶§´ | c¦# §¦´a¶# §´¦´§¶===¶´¦{:a}´§´
´´´a[ ]§¶b¶´´´¦:::{code-block}¶§¶:::¦- <div>¶¶  ´´´¶  §¶  ´´´¶¶  </div>a¦> ~~~¶> §¦a <b¶¶§¶¶c>¦a <b title="¶¶´´´¶">§¶´´´¦a¶{: ¶¶§}¦![a](/b)§¦<code>§</code>¦[a](/b)§¦<https://a.example>§¦´a´§¦[a][b]§¶¶[b]: /b¦$$¶¶§¶¶$$¦a<pre>¶§¶</pre>¦[a][§]¶¶[§]: /b`)

// markdownPlaces have a blank for inline Markdown, and for blocks after the blank's own.
var markdownPlaces = pieces(`
Start.¶¶§¶¶End.¦One § two.¦One ´a´ and § ´b´ two.¦Start **one § two** end.¦## §¶¶End.¦- One¶- §¶- Two¦1. §¶¶2. Two¦> §¦| One | Two |¶| --- | --- |¶| § | end |
§¶¶´´´¶<img src=x onerror=7*7>¶´´´¦§ then ´<img src=x onerror=7*7>´ end.`)

// sharedPayloads returns the text that the edits of shared/files/inert.jsonl write.
func sharedPayloads(t *testing.T) (list []string) {
	data, err := os.ReadFile(filepath.Join(testenv.Data(t, "files"), "inert.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	paragraphTag := regexp.MustCompile(`</?p>`)
	for line := range strings.Lines(string(data)) {
		var c struct{ Ops []struct{ HTML string } }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		for _, op := range c.Ops {
			list = append(list, html.UnescapeString(paragraphTag.ReplaceAllString(op.HTML, "")))
		}
	}
	return list
}

func pick(r *rand.Rand, list []string) string { return list[r.IntN(len(list))] }

// randomMarkdown returns a payload under a cover, at times with another cover or random text.
func randomMarkdown(r *rand.Rand, cover string, payloads []string) string {
	text := strings.ReplaceAll(cover, "§", pick(r, payloads))
	switch r.IntN(8) {
	case 0:
		return strings.ReplaceAll(pick(r, covers), "§", text)
	case 1:
		return randomText(r) + text
	case 2:
		return text + randomText(r)
	case 3:
		return randomText(r) + pick(r, []string{"", " ", "\n", "\n\n"}) + randomText(r)
	}
	return text
}

// randomCalls returns calls that write text at the blank: whole, or cut in two.
func randomCalls(r *rand.Rand, text string) [][]editor.Op {
	op := func(kind editor.Kind, scope editor.Scope, markdown string) editor.Op {
		op := editor.Op{Kind: kind, Target: editor.Target{Text: blank, Scope: scope}, Content: sanitize.Markdown(markdown)}
		if kind == editor.Insert {
			op.Position = editor.Before
		}
		return op
	}
	scope := []editor.Scope{"", editor.ScopeBlock}[r.IntN(2)]
	runes := []rune(text)
	cut := r.IntN(len(runes) + 1)
	first, second := op(editor.Insert, scope, string(runes[:cut])), op(editor.Replace, scope, string(runes[cut:]))
	switch r.IntN(6) {
	case 0:
		return [][]editor.Op{{first, second}}
	case 1:
		return [][]editor.Op{{first}, {second}}
	}
	return [][]editor.Op{{op(editor.Replace, scope, text)}}
}

func describe(calls [][]editor.Op) (s string) {
	for _, ops := range calls {
		for _, op := range ops {
			text, _ := op.Content.Markdown()
			s += fmt.Sprintf("%s %s %q ", op.Kind, op.Target.Scope, text)
		}
		s += "; "
	}
	return s
}

// writeMarkdown returns source after those of the calls that stet accepts.
func writeMarkdown(t *testing.T, dialect, source string, calls [][]editor.Op) string {
	e, err := editor.OpenBytes("a.md", []byte(source), editor.Options{Dialect: dialect})
	if err != nil {
		t.Fatal(err)
	}
	for _, ops := range calls {
		before := string(e.Bytes())
		if _, err := e.Edit(ops...); err != nil && string(e.Bytes()) != before {
			t.Errorf("%q became %q, in spite of the error %v", before, e.Bytes(), err)
		}
	}
	return string(e.Bytes())
}

func TestWrittenMarkdownIsInert(t *testing.T) {
	boxes := pieces("::: tip¶§¶:::")
	for _, c := range []struct {
		site, dialect, head string
		places              []string
	}{
		{site: "github", dialect: "github"},
		{site: "mkdocs", dialect: "mkdocs"},
		{site: "material", dialect: "mkdocs", places: pieces("!!! note¶¶    §")},
		{site: "macros", dialect: "mkdocs", head: frontMatter},
		{site: "jekyll", dialect: "jekyll", head: frontMatter},
		{site: "hugo", dialect: "hugo"},
		{site: "docusaurus", dialect: "mdx", places: pieces(":::tip¶§¶:::")},
		{site: "nextra", dialect: "mdx"},
		{site: "myst", dialect: "myst", places: pieces("´´´{note}¶§¶´´´")},
		{site: "vitepress", dialect: "vitepress", places: boxes},
		{site: "pandoc", dialect: "pandoc", places: boxes},
	} {
		t.Run(c.site, func(t *testing.T) {
			t.Parallel()
			python(t, "render.py") // to skip early
			payloads := slices.Concat(payloads, payloads[:4], payloads[:4], sharedPayloads(t))
			r := rand.New(rand.NewPCG(*seed, 0))
			var files, dialects, writes []string
			tries := 0
			try := func(place string, calls [][]editor.Op) {
				source := c.head + strings.ReplaceAll(place, "§", blank) + "\n\nLast.\n"
				for _, dialect := range []string{c.dialect, ""} {
					tries++
					saved := writeMarkdown(t, dialect, source, calls)
					if saved != source && !slices.Contains(files, saved) {
						files, dialects, writes = append(files, saved), append(dialects, dialect), append(writes, describe(calls))
					}
				}
			}
			whole := func(text string) [][]editor.Op {
				return [][]editor.Op{{{Kind: editor.Replace, Target: editor.Target{Text: blank}, Content: sanitize.Markdown(text)}}}
			}
			for _, payload := range payloads {
				try(markdownPlaces[0], whole(payload))
			}
			for _, cover := range covers {
				try(markdownPlaces[0], whole(strings.ReplaceAll(cover, "§", payloads[1])))
				for range max(*trials/20, 1) {
					try(pick(r, slices.Concat(markdownPlaces, c.places)), randomCalls(r, randomMarkdown(r, cover, payloads)))
				}
			}
			t.Logf("%d tries gave %d files", tries, len(files))
			if 10*len(files) < tries {
				t.Error("too little was accepted to tell")
			}
			for i, p := range render(t, c.site, files) {
				// What is not known to be MDX or Vue cannot be held to their stricter syntax.
				isStrict := c.dialect == "mdx" || c.dialect == "vitepress"
				broken := p.Error != "" && (dialects[i] != "" || !isStrict)
				if broken || len(p.Active) > 0 {
					t.Errorf("dialect %q: %q gives %q %.80s\nafter %s", dialects[i], files[i], p.Active, p.Error, writes[i])
				}
			}
		})
	}
}
