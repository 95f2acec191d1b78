package review

// The nodes in a proposal of format 1 come from a parser that knew no dialects. It read
//
//	!!! tip
//
//	    See [the rules](rules.md).
//
// as a paragraph and a code block, where there is a container with one paragraph. So
// stored nodes are not compared with the document's. They stand for the content that
//
//   - shows a reader nothing that they lack, so no one has added to it, and
//   - has all of their text in its source, so no one has taken from it.
//
// The edit is then stated anew for that content, and is vetted like any other.

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/mapping"
)

var errMisread = errors.New("an earlier release took some of the page's syntax for text, and this change would break it; ask for it again")

// A rereader states edits of format 1 in the nodes of a document.
type rereader struct {
	*anchor.Index
	file *filestate.State // nil if there is none

	fileText, docText string // without white space
}

func newRereader(v filestate.Version) rereader {
	return rereader{anchor.NewIndex(v.Doc), v.File, glyphs(string(v.Bytes)), glyphs(shown(v.Doc.Content()))}
}

// blocks returns the edit that puts now in place of the blocks which old stands for.
// r has their words, and parent is the type of the node that held them.
func (x rereader) blocks(r mapping.Range, parent string, old, now doc.Fragment) (edit, error) {
	d := x.Doc()
	e, ok := siblingsAround(d, r)
	if !ok || showsMore(e.old, old) {
		return edit{}, anchor.ErrChanged
	}
	same := e.old.Equal(old)
	if now.Size() == 0 {
		e = e.withAttachments(d)
	}
	if same {
		e.new = now
		return e, nil
	}
	for !isSubsequence(letters(spelled(old)), x.source(e)) {
		if e, ok = e.outer(d); !ok {
			return edit{}, anchor.ErrChanged
		}
	}
	// A list or a wrapper goes with the last thing in it.
	for e.parent.Type().Name() != parent {
		outer, ok := e.outer(d)
		if !ok || outer.old.Size() != e.old.Size()+2 || spelled(outer.old) != spelled(e.old) {
			break
		}
		e = outer
	}
	switch {
	case showsMore(e.old, old):
		return edit{}, x.mismatch(old) // it would take a part, and leave the rest
	case len(paragraphs(e.old)) > len(paragraphs(old)):
		return edit{}, errMisread // it was aimed at one of them, and would take them all
	case now.Size() > 0 && e.old.First().Type() != old.First().Type():
		return edit{}, errMisread // now may repeat the syntax, as text
	case now.Size() > 0 && !e.old.First().SameMarkup(old.First()):
		return edit{}, anchor.ErrChanged
	}
	return e.withSyntax(now)
}

// showsMore reports whether current has any text or formatting that old lacks.
func showsMore(current, old doc.Fragment) bool {
	had := marksIn(old)
	isNew := func(m doc.Mark) bool { return !m.Type().HasAttr("close") && !slices.ContainsFunc(had, m.Equal) }
	if !hasCodeBlock(old) && slices.ContainsFunc(marksIn(current), isNew) {
		return true
	}
	return !isSubsequence(glyphs(shown(current)), spelled(old))
}

// inline returns the edit that puts now in place of the inline content which old stands
// for. r has its words, and parent is the type of the textblock that held it.
func (x rereader) inline(r mapping.Range, parent string, old, now doc.Fragment) (edit, error) {
	found, ok := editAt(x.Doc(), r.From, r.To-r.From, now)
	if !ok || !found.inline() {
		return edit{}, x.mismatch(old)
	}
	wasSource := parent == "code_block" && !found.isCode()
	if !wasSource && found.old.Equal(old) {
		return found, nil
	}
	was := old
	if wasSource {
		var okOld, okNew bool
		was, okOld = x.asMarkdown(old, r.From)
		now, okNew = x.asMarkdown(now, r.From)
		if !okOld || !okNew {
			return edit{}, errMisread
		}
	}
	if was, ok = x.withoutAttributeLists(found, was, now); !ok {
		return edit{}, errMisread
	}
	e, ok := x.widened(found, was)
	for !ok && was.Len() > 1 && now.Len() > 0 && was.First().Equal(now.First()) {
		// What stays may have left the line, as the status of a Confluence task has.
		was, now = was.Range(1, was.Len()), now.Range(1, now.Len())
		e, ok = x.widened(found, was)
	}
	if !ok {
		return edit{}, x.mismatch(old)
	}
	if now, ok = withMarksOf(e.old, was, now); !ok {
		return edit{}, anchor.ErrChanged
	}
	return e.withSyntax(now)
}

