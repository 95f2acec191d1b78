package markdown

// This file reads an agent's Markdown as a part of a file, and gives a part of a file
// to read. verbatim.go writes such a passage into the file, and scan.go finds what in
// it could run.

import (
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/mapping"
)

// A passage is Markdown that was read with the dialect and the definitions of a file.
type passage struct {
	*tree
	into    *Source
	content doc.Fragment
	inline  string // the source of its one textblock, if it has just one
}

func (p *passage) Content() doc.Fragment { return p.content }

// plainSigns are the punctuation that text can have, and still say nothing of its spelling.
const plainSigns = `.,;?!'"-%/`

func (p *passage) Plain() bool {
	hasSpelling := func(r rune) bool { return r == '\n' || isASCIIPunct(r) && !strings.ContainsRune(plainSigns, r) }
	return p.inline != "" && !strings.ContainsFunc(p.inline, hasSpelling)
}

func (p *passage) Live() []format.Markup { return p.into.scan(p.tree) }

func (s fileSource) Read(text string, others []string, at *doc.Pos) (format.Passage, error) {
	if isBlank(text) {
		return nil, nil
	}
	env := s.environment
	others = slices.DeleteFunc(slices.Clone(others), func(other string) bool { return !strings.Contains(other, "]:") })
	if len(others) > 0 {
		t, err := parseIn(newFile("\n"+strings.Join(others, "\n\n")), env, s.limits)
		if err != nil {
			return nil, err
		}
		env = t.environment
	}
	text = readable(newFile(text).text)
	if !startsFile(at) {
		text = "\n" + text // so that a rule is not read as front matter
	}
	t, err := parseIn(newFile(text), env, s.limits)
	if err != nil {
		return nil, err
	}
	p := &passage{tree: t, into: s.Source, content: t.root.node.Content().Range(0, len(t.root.kids))}
	if at.Parent().Type().InlineContent() && p.isLoneTag() {
		return p.asInline(strings.TrimSpace(text))
	}
	if b := t.root.soleTextblock(); b != nil {
		p.inline = strings.TrimSpace(t.join(b.lines))
	}
	return p, nil
}

func (fileSource) Takes(at *doc.Pos) bool {
	for depth := range at.Depth() + 1 {
		if n := at.Node(depth); is(n, rawHTML) || n.Type().KeepsWhitespace() {
			return false
		}
	}
	return true
}

// startsFile reports whether no visible block comes before a position at the top level.
func startsFile(at *doc.Pos) bool {
	isVisible := func(n *doc.Node) bool { return n.Type().Keep() != doc.Hidden }
	return at.Depth() == 0 && !slices.ContainsFunc(at.Parent().Content().Range(0, at.Index(0)).Nodes(), isVisible)
}

// isLoneTag reports whether p is a block only because it has its line to itself, as a
// shortcode or an HTML tag is.
func (p *passage) isLoneTag() bool {
	only := p.content.First()
	return p.content.Len() == 1 && only.Type().Keep() != "" && !is(only, linkDefinition) && !strings.Contains(only.Source(), "\n")
}

// asInline reads the one line of p again, as if text came before it.
func (p *passage) asInline(line string) (format.Passage, error) {
	const before = "x "
	t, err := parseIn(newFile(before+line), p.environment, p.into.limits)
	if err != nil {
		return nil, err
	}
	paragraph := t.root.kids[0].node
	content := doc.NewFragment(paragraph.Cut(len(before), paragraph.Content().Size()))
	return &passage{t, p.into, content, line}, nil
}

// soleTextblock returns the paragraph or heading that is all there is in b, or nil.
func (b *block) soleTextblock() *block {
	for len(b.kids) == 1 {
		b = b.kids[0]
	}
	if !isProse(b.node) {
		return nil
	}
	return b
}

func (s fileSource) Excerpt(r mapping.Range) (string, bool) {
	from, err := s.Doc().Resolve(r.From)
	if err != nil || from.SharedDepth(r.To) < from.Depth() {
		return "", false
	}
	siblings := from.Parent().Content()
	end, _ := siblings.Find(r.To - from.Start(from.Depth()))
	first, last := s.blocks()[from.NodeAfter()], s.blocks()[siblings.At(end-1)]
	if first == nil || last == nil || first.index > last.index || !first.hasOwnLines() {
		return "", false
	}
	return strings.Join(s.linesOf(first, last.last), "\n") + "\n", true
}

// hasOwnLines reports whether b shares its lines only with the markers of its containers.
func (b *block) hasOwnLines() bool {
	if b.parent == nil || is(b.node, titleBlock) {
		return false
	}
	return b.node.Role() != doc.TableRow && b.parent.node.Role() != doc.TableRow
}

// linesOf returns the lines from the first of b up to and with last, without the
// prefixes of the containers around b.
func (f *file) linesOf(b *block, last int) []string {
	var lines []string
	for line := b.first; line <= last; line++ {
		c := f.contentStart(b, line)
		lines = append(lines, readable(spaces(c.spare)+f.text[c.pos:f.end(line)]))
	}
	return lines
}

// contentStart returns the place in a line after the prefixes of the containers around b.
func (f *file) contentStart(b *block, line int) cursor {
	if line == b.first && b.form == afterLead {
		return cursor{pos: b.start}
	}
	c, _ := f.inside(b.parent, line)
	return c
}

// Identity goes by a definition's label, and leaves out a component's prose.
func (s fileSource) Identity(n *doc.Node) string {
	source := n.Source()
	switch {
	case is(n, footnote):
		source = "[^" + strings.ToLower(n.Attrs().String("label")) + "]:"
	case is(n, linkDefinition):
		label, _, _ := strings.Cut(source, "]:")
		source = strings.ToLower(label) + "]:"
	case extensionOf(n) == jsx:
		source = withoutProseProps(source)
	}
	return strings.Join(strings.Fields(source), " ")
}
