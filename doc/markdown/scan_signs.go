package markdown

// This file is the part of the scan that searches a file for the signs of active syntax:
// template tags, includes, expressions, attribute lists and the addresses of scripts.

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/tagfield"
)

// A namedHazard is a hazard that would be active.
type namedHazard struct {
	hazard
	name    string
	dialect string // one in which it is
}

// activeHazards returns those of the file's dialect or, if that is not known, of any.
func (sc *scanner) activeHazards() (list []namedHazard) {
	for _, h := range sc.spelling.rule.hazards {
		if h.active {
			list = append(list, namedHazard{h, "template tag", sc.dialect.name})
		}
	}
	var seen []*extension
	for _, d := range dialects {
		for _, e := range d.extensions {
			if !e.active || !sc.mayBe(d.name) || slices.Contains(seen, e) {
				continue
			}
			seen = append(seen, e)
			for _, h := range e.escape.hazards {
				list = append(list, namedHazard{h, e.name, d.name})
			}
		}
	}
	return list
}

// looseFrontMatter matches the start of what is front matter only to some. gray-matter needs no
// end, and runs what follows "---js". Hugo skips blank lines, and takes JSON and Org mode.
var looseFrontMatter = regexp.MustCompile(`^\s*(---(?:[^-\n].*)?(?m:$)|\+\+\+|\{\s*"|#\+\w+:)`)

func (sc *scanner) searchSigns() {
	markup, prose := sc.view(covered), sc.view(notProse)
	if found := looseFrontMatter.FindStringSubmatch(markup); found != nil {
		sc.add(0, format.Hazard, "a site generator may take for the start of front matter: write *** for a rule, or put other text first", found[1])
	}
	for _, m := range sc.inCode {
		sc.active(0, "template tag", m.text)
	}
	for _, h := range sc.activeHazards() {
		if h.raw {
			sc.searchSource(h)
		} else {
			sc.searchProse(h, prose)
		}
	}
	for s, text := range sc.eachSection(markup) {
		if strings.Contains(text, "{") {
			sc.searchBraces(s.start, sc.withoutEscapedBraces(s.start, text))
		}
		for _, address := range scriptAddresses(text) {
			sc.add(s.start, format.ImageAddress, "address", address)
		}
	}
}

// idList matches an attribute list that starts with an id.
var idList = regexp.MustCompile(`^\{#[\pL\pN_][^{}\n]*\}$`)

// searchSource adds the matches of h, which is for a preprocessor. To that, nothing is an escape
// or a block. A match that is all in one piece of code is left to the bans.
func (sc *scanner) searchSource(h namedHazard) {
	source, done := string(sc.source), 0
	for _, m := range h.find(atBlockStart, source) {
		start := m.signs[0]
		code := sc.codeAt(start)
		isListed := code == nil && sc.exposure[start] == covered && sc.exposure[m.end-1] == covered
		if start < done || isListed || code != nil && m.end <= code.end {
			continue
		}
		done = start + sc.constructLen(source[start:])
		switch text := source[start:done]; {
		case !idList.MatchString(text):
			sc.active(start, h.name, text)
		case sc.spelling.jinja && sc.spelling.knowsRaw:
			sc.add(start, format.Hazard, "Jinja would take for a comment: put a space after the brace", text)
		}
	}
}

var (
	// notJavaScript matches the start of an attribute list that MDX cannot run.
	notJavaScript = regexp.MustCompile(`^\{ *(?:[#:]|\.\pL|-\})`)
	directiveName = regexp.MustCompile(`^\{[A-Za-z][\w-]*\}$`)
)

// searchProse adds the matches of h, which is for a Markdown parser, in each line of prose.
func (sc *scanner) searchProse(h namedHazard, prose string) {
	done := 0
	for s, text := range sc.eachSection(prose) {
		at, context := s.start, atBlockStart
		isParagraph := s.isText // so far, to every renderer
		for line := range strings.Lines(text) {
			if strings.ContainsAny(line, h.signs) {
				for _, m := range h.find(context, line) {
					if start := at + m.signs[0]; start >= done {
						done = sc.proseMatch(h, start)
					}
				}
			}
			isParagraph = isParagraph && !mayEndBlock(sc.text[at:at+len(line)])
			at, context = at+len(line), atBlockStart
			if isParagraph {
				context = inMidLine
			}
		}
	}
}

