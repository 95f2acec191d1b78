package command

import (
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/transform"
)

var headingName = regexp.MustCompile(`^h(?:eading[ _-]?)?([1-6])$`)

func setBlockStyle(tr *transform.Transform, s span, value string) error {
	name := strings.ToLower(strings.TrimSpace(value))
	if m := headingName.FindStringSubmatch(name); m != nil {
		return retypeAll(tr, s, doc.Heading, int(m[1][0]-'0'))
	}
	switch name {
	case "paragraph", "p":
		return retypeAll(tr, s, doc.Paragraph, 0)
	case "codeblock", "code_block", "code block", "pre":
		return retypeAll(tr, s, doc.CodeBlock, 0)
	}
	return badValue("a block type is paragraph, h1 to h6, or codeBlock")
}

func toggleCodeBlock(tr *transform.Transform, s span) error {
	if sel := s.selection(); ancestor(sel.from, sel.sharedDepth(), doc.CodeBlock) > 0 {
		return retypeAll(tr, s, doc.Paragraph, 0)
	}
	return retypeAll(tr, s, doc.CodeBlock, 0)
}

// retypeAll gives a role to each paragraph, heading and code block of s that may have it there.
func retypeAll(tr *transform.Transform, s span, role doc.Role, level int) error {
	typ := s.root().Schema().NodeFor(role)
	if typ == nil {
		return notApplicable("this document cannot store a %s", role)
	}
	for _, b := range slices.Backward(s.selection().textblocks()) {
		p := s.at(b.pos, b.pos).from
		i, isSo := p.Index(p.Depth()), b.Role() == role && (role != doc.Heading || b.Attrs().Int("level") == level)
		switch {
		case isSo, !slices.Contains([]doc.Role{doc.Paragraph, doc.Heading, doc.CodeBlock}, b.Role()):
			continue
		case !p.Parent().CanReplaceWith(i, i+1, typ):
			continue
		}
		attrs := inherit(b.Node, typ, "dir", "align", "textAlign", "indent", "lineHeight")
		if role == doc.Heading {
			attrs = attrs.With("level", level)
		}
		if err := retype(tr, b, typ, attrs); err != nil {
			return err
		}
	}
	if tr.Doc() == s.root() {
		return notApplicable("each block in the range is that already, or cannot be a %s where it stands", role)
	}
	return nil
}

// retype changes the type of the textblock b and keeps its lines. Only positions
// from b on move.
func retype(tr *transform.Transform, b placed, typ *doc.NodeType, attrs doc.Attrs) error {
	if b.Type() == typ {
		return setAttrs(tr, b, attrs)
	}
	evicted, err := adaptContent(tr, b, typ)
	if err != nil {
		return err
	}
	if err := tr.SetNodeMarkup(b.pos, typ, attrs, b.Marks()); err != nil {
		return err
	}
	if b.Type().KeepsWhitespace() && !typ.KeepsWhitespace() {
		if err := breakLines(tr, placed{tr.Doc().NodeAt(b.pos), b.pos}); err != nil {
			return err
		}
	}
	return keepHidden(tr, b.pos, evicted)
}

// adaptContent makes the content of b suit typ. It returns the hidden leaves that
// it had to take out.
func adaptContent(tr *transform.Transform, b placed, typ *doc.NodeType) (evicted []*doc.Node, err error) {
	code, lineEnd := typ.Role() == doc.CodeBlock, " "
	if code {
		lineEnd = "\n"
	}
	end := b.end() - 1
	for _, n := range slices.Backward(b.Content().Nodes()) {
		start, allowed := end-n.Size(), typ.Match().Next(n.Type()) != nil
		switch {
		case n.IsText(), allowed && (!code || hidden(n)):
		case n.Role() == doc.HardBreak:
			err = replace(tr, start, end, typ.Schema().Text(lineEnd, n.Marks()))
		case hidden(n):
			evicted, err = append(evicted, n), replace(tr, start, end)
		default:
			err = notApplicable("a %s cannot hold the %s in this block", typ.Role(), n.Type().Name())
		}
		if end = start; err != nil {
			return nil, err
		}
	}
	slices.Reverse(evicted)
	size := tr.Doc().NodeAt(b.pos).Content().Size()
	return evicted, tr.RemoveMarksFunc(b.pos+1, b.pos+1+size, func(m doc.Mark) bool { return !typ.AllowsMark(m.Type()) })
}

var newline = regexp.MustCompile(`\r\n?|\n`)

// breakLines turns each newline of b into a hard break, or into a space if b cannot hold one.
func breakLines(tr *transform.Transform, b placed) (err error) {
	br := b.Schema().Text(" ", doc.MarkSet{})
	if typ := b.Schema().NodeFor(doc.HardBreak); typ != nil && b.Type().Match().Next(typ) != nil {
		if br, err = create(typ, doc.Attrs{}); err != nil {
			return err
		}
	}
	pos := b.pos + 1
	for _, n := range b.Content().All() {
		if !n.IsText() {
			pos += n.Size()
			continue
		}
		text, done := n.Text(), 0
		for _, m := range newline.FindAllStringIndex(text, -1) {
			pos += doc.Units(text[done:m[0]])
			if err := replace(tr, pos, pos+m[1]-m[0], br.WithMarks(n.Marks())); err != nil {
				return err
			}
			pos, done = pos+1, m[1]
		}
		pos += doc.Units(text[done:])
	}
	return nil
}

// keepHidden inserts hidden leaves that lost their place at pos, which is between
// blocks. Inline ones become hidden blocks if they are comments, and otherwise
// share a paragraph.
func keepHidden(tr *transform.Transform, pos int, leaves []*doc.Node) error {
	var blocks, inline []*doc.Node
	for _, n := range leaves {
		if n = asBlock(n.WithMarks(doc.MarkSet{})); n.Type().IsBlock() {
			blocks = append(blocks, n)
		} else {
			inline = append(inline, n)
		}
	}
	if inline != nil {
		paragraph, err := create(tr.Doc().Schema().NodeFor(doc.Paragraph), doc.Attrs{}, inline...)
		if err != nil {
			return err
		}
		blocks = append(blocks, paragraph)
	}
	if blocks == nil {
		return nil
	}
	return insert(tr, pos, blocks...)
}

// asBlock returns the hidden leaf n as a block, if it is a comment and the schema has one for that.
func asBlock(n *doc.Node) *doc.Node {
	if n.Type().IsInline() && strings.HasPrefix(n.Source(), "<!--") {
		for _, typ := range n.Schema().Nodes() {
			if block, err := create(typ, n.Attrs()); err == nil && typ.IsBlock() && hidden(block) && block.Source() == n.Source() {
				return block
			}
		}
	}
	return n
}