// mismatch tells why old stands for no content. If the file has its text and the document
// does not, some of that is syntax.
func (x rereader) mismatch(old doc.Fragment) error {
	inFile := true
	each(old, func(n *doc.Node) { inFile = inFile && (!n.IsText() || strings.Contains(x.fileText, glyphs(n.Text()))) })
	if inFile && !strings.Contains(x.docText, glyphs(shown(old))) {
		return errMisread
	}
	return anchor.ErrChanged
}

// withoutAttributeLists returns old less each "{:.class}" that the source around e has and
// its nodes do not, since it belongs to a mark. It reports false if now has one as text.
func (x rereader) withoutAttributeLists(e edit, old, now doc.Fragment) (doc.Fragment, bool) {
	block, ok := e.outer(x.Doc())
	if !ok {
		return old, true
	}
	var kept doc.Fragment
	for _, n := range old.All() {
		rest := doc.NewFragment(n)
		list := attributeList.FindString(n.Text())
		if strings.Contains(x.source(block), list) && !strings.Contains(spelled(block.old), list) {
			if strings.Contains(shown(now), list) {
				return old, false
			}
			rest = rest.Cut(doc.Units(list), n.Size())
		}
		kept = kept.Append(rest)
	}
	return kept, true
}

var attributeList = regexp.MustCompile(`^\{[^{}]*\}`)

// widened returns e with the punctuation, spaces and leaves beside it that old has too.
func (x rereader) widened(e edit, old doc.Fragment) (edit, bool) {
	const reach = 8 // positions on each side
	text := spelled(old)
	for extra := range 2*reach + 1 {
		for left := range extra + 1 {
			wide, ok := editAt(x.Doc(), e.from-left, e.old.Size()+extra, doc.Fragment{})
			if !ok || wide.start != e.start {
				continue
			}
			source := spelled(wide.old)
			same := isSubsequence(glyphs(shown(wide.old)), glyphs(text)) && isSubsequence(glyphs(text), glyphs(source))
			if same && margins(source) == margins(text) {
				return wide, true
			}
		}
	}
	return edit{}, false
}

// asMarkdown returns the inline content that code spells at pos, as the body of an
// admonition does. It reports false if that is more than a part of one paragraph.
func (x rereader) asMarkdown(code doc.Fragment, pos int) (doc.Fragment, bool) {
	text := shown(code)
	at, err := x.Doc().Resolve(pos)
	if err != nil || x.file.Native() == nil {
		return code, false
	}
	core := strings.TrimSpace(text)
	if core == "" {
		return code, true
	}
	// The words around it keep "1." or "#" from starting a block.
	passage, err := x.file.Native().Read("x "+core+" x", nil, at)
	if err != nil || passage == nil || passage.Content().Len() != 1 {
		return code, false
	}
	content := passage.Content().First().Content()
	from, to := len("x "), content.Size()-len(" x")
	space := margins(text)
	if space.before {
		from--
	}
	if space.after {
		to++
	}
	if from > to || !passage.Content().First().Type().InlineContent() {
		return code, false
	}
	return content.Cut(from, to), true
}

// source returns the text of the blocks that e replaces, with their syntax.
func (x rereader) source(e edit) string {
	if x.file.Native() != nil {
		if text, ok := x.file.Excerpt(e.extent()); ok {
			return text
		}
	}
	return spelled(e.old)
}

// isCode reports whether e is in a code block or a code span.
func (e edit) isCode() bool {
	isCode := func(m doc.Mark) bool { return m.Type().Name() == "code" }
	return e.parent.Type().KeepsWhitespace() || slices.ContainsFunc(marksOnAll(e.old), isCode)
}

// outer returns the edit that removes the parent of e from d.
func (e edit) outer(d *doc.Node) (edit, bool) {
	return editAt(d, e.start-1, e.parent.Size(), doc.Fragment{})
}

// siblingsAround returns the edit that removes the fewest sibling blocks that cover r.
func siblingsAround(d *doc.Node, r mapping.Range) (edit, bool) {
	r = wholeTextblocks(d, r)
	for {
		if e, ok := editAt(d, r.From, r.To-r.From, doc.Fragment{}); ok {
			return e, e.old.Size() > 0
		}
		from, errFrom := d.Resolve(r.From)
		to, errTo := d.Resolve(r.To)
		switch {
		case errFrom != nil || errTo != nil:
			return edit{}, false
		case from.Depth() >= to.Depth():
			r.From = from.Before(from.Depth())
		default:
			r.To = to.After(to.Depth())
		}
	}
}

// wholeTextblocks returns r with all of each textblock that it starts or ends in.
func wholeTextblocks(d *doc.Node, r mapping.Range) mapping.Range {
	if p, err := d.Resolve(r.From); err == nil && p.Depth() > 0 && p.Parent().Type().InlineContent() {
		r.From = p.Before(p.Depth())
	}
	if p, err := d.Resolve(r.To); err == nil && p.Depth() > 0 && p.Parent().Type().InlineContent() {
		r.To = p.After(p.Depth())
	}
	return r
}

