package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/limit"
)

// A budget bounds one use of goldmark, which has no limits of its own. Guards
// among its parsers charge for work before goldmark does it, and stop the parse
// with a panic that [catch] turns into an error.
//
// Work is counted in steps of about a nanosecond. The allowance grows with the
// input, so only input whose cost grows faster than its size can use it up.
type budget struct {
	limit.Limits
	cost
	allowed    int64
	read       int64 // a bound on the bytes that what it has paid for has read
	blankLines int
}

// A cost is what a parse has used of its budget.
type cost struct {
	spent       int64
	deepest     int
	definitions int
}

// after returns a bound on the cost of a file that cost c, once a part that cost was has
// become one of some lines that costs now. ok says that such a file is within its limits.
func (c cost) after(was, now cost, lines int, allowed int64) (_ cost, ok bool) {
	c.spent += maxBlockPasses*now.spent + stepsPerBlankLine*int64(lines)*int64(c.deepest)
	return c, c.spent <= allowed && now.deepest <= c.deepest && now.definitions == was.definitions
}

const (
	baseSteps    = 80 << 20
	stepsPerByte = 128
	stepsPerNode = 350 // chiefly for its memory

	stepsPerBlankLine = 40 // for each container that is open

	// maxBytesPerCharge bounds what is read by doing something once, such as passing a
	// backslash and the byte after it. Further steps pay for harder work.
	maxBytesPerCharge = 2
)

var budgetKey = parser.NewContextKey()

func newBudget(src string, lim limit.Limits) *budget {
	b := &budget{Limits: lim.OrDefault(), allowed: allowance(len(src), lim)}
	for line := range strings.Lines(src) {
		if isBlank(line) {
			b.blankLines++
		}
	}
	return b
}

// allowance returns the steps that the parse of some bytes may take.
func allowance(size int, lim limit.Limits) int64 {
	lim, usual := lim.OrDefault(), limit.Limits{}.OrDefault()
	scale := max(1, lim.MarkdownNesting/usual.MarkdownNesting, lim.TableCells/usual.TableCells, lim.LinkDefinitions/usual.LinkDefinitions)
	return (baseSteps + stepsPerByte*int64(size)) * int64(min(scale, 1<<20))
}

func budgetOf(pc parser.Context) *budget { return pc.Get(budgetKey).(*budget) }

// context returns a context for a parse that b pays for.
func (b *budget) context() parser.Context {
	pc := parser.NewContext()
	pc.Set(budgetKey, b)
	return pc
}

// spend charges for doing something that takes some steps n times.
func (b *budget) spend(n, steps int) {
	b.spent += int64(n) * int64(steps)
	b.read += int64(n) * int64(min(steps, maxBytesPerCharge))
	if b.spent > b.allowed {
		panic(&limit.Error{Name: "Markdown parsing work", Max: int(b.allowed)})
	}
}

func (b *budget) nest(depth int) { enforce("Markdown nesting", depth, b.MarkdownNesting) }

func enforce(name string, n, max int) {
	if err := limit.Check(name, n, max); err != nil {
		panic(err)
	}
}

// catch, when deferred, stores the error with which a budget stopped a parse.
func catch(err *error) {
	switch v := recover().(type) {
	case nil:
	case *limit.Error:
		*err = v
	default:
		panic(v)
	}
}

// blockGuards returns the options that bound the parsing of blocks.
func blockGuards() []parser.Option {
	return []parser.Option{
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](depthGuard{}, 0)),
		parser.WithParagraphTransformers(
			util.Prioritized[parser.ParagraphTransformer](definitionGuard{}, 0),
			util.Prioritized[parser.ParagraphTransformer](tableGuard{}, 150)),
	}
}

// A depthGuard is asked first wherever a container may open. It opens nothing.
type depthGuard struct{ oneLine }

func (depthGuard) Trigger() []byte { return []byte(">-+*0123456789[") }

func (depthGuard) Open(parent ast.Node, _ text.Reader, pc parser.Context) (ast.Node, parser.State) {
	guardDepth(parent, pc)
	return nil, parser.NoChildren
}

// guardDepth charges for a container in parent.
func guardDepth(parent ast.Node, pc parser.Context) {
	depth := 0
	for n := parent; n.Parent() != nil; n = n.Parent() {
		if n.Kind() != ast.KindList {
			depth++
		}
	}
	b := budgetOf(pc)
	b.nest(depth)
	b.spend(1, stepsPerNode)
	if depth > b.deepest { // every open container looks at each blank line
		b.spend(b.blankLines, stepsPerBlankLine*(depth-b.deepest))
		b.deepest = depth
	}
}

// A definitionGuard sees a paragraph before its link definitions are taken out,
// each of which moves all the lines after it.
type definitionGuard struct{}

