package markdown

// This file is the part of the scan that goes by our own parse. It lists the active leaves and
// the addresses, and marks what the searches may pass over.

import (
	"regexp"
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/text"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/template"
)

func (sc *scanner) block(b *block) {
	if b.parent == nil {
		return
	}
	n, end := b.node, sc.end(b.last)
	isText := n.Role() == doc.TableRow || n.Type().InlineContent() && n.Role() != doc.CodeBlock
	if !is(n, titleBlock) { // which is a part of its container's first line
		sc.sections = append(sc.sections, section{b.start, isText}, section{start: end})
	}
	switch {
	case is(n, frontMatter):
		sc.found = append(sc.found, finding{b.start, format.Markup{Kind: format.Active, Name: "front matter", Text: n.Source(), Leaf: n}})
		sc.hide(b.start, end, covered)
	case n.Type().IsLeaf():
		sc.leaf(n, b.start, end)
	case b.raw != nil:
	case n.Role() == doc.CodeBlock:
		sc.fenceHead(b)
		sc.codeBlock(b)
	case n.Role() == doc.TableRow:
		for _, cell := range b.kids {
			sc.textblock(cell, inCell)
		}
	case isText:
		sc.textblock(b, inProse)
	default:
		sc.scope(b.start, end)
		if sc.closesOuterBox(b) {
			sc.cutScope(end)
		}
		sc.fenceHead(b)
		switch n.Role() {
		case doc.Blockquote:
			sc.blankQuoteMarkers(b)
		case doc.ListItem:
			sc.itemPadding(b)
		}
	}
}

// blankQuoteMarkers keeps the ">" before a line of a quote from seeming to end a tag.
func (sc *scanner) blankQuoteMarkers(quote *block) {
	for line := quote.first + 1; line <= quote.last; line++ {
		content, _ := sc.inside(quote, line)
		sc.reader.budget.spend(content.pos-sc.starts[line], 4)
		for i := sc.starts[line]; i < content.pos; i++ {
			if sc.source[i] == '>' {
				sc.source[i] = ' '
			}
		}
	}
}

var (
	fenceOpener = regexp.MustCompile("^(?:```+[^`]*|~~~.*)$")
	// activeFence matches the options with which a site runs a code block, or fills it from a file.
	activeFence = regexp.MustCompile(`[\s{](?:live|exec|eval|file|include)(?:[\s=}]|$)`)
)

// fenceHead scans the lines that open b, if it is fenced code or a directive.
func (sc *scanner) fenceHead(b *block) {
	if b.form == indented {
		return
	}
	head := sc.text[b.start:sc.end(b.first)]
	if fenceOpener.MatchString(trimIndent(head)) {
		sc.hide(b.start, sc.end(b.first), notProse)
	}
	if b.node.Role() != doc.CodeBlock {
		return
	}
	if len(b.lines) > 0 {
		head = sc.text[b.start:b.lines[0].Start]
	}
	if activeFence.MatchString(quoted.ReplaceAllString(head, `""`)) {
		sc.add(b.start, format.Active, "code that the build runs or includes", head+codeText(b.node.Content()))
	}
}

// componentSign matches what makes JSX more than HTML.
var componentSign = regexp.MustCompile(`\{|</?[^a-z/]|</?[a-z]+[._$A-Z]`)

// leaf scans n, which is the text from start to end.
func (sc *scanner) leaf(n *doc.Node, start, end int) {
	source := n.Source()
	syntax, isExtension := SyntaxOf(n)
	if isExtension && !strings.HasPrefix(trimIndent(source), "<") { // to other parsers, it is a paragraph or text
		sc.scope(start, end)
	}
	switch {
	case syntax.Name == jsx.name && !componentSign.MatchString(source): // it is plain HTML
	case is(n, hiddenBlock) && syntax.Name == jsx.name && sc.dialect == unknownDialect:
		sc.hide(start, end, notProse) // a comment in braces, which only MDX knows
	case is(n, hiddenBlock) && syntax.Name == jsx.name:
		sc.hide(start, end, covered)
	case syntax.Active && scriptLen(trimIndent(source)) == 0:
		sc.active(start, syntax.Name, source)
		sc.hide(start, end, covered)
	case syntax.Name == colonFences.name: // which has no partner, and may be a paragraph's line
		sc.strayBracesIn(start, source)
	case syntax.Name == dollarMath.name:
		sc.formula(start, end)
	case syntax.Name == headingIDs.name && strings.HasPrefix(sc.text[sc.starts[sc.lineAt(start)]:], "#"):
		sc.hide(start, end, notProse) // on any other line, it is an expression
	}
}

// An inlineSource is the lines of a textblock, joined.
type inlineSource struct {
	text   string
	lines  []text.Segment
	starts []int // of each line in text
}

func (f *file) inlineSource(b *block) inlineSource {
	s := inlineSource{text: f.join(b.lines), lines: b.lines}
	start := 0
	for _, line := range b.lines {
		s.starts = append(s.starts, start)
		start += line.Padding + line.Stop - line.Start
	}
	return s
}

