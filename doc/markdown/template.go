package markdown

import (
	"errors"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// Site generators run template tags before they read Markdown, so also in code,
// where nothing can be escaped. An edit to code that would add or alter one is
// refused.
var (
	errActiveCode = errors.New(`code cannot escape "{{" or "{%", which this file's site generator would run as a template tag`)
	errActiveMDX  = errors.New(`MDX does not read indented text as code, so it would run "{" or "<" there`)
)

var (
	rawTag    = regexp.MustCompile(`\{%-?\s*(end)?raw\s*-?%\}`)
	liquidTag = regexp.MustCompile(`(?s)\{%.*?%\}|\{\{.*?\}\}`)
	shortcode = regexp.MustCompile(`(?s)\{\{[<%][^/].*?[>%]\}\}`) // "{{</*" starts one that is only shown
)

// liquidEdges returns the offsets at which Liquid starts and stops running tags
// in t, in turn. It returns nil if t shows no sign of Liquid.
func (t *tree) liquidEdges() []int {
	if !t.templated || strings.Count(t.text, "{%") == strings.Count(t.text, "{{%") ||
		len(t.root.kids) > 0 && strings.Contains(t.root.kids[0].node.Source(), "render_with_liquid: false") {
		return nil
	}
	edges := []int{0}
	for _, m := range rawTag.FindAllStringSubmatchIndex(t.text, -1) {
		if ends := m[2] >= 0; ends == (len(edges)%2 == 0) {
			edges = append(edges, m[0])
		}
	}
	return edges
}

// runsLiquid reports whether Liquid runs the tags at an offset in the file.
func (w *writer) runsLiquid(offset int) bool {
	return sort.SearchInts(w.habits.liquid, offset+1)%2 == 1
}

// altersInlineTag is altersTag for the code spans of a block at an offset.
func (s *speller) altersInlineTag(content doc.Fragment, offset int) bool {
	liquid, ends := s.runsLiquid(offset), 0
	for _, n := range content.All() {
		if m := rawTag.FindStringSubmatch(n.Source()); m != nil && s.habits.liquid != nil {
			liquid = m[1] != ""
		}
		if _, code := markFor(n.Marks(), doc.Code); code && s.altersTag(s.was, n.Text(), liquid) {
			return true
		}
		ends += strings.Count(n.Text()+n.Source(), "endraw")
	}
	return s.habits.liquid != nil && ends > strings.Count(s.was, "endraw") && strings.Contains(s.was, "{%")
}

// altersTag reports whether code has a live tag that old does not. Where Liquid
// runs no tags, the one that makes it run them again is still live.
func (w *writer) altersTag(old, code string, liquid bool) bool {
	if !w.templated || w.mdx || !strings.Contains(code, "{") {
		return false
	}
	tags := shortcode
	if liquid {
		tags = liquidTag
	} else if w.habits.liquid != nil && strings.Count(code, "endraw") > strings.Count(old, "endraw") {
		return true
	}
	had := map[string]bool{}
	for _, tag := range tags.FindAllString(old, -1) {
		had[withoutSpace(tag)] = true
	}
	return slices.ContainsFunc(tags.FindAllString(code, -1), func(tag string) bool { return !had[withoutSpace(tag)] })
}

// checkCode judges the lines of a code block that were old, at an offset in the file.
func (w *writer) checkCode(old, lines []string, offset int, indented bool) error {
	was, now := strings.Join(old, "\n"), strings.Join(lines, "\n")
	more := func(s string) bool { return strings.Count(now, s) > strings.Count(was, s) }
	switch {
	case w.mdx && indented && (more("{") || more("<")):
		return errActiveMDX
	case w.templated && !w.mdx && (more("{{") || more("{%")), w.altersTag(was, now, w.runsLiquid(offset)):
		return errActiveCode
	}
	return nil
}
