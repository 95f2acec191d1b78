package markdown

// This file is the part of the scan that finds HTML tags, attribute lists and addresses
// of scripts, and the tags that would stop the build of an MDX or Vue page.

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/htmlx"
)

// unclosedTagEnd ends a tag that raw HTML leaves open, as what follows it in a page would.
const unclosedTagEnd = `"'>`

var htmlStart = regexp.MustCompile(`<!--|</?[A-Za-z][\w:.-]*(?:[\s/>]|$)|<[?!][A-Za-z\[]`)

// An htmlToken is a tag or a comment. A tag that does not end is an [html.ErrorToken].
type htmlToken struct {
	kind       html.TokenType
	name, text string
	start      int
}

// htmlTokens returns all that start in text, even inside another, since renderers differ on
// where one ends. A tag that starts a script comes with the script.
func (sc *scanner) htmlTokens(text string) (list []htmlToken) {
	for _, at := range htmlStart.FindAllStringIndex(text, -1) {
		rest := text[at[0]:]
		z := html.NewTokenizer(strings.NewReader(rest))
		kind := z.Next()
		size := max(len(z.Raw()), scriptLen(rest))
		sc.reader.budget.spend(size, stepsPerTagByte)
		name, _ := z.TagName()
		list = append(list, htmlToken{kind, string(name), rest[:size], at[0]})
		sc.inTag = sc.inTag || kind == html.ErrorToken
	}
	return list
}

const stepsPerTagByte = 16

// markdownSwitch matches the attribute that lets a box hold Markdown.
var markdownSwitch = regexp.MustCompile(`^(<(?:div|details)(?: [\w-]+(?:="[^"]*")?)*?) markdown="1"`)

// tags adds each HTML start tag in text, and the pairs that tags and comments start or end.
func (sc *scanner) tags(text string) {
	commentEnd := 0
	for _, t := range sc.htmlTokens(text) {
		dormant := t.start < commentEnd
		switch {
		case t.kind == html.ErrorToken:
			sc.restOfTag(t.text + " ")
		case strings.HasPrefix(t.text, "<!--"):
			commentEnd = max(commentEnd, t.start+len(t.text))
			if !strings.HasSuffix(t.text, "-->") {
				sc.add(format.PairStart, format.HTMLPair, "<!--")
			}
		case t.kind == html.EndTagToken:
			if !dormant {
				sc.add(format.PairEnd, format.HTMLPair, "<"+t.name+">")
				sc.openElements = max(sc.openElements-1, 0)
			}
		default:
			sc.found = append(sc.found, format.Markup{Kind: format.HTMLTag, Name: "HTML", Text: markdownSwitch.ReplaceAllString(t.text, "$1"), Dormant: dormant})
			if t.kind == html.StartTagToken && !dormant && !htmlx.IsVoid(t.name) {
				sc.add(format.PairStart, format.HTMLPair, "<"+t.name+">")
				sc.openElements++
			}
		}
	}
}

// restOfTag scans text that follows the start of a tag with no end in its block. Pandoc and
// MDX look for that end past blank lines.
func (sc *scanner) restOfTag(text string) {
	if !sc.inTag || !sc.mayBe("pandoc", "mkdocs", "jekyll") {
		return
	}
	for _, at := range activeTag.FindAllStringIndex(text, -1) {
		found := text[at[0]:at[1]] + firstLine(text[at[1]:min(at[1]+200, len(text))])
		sc.add(format.Hazard, `the site's renderer may take for part of a tag: write the "<" before it as &lt;`, strings.TrimSpace(found))
	}
}

// nesting adds a hazard for each HTML tag in list, the markup of one textblock or mark, that
// does not pair up there, as in "<kbd>*a</kbd>*". A browser mends that, but MDX and Vue stop.
func (sc *scanner) nesting(list []format.Markup) {
	if !sc.mdx && !sc.dialect.has(vueTemplates) {
		return
	}
	sc.reader.budget.spend(len(list), 1)
	var open, unpaired []string
	for _, m := range list {
		switch {
		case m.Name != format.HTMLPair:
		case m.Kind == format.PairStart:
			open = append(open, m.Text)
		case m.Kind == format.PairEnd && len(open) > 0 && open[len(open)-1] == m.Text:
			open = open[:len(open)-1]
		case m.Kind == format.PairEnd:
			unpaired = append(unpaired, m.Text)
		}
	}
	for _, tag := range append(unpaired, open...) {
		sc.add(format.Hazard, "would stop the site's build: close a tag in the paragraph, link or emphasis where it starts, or give each tag a line of its own", tag)
	}
}

// jsxTag matches a tag that MDX can compile, if it has no expression.
var jsxTag = regexp.MustCompile(`^<(?:/[A-Za-z][\w.-]*\s*|([A-Za-z][\w.-]*)(?:\s+[A-Za-z][\w:-]*(?:\s*=\s*(?:"[^"]*"|'[^']*'))?)*\s*(/?))>`)

var styleProp = regexp.MustCompile(`\sstyle\s*=`)

// jsxSyntax adds a hazard for each "<" in text that MDX cannot compile.
func (sc *scanner) jsxSyntax(text string) {
	const stops = "would stop the MDX build: "
	for {
		i := strings.IndexByte(text, '<')
		if i < 0 {
			return
		}
		text = text[i:]
		tag, size := jsxTag.FindStringSubmatch(text), 1
		switch {
		case strings.HasPrefix(text, "< "):
		case strings.HasPrefix(text, "<!--") && strings.Contains(text[len("<!--"):], "-->"):
			size = len("<!--") + strings.Index(text[len("<!--"):], "-->")
			sc.add(format.Hazard, stops+"write a comment as {/* … */}", "<!--") // any one shows that the site takes them
		case tag == nil:
			sc.reader.budget.spend(len(text), 1)
			word, _, _ := strings.Cut(firstLine(text), " ")
			sc.add(format.Hazard, stops+`write \< for the sign, [text](address) for a link, and quotes around a value`, word)
		case htmlx.IsVoid(tag[1]) && tag[2] == "":
			sc.add(format.Hazard, stops+`end it with "/>"`, tag[0])
		case styleProp.MatchString(tag[0]):
			sc.add(format.Hazard, stops+"React takes no style as text, so leave it out", tag[0])
		default:
			size = len(tag[0])
		}
		text = text[size:]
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
	// handlerInBraces matches a list that sets a handler or a style, wherever its quotes are taken to end.
	handlerInBraces = regexp.MustCompile(`(?i)\{(?:[^{}]|\\[{}]|"[^"]*"|'[^']*')*?\b(?:on[a-z]{3,}|style)=[^\s{]\S*`)
	// openList matches a kramdown list with no end in its block. kramdown looks for one past blank lines.
	openList = regexp.MustCompile(`(?:^|[^\\])(\{:(?:\\\}|[^}])*)$`)
	// strayBraces matches, in masked prose, those that VitePress takes for attributes whatever they hold.
	strayBraces = regexp.MustCompile(`(?m)\x02\{[^{}]+\}|\{[^{}]+\}\s*$`)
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
	for _, list := range handlerInBraces.FindAllString(text, -1) {
		sc.add(format.Active, "attribute list", list)
	}
	if open := openList.FindStringSubmatch(text); open != nil && sc.mayBe("jekyll") {
		sc.add(format.Hazard, `Jekyll would take for the start of an attribute list: close it, or write \{`, firstLine(open[1]))
	}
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
	for _, found := range scriptAddress.FindAllStringSubmatch(squeezed, -1) {
		list = append(list, found[1])
	}
	return list
}
