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
	"sort"
	"strings"

	"github.com/stet-engine/stet/doc/format"
)

// A codeRange is a code span, or the content of a code block.
type codeRange struct {
	start, end int
	doubts     []*doubt

	isFenced bool
	// mayCloseFence says that one of its lines could end the code that a stray fence has begun.
	mayCloseFence bool
}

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
	inElement     = &doubt{beforeCommonMark, "inside an HTML element (put it outside)"}
	notFenced     = &doubt{append([]string{"mdx", "vitepress"}, beforeCommonMark...), "that is indented (put it in fences)"}
	holdsFence    = &doubt{nil, "that has its own fence in it (use a longer one)"}
	withOptions   = &doubt{beforeCommonMark, "with options after its fence (give only a language)"}
	unevenFences  = &doubt{beforeCommonMark, "with irregular fences (make both alike and not indented, after a blank line)"}
	nestedFences  = &doubt{[]string{"mkdocs"}, "in a list or box (put it outside)"}
	afterFence    = &doubt{beforeCommonMark, "after a fence that may not pair up (give the code a language)"}
	holdsItem     = &doubt{[]string{"jekyll"}, "in a list, with a line like a list item's (put it outside)"}
	asOptions     = &doubt{[]string{"myst"}, "between colons, right below a directive's opening (put a blank line above it)"}
	inCodeTag     = &doubt{[]string{"jekyll"}, "on a line with both a pipe and <code> (use a code block)"}
	afterMDXFence = &doubt{[]string{"mdx"}, afterFence.where}
)

// suspect puts c in doubt, if that holds for the file's dialect.
func (sc *scanner) suspect(c *codeRange, d *doubt, applies bool) {
	holds := d.dialects == nil || sc.mayBe(d.dialects...)
	if applies && holds {
		c.doubts = append(c.doubts, d)
	}
}

// codeAt returns the code that holds an offset, or nil.
func (sc *scanner) codeAt(offset int) *codeRange {
	i := sort.Search(len(sc.code), func(i int) bool { return sc.code[i].end > offset })
	if i == len(sc.code) || sc.code[i].start > offset {
		return nil
	}
	return &sc.code[i]
}

// doubtIn returns why a renderer of this dialect may read c as prose, or nil.
func (c *codeRange) doubtIn(dialect string) *doubt {
	for _, d := range c.doubts {
		if d.dialects == nil || slices.Contains(d.dialects, dialect) {
			return d
		}
	}
	return nil
}

