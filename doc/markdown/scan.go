package markdown

// This file lists all in a file that a renderer might run or follow. Package vet compares
// the lists from before and after a write of Markdown.
//
// Our parser's view is not enough, since a passage goes into the file as it is. To it,
//
//	\<img src=x onerror=f()>
//
// is text, and to Python-Markdown a backslash and a live tag. So the scan goes by patterns,
// over all source but code, which scan_code.go and the bans of ban.go cover. It errs on the
// side of finding too much: a false alarm costs an agent an escape, and the owner nothing,
// since what a file has already may always be repeated.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/tagfield"
	"github.com/stet-engine/stet/internal/template"
)

func (s fileSource) Live() []format.Markup { return s.scan(s.tree) }

// A scanner goes through a file in order.
type scanner struct {
	*tree
	spelling *fileSpelling
	hazards  []namedHazard
	reader   *inlineReader
	inRaw    bool // template tags are turned off
	inTag    bool // an HTML tag has started, and not ended in its block
	found    []format.Markup

	// What decides whether code is in doubt.
	openElements int
	strayFence   bool
	spans        spanContext
}

type namedHazard struct {
	hazard
	name string
}

// scan returns the markup in t, which is s or a passage for it.
func (s *Source) scan(t *tree) []format.Markup {
	sc := &scanner{tree: t, spelling: s.habits().spelling, reader: newInlineReader(t.environment, newBudget(t.text+t.text, s.limits))}
	sc.spans.lastLine = -1
	for _, h := range sc.spelling.rule.hazards {
		if h.active {
			sc.hazards = append(sc.hazards, namedHazard{h, "template tag"})
		}
	}
	for _, e := range t.activeExtensions() {
		for _, h := range e.escape.hazards {
			sc.hazards = append(sc.hazards, namedHazard{h, e.name})
		}
	}
	if err := sc.run(); err != nil { // nothing in the file can be told safe
		return []format.Markup{{Kind: format.Unchecked, Name: err.Error(), Text: t.text}}
	}
	return sc.found
}

// activeExtensions returns those of t's dialect or, if that is not known, of any.
func (t *tree) activeExtensions() (list []*extension) {
	candidates := []*Dialect{t.dialect}
	if t.dialect == unknownDialect {
		candidates = dialects
	}
	for _, d := range candidates {
		for _, e := range d.extensions {
			if e.active && !slices.Contains(list, e) {
				list = append(list, e)
			}
		}
	}
	return list
}

func (sc *scanner) run() (err error) {
	defer catch(&err)
	sc.root.walk(sc.block)
	return nil
}

func (sc *scanner) add(kind format.MarkupKind, name, text string) {
	sc.found = append(sc.found, format.Markup{Kind: kind, Name: name, Text: text})
}

func (sc *scanner) block(b *block) {
	n := b.node
	switch {
	case is(n, frontMatter):
		sc.found = append(sc.found, format.Markup{Kind: format.Active, Name: "front matter", Text: n.Source(), Leaf: n})
	case n.Type().IsLeaf():
		sc.leaf(n)
	case n.Role() == doc.CodeBlock:
		sc.codeBlock(b, codeText(n.Content()))
		sc.fences(b)
	case n.Role() == doc.TableRow:
		sc.cells(b)
	case n.Type().InlineContent():
		sc.textblock(b, inProse)
	case b.raw != nil:
		sc.syntax(sc.join(b.lines) + unclosedTagEnd)
		sc.noteFences(sc.join(b.lines))
		if sc.mdx {
			sc.jsxSyntax(sc.join(b.lines))
		}
	default:
		for _, value := range n.Attrs().All() {
			if text, ok := value.(string); ok {
				sc.syntax(text)
				sc.noteFences(text)
			}
		}
	}
}

func (sc *scanner) cells(row *block) {
	for _, cell := range row.kids {
		sc.textblock(cell, inCell)
	}
	if len(row.kids) > 0 { // some renderers show the cells that a row has too many of
		last := row.kids[len(row.kids)-1]
		if len(last.lines) > 0 {
			sc.syntax(sc.text[min(last.lines[0].Stop, sc.end(row.first)):sc.end(row.first)])
		}
	}
}

// componentSign matches what makes JSX more than HTML.
var componentSign = regexp.MustCompile(`\{|</?[^a-z/]|</?[a-z]+[._$A-Z]`)

