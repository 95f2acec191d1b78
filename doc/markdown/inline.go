package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/doc"
)

// An environment is what the rest of a file decides about its inline content.
type environment struct {
	dialect     *Dialect
	grammar     *grammar
	definitions []parser.LinkDefinition
	footnotes   map[string]bool // by label, in lower case
	mdx         bool
}

// A place is a kind of inline content.
type place uint8

const (
	inProse place = iota // a paragraph, or an underlined heading
	inLine               // a heading that must fit one line
	inCell
)

// An inlineReader reads the inline content of one block at a time, given
// without the prefixes of its lines. Reading a file and checking an edit go the
// same way, so they cannot disagree.
type inlineReader struct {
	environment
	budget      *budget
	usual, bare *pass
	brackets    *brackets
	marks       map[string]int
	sawTemplate bool

	src    string
	place  place
	at     int // how much of src the tokens cover
	tokens []token
	lines  []text.Segment
	nodes  []*doc.Node
}

var readerKey = parser.NewContextKey()

func newInlineReader(env environment, b *budget) *inlineReader {
	r := &inlineReader{environment: env, budget: b, marks: map[string]int{}}
	r.usual = r.newPass(r.grammar.inline)
	r.brackets = bracketsOf(r.usual.pc)
	return r
}

// A pass is a parser with a context of its own, which goldmark tunes to it.
type pass struct {
	parser.Parser
	pc      parser.Context
	options []parser.ParseOption
}

func (r *inlineReader) newPass(p parser.Parser) *pass {
	pc := parser.NewContext()
	for _, def := range r.definitions {
		pc.AddLinkDefinition(def)
	}
	return &pass{p, pc, []parser.ParseOption{parser.WithContext(pc)}}
}

func newInlineParser(triggers []byte, extensions ...parser.Extension) parser.Parser {
	return parser.New(parser.WithDefaultParsers(false), inlineParsers(),
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](wholeInput{}, 0)),
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](extensionInlines{triggers}, 50)),
		parser.WithExtensions(append(extensions, gfm.NewStrikethroughParser())...))
}

// defines reports whether the file has a link definition with a label.
func (r *inlineReader) defines(label string) bool {
	_, ok := r.usual.pc.LinkDefinition(util.ToLinkReference([]byte(label)))
	return ok
}

// read returns the tokens of src, which are valid until the next call.
func (r *inlineReader) read(src string, p place) []token {
	end, suffix := len(src), (*extension)(nil)
	if p != inCell {
		end, suffix = r.grammar.suffix(src)
	}
	if suffix != nil && src[len(src)-1] == ']' && r.defines(strings.Trim(src[end:], " \t\n[]")) {
		end = len(src) // it is a link
	}
	r.src, r.place, r.at, r.tokens = src[:end], p, 0, r.tokens[:0]
	if r.grammar.hasSyntax(r.src) {
		r.children(r.parse(r.usual), 0)
	}
	r.text(end)
	if r.mayHaveBareLinks() {
		r.budget.spendOnBareLinks(r.src)
		r.at, r.tokens = 0, r.tokens[:0]
		if r.bare == nil {
			r.bare = r.newPass(r.grammar.inlineWithBareLinks())
		}
		r.children(r.parse(r.bare), 0)
		r.text(end)
	}
	r.src = src
	if end < len(src) {
		r.atom(len(src), suffix.leaf(blockSuffix, src[end:]))
	}
	return r.tokens
}

// hasSyntax reports whether s may be more than text.
func (g *grammar) hasSyntax(s string) bool {
	for i := range len(s) {
		if g.startsInline[s[i]] && !isInnerUnderscore(s, i) {
			return true
		}
		if s[i] == '\n' && (i == 0 || s[i-1] <= ' ' || s[i-1] == '\\') { // perhaps a hard break
			return true
		}
	}
	return false
}

// isInnerUnderscore reports whether s[i] is an underscore within a word, which is never emphasis.
func isInnerUnderscore(s string, i int) bool {
	if s[i] != '_' || i == 0 || i+1 == len(s) {
		return false
	}
	return isAlphanumeric(s[i-1]) && isAlphanumeric(s[i+1])
}

