package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/util"
)

// dollarMath is TeX between dollars.
var dollarMath = &extension{
	name:   "math",
	blocks: []blockRule{{starts: "$", read: readDisplayMath}},
	inlines: []inlineRule{{starts: "$", read: func(p inlinePlace) inlineMatch {
		if p.afterWord() || strings.HasSuffix(p.before, "$") {
			return inlineMatch{}
		}
		return inlineMatch{leaf: sourceInline, size: mathLen(p.rest)}
	}}},
}

// equationLabel matches what MyST and Quarto let follow display math.
var equationLabel = regexp.MustCompile(`^[ \t]*(?:\([\w:-]+\)|\{#[\w:-]+\})$`)

func readDisplayMath(l *lineStart) *opening {
	rest, ok := strings.CutPrefix(l.rest, "$$")
	if !ok {
		return nil
	}
	body, after, closed := strings.Cut(rest, "$$")
	l.scan.budget.spend(len(body), 1)
	if !closed || strings.Contains(body, "```") {
		return nil
	}
	if !endsLine(body) && strings.Contains(body, "\n\n") {
		return nil // the dollars start a paragraph, and others stand in a later one
	}
	label := equationLabel.FindString(firstLine(after))
	return atomOf(l, sourceBlock, len(body)+len("$$$$")+len(label))
}

// mathLen returns the length of the inline math that s starts with, or 0.
func mathLen(s string) int {
	if body, ok := strings.CutPrefix(s, "$$"); ok {
		end := strings.Index(body, "$$")
		if end <= 0 || body[0] == '$' || strings.Contains(body[:end], "`") {
			return 0
		}
		return end + len("$$$$")
	}
	if body, ok := strings.CutPrefix(s, "$`"); ok {
		end := strings.IndexByte(body, '`')
		if end > 0 && strings.HasPrefix(body[end:], "`$") {
			return end + len("$``$")
		}
	}
	if len(s) < 2 || util.IsSpace(s[1]) {
		return 0
	}
	for i := 1; i < len(s) && s[i] != '`'; i++ {
		switch {
		case s[i] == '\\':
			i++
		case s[i] == '$' && closesMath(s, i):
			return i + 1
		case s[i] == '$':
			return 0
		}
	}
	return 0
}

// closesMath reports whether the dollar at s[i] ends math that starts s. As in
// Pandoc, it must hug the math and no digit may follow it, so that prices stay text.
func closesMath(s string, i int) bool {
	last, next := s[i-1], byte(' ')
	if i+1 < len(s) {
		next = s[i+1]
	}
	if util.IsSpace(last) || util.IsNumeric(next) {
		return false
	}
	isPrice := util.IsNumeric(s[1]) && strings.IndexByte("(*_[\"", last) >= 0
	startsName := isAlphanumeric(next) || next == '{'
	endsName := isAlphanumeric(last) || last == '}'
	isVariable := startsName && !endsName // as in $HOME/$USER
	return !isPrice && !isVariable
}

// bracketMath is TeX as LaTeX sets it off: \(inline\), \[ on a line of its own, and
// \begin{environment}.
var bracketMath = &extension{
	name:    "LaTeX",
	blocks:  []blockRule{{starts: `\`, read: readEnvironment}},
	inlines: []inlineRule{atomRule(`\`, sourceInline, `\\\([^\n]*?[\\^_=][^\n]*?\\\)`)},
}

var environmentStart = regexp.MustCompile(`^\\begin(\{[A-Za-z]+\*?\})`)

func readEnvironment(l *lineStart) *opening {
	end := `\]`
	if groups := environmentStart.FindStringSubmatch(l.line); groups != nil {
		end = `\end` + groups[1]
	} else if l.line != `\[` {
		return nil
	}
	body, _, closed := strings.Cut(l.rest, end)
	l.scan.budget.spend(len(body), 1)
	if !closed || strings.Contains(body, "```") {
		return nil
	}
	return atomOf(l, sourceBlock, len(body)+len(end))
}
