package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stet-engine/stet/limit"
)

// ToHTML converts GitHub Flavored Markdown to HTML. Raw HTML and every link
// pass through, so the result is not safe until it has been sanitized. A bare
// URL stays text.
func ToHTML(src string, lim limit.Limits) (_ string, err error) {
	if err := checkSize(len(src), lim); err != nil {
		return "", err
	}
	defer catch(&err)
	src = readable(newFile(src).text)
	b, source := newBudget(src, lim), []byte(src)
	root := htmlParser().Parse(source, parser.WithContext(b.context()))
	checkDepth(root, 0, b)
	var out strings.Builder
	err = htmlRenderer().Render(&out, source, root)
	return out.String(), err
}

var htmlParser = sync.OnceValue(func() parser.Parser {
	return parser.New(append(commonBlocks(0), inlineParsers(),
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](notTasks{links{parser.NewLinkParser().(bracketParser)}}, -1)),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 100)),
		parser.WithExtensions(gfm.NewStrikethroughParser(), gfm.NewTaskListItemParser()))...)
})

var htmlRenderer = sync.OnceValue(func() html.Renderer {
	return html.New(html.WithUnsafe(), html.WithExtensions(gfm.NewGFMHTMLRenderer()))
})

// notTasks claims a link such as "[x](url)" before goldmark takes it for a task's box.
type notTasks struct{ parser.InlineParser }

func (p notTasks) Parse(parent ast.Node, r text.Reader, pc parser.Context) ast.Node {
	if line, _ := r.PeekLine(); len(line) > 3 && line[0] == '[' && line[2] == ']' && !util.IsSpace(line[3]) {
		return p.InlineParser.Parse(parent, r, pc)
	}
	return nil
}

// checkDepth stops at quotes and lists, or inline marks, that nest too deep.
func checkDepth(n ast.Node, depth int, b *budget) {
	switch n.Kind() {
	case ast.KindBlockquote, ast.KindListItem:
		depth++
	case ast.KindDocument, ast.KindList:
	default:
		if _, ok := n.(ast.BlockNode); ok {
			depth = 0
		} else if n.HasChildren() {
			depth++
		}
	}
	b.nest(depth)
	for c := n.FirstChild(); c != nil; c = c.NextSibling() {
		checkDepth(c, depth, b)
	}
}
