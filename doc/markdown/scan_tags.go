package markdown

// This file is the part of the scan that follows what opens and must be closed: tags, comments,
// braces and fences. Renderers differ on where each ends, so it is followed as far as any would,
// over code and past the end of its block. In
//
//	<img alt="`" onerror=f() title="`">
//
// a parser that finds code first sees a code span and no tag. The scan sees a tag that reaches
// over code, so it judges the whole tag, and puts the code in doubt.

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/htmlx"
)

// An openerPass goes through a file in order, and knows what is open at each place.
type openerPass struct {
	*scanner
	source string

	nextCode     int // the first of scanner.code that has not been passed
	reach        int // the end of the tag or the braces that reach furthest
	commentEnd   int
	openElements int
	// A stray fence is one that some renderer may pair with a later one, and we do not.
	strayFence, strayInMDX bool
}

var (
	// htmlStart matches what starts a tag or a comment to a browser, such as the "<b" of "a<b)".
	htmlStart = regexp.MustCompile(`^(?:<!--|</?[A-Za-z]|<[?!][A-Za-z\[])`)
	// properStart matches those of them that do so to every Markdown parser.
	properStart = regexp.MustCompile(`^(?:</?[A-Za-z][\w:.-]*[\s/>]|<[?!])`)
)

// followOpeners adds the tags in the file, and covers the code that is left in no doubt.
func (sc *scanner) followOpeners() {
	p := openerPass{scanner: sc, source: string(sc.source)}
	for at := range len(p.source) {
		p.passCode(at)
		switch sign := p.source[at]; {
		case sc.exposure[at] == covered:
		case sign == '<' && htmlStart.MatchString(p.source[at:]):
			p.tag(at)
		case sign == '{':
			p.braces(at)
		case sign == '$':
			p.displayMath(at)
		case (sign == '`' || sign == '~') && p.startsFence(at):
			code := sc.codeAt(at)
			p.strayFence = true
			p.strayInMDX = p.strayInMDX || code == nil || code.doubtIn("mdx") != nil
		}
	}
}

// displayMath adds a "$$" that starts a paragraph and does not end there. Some renderers
// look for its end in later blocks, and in code.
func (p *openerPass) displayMath(at int) {
	section, end := p.sectionAt(at)
	rest, opens := strings.CutPrefix(p.source[at:end], "$$")
	if opens && section.isText && at == section.start && !strings.Contains(rest, "$$") {
		p.add(at, format.Hazard, `is not closed in its block, and may take in what follows: close it, or write "$" as \$`, "$$")
	}
}

func (p *openerPass) startsFence(at int) bool {
	before := strings.TrimRight(p.source[:at], " \t>")
	startsLine := before == "" || strings.HasSuffix(before, "\n")
	return startsLine && run(p.source[at:], p.source[at]) >= 3
}

// passCode settles the doubts about the code that starts by an offset.
func (p *openerPass) passCode(offset int) {
	for ; p.nextCode < len(p.code) && p.code[p.nextCode].start <= offset; p.nextCode++ {
		c := &p.code[p.nextCode]
		if c.start < p.reach {
			p.suspect(c, afterOpenSign, true)
			_, end := p.sectionAt(c.start)
			p.reach = max(p.reach, end) // since later backticks may then pair up otherwise
		}
		p.suspect(c, inElement, p.openElements > 0)
		p.suspect(c, afterFence, p.strayFence && c.mayCloseFence)
		p.suspect(c, afterMDXFence, p.strayInMDX && c.mayCloseFence)
		if len(c.doubts) == 0 {
			p.hide(c.start, c.end, covered)
		} else if c.isFenced {
			p.strayFence = true
		}
	}
}

// An htmlToken is a tag or a comment.
type htmlToken struct {
	kind       html.TokenType
	name, text string
}

const stepsPerTagByte = 16

// htmlTokenAt returns the token that s starts with. One that does not end takes all of s.
func htmlTokenAt(s string, b *budget) htmlToken {
	z := html.NewTokenizer(strings.NewReader(s))
	kind := z.Next()
	size := len(z.Raw())
	b.spend(size, stepsPerTagByte)
	name, _ := z.TagName()
	return htmlToken{kind, string(name), s[:size]}
}