// assignment matches an attribute list that is JavaScript too, such as "{width=f()}".
var assignment = regexp.MustCompile(`^\s*\{\s*\w+=`)

func (sc *scanner) leaf(n *doc.Node) {
	source := n.Source()
	syntax, _ := SyntaxOf(n)
	sc.noteFences(source)
	switch {
	case syntax.Name == jsx.name && !componentSign.MatchString(source): // it is plain HTML
	case syntax.Active && scriptLen(trimIndent(source)) == 0:
		sc.active(syntax.Name, source)
		return
	case is(n, htmlBlock):
		source += unclosedTagEnd
	case sc.mdx && is(n, hiddenBlock):
		return // a comment in braces
	case sc.mdx && strings.HasPrefix(source, "$"):
		if strings.ContainsAny(source, "{<") { // any such formula shows that the site reads math
			sc.add(format.Active, `math with "{" or "<", which MDX takes for code unless the site reads math`, "$…$")
		}
	case sc.mdx && !is(n, blockSuffix) && strings.Contains(source, "{"):
		sc.active(jsx.name, source)
	case sc.dialect == unknownDialect && assignment.MatchString(source):
		sc.add(format.Active, "attribute list with a key first, as MDX would run it,", source)
	}
	if sc.mdx && !strings.HasPrefix(source, "$") && !is(n, linkDefinition) {
		sc.jsxSyntax(n.Source())
	}
	sc.syntax(source)
}

// activeFence matches the options with which a site runs a code block, or fills it from a file.
var (
	activeFence = regexp.MustCompile(`[\s{](?:live|exec|eval|file|include)(?:[\s=}]|$)`)
	quoted      = regexp.MustCompile(`"[^"]*"|'[^']*'`)
)

// fences scans the lines around the content of a code block.
func (sc *scanner) fences(b *block) {
	if b.form == indented {
		return
	}
	head, tail := sc.text[b.start:sc.end(b.last)], ""
	if len(b.lines) > 0 {
		head = sc.text[b.start:b.lines[0].Start]
		tail = sc.text[min(b.lines[len(b.lines)-1].Stop, sc.end(b.last)):sc.end(b.last)]
	}
	code := codeText(b.node.Content())
	if activeFence.MatchString(quoted.ReplaceAllString(head, `""`)) {
		sc.add(format.Active, "code that the build runs or includes", head+code)
	}
	sc.syntax(head)
	sc.passRawTags(code)
	sc.syntax(tail)
}

func (sc *scanner) textblock(b *block, at place) {
	if b.form == tagged {
		sc.syntax(sc.text[b.start:sc.end(b.last)])
	}
	source, first := sc.join(b.lines), len(sc.found)
	tokens := sc.reader.read(source, at)
	sc.enter(b)
	sc.restOfTag(" " + source)
	sc.inline(source, tokens)
	if d := sc.spans.doubt; d != nil { // a tag may reach out of the code that it starts in
		sc.addDoubted(sc.activeTags(source), d)
	}

	context, masked := inMidLine, maskSyntax(source, tokens)
	startsLine := len(b.lines) > 0 && strings.HasSuffix(sc.text[:b.lines[0].Start], "\n") // as in a row with no outer pipes
	if b.node.Role() == doc.Paragraph || startsLine {
		context = atBlockStart
	}
	sc.findHazards(false, context, masked, source)
	sc.noteFences(masked)
	sc.nesting(sc.found[first:])
	if sc.dialect.has(vueTemplates) {
		for _, list := range strayBraces.FindAllString(masked, -1) {
			sc.add(format.Hazard, `VitePress would take for attributes: write \{`, strings.Trim(list, "\x01\x02"))
		}
	}
}

