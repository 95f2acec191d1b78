package markdown

// This file is the part of the scan that judges formulas. To a site that reads no math they
// are prose, and MDX runs their braces as JavaScript.

import (
	"regexp"
	"strings"

	"github.com/stet-engine/stet/doc/format"
)

// formula lets the braces and "<" of the math from start to end pass, if they can do no harm.
func (sc *scanner) formula(start, end int) {
	tex := sc.text[start:end]
	if sc.mdx && strings.ContainsAny(tex, "{<") { // any such formula shows that the site reads math
		sc.add(start, format.Active, `math with "{" or "<", which MDX takes for code unless the site reads math`, "$…$")
	}
	if sc.dialect.has(vueTemplates) && blankLine.MatchString(tex) {
		sc.add(start, format.Hazard, "VitePress reads as paragraphs unless it has math: take out the blank line", firstLine(tex))
	}
	if !sc.mdx && !isOnlyTeX(tex) {
		return
	}
	for i := start; i < end; i++ {
		if sc.text[i] == '{' || sc.text[i] == '<' && sc.dialect.has(jsx) {
			sc.hide(i, i+1, notProse)
		}
	}
}

// texCommand matches one that is a syntax error to JavaScript, which knows only "\u0061".
var texCommand = regexp.MustCompile(`\\(?:[a-tv-zA-Z][a-zA-Z]*|u[g-z][a-z]*|[{},;!| \\])`)

// The patterns see \x02 in place of each command.
var (
	// looseGroup matches braces that are no argument, and hold no command.
	looseGroup = regexp.MustCompile(`(?:^|[^\x02^_}\]])\{[^\x02{}]{2,}\}`)
	// afterOperand matches the signs that cannot start a string, a comment, a pattern or a tag.
	afterOperand = regexp.MustCompile(`(?:\b[A-Za-z]|\d)(?:'+|<|/[\w(\x02])`)
	longName     = regexp.MustCompile(`[\pL$]{3}`)
)

// isOnlyTeX reports whether the braces in a formula could do nothing as JavaScript. That reaches
// an object only by a name or an index, and must then call it, look into it or change it.
//
//	\frac{f(x)}{2}  \text{mean}  x^{1/2}     only TeX
//	\frac{fetch(a)}{2}  {7*7}                not so
func isOnlyTeX(tex string) bool {
	tex = texCommand.ReplaceAllString(tex, "\x02")
	if looseGroup.MatchString(tex) {
		return false
	}
	tex = afterOperand.ReplaceAllString(tex, "0")
	depth, start := 0, 0
	for i := range len(tex) {
		switch {
		case tex[i] == '{':
			if depth == 0 {
				start = i
			}
			depth++
		case tex[i] == '}' && depth > 0:
			depth--
			if depth == 0 && mayAct(tex[start:i]) {
				return false
			}
		}
	}
	return depth == 0
}

// mayAct reports whether a group could be JavaScript that has an effect.
func mayAct(group string) bool {
	const literalStarts = "`\"'/<\\"
	beforeCommand, _, hasCommand := strings.Cut(group, "\x02")
	switch {
	case strings.ContainsAny(beforeCommand, literalStarts):
		return true // in which a brace or a command means nothing
	case hasCommand:
		return false
	}
	return strings.Contains(group, "[") || longName.MatchString(group) && strings.ContainsAny(group, "(.=")
}
