package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// This file has the departures from where CommonMark starts and ends an HTML block.

// rawTextBlocks opens only the HTML blocks that are a comment, a script or a style.
type rawTextBlocks struct{ parser.BlockParser }

func (p rawTextBlocks) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	raw, _ := r.PeekLine()
	line := trimIndent(util.BytesToReadOnlyString(raw))
	if !strings.HasPrefix(line, "<!--") && scriptLen(line) == 0 {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, r, pc)
}

// elementBlocks makes the departure [htmlByElement].
type elementBlocks struct{ parser.BlockParser }

func (p elementBlocks) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	number, line := r.Position()
	n, state := p.BlockParser.Open(parent, r, pc)
	block, ok := n.(*ast.HTMLBlock)
	if !ok {
		return n, state
	}
	scan := scanOf(pc)
	start := line.TrimLeftSpace(r.Source()).Start
	scan.htmlEnd = 0
	if block.HTMLBlockKind == ast.HTMLBlockKind7 && isPhrasing(scan.src[start:]) {
		r.SetPosition(number, line)
		return nil, parser.NoChildren
	}
	before := scan.budget.read
	size := elementLen(scan, start)
	scan.noteLook(line.Stop, before)
	if size > 0 && block.HTMLBlockKind >= ast.HTMLBlockKind6 {
		scan.htmlEnd = start + size
	}
	return n, state
}

func (p elementBlocks) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	end := scanOf(pc).htmlEnd
	if end == 0 {
		return p.BlockParser.Continue(n, r, pc)
	}
	_, line := r.PeekLine()
	if line.Start >= end {
		return parser.Close
	}
	n.(*ast.HTMLBlock).Value.AppendSegment(line)
	r.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

var phrasingTags = namePattern(`a abbr b big br cite code del em font i img input ins kbd label mark q s samp
	small span strong sub sup u var`)

// isPhrasing reports whether s starts with the start or end tag of an element within text.
func isPhrasing(s string) bool {
	return phrasingTags.MatchString(tagName(strings.Replace(s[:min(len(s), 16)], "</", "<", 1)))
}

// elementLen returns the length of the element at an offset, if its end tag ends a line
// and nothing in it is marked as Markdown. Otherwise it returns 0.
func elementLen(scan *blockScan, start int) int {
	s := scan.src[start:]
	outer := jsxTags.read(s, scan.budget)
	if outer.depth <= 0 || !jsxTags.hasEnd(outer.name, scan) {
		return 0
	}
	depth := 0
	for at := 0; ; {
		i := strings.IndexByte(s[at:], '<')
		if i < 0 {
			scan.budget.spend(len(s)-at, 1)
			return 0
		}
		scan.budget.spend(i, 1)
		next := jsxTags.read(s[at+i:], scan.budget)
		at += i + max(1, len(next.source))
		if markdownAttribute.MatchString(next.source) {
			return 0
		}
		if next.name == outer.name {
			depth += next.depth
		}
		if depth > 0 {
			continue
		}
		if !endsLine(s[at:]) {
			return 0
		}
		return at
	}
}
