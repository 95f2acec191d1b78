package markdown

// This file lists all in a file that a renderer might run or follow. Package vet compares
// the lists from before and after a write of Markdown.
//
// Our parser's view is not enough, since a passage goes into the file as it is. To it,
//
//	\<img src=x onerror=f()>
//
// is text, and to Python-Markdown a backslash and a live tag. So the scan goes by patterns,
// over all source but code, which the bans of ban.go cover. It errs on the side of finding
// too much: a false alarm costs an agent an escape, and the owner nothing, since what a
// file has already may always be repeated.

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/htmlx"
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
	found    []format.Markup
}

type namedHazard struct {
	hazard
	name string
}

// scan returns the markup in t, which is s or a passage for it.
func (s *Source) scan(t *tree) []format.Markup {
	sc := &scanner{tree: t, spelling: s.habits().spelling, reader: newInlineReader(t.environment, newBudget(t.text+t.text, unlimited))}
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
		return []format.Markup{{Kind: format.Active, Name: "text that is too costly to check", Text: t.text}}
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
		sc.fences(b)
	case n.Role() == doc.TableRow:
		sc.cells(b)
	case n.Type().InlineContent():
		sc.textblock(b, inProse)
	case b.raw != nil:
		sc.syntax(sc.join(b.lines) + unclosedTagEnd)
	default:
		for _, value := range n.Attrs().All() {
			if text, ok := value.(string); ok {
				sc.syntax(text)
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

// unclosedTagEnd ends a tag that raw HTML leaves open, as what follows it in a page would.
const unclosedTagEnd = `"'>`

func (sc *scanner) leaf(n *doc.Node) {
	source := n.Source()
	syntax, _ := SyntaxOf(n)
	switch {
	case syntax.Active && scriptLen(trimIndent(source)) == 0:
		sc.active(syntax.Name, source)
		return
	case is(n, htmlBlock):
		source += unclosedTagEnd
	case sc.mdx && is(n, hiddenBlock):
		return // a comment in braces
	case sc.mdx && !is(n, blockSuffix) && strings.Contains(source, "{"):
		if strings.HasPrefix(source, "$") { // any such formula shows that the site reads math
			sc.add(format.Active, "math with braces, which MDX runs unless the site reads math", "$…$")
		} else {
			sc.active(jsx.name, source)
		}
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
	source := sc.join(b.lines)
	tokens := sc.reader.read(source, at)
	text := []byte(source) // less code, and less the leaves, which are scanned on their own
	hide := func(t token) {
		for i := t.start; i < t.end; i++ {
			text[i] = markupMask
		}
	}
	inCode := false
	for _, t := range tokens {
		switch {
		case t.kind >= opener:
			isAngled := t.link != nil && t.link.style == angled
			inCode = t.kind == opener && t.mark.Type().Role() == doc.Code
			if isAngled {
				hide(t)
			}
			if t.kind == opener && t.mark.Type().Role() == doc.Link {
				sc.address(format.LinkAddress, t.mark.Attrs().String("href"))
			}
		case t.kind == atom && t.node.Role() == doc.Image:
			sc.address(format.ImageAddress, t.node.Attrs().String("src"))
		case t.kind == atom:
			sc.leaf(t.node)
			hide(t)
		case inCode:
			sc.passRawTags(t.text)
			hide(t)
		case t.kind == spelled && source[t.start:t.end] == `\<` && sc.spelling.takesBackslash('<'):
			hide(t)
		}
	}
	sc.source(string(text))
	context := inMidLine
	if b.node.Role() == doc.Paragraph {
		context = atBlockStart
	}
	sc.findHazards(false, context, maskSyntax(source, tokens), source)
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
	sc.source(text)
}

var (
	// activeWords are MyST's roles that read files or pass markup through, and kramdown's extensions.
	activeWords = regexp.MustCompile(`\{(?:download|eval|glue[\w:]*|raw[\w-]*)\}.*|\{::.*`)
	// scriptAddress matches where some renderer would link to a script, in text without spaces.
	scriptAddress = regexp.MustCompile(`(?i)(?:\]\(|\]:|\[\[|[<=}]|:[\w-]+:)["'<]*((?:javascript|vbscript|data):[^)"'>]*)`)
)

// source scans any text that is not code.
func (sc *scanner) source(text string) {
	sc.findHazards(true, atBlockStart, text, text)
	sc.tags(text)
	if strings.Contains(text, "{") {
		sc.attributeLists(text)
		for _, found := range activeWords.FindAllString(text, -1) {
			sc.add(format.Active, "role or extension", found)
		}
	}
	if strings.ContainsAny(text, ":&") {
		squeezed := strings.Map(func(r rune) rune {
			if r <= ' ' || r == '\\' {
				return -1
			}
			return r
		}, html.UnescapeString(text))
		for _, found := range scriptAddress.FindAllStringSubmatch(squeezed, -1) {
			sc.add(format.ImageAddress, "address", found[1])
		}
	}
}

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
			if start >= done {
				done = start + sc.constructLen(source[start:])
				sc.active(h.name, source[start:done])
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

var htmlStart = regexp.MustCompile(`<!--|</?[A-Za-z][\w:.-]*[\s/>]|<[?!][A-Za-z\[]`)

// tags adds each HTML start tag in text, and the pairs that tags and comments start or end.
// A tag that starts a script comes with the script.
func (sc *scanner) tags(text string) {
	commentEnd := 0
	for _, at := range htmlStart.FindAllStringIndex(text, -1) {
		rest := text[at[0]:]
		z := html.NewTokenizer(strings.NewReader(rest))
		kind := z.Next()
		size, dormant := len(z.Raw()), at[0] < commentEnd
		sc.reader.budget.spend(size, 1)
		name, _ := z.TagName()
		switch {
		case kind == html.ErrorToken: // no renderer takes a tag that never ends
		case strings.HasPrefix(rest, "<!--"):
			commentEnd = max(commentEnd, at[0]+size)
			if !strings.HasSuffix(rest[:size], "-->") {
				sc.add(format.PairStart, format.HTMLPair, "<!--")
			}
		case kind == html.EndTagToken:
			if !dormant {
				sc.add(format.PairEnd, format.HTMLPair, "<"+string(name)+">")
			}
		default:
			source := rest[:max(size, scriptLen(rest))]
			sc.found = append(sc.found, format.Markup{Kind: format.HTMLTag, Name: "HTML", Text: source, Dormant: dormant})
			if kind == html.StartTagToken && !dormant && !htmlx.IsVoid(string(name)) {
				sc.add(format.PairStart, format.HTMLPair, "<"+string(name)+">")
			}
		}
	}
}

var (
	braces       = regexp.MustCompile(`\{(?:[^{}"'\n]|"[^"\n]*"|'[^'\n]*'|["'])*\}`)
	attributeKey = regexp.MustCompile(`(?:^\{:?|[\s,])([@:]?[A-Za-z_][\w:.-]*)\s*=|[\s{:](v-[\w:.-]+)`)
	// harmlessKeys are the attributes and options that may be set in braces. The shortest are
	// for formulas, as in "\sum_{i=1}".
	harmlessKeys = regexp.MustCompile(`(?i)^(?:` + strings.Join(strings.Fields(`[a-z] [a-hj-z][a-z] id class title alt lang dir
		align width height target rel loading start name caption label icon collapse appearance open markdown
		fig-[a-z]+ tbl-[a-z]+ layout[a-z-]* hl_[a-z]+ line[a-z-]* anchorlinenos startfrom emphasize-lines
		filename tab code-[a-z-]+ data-toc-label`), "|") + `)$`)
)

// attributeLists adds those in text that set what is not known to be harmless.
func (sc *scanner) attributeLists(text string) {
	for _, list := range braces.FindAllString(text, -1) {
		for _, key := range attributeKey.FindAllStringSubmatch(quoted.ReplaceAllString(list, `"" `), -1) {
			if !harmlessKeys.MatchString(key[1]) && !strings.HasPrefix(list, "{%") {
				sc.add(format.Active, "attribute list", list)
				break
			}
		}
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