// inline scans the source of a textblock, which has these tokens.
func (sc *scanner) inline(source string, tokens []token) {
	text := []byte(source) // less code, and less the leaves, which are scanned on their own
	var escapes, linkEnds []token
	hide := func(list ...token) string {
		for _, t := range list {
			for i := t.start; i < t.end; i++ {
				text[i] = markupMask
			}
		}
		return string(text)
	}
	var hidden []token
	var markStarts []int // for each open mark, where the markup in it starts in sc.found
	codeStart := -1
	for _, t := range tokens {
		if last := len(markStarts) - 1; t.kind == closer && last >= 0 {
			sc.nesting(sc.found[markStarts[last]:])
			markStarts = markStarts[:last]
		} else if t.kind == opener {
			markStarts = append(markStarts, len(sc.found))
		}
		before, own := source[:t.start], source[t.start:t.end]
		isCodeEdge := t.kind >= opener && t.mark.Type().Role() == doc.Code
		if codeStart < 0 && !isCodeEdge {
			sc.spans.pass(t, before, own)
		}
		if role := roleName.FindString(own); role != "" && t.kind != literal && sc.dialect == unknownDialect {
			sc.add(format.Active, "MyST role, which MDX would run,", role)
		}
		switch {
		case isCodeEdge && t.kind == opener:
			codeStart = t.start
		case isCodeEdge && codeStart >= 0:
			sc.codeSpan(source[:codeStart], source[codeStart:t.end])
			codeStart = -1
			if isRoleTarget(own) {
				hidden = append(hidden, t)
			}
		case t.kind >= opener && t.link != nil && t.link.style == angled:
			hidden = append(hidden, t)
			if sc.mdx && t.kind == opener {
				sc.jsxSyntax("<" + t.link.text + ">")
			}
		case t.kind == closer && strings.HasPrefix(own, "]"):
			linkEnds = append(linkEnds, t)
		case t.kind == atom && t.node.Role() == doc.Image:
			sc.address(format.ImageAddress, t.node.Attrs().String("src"))
			if sc.mdx && t.link != nil && strings.Contains(t.link.text, "{") {
				sc.active(jsx.name, t.link.text)
			}
		case t.kind == atom && t.node.Role() == doc.HardBreak:
		case t.kind == atom:
			sc.leaf(t.node)
			hidden = append(hidden, t)
		case codeStart >= 0:
			sc.passRawTags(t.text)
			hidden = append(hidden, t)
		case own == `\{` && sc.mayBe("mdx", "vitepress") && endsInAddress(before):
			sc.add(format.Hazard, "is no escape in a bare address: write %7B, or put the address in code", own)
		case own == `\<` && sc.takesEscape(before):
			escapes = append(escapes, t)
		}
		if t.kind == opener && t.mark.Type().Role() == doc.Link {
			sc.address(format.LinkAddress, t.mark.Attrs().String("href"))
		}
	}
	sc.findHazards(true, atBlockStart, hide(hidden...), source) // to a preprocessor, nothing is an escape
	sc.markup(hide(escapes...))
	if sc.mdx {
		sc.jsxSyntax(hide(linkEnds...))
	}
}

// takesEscape reports whether a backslash that follows before keeps "<" from starting a tag.
func (sc *scanner) takesEscape(before string) bool {
	inElement := sc.spans.hasTag && sc.mayBe("jekyll") // kramdown reads no Markdown in <kbd>
	return sc.spelling.takesBackslash('<') && !inElement && !endsInAddress(before)
}

var plainTarget = regexp.MustCompile("^\\s*<[\\w./:#-]+>`+$")

// isRoleTarget reports whether s ends a role as in "{ref}`the tides <tides>`", and would do
// no harm as a tag either.
func isRoleTarget(s string) bool {
	return plainTarget.MatchString(s) && !activeTag.MatchString(strings.TrimSpace(s)) && scriptAddresses(s) == nil
}

// directiveOption matches the options with which a MyST directive reads a file.
var directiveOption = regexp.MustCompile(`(?m)^[\s>]*:?(?:file|url):.*`)

// syntax scans source that is no prose, such as the opening of a container.
func (sc *scanner) syntax(text string) {
	if strings.Contains(text, "{") {
		for _, option := range directiveOption.FindAllString(text, -1) {
			sc.add(format.Active, "include", option)
		}
	}
	sc.findHazards(true, atBlockStart, text, text)
	sc.markup(text)
}

// activeWords are MyST's roles that read files or pass markup through, and kramdown's extensions.
var activeWords = regexp.MustCompile(`\{(?:download|eval|glue[\w:]*|raw[\w-]*)\}.*|\{::.*`)

