package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// commonBlocks returns the options for CommonMark's blocks and for tables, with
// their guards.
func commonBlocks(departures departure) []parser.Option {
	items, html := parser.NewListItemParser(), parser.NewHTMLBlockParser()
	if departures&fourSpaceItems != 0 {
		items = fourSpaceListItems{items}
	}
	var list parser.BlockParser = lists{parser.NewListParser()}
	if departures&flushBodies != 0 {
		list, items = aroundFlushBodies{list}, aroundFlushBodies{items}
	}
	if departures&tagsAreNotHTML != 0 {
		html = rawTextBlocks{html}
	}
	if departures&htmlByElement != 0 {
		html = elementBlocks{html}
	}
	return append(blockGuards(),
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized[parser.BlockParser](underlines{parser.NewSetextHeadingParser()}, 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(list, 300),
			util.Prioritized(items, 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(html, 900),
			util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithExtensions(gfm.NewTableParser()))
}

// fourSpaceListItems takes a line into an item only if it is indented by four columns.
type fourSpaceListItems struct{ parser.BlockParser }

func (p fourSpaceListItems) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	n, state := p.BlockParser.Open(parent, r, pc)
	if item, ok := n.(*ast.ListItem); ok {
		item.SetOffset(4)
	}
	return n, state
}

// oneLine is the rest of a [parser.BlockParser] whose blocks end with their line.
type oneLine struct{}

func (oneLine) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (oneLine) Close(ast.Node, text.Reader, parser.Context)                 {}
func (oneLine) CanInterruptParagraph() bool                                 { return true }
func (oneLine) CanAcceptIndentedLine() bool                                 { return false }

// underlines keeps a line under a table from making a heading of the text above it.
type underlines struct{ parser.BlockParser }

func (u underlines) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := r.PeekLine()
	if p, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph); ok && underline.Match(bytes.TrimSpace(line)) {
		budgetOf(pc).spend(len(p.Source()), 64)
		if columns, _ := tableSize(p.Source(), r.Source()); columns > 0 {
			return nil, parser.NoChildren
		}
	}
	return u.BlockParser.Open(parent, r, pc)
}

// lists keeps a list open for a line that is indented into its last item. After
// an empty item and a blank line, goldmark ends every list around that item too.
type lists struct{ parser.BlockParser }

func (l lists) Continue(node ast.Node, r text.Reader, pc parser.Context) parser.State {
	state := l.BlockParser.Continue(node, r, pc)
	if item, ok := node.LastChild().(*ast.ListItem); ok && state == parser.Close && item.HasChildren() {
		line, _ := r.PeekLine()
		if indent, _ := util.IndentWidth(line, r.LineOffset()); indent >= item.Offset() {
			return parser.Continue | parser.HasChildren
		}
	}
	return state
}

// tableSize returns the size of the table that ends a paragraph's lines, or zeros.
func tableSize(lines []text.Segment, src []byte) (columns, rows int) {
	cells := func(i int) int {
		line := strings.TrimSpace(util.BytesToReadOnlyString(lines[i].Bytes(src)))
		line = strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|")
		return strings.Count(line, "|") - strings.Count(line, `\|`) + 1
	}
	for i := 1; i < len(lines); i++ {
		if isDelimiterRow(util.BytesToReadOnlyString(lines[i].Bytes(src))) {
			if cells(i-1) > cells(i) {
				break
			}
			return cells(i), len(lines) - i
		}
	}
	return 0, 0
}

var dashes = regexp.MustCompile(`^\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$`)

// isDelimiterRow reports whether line can stand under the header of a table.
func isDelimiterRow(line string) bool {
	if line == "" || strings.Trim(line, "|:- \t\n\v\f") != "" {
		return false
	}
	return dashes.MatchString(strings.TrimSpace(strings.Map(plainSpace, line)))
}

// skipInline steps over all the inline content of a block.
type skipInline struct{}

func (skipInline) Trigger() []byte { return []byte(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") }

func (skipInline) Parse(parent ast.Node, r text.Reader, _ parser.Context) ast.Node {
	r.SetPosition(len(parent.(ast.BlockNode).Source()), text.NewSegment(0, 0))
	return parser.Nil
}

var kindKept = ast.NewNodeKind("Kept")

// A keptBlock is lines that a leaf preserves.
type keptBlock struct {
	ast.BaseBlock
	name  string // of the leaf's type
	lines []text.Segment
}

func newKeptBlock(name string, lines []text.Segment) *keptBlock {
	n := &keptBlock{name: name, lines: lines}
	n.Init(n)
	n.SetPos(lines[0].Start)
	return n
}

func (n *keptBlock) Kind() ast.NodeKind        { return kindKept }
func (n *keptBlock) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// definitions takes link definitions out of a paragraph as kept blocks, since
// goldmark's own nodes for them do not say where they end.
type definitions struct{}

func (definitions) Transform(p *ast.Paragraph, r text.Reader, pc parser.Context) {
	if len(p.Source()) == 0 || r.Source()[p.Source()[0].Start] != '[' {
		return
	}
	parent, before, lines := p.Parent(), p.PreviousSibling(), slices.Clone(p.Source())
	parser.LinkReferenceParagraphTransformer.Transform(p, r, pc)
	if p.Parent() != nil {
		lines = lines[:len(lines)-len(p.Source())]
	}
	next := parent.FirstChild()
	if before != nil {
		next = before.NextSibling()
	}
	for len(lines) > 0 && next != nil && next.Kind() == ast.KindLinkReferenceDefinition {
		def, n := next, len(lines)
		if next = def.NextSibling(); next != nil && next.Kind() == def.Kind() {
			n = max(1, slices.IndexFunc(lines, func(l text.Segment) bool { return l.Start >= next.Pos() }))
		}
		parent.ReplaceChild(def, newKeptBlock(linkDefinition, lines[:n]))
		lines = lines[n:]
	}
}
