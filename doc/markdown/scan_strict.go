package markdown

// This file is the part of the scan for MDX and Vue, which compile a page. What a browser would
// mend stops their build.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/htmlx"
)

func (sc *scanner) isStrict() bool { return sc.mdx || sc.dialect.has(vueTemplates) }

func (sc *scanner) checkStrictSyntax() {
	sc.checkNesting()
	if sc.mdx {
		for s, text := range sc.eachSection(sc.view(notProse)) {
			sc.jsxSyntax(s.start, text)
		}
	}
}

// A bracket is an HTML tag, or an edge of a scope: a block or a mark that becomes an element.
type bracket struct {
	at    int
	opens bool
	tag   string // "" for a scope
}

func (sc *scanner) openScope(at int)  { sc.addBracket(bracket{at: at, opens: true}) }
func (sc *scanner) closeScope(at int) { sc.addBracket(bracket{at: at}) }

func (sc *scanner) scope(start, end int) {
	sc.openScope(start)
	sc.closeScope(end)
}

// cutScope notes that the renderer may end the innermost scope at an offset.
func (sc *scanner) cutScope(at int) {
	sc.closeScope(at)
	sc.openScope(at)
}

// closesOuterBox reports whether the renderer takes the last line of b for the end of a box
// around it. It goes by the number of colons, where our parser counts how many are open:
//
//	::: tip
//	::: info
//	:::       this ends both
//	:::
func (sc *scanner) closesOuterBox(b *block) bool {
	colons := func(box *block) int { return run(sc.text[box.start:], ':') }
	if colons(b) < len(":::") {
		return false
	}
	closing := strings.Count(sc.line(b.last), ":")
	for outer := b.parent; outer.parent != nil; outer = outer.parent {
		if colons(outer) >= len(":::") && colons(outer) <= closing {
			return true
		}
	}
	return false
}

func (sc *scanner) addBracket(b bracket) {
	if sc.isStrict() {
		sc.brackets = append(sc.brackets, b)
	}
}

// pair adds the start or end tag of an element.
func (sc *scanner) pair(at int, kind format.MarkupKind, name string) {
	tag := "<" + name + ">"
	sc.add(at, kind, format.HTMLPair, tag)
	sc.addBracket(bracket{at, kind == format.PairStart, tag})

	// VitePress ends a paragraph at a line that starts with the tag of a block.
	s, _ := sc.sectionAt(at)
	lineStart := sc.starts[sc.lineAt(at)]
	if sc.isStrict() && s.isText && lineStart > s.start && htmlx.IsBlock(name) && isBlank(string(sc.source[lineStart:at])) {
		sc.add(at, format.Hazard, crossesScope, tag)
	}
}

const crossesScope = "would stop the site's build: close a tag in the block, link or emphasis where it starts, or give each tag a line of its own; give a box more colons than those in it"

// checkNesting adds a hazard for each tag that does not pair up within its scope, as in
// "<kbd>*a</kbd>*".
func (sc *scanner) checkNesting() {
	slices.SortStableFunc(sc.brackets, func(a, b bracket) int { return cmp.Compare(a.at, b.at) })
	var open []bracket
	for _, b := range sc.brackets {
		switch {
		case b.opens:
			open = append(open, b)
		case b.tag == "":
			for len(open) > 0 {
				last := open[len(open)-1]
				open = open[:len(open)-1]
				if last.tag == "" {
					break
				}
				sc.add(last.at, format.Hazard, crossesScope, last.tag)
			}
		case len(open) > 0 && open[len(open)-1].tag == b.tag:
			open = open[:len(open)-1]
		default:
			sc.add(b.at, format.Hazard, crossesScope, b.tag)
		}
	}
}

// widePadding matches the start of an item whose content is, in CommonMark, indented code.
var widePadding = regexp.MustCompile(`^(?:[-+*]|\d+[.)])(?: {5}| +\t|\t[ \t])[ \t]*\S`)

// itemPadding adds a hazard for such an item in MDX. That has no indented code, so the item's
// other lines must be indented as far as its first, and where it ends is not where we think.
func (sc *scanner) itemPadding(item *block) {
	first := sc.text[item.start:sc.end(item.first)]
	if sc.mdx && item.last > item.first && widePadding.MatchString(first) {
		sc.add(item.start, format.Hazard, "MDX would end at its first line: put one space after the marker", first)
	}
}

