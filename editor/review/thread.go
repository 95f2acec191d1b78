package review

import (
	"fmt"
	"strings"
	"time"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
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

	anchor *anchor.Anchor
}

type threadsFile struct {
	header
	Threads []storedThread `json:"threads"`
}

type storedThread struct {
	ID       int            `json:"id"`
	Resolved bool           `json:"resolved"`
	Anchor   *anchor.Anchor `json:"anchor"`
	Comments []Comment      `json:"comments"`
}

func (f *threadsFile) valid() bool {
	for i, t := range f.Threads {
		if t.ID != i+1 || t.Anchor == nil || t.Anchor.Quote == "" || len(t.Comments) == 0 {
			return false
		}
	}
	return f.Threads != nil && len(f.Threads) <= MaxThreads
}

// A snapshot is the document at one revision.
type snapshot struct {
	*anchor.Index
	revision int
}

func snapshotOf(e *editor.Editor) snapshot {
	current, revision := e.Snapshot()
	return snapshot{anchor.NewIndex(current), revision}
}

// locate returns t as it stands in s.
func (s snapshot) locate(t storedThread) Thread {
	r, found := s.Trace(t.Anchor)
	text := t.Anchor.Text()
	if found {
		text = s.Text(r)
	}
	return Thread{t.ID, t.Resolved, t.Comments, text, !found, r, s.revision, t.Anchor}
}

// Threads returns the open threads and then the resolved ones, each the oldest first.
func (d *Document) Threads() ([]Thread, error) {
	var f threadsFile
	if err := d.store.load(d.id, threadsKind, &f); err != nil || len(f.Threads) == 0 {
		return nil, err
	}
	current := snapshotOf(d.editor)
	f.upgrade(current.Index)
	var open, resolved []Thread
	for _, t := range f.Threads {
		if t.Resolved {
			resolved = append(resolved, current.locate(t))
		} else {
			open = append(open, current.locate(t))
		}
	}
	return append(open, resolved...), nil
}

// Handles returns, for each of threads, a new handle to its text in view, or ""
// if that is not there. view is the document's editor, or a draft's.
func Handles(view *editor.Editor, threads ...Thread) []editor.Handle {
	handles := make([]editor.Handle, len(threads))
	if len(threads) == 0 {
		return handles
	}
	current := snapshotOf(view)
	for i, t := range threads {
		if t.anchor == nil {
			continue
		}
		if r, ok := current.Trace(t.anchor); ok {
			handles[i], _ = view.Handle(r, current.revision)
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
	index := anchor.NewIndex(seen)
	if !sibling.Of(view).Same(d.editor) {
		finder := anchor.Finder{Before: index, After: anchor.NewIndex(d.editor.Doc())}
		var found bool
		r, found = finder.Follow(r, mapping.Range{})
		if !found {
			return Thread{}, fmt.Errorf("%w: that text is only in the draft; comment on text that the document has", editor.ErrArgument)
		}
		index = finder.After
	}
	t := storedThread{Anchor: index.Traceable(r, nil), Comments: []Comment{{author, body, now()}}}
	var f threadsFile
	err = d.update(d.id, threadsKind, &f, func() error {
		f.upgrade(index)
		t.ID = len(f.Threads) + 1
		f.Threads = append(f.Threads, t)
		return limit.Check("threads", len(f.Threads), MaxThreads)
	})
	if err != nil {
		return Thread{}, err
	}
	return snapshotOf(d.editor).locate(t), nil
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
	current := snapshotOf(d.editor)
	err := d.update(d.id, threadsKind, &f, func() error {
		f.upgrade(current.Index)
		if id < 1 || id > len(f.Threads) {
			return fmt.Errorf("%w: thread %d", ErrNotFound, id)
		}
		return change(&f.Threads[id-1])
	})
	if err != nil {
		return Thread{}, err
	}
	return current.locate(f.Threads[id-1]), nil
}
