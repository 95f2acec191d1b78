package ops

// Content may repeat the preserved markup of its target. To reword
//
//	Owls hunt at night.[^a]
//
// an agent writes "Owls feed after dark.[^a]", and the footnote's mark is kept. Without
// the mark, the op would be refused. Hidden markup that content repeats is not carried
// across a second time.

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// isRepeatable reports whether text can stand for n, by having its source.
func isRepeatable(n *doc.Node) bool {
	keep := n.Type().Keep()
	isTag := strings.HasPrefix(n.Source(), "<") && !strings.HasPrefix(n.Source(), "<%")
	return n.Type().IsInline() && (keep == doc.Pinned || keep == doc.Embedded) && !isTag
}

// identity returns what a preserved node shares with its repeats.
func (w *writer) identity(n *doc.Node) string {
	if w.file != nil {
		return w.file.Identity(n)
	}
	return n.Source()
}

// nodesOf returns the nodes of f, at any depth, for which is holds.
func nodesOf(f doc.Fragment, is func(*doc.Node) bool) (list []*doc.Node) {
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if is(n) {
			list = append(list, n)
		}
		return true
	})
	return list
}

// checkRepeated is for a replacement at s, which holds preserved markup. It fails, with
// refusal if it has nothing better to say, unless the content repeats all of that.
func (w *writer) checkRepeated(s span, refusal error) error {
	s = w.intoBlock(s)
	target, err := w.tx.Doc().Slice(s.from.Pos(), s.to.Pos())
	if err != nil {
		return err
	}
	f, err := w.parsed(s.from)
	if _, isMarkdown := w.op.Content.Markdown(); err != nil && isMarkdown && w.file != nil {
		return err
	} else if err != nil {
		return refusal
	}
	stops := func(n *doc.Node) bool { return n.Type().Keep() != "" && !hidden(n) || n.Type().IsOpaque() }
	old, repeats := nodesOf(target.Content, stops), nodesOf(w.withRepeats(target.Content, f), stops)
	left := map[string]int{}
	for _, n := range repeats {
		left[w.identity(n)]++
	}
	for _, n := range old {
		if left[w.identity(n)] == 0 || n.Type().IsOpaque() {
			return keptError(n)
		}
		left[w.identity(n)]--
	}
	if w.passage != nil {
		return nil // the vetter sees to the order of its tags
	}
	notPinned := func(n *doc.Node) bool { return n.Type().Keep() != doc.Pinned }
	sameSource := func(a, b *doc.Node) bool { return a.Source() == b.Source() }
	if !slices.EqualFunc(slices.DeleteFunc(old, notPinned), slices.DeleteFunc(repeats, notPinned), sameSource) {
		return Errorf(ErrPreserved, "the content must have each template tag of its target once, and in the same order")
	}
	return nil
}

// withRepeats returns f, which replaces old, with the leaves of old in place of the text
// that names them. A passage has leaves of its own.
func (w *writer) withRepeats(old, f doc.Fragment) doc.Fragment {
	if w.passage != nil {
		return f
	}
	return keepMentions(old, f)
}

func isCarried(n *doc.Node) bool { return hidden(n) || isFootnote(n) }

// unrepeated returns old, which f replaces, less the hidden markup that f has a version of.
// That is a repeat, or else any new node of the same type, such as a reworded comment.
func (w *writer) unrepeated(old, f doc.Fragment) doc.Fragment {
	if w.passage == nil {
		return old
	}
	repeats, spare := map[string]int{}, map[*doc.NodeType]int{}
	for _, n := range nodesOf(f, isCarried) {
		repeats[w.identity(n)]++
		spare[n.Type()]++
	}
	covered := map[*doc.Node]bool{}
	carried := nodesOf(old, isCarried)
	for _, n := range carried {
		if repeats[w.identity(n)] > 0 {
			repeats[w.identity(n)]--
			spare[n.Type()]--
			covered[n] = true
		}
	}
	for _, n := range carried {
		isDefinition := strings.HasSuffix(w.identity(n), "]:") // another label is another thing
		if !covered[n] && !isDefinition && spare[n.Type()] > 0 {
			spare[n.Type()]--
			covered[n] = true
		}
		if !covered[n] && w.isRelabelled(n, f) {
			covered[n] = true
		}
	}
	return without(old, covered)
}

// isRelabelled reports whether n is a link definition that f, a whole document, has under
// another label in place of its own. A translation does that to "[the map]: map.md".
func (w *writer) isRelabelled(n *doc.Node, f doc.Fragment) bool {
	label, isDefinition := strings.CutSuffix(w.identity(n), "]:")
	if !isDefinition || isFootnote(n) || w.op.Target.Scope != ScopeDocument {
		return false
	}
	address := func(definition *doc.Node) []string {
		_, rest, _ := strings.Cut(definition.Source(), "]:")
		words := strings.Fields(rest)
		return words[:min(len(words), 1)]
	}
	isTwin := func(other *doc.Node) bool {
		return other.Type() == n.Type() && slices.Equal(address(other), address(n))
	}
	if len(nodesOf(f, isTwin)) == 0 {
		return false
	}
	text, _ := w.op.Content.Markdown()
	text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
	return !strings.Contains(text, strings.TrimSpace(label[1:])+"]")
}

// without returns f less some of its nodes, at any depth.
func without(f doc.Fragment, drop map[*doc.Node]bool) doc.Fragment {
	return mapNodes(f, func(n *doc.Node) *doc.Node {
		if drop[n] {
			return nil
		}
		if n.Content().Len() == 0 {
			return n
		}
		return n.WithContent(without(n.Content(), drop))
	})
}

// overRepeats widens s, a flat span of blocks that f replaces, over the hidden blocks beside
// it of which f has a version at that end. A whole document is read with its front matter
// and its definitions, though its scope leaves them out.
func (w *writer) overRepeats(s span, f doc.Fragment) (span, error) {
	if w.passage == nil || w.op.Target.Scope != ScopeDocument {
		return s, nil
	}
	siblings := s.from.Parent().Content()
	r := s.extent()
	if hidden(f.First()) {
		r.From = 0
	}
	if hidden(f.Last()) {
		r.To = siblings.Size()
	}
	return resolve(w.tx.Doc(), r)
}
