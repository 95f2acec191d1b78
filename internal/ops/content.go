package ops

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/limit"
	"golang.org/x/net/html"
)

// A content is that of the current op, parsed for one type of parent.
type content struct {
	nodes   doc.Fragment
	passage *passage // nil if it has gone through HTML
}

// parsed returns the current op's content, to go in the parent of p. This is the
// only way in for an agent's markup.
func (w *writer) parsed(p *doc.Pos) (doc.Fragment, error) {
	c, ok := w.content[p.Parent().Type()]
	if !ok {
		var err error
		if c, err = w.parse(p); err != nil {
			return doc.Fragment{}, err
		}
		w.content[p.Parent().Type()] = c
	}
	w.passage = c.passage
	if w.file != nil && c.passage == nil && !w.outcome.WroteCode {
		w.outcome.WroteCode = writesCode(c.nodes, p)
	}
	if err := limit.Check("nesting", p.Depth()+depth(c.nodes), w.Policy.Limits.Nesting); err != nil {
		return doc.Fragment{}, fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return c.nodes, nil
}

// parse reads the current op's content for the parent of p.
func (w *writer) parse(p *doc.Pos) (content, error) {
	f, passage, err := w.readPassage(p)
	if passage != nil || err != nil {
		return content{f, passage}, err
	}
	f, removed, err := w.parseHTML(p.Parent().Type())
	if err != nil {
		return content{}, fmt.Errorf("%w: %w", ErrRejected, err)
	}
	// OpenLeaf's tools, which take a handle, reject a lone space. Where text is the
	// target, it is an ordinary replacement.
	space := w.op.Target.Text != "" && f.Len() > 0 && isInline(f) && len(removed) == 0
	if blank(f) && !space {
		return content{}, Errorf(ErrRejected, "no text or media is left once it is sanitized")
	}
	w.noteRemoved(removed...)
	return content{nodes: w.tidy(f)}, nil
}

// writesCode reports whether f has a code block, or would put into code at p the sign of a tag, an
// expression or a scheme. Code has no escapes, and not every renderer takes it for code everywhere.
func writesCode(f doc.Fragment, p *doc.Pos) (found bool) {
	hasCodeMark := func(n *doc.Node) bool {
		return n != nil && n.Marks().Filter(func(m doc.Mark) bool { return m.Type().Role() == doc.Code }).Len() > 0
	}
	inCode := p.Parent().Role() == doc.CodeBlock || hasCodeMark(p.NodeBefore()) || hasCodeMark(p.NodeAfter())
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		hasSign := strings.ContainsAny(n.Text(), "<{:&")
		found = found || n.Role() == doc.CodeBlock || hasSign && (inCode || hasCodeMark(n))
		return !found
	})
	return found
}

// parseHTML reads the sanitized form of the current op's content for a parent of type
// into. removed names what the sanitizer has dropped, and what the schema cannot hold.
func (w *writer) parseHTML(into *doc.NodeType) (f doc.Fragment, removed []string, err error) {
	sanitized := w.op.Content
	if w.op.Plain != "" && !into.KeepsWhitespace() {
		sanitized = w.withLines(sanitized)
	}
	if w.Narrowed || len(sanitized.HTML()) > w.Policy.Limits.ContentBytes {
		sanitized = w.Policy.Narrow(sanitized)
	}
	if err := sanitized.Err(); err != nil {
		return f, nil, err
	}
	f, unheld, err := htmldoc.ParseContent(w.Schema, sanitized.HTML(), into, w.Policy.Limits)
	return f, slices.Concat(sanitized.Removed(), unheld), err
}

func (w *writer) noteRemoved(names ...string) {
	for _, name := range names {
		if !slices.Contains(w.outcome.Removed, name) {
			w.outcome.Removed = append(w.outcome.Removed, name)
		}
	}
}

// tidy removes two blanks that parsing leaves. A heading that starts a list item,
// where the schema allows none, has a blank paragraph before it: it becomes that
// paragraph. In Markdown, a code block's last line end would be a blank line.
func (w *writer) tidy(f doc.Fragment) doc.Fragment {
	return mapNodes(f, func(n *doc.Node) *doc.Node {
		if n.Role() == doc.CodeBlock && w.Traits.CodeInLines && strings.HasSuffix(n.Content().PlainText(), "\n") {
			return n.Cut(0, n.Content().Size()-1)
		}
		if n.Type().IsLeaf() || n.Type().InlineContent() {
			return n
		}
		content := w.tidy(n.Content())
		if n.Role() == doc.ListItem && leadsHeading(n.Type(), content) {
			lead, heading := content.At(0), content.At(1)
			w.noteRemoved(fmt.Sprint("h", heading.Attrs().Int("level")))
			content = content.Splice(0, 2, doc.NewFragment(lead.WithContent(heading.Content())))
		}
		return n.WithContent(content)
	})
}

