package command

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// ToggleOptions adjusts [ToggleMark].
type ToggleOptions struct {
	AddWhenPartial    bool // if only some of the range has the mark, add it to the rest
	SkipInlineAtoms   bool // leave alone the content of inline atoms that lie wholly in the range
	IncludeWhitespace bool // also mark the whitespace at the ends of the range
}

// ToggleMark removes the marks of mark's type from a range that has any, and
// otherwise adds mark. For an empty range, see [ToggleStoredMark].
func ToggleMark(tr *transform.Transform, at mapping.Range, mark doc.Mark, opts ToggleOptions) error {
	return attempt(tr, at, func(s span) error {
		typ := mark.Type()
		if typ == nil || at.From == at.To || !s.takesMark(typ, opts.SkipInlineAtoms) {
			return notApplicable("the range holds no text that can have the mark")
		}
		parts := []span{s}
		if opts.SkipInlineAtoms {
			parts = s.aroundAtoms()
		}
		var some, missing bool
		for _, part := range parts {
			has, lacks := part.markState(typ)
			some, missing = some || has, missing || lacks
		}
		add := !some
		if opts.AddWhenPartial {
			add = missing
		}
		for _, part := range parts {
			var err error
			if !add {
				err = tr.RemoveMarkType(part.from.Pos(), part.to.Pos(), typ)
			} else {
				if part = part.withoutHidden(); !opts.IncludeWhitespace {
					part = part.withoutSpace()
				}
				err = tr.AddMark(part.from.Pos(), part.to.Pos(), mark)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// ToggleStoredMark is [ToggleMark] for a caret. Given the marks that typing there
// would get, it returns those that it should get now.
func ToggleStoredMark(caret *doc.Pos, stored doc.MarkSet, mark doc.Mark) (doc.MarkSet, error) {
	typ := mark.Type()
	if typ == nil || !caret.Parent().Type().InlineContent() || !(span{caret, caret}).takesMark(typ, false) {
		return stored, notApplicable("text at the caret cannot have the mark")
	}
	if _, ok := stored.OfType(typ); ok {
		return stored.Filter(func(m doc.Mark) bool { return m.Type() != typ }), nil
	}
	return stored.Add(mark), nil
}

// enclosesAtom reports whether n, at pos, is an inline atom that lies wholly in s.
func (s span) enclosesAtom(n *doc.Node, pos int) bool {
	return n.Type().IsInline() && n.Type().IsAtom() && pos >= s.from.Pos() && pos+n.Size() <= s.to.Pos()
}

func (s span) takesMark(typ *doc.MarkType, skipAtoms bool) bool {
	takes := func(n *doc.Node) bool { return n.Type().InlineContent() && n.Type().AllowsMark(typ) }
	found := s.from.Depth() == 0 && takes(s.root())
	s.walk(func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if found || skipAtoms && s.enclosesAtom(n, pos) {
			return false
		}
		found = takes(n)
		return true
	})
	return found
}

// aroundAtoms returns the parts of s outside the content of the atoms that it encloses.
func (s span) aroundAtoms() []span {
	var parts []span
	from := s.from.Pos()
	s.walk(func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if n.Content().Len() == 0 || !s.enclosesAtom(n, pos) {
			return true
		}
		parts, from = append(parts, s.at(from, pos+1)), pos+n.Size()-1
		return false
	})
	return append(parts, s.at(from, s.to.Pos()))
}

// markState reports whether something in s has a mark of type typ, and whether
// something other than whitespace could have one and does not.
func (s span) markState(typ *doc.MarkType) (has, lacks bool) {
	s.walk(func(n *doc.Node, pos int, parent *doc.Node, _ int) bool {
		switch _, marked := n.Marks().OfType(typ); {
		case hidden(n):
		case marked:
			has = true
		case lacks || !parent.Type().AllowsMark(typ):
		case n.IsText():
			text := n.Cut(max(s.from.Pos()-pos, 0), min(s.to.Pos()-pos, n.Size())).Text()
			lacks = strings.TrimFunc(text, isSpace) != ""
		default:
			lacks = true
		}
		return !has || !lacks
	})
	return has, lacks
}

// isSpace is JavaScript's idea of whitespace, all of which is one UTF-16 unit long.
func isSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

// withoutSpace returns s without the whitespace at its ends, unless that is all of it.
func (s span) withoutSpace() span {
	space := func(n *doc.Node, trim func(string, func(rune) bool) string) int {
		if n == nil || !n.IsText() {
			return 0
		}
		return n.Size() - doc.Units(trim(n.Text(), isSpace))
	}
	from := s.from.Pos() + space(s.from.NodeAfter(), strings.TrimLeftFunc)
	if from >= s.to.Pos() {
		return s
	}
	return s.at(from, max(from, s.to.Pos()-space(s.to.NodeBefore(), strings.TrimRightFunc)))
}

func toggleRole(role doc.Role) action {
	return func(tr *transform.Transform, s span) error {
		mark, err := s.root().Schema().MarkFor(role).New(doc.Attrs{})
		if err != nil {
			return err
		}
		s = s.selection()
		return keepMarkIDs(tr, s, func() error { return ToggleMark(tr, s.bounds(), mark, ToggleOptions{}) })
	}
}

func setFont(role doc.Role, attr string, normalize func(string) (string, error)) valueAction {
	return func(tr *transform.Transform, s span, value string) (err error) {
		if value = strings.TrimSpace(value); value != "" {
			if value, err = normalize(value); err != nil {
				return err
			}
		}
		return setMark(tr, s.selection(), role, attr, value)
	}
}

func setLink(tr *transform.Transform, s span, href string) error {
	return setMark(tr, s.selection(), doc.Link, "href", strings.TrimSpace(href))
}

// setMark gives the inline content of s the mark with a role, with attr set to
// value. Where there is such a mark, its other attributes stay. An empty value
// removes the mark.
func setMark(tr *transform.Transform, s span, role doc.Role, attr, value string) error {
	typ := s.root().Schema().MarkFor(role)
	if s.from.Pos() == s.to.Pos() || !s.takesMark(typ, false) {
		return notApplicable("the range holds no text that can have the mark %s", typ.Name())
	}
	return keepMarkIDs(tr, s, func() (err error) {
		if value == "" {
			return tr.RemoveMarkType(s.from.Pos(), s.to.Pos(), typ)
		}
		s = s.withoutHidden()
		s.walk(func(n *doc.Node, pos int, parent *doc.Node, _ int) bool {
			if err != nil || !n.Type().IsInline() || !n.Type().IsAtom() {
				return err == nil
			}
			old, had := n.Marks().OfType(typ)
			if old.Attrs().String(attr) == value || !had && role == doc.Link && isAnchor(n) {
				return false
			}
			var mark doc.Mark
			from, to := max(pos, s.from.Pos()), min(pos+n.Size(), s.to.Pos())
			if mark, err = typ.New(old.Attrs().With(attr, value)); err == nil {
				err = swapMark(tr, from, to, old, mark)
			}
			return false
		})
		return err
	})
}

var linkSource = regexp.MustCompile(`(?i)^(?:</?a[\s/>]|\[\])`)

// isAnchor reports whether n is written as a link, which no other link can hold.
func isAnchor(n *doc.Node) bool {
	return linkSource.MatchString(n.Source()) || n.Role() == "" && n.Attrs().String("id") != ""
}

// swapMark puts mark in place of old, which may be the zero Mark.
func swapMark(tr *transform.Transform, from, to int, old, mark doc.Mark) error {
	if old.Type() != nil && !mark.Type().Excludes(old.Type()) {
		if err := tr.RemoveMark(from, to, old); err != nil {
			return err
		}
	}
	return tr.AddMark(from, to, mark)
}
