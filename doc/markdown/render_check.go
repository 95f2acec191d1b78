package markdown

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// The writer escapes text, so that means the same anywhere. But it can only copy preserved
// markup, whose meaning may hang on how its file was laid out:
//
//	in the file     written afresh
//	Dear            Dear
//	    </div>      </div>           no longer a tag in the paragraph, but a block
//
// So a rendering with such markup is read back, as a save is. A save that fails the check
// is refused. Render has to answer, and shows the block as code.

// checked returns the text of r, changed until it reads back as it was meant.
func (r rendering) checked() string {
	for try := 0; try <= 2*localRetries && slices.ContainsFunc(r.blocks, copiesMarkup); try++ {
		if r.hasForeignSyntax() {
			break
		}
		env := environment{dialect: unknownDialect, grammar: unknownDialect.grammar(), footnotes: r.env.footnotes}
		again, err := parseIn(newFile(r.text), env, limit.Limits{})
		if err != nil {
			break
		}
		at, same := sameBlocks(r.blocks, written(again.root.node))
		if !same {
			r = render(asCodeNear(r.blocks, at), true)
			continue
		}
		// Markup may be read as another kind that means the same, and is spaced otherwise.
		next := render(adaptBlocks(again.root.node.Content(), 0), true)
		if next.text == r.text {
			break
		}
		r = next
	}
	return r.text
}

// hasForeignSyntax reports whether only a dialect could read r.
func (r rendering) hasForeignSyntax() bool {
	return slices.ContainsFunc(r.env.grammar.extensions, func(e *extension) bool { return !unknownMDX.has(e) && !unknownDialect.has(e) })
}

// asCodeNear returns blocks with code in place of the one that is most likely why that
// at an index was misread: the nearest that has copied markup, looking back first.
func asCodeNear(blocks []*doc.Node, at int) []*doc.Node {
	culprit := slices.IndexFunc(blocks, copiesMarkup)
	for i, n := range blocks {
		if i <= at && copiesMarkup(n) {
			culprit = i
		}
	}
	source := render(blocks[culprit:culprit+1], true).text
	blocks[culprit] = newCode(strings.TrimSuffix(source, "\n"), "")
	return blocks
}

// copiesMarkup reports whether some of n is written as its file had it, with no escapes.
func copiesMarkup(n *doc.Node) bool {
	if n.Type().Keep() != "" || is(n, container) || is(n, rawHTML) {
		return true
	}
	for m := range n.Marks().All() {
		if isSpan(m) {
			return true
		}
	}
	mayBeDirective := strings.Contains(n.Attrs().String("language"), "{")
	return mayBeDirective || slices.ContainsFunc(n.Content().Nodes(), copiesMarkup)
}
