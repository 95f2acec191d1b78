package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// This file lets goldmark parse the blocks of extensions.
//
// goldmark shows each line to the blocks that are open, from the outside in, and
// each takes its prefix off the line or closes. A block of an extension has up to
// three parts, and the [opening] that its rule returned says where each ends:
//
//	:::{figure} barn.png    head: the opening,
//	:width: 200px           and its options
//	The old barn.           body: loses its indentation, and is parsed on
//	:::                     closing line
//
// Whether a closing line will come is not known at the opening. A block that ends
// without one is noted, and the file is parsed again with that knowledge; its rule
// then makes an atom of the opening alone, or nothing. In the same way a second pass
// knows the indentation of a body whose first line is not the least indented.

var kindExtension = ast.NewNodeKind("Extension")

// An extensionBlock is a block that a rule has opened.
type extensionBlock struct {
	ast.BaseBlock
	*opening
	extension *extension

	start  int // the offset of the opening
	indent int // the columns before it, in its container
	width  int // the columns by which the body is indented; -1 until that is known

	head    []text.Segment
	body    []text.Segment // of an atom or code
	closing []text.Segment // one line or none
	inBody  bool
	flush   bool // its body lacks the indentation of the list items around it
}

func (n *extensionBlock) Kind() ast.NodeKind        { return kindExtension }
func (n *extensionBlock) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

func (n *extensionBlock) holdsBlocks() bool {
	return n.shape != asAtom && n.shape != asCodeBlock && n.shape != asParagraph
}

// A blockScan is what the rules know of a file while its blocks are parsed.
type blockScan struct {
	src    string
	budget *budget
	reach

	unclosed   map[int]bool // the offsets of openings that have no closing line
	noneCloses bool         // all are taken to be such
	widths     map[int]int  // the indentation of bodies, by the offset of their opening
	learned    bool         // unclosed or widths has changed during this parse

	flush    int      // the open blocks that have a flush body
	bodyLine bodyLine // used again for each line
	htmlEnd  int      // where the open HTML block ends, if that is known
	strict   int      // the end of a line that no paragraph may go on into
}

var scanKey = parser.NewContextKey()

func newBlockScan(src string, b *budget) *blockScan {
	return &blockScan{src: src, budget: b, reach: reach{endTags: &endTags{src: src}, revised: neverRevised}}
}

func scanOf(pc parser.Context) *blockScan { return pc.Get(scanKey).(*blockScan) }

// maxBlockPasses bounds how often a file is parsed to find the unclosed blocks.
const maxBlockPasses = 4

// parseBlocks returns the blocks of src, and the context that holds its link definitions.
// The text of scan starts with src, and may go on.
func (g *grammar) parseBlocks(src string, scan *blockScan) (ast.Node, parser.Context) {
	b := scan.budget
	scan.unclosed, scan.widths = map[int]bool{}, map[int]int{}
	if g.departs(templateAddresses) {
		src = maskDefinitions(src, b)
	}
	definitions := b.definitions
	for pass := 1; ; pass++ {
		pc := b.context()
		pc.Set(scanKey, scan)
		scan.learned, scan.noneCloses, scan.looks = false, pass == maxBlockPasses, nil
		if scan.noneCloses {
			scan.revised = 0
		}
		root := g.blocks.ParseStringSource(forGoldmark(src), parser.WithContext(pc))
		if !scan.learned || scan.noneCloses {
			return root, pc
		}
		b.definitions = definitions
	}
}

// extensionBlocks is the goldmark parser for all of a grammar's block rules. With no
// triggers, it is that for the rules about indented lines.
type extensionBlocks struct {
	*grammar
	triggers []byte
}

func (p extensionBlocks) Trigger() []byte           { return p.triggers }
func (extensionBlocks) CanInterruptParagraph() bool { return true }
func (extensionBlocks) CanAcceptIndentedLine() bool { return true }

func (p extensionBlocks) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	indent := pc.BlockIndent()
	if p.triggers == nil && (indent < 4 || p.blockRules[' '] == nil) || parent.Kind() == ast.KindList {
		return nil, parser.NoChildren
	}
	scan := scanOf(pc)
	_, line := r.PeekLine()
	start := line.TrimLeftSpace(r.Source()).Start
	if start >= line.Stop {
		return nil, parser.NoChildren
	}
	key := scan.src[start]
	if p.triggers == nil {
		key = ' '
	}
	if !p.mayOpen(scan.src[start:line.Stop], key) {
		return nil, parser.NoChildren
	}
	l := scan.lineStart(start, parent, pc)
	before := scan.budget.read
	o, e := p.opening(l, key, indent >= 4)
	scan.noteLook(line.Stop, before)
	if o == nil {
		return nil, parser.NoChildren
	}
	n := &extensionBlock{opening: o, extension: e, start: start, indent: indent, width: indent}
	n.Init(n)
	if n.holdsBlocks() {
		guardDepth(parent, pc)
	}
	switch {
	case o.shape == asIndentation:
		n.inBody = true
		skipColumns(r, indent)
		return n, parser.HasChildren
	case o.shape == asDefinition:
		n.inBody, n.width = true, 4
		r.Advance(pc.BlockOffset() + o.size)
		return n, parser.HasChildren
	case o.indented:
		n.width += 4
	case o.freeIndent:
		n.width = -1
		if width, ok := scan.widths[start]; ok {
			n.width = width
		}
	}
	if o.preprocessed && leavesItems(parent, scan.src[start+o.size:]) {
		n.flush, n.indent, n.width = true, 0, 0
		scan.flush++
	}
	n.head = append(n.head, line)
	r.AdvanceToEOL()
	return n, parser.NoChildren
}

