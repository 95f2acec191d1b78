package markdown

import (
	"regexp"
	"strings"
)

// A tagSyntax is a family of tags that come alone or in pairs, as components,
// shortcodes and Liquid statements do.
//
// A line of nothing but tags is a block. If it leaves a tag open, and another such
// line closes that, the two enclose a container:
//
//	{{< tabs >}}                    opens a container
//	{{< tab "A" >}}                 opens one in it
//	{{< /tab >}} {{< tab "B" >}}    leaves as many open as before: an atom
//	{{< /tab >}}                    closes the inner one
//	{{< /tabs >}}                   closes the outer one
//
// Any other line of tags is an atom, and what stands between such lines is read as
// if they were not there.
type tagSyntax struct {
	first byte // that every tag starts with

	// size returns the length of the tag that s starts with, or 0.
	size func(s string, b *budget) int

	// start and end match the beginning of a start tag and of an end tag, and capture
	// its name.
	start, end *regexp.Regexp
	endStart   string // what every end tag starts with

	alone *regexp.Regexp // matches a tag that needs no end tag; may be nil

	// runsInCode says that a tag counts inside fenced code too.
	runsInCode bool
}

// A tag is one tag of a [tagSyntax].
type tag struct {
	source string
	name   string
	depth  int // 1 for a start tag, -1 for an end tag, and 0 for one that stands alone
}

// read returns the tag that s starts with. Its source is empty if there is none.
func (t *tagSyntax) read(s string, b *budget) tag {
	if s == "" || s[0] != t.first {
		return tag{}
	}
	source := s[:t.size(s, b)]
	b.spend(len(source), 8)
	if end := t.end.FindStringSubmatch(source); end != nil {
		return tag{source, end[1], -1}
	}
	start := t.start.FindStringSubmatch(source)
	if start == nil {
		return tag{source: source}
	}
	if t.alone != nil && t.alone.MatchString(source) {
		return tag{source, start[1], 0}
	}
	return tag{source, start[1], 1}
}

// line returns the tags that s starts with and their length, if they end a line.
func (t *tagSyntax) line(s string, b *budget) (tags []tag, size int) {
	for !endsLine(s[size:]) {
		gap := len(indentOf(s[size:]))
		b.spend(gap, 1)
		size += gap
		next := t.read(s[size:], b)
		if next.source == "" {
			return nil, 0
		}
		tags = append(tags, next)
		size += len(next.source)
	}
	return tags, size
}

// hasEnd reports whether the file has an end tag with a name.
func (t *tagSyntax) hasEnd(name string, scan *blockScan) bool { return scan.endTags.of(t)[name] }

// open returns the opening of the tags at l, or nil if the line has more than tags.
// If it is that of a container, outer is the container's start tag.
func (t *tagSyntax) open(l *lineStart) (o *opening, outer tag) {
	tags, size := t.line(l.rest, l.scan.budget)
	if size == 0 {
		return nil, tag{}
	}
	var open []tag
	for _, next := range tags {
		switch {
		case next.depth > 0 && t.hasEnd(next.name, l.scan):
			open = append(open, next)
		case next.depth < 0 && len(open) > 0 && open[len(open)-1].name == next.name:
			open = open[:len(open)-1]
		case next.depth < 0:
			return &opening{leaf: sourceBlock, size: size}, tag{}
		}
	}
	if len(open) == 0 || l.unclosed {
		return &opening{leaf: sourceBlock, size: size}, tag{}
	}
	closes := t.closer(open[0].name, l.scan.budget)
	return &opening{shape: asTagPair, size: size, freeIndent: true, closes: closes}, open[0]
}

// closer returns the test for the line that closes a tag with a name.
func (t *tagSyntax) closer(name string, b *budget) func(*bodyLine) closure {
	depth := 1
	return func(l *bodyLine) closure {
		if !strings.Contains(l.line, name) || l.inCode && !t.runsInCode {
			return staysOpen
		}
		for at := 0; at < len(l.line); at++ {
			if l.line[at] == '`' && !t.runsInCode {
				at += max(0, codeSpanLen(l.line[at:])-1)
				continue
			}
			next := t.read(l.rest[at:], b)
			if next.name == name {
				depth += next.depth
			}
			at += max(0, len(next.source)-1)
		}
		if depth > 0 {
			return staysOpen
		}
		if _, size := t.line(l.line, b); size == 0 || l.inCode {
			return closesMidLine
		}
		return closes
	}
}

// codeSpanLen returns the length of the code span that s starts with, or 0.
func codeSpanLen(s string) int {
	fence := run(s, '`')
	for at := fence; fence > 0 && at < len(s); {
		n := run(s[at:], '`')
		if n == fence {
			return at + n
		}
		at += max(n, 1)
	}
	return 0
}
