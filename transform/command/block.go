package command

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// SetBlockType is [transform.Transform.SetBlockType], and not applicable where
// that would change nothing.
func SetBlockType(tr *transform.Transform, at mapping.Range, to transform.Markup) error {
	return attempt(tr, at, func(s span) error {
		if err := tr.SetBlockType(at.From, at.To, to.Type, to.Attrs); err != nil || tr.Doc() != s.root() {
			return err
		}
		return notApplicable("no textblock in the range can become a %s that is not one", to.Type.Name())
	})
}

// WrapIn wraps the blocks of a range in a node, and in any others that it requires.
func WrapIn(tr *transform.Transform, at mapping.Range, wrapper transform.Markup) error {
	return attempt(tr, at, func(s span) error {
		r, err := s.blocks()
		if err != nil {
			return err
		}
		wrappers, ok := transform.FindWrapping(r, wrapper)
		if !ok {
			return notApplicable("the schema does not let these blocks be wrapped so")
		}
		return tr.Wrap(r, wrappers...)
	})
}

// Lift moves the blocks of a range out of their parent.
func Lift(tr *transform.Transform, at mapping.Range) error {
	return attempt(tr, at, func(s span) error {
		r, err := s.blocks()
		if err != nil {
			return err
		}
		return lift(tr, r)
	})
}

func lift(tr *transform.Transform, r doc.BlockRange) error {
	target, ok := transform.LiftTarget(r)
	if !ok {
		return notApplicable("the content cannot stand outside its %s", r.Parent().Type().Name())
	}
	return tr.Lift(r, target)
}

// toggleQuote takes away the whole of the innermost quote that the range is in,
// or else quotes its blocks.
func toggleQuote(tr *transform.Transform, s span) error {
	if n := s.withoutHidden().only(); n != nil && n.Role() == doc.Table {
		return notApplicable("a table cannot be quoted")
	}
	sel, quote := s.selection(), s.root().Schema().NodeFor(doc.Blockquote)
	if ancestor(sel.from, sel.sharedDepth(), doc.Blockquote) > 0 {
		d := ancestor(sel.from, sel.from.Depth(), doc.Blockquote)
		inside := sel.at(sel.from.Start(d), sel.from.End(d))
		return tr.Lift(doc.BlockRange{From: inside.from, To: inside.to, Depth: d}, d-1)
	}
	// Where an item may start with a quote, a list that is named whole is quoted whole.
	if n := s.withoutHidden().only(); n != nil && isList(n) && n.Content().Len() > 0 {
		if item := quote.Schema().NodeFor(doc.ListItem); item != nil && item.Match().Next(quote) != nil {
			sel = s.withoutHidden()
		}
	}
	r, err := sel.blocks()
	if err != nil {
		return err
	}
	wrappers, _ := transform.FindWrapping(r, transform.Markup{Type: quote})
	if len(wrappers) != 1 {
		return notApplicable("a quote cannot stand there in a %s", r.Parent().Type().Name())
	}
	return tr.Wrap(r, wrappers...)
}

// blocksWith returns the textblocks of s that have the attribute. A cell's
// alignment is its column's, and is left to the table.
func (s span) blocksWith(attr string) ([]placed, error) {
	blocks := slices.DeleteFunc(s.selection().textblocks(), func(b placed) bool {
		return b.Type().AttrFor(attr) == "" || isCell(b.Node)
	})
	if len(blocks) == 0 {
		return nil, notApplicable("no block in the range has the attribute %s", attr)
	}
	return blocks, nil
}

func setEach(tr *transform.Transform, blocks []placed, attr string, value func(placed) any) error {
	for _, b := range blocks {
		if err := setAttrs(tr, b, doc.Attrs{}.With(b.Type().AttrFor(attr), value(b))); err != nil {
			return err
		}
	}
	return nil
}