// leadsHeading reports whether content starts with a blank paragraph that is there
// only because parent cannot start with the heading after it.
func leadsHeading(parent *doc.NodeType, content doc.Fragment) bool {
	lead, heading := content.At(0), content.At(1)
	if heading == nil || heading.Role() != doc.Heading {
		return false
	}
	return lead.Role() == doc.Paragraph && lead.Content().Len() == 0 && parent.Match().Next(heading.Type()) == nil
}

// hasBlockTag reports whether sanitized markup has a block element.
func hasBlockTag(markup string) bool {
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		if name, _ := z.TagName(); htmlx.IsBlock(string(name)) {
			return true
		}
	}
	return false
}

// blank reports whether f has no leaf and no text but collapsible whitespace.
func blank(f doc.Fragment) bool {
	for _, n := range f.All() {
		if strings.Trim(n.Text(), " \t\r\n\f") != "" || n.Type().IsLeaf() && !n.IsText() || !blank(n.Content()) {
			return false
		}
	}
	return true
}

// depth returns how many nodes with content f nests.
func depth(f doc.Fragment) int {
	most := 0
	for _, n := range f.All() {
		if n.Content().Len() > 0 {
			most = max(most, 1+depth(n.Content()))
		}
	}
	return most
}

// mapNodes returns f with each node replaced by change of it; nil drops a node.
func mapNodes(f doc.Fragment, change func(*doc.Node) *doc.Node) doc.Fragment {
	var nodes []*doc.Node // nil while none has changed
	for i, n := range f.All() {
		changed := change(n)
		if changed == n {
			continue
		}
		if nodes == nil {
			nodes = f.Nodes()
		}
		nodes[i] = changed
	}
	if nodes == nil {
		return f
	}
	return doc.NewFragment(nodes...)
}

// commonMarks returns the marks that all visible nodes have.
func commonMarks(nodes ...*doc.Node) doc.MarkSet {
	var common doc.MarkSet
	first := true
	for _, n := range nodes {
		switch {
		case n == nil:
			return doc.MarkSet{}
		case hidden(n):
		case first:
			common, first = n.Marks(), false
		default:
			common = common.Filter(n.Marks().Has)
		}
	}
	return common
}

// marksAt returns the marks on both sides of p.
func marksAt(p *doc.Pos) doc.MarkSet {
	siblings, i := p.Parent().Content(), p.Index(p.Depth())
	if p.TextOffset() > 0 {
		return siblings.At(i).Marks()
	}
	if !p.Parent().Type().InlineContent() {
		return doc.MarkSet{}
	}
	return commonMarks(siblings.At(i-1), siblings.At(i))
}

// inherit gives inline content the marks around it. Its own marks win.
func inherit(f doc.Fragment, marks doc.MarkSet) doc.Fragment {
	if marks.Len() == 0 {
		return f
	}
	return mapNodes(f, func(n *doc.Node) *doc.Node {
		all := marks
		for m := range n.Marks().All() {
			all = all.Add(m)
		}
		return n.WithMarks(all)
	})
}

// hiddenIn returns the hidden leaves in f, at any depth, that are inline or not.
func hiddenIn(f doc.Fragment, inline bool) doc.Fragment {
	var leaves []*doc.Node
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if hidden(n) && n.Type().IsInline() == inline {
			leaves = append(leaves, n)
		}
		return true
	})
	return doc.NewFragment(leaves...)
}

// survivors returns the blocks of old that stay when the current op removes it.
func (w *writer) survivors(old doc.Fragment) doc.Fragment {
	var kept doc.Fragment
	for _, n := range old.All() {
		if one := doc.NewFragment(n); isFootnote(n) && w.op.Target.Scope == ScopeSection {
			kept = kept.Append(one)
		} else {
			kept = kept.Append(hiddenIn(one, false))
		}
	}
	return kept
}

// prepend returns blocks with inline leaves at the start of the first textblock
// that takes them, and whether there is one.
func prepend(leaves, blocks doc.Fragment) (doc.Fragment, bool) {
	for i, n := range blocks.All() {
		content, ok := leaves.Append(n.Content()), n.Type().InlineContent()
		if !ok {
			content, ok = prepend(leaves, n.Content())
		}
		if ok && n.Type().ValidContent(content) {
			return blocks.ReplaceChild(i, n.WithContent(content)), true
		}
	}
	return blocks, false
}
