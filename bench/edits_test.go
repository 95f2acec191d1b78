package bench

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/sanitize"
)

// mark is the text that the edits write.
const mark = "Qzx7Q"

// An editKind makes one kind of edit, and judges it from the bytes alone: was is
// what the file lost, and now what it gained, between their common start and end.
type editKind struct {
	name   string
	weight int
	plan   func(p *picker) editor.Op
	exact  func(p *picker, was, now string) bool
}

func editKinds() []editKind {
	inserted := func(_ *picker, was, now string) bool { return was == "" && len(now) < 600 }
	formatted := func(p *picker, was, now string) bool {
		return subsequence(was, now) && len(now)-len(was) < 60 || p.marked && len(was) < 600 && len(now) < 1200
	}
	removed := func(p *picker, was, now string) bool {
		return now == "" || p.hidden && subsequence(squash(now), was)
	}
	insert := func(scope editor.Scope, role doc.Role, html string) func(*picker) editor.Op {
		return func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Insert, Target: p.word(role, scope), Position: editor.After, Content: sanitize.HTML(html)}
		}
	}
	remove := func(scope editor.Scope, role doc.Role) func(*picker) editor.Op {
		return func(p *picker) editor.Op { return editor.Op{Kind: editor.Delete, Target: p.word(role, scope)} }
	}
	word := func(role doc.Role) func(*picker) editor.Op {
		return func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Replace, Target: p.word(role, ""), Content: sanitize.Text(mark)}
		}
	}
	wordOnly := func(p *picker, was, now string) bool {
		// A link by reference has to keep its label: [old] becomes [new][old].
		return strings.Contains(p.text, html.UnescapeString(was)) && strings.Contains(mark, now) ||
			strings.Contains(now, "][") && subsequence(strings.Trim(strings.Replace(was, p.text, "", 1), "]["), now)
	}
	return []editKind{
		{"word", 4, word(""), wordOnly},
		{"word in a quote", 1, word(doc.Blockquote), wordOnly},
		{"word in a list", 1, word(doc.ListItem), wordOnly},
		{"across marks", 2, func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Replace, Target: p.across(), Content: sanitize.Text(mark)}
		}, func(_ *picker, was, now string) bool {
			return subsequence(strings.Replace(html.UnescapeString(now), mark, "", 1), html.UnescapeString(was)) && strings.Count(was, "\n") < 20 || strings.Contains(now, "][")
		}},
		{"bold", 1, func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Command, Target: p.word("", ""), Command: "bold"}
		}, func(p *picker, was, now string) bool {
			// Next to bold text, the word joins it: **a**b becomes **ab**.
			return formatted(p, was, now) || strings.Trim(was, "*_") == p.text && strings.Trim(now, "*_") == p.text
		}},
		{"link", 1, func(p *picker) editor.Op {
			return editor.Op{Kind: editor.Command, Target: p.word("", ""), Command: "link", Value: new("/" + mark)}
		}, formatted},
		{"add a paragraph", 1, insert(editor.ScopeBlock, doc.Paragraph, "<p>"+mark+"</p>"), inserted},
		{"add one in a quote", 1, insert(editor.ScopeBlock, doc.Blockquote, "<p>"+mark+"</p>"), inserted},
		{"delete a block", 1, remove(editor.ScopeBlock, ""), removed},
		{"add an item", 1, insert(editor.ScopeItem, doc.ListItem, "<li>"+mark+"</li>"), inserted},
		{"delete an item", 1, remove(editor.ScopeItem, doc.ListItem), removed},
		{"add a row", 1, insert(editor.ScopeRow, doc.TableCell, "<tr><td>"+mark+"</td></tr>"), func(p *picker, _, _ string) bool {
			was, now := p.changeWithout(rowspan)
			return inserted(p, was, now)
		}},
		{"delete a row", 1, remove(editor.ScopeRow, doc.TableCell), func(p *picker, _, _ string) bool {
			was, now := p.changeWithout(rowspan)
			return removed(p, was, now) || p.spans && sameTags(p.without(rowspan))
		}},
		{"move a block", 1, func(p *picker) editor.Op {
			from, to := p.siblings()
			return editor.Op{Kind: editor.Move, Target: from, To: to, Position: editor.After}
		}, func(p *picker, was, now string) bool {
			x, y := p.changeWithout(quotedBlank)
			a, b := []byte(squash(x)), []byte(squash(y))
			slices.Sort(a)
			slices.Sort(b)
			return bytes.Equal(a, b) && max(len(was)-len(now), len(now)-len(was)) < 200
		}},
	}
}

var (
	// A row that comes or goes changes the height of the cells that span it.
	rowspan = regexp.MustCompile(`(?i)\s+rowspan=["']?\d+["']?`)
	// In Markdown, the blank line between two blocks of a quote has its markers.
	quotedBlank = regexp.MustCompile(`(?m)^[ \t>]*\r?\n`)
)

// without returns the file before and after the edit, less the matches of own.
func (p *picker) without(own *regexp.Regexp) (before, after []byte) {
	return own.ReplaceAll(p.before, nil), own.ReplaceAll(p.e.Bytes(), nil)
}

func (p *picker) changeWithout(own *regexp.Regexp) (was, now string) { return middle(p.without(own)) }

// sameTags reports whether each tag of after, with the text that follows it, is
// one of before. They need not be in order, since a cell that spans rows moves
// down when its own row goes.
func sameTags(before, after []byte) bool {
	left := map[string]int{}
	for tag := range bytes.SplitSeq(before, []byte("<")) {
		left[strings.TrimSpace(string(tag))]++
	}
	for tag := range bytes.SplitSeq(after, []byte("<")) {
		key := strings.TrimSpace(string(tag))
		if left[key]--; left[key] < 0 {
			return false
		}
	}
	return true
}

func squash(s string) string { return strings.Join(strings.Fields(s), "") }

func subsequence(short, long string) bool {
	for i := range len(short) {
		at := strings.IndexByte(long, short[i])
		if at < 0 {
			return false
		}
		long = long[at+1:]
	}
	return true
}

// middle returns a and b without the start and end that they share.
func middle(a, b []byte) (string, string) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return string(a), string(b)
}