// markdownSwitch matches the attribute that lets a box hold Markdown.
var markdownSwitch = regexp.MustCompile(`^(<(?:div|details)(?: [\w-]+(?:="[^"]*")?)*?) markdown="1"`)

// tag scans the tag or comment at an offset. It may be inside another, since renderers differ
// on where one ends.
func (p *openerPass) tag(at int) {
	t := htmlTokenAt(p.source[at:], p.reader.budget)
	end := at + len(t.text)
	section, sectionEnd := p.sectionAt(at)
	dormant := at < p.commentEnd
	code := p.codeAt(at)
	if t.kind != html.EndTagToken {
		p.reach = max(p.reach, end)
	}
	switch {
	case end > sectionEnd:
		p.unclosed(at, p.source[at:end])
	case code != nil:
		stopsVue := section.isText && p.dialect.has(vueTemplates) // where it may not pair up
		if isActiveTag(t.text) || stopsVue {
			p.addDoubted(at, p.withScript(t, p.source[at:sectionEnd]), code.doubts[0])
		}
	case !properStart.MatchString(t.text) && !p.isInHTML(at):
		if isActiveTag(t.text) || scriptAddresses(t.text) != nil {
			p.add(at, format.Hazard, `some renderers take for a tag: write "<" as &lt;`, t.text)
		}
	case strings.HasPrefix(t.text, "<!--"):
		p.commentEnd = max(p.commentEnd, end)
		if p.isStrict() && !strings.HasSuffix(t.text, "-->") {
			p.add(at, format.Hazard, `would stop the site's build: end it with "-->"`, t.text)
		}
		if isNested := p.starts[p.lineAt(at)] < at; isNested && blankLine.MatchString(t.text) {
			p.add(at, format.Hazard, "some renderers end at its blank line in a list: take that out", "<!--")
		}
	case t.kind == html.EndTagToken:
		if !dormant {
			p.pair(at, format.PairEnd, t.name)
			p.openElements = max(p.openElements-1, 0)
		}
	default:
		p.vueSyntax(at, t.text)
		text := markdownSwitch.ReplaceAllString(p.withScript(t, p.source[at:sectionEnd]), "$1")
		p.found = append(p.found, finding{at, format.Markup{Kind: format.HTMLTag, Name: "HTML", Text: text, Dormant: dormant}})
		if t.kind == html.StartTagToken && !dormant && !htmlx.IsVoid(t.name) {
			p.pair(at, format.PairStart, t.name)
			p.openElements++
		}
	}
}

// withScript returns the tag t, which s starts with, and the script if it opens one.
func (p *openerPass) withScript(t htmlToken, s string) string {
	size := max(len(t.text), scriptLen(s))
	p.reader.budget.spend(size, 2)
	return s[:size]
}

var (
	// attributeReach matches braces, wherever their quotes are taken to end.
	attributeReach = longest(`^\{(?:[^{}]|\\[{}]|"[^"]*"|'[^']*')*\}`)
	// kramdownReach matches an attribute list of kramdown's, which goes on past blank lines.
	kramdownReach = regexp.MustCompile(`^\{:(?:\\\}|[^}])*`)
	// pandocList matches one of Pandoc's, which goes on past the end of a heading's line.
	pandocList = longest(`^\{(?:\s*(?:-|[.#][^\s{}]+|[\w:.-]+=(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:[^\s{}]|\\.)*)))*\s*\}`)
)

func longest(pattern string) *regexp.Regexp {
	re := regexp.MustCompile(pattern)
	re.Longest()
	return re
}