// leavesItems reports whether parent is in list items and in no other container, and the
// line after the one that rest ends is not indented.
func leavesItems(parent ast.Node, rest string) bool {
	_, next, _ := strings.Cut(rest, "\n")
	if parent.Kind() != ast.KindListItem || next == "" || util.IsSpace(next[0]) {
		return false
	}
	for n := parent; n.Parent() != nil; n = n.Parent() {
		if n.Kind() != ast.KindList && n.Kind() != ast.KindListItem {
			return false
		}
	}
	return true
}

// aroundFlushBodies keeps a list or an item open, and takes nothing off the line, while a
// block in it has a flush body.
type aroundFlushBodies struct{ parser.BlockParser }

func (p aroundFlushBodies) Continue(node ast.Node, r text.Reader, pc parser.Context) parser.State {
	if scanOf(pc).flush == 0 {
		return p.BlockParser.Continue(node, r, pc)
	}
	for _, open := range pc.OpenedBlocks() {
		if n, ok := open.Node.(*extensionBlock); ok && n.flush {
			break
		}
		if open.Node == node {
			return parser.Continue | parser.HasChildren
		}
	}
	return p.BlockParser.Continue(node, r, pc)
}

// lineStart describes the place at an offset, where a child of parent may start.
func (s *blockScan) lineStart(offset int, parent ast.Node, pc parser.Context) *lineStart {
	l := &lineStart{
		rest:        s.src[offset:],
		line:        firstLine(s.src[offset:]),
		atTop:       parent.Kind() == ast.KindDocument,
		inParagraph: ast.IsParagraph(pc.LastOpenedBlock().Node),
		unclosed:    s.noneCloses || s.unclosed[offset],
		scan:        s,
	}
	s.budget.spend(len(l.line), 1)
	l.above = s.precursor(parent.LastChild())
	if l.above != nothing {
		lineStart := strings.LastIndexByte(s.src[:offset], '\n')
		above := strings.TrimRight(s.src[:max(lineStart, 0)], "> \t")
		l.touching = above != "" && !strings.HasSuffix(above, "\n")
	}
	return l
}

func (s *blockScan) precursor(n ast.Node) precursor {
	switch n := n.(type) {
	case nil:
		return nothing
	case *ast.Paragraph:
		return plainParagraph
	case *east.Table:
		return aTable
	case *termList:
		return aDefinition
	case *extensionBlock:
		if n.shape == asDefinition {
			return aDefinition
		}
		if n.isTable {
			return aTable
		}
		if n.leaf == attachmentAbove {
			return anAttachmentAbove
		}
	}
	return otherBlock
}

