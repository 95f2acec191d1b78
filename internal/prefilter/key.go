package prefilter

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/stet-engine/stet/doc"
)

// maxLetter is the last character that can count as a letter. JSON spells a later one as two escapes.
const maxLetter = 0xFFFF

// letters returns the letters and digits of text, in a spelling that it shares with all
// that a search takes for similar, or for the same but for case.
func letters(text string) (list []rune) {
	for _, r := range norm.NFD.String(text) {
		r = unicode.ToLower(unicode.ToUpper(r))
		if r <= maxLetter && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			list = append(list, r)
		}
	}
	return list
}

// keys returns runs of letters, of which every match of q has at least one. One may be empty.
func keys(q doc.Query) [][]rune {
	if q.Pattern == nil {
		return [][]rune{keyOf(q.Text)}
	}
	pattern, err := syntax.Parse(q.Pattern.String(), syntax.Perl)
	if err != nil { // it is in POSIX's syntax
		return [][]rune{nil}
	}
	return required(pattern)
}

// keyOf returns the longest run of letters in text. A placeholder ends a run, since it stands for any markup.
func keyOf(text string) (best []rune) {
	for part := range strings.SplitSeq(text, doc.Placeholder) {
		if run := letters(part); len(run) > len(best) {
			best = run
		}
	}
	return best
}

// maxKeys bounds the passes over a file.
const maxKeys = 8

// required is [keys] for a pattern. For `(red|green) apples?` it returns "apple".
func required(pattern *syntax.Regexp) [][]rune {
	best := [][]rune{nil}
	switch pattern.Op {
	case syntax.OpLiteral:
		return [][]rune{keyOf(string(pattern.Rune))}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range pattern.Sub {
			if own := required(sub); shortest(own) > shortest(best) {
				best = own
			}
		}
	case syntax.OpAlternate:
		var all [][]rune
		for _, sub := range pattern.Sub {
			all = append(all, required(sub)...)
		}
		if len(all) <= maxKeys {
			return all
		}
	}
	return best
}

func shortest(keys [][]rune) int {
	return len(slices.MinFunc(keys, func(a, b []rune) int { return len(a) - len(b) }))
}