// braces follows those that open at an offset.
func (p *openerPass) braces(at int) {
	_, sectionEnd := p.sectionAt(at)
	if p.nextCode < len(p.code) && p.code[p.nextCode].start < sectionEnd {
		p.reader.budget.spend(sectionEnd-at, 1)
		p.reach = max(p.reach, at+len(attributeReach.FindString(p.source[at:sectionEnd])))
	}
	if p.isEscaped(at) {
		return
	}
	if p.codeAt(at) == nil {
		p.vueBraces(at)
		p.pandocBraces(at, sectionEnd)
	}
	if !p.mayBe("jekyll") {
		return
	}
	list := kramdownReach.FindString(p.source[at:])
	p.reader.budget.spend(len(list), stepsPerTagByte)
	if at+len(list) >= sectionEnd {
		p.reach = max(p.reach, at+len(list))
		p.unclosed(at, list)
	}
}

// pandocBraces adds the attribute list at an offset if it leaves its section, where no search sees it whole.
func (p *openerPass) pandocBraces(at, sectionEnd int) {
	if !p.mayBe("pandoc") {
		return
	}
	list := pandocList.FindString(p.source[at:])
	p.reader.budget.spend(len(list), stepsPerTagByte)
	if at+len(list) > sectionEnd {
		p.add(at, format.Hazard, `Pandoc would take for one list of attributes: put it on one line, or write "{" as \{`, list)
	}
}

// isInequality reports whether text, which does not end in its block, is a tag to no renderer,
// as in "if a <b then".
func (p *openerPass) isInequality(at int, text string) bool {
	if p.isInHTML(at) || strings.HasPrefix(text, "<!--") || strings.HasPrefix(text, "{:") {
		return false
	}
	_, sectionEnd := p.sectionAt(at)
	endsInQuotes := strings.Contains(p.source[at:sectionEnd], ">") // for Python-Markdown
	return !endsInQuotes && !wellFormedTag.MatchString(text)
}

var openerName = regexp.MustCompile(`^(?:<!--|\{:|<.[\w:.-]*)`)

// isInHTML reports whether a renderer may pass the source at an offset through as it is.
func (p *openerPass) isInHTML(at int) bool {
	section, _ := p.sectionAt(at)
	startsLine := isBlank(p.source[max(section.start, p.starts[p.lineAt(at)]):at])
	inHTMLBlock := !section.isText && strings.HasPrefix(trimIndent(p.source[section.start:]), "<")
	return startsLine || inHTMLBlock || p.openElements > 0 && p.mayBe(beforeCommonMark...)
}

// unclosed scans text, which starts at an offset and does not end in its block. In prose,
// CommonMark shows that as text. Other renderers look further, or end the block elsewhere.
func (p *openerPass) unclosed(at int, text string) {
	advice := `write "<" as &lt;`
	if text[0] == '{' {
		advice = `write "{" as \{`
	}
	name := openerName.FindString(text)
	if p.codeAt(at) == nil && !p.isInequality(at, text) || isActiveTag(name+" ") {
		p.add(at, format.Hazard, "is not closed in its block, and may take in what follows: close it, or "+advice, name)
	}

	// The owner may have such an opener already, so what stands in its reach is judged too.
	const longestValue = 200
	found := scriptAddresses(text)
	for _, match := range activeAttribute.FindAllStringIndex(text, -1) {
		value := firstLine(text[match[1]:min(match[1]+longestValue, len(text))])
		found = append(found, strings.TrimSpace(text[match[0]:match[1]])+value)
	}
	for _, attribute := range found {
		p.add(at, format.Hazard, "the site's renderer may take for a part of the "+name+" before it: there, "+advice, attribute)
	}
}

var (
	// activeElement matches a tag that runs or loads code, or takes in the rest of the page.
	activeElement = regexp.MustCompile(`(?i)^<(?:script|style|i?frame|object|embed|base|meta|link|form|textarea|plaintext|xmp)[\s/>]`)
	// activeAttribute matches one that runs code or hides a part of the page.
	activeAttribute = regexp.MustCompile(`(?i)[\s/"'](?:on\w+|style|v-[\w:.-]+|[@:][\w.-]+)\s*=`)
)

func isActiveTag(tag string) bool {
	return activeElement.MatchString(tag) || activeAttribute.MatchString(tag)
}