func (definitionGuard) Transform(p *ast.Paragraph, r text.Reader, pc parser.Context) {
	lines, src := p.Source(), r.Source()
	if len(lines) == 0 || !bytes.HasPrefix(lines[0].Bytes(src), []byte("[")) {
		return
	}
	n := 0
	for _, line := range lines {
		if bytes.Contains(line.Bytes(src), []byte("]:")) {
			n++
		}
	}
	b := budgetOf(pc)
	b.definitions += n
	enforce("link definitions", b.definitions, b.LinkDefinitions)
	b.spend(n, len(lines)-n/2)
}

// A tableGuard sees a paragraph before it may become a table, in which every
// row is filled up to the width of the first.
type tableGuard struct{}

func (tableGuard) Transform(p *ast.Paragraph, r text.Reader, pc parser.Context) {
	columns, rows := tableSize(p.Source(), r.Source())
	b := budgetOf(pc)
	enforce("table cells", int(min(int64(columns)*int64(rows), 1<<31-1)), b.TableCells)
	b.spend(columns*rows, 3*stepsPerNode/2)
}

// inlineParsers returns CommonMark's inline parsers, with their guards.
func inlineParsers() parser.Option {
	return parser.WithInlineParsers(
		util.Prioritized[parser.InlineParser](codeSpans{parser.NewCodeSpanParser()}, 100),
		util.Prioritized[parser.InlineParser](links{parser.NewLinkParser().(bracketParser)}, 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300),
		util.Prioritized(parser.NewRawHTMLParser(), 400),
		util.Prioritized[parser.InlineParser](delimiterGuard{}, 499),
		util.Prioritized(parser.NewEmphasisParser(), 500),
	)
}

// codeSpans charges for backticks whose partner is sought to the block's end.
type codeSpans struct{ parser.InlineParser }

func (p codeSpans) Parse(parent ast.Node, r text.Reader, pc parser.Context) ast.Node {
	n := p.InlineParser.Parse(parent, r, pc)
	if _, ok := n.(*ast.CodeSpan); !ok {
		lines := parent.(ast.BlockNode).Source()
		line, at := r.Position()
		budgetOf(pc).spend(2, lines[len(lines)-1].Stop-at.Start+30*(len(lines)-line))
	}
	return n
}

type bracketParser interface {
	parser.InlineParser
	parser.CloseBlocker
}

// links charges for brackets, and notes where each link ends.
type links struct{ bracketParser }

// brackets is what links knows of the block that is being parsed.
type brackets struct {
	parent ast.Node
	open   []int // offsets of the brackets not yet closed
	ends   map[ast.Node]int
}

var bracketsKey = parser.NewContextKey()

func bracketsOf(pc parser.Context) *brackets {
	return pc.ComputeIfAbsent(bracketsKey, func() any { return &brackets{ends: map[ast.Node]int{}} }).(*brackets)
}

func (p links) Parse(parent ast.Node, r text.Reader, pc parser.Context) ast.Node {
	b, seen := budgetOf(pc), bracketsOf(pc)
	if seen.parent != parent {
		seen.parent, seen.open = parent, seen.open[:0]
	}
	line, at := r.Position()
	closes := r.Peek() == ']'
	if last := len(seen.open) - 1; closes && last >= 0 {
		b.spend(2, line+at.Start-seen.open[last]) // the label is sought from the first line, and copied
		seen.open = seen.open[:last]
	}
	n := p.bracketParser.Parse(parent, r, pc)
	var destination text.SingleLineValue
	var title text.MultiLineValue
	switch n := n.(type) {
	case nil:
		return nil
	case *ast.Link:
		destination, title = n.Destination, n.Title
	case *ast.Image:
		destination, title = n.Destination, n.Title
	default:
		seen.open = append(seen.open, at.Start)
		b.spend(1, stepsPerNode)
		return n
	}
	// Each use of a definition repeats it.
	b.spend(4, len(seen.open)+len(destination.Bytes(r.Source()))+len(title.Bytes(r.Source())))
	_, at = r.Position()
	seen.ends[n] = at.Start
	return n
}

// A delimiterGuard charges for the search that goldmark makes, near the end of
// a line, for an earlier delimiter of the same kind. It parses nothing.
type delimiterGuard struct{}

func (delimiterGuard) Trigger() []byte { return []byte("*_~") }

func (delimiterGuard) Parse(_ ast.Node, r text.Reader, pc parser.Context) ast.Node {
	steps := 2 * stepsPerNode / 3
	if line, _ := r.PeekLine(); len(line) < 256 {
		for d := pc.FirstDelimiter(); d != nil && (d.Char != line[0] || !d.CanOpen); d = d.NextDelimiter {
			steps += 40
		}
	}
	budgetOf(pc).spend(1, steps)
	return nil
}

// spendOnBareLinks charges for finding bare links in s, which reads on to the
// end of a word from each place in it where syntax may end.
func (b *budget) spendOnBareLinks(s string) {
	starts := 0
	for i := range len(s) {
		switch s[i] {
		case ' ', '\n', '\t', '<':
			starts = 0
		case '*', '_', '~', '(', '`', '$', '}':
			starts++
		}
		b.spent += int64(starts)
	}
	b.spend(0, 0)
}
