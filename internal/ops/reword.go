package ops

// Bare text says nothing of formatting, so with [Op.KeepFormatting] the words that it
// shares with its target stay as they are. To write "our tide chart again" over
//
//	the [tide table](t.md)[^1] first
//
// the two are compared word by word, as a reader sees them:
//
//	old    the   tide   table first
//	new    our   tide   chart again
//
// "tide" stays in its link. Each change gets the formatting that all its old words had.
// That is none for "table first", which is one change, since only a space stays in it.
// The footnote's mark is within that change, so the op is refused. Had "table" stayed,
// the mark would have too.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
)

// reword runs the current op at s if it is a rewording of formatted text, and reports
// whether it is.
func (w *writer) reword(s span) (done bool, err error) {
	if !w.op.KeepFormatting || w.quote.Len() > 0 {
		return false, nil
	}
	wholeBlock := !s.inline()
	s = w.intoBlock(s)
	if !s.inline() || !s.flat() || s.from.Pos() == s.to.Pos() {
		return false, nil
	}
	old := s.content()
	stops := func(n *doc.Node) bool { return stopsRewording(n) || wholeBlock && isIncidental(n) }
	if old.Len() < 2 || slices.ContainsFunc(old.Nodes(), stops) {
		return false, nil
	}
	f, err := w.parsed(s.from)
	if err != nil || !isBareText(f) {
		return false, nil // an error comes again, in its turn
	}
	result, ok := reworded(old, keepMentions(old, f))
	if !ok {
		return false, nil
	}
	if err := w.putFlat(s, result); err != nil {
		return true, err
	}
	w.wrote(s.from.Pos(), result.Size())
	return true, nil
}

func isBareText(f doc.Fragment) bool {
	return f.Len() == 1 && f.First().IsText() && f.First().Marks().Len() == 0
}

func isIncidental(n *doc.Node) bool { return n.Type().Spec().Incidental }

// isUnread reports whether n is no part of the wording around it.
func isUnread(n *doc.Node) bool { return hidden(n) || isIncidental(n) }

// stopsRewording reports whether n is markup that bare text cannot repeat or replace.
func stopsRewording(n *doc.Node) bool {
	return !isUnread(n) && (n.Type().Keep() != "" || n.Type().IsOpaque())
}

// maxRewordWork bounds the changes of one rewording times the size of its text, since
// cutting a text costs as much as that is long.
const maxRewordWork = 1 << 26

// reworded returns old with the wording of text. It reports false if no word stays, or
// if a change has an incidental leaf within it.
func reworded(old, text doc.Fragment) (result doc.Fragment, ok bool) {
	wording := mapNodes(old, func(n *doc.Node) *doc.Node {
		if isUnread(n) {
			return nil
		}
		return n
	})
	changes := diff.Words(wording, text)
	if len(changes)*(old.Size()+text.Size()) > maxRewordWork {
		return result, false
	}
	changes = joinChanges(wording, changes)
	if len(changes) == 1 && changes[0].A1-changes[0].A0 == wording.Size() {
		return result, false
	}
	done := 0
	for _, c := range changes {
		from, to := offsetIn(old, c.A0, true), offsetIn(old, c.A1, false)
		to = max(from, to)
		replaced := old.Cut(from, to)
		if slices.ContainsFunc(replaced.Nodes(), isIncidental) {
			return result, false
		}
		result = result.Append(old.Cut(done, from))
		if c.B0 < c.B1 {
			result = result.Append(inherit(text.Cut(c.B0, c.B1), marksOfChange(wording, c)))
		}
		result = result.Append(hiddenIn(replaced, true))
		done = to
	}
	return result.Append(old.Cut(done, old.Size())), true
}

// joinChanges makes one of two changes between which nothing stays but by chance, and
// takes into a change the spaces that would be left at the edge of a link or the like.
func joinChanges(wording doc.Fragment, changes []diff.Hunk) (joined []diff.Hunk) {
	for _, c := range changes {
		last := len(joined) - 1
		if last >= 0 && staysByChance(wording, joined[last].A1, c.A0) {
			joined[last].A1, joined[last].B1 = c.A1, c.B1
		} else {
			joined = append(joined, c)
		}
	}
	for i := range joined {
		c := &joined[i]
		if c.A0 == c.A1 {
			continue
		}
		marks := marksOfChange(wording, *c)
		if c.A0 > 0 && isStraySpace(wording, c.A0-1, marks) {
			c.A0, c.B0 = c.A0-1, c.B0-1
		}
		if c.A1 < wording.Size() && isStraySpace(wording, c.A1, marks) {
			c.A1, c.B1 = c.A1+1, c.B1+1
		}
	}
	return joined
}

// staysByChance reports whether a stretch between two changes has no word, or has just
// one of several that are formatted together, as "the" may be in a link.
func staysByChance(wording doc.Fragment, from, to int) bool {
	stretch := wording.Cut(from, to)
	words := strings.FieldsFunc(stretch.PlainText(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	if len(words) != 1 {
		return len(words) == 0
	}
	goesOn := func(inside *doc.Node, outside int) bool {
		return inside.Marks().Len() > 0 && inside.Marks().Equal(marksAtOffset(wording, outside))
	}
	return goesOn(stretch.First(), from-1) || goesOn(stretch.Last(), to)
}

// isStraySpace reports whether the character at an offset is a space with a mark that is
// not among marks.
func isStraySpace(wording doc.Fragment, offset int, marks doc.MarkSet) bool {
	own := marksAtOffset(wording, offset)
	return own.Filter(marks.Has).Len() < own.Len() && isSpaceAt(wording, offset)
}

// marksOfChange returns the marks for the new words of c.
func marksOfChange(wording doc.Fragment, c diff.Hunk) doc.MarkSet {
	switch {
	case c.A0 < c.A1:
		return commonMarks(wording.Cut(c.A0, c.A1).Nodes()...)
	case c.A0 == 0 || c.A0 == wording.Size():
		return commonMarks(wording.Nodes()...)
	}
	return marksAtOffset(wording, c.A0-1).Filter(marksAtOffset(wording, c.A0).Has)
}

// marksAtOffset returns the marks of what follows an offset, if anything does.
func marksAtOffset(f doc.Fragment, offset int) doc.MarkSet {
	if offset < 0 {
		return doc.MarkSet{}
	}
	for _, n := range f.From(offset) {
		return n.Marks()
	}
	return doc.MarkSet{}
}

func isSpaceAt(f doc.Fragment, offset int) bool {
	for start, n := range f.From(offset) {
		units := utf16.Encode([]rune(n.Text()))
		return n.IsText() && units[offset-start] == ' '
	}
	return false
}

// offsetIn returns the place in old of an offset in its wording. With past, it is the one
// after any unread leaves there.
func offsetIn(old doc.Fragment, offset int, past bool) int {
	for start, n := range old.From(0) {
		if start > offset || start == offset && !past {
			break
		}
		if isUnread(n) {
			offset += n.Size()
		}
	}
	return offset
}