// addDoubted adds text, which is in code and would run if that were prose.
func (sc *scanner) addDoubted(at int, text string, d *doubt) {
	sc.add(at, format.Hazard, "could run, since the site's renderer may not recognize code "+d.where, text)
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
	itemLine        = regexp.MustCompile(`^ {0,3}(?:[-+*]|\d+\.)[ \t]`)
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

// codeBlock notes the content of b, and the doubts that b itself gives rise to.
func (sc *scanner) codeBlock(b *block) {
	end := sc.end(b.last)
	c := codeRange{start: end, end: end}
	if len(b.lines) > 0 {
		c.start, c.end = b.lines[0].Start, b.lines[len(b.lines)-1].Stop
	}
	opening := trimIndent(sc.text[b.start:sc.end(b.first)])
	c.isFenced = b.form != indented && fenceLine.MatchString(opening)
	if c.isFenced {
		sc.fences(b, &c, opening)
	} else { // the lines around it, if there are any, are those of one dialect
		sc.suspect(&c, notFenced, b.form == indented || sc.dialect == unknownDialect)
		isFirstLine := b.parent.fences != nil && b.first == b.parent.fences.headLast+1
		sc.suspect(&c, asOptions, isFirstLine && strings.HasPrefix(opening, ":"))
	}
	sc.code = append(sc.code, c)
}

// fences covers those of b, and adds the doubts about them to c. opening is its first line.
func (sc *scanner) fences(b *block, c *codeRange, opening string) {
	lines := sc.linesOf(b, b.last)
	indent := indentOf(lines[0])
	fence := opening[:run(opening, opening[0])]
	info := strings.TrimSpace(opening[len(fence):])
	above := b.sibling(-1)
	touches := above != nil && above.last+1 == b.first && (fence[0] == '~' || !above.isATX())
	isFence := func(line string) bool { return strings.HasPrefix(trimIndent(line), fence) }

	sc.suspect(c, holdsFence, slices.ContainsFunc(codeLines(b.node), isFence))
	sc.suspect(c, withOptions, !sc.takesInfo(info))
	closesAlike := len(lines) > 1 && strings.TrimRight(lines[len(lines)-1], " ") == indent+fence
	isIndented := indent != "" && !isNestedFence(b)
	sc.suspect(c, unevenFences, !closesAlike || isIndented || touches)
	sc.suspect(c, nestedFences, sc.spelling.topLevelFences && sc.isFragileFence(b))
	sc.suspect(c, holdsItem, isNestedFence(b) && slices.ContainsFunc(codeLines(b.node), itemLine.MatchString))
	c.mayCloseFence = info == "" || fenceLine.MatchString(sc.text[c.start:c.end])

	start := sc.end(b.first) - len(opening)
	sc.hide(start, start+len(fence), covered)
	sc.hide(c.end, sc.end(b.last), covered)
}

// A spanContext follows the lines between two blank ones, which some renderer may take
// for one paragraph, to tell whether a code span in them is in doubt.
type spanContext struct {
	lastLine int
	hasTag   bool
	// hasCodeInRow says that kramdown may read a table here, whose rows it first splits at <code>.
	hasCodeInRow bool
	closers      string // the signs that would close what is open
	// doubt is that about an earlier span, which may have left its last backtick to the next.
	doubt *doubt
}

// enter readies the context of code spans for the textblock b.
func (sc *scanner) enter(b *block) {
	if b.first > sc.spans.lastLine {
		last := b.last
		for last < sc.root.last && strings.Trim(sc.text[sc.end(last):sc.end(last+1)], "> \t\r\n") != "" {
			last++
		}
		lines := sc.text[b.start:sc.end(last)]
		hasCodeInRow := sc.mayBe(inCodeTag.dialects...) && strings.Contains(lines, "|") && strings.Contains(lines, "<code")
		sc.spans = spanContext{lastLine: last, hasCodeInRow: hasCodeInRow}
	}
	if is(b.parent.node, footnote) && b.index == 0 { // with no footnotes, its label is text
		sc.spans.pass(token{kind: literal}, "", sc.text[b.parent.start:b.start])
	}
}

// pass notes what the source of t opens and closes. t is not code, and follows before.
func (c *spanContext) pass(t token, before, source string) {
	isText := t.kind == literal
	if t.kind == spelled && (source == "\\`" || source == `\$`) {
		return
	}
	isTag := !isText && strings.HasPrefix(source, "<")
	c.hasTag = c.hasTag || isTag
	if strings.Contains(source, "`") && (t.kind != atom || isTag || !endsInCode(source)) {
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
		case previous == `\` && (sign == '(' || sign == '['): // math, to some
			c.open('\\')
		case sign == '[':
			c.open(']')
		case sign == '(' && previous == "]":
			c.open(')')
		case previous == "<" && sign != ' ' && sign != '=': // an autolink, or a tag that we do not take for one
			c.open('>')
		case sign != '$' && sign != '\\' && strings.IndexByte(c.closers, sign) >= 0:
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

// codeSpan notes the code between two tokens of source, and the doubts about it.
func (sc *scanner) codeSpan(source inlineSource, opener, closer token) {
	before, span := source.text[:opener.start], source.text[opener.start:closer.end]
	context := &sc.spans
	inAddress := endsInAddress(before) || strings.HasSuffix(before, "<") || strings.Contains(context.closers, ")")
	switch {
	case strings.ContainsAny(span, context.closers) || inAddress:
		context.doubt = afterOpenSign
	case mayStartBlock.MatchString(span):
		context.doubt = overLines
	case context.doubt == nil && startsWithSpace.MatchString(span) && sc.mayBe(padded.dialects...):
		context.doubt = padded
	case context.doubt == nil && context.hasCodeInRow:
		context.doubt = inCodeTag
	}

	// A role's name, and the attributes after a span, are not code.
	from, to := opener.start+strings.IndexByte(span, '`'), closer.start
	if isRoleTarget(source.text[closer.start:closer.end]) {
		to = closer.end
	}
	var c codeRange
	c.start, c.end = source.inFile(max(from, opener.start), to)
	_, afterQuote, _ := strings.Cut(span, `"`)
	if strings.ContainsAny(context.closers, "])") && activeAttribute.MatchString(`"`+afterQuote) {
		sc.values(c.start, span) // since Python-Markdown takes more for a link or an image than we do
	}
	if context.doubt != nil {
		c.doubts = []*doubt{context.doubt}
	}
	if context.doubt == overLines {
		sc.cutScope(c.start)
	}
	sc.code = append(sc.code, c)
}

var plainTarget = regexp.MustCompile("^\\s*<[\\w./:#-]+>`+$")

// isRoleTarget reports whether s ends a role as in "{ref}`the tides <tides>`", and would do
// no harm as a tag either.
func isRoleTarget(s string) bool {
	return plainTarget.MatchString(s) && !isActiveTag(strings.TrimSpace(s)) && scriptAddresses(s) == nil
}

// endsInAddress reports whether the last word of text may be a bare address, which takes
// in the backslash or the backtick after it. A very long word is taken for one.
func endsInAddress(text string) bool {
	const longest = 2048
	word := text[max(len(text)-longest, 0):]
	word = word[strings.LastIndexAny(word, " \t\n<")+1:]
	return len(word) == longest || strings.Count(word, "://") > strings.Count(word, `\://`) || strings.Contains(word, "www.")
}
