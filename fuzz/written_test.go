package fuzz

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzWritten(f *testing.F) {
	for n, d := range dialects {
		contents := slices.Concat(strings.Split(d.page, "\n\n"), sample(golden().contents[n:], 8), []string{
			"{{ secret }}", "{{< secret >}}", "--8<-- \"secret\"", "<!--@include: secret-->", "[a](javascript:go())", "<b onclick=go()>a</b>"})
		for i, content := range contents {
			f.Add(uint8(n), content, seedScript(32*n + i)[:i%3*12])
		}
	}
	f.Fuzz(func(t *testing.T, dialect uint8, content string, script []byte) {
		fuzzWritten(t, dialect, content, script)
	})
}

// fuzzWritten writes content as Markdown into a dialect's page, perhaps in pieces. It
// also takes content for a page, and writes that back as it was read.
func fuzzWritten(t testing.TB, n uint8, content string, script []byte) {
	c, d := decode(script), dialectOf(n)
	content = d.spice(c, content, 4)
	s := newSessionIn(t, document{markdownFile, c.asSaved(d.page)}, d.name)
	owners := s.running()
	if !s.writesBack(c) {
		t.Fatal("the page cannot be written back")
	}
	for i := 0; i == 0 || c.more() && i < 3; i++ {
		s.writeMarkdown(c, c.portion(content))
		for _, found := range s.running() {
			if !slices.Contains(owners, found) {
				t.Fatalf("an agent wrote %q into %q", found, s.editor.Bytes())
			}
		}
	}
	if utf8.ValidString(content) { // or JSON could not carry it
		newSessionIn(t, document{markdownFile, c.asSaved(content)}, d.name).writesBack(c)
	}
}

// writeMarkdown writes content somewhere, and checks that all else stays.
func (s *session) writeMarkdown(c *choices, content string) {
	before := stateOf(s.editor)
	mark := pick(c, landmarks(before)...)
	op := object{"op": "replace", "text": mark.word, "scope": pick(c, "block", "text", "block", "text", "item"), "markdown": content}
	inserts := c.oneIn(2)
	if inserts {
		op["op"], op["position"] = "insert", pick(c, "after", "before")
	}
	result := s.edit(op)
	if s.editor.Revision() == before.revision {
		return
	}
	s.Logf("the file is %q", s.editor.Bytes())
	s.checkMeaning()

	// The top-level block of the target may change, and with respelling one on either side.
	blocks, after := before.doc.Content(), string(s.editor.Bytes())
	target, _ := blocks.Find(mark.pos)
	reach := 0
	if result["respelled"] == true {
		reach = 1
	}
	for _, m := range landmarks(before) {
		i, _ := blocks.Find(m.pos)
		head, tail := before.data[:m.offset+len(m.word)], before.data[m.offset:]
		if i < target-reach && !strings.HasPrefix(after, head) || i > target+reach && !strings.HasSuffix(after, tail) {
			s.Fatalf("bytes beyond the landmark %q changed\nfrom %q\n  to %q", m.word, before.data, after)
		}
		if inserts && !strings.Contains(s.reopened().Content().PlainText(), m.word) {
			s.Fatalf("an insertion removed %q\nfrom %q\n  to %q", m.word, before.data, after)
		}
	}
}

// writesBack reads a section, or the whole file, as Markdown, and writes that over it.
// No byte may change. It reports whether the write was taken.
func (s *session) writesBack(c *choices) bool {
	before := stateOf(s.editor)
	s.handles = nil
	s.call("get_structure", object{"headings_only": true})
	target := object{"scope": "document"}
	if len(s.handles) > 0 && !c.oneIn(3) {
		target = object{"scope": "section", "handle": pick(c, s.handles...)}
	}
	read := s.call("get_document", object{"format": "markdown", "scope": target["scope"], "handle": target["handle"]})
	target["op"], target["markdown"] = "replace", read["markdown"]
	result := s.edit(target)
	if got := string(s.editor.Bytes()); got != before.data {
		s.Fatalf("writing back %q changed the file\nfrom %q\n  to %q", read["markdown"], before.data, got)
	}
	return result["ok"] == true
}

// preprocessed matches what a dialect's build runs before it reads any Markdown, and
// so in code too.
var preprocessed = map[string]*regexp.Regexp{
	"jekyll":    regexp.MustCompile(`(?s)\{%-?\s*raw\s*-?%\}.*?\{%-?\s*endraw\s*-?%\}|(\{\{.*?(?:\}\}|$)|\{%.*?(?:%\}|$))`),
	"hugo":      regexp.MustCompile(`(?s)\{\{[<%]/\*.*?\*/[>%]\}\}|(\{\{[<%].*?(?:[>%]\}\}|$))`),
	"mkdocs":    regexp.MustCompile(`(?m)^[ \t>]*(-+8<-+[ \t]+(?:"[^"\r\n]+"|'[^'\r\n]+'))\r?$`),
	"vitepress": regexp.MustCompile(`(<!--\s*@include:.*?-->)`),
}

// proseProp matches what may differ in a repeat of a shortcode.
var proseProp = regexp.MustCompile(`\b(title|label|description|summary|caption|text|heading|subtitle|alt|src)="[^"]*"`)

// asCommonMark lets goldmark see where kramdown reads Markdown in HTML, and where the pages have code
// between tags.
var asCommonMark = strings.NewReplacer(`<div markdown="1">`, "<div>\n",
	"{% highlight ruby %}", longFence, "{% endhighlight %}", longFence, `{{< code lang="go" >}}`, longFence, "{{< /code >}}", longFence)

const longFence = "~~~~~~~~~~~~~~~~"

// running lists what the file's build or a browser would run, by two plain judges: a
// pattern for the build, and goldmark for the page. Package internal/renderers asks the
// real programs.
func (s *session) running() []string {
	found := active(render(s, []byte(asCommonMark.Replace(string(s.editor.Bytes())))))
	if pattern := preprocessed[s.editor.Dialect()]; pattern != nil {
		for _, m := range pattern.FindAllStringSubmatch(string(s.editor.Bytes()), -1) {
			found = append(found, proseProp.ReplaceAllString(m[1], "$1"))
		}
	}
	return slices.DeleteFunc(found, func(s string) bool { return s == "" })
}
