package markdown

import (
	"regexp"
	"strings"
)

// This file has the terms in which an extension says how it is read.

// A blockRule recognizes syntax that takes whole lines.
type blockRule struct {
	// starts holds the bytes that the syntax can start with. If it is empty, the
	// rule is asked about each line that would otherwise start indented code.
	starts string

	// needs is text that the first line must have. It spares most lines the call of read.
	needs string

	// indented lets the syntax be indented by four columns or more.
	indented bool

	// read returns what opens at the start of l, or nil.
	read func(l *lineStart) *opening
}

// A lineStart is a place where a block may start.
type lineStart struct {
	// rest is the file from there on; later lines still have their prefixes. A rule that
	// reads past an empty line must pay the budget for each byte; see [blockScan.noteLook].
	rest string
	line string // the first line of rest, without the spaces at its end

	atTop       bool // no container is around it
	inParagraph bool // the line would otherwise continue a paragraph
	touching    bool // a sibling ends on the line above
	above       precursor

	// guessing says that the dialect is not known, so that only what is
	// unmistakable may be read.
	guessing bool

	// unclosed says that a block which opens here has been found to have no end.
	unclosed bool

	scan *blockScan
}

// A precursor is what comes before a place among its siblings.
type precursor uint8

const (
	nothing precursor = iota
	otherBlock
	plainParagraph
	aDefinition
	aTable
	anAttachmentAbove
)

// nextLine returns the first line after the first that is not blank, with its
// indentation but without the prefixes of quotes.
func (l *lineStart) nextLine() string {
	_, rest, _ := strings.Cut(l.rest, "\n")
	for line := range strings.Lines(rest) {
		l.scan.budget.spend(len(line), 2)
		if strings.Trim(line, "> \t\n") != "" {
			prefix := line[:len(line)-len(strings.TrimLeft(line, "> \t"))]
			return firstLine(line[strings.LastIndexByte(prefix, '>')+1:])
		}
	}
	return ""
}

// An opening is the start of a block, and says how to read the rest of it.
type opening struct {
	shape   shape
	leaf    string // the type of node, for an atom
	isTable bool   // the atom is a table, which may have a caption

	// size is the length of the opening. The block has at least the lines that it
	// reaches into. Of a definition, it is that of the marker.
	size int

	title    []int  // where the title starts and ends in the first line, or nil
	language string // of code
	field    string // the marker of a definition that has no term

	// option, if not nil, is asked about each line after the opening until it says
	// no. The lines that it accepts belong to the opening.
	option func(line string) bool

	// At most one of the next two says how far the body goes. With neither, there
	// is none.
	indented bool                      // as far as lines are indented by four columns more
	closes   func(l *bodyLine) closure // up to a closing line

	// freeIndent says that a body with a closing line may be indented as it likes.
	// Otherwise it is indented as the opening is.
	freeIndent bool

	// preprocessed says that the block is taken out before Markdown is read. In a list
	// item, its body then need not have the item's indentation.
	preprocessed bool
}

// A shape is what a block of an extension holds.
type shape uint8

const (
	asAtom        shape = iota // nothing that can be edited
	asContainer                // a title and blocks
	asTagPair                  // blocks, between tags that are the owner's
	asCodeBlock                // code
	asParagraph                // the text of one paragraph
	asDefinition               // blocks, behind a marker like a list item's
	asIndentation              // blocks that are merely indented
)

// A bodyLine is a line that may close a block.
type bodyLine struct {
	rest   string // the file from the line's first character on
	line   string // the first line of rest, without the spaces at its end
	indent int    // its columns of indentation, beyond those of the opening
	inCode bool   // a fenced code block in the body is open
}

// A closure is what a line means to a block that awaits its closing line.
type closure uint8

const (
	staysOpen closure = iota
	closes
	closesMidLine // the block ends there, but not with a line of its own
)

