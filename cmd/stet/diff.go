package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/stet-engine/stet/internal/diff"
)

// unified returns the unified diff between two versions of a file, with some
// lines of context.
func unified(name string, before, after []byte, context int) (string, error) {
	if oneLine(name) != name || strings.ContainsAny(name, "\t\"") {
		name = strconv.Quote(name)
	} else if strings.Contains(name, " ") {
		name += "\t" // tells patch where the name ends
	}
	return udiff.ToUnified(name, name, string(before), lineEdits(string(before), string(after)), context)
}

// lineEdits stands in for [udiff.Lines], which gives up after a hundred or so
// changes and shows the rest of the file as rewritten.
func lineEdits(before, after string) []udiff.Edit {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	offsets := make([]int, len(a)+1)
	for i, line := range a {
		offsets[i+1] = offsets[i] + len(line)
	}
	var edits []udiff.Edit
	for _, h := range diff.Keys(a, b) {
		edits = append(edits, udiff.Edit{Start: offsets[h.A0], End: offsets[h.A1], New: strings.Join(b[h.B0:h.B1], "")})
	}
	return edits
}

// printDiff writes the change to a file: for patch to read, or on a terminal for
// a person.
func (c *console) printDiff(name string, before, after []byte) error {
	if c.out.defuse {
		before, after = withoutBOM(before), withoutBOM(after)
	}
	text, err := unified(name, before, after, udiff.DefaultContextLines)
	header := 2
	for line := range strings.Lines(text) {
		if header--; header >= 0 {
			c.paint(bold, line)
		} else {
			c.paint(diffStyle(line), line)
		}
	}
	return err
}

// diffStyle returns the style of a line in a hunk.
func diffStyle(line string) style {
	return map[byte]style{'-': red, '+': green, '@': cyan, '\\': faint}[line[0]]
}
