package ops

import (
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// A Scope widens a target to what encloses it.
type Scope string

const (
	ScopeText     Scope = "text"     // the target itself; also the zero Scope
	ScopeBlock    Scope = "block"    // the paragraph, heading or other textblock
	ScopeItem     Scope = "item"     // the innermost list item
	ScopeRow      Scope = "row"      // the innermost table row
	ScopeSection  Scope = "section"  // from a heading up to the next of its level or higher
	ScopeDocument Scope = "document" // everything
)

// A span is a resolved range.
type span struct {
	from, to *doc.Pos
}

func resolve(d *doc.Node, r mapping.Range) (span, error) {
	from, err := d.Resolve(r.From)
	if err != nil {
		return span{}, err
	}
	to, err := d.Resolve(r.To)
	return span{from, to}, err
}

func (s span) extent() mapping.Range { return mapping.Range{From: s.from.Pos(), To: s.to.Pos()} }

// inline reports whether s starts and ends in text.
func (s span) inline() bool {
	return s.from.Parent().Type().InlineContent() && s.to.Parent().Type().InlineContent()
}

// flat reports whether s lies in one parent.
func (s span) flat() bool { return s.from.Start(s.from.Depth()) == s.to.Start(s.to.Depth()) }

// content returns the content of a flat span.
func (s span) content() doc.Fragment {
	return s.from.Parent().Content().Cut(s.from.ParentOffset(), s.to.ParentOffset())
}

// indexes returns the children that a flat span of blocks covers.
func (s span) indexes() (i, j int) { return s.from.Index(s.from.Depth()), s.to.Index(s.to.Depth()) }

// ancestor returns the range of the ancestor of p at depth.
func ancestor(p *doc.Pos, depth int) mapping.Range {
	return mapping.Range{From: p.Before(depth), To: p.After(depth)}
}

func hidden(n *doc.Node) bool { return n.Type().Keep() == doc.Hidden }

// isFootnote reports whether n defines a footnote, which belongs with its
// references rather than with the section that it stands in.
func isFootnote(n *doc.Node) bool { return n.Role() == doc.Wrapper && n.Type().HasAttr("label") }

// Widen returns the range that r names at scope.
func Widen(d *doc.Node, r mapping.Range, scope Scope) (mapping.Range, error) {
	if scope == "" || scope == ScopeText {
		return r, nil
	}
	if scope == ScopeDocument {
		return visible(d.Content(), 0, 0, d.Content().Len()), nil
	}
	s, err := resolve(d, r)
	if err != nil {
		return r, err
	}
	switch scope {
	case ScopeBlock:
		if s.flat() && !s.inline() {
			return r, nil
		}
		for depth := s.from.SharedDepth(r.To); depth >= 0; depth-- {
			if !s.from.Node(depth).Type().InlineContent() {
				return mapping.Range{From: s.from.Before(depth + 1), To: s.to.After(depth + 1)}, nil
			}
		}
	case ScopeItem, ScopeRow:
		role := doc.ListItem
		if scope == ScopeRow {
			role = doc.TableRow
		}
		if first := s.from.NodeAfter(); first != nil && first.Role() == role && s.flat() {
			return r, nil
		}
		for depth := s.from.SharedDepth(r.To); depth > 0; depth-- {
			if s.from.Node(depth).Role() == role {
				return ancestor(s.from, depth), nil
			}
		}
	case ScopeSection:
		if section, ok := sectionAt(s.from); ok {
			return mapping.Range{From: section.From, To: max(section.To, r.To)}, nil
		}
	}
	return r, Errorf(ErrArgument, "the target is not in any %s", scope)
}

// visible returns the range of the nodes of f from i up to j, less hidden ones
// at either end. f starts at start.
func visible(f doc.Fragment, start, i, j int) mapping.Range {
	for i < j && hidden(f.At(i)) {
		i++
	}
	for i < j && hidden(f.At(j-1)) {
		j--
	}
	return mapping.Range{From: start + f.Offset(i), To: start + f.Offset(j)}
}

// sectionAt returns the section of the nearest heading at or before p.
func sectionAt(p *doc.Pos) (mapping.Range, bool) {
	for depth := p.Depth(); depth >= 0; depth-- {
		if p.Node(depth).Type().InlineContent() || depth > 0 && titleLevel(p.Node(depth)) > 0 {
			continue
		}
		siblings := p.Node(depth).Content()
		for i := min(p.Index(depth), siblings.Len()-1); i >= 0; i-- {
			if i == p.Index(depth) && depth == p.Depth() && isSection(siblings.At(i)) && leadingLevel(siblings.At(i)) > 0 {
				return mapping.Range{From: p.Pos(), To: p.Pos() + siblings.At(i).Size()}, true
			}
			level := titleLevel(siblings.At(i))
			if level == 0 {
				continue
			}
			j := i + 1
			for ; j < siblings.Len(); j++ {
				if next := leadingLevel(siblings.At(j)); next > 0 && next <= level {
					break
				}
			}
			for j-1 > max(i, p.Index(depth)) && trailsSection(p.Node(depth), j-1) {
				j--
			}
			r := visible(siblings, p.Start(depth), i, j)
			if depth > 0 && isSection(p.Node(depth)) && r == visible(siblings, p.Start(depth), 0, siblings.Len()) {
				r = ancestor(p, depth)
			}
			return r, true
		}
	}
	return mapping.Range{}, false
}

// trailsSection reports whether child i of parent, at the end of a section, is no part of
// it: hidden markup, a footnote, or the tag that closes parent.
func trailsSection(parent *doc.Node, i int) bool {
	n := parent.Content().At(i)
	return hidden(n) || isFootnote(n) || n.Type().Keep() != "" && !parent.CanReplace(i, i+1, doc.Fragment{})
}

// isSection reports whether n is a wrapper that says it is a section.
func isSection(n *doc.Node) bool {
	class, _ := n.HTMLAttr("class")
	return n.Role() == doc.Wrapper && (n.Attrs().String("tag") == "section" || strings.HasPrefix(class, "sect"))
}

// leadingLevel returns the level of the heading that n is or, as a wrapper,
// starts with; else 0.
func leadingLevel(n *doc.Node) int {
	switch n.Role() {
	case doc.Heading:
		return max(n.Attrs().Int("level"), 1)
	case doc.Wrapper:
		for _, first := range n.Outline(0) {
			return leadingLevel(first)
		}
	}
	return 0
}

// titleLevel is like leadingLevel, but a wrapper counts only if it just dresses
// its heading, so that the section goes on after it.
func titleLevel(n *doc.Node) int {
	level := leadingLevel(n)
	if class, _ := n.HTMLAttr("class"); level == 0 || n.Role() == doc.Heading || strings.Contains(class, "heading") {
		return level
	}
	if isSection(n) {
		return 0
	}
	blocks := 0
	for range n.Outline(0) {
		if blocks++; blocks > 1 {
			return 0
		}
	}
	return level
}
