package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
)

var (
	// blockMarker captures the character that makes a line start a block.
	blockMarker = regexp.MustCompile("^(?:(#)#{0,5}(?:[ \t]|$)|(>)|([-+*])(?:[ \t]|$)|\\d{1,9}([.)])(?:[ \t]|$)|(`)``+[^`]*$|(~)~~|" +
		"(-)(?:[ \t]*-){2,}[ \t]*$|(\\*)(?:[ \t]*\\*){2,}[ \t]*$|(_)(?:[ \t]*_){2,}[ \t]*$)")
	underline     = regexp.MustCompile(`^(?:=+|-+)[ \t]*$`)
	definitionish = regexp.MustCompile(`(?s)^\[(?:[^\]\\]|\\.){1,999}\]:`)
)

// blockStart returns the offset of the character that keeps the first line of
// text from being a line of a paragraph, or -1.
func (s *speller) blockStart(text string, first bool) int {
	line, _, _ := strings.Cut(text, "\n")
	if line == "" {
		return -1
	}
	interrupts := func(src string) bool {
		if !first {
			src = "x\n" + src
		}
		root := blockParser().ParseStringSource(src+"\n", parser.WithContext(newBudget(src, unlimited).context()))
		return root.FirstChild().Kind() != ast.KindParagraph || root.ChildCount() > 1
	}
	switch c := line[0]; {
	case c == 'i' || c == 'e':
		if first && s.startOf == "" && (esmStart.MatchString(text) ||
			s.reader.mdx && (strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "export "))) {
			return 0
		}
	case !util.IsPunct(c) && !util.IsNumeric(c):
	case c == '[':
		if first && (s.startOf == doc.ListItem && taskBox.MatchString(line) || s.startOf == doc.Blockquote && calloutTag.MatchString(line)) {
			return 0
		}
		if !first {
			text = line
		}
		if label := definitionish.FindString(text); label != "" && interrupts(text) {
			return len(label) - 1
		}
	case c == '<':
		if interrupts(line) {
			return 0
		}
	case first && len(s.out) == 0 && line == "+++", sourceBlockLen(text, s.reader.budget) > 0, strings.HasPrefix(line, "$$") && mathLen(text) == 0,
		!first && (underline.MatchString(line) || isDelimiterRow(line)):
		return 0
	case first && s.startOf == doc.ListItem && (c == '-' || c == '*') && strings.Trim(line, line[:1]+" \t") == "" && strings.Contains(s.holder().first, line[:1]):
		return 0 // with its bullet, it would be a rule
	default:
		groups := blockMarker.FindStringSubmatchIndex(line)
		for i := 2; i < len(groups); i += 2 {
			if groups[i] >= 0 {
				return groups[i]
			}
		}
	}
	return -1
}

// mendLines keeps each line from being read as the start of a block.
func (s *speller) mendLines() (changed bool) {
	if s.place == inLine {
		text := s.text[:suffixStart(s.text)]
		at := len(strings.TrimRight(text, "#"))
		if at == len(s.text) || len(text) < len(s.text) || at > 0 && !util.IsSpace(text[at-1]) || !s.pieces[s.pieceAt(at)].isText() {
			return false
		}
		return s.raise(&s.pieces[s.pieceAt(at)], backslashed)
	}
	start := 0
	for line := range strings.Lines(s.text) {
		if s.place == inProse && (start > 0 || !s.led) {
			changed = s.mendLine(start) || changed
		}
		start += len(line)
	}
	return changed
}

func (s *speller) mendLine(start int) bool {
	at := s.blockStart(s.text[start:], start == 0)
	if at < 0 && start == 0 && s.under {
		at = s.blockStart(s.text, false)
	}
	if at < 0 {
		return false
	}
	i := s.pieceAt(start)
	switch p := &s.pieces[i]; {
	case p.start < start: // inside a leaf, which goes on one line if it is new
		if p.char == nil || p.char.old() || p.char.escape != unescaped {
			return false
		}
		p.char.escape = referenced
		return true
	case start > 0 && p.from > 0 && s.was[p.from-1] == '\n' && s.blockStart(s.was[p.from:], false) == at &&
		s.pieces[s.pieceAt(start-1)].from >= 0 && s.care == exact:
		return false // its indentation or its number keeps it in the paragraph, as before
	}
	if p := &s.pieces[s.pieceAt(start+at)]; p.isText() {
		return s.escapeMore(p)
	}
	if start == 0 {
		s.shield = !onlyKept(s.want)
		return s.shield
	}
	switch c := s.pieces[s.pieceAt(start-1)].char; {
	case c == nil:
		return false
	case c.isBreak():
		c.escape = referenced
	default:
		c.renew()
	}
	s.widened = true
	return true
}
