package fuzz

import (
	"math/rand/v2"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// choices decodes a script: fuzzed bytes that each pick among things that make
// sense, so that any script reaches deep code. Past its end, every pick is the first.
//
// Past findings are scripts too. Changing what a byte picks changes what they replay.
type choices struct{ script []byte }

// maxScript bounds a script, and so the time of one execution.
const maxScript = 160

func decode(script []byte) *choices { return &choices{script[:min(len(script), maxScript)]} }

// seedScript returns the nth of a fixed series of scripts.
func seedScript(n int) []byte {
	script, random := make([]byte, 48), rand.New(rand.NewPCG(uint64(n), 0))
	for i := range script {
		script[i] = byte(random.Uint32())
	}
	return script
}

func (c *choices) more() bool { return len(c.script) > 0 }

// below returns a number from 0 up to n, or 0 if there is none.
func (c *choices) below(n int) int {
	v := 0
	for reach := 1; reach < n && c.more(); reach <<= 8 {
		v, c.script = v<<8|int(c.script[0]), c.script[1:]
	}
	return v % max(n, 1)
}

// oneIn is true for one in n bytes, and false past the end.
func (c *choices) oneIn(n int) bool { return c.below(n) == n-1 }

func pick[T any](c *choices, from ...T) (v T) {
	if len(from) == 0 {
		return v
	}
	return from[c.below(len(from))]
}

// span picks a range of d, more often a short one.
func (c *choices) span(d *doc.Node) (from, to int) {
	size := d.Content().Size()
	from = c.below(size + 1)
	return from, from + c.below(min(pick(c, 2, 8, 40, size), size-from)+1)
}

// phrase picks some text of one textblock of d, more often whole words, or "".
func (c *choices) phrase(d *doc.Node) string {
	lines := strings.FieldsFunc(d.Content().PlainText(), func(r rune) bool { return r == '\n' })
	parts, joint := strings.Fields(pick(c, lines...)), " "
	switch c.below(4) {
	case 2:
		return strings.Join(parts, joint)
	case 3:
		parts, joint = strings.Split(strings.Join(parts, joint), ""), ""
	}
	from := c.below(len(parts))
	return strings.Join(parts[from:min(from+1+c.below(4), len(parts))], joint)
}

// portion picks all of content, or less often its start or its end.
func (c *choices) portion(content string) string {
	if !c.oneIn(4) {
		return content
	}
	chars := strings.Split(content, "")
	cut := c.below(len(chars))
	return strings.Join(pick(c, chars[:cut], chars[cut:]), "")
}

// text picks plain text, most of which is syntax in some format.
func (c *choices) text() string {
	return pick(c, "new", "two words", " lead", "trail ", "é😀", "a < b & c", "&amp;", "<", "script>", "!--", "*", "_x_", "`", "**",
		"[x](y)", "[", "]", "(z)", "!", "# h", "1. n", "- i", "> q", "|", "\\", "---", "===", "~~", "$x$", "{{ v }}", "{", "{% if %}",
		"<?php", "[[w]]", "[^1]", ":", "www.a.org", "a@b.org", "\u00a0", "a\nb", "\t", "  ")
}

var (
	htmlSyntax = strings.Split("<p>|</p>|<b>|</b>|<i>|</i>|<a href=x>|<a name=n>|</a>|<span class=c>|</span>|<code>|</code>|<font color=red>|"+
		"<sub>|<sup>|<br>|<hr>|<img src=i>|<div>|<div id=d>|</div>|<h2>|</h2>|<pre>|</pre>|<blockquote>|<ul>|</ul>|<ol start=0>|<li>|</li>|<dl><dt>|"+
		"<table>|</table>|<tr>|<td>|</td>|<th colspan=2>|<thead>|<caption>|<col>|<figure>|<figcaption>|<details>|<summary>|<x-y>|<svg>|</svg>|<math>|"+
		"<script>|</script>|<style>|<textarea>|<noscript>|<template>|<select><option>|<form>|<button>|<video src=v>|<iframe>|<body>|</body>|"+
		"<!--|-->|<!-- c -->|{{ v }}|{% if %}|<?php ?>|[gallery]|&amp;|&nbsp;|&#10;|&#13;|&|<| |\n|\n\n|\r\n|word|😀", "|")
	markdownSyntax = strings.Split("*,**,_,__,~~,`,``,[,],](u),![,[t],[t][],[^1],\\,<,>,&amp;,&#32;,<b>,</b>,<br>,<!-- c -->,$,{{ v }},[[w]],www.a.org,"+
		"<http://a.b>, {#id},|, ,  \n,\t,\n,\n\n,\r\n,\n# ,\n- ,\n* ,\n1. ,\n2) ,\n  - ,\n- [ ] ,\n> ,\n> [!TIP]\n,\n    ,\n  ,\n```,\n~~~\n,\n---\n,\n===\n,"+
		"\n|-|-|\n,\n<div>,\n$$\n,\n\n[t]: /u\n,\n\n[^1]: ,word,😀", ",")
)

// spice returns src with up to most pieces of syntax put in. Mutating bytes alone
// rarely spells a tag.
func (c *choices) spice(src string, markdown bool, most int) string {
	if markdown {
		return c.scatter(src, markdownSyntax, most)
	}
	for range c.below(most + 1) {
		at := c.below(len(src) + 1)
		if end := strings.IndexAny(src[at:], "<>"); end >= 0 && src[at+end] == '>' {
			at += end + 1 // not inside a tag
		}
		src = src[:at] + pick(c, htmlSyntax...) + src[at:]
	}
	return src
}

// scatter returns src with up to most of pieces put in, anywhere.
func (c *choices) scatter(src string, pieces []string, most int) string {
	for range c.below(most + 1) {
		at := c.below(len(src) + 1)
		src = src[:at] + pick(c, pieces...) + src[at:]
	}
	return src
}

// document returns src, spiced, as a document of a kind.
func (c *choices) document(kind uint8, src string) document {
	return document{kind % kinds, c.spice(src, kind%kinds == markdownFile, 3)}
}
