package markdown

import (
	"strings"
	"sync"

	gfm "github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// A grammar is a list of extensions, made ready for parsing.
type grammar struct {
	extensions []*extension
	departures departure
	guessing   bool // see [lineStart]

	// The rules, by the byte that their syntax starts with. Those for indented lines
	// are under a space.
	blockRules  [256][]ruleOf[blockRule]
	inlineRules [256][]ruleOf[inlineRule]

	startsInline [256]bool // any inline syntax has one of these bytes; "!" needs "[" too

	blocks parser.Parser // leaves inline content unread
	inline parser.Parser
	// Seeking bare links costs a call for each word, so it has its own parser.
	inlineWithBareLinks func() parser.Parser
}

// A ruleOf is a rule, with the extension that it is of.
type ruleOf[Rule any] struct {
	rule Rule
	*extension
}

func newGrammar(extensions []*extension, guessing bool) *grammar {
	g := &grammar{extensions: extensions, guessing: guessing}
	for _, e := range extensions {
		g.departures |= e.departures
		for _, rule := range e.blocks {
			starts := rule.starts
			if starts == "" {
				starts = " "
			}
			for _, c := range []byte(starts) {
				g.blockRules[c] = append(g.blockRules[c], ruleOf[blockRule]{rule, e})
			}
		}
		for _, rule := range e.inlines {
			for _, c := range []byte(rule.starts) {
				g.inlineRules[c] = append(g.inlineRules[c], ruleOf[inlineRule]{rule, e})
			}
		}
	}
	var blockStarts, inlineStarts []byte
	for c := range byte(128) {
		if g.blockRules[c] != nil && c != ' ' {
			blockStarts = append(blockStarts, c)
		}
		if g.inlineRules[c] != nil {
			inlineStarts = append(inlineStarts, c)
		}
		g.startsInline[c] = g.inlineRules[c] != nil && c != '!' || strings.IndexByte("*_~`[<", c) >= 0
	}
	g.blocks = parser.New(append(commonBlocks(g.departures),
		parser.WithBlockParsers(
			util.Prioritized[parser.BlockParser](extensionBlocks{g, blockStarts}, 50),
			util.Prioritized[parser.BlockParser](extensionBlocks{g, nil}, 450), // before indented code
			util.Prioritized[parser.BlockParser](eagerParagraphs{parser.NewParagraphParser()}, 1001)),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](definitions{}, 100)),
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](skipInline{}, 0)),
		parser.WithExtensions(gfm.NewFootnoteParser()))...)
	g.inline = newInlineParser(inlineStarts)
	g.inlineWithBareLinks = sync.OnceValue(func() parser.Parser { return newInlineParser(inlineStarts, gfm.NewLinkifyParser()) })
	return g
}

// departs reports whether some extension of g makes the departure d.
func (g *grammar) departs(d departure) bool { return g.departures&d != 0 }

// opening returns the block that opens at l, and its extension, or nils. deep says
// that the line is indented by four columns or more.
func (g *grammar) opening(l *lineStart, key byte, deep bool) (*opening, *extension) {
	l.guessing = g.guessing
	for _, r := range g.blockRules[key] {
		allowed := !deep || g.departs(anyIndentation) || r.rule.indented && !l.inParagraph
		if !allowed || !strings.Contains(l.line, r.rule.needs) {
			continue
		}
		l.scan.budget.spend(1, stepsPerNode/4)
		if o := r.rule.read(l); o != nil {
			return o, r.extension
		}
	}
	return nil, nil
}

// mayOpen reports whether any rule under key need be asked about line.
func (g *grammar) mayOpen(line string, key byte) bool {
	for _, r := range g.blockRules[key] {
		if strings.Contains(line, r.rule.needs) {
			return true
		}
	}
	return false
}

// opensBlock reports whether text, as a line of a paragraph and what follows it,
// could be read as the start of a block of some extension.
func (g *grammar) opensBlock(text string, first, atTop bool, b *budget) bool {
	if text == "" || text[0] == ' ' || g.blockRules[text[0]] == nil {
		return false
	}
	l := &lineStart{
		rest: text, line: firstLine(text),
		atTop: atTop, inParagraph: !first, touching: !first, above: plainParagraph,
		scan: newBlockScan(text, b),
	}
	o, _ := g.opening(l, text[0], false)
	return o != nil
}

// maxSuffix bounds the length of a block's suffix.
const maxSuffix = 256

// suffixStart returns where the suffix of s starts, with the space before it, or
// len(s) if it has none.
func (g *grammar) suffixStart(s string) int {
	start, _ := g.suffix(s)
	return start
}

// suffix is like suffixStart, and also returns the suffix's extension.
func (g *grammar) suffix(s string) (start int, _ *extension) {
	at := suffixOpener(s)
	if at < 0 {
		return len(s), nil
	}
	start = len(strings.TrimRight(s[:at], " \t\n"))
	if at > 0 && start == at {
		return len(s), nil
	}
	for _, e := range g.extensions {
		if e.suffix != nil && e.suffix.MatchString(s[at:]) {
			return start, e
		}
	}
	return len(s), nil
}

// suffixOpener returns the offset of the brace, bracket or caret with which a suffix of s
// would start, or -1.
func suffixOpener(s string) int {
	from := max(0, len(s)-maxSuffix)
	at := -1
	switch {
	case strings.HasSuffix(s, "}"):
		at = strings.LastIndexByte(s[from:], '{')
	case strings.HasSuffix(s, "]"):
		at = strings.LastIndexByte(s[from:], '[')
	default:
		for i := len(s) - 1; i >= from && s[i] != ' ' && at < 0; i-- {
			if s[i] == '^' {
				at = i - from
			}
		}
	}
	if at < 0 {
		return -1
	}
	return from + at
}
