package editor

import (
	"iter"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/ops"
)

// Diff yields the lines of the file that changed or, if there is no file, the blocks as
// HTML: each as it was after "- ", and as it is after "+ ". The unchanged start and end
// of a long one are cut.
func (r Result) Diff() iter.Seq[string] {
	return func(yield func(string) bool) {
		changed := r.changedBlocks
		if r.oldFile != nil {
			changed = r.changedLines
		}
		emit := func(sign, text string) bool {
			for line := range strings.Lines(text) {
				if !yield(sign + strings.TrimSuffix(line, "\n")) {
					return false
				}
			}
			return true
		}
		for old, now := range changed {
			old, now = diff.Elide(old, now, ops.ContextUnits)
			if !emit("- ", old) || !emit("+ ", now) {
				return
			}
		}
	}
}

func (r Result) changedBlocks(yield func(old, now string) bool) {
	for old, now := range diff.Changed(r.Before, r.After) {
		if !yield(htmldoc.RenderFragment(doc.NewFragment(old)), htmldoc.RenderFragment(doc.NewFragment(now))) {
			return
		}
	}
}

// changedLines yields runs of lines. Where their number stays, it yields them one by one.
func (r Result) changedLines(yield func(old, now string) bool) {
	a, b := linesAround(r.oldFile.Source().Text(), r.newFile.Source().Text())
	for _, h := range diff.Keys(a, b) {
		old, now := a[h.A0:h.A1], b[h.B0:h.B1]
		if len(old) != len(now) {
			old, now = []string{strings.Join(old, "")}, []string{strings.Join(now, "")}
		}
		for i := range old {
			if !yield(old[i], now[i]) {
				return
			}
		}
	}
}

// linesAround returns the lines of two texts, from the first that differs to the last.
func linesAround(a, b string) (x, y []string) {
	h := diff.Extent(a, b)
	start := strings.LastIndexByte(a[:h.A0], '\n') + 1
	_, rest, _ := strings.Cut(a[h.A1:], "\n")
	return strings.SplitAfter(a[start:len(a)-len(rest)], "\n"), strings.SplitAfter(b[start:len(b)-len(rest)], "\n")
}
