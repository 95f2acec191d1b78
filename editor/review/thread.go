package review

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

const threadsKind = "threads"

// Bounds of what a document's threads can hold.
const (
	MaxThreads  = 1000 // on one document
	MaxComments = 200  // in one thread
	MaxBody     = 8000 // UTF-16 units in a comment, or in a proposal's summary
)

// A Comment is plain text, and as untrusted as the document.
type Comment struct {
	Author string    `json:"author"`
	Body   string    `json:"body"`
	Time   time.Time `json:"time"`
}

// A Thread is comments on a range of a document.
type Thread struct {
	ID       int       `json:"id"` // from 1, within the document
	Resolved bool      `json:"resolved"`
	Comments []Comment `json:"comments"`
	// Text is what the thread is on: as that is now or, if it is gone, as it last was.
	Text string `json:"text"`
	// Gone says that the text is not in the document, or cannot be told from other
	// text like it. The thread finds it again if it comes back.
	Gone bool `json:"gone"`
	// Range is where the text is in the given Revision, unless it is gone.
	Range    mapping.Range `json:"-"`
	Revision int           `json:"-"`

	anchor *anchor
}

type threadsFile struct {
	header
	Threads []storedThread `json:"threads"`
}

type storedThread struct {
	ID       int       `json:"id"`
	Resolved bool      `json:"resolved"`
	Anchor   *anchor   `json:"anchor"`
	Comments []Comment `json:"comments"`
}

func (f *threadsFile) valid() bool {
	for i, t := range f.Threads {
		if t.ID != i+1 || !t.Anchor.valid() || len(t.Comments) == 0 {
			return false
		}
	}
	return f.Threads != nil && len(f.Threads) <= MaxThreads
}

// located returns threads as they stand in the document now.
func (d *Document) located(stored ...storedThread) []Thread {
	if len(stored) == 0 {
		return nil
	}
	current, revision := d.editor.Snapshot()
	f, threads := flatten(current), make([]Thread, len(stored))
	for i, t := range stored {
		r, ok := f.trace(t.Anchor)
		text := t.Anchor.Quote
		if ok {
			text = f.text[f.offset(r.From):f.offset(r.To)]
		}
		threads[i] = Thread{t.ID, t.Resolved, t.Comments, readable(text), !ok, r, revision, t.Anchor}
	}
	return threads
}

// Threads returns the open threads and then the resolved ones, each the oldest first.
func (d *Document) Threads() ([]Thread, error) {
	var f threadsFile
	if err := d.store.load(d.id, threadsKind, &f); err != nil {
		return nil, err
	}
	var open, resolved []storedThread
	for _, t := range f.Threads {
		if t.Resolved {
			resolved = append(resolved, t)
		} else {
			open = append(open, t)
		}
	}
	return d.located(append(open, resolved...)...), nil
}

// Handles returns, for each of threads, a new handle to its text in view, or ""
// if that is not there. view is the document's editor, or a draft's.
func Handles(view *editor.Editor, threads ...Thread) []editor.Handle {
	handles := make([]editor.Handle, len(threads))
	if len(threads) == 0 {
		return handles
	}
	current, revision := view.Snapshot()
	f := flatten(current)
	for i, t := range threads {
		if t.anchor == nil {
			continue
		}
		if r, ok := f.trace(t.anchor); ok {
			handles[i], _ = view.Handle(r, revision)
		}
	}
	return handles
}

// Comment starts a thread on the one place that target names.
func (d *Document) Comment(target editor.Target, author, body string) (Thread, error) {
	return d.CommentIn(d.editor, target, author, body)
}

// CommentIn is like [Document.Comment] for a target in view, such as a draft's
// editor. Its text must be in the document too.
func (d *Document) CommentIn(view *editor.Editor, target editor.Target, author, body string) (Thread, error) {
	if err := checkBody(body); err != nil {
		return Thread{}, err
	}
	r, seen, err := sibling.Of(view).Locate(target)
	if err != nil {
		return Thread{}, err
	}
	if r.From >= r.To {
		return Thread{}, fmt.Errorf("%w: the target is empty", editor.ErrArgument)
	}
	t := storedThread{Anchor: flatten(seen).anchor(r), Comments: []Comment{{author, body, now()}}}
	if !sibling.Of(view).Same(d.editor) {
		f := flatten(d.editor.Doc())
		r, problem := f.find(t.Anchor)
		if problem != "" {
			return Thread{}, fmt.Errorf("%w: that text is only in the draft; comment on text that the document has", editor.ErrArgument)
		}
		t.Anchor = f.anchor(r)
	}
	var f threadsFile
	err = d.store.update(d.id, threadsKind, &f, func() error {
		t.ID = len(f.Threads) + 1
		f.Threads = append(f.Threads, t)
		return limit.Check("threads", len(f.Threads), MaxThreads)
	})
	if err != nil {
		return Thread{}, err
	}
	return d.located(t)[0], nil
}

func checkBody(body string) error {
	if strings.TrimSpace(body) == "" {
		return fmt.Errorf("%w: the comment is empty", editor.ErrArgument)
	}
	return checkLength(body)
}

func checkLength(text string) error {
	if err := limit.Check("comment length", doc.Units(text), MaxBody); err != nil {
		return fmt.Errorf("%w: %w", editor.ErrArgument, err)
	}
	return nil
}

// Reply adds a comment to a thread, which stays open or resolved.
func (d *Document) Reply(thread int, author, body string) (Thread, error) {
	if err := checkBody(body); err != nil {
		return Thread{}, err
	}
	return d.updateThread(thread, func(t *storedThread) error {
		t.Comments = append(t.Comments, Comment{author, body, now()})
		return limit.Check("comments in a thread", len(t.Comments), MaxComments)
	})
}

// Resolve marks a thread as settled, if it is not already.
func (d *Document) Resolve(thread int) (Thread, error) { return d.setResolved(thread, true) }

// Reopen undoes [Document.Resolve].
func (d *Document) Reopen(thread int) (Thread, error) { return d.setResolved(thread, false) }

func (d *Document) setResolved(thread int, resolved bool) (Thread, error) {
	return d.updateThread(thread, func(t *storedThread) error {
		t.Resolved = resolved
		return nil
	})
}

func (d *Document) updateThread(id int, change func(*storedThread) error) (Thread, error) {
	var f threadsFile
	err := d.store.update(d.id, threadsKind, &f, func() error {
		if id < 1 || id > len(f.Threads) {
			return fmt.Errorf("%w: thread %d", ErrNotFound, id)
		}
		return change(&f.Threads[id-1])
	})
	if err != nil {
		return Thread{}, err
	}
	return d.located(f.Threads[id-1])[0], nil
}

// followThreads takes the stored anchors through c. It writes only if one of
// them would otherwise be wrong or have outdated text around it.
func (d *Document) followThreads(c editor.Change) error {
	var peek, f threadsFile
	if err := d.store.load(d.id, threadsKind, &peek); err != nil || len(peek.Threads) == 0 {
		return err
	}
	before, after := flatten(c.Before), flatten(c.After)
	if before.hash == after.hash {
		return nil
	}
	return d.store.update(d.id, threadsKind, &f, func() error {
		result := errUnchanged
		for i, t := range f.Threads {
			r, ok := before.trace(t.Anchor)
			if !ok || t.Anchor.Hash == after.hash && c.Origin == (editor.Origin{Via: "disk"}) { // whoever saved it has followed it
				continue
			}
			next := before.anchor(r)
			next.Lost = true
			if r, ok := d.follow(r, c, next.Quote, after); ok {
				next = after.anchor(r)
			}
			same := *next
			same.From, same.Hash = t.Anchor.From, t.Anchor.Hash
			if r, problem := after.find(t.Anchor); same != *t.Anchor || next.Lost || problem != "" || r.From != next.From {
				f.Threads[i].Anchor, result = next, nil
			}
		}
		return result
	})
}

// follow returns where r, which held quote, is after c. Unlike a handle, it
// outlasts the loss of its first or last word, as long as some word of it is left.
func (d *Document) follow(r mapping.Range, c editor.Change, quote string, after *flat) (mapping.Range, bool) {
	moved, ends := sibling.Of(d.editor).Follow(r, c.Revision-1, c.Revision)
	if !ends {
		var some bool
		if moved, some = shrink(r, c.Steps); !some {
			return pasted(quote, c.Steps, after)
		}
	}
	return moved, ends || shareWord(quote, after.text[after.offset(moved.From):after.offset(moved.To)])
}

// pasted returns the one place where steps insert exactly quote, as they do when
// they take back a move.
func pasted(quote string, steps []transform.Step, after *flat) (r mapping.Range, ok bool) {
	for i, step := range steps {
		insert, _ := step.(transform.ReplaceStep)
		if insert.Slice.Size() != doc.Units(quote) || insert.From != insert.To {
			continue
		}
		at, alive := shrink(between(insert.From, insert.From+insert.Slice.Size()), steps[i+1:])
		if alive && after.text[after.offset(at.From):after.offset(at.To)] == quote {
			if ok {
				return r, false
			}
			r, ok = at, true
		}
	}
	return r, ok
}

// shrink maps r through steps, and reports false if one of them covers it all.
func shrink(r mapping.Range, steps []transform.Step) (mapping.Range, bool) {
	for _, step := range steps {
		m := step.StepMap()
		for _, s := range m.Spans() {
			if s.Start <= r.From && r.To <= s.Start+s.OldSize {
				return r, false
			}
		}
		r = mapping.Range{From: m.Pos(r.From, mapping.After), To: m.Pos(r.To, mapping.Before)}
	}
	return r, r.From < r.To
}

func shareWord(a, b string) bool {
	has := map[string]bool{}
	for _, word := range split(a) {
		has[word] = strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) })
	}
	return slices.ContainsFunc(split(b), func(word string) bool { return has[word] })
}