// mayHaveBareLinks reports whether text outside links and code looks like an address.
func (r *inlineReader) mayHaveBareLinks() bool {
	inside := 0
	for i := range r.tokens {
		switch t := &r.tokens[i]; {
		case t.kind == literal && inside == 0:
			if looksLikeAddress(t.text) {
				return true
			}
		case t.kind == opener && (inside > 0 || t.link != nil || t.mark.Type().Role() == doc.Code || isAlias(t.mark)):
			inside++
		case t.kind == closer && inside > 0:
			inside--
		}
	}
	return false
}

func looksLikeAddress(s string) bool {
	return strings.IndexByte(s, '@') >= 0 || strings.Contains(s, "://") || strings.Contains(s, "www.")
}

// parse returns the paragraph that p makes of r.src.
func (r *inlineReader) parse(p *pass) ast.Node {
	for key := range parser.ContextKeyMax + 1 { // goldmark keeps offsets from the last parse there
		p.pc.Set(key, nil)
	}
	if len(r.brackets.ends) > 8 { // a map that has grown is slow to clear
		r.brackets.ends = map[ast.Node]int{}
	}
	clear(r.brackets.ends)
	r.brackets.parent = nil
	p.pc.Set(budgetKey, r.budget)
	p.pc.Set(bracketsKey, r.brackets)
	p.pc.Set(readerKey, r)
	src := r.src
	if r.grammar.departs(templateAddresses) {
		src = maskAddresses(src, r.budget)
	}
	root := p.ParseStringSource(forGoldmark(src), p.options...)
	if root.HasChildren() {
		return root.FirstChild()
	}
	return root
}

// content returns the nodes that src spells.
func (r *inlineReader) content(src string, p place) doc.Fragment {
	return r.fragment(r.read(src, p))
}

// fragment returns the nodes that tokens stand for.
func (r *inlineReader) fragment(tokens []token) doc.Fragment {
	nodes := slices.Grow(r.nodes[:0], len(tokens))
	sets := make([]doc.MarkSet, 1, 8)
	for i := 0; i < len(tokens); i++ {
		switch t, marks := &tokens[i], sets[len(sets)-1]; t.kind {
		case opener:
			if len(sets) == 1 && t.link == nil && !t.fixed {
				sets = append(sets, prototype().marks[t.mark.Type().Role()])
			} else {
				sets = append(sets, marks.Add(t.mark))
			}
		case closer:
			sets = sets[:len(sets)-1]
		case atom:
			nodes = append(nodes, t.node.WithMarks(marks))
		default:
			s := t.text
			if n := textRun(tokens[i:]); n > 1 || strings.Contains(s, "\n") {
				s, i = joinText(tokens[i:i+n]), i+n-1
			}
			nodes = append(nodes, newText(s, marks))
		}
	}
	r.nodes = nodes
	r.budget.spend(len(nodes), stepsPerNode/2)
	return doc.NewFragment(nodes...)
}

// textRun returns how many tokens at the start of tokens are text.
func textRun(tokens []token) int {
	n := 0
	for n < len(tokens) && tokens[n].kind <= spelled {
		n++
	}
	return n
}

// joinText returns what a reader sees of tokens, as in an image's alt text.
func joinText(tokens []token) string {
	var s strings.Builder
	if len(tokens) > 0 {
		s.Grow(tokens[len(tokens)-1].end - tokens[0].start)
	}
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.kind != atom:
			for line := range strings.Lines(t.text) {
				if text, ended := strings.CutSuffix(line, "\n"); ended {
					s.WriteString(text)
					line = " "
				}
				s.WriteString(line)
			}
		case t.node.Role() == doc.HardBreak:
			s.WriteByte(' ')
		default:
			s.WriteString(t.node.Attrs().String("alt") + t.node.Source())
		}
	}
	return s.String()
}

// wholeInput makes one paragraph of all that it is given.
type wholeInput struct{ oneLine }

func (wholeInput) Trigger() []byte             { return nil }
func (wholeInput) CanAcceptIndentedLine() bool { return true }

func (wholeInput) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	r := pc.Get(readerKey).(*inlineReader)
	at := 0
	r.lines = slices.Grow(r.lines[:0], strings.Count(r.src, "\n")+1)
	for line := range strings.Lines(r.src) {
		r.lines = append(r.lines, text.NewSegment(at, at+len(line)))
		at += len(line)
	}
	p := ast.NewParagraph()
	p.SetSource(r.lines)
	for range r.lines {
		reader.AdvanceLine()
	}
	return p, parser.NoChildren
}