func (p extensionBlocks) Continue(node ast.Node, r text.Reader, pc parser.Context) parser.State {
	n, scan := node.(*extensionBlock), scanOf(pc)
	raw, line := r.PeekLine()
	if !n.inBody && n.inHead(line.Start, util.BytesToReadOnlyString(raw)) {
		n.head = append(n.head, line)
		r.AdvanceToEOL()
		return parser.Continue | parser.NoChildren
	}
	n.inBody = true
	scan.budget.spend(1, 40)
	blank := util.IsBlank(raw)
	indent, _ := util.IndentWidth(raw, r.LineOffset())
	switch {
	case n.closes != nil && !blank:
		start := line.TrimLeftSpace(r.Source()).Start
		l := &scan.bodyLine
		*l = bodyLine{rest: scan.src[start:], line: firstLine(scan.src[start:]), indent: indent - n.indent, inCode: inFencedCode(pc)}
		scan.budget.spend(len(l.line), 1)
		before := scan.budget.read
		closure := n.closes(l)
		scan.noteLook(line.Stop, before)
		switch closure {
		case closes:
			n.closing = append(n.closing, line)
			r.AdvanceToEOL()
			return parser.Close
		case closesMidLine:
			return parser.Close
		}
		if n.width < 0 {
			n.width = indent
		}
		if n.freeIndent && n.holdsBlocks() && indent < n.width && startsBlock(pc) {
			n.width, scan.widths[n.start] = indent, indent
			scan.revise(n.start)
		}
	case n.closes != nil && n.shape == asParagraph:
		return parser.Close
	case n.closes != nil:
	case !n.hasIndentedBody():
		return parser.Close
	case !blank && indent < p.leastIndent(n, pc):
		if n.indented {
			scan.strict = line.Stop
		}
		return parser.Close
	}
	if n.shape != asAtom {
		skipColumns(r, min(indent, n.width))
	}
	if n.holdsBlocks() {
		return parser.Continue | parser.HasChildren
	}
	_, line = r.PeekLine()
	n.body = append(n.body, line)
	r.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// inHead reports whether a line that starts at an offset belongs to n's head.
func (n *extensionBlock) inHead(offset int, line string) bool {
	return offset < n.start+n.size || n.option != nil && n.option(firstLine(line))
}

func (n *extensionBlock) hasIndentedBody() bool {
	return n.indented || n.shape == asDefinition || n.shape == asIndentation
}

// leastIndent returns the columns by which a line must be indented to be in n's body.
func (p extensionBlocks) leastIndent(n *extensionBlock, pc parser.Context) int {
	switch {
	case n.shape == asIndentation && awaitsClosingLine(n, pc):
		return 0
	case n.field != "":
		return 2
	case n.shape == asDefinition && !p.departs(fourSpaceItems):
		return min(n.indent+n.size, n.width)
	}
	return n.width
}

// startsBlock reports whether the innermost open block is a container, so that the next
// line is no part of a paragraph, code or a tag.
func startsBlock(pc parser.Context) bool {
	switch n := pc.LastOpenedBlock().Node.(type) {
	case *extensionBlock:
		return n.holdsBlocks() && n.inBody
	case *ast.Paragraph, *ast.CodeBlock, *ast.HTMLBlock:
		return false
	}
	return true
}

// awaitsClosingLine reports whether a block in n is open that only a line of its own ends.
func awaitsClosingLine(n *extensionBlock, pc parser.Context) bool {
	for _, open := range slices.Backward(pc.OpenedBlocks()) {
		inner, ok := open.Node.(*extensionBlock)
		if inner == n {
			break
		}
		if ok && inner.closes != nil {
			return true
		}
	}
	return inFencedCode(pc)
}

func inFencedCode(pc parser.Context) bool {
	code, ok := pc.LastOpenedBlock().Node.(*ast.CodeBlock)
	return ok && code.CodeBlockKind != ast.CodeBlockKindIndented
}

// skipColumns moves r past columns of white space, which the line has.
func skipColumns(r text.Reader, columns int) {
	if columns <= 0 {
		return
	}
	line, _ := r.PeekLine()
	r.AdvanceAndSetPadding(util.IndentPosition(line, r.LineOffset(), columns))
}

func (extensionBlocks) Close(node ast.Node, _ text.Reader, pc parser.Context) {
	n, scan := node.(*extensionBlock), scanOf(pc)
	if n.closes != nil && n.closing == nil || n.shape == asParagraph && n.body == nil {
		scan.unclosed[n.start] = true
		scan.revise(n.start)
	}
	if n.flush {
		scan.flush--
	}
	if n.shape == asDefinition {
		listDefinition(n)
	}
}

// eagerParagraphs starts a paragraph on the line after an indented body, which
// CommonMark would take as a lazy line of the body's last paragraph.
type eagerParagraphs struct{ parser.BlockParser }

func (eagerParagraphs) CanInterruptParagraph() bool { return true }
func (eagerParagraphs) CanAcceptIndentedLine() bool { return true }

func (p eagerParagraphs) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if _, line := r.Position(); line.Stop != scanOf(pc).strict {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, r, pc)
}

var kindTermList = ast.NewNodeKind("TermList")

// A termList holds paragraphs, whose lines are terms, and their definitions.
type termList struct{ ast.BaseBlock }

func (n *termList) Kind() ast.NodeKind        { return kindTermList }
func (n *termList) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// listDefinition moves a definition that has ended, and the paragraph above it, into
// the list before them or a new one.
func listDefinition(n *extensionBlock) {
	parent, members := n.Parent(), []ast.Node{n}
	if terms, ok := n.PreviousSibling().(*ast.Paragraph); ok && n.field == "" {
		members = []ast.Node{terms, n}
	}
	first := members[0]
	list, ok := first.PreviousSibling().(*termList)
	if !ok {
		list = &termList{}
		list.Init(list)
		list.SetPos(startOf(first))
		list.SetBlankPreviousLines(first.(ast.BlockNode).HasBlankPreviousLines())
		parent.InsertBefore(first, list)
	}
	for _, member := range members {
		parent.RemoveChild(member)
		list.AppendChild(member)
	}
}