// markup scans any text that is not code for what a Markdown parser may find in it.
func (sc *scanner) markup(text string) {
	sc.tags(text)
	if strings.Contains(text, "{") {
		sc.attributeLists(text)
		for _, found := range activeWords.FindAllString(text, -1) {
			sc.add(format.Active, "role or extension", found)
		}
	}
	for _, address := range scriptAddresses(text) {
		sc.add(format.ImageAddress, "address", address)
	}
}

// idList matches an attribute list that starts with an id.
var idList = regexp.MustCompile(`^\{#[\pL\pN_][^{}\n]*\}$`)

// findHazards adds the matches in masked of the hazards that are raw, or of the others.
// source is masked as it was written.
func (sc *scanner) findHazards(raw bool, context, masked, source string) {
	for _, h := range sc.hazards {
		if h.raw != raw || !strings.ContainsAny(masked, h.signs) {
			continue
		}
		done := 0
		for _, m := range h.find(context, masked) {
			start := m.signs[0]
			if start < done {
				continue
			}
			done = start + sc.constructLen(source[start:])
			switch {
			case !h.raw || !idList.MatchString(source[start:done]):
				sc.active(h.name, source[start:done])
			case sc.spelling.jinja && sc.spelling.knowsRaw:
				sc.add(format.Hazard, "Jinja would take for a comment: put a space after the brace", source[start:done])
			}
		}
	}
}

// constructLen returns the length of the tag or the braces that s starts with, or else of its line.
func (sc *scanner) constructLen(s string) int {
	if n := templateLen(s, sc.reader.budget); n > 0 {
		return n
	}
	if s[0] == '{' {
		if n := expressionLen(s, sc.reader.budget); n > 0 {
			return n
		}
	}
	return max(len(firstLine(s)), 1)
}

// active adds source, which a build runs, and the pairs that it starts or ends.
func (sc *scanner) active(name, source string) {
	isTemplate := strings.HasPrefix(source, "{{") || strings.HasPrefix(source, "{%")
	dormant := sc.inRaw && isTemplate && !rawTag.MatchString(source)
	text := source
	if name == jsx.name {
		text = withoutProseProps(source)
	}
	sc.found = append(sc.found, format.Markup{Kind: format.Active, Name: name, Text: strings.TrimSpace(text), Dormant: dormant})
	for i := 0; i < len(source) && !dormant; i++ {
		for _, syntax := range [...]*tagSyntax{shortcodeTags, statements, jsxTags} {
			t := syntax.read(source[i:], sc.reader.budget)
			if t.source == "" || syntax == jsxTags && name != jsx.name {
				continue
			}
			if t.depth > 0 {
				sc.add(format.PairStart, name, t.name)
			} else if t.depth < 0 {
				sc.add(format.PairEnd, name, t.name)
			}
			i += len(t.source) - 1
			break
		}
	}
	sc.passRawTags(source)
}

func (sc *scanner) passRawTags(text string) {
	if sc.spelling.knowsRaw && strings.Contains(text, "raw") {
		for _, tag := range rawTag.FindAllStringSubmatch(text, -1) {
			sc.inRaw = tag[1] == ""
		}
	}
}

// address adds href, less its template tags, which may come to nothing.
func (sc *scanner) address(kind format.MarkupKind, href string) {
	for tag := range template.All(href) {
		href = strings.Replace(href, tag, "", 1)
	}
	if href != "" {
		sc.add(kind, "address", href)
	}
}

// proseProp matches a prop of a component whose value a reader sees.
var proseProp = regexp.MustCompile(`^\s(?:` + strings.Join(tagfield.ProseProps(), "|") + `)=("[^"<{]*"|'[^'<{]*')`)

// withoutProseProps returns the JSX tags in source with the values of such props left out.
func withoutProseProps(source string) string {
	if !strings.HasPrefix(trimIndent(source), "<") {
		return source
	}
	var out strings.Builder
	b := newBudget(source, unlimited)
	for source != "" {
		keep, skip := 1, 0
		if m := proseProp.FindStringSubmatch(source); m != nil {
			keep, skip = len(m[0])-len(m[1]), len(m[1])
		} else if source[0] == '"' || source[0] == '\'' {
			keep = strings.IndexByte(source[1:], source[0]) + 2
		} else if source[0] == '{' {
			keep = expressionLen(source, b)
		}
		if keep == 0 { // a brace is not closed
			keep = len(source)
		}
		out.WriteString(source[:keep])
		source = source[keep+skip:]
	}
	return out.String()
}
