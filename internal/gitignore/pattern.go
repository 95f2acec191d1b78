package gitignore

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A pattern is a line of a .gitignore file. See gitignore(5).
type pattern struct {
	glob     string // in doublestar's syntax
	base     string // the prefix of the folder that its file is in
	anchored bool   // it is matched with the path below base, not the last name
	dirOnly  bool
	negated  bool
}

// toDoublestar respells what doublestar reads otherwise than git. The first pair
// keeps an escaped backslash from escaping what follows it.
var toDoublestar = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, `{`, `\{`, `}`, `\}`,
	"[:alpha:]", "a-zA-Z", "[:digit:]", "0-9", "[:alnum:]", "a-zA-Z0-9", "[:xdigit:]", "0-9a-fA-F",
	"[:lower:]", "a-z", "[:upper:]", "A-Z", "[:space:]", " \t", "[:blank:]", " \t")

func readPatterns(file, base string) []pattern {
	var patterns []pattern
	for line := range strings.Lines(readText(file)) {
		line = trimSpaces(strings.TrimRight(line, "\r\n"))
		if line == "" || line[0] == '#' {
			continue
		}
		p := pattern{base: base}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.dirOnly = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") { // what is in a folder, and not the folder
			line += "/*"
		}
		p.glob = toDoublestar.Replace(strings.TrimPrefix(line, "/"))
		if doublestar.ValidatePattern(p.glob) {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// trimSpaces removes the spaces that end line, but for one after a backslash.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if trimmed != line && strings.HasSuffix(trimmed, `\`) {
		return trimmed + " "
	}
	return trimmed
}

// matches reports whether p matches name, a path from the repository's top that starts with p.base.
func (p pattern) matches(name string, isDir, foldCase bool) bool {
	if p.dirOnly && !isDir {
		return false
	}
	name = name[len(p.base):]
	if !p.anchored {
		name = path.Base(name)
	}
	if foldCase {
		return doublestar.MatchUnvalidated(strings.ToLower(p.glob), strings.ToLower(name))
	}
	return doublestar.MatchUnvalidated(p.glob, name)
}
