package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
)

// The speller reads a block back as inline content, which cannot show that one of
// its lines would start another block. So each line is checked on its own, and the
// character that makes the marker is escaped:
//
//	# a       \# a
//	1987. a   1987\. a
//	[a]: b    [a]\: b

var (
	// blockMarker captures the character that makes a line start a block.
	blockMarker = regexp.MustCompile("^(?:(#)#{0,5}(?:[ \t]|$)|(>)|([-+*])(?:[ \t]|$)|\\d{1,9}([.)])(?:[ \t]|$)|(`)``+[^`]*$|(~)~~|" +
		"(-)(?:[ \t]*-){2,}[ \t]*$|(\\*)(?:[ \t]*\\*){2,}[ \t]*$|(_)(?:[ \t]*_){2,}[ \t]*$)")
	underline     = regexp.MustCompile(`^(?:=+|-+)[ \t]*$`)
	labelAndColon = lazyRegexp(`(?s)^\[(?:[^\]\\]|\\.){1,999}\]:`)
)

// blockStart returns the offset of the character that keeps the first line of
// text from being a line of a paragraph, or -1.
func (s *speller) blockStart(text string, first bool) int {
	line, _, _ := strings.Cut(text, "\n")
	if line == "" {
		return -1
	}
	if s.grammar.opensBlock(text, first, s.startOf == "", s.reader.budget) {
		return 0
	}
	switch c := line[0]; {
	case !util.IsPunct(c) && !util.IsNumeric(c):
		return -1
	case first && s.joinsContainer(line):
		return 0
	case c == '[' && first:
		return s.definitionColon(text, first) // whose label may wrap
	case c == '[':
		return s.definitionColon(line, first)
	case c == '<' && s.parsesAsBlock(line, first):
		return 0
	case strings.HasPrefix(line, "$$") && mathLen(text) == 0:
		return 0
	case !first && (underline.MatchString(line) || isDelimiterRow(line)):
		return 0 // it would make a heading or a table of the line above
	}
	groups := blockMarker.FindStringSubmatchIndex(line)
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			return groups[i]
		}
	}
	return -1
}

// joinsContainer reports whether line, as the first of its container, would be read
// as part of how that starts.
func (s *speller) joinsContainer(line string) bool {
	switch s.startOf {
	case doc.Blockquote:
		return calloutTag.MatchString(line)
	case doc.ListItem:
		sign := line[:1]
		repeatsBullet := strings.Contains("-*", sign) && strings.Contains(s.holder().first, sign)
		makesRule := repeatsBullet && strings.Trim(line, sign+" \t") == ""
		return makesRule || s.grammar.taskBox().MatchString(line)
	}
	return len(s.out) == 0 && line == "+++"
}

// definitionColon returns the offset of the colon if text starts with a link's or
// a footnote's definition, or -1.
func (s *speller) definitionColon(text string, first bool) int {
	label := labelAndColon().FindString(text)
	if label == "" || !s.parsesAsBlock(text, first) {
		return -1
	}
	return len(label) - 1
}

// parsesAsBlock asks the parser whether src, at the start of a paragraph or further
// down in one, is more than that paragraph.
func (s *speller) parsesAsBlock(src string, first bool) bool {
	if !first {
		src = "x\n" + src
	}
	src += "\n"
	root, _ := s.grammar.parseBlocks(src, newBlockScan(src, newBudget(src, unlimited)))
	return root.FirstChild().Kind() != ast.KindParagraph || root.ChildCount() > 1
}

// repairLines keeps each line from being read as the start of a block.
func (s *speller) repairLines() (changed bool) {
	switch s.place {
	case inLine:
		return s.escapeClosingHashes()
	case inCell:
		return false
	}
	start := 0
	for line := range strings.Lines(s.text) {
		if start > 0 || !s.led {
			changed = s.repairLine(start) || changed
		}
		start += len(line)
	}
	return changed
}

// escapeClosingHashes keeps the "#" at the end of a heading from being dropped.
func (s *speller) escapeClosingHashes() bool {
	at := len(strings.TrimRight(s.text, "#"))
	if at == len(s.text) || at > 0 && !util.IsSpace(s.text[at-1]) {
		return false
	}
	p := s.textPiece(s.pieceAt(at))
	return p != nil && s.escape(p, backslashed)
}

// repairLine is repairLines for the line that starts at an offset.
func (s *speller) repairLine(start int) bool {
	at := s.blockStart(s.text[start:], start == 0)
	if at < 0 && start == 0 && s.under {
		at = s.blockStart(s.text, false)
	}
	if at < 0 {
		return false
	}
	first := &s.pieces[s.pieceAt(start)]
	if first.start < start { // the line starts inside a leaf, which goes on one line if it is new
		return first.char != nil && !first.char.old() && s.escape(first, referenced)
	}
	if s.startedAlike(start, at) {
		return false
	}
	if sign := s.textPiece(s.pieceAt(start + at)); sign != nil {
		return s.escapeMore(sign)
	}
	// The sign is a delimiter or a leaf, so something must come before it.
	if start == 0 {
		s.shield = !onlyKept(s.want)
		return s.shield
	}
	return s.joinLine(start)
}

// startedAlike reports whether the line at an offset had the same block marker, at
// at, in the old source. Its indentation or its number has kept it in the
// paragraph, and still does.
func (s *speller) startedAlike(start, at int) bool {
	if start == 0 || s.care != exact {
		return false
	}
	lineEnd, first := &s.pieces[s.pieceAt(start-1)], &s.pieces[s.pieceAt(start)]
	if lineEnd.from < 0 || first.from <= 0 || s.was[first.from-1] != '\n' {
		return false
	}
	return s.blockStart(s.was[first.from:], false) == at
}

// joinLine puts the line at an offset onto the line before.
func (s *speller) joinLine(start int) bool {
	lineEnd := s.pieces[s.pieceAt(start-1)].char
	switch {
	case lineEnd == nil:
		return false
	case lineEnd.isBreak():
		lineEnd.escape = referenced
	default:
		lineEnd.renew()
	}
	s.changedOld = true
	return true
}
