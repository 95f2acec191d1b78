package markdown

// This file decides which code the scan may pass over. Renderers do not agree on what is code:
//
//	` <img onerror=f()> `      to kramdown, a backtick between spaces is text
//	$`$<img onerror=f()>`      to Pandoc, the first backtick is in a formula
//	```js title="a"            to kramdown, a fence has one word at most
//
// Code that some renderer of the file's dialect may read as prose is in doubt. It is searched
// for what would then run. So a doubt costs nothing unless the code has such a thing.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc/format"
)

// A doubt is a reason for which code may not be read as code.
type doubt struct {
	dialects []string // those in which it holds, or nil for all
	where    string   // for a message, with what would work
}

// beforeCommonMark are the dialects whose renderers have their own rules for blocks.
var beforeCommonMark = []string{"mkdocs", "jekyll", "pandoc"}

var (
	afterOpenSign = &doubt{nil, "after a backtick, dollar or bracket that is not closed (escape that), or right after an address"}
	overLines     = &doubt{nil, "with a line that could start a block (keep it on one line)"}
	padded        = &doubt{[]string{"jekyll"}, "that starts with a space (take that out)"}
	inElement     = &doubt{[]string{"jekyll", "mkdocs"}, "inside an HTML element (put it outside)"}
	notFenced     = &doubt{append([]string{"mdx", "vitepress"}, beforeCommonMark...), "that is indented (put it in fences)"}
	holdsFence    = &doubt{nil, "that has its own fence in it (use a longer one)"}
	withOptions   = &doubt{beforeCommonMark, "with options after its fence (give only a language)"}
	unevenFences  = &doubt{beforeCommonMark, "with irregular fences (make both alike and not indented, after a blank line)"}
	nestedFences  = &doubt{[]string{"mkdocs"}, "in a list or box (put it outside)"}
	afterFence    = &doubt{beforeCommonMark, "after a fence that may not pair up (give the code a language)"}
)

// mayBe reports whether the file is in one of these dialects, or in none known.
func (sc *scanner) mayBe(dialects ...string) bool {
	return sc.dialect == unknownDialect || slices.Contains(dialects, sc.dialect.name)
}

func (sc *scanner) holds(d *doubt) bool { return d.dialects == nil || sc.mayBe(d.dialects...) }

// shares reports whether d holds for the file, were it in this dialect.
func (sc *scanner) shares(d *doubt, dialect string) bool {
	return sc.mayBe(dialect) && (d.dialects == nil || slices.Contains(d.dialects, dialect))
}

var (
	// activeTag matches an HTML tag that runs or loads code, or hides a part of the page.
	activeTag = regexp.MustCompile(`(?i)^<(?:script|style|i?frame|object|embed|base|meta|link|form|textarea|plaintext|xmp)[\s/>]` +
		`|[\s/"'](?:on\w+|style|v-[\w:.-]+|[@:][\w.-]+)\s*=|\son\w+\s*$`)
	expressionStart    = regexp.MustCompile(`\{.*`)
	interpolationStart = regexp.MustCompile(`\{\{.*`)
)

// doubtfulCode adds what in code would run if it were prose.
func (sc *scanner) doubtfulCode(code string, d *doubt) {
	found := slices.Concat(handlerInBraces.FindAllString(code, -1), scriptAddresses(code))
	sc.restOfTag(" " + code)
	found = append(found, sc.activeTags(code)...)
	switch {
	case sc.shares(d, "mdx"):
		found = append(found, expressionStart.FindAllString(code, -1)...)
	case sc.shares(d, "vitepress"):
		found = append(found, interpolationStart.FindAllString(code, -1)...)
	}
	if sc.mdx && sc.shares(d, "mdx") {
		sc.jsxSyntax(code)
	}
	sc.addDoubted(found, d)
}

func (sc *scanner) activeTags(text string) (found []string) {
	for _, t := range sc.htmlTokens(text) {
		if activeTag.MatchString(t.text + " ") {
			found = append(found, t.text)
		}
	}
	return found
}

func (sc *scanner) addDoubted(found []string, d *doubt) {
	for _, text := range found {
		sc.add(format.Hazard, "could run, since the site's renderer may not recognize code "+d.where, text)
	}
}

const (
	oneWord       = `[\w#.+-]*`
	fenceBraces   = `\{ *(?:(?:[.#][A-Za-z][\w-]*|[A-Za-z][\w-]*=(?:"[^"{}\\]*"|\w+)) *)+\}`
	pymdownOption = ` +(?:title="[^"]*"|linenums="\d+"|hl_lines="[\d -]+")`
)

var (
	plainInfo       = regexp.MustCompile(`^` + oneWord + `$`)
	bracedInfo      = regexp.MustCompile(`^` + fenceBraces + `$`)
	superFencesInfo = regexp.MustCompile(`^` + oneWord + `(?:` + pymdownOption + `)+$`)
	fenceLine       = regexp.MustCompile("(?m)^[ \t>]*(?:```|~~~)")
)

// takesInfo reports whether each renderer of the file takes info after a fence.
func (sc *scanner) takesInfo(info string) bool {
	switch {
	case plainInfo.MatchString(info):
		return true
	case sc.mayBe("jekyll"):
		return false
	}
	return bracedInfo.MatchString(info) || sc.spelling.fenceOptions && superFencesInfo.MatchString(info)
}

// codeBlock scans the content of b, for each doubt that there is about it.
func (sc *scanner) codeBlock(b *block, code string) {
	doubts := slices.DeleteFunc(sc.blockDoubts(b, code), func(d *doubt) bool { return !sc.holds(d) })
	for _, d := range doubts {
		sc.doubtfulCode(code, d)
	}
	if slices.Contains(doubts, holdsFence) || slices.Contains(doubts, withOptions) || slices.Contains(doubts, unevenFences) {
		sc.strayFence = true
	} else if len(doubts) > 0 {
		sc.noteFences(code)
	}
}

