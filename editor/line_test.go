package editor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
)

// Each file has the word "hit" wherever a line could be miscounted.
func TestMatchesKnowTheirLines(t *testing.T) {
	for name, text := range map[string]string{
		"a.md": `---
title: x
---

# hit

A [link](/a
"title") &amp; 🌿 hit
hit **and
hit** ` + "`code\nhit`" + `  
hit 日本
語 hit

hit
under hit
=========

> quote
> - item
>   hit
>
>   hit

` + "```go\n\nhit\nx hit\n```" + `

    code
    hit

| a | hit |
| - | --- |
| b | c |
| hit | hit |

!!! note "hit"

    hit

<div>
<p>hit
hit</p>
</div>
`,
		"a.html": `<!doctype html>
<title>x</title>
<h1
  class=a>hit</h1>
<p>
  &amp; 🌿 hit
  hit <a
  href=/a>hit
  hit</a><!-- a
  b -->hit<br>

  hit
<pre>

hit
x hit</pre>
<ul><li>hit
<li><p>hit</ul>
<table><tr><td>a
<td>hit</table>
`,
	} {
		var want []int
		for i, line := range strings.Split(text, "\n") {
			for range strings.Count(line, "hit") {
				want = append(want, i+1)
			}
		}
		for spelling, source := range spellings(text) {
			e, err := editor.OpenBytes(name, []byte(source), editor.Options{Dialect: "mkdocs"})
			must(t, err)
			check := func(when string) {
				var got []int
				for _, m := range e.Find("hit") {
					got = append(got, m.Line)
				}
				if fmt.Sprint(got) != fmt.Sprint(want) {
					t.Errorf("%s, %s, %s:\ngot  %v\nwant %v", name, spelling, when, got, want)
				}
			}
			check("as opened")
			heading, err := e.Range(e.Find("hit")[0].Handle)
			must(t, err)
			must(t, e.Apply(typing(heading.To, "      ")))
			check("with spaces that the file does not have")
		}
	}
}