func toggleAlign(side string) action {
	return func(tr *transform.Transform, s span) error {
		blocks, err := s.blocksWith("align")
		if err != nil {
			return err
		}
		var value any
		if slices.ContainsFunc(blocks, func(b placed) bool { return b.Attrs().String(b.Type().AttrFor("align")) != side }) {
			value = side
		}
		return setEach(tr, blocks, "align", func(placed) any { return value })
	}
}

func setLineHeight(tr *transform.Transform, s span, value string) error {
	height, err := lineHeight(value)
	if err != nil {
		return err
	}
	blocks, err := s.blocksWith("lineHeight")
	if err != nil {
		return err
	}
	return setEach(tr, blocks, "lineHeight", func(placed) any { return height })
}

const maxIndent = 8

// indent moves list items by one level, and other text by one step of indentation.
func indent(by int, moveItems func(*transform.Transform, mapping.Range, *doc.NodeType) error) action {
	return func(tr *transform.Transform, s span) error {
		if sel := s.selection(); sel.listDepth() > 0 {
			return moveItems(tr, sel.bounds(), sel.itemType())
		}
		blocks, err := s.blocksWith("indent")
		if err != nil {
			return err
		}
		return setEach(tr, blocks, "indent", func(b placed) any {
			steps := b.Attrs().Int("indent")
			if steps = min(steps+by, max(steps, maxIndent)); steps <= 0 {
				return nil
			}
			return steps
		})
	}
}

// insertAfter puts the block n after the block that holds p, or after the nearest
// ancestor beside which it may stand.
func insertAfter(tr *transform.Transform, p *doc.Pos, n *doc.Node) error {
	for d := p.Depth(); d >= 0; d-- {
		if i := p.IndexAfter(d); p.Node(d).CanReplaceWith(i, i, n.Type()) {
			return insert(tr, p.After(d+1), n)
		}
	}
	return notApplicable("a %s cannot stand after the range", n.Type().Name())
}

func insert(tr *transform.Transform, pos int, nodes ...*doc.Node) error {
	return replace(tr, pos, pos, nodes...)
}

// replace puts nodes in place of a range exactly, with no fitting.
func replace(tr *transform.Transform, from, to int, nodes ...*doc.Node) error {
	return tr.Step(transform.ReplaceStep{From: from, To: to, Slice: doc.Slice{Content: doc.NewFragment(nodes...)}})
}

func create(typ *doc.NodeType, attrs doc.Attrs, children ...*doc.Node) (*doc.Node, error) {
	if typ == nil {
		return nil, notApplicable("the schema lacks a node type that is needed")
	}
	return typ.New(attrs, doc.NewFragment(children...), doc.MarkSet{})
}

func insertRule(tr *transform.Transform, s span) error {
	rule, err := create(s.root().Schema().NodeFor(doc.HorizontalRule), doc.Attrs{})
	if err != nil {
		return err
	}
	return insertAfter(tr, s.to, rule)
}

// insertImage puts an image in the line of text after the range, or else in a
// block of its own.
func insertImage(tr *transform.Transform, s span, src string) error {
	if src = strings.TrimSpace(src); src == "" {
		return badValue("an image needs an address")
	}
	schema, end := s.root().Schema(), s.to
	image, err := create(schema.NodeFor(doc.Image), doc.Attrs{}.With("src", src))
	if err != nil {
		return err
	}
	if n := s.only(); n != nil && n.Type().IsTextblock() && n.Content().Len() == 0 {
		end = s.selection().to
	}
	if i := end.Index(end.Depth()); end.Parent().CanReplaceWith(i, i, image.Type()) {
		if before, after := end.NodeBefore(), end.NodeAfter(); before != nil && after != nil {
			image = image.WithMarks(before.Marks().Filter(after.Marks().Has)) // so that it splits no link
		}
		return insert(tr, end.Pos(), image)
	}
	if image.Type().IsInline() {
		if image, err = create(schema.NodeFor(doc.Paragraph), doc.Attrs{}, image); err != nil {
			return err
		}
	}
	return insertAfter(tr, end, image)
}
