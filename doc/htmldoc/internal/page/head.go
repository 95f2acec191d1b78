package page

import (
	"errors"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// headOf returns the head of the document d, or nil.
func headOf(d *doc.Node) *doc.Node {
	if first := d.Content().First(); first != nil && isHead(first) {
		return first
	}
	return nil
}

// changedHead returns the head of the current document if the file has another, or else nil.
func (w *writer) changedHead() *doc.Node {
	old, now := headOf(w.root.node), headOf(w.cur)
	if old == nil || now == nil || old.Source() == now.Source() {
		return nil
	}
	return now
}

// head patches the lines of the page's head that have changed.
func (w *writer) head(p *patches) {
	head := w.changedHead()
	if head == nil {
		return
	}
	at := w.root.kids[0].open
	if strings.HasPrefix(at.in(w.src), bom) {
		at.from += len(bom)
	}
	old, now := slices.Collect(strings.Lines(at.in(w.src))), slices.Collect(strings.Lines(head.Source()))
	same := func(i, j int) bool { return strings.ToValidUTF8(unixLines(old[i]), "\uFFFD") == now[j] }
	for len(old) > 0 && len(now) > 0 {
		taken, given := 1, 1
		if !same(0, 0) && len(old) != len(now) { // all up to the lines that both end with
			taken, given = len(old), len(now)
			for taken > 1 && given > 1 && same(taken-1, given-1) {
				taken, given = taken-1, given-1
			}
		}
		if len(old) == 1 || len(now) == 1 {
			taken, given = len(old), len(now)
		}
		end := at.from + len(strings.Join(old[:taken], ""))
		if taken+given > 2 || !same(0, 0) {
			text := strings.Join(now[:given], "")
			p.replace(span{at.from, end}, markup(w.withLineEnds(text, at.from)))
		}
		at.from, old, now = end, old[taken:], now[given:]
	}
}

// checkHead returns an error if the head has changed, and saved has not got it.
func (w *writer) checkHead(saved *Source) error {
	want, got := w.changedHead(), headOf(saved.Doc())
	if want != nil && (got == nil || strings.TrimSpace(got.Source()) != strings.TrimSpace(want.Source())) {
		return errors.New("the page's head would be read differently")
	}
	return nil
}
