package main

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// unified returns the unified diff between two versions of a file, with some
// lines of context.
func unified(name string, before, after []byte, context int) (string, error) {
	if oneLine(name) != name || strings.ContainsAny(name, "\t\"") {
		name = strconv.Quote(name)
	} else if strings.Contains(name, " ") {
		name += "\t" // tells patch where the name ends
	}
	return udiff.ToUnified(name, name, string(before), udiff.Lines(string(before), string(after)), context)
}

// printDiff writes the change to a file: for patch to read, or on a terminal for
// a person.
func (c *console) printDiff(name string, before, after []byte) error {
	if c.out.defuse {
		before, after = withoutBOM(before), withoutBOM(after)
	}
	diff, err := unified(name, before, after, udiff.DefaultContextLines)
	header := 2
	for line := range strings.Lines(diff) {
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