// jsxTag matches a tag that MDX can compile, if it has no expression.
var jsxTag = regexp.MustCompile(`^<(?:/[A-Za-z][\w.-]*\s*|([A-Za-z][\w.-]*)(?:\s+[A-Za-z][\w:-]*(?:\s*=\s*(?:"[^"]*"|'[^']*'))?)*\s*(/?))>`)

var (
	styleProp = regexp.MustCompile(`\sstyle\s*=`)
	lessThan  = regexp.MustCompile(`^< +[^\s|]`) // which is text, unless it ends a cell
)

// jsxSyntax adds a hazard for each "<" that MDX cannot compile in a section, which starts at an offset.
func (sc *scanner) jsxSyntax(at int, text string) {
	const stops = "would stop the MDX build: "
	for {
		i := strings.IndexByte(text, '<')
		if i < 0 {
			return
		}
		at, text = at+i, text[i:]
		code := sc.codeAt(at)
		tag, size := jsxTag.FindStringSubmatch(text), 1
		switch {
		case code != nil && code.doubtIn("mdx") == nil, lessThan.MatchString(text):
		case code != nil: // where tags are not even seen to pair up
			sc.addDoubted(at, firstLine(text), code.doubtIn("mdx"))
		case strings.HasPrefix(text, "<!--") && strings.Contains(text[len("<!--"):], "-->"):
			size = len("<!--") + strings.Index(text[len("<!--"):], "-->")
			sc.add(at, format.Hazard, stops+"write a comment as {/* … */}", "<!--") // any one shows that the site takes them
		case tag == nil:
			sc.reader.budget.spend(len(text), 1)
			word, _, _ := strings.Cut(firstLine(text), " ")
			sc.add(at, format.Hazard, stops+`write \< for the sign, [text](address) for a link, and quotes around a value`, word)
		case htmlx.IsVoid(tag[1]) && tag[2] == "":
			sc.add(at, format.Hazard, stops+`end it with "/>"`, tag[0])
		case styleProp.MatchString(tag[0]):
			sc.add(at, format.Hazard, stops+"React takes no style as text, so leave it out", tag[0])
		default:
			size = len(tag[0])
		}
		at, text = at+size, text[size:]
	}
}

// wellFormedTag matches a start tag that needs no mending, as Vue wants it.
var wellFormedTag = regexp.MustCompile(`^<[\w:.-]+(?:\s+[^\s"'<>/=]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>=` + "`" + `]+))?)*\s*/?>$`)

func (sc *scanner) vueSyntax(at int, tag string) {
	if sc.dialect.has(vueTemplates) && !wellFormedTag.MatchString(tag) {
		sc.add(at, format.Hazard, "would stop the site's build: put spaces between attributes, and quotes around a value", tag)
	}
}

// directiveList matches an attribute list that sets a Vue directive with no value, as "{: .a}" does.
var directiveList = regexp.MustCompile(`^\{(?:[^{}\n]*\s)?[:@][^{}\n]*\}`)

func (sc *scanner) vueBraces(at int) {
	if !sc.dialect.has(vueTemplates) {
		return
	}
	if list := directiveList.FindString(sc.text[at:]); list != "" {
		sc.add(at, format.Hazard, `VitePress would take for a Vue directive: leave out the ":" or "@", or write \{`, list)
	}
}

// strayAttributes matches, in masked prose, the braces that VitePress takes for attributes
// whatever they hold.
var strayAttributes = regexp.MustCompile(`(?m)` +
	`(?:\x02|(?:://|www\.|\w@)[^\s{]*)\{[^{}]+\}` + // after markup, or a bare address
	`|\{[^{}]+\}\s*$` + // at the end of a line
	`|\A[-*_\x02]{3,} ?\{[^{}]+`) // after the signs of a rule

func (sc *scanner) strayBraces(source inlineSource, tokens []token) {
	if !sc.dialect.has(vueTemplates) {
		return
	}
	masked := maskSyntax(source.text, tokens)
	for _, t := range tokens {
		if t.kind == atom && t.node.Role() == doc.Image { // whose alt text is read as a line of its own
			masked += "\n" + t.node.Attrs().String("alt")
		}
	}
	sc.strayBracesIn(source.lines[0].Start, masked)
}

func (sc *scanner) strayBracesIn(at int, masked string) {
	if !sc.dialect.has(vueTemplates) {
		return
	}
	for _, list := range strayAttributes.FindAllString(masked, -1) {
		sc.add(at, format.Hazard, `VitePress would take for attributes: write \{`, strings.Trim(list, "\x01\x02"))
	}
}