// mayEndBlock reports whether a line of a paragraph is a block of its own in some dialect.
func mayEndBlock(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && (strings.ContainsAny(line[:1], "<{:$") || strings.ContainsAny(line[len(line)-1:], ">}"))
}

// proseMatch adds the match of h at an offset, and returns its end.
func (sc *scanner) proseMatch(h namedHazard, start int) (end int) {
	_, sectionEnd := sc.sectionAt(start)
	rest := sc.text[start:sectionEnd]
	text := rest[:sc.constructLen(rest)]
	code := sc.codeAt(start)
	switch {
	case code != nil && code.doubtIn(h.dialect) == nil:
		return start + 1
	case code != nil:
		sc.addDoubted(start, text, code.doubtIn(h.dialect))
	case sc.dialect != unknownDialect || h.name != jsx.name:
		sc.active(start, h.name, text)
	case notJavaScript.MatchString(text) && !sc.mdx:
		return start + 1
	case strings.HasSuffix(sc.text[:start], ":::") && directiveName.MatchString(text):
		sc.active(start, undetectedJSX, ":::{…}") // any one shows that the site reads directives
	default:
		sc.active(start, undetectedJSX, text)
	}
	return start + len(text)
}

// undetectedJSX names braces that may well be a role or an attribute list.
const undetectedJSX = `braces that MDX would run (write \{ for text)`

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
func (sc *scanner) active(at int, name, source string) {
	isTemplate := strings.HasPrefix(source, "{{") || strings.HasPrefix(source, "{%")
	dormant := sc.isRaw(at) && isTemplate && !rawTag.MatchString(source)
	text := source
	if name == jsx.name {
		text = withoutProseProps(source)
	}
	sc.found = append(sc.found, finding{at, format.Markup{Kind: format.Active, Name: name, Text: strings.TrimSpace(text), Dormant: dormant}})
	for i := 0; i < len(source) && !dormant; i++ {
		for _, syntax := range [...]*tagSyntax{shortcodeTags, statements, jsxTags} {
			t := syntax.read(source[i:], sc.reader.budget)
			if t.source == "" || syntax == jsxTags && name != jsx.name {
				continue
			}
			switch {
			case t.name == "raw" && sc.spelling.knowsRaw: // see findRawTags
			case t.depth > 0:
				sc.add(at, format.PairStart, name, t.name)
			case t.depth < 0:
				sc.add(at, format.PairEnd, name, t.name)
			}
			i += len(t.source) - 1
			break
		}
	}
}

// findRawTags adds the pairs of "{% raw %}", and notes where they turn template tags off.
// They often start or end in code.
func (sc *scanner) findRawTags() {
	if !sc.spelling.knowsRaw {
		return
	}
	for _, tag := range rawTag.FindAllStringSubmatchIndex(sc.text, -1) {
		opens, isOff := tag[2] < 0, len(sc.rawTags)%2 == 1
		if opens != isOff {
			sc.rawTags = append(sc.rawTags, tag[0])
		}
		if opens {
			sc.add(tag[0], format.PairStart, liquidTags.name, "raw")
		} else {
			sc.add(tag[0], format.PairEnd, liquidTags.name, "raw")
		}
	}
}

func (sc *scanner) isRaw(offset int) bool { return sort.SearchInts(sc.rawTags, offset)%2 == 1 }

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