// inFile returns the range of the file that a range of s.text comes from.
func (s inlineSource) inFile(start, end int) (int, int) {
	offset := func(i int) int {
		line := sort.SearchInts(s.starts, i+1) - 1
		return s.lines[line].Start + max(i-s.starts[line]-s.lines[line].Padding, 0)
	}
	if start == end {
		return offset(start), offset(start)
	}
	return offset(start), offset(end-1) + 1
}

func (sc *scanner) textblock(b *block, at place) {
	source := sc.inlineSource(b)
	if source.text == "" {
		return
	}
	tokens := sc.reader.read(source.text, at)
	sc.enter(b)
	sc.scope(source.inFile(0, len(source.text)))
	sc.strayBraces(source, tokens)
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.kind != opener || t.mark.Type().Role() != doc.Code {
			sc.token(source, t)
			continue
		}
		for i < len(tokens)-1 && tokens[i].kind != closer {
			i++
		}
		sc.codeSpan(source, t, tokens[i])
	}
}

// token scans t, which is not a part of a code span.
func (sc *scanner) token(source inlineSource, t token) {
	before, own := source.text[:t.start], source.text[t.start:t.end]
	start, end := source.inFile(t.start, t.end-attributesLen(t))
	sc.spans.pass(t, before, own)
	switch t.kind {
	case opener:
		sc.openScope(start)
		if t.mark.Type().Role() == doc.Link {
			sc.address(start, format.LinkAddress, t.mark.Attrs().String("href"))
		}
	case closer:
		sc.closeScope(end)
	}
	switch {
	case t.kind >= opener && t.link != nil && t.link.style == angled:
		sc.hide(start, end, covered)
		if sc.mdx && t.kind == opener { // which has no autolinks
			sc.jsxSyntax(start, "<"+t.link.text+">")
		}
	case t.kind == closer && strings.HasPrefix(own, "]("):
		sc.values(start, own)
		sc.hideAddress(start, end)
	case t.kind == atom && t.node.Role() == doc.Image:
		sc.address(start, format.ImageAddress, t.node.Attrs().String("src"))
		sc.values(start, own)
		if i := strings.LastIndex(own, "]("); i >= 0 {
			address, _ := source.inFile(t.start+i, t.end)
			sc.hideAddress(address, end)
		}
	case t.kind == atom && is(t.node, emptyLink):
		sc.address(start, format.LinkAddress, t.mark.Attrs().String("href"))
		sc.values(start, own)
	case t.kind == atom:
		sc.leaf(t.node, start, end)
	case own == `\{` && sc.mayBe("mdx", "vitepress") && endsInAddress(before):
		sc.add(start, format.Hazard, "is no escape in a bare address: write %7B, or put the address in code", own)
	case own == `\<` && sc.isStrict() && endsInAddress(before):
		sc.add(start, format.Hazard, "may be no escape in a bare address: write %3C, or put a space before it", own)
	case own == `\<`:
		if sc.takesEscape(before) {
			sc.hide(start, end, covered)
		}
	case t.kind == spelled && own[0] == '\\':
		sc.hide(start, end, notProse)
	}
}

// hideAddress marks the address and the title of a link. If a line of them could start a
// block, they may be prose.
func (sc *scanner) hideAddress(start, end int) {
	if !mayStartBlock.Match(sc.source[start:end]) {
		sc.hide(start, end, notProse)
	}
}

// attributesLen returns the length of the attribute list that t ends with.
func attributesLen(t token) int {
	if t.kind == atom && t.link != nil {
		return len(t.link.attributes)
	}
	return len(t.attributes)
}

var quoteInCode = regexp.MustCompile("(?s)`.*\".*`")

// values scans an image or the end of a link, whose parts become the values of attributes.
// InlineHilite finds code there too, and puts it back with its quotes, which end the value.
func (sc *scanner) values(at int, source string) {
	if code := quoteInCode.FindString(source); code != "" && sc.mayBe("mkdocs") {
		sc.add(at, format.Hazard, "MkDocs may let out of its attribute: write the quote as &quot;, with no backticks", code)
	}
	if opensCode(source) && sc.mayBe("mkdocs") {
		sc.add(at, format.Hazard, "has a backtick that MkDocs may pair with a later one: write it as &#96;", source)
	}
}

// opensCode reports whether source has a backtick that is in no code span of its own.
func opensCode(source string) bool {
	for {
		i := strings.IndexByte(source, '`')
		if i < 0 {
			return false
		}
		size := codeSpanLen(source[i:])
		if size == 0 {
			return true
		}
		source = source[i+size:]
	}
}

// takesEscape reports whether a backslash that follows before keeps "<" from starting a tag.
func (sc *scanner) takesEscape(before string) bool {
	inElement := sc.spans.hasTag && sc.mayBe("jekyll") // kramdown reads no Markdown in <kbd>
	return sc.spelling.takesBackslash('<') && !inElement && !endsInAddress(before)
}

// address adds href, less its template tags, which may come to nothing.
func (sc *scanner) address(at int, kind format.MarkupKind, href string) {
	for tag := range template.All(href) {
		href = strings.Replace(href, tag, "", 1)
	}
	if href != "" {
		sc.add(at, kind, "address", href)
	}
}