// noteFences notes whether text, which is not surely code, has a line that may open a fence.
// The first line of later code could then close it.
func (sc *scanner) noteFences(text string) {
	sc.strayFence = sc.strayFence || fenceLine.MatchString(text)
}

func (sc *scanner) blockDoubts(b *block, code string) (doubts []*doubt) {
	add := func(d *doubt, holds bool) {
		if holds {
			doubts = append(doubts, d)
		}
	}
	add(inElement, sc.isInElement())
	add(notFenced, b.form == indented)
	opening := sc.text[b.start:sc.end(b.first)]
	if b.form == indented || !fenceLine.MatchString(opening) {
		return doubts
	}
	lines := sc.linesOf(b, b.last)
	indent, opening := indentOf(lines[0]), trimIndent(opening)
	fence := opening[:run(opening, opening[0])]
	info := strings.TrimSpace(opening[len(fence):])
	above := b.sibling(-1)
	touches := above != nil && above.last+1 == b.first

	add(holdsFence, slices.ContainsFunc(codeLines(b.node), func(line string) bool { return strings.HasPrefix(trimIndent(line), fence) }))
	add(withOptions, !sc.takesInfo(info))
	add(unevenFences, len(lines) < 2 || strings.TrimRight(lines[len(lines)-1], " ") != indent+fence)
	add(unevenFences, indent != "" && !isNestedFence(b) || touches && fence[0] == '~')
	add(nestedFences, sc.spelling.topLevelFences && sc.isFragileFence(b))
	add(afterFence, sc.strayFence && (info == "" || fenceLine.MatchString(code)))
	return doubts
}

// isInElement reports whether what comes next may be taken for the raw inside of an HTML element.
// In Jekyll the parser knows, but in MkDocs it depends on an extension.
func (sc *scanner) isInElement() bool { return sc.openElements > 0 && sc.mayBe("mkdocs") }

// A spanContext follows the lines between two blank ones, which some renderer may take
// for one paragraph, to tell whether a code span in them is in doubt.
type spanContext struct {
	lastLine int
	hasTag   bool
	closers  string // the signs that would close what is open
	// doubt is that about an earlier span, which may have left its last backtick to the next.
	doubt *doubt
}

// enter readies the context of code spans for the textblock b.
func (sc *scanner) enter(b *block) {
	if b.first <= sc.spans.lastLine {
		return
	}
	last := b.last
	for last < sc.root.last && strings.Trim(sc.text[sc.end(last):sc.end(last+1)], "> \t\r\n") != "" {
		last++
	}
	sc.spans = spanContext{lastLine: last}
}

// pass notes what the source of t opens and closes. t is not code, and follows before.
func (c *spanContext) pass(t token, before, source string) {
	isText := t.kind == literal
	if t.kind == spelled && (source == "\\`" || source == `\$`) {
		return
	}
	c.hasTag = c.hasTag || !isText && strings.HasPrefix(source, "<")
	if strings.Contains(source, "`") && (t.kind != atom || !endsInCode(source)) {
		c.doubt = afterOpenSign
	}
	if dollars := strings.Count(source, "$"); dollars%2 == 1 || dollars > 0 && isText {
		c.open('$')
	}
	for i := range len(source) {
		previous := before[max(len(before)-1, 0):]
		if i > 0 {
			previous = source[i-1 : i]
		}
		switch sign := source[i]; {
		case sign == '[', sign == '{':
			c.open(sign + 2) // which is the closing one
		case sign == '(' && (previous == `\` || previous == "]"):
			c.open(')')
		case previous == "<" && sign != ' ' && sign != '=':
			c.open('>')
		case sign != '$' && strings.IndexByte(c.closers, sign) >= 0:
			c.closers = strings.Replace(c.closers, string(sign), "", 1)
		}
	}
}

func (c *spanContext) open(closer byte) {
	if strings.IndexByte(c.closers, closer) < 0 {
		c.closers += string(closer)
	}
}

// endsInCode reports whether all the backticks of a leaf belong to one code span, as a role's do.
func endsInCode(source string) bool {
	rest := source[strings.IndexByte(source, '`'):]
	size := codeSpanLen(rest)
	return size > 0 && !strings.Contains(rest[size:], "`")
}

var (
	mayStartBlock   = regexp.MustCompile(`\n[ \t]*(?:[^\pL\s]|\pL+[.)]\s)`)
	startsWithSpace = regexp.MustCompile("^[^`]*`\\s")
)

// codeSpan scans a span, which has its backticks and follows before.
func (sc *scanner) codeSpan(before, span string) {
	c := &sc.spans
	switch {
	case strings.ContainsAny(span, c.closers) || endsInAddress(before):
		c.doubt = afterOpenSign
	case mayStartBlock.MatchString(span):
		c.doubt = overLines
	case c.doubt == nil && startsWithSpace.MatchString(span) && sc.holds(padded):
		c.doubt = padded
	}
	if c.doubt != nil {
		sc.doubtfulCode(span, c.doubt)
	} else if sc.isInElement() {
		sc.doubtfulCode(span, inElement)
	}
}

// endsInAddress reports whether the last word of text may be a bare address, which takes
// in the backslash or the backtick after it. A very long word is taken for one.
func endsInAddress(text string) bool {
	const longest = 2048
	word := text[max(len(text)-longest, 0):]
	word = word[strings.LastIndexAny(word, " \t\n<")+1:]
	return len(word) == longest || strings.Count(word, "://") > strings.Count(word, `\://`) || strings.Contains(word, "www.")
}