// withAttachments returns e with the blocks beside it that belong to those which it replaces.
func (e edit) withAttachments(d *doc.Node) edit {
	from, to := beforeAttachments(d, e.from), afterAttachments(d, e.to())
	e, _ = editAt(d, from, to-from, e.new)
	return e
}

// beforeAttachments returns the position before the blocks, such as labels, that end at
// pos and belong to the block after it.
func beforeAttachments(d *doc.Node, pos int) int {
	for {
		p, err := d.Resolve(pos)
		if err != nil || p.NodeBefore() == nil || p.NodeBefore().Attached() != doc.Next {
			return pos
		}
		pos -= p.NodeBefore().Size()
	}
}

// afterAttachments returns the position after the blocks, such as attribute lines, that
// start at pos and belong to the block before it.
func afterAttachments(d *doc.Node, pos int) int {
	for {
		n := d.NodeAt(pos)
		if n == nil || n.Attached() != doc.Previous {
			return pos
		}
		pos += n.Size()
	}
}

// withMarksOf returns now with its marks changed as those of old are in current. It gains
// what is new on all of current, such as the mark for <kbd>, and loses what current lacks.
// It reports false if a part of current has been formatted since.
func withMarksOf(current, old, now doc.Fragment) (doc.Fragment, bool) {
	had, has, throughout := marksIn(old), marksIn(current), marksOnAll(current)
	nodes := now.Nodes()
	for _, m := range slices.Concat(had, has) {
		gone, gained := !slices.ContainsFunc(has, m.Equal), !slices.ContainsFunc(had, m.Equal)
		everywhere := slices.ContainsFunc(throughout, m.Equal)
		if gained && !everywhere && !m.Type().HasAttr("close") {
			return now, false
		}
		for i, n := range nodes {
			if gone {
				nodes[i] = n.WithMarks(n.Marks().Remove(m))
			} else if gained && everywhere && !spellsOut(spelled(old), m) {
				nodes[i] = n.WithMarks(n.Marks().Add(m))
			}
		}
	}
	return doc.NewFragment(nodes...), true
}

// withSyntax returns e with the new content now. Each inline leaf that e replaces, such as
// a merge tag, takes the place of the text there that spells it. A span's delimiters cannot.
func (e edit) withSyntax(now doc.Fragment) (edit, error) {
	each(e.old, func(n *doc.Node) {
		if n.Type().IsInline() && !n.IsText() && n.Source() != "" {
			now, _ = withLeaf(now, n)
		}
	})
	if slices.ContainsFunc(marksIn(e.old), func(m doc.Mark) bool { return spellsOut(shown(now), m) }) {
		return edit{}, errMisread
	}
	e.new = now
	return e, nil
}

// withLeaf puts leaf in place of the first text in content that spells it, and reports whether there is any.
func withLeaf(content doc.Fragment, leaf *doc.Node) (doc.Fragment, bool) {
	for pos, n := range content.From(0) {
		from, to, put := pos, pos+n.Size(), n
		found := false
		if n.IsText() {
			var before string
			before, _, found = strings.Cut(n.Text(), leaf.Source())
			from += doc.Units(before)
			to, put = from+doc.Units(leaf.Source()), leaf.WithMarks(n.Marks())
		} else if !n.Type().IsLeaf() && !n.Type().KeepsWhitespace() {
			var inside doc.Fragment
			inside, found = withLeaf(n.Content(), leaf)
			put = n.WithContent(inside)
		}
		if found {
			return content.Cut(0, from).Append(doc.NewFragment(put)).Append(content.Cut(to, content.Size())), true
		}
	}
	return content, false
}

func hasCodeBlock(content doc.Fragment) (has bool) {
	each(content, func(n *doc.Node) { has = has || n.Type().KeepsWhitespace() })
	return has
}

func marksIn(content doc.Fragment) (marks []doc.Mark) {
	each(content, func(n *doc.Node) { marks = slices.AppendSeq(marks, n.Marks().All()) })
	return marks
}

// marksOnAll returns the marks that every node of inline content has.
func marksOnAll(content doc.Fragment) []doc.Mark {
	marks := marksIn(content)
	for _, n := range content.All() {
		own := slices.Collect(n.Marks().All())
		marks = slices.DeleteFunc(marks, func(m doc.Mark) bool { return !slices.ContainsFunc(own, m.Equal) })
	}
	return marks
}

// spellsOut reports whether text has the delimiter that ends m, if m has one.
func spellsOut(text string, m doc.Mark) bool {
	end := m.Attrs().String("close")
	return end != "" && strings.Contains(text, end)
}