// lineRule returns the rule for an atom or attachment that is one line, which
// pattern matches whole.
func lineRule(starts, needs, leaf, pattern string) blockRule {
	whole := regexp.MustCompile(`^(?:` + pattern + `)$`)
	return blockRule{starts: starts, needs: needs, read: func(l *lineStart) *opening {
		if !whole.MatchString(l.line) {
			return nil
		}
		return &opening{leaf: leaf}
	}}
}

// atomOf returns the opening of an atom that is the first size bytes of l, or nil
// if there are none or they do not end a line.
func atomOf(l *lineStart, leaf string, size int) *opening {
	if size == 0 || !endsLine(l.rest[size:]) {
		return nil
	}
	return &opening{leaf: leaf, size: size}
}

// containerOf returns the opening of a container if pattern matches the line, and
// else nil. The title is the last group of pattern that took part.
func containerOf(l *lineStart, pattern *regexp.Regexp) *opening {
	groups := pattern.FindStringSubmatchIndex(l.line)
	if groups == nil {
		return nil
	}
	o := &opening{shape: asContainer}
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			o.title = groups[i : i+2]
		}
	}
	return o
}

// fenceOf returns the run of one character that line starts with.
func fenceOf(line string) string { return line[:run(line, line[0])] }

// closedByFence returns the test for a line that closes fence, as for fenced code.
func closedByFence(fence string) func(*bodyLine) closure {
	return func(l *bodyLine) closure {
		if l.indent < 4 && isFenceFor(l.line, fence) {
			return closes
		}
		return staysOpen
	}
}

// isFenceFor reports whether line is nothing but a fence at least as long as fence.
func isFenceFor(line, fence string) bool {
	return len(line) >= len(fence) && run(line, fence[0]) == len(line)
}

// An inlineRule recognizes syntax within a line.
type inlineRule struct {
	starts string // the bytes that the syntax can start with, which are punctuation

	// read returns what starts at p. Its size is 0 if nothing does.
	read func(p inlinePlace) inlineMatch
}

// An inlinePlace is a place in the inline content of a block.
type inlinePlace struct {
	before, rest string
	reader       *inlineReader
}

// afterWord reports whether a letter or digit of ASCII precedes p.
func (p inlinePlace) afterWord() bool {
	return p.before != "" && isAlphanumeric(p.before[len(p.before)-1])
}

// An inlineMatch is inline syntax.
type inlineMatch struct {
	kind inlineKind
	size int
	leaf string // the type of node, for an atom

	textFrom, textTo int // where the text of a label or role is

	// A delimiter that can close pairs with the last one of its extension that can
	// open. One that finds no partner is text.
	opens, closes bool
}

// An inlineKind is what inline syntax becomes.
type inlineKind uint8

const (
	inlineAtom       inlineKind = iota
	inlineLabel                 // a span mark around text that has no escapes
	inlineRole                  // code, with delimiters of its own
	inlineDelimiter             // one end of a span mark around any inline content
	inlineAttributes            // a part of the link, image, code or emphasis before it, or else text
)

// atomRule returns the rule for an inline atom that pattern matches, and that is
// not in the middle of a word.
func atomRule(starts, leaf, pattern string) inlineRule {
	prefix := regexp.MustCompile(`^(?:` + pattern + `)`)
	return inlineRule{starts: starts, read: func(p inlinePlace) inlineMatch {
		if p.afterWord() || strings.HasSuffix(p.before, ":") && p.rest[0] == ':' { // as in std::map::
			return inlineMatch{}
		}
		return inlineMatch{leaf: leaf, size: len(p.match(prefix))}
	}}
}

// maxInlineSyntax bounds how far a pattern looks, so that reading stays linear.
const maxInlineSyntax = 512

// match returns the text at p that pattern, which is anchored, matches.
func (p inlinePlace) match(pattern *regexp.Regexp) string {
	p.reader.budget.spend(1, stepsPerNode)
	return pattern.FindString(p.rest[:min(len(p.rest), maxInlineSyntax)])
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }
