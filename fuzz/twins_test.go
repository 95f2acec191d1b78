package fuzz

import (
	"errors"
	"slices"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
)

// A tally counts the handles on spots that were still there after a change, and
// those of them that worked.
type tally struct{ unique, uniqueKept, twins, twinsKept int }

func (t *tally) add(s *spot, kept bool) {
	all, worked := &t.twins, &t.twinsKept
	if s.unique {
		all, worked = &t.unique, &t.uniqueKept
	}
	*all++
	if kept {
		*worked++
	}
}

// A twinTrial has an editor of a [manual].
type twinTrial struct {
	testing.TB
	*choices
	*manual
	html   bool
	editor *editor.Editor
}

func (w *twinTrial) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// open returns a new editor of the manual as it is.
func (w *twinTrial) open() *editor.Editor {
	name := "manual.md"
	if w.html {
		name = "manual.html"
	}
	file, _ := w.print(w.html)
	e, err := editor.OpenBytes(name, []byte(file), editor.Options{})
	w.check(err)
	return e
}

// ranges returns the spots in order, and where each is in the editor.
func (w *twinTrial) ranges() ([]*spot, map[*spot]mapping.Range) {
	_, spots := w.print(w.html)
	d, rest, at := w.editor.Doc(), spots, map[*spot]mapping.Range{}
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if len(rest) > 0 && n.Text() == rest[0].text {
			at[rest[0]], rest = mapping.Range{From: pos, To: pos + n.Size()}, rest[1:]
		}
		return true
	})
	if len(rest) > 0 {
		w.Fatalf("%q is not in %v", rest[0].text, d)
	}
	return spots, at
}

// fuzzTwins takes a handle on each spot of a manual, and puts a thread and a
// proposal on one. Then the person reorders the file. Each of them must be on its
// own spot, or gone.
func fuzzTwins(t testing.TB, html bool, c *choices, count *tally) {
	w := &twinTrial{TB: t, choices: c, manual: newManual(uint64(c.below(1 << 24))), html: html}
	w.editor = w.open()
	spots, at := w.ranges()
	handles := map[*spot]editor.Handle{}
	for _, s := range spots {
		var err error
		handles[s], err = w.editor.Handle(at[s], w.editor.Revision())
		w.check(err)
	}
	aim := pick(c, spots...)
	target := editor.Target{Handle: handles[aim]}
	op := editor.Op{Kind: editor.Replace, Target: target, Content: sanitize.Text("Written")}

	store := review.Memory()
	d := review.New(store, review.Options{}).Open("manual", w.editor)
	_, err := d.Comment(target, "Ann", "Why?")
	w.check(err)
	proposes, restarts := c.oneIn(2), c.oneIn(2)
	if proposes {
		_, err := d.Stage("bot", "Bot", editor.Request{Ops: []editor.Op{op}})
		w.check(err)
	}
	if restarts {
		d.Close()
	}

	before, _ := w.print(html)
	for range 1 + c.below(3) {
		w.reorder(c)
	}
	after, _ := w.print(html)
	fail := func(what string, s *spot) {
		t.Helper()
		t.Fatalf("%s %q, number %d of the spots in\n%s\nafter the change to\n%s", what, s.text, slices.Index(spots, s), before, after)
	}
	if c.oneIn(3) {
		w.editor.SetSource(after)
		w.check(w.editor.CloseSource())
	} else {
		w.check(w.editor.Merge([]byte(after)))
	}
	_, at = w.ranges()
	for _, s := range spots {
		got, err := w.editor.Range(handles[s])
		want, there := at[s]
		if err == nil && got != want {
			fail("a handle has left", s)
		}
		if there {
			count.add(s, err == nil)
		}
	}

	if restarts {
		d = review.New(store, review.Options{}).Open("manual", w.open())
	}
	threads, err := d.Threads()
	w.check(err)
	if !threads[0].Gone && threads[0].Range != at[aim] {
		fail("a thread has left", aim)
	}
	written := w.editor
	if proposes {
		proposals, listErr := d.Proposals()
		w.check(listErr)
		written, err = d.Editor(), d.Accept(proposals[0].Changes...)
	} else {
		_, err = written.Edit(op)
	}
	want := after
	if err == nil {
		was := aim.text
		aim.text = "Written"
		want, _ = w.print(html)
		aim.text = was
	} else if !errors.Is(err, editor.ErrStale) && !errors.Is(err, review.ErrConflict) {
		t.Fatal(err)
	}
	if string(written.Bytes()) != want {
		fail("a write has missed", aim)
	}
}

// No write lands in a wrong place, and nearly all handles on unique text go on working.
func TestReorders(t *testing.T) {
	trials := 10_000
	if testing.Short() {
		trials = 300
	}
	var count tally
	for i := range trials {
		fuzzTwins(t, i%2 == 1, decode(seedScript(i)), &count)
	}
	t.Logf("handles that still work: %d of %d on unique text, and %d of %d on text that has twins",
		count.uniqueKept, count.unique, count.twinsKept, count.twins)
	if 100*count.uniqueKept < 95*count.unique {
		t.Error("fewer than 95% of the handles on unique text still work")
	}
	if 100*count.twinsKept < 75*count.twins {
		t.Error("fewer than 75% of the handles on twins follow their identity")
	}
}