var (
	quoted       = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	braces       = regexp.MustCompile(`\{(?:[^{}"'\n]|"[^"\n]*"|'[^'\n]*'|["'])*\}`)
	attributeKey = regexp.MustCompile(`(?:^\{:?|[\s,])([@:]?[A-Za-z_][\w:.-]*)\s*=|[\s{:](v-[\w:.-]+)`)
	// harmlessKeys are the attributes and options that may be set in braces. The shortest are
	// for formulas, as in "\sum_{i=1}".
	harmlessKeys = regexp.MustCompile(`(?i)^(?:` + strings.Join(strings.Fields(`[a-z] [a-hj-z][a-z] id class title alt lang dir
		align width height target rel loading start name caption label icon collapse appearance open markdown
		fig-[a-z]+ tbl-[a-z]+ layout[a-z-]* hl_[a-z]+ line[a-z-]* anchorlinenos startfrom emphasize-lines
		filename tab code-[a-z-]+ data-toc-label`), "|") + `)$`)
	// handlerInBraces matches a list that sets a handler or a style, wherever its quotes are taken to end.
	handlerInBraces = regexp.MustCompile(`(?i)\{(?:[^{}]|\\[{}]|"[^"]*"|'[^']*')*?\b(?:on[a-z]{3,}|style)=[^\s{]\S*`)
	// activeWords are MyST's roles that read files or pass markup through, kramdown's
	// extensions, and Pandoc's mark for raw code.
	activeWords = regexp.MustCompile(`\{(?:download|eval|glue[\w:]*|raw[\w-]*)\}.*|\{::.*|\{\s*=\w.*`)
	// directiveOption matches the options with which a MyST directive reads a file.
	directiveOption = regexp.MustCompile(`(?m)^[\s>]*:?(?:file|url):.*`)
)

// searchBraces adds the attribute lists in a section that set what is not known to be harmless,
// and the roles and directives that read files. In code that is in doubt, only handlers count.
func (sc *scanner) searchBraces(start int, text string) {
	for _, match := range handlerInBraces.FindAllStringIndex(text, -1) {
		at, list := start+match[0], text[match[0]:match[1]]
		if code := sc.codeAt(at); code != nil {
			sc.addDoubted(at, list, code.doubts[0])
		} else {
			sc.add(at, format.Active, "attribute list", list)
		}
	}
	search := func(pattern *regexp.Regexp, name string, isActive func(string) bool) {
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			at := start + match[0]
			if sc.codeAt(at) == nil && isActive(text[match[0]:match[1]]) {
				sc.add(at, format.Active, name, sc.text[at:start+match[1]])
			}
		}
	}
	always := func(string) bool { return true }
	search(braces, "attribute list", setsUnknownKey)
	search(activeWords, "role or extension", always)
	if s, _ := sc.sectionAt(start); !s.isText {
		search(directiveOption, "include", always)
	}
}

// withoutEscapedBraces masks them in text, which starts at an offset.
func (sc *scanner) withoutEscapedBraces(start int, text string) string {
	out := []byte(text)
	for i := range out {
		if out[i] == '{' && sc.isEscaped(start+i) {
			out[i] = escapeMask
		}
	}
	return string(out)
}

func setsUnknownKey(list string) bool {
	if strings.HasPrefix(list, "{%") {
		return false
	}
	keys := attributeKey.FindAllStringSubmatch(quoted.ReplaceAllString(list, `"" `), -1)
	return slices.ContainsFunc(keys, func(key []string) bool { return !harmlessKeys.MatchString(key[1]) })
}

// scriptAddress matches where some renderer would link to a script, in text without spaces.
var scriptAddress = regexp.MustCompile(`(?i)(?:\]\(|\]:|\[\[|[<=}]|:[\w-]+:)["'<]*((?:javascript|vbscript|data):[^)"'>]*)`)

// scriptAddresses returns those that some renderer may find in text.
func scriptAddresses(text string) (list []string) {
	if !strings.ContainsAny(text, ":&") {
		return nil
	}
	squeezed := strings.Map(func(r rune) rune {
		if r <= ' ' || r == '\\' {
			return -1
		}
		return r
	}, html.UnescapeString(text))
	if lower := strings.ToLower(squeezed); !strings.Contains(lower, "script:") && !strings.Contains(lower, "data:") {
		return nil
	}
	for _, found := range scriptAddress.FindAllStringSubmatch(squeezed, -1) {
		list = append(list, found[1])
	}
	return list
}
