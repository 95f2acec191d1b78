package bench

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/mapping"
)

// A picker chooses targets at random, and remembers what the last one held.
type picker struct {
	*rand.Rand
	e      *editor.Editor
	before []byte // its file, before the edit
	none   bool   // the document has no such target
	text   string // the word
	marked bool   // it has marks, so that formatting it has to split or drop tags
	hidden bool   // its scope holds hidden markup, which a deletion leaves
	spans  bool   // its row has a cell that reaches into the next
}

var wordPattern = regexp.MustCompile(`\b[A-Za-z]{3,}\b|[^\x00-\x7F\PL]{2}`)

// sample returns the position of a random node for which ok holds, or -1.
func (p *picker) sample(ok func(n *doc.Node, pos int, parent *doc.Node, index int) bool) int {
	d, chosen, seen := p.e.Doc(), -1, 0
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, parent *doc.Node, i int) bool {
		if ok(n, pos, parent, i) {
			if seen++; p.IntN(seen) == 0 {
				chosen = pos
			}
		}
		return true
	})
	p.none = p.none || chosen < 0
	return chosen
}

func (p *picker) target(from, to int, scope editor.Scope) editor.Target {
	h, _ := p.e.Handle(mapping.Range{From: from, To: to}, p.e.Revision())
	return editor.Target{Handle: h, Scope: scope}
}

// word picks a word, inside a node with the role if one is given.
func (p *picker) word(role doc.Role, scope editor.Scope) editor.Target {
	end := 0
	pos := p.sample(func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if n.Role() == role {
			end = max(end, pos+n.Size())
		}
		return (role == "" || pos < end) && wordPattern.MatchString(n.Text())
	})
	if pos < 0 {
		return editor.Target{}
	}
	d := p.e.Doc()
	n := d.NodeAt(pos)
	words := wordPattern.FindAllStringIndex(n.Text(), -1)
	w := words[p.IntN(len(words))]
	p.text, p.marked = n.Text()[w[0]:w[1]], n.Marks().Len() > 0
	pos += doc.Units(n.Text()[:w[0]])
	at, _ := d.Resolve(pos)
	depth := at.Depth()
	for depth > 1 && (scope == editor.ScopeItem && at.Node(depth).Role() != doc.ListItem || scope == editor.ScopeRow && at.Node(depth).Role() != doc.TableRow) {
		depth--
	}
	p.spans = slices.ContainsFunc(at.Node(depth).Content().Nodes(), func(n *doc.Node) bool { return n.Attrs().Int("rowspan") > 1 })
	for depth > 1 && alone(at.Node(depth-1), at.Node(depth)) {
		depth-- // a deletion takes along the containers that it empties
	}
	at.Node(depth-1).Walk(0, at.Node(depth-1).Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		p.hidden = p.hidden || n.Type().Keep() == doc.Hidden
		return !p.hidden
	})
	return p.target(pos, pos+doc.Units(p.text), scope)
}

// alone reports whether child is all that shows in parent.
func alone(parent, child *doc.Node) bool {
	return !slices.ContainsFunc(parent.Content().Nodes(), func(n *doc.Node) bool { return n != child && n.Type().Keep() != doc.Hidden })
}

// across picks the last word of one text node and the first of the next.
func (p *picker) across() editor.Target {
	pos := p.sample(func(n *doc.Node, _ int, parent *doc.Node, i int) bool {
		return i > 0 && wordPattern.MatchString(n.Text()) && wordPattern.MatchString(parent.Content().At(i-1).Text())
	})
	if pos < 0 {
		return editor.Target{}
	}
	at, _ := p.e.Doc().Resolve(pos)
	before, after := at.NodeBefore().Text(), at.NodeAfter().Text()
	words := wordPattern.FindAllStringIndex(before, -1)
	return p.target(pos-doc.Units(before[words[len(words)-1][0]:]), pos+doc.Units(after[:wordPattern.FindStringIndex(after)[1]]), "")
}

// siblings picks a block with text, and another of the same parent.
func (p *picker) siblings() (from, to editor.Target) {
	movable := func(n *doc.Node) bool {
		return n != nil && n.Type().IsBlock() && n.Content().Summary(1) != "" && !strings.HasPrefix(string(n.Role()), "table_")
	}
	pos := p.sample(func(n *doc.Node, _ int, parent *doc.Node, i int) bool {
		return movable(n) && movable(parent.Content().At(i+1))
	})
	if pos < 0 {
		return from, to
	}
	at, _ := p.e.Doc().Resolve(pos)
	siblings, i := at.Parent().Content(), at.Index(at.Depth())
	j := i + 1
	for movable(siblings.At(j+1)) && p.IntN(4) > 0 {
		j++
	}
	start := at.Start(at.Depth())
	return p.target(pos, start+siblings.Offset(i+1), ""), p.target(start+siblings.Offset(j), start+siblings.Offset(j+1), "")
}
