package ops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/internal/weburl"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

func isLock(value string, _ bool) bool { return strings.EqualFold(strings.TrimSpace(value), "false") }

func lockedMarks(marks doc.MarkSet) bool {
	for m := range marks.All() {
		if isLock(m.HTMLAttr("contenteditable")) {
			return true
		}
	}
	return false
}

func lockedNode(n *doc.Node) bool {
	return isLock(n.HTMLAttr("contenteditable")) || lockedMarks(n.Marks())
}

// lockedAt reports whether pos is inside locked content, not just beside it.
func lockedAt(d *doc.Node, pos int) bool {
	p, err := d.Resolve(pos)
	if err != nil {
		return false
	}
	for depth := p.Depth(); depth > 0; depth-- {
		if lockedNode(p.Node(depth)) {
			return true
		}
	}
	return lockedMarks(marksAt(p))
}

// locked reports whether r is inside locked content or holds some.
func locked(d *doc.Node, r mapping.Range) bool {
	if r.From == r.To {
		return lockedAt(d, r.From)
	}
	return findNode(d, r, lockedNode) != nil
}

// findNode returns the first node that overlaps r, at any depth, for which is holds.
func findNode(d *doc.Node, r mapping.Range, is func(*doc.Node) bool) (found *doc.Node) {
	d.Walk(r.From, r.To, func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if found == nil && is(n) {
			found = n
		}
		return found == nil
	})
	return found
}

// checkKept fails if r holds preserved markup of one of the kinds. An atom that has no
// rule counts as embedded, since no content could bring it back.
func checkKept(d *doc.Node, r mapping.Range, kinds ...doc.Keep) error {
	n := findNode(d, r, func(n *doc.Node) bool {
		return slices.Contains(kinds, n.Type().Keep()) || n.Type().IsOpaque() && slices.Contains(kinds, doc.Embedded)
	})
	if n != nil {
		return keptError(n)
	}
	return nil
}

func keptError(n *doc.Node) error { return Own(&KeptError{n.Type().Name(), markupOf(n)}) }

// markupOf returns the start of what a file has for a preserved node, or else its label.
func markupOf(n *doc.Node) string {
	markup := cmp.Or(n.Attrs().String("source"), n.Attrs().String("html"), n.Label())
	return doc.Abbreviate(strings.Join(strings.Fields(markup), " "), 120)
}

var errAddress = Errorf(ErrRefused, "the text is part of a link that shows its own address")

// inAddress reports whether r, which starts in n, is a part of the text of a link that shows
// its own address. Renaming a word there would make the link lie.
func inAddress(n *doc.Node, r mapping.Range) bool {
	if n == nil || n.Size() <= r.To-r.From {
		return false
	}
	link, ok := n.Marks().OfType(n.Schema().MarkFor(doc.Link))
	return ok && weburl.IsShownAs(link.Attrs().String("href"), n.Text())
}

var errPath = Errorf(ErrPreserved, "the text is part of an address that starts with a template tag")

// inTemplatedPath reports whether p is in the path of a bare address such as
// "{{ site.url }}/acme/guide".
func inTemplatedPath(p *doc.Pos) bool {
	if p.TextOffset() == 0 {
		return false
	}
	tag := p.Parent().Content().At(p.Index(p.Depth()) - 1)
	if tag == nil || tag.Type().Keep() != doc.Pinned || !strings.Contains(strings.ToLower(tag.Source()), "url") {
		return false
	}
	path := p.NodeBefore().Text()
	return strings.HasPrefix(path, "/") && !strings.Contains(path, " ")
}

// AuthorMayEdit refuses a step that edits inside locked content. The author may
// still format such content, or remove it whole.
func AuthorMayEdit(d *doc.Node, _ transform.Step, e *trace.Effect) error {
	for _, s := range e.Spans() {
		if lockedAt(d, s.Start) || s.OldSize > 0 && lockedAt(d, s.Start+s.OldSize) {
			return ErrLocked
		}
	}
	return nil
}

// commandMayEdit refuses a command's step that touches locked content or removes
// preserved markup, wherever that is, and notes whether it only reshapes blocks.
func commandMayEdit(d *doc.Node, step transform.Step, e *trace.Effect) error {
	if len(e.Spans()) == 0 && locked(d, e.Before) {
		return ErrLocked
	}
	for _, s := range e.Spans() {
		r := mapping.Range{From: s.Start, To: s.Start + s.OldSize}
		if err := checkKept(d, r, doc.Pinned, doc.Sealed); err != nil {
			return err
		}
		if locked(d, r) {
			return ErrLocked
		}
	}
	switch s := step.(type) {
	case transform.AddMarkStep:
		if s.Mark.Type().Role() == doc.Link { // it takes the place of any other
			return checkAddresses(d, mapping.Range{From: s.From, To: s.To}, "href")
		}
	case transform.RemoveMarkStep:
		return checkAddress(s.Mark.Attrs().String("href"))
	case transform.ReplaceAroundStep:
		e.Reshapes = true
	case transform.ReplaceStep:
		e.Reshapes = s.Structure
	}
	return nil
}
