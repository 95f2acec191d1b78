package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/tokens"
)

const (
	maxThreads      = 20 // on a page
	maxAuthor       = 60
	threadOverhead  = 110
	commentOverhead = 25
)

func threadTools() []declaration {
	hints := Annotations{Consequential: true, UntrustedContent: true, Additive: true}
	number := func() Field { return Count("thread", "The thread's number, from openleaf_get_view.", 1).Needed() }
	body := func() Field { return Text("body", "The comment, as plain text of at most 8,000 characters.").Needed() }
	return []declaration{
		{"add_comment", "Start a thread",
			"Start a comment thread on a handle or on text, to ask or tell the owner something without changing the document. The thread follows its text through later edits.",
			hints, Object(EditorID(), handleField(), textField(), scopeField(), occurrenceField(), body()),
			onThread(func(c *Call, _ int) (review.Thread, error) {
				return c.document.CommentIn(c.Editor, target(c.Args), c.Set.opts.Author, c.Args.String("body"))
			})},
		{"reply_to_thread", "Reply to a thread",
			"Add a comment to a thread, which stays open or resolved as it was.",
			hints, Object(EditorID(), number(), body()),
			onThread(func(c *Call, id int) (review.Thread, error) {
				return c.document.Reply(id, c.Set.opts.Author, c.Args.String("body"))
			})},
		{"resolve_thread", "Resolve a thread",
			"Mark a thread as settled. It is kept, and listed after the open ones.",
			hints, Object(EditorID(), number()),
			onThread(func(c *Call, id int) (review.Thread, error) { return c.document.Resolve(id) })},
		{"reopen_thread", "Reopen a thread",
			"Mark a resolved thread as open again.",
			hints, Object(EditorID(), number()),
			onThread(func(c *Call, id int) (review.Thread, error) { return c.document.Reopen(id) })},
	}
}

type comment struct {
	Author string `json:"author"`
	Body   string `json:"body"`
}

type thread struct {
	Thread   int           `json:"thread"`
	State    string        `json:"state"`
	Handle   editor.Handle `json:"handle,omitempty"`
	Text     string        `json:"text"`
	Gone     bool          `json:"gone"`
	Comments []comment     `json:"comments"`
	Earlier  int           `json:"earlier_comments,omitempty"` // that did not fit
}

// present returns t with as many of its latest comments as fit in b, and at least
// a part of one. It reports whether all of t fitted.
func present(t review.Thread, b *budget) (thread, bool) {
	out := thread{Thread: t.ID, State: stateOf(t), Text: doc.Abbreviate(t.Text, 200), Gone: t.Gone}
	fits := b.take(out.Text, threadOverhead)
	for i, c := range slices.Backward(t.Comments) {
		entry, room := comment{doc.Abbreviate(c.Author, maxAuthor), c.Body}, b.left
		if fits = b.take(entry.Author+entry.Body, commentOverhead); !fits && out.Comments != nil {
			out.Earlier = i + 1
			break
		} else if !fits {
			entry.Body = tokens.Abbreviate(entry.Body, max(room-maxAuthor-commentOverhead, 100))
		}
		out.Comments = append(out.Comments, entry)
	}
	slices.Reverse(out.Comments)
	return out, fits
}

func stateOf(t review.Thread) string {
	if t.Resolved {
		return "resolved"
	}
	return "open"
}

type threadCounts struct {
	Open     int `json:"open"`
	Resolved int `json:"resolved"`
}

func count(threads []review.Thread) (n threadCounts) {
	for _, t := range threads {
		if t.Resolved {
			n.Resolved++
		}
	}
	n.Open = len(threads) - n.Resolved
	return n
}

// onThread returns the tool that makes one change to a thread.
func onThread(change func(c *Call, id int) (review.Thread, error)) func(context.Context, *Call) (any, error) {
	return func(_ context.Context, c *Call) (any, error) {
		t, err := change(c, c.Args.Int("thread"))
		if err != nil {
			return nil, err
		}
		all, err := c.document.Threads()
		out, _ := present(t, &budget{c.MaxChars()})
		out.Handle = review.Handles(c.Editor, t)[0]
		return struct {
			Revision int    `json:"revision"`
			Thread   thread `json:"thread"`
			threadCounts
		}{c.Editor.Revision(), out, count(all)}, err
	}
}

// threadPage is the part of an overview about threads. It is empty if there are no comments.
type threadPage struct {
	Threads []thread `json:"threads,omitzero"`
	Unread  string   `json:"threads_error,omitempty"`
	*threadCounts
	*paged
}

func (c *Call) threadPage() (threadPage, error) {
	if !c.Set.opts.Comments {
		return threadPage{}, nil
	}
	at, err := c.cursor()
	if err != nil {
		return threadPage{}, err
	}
	all, err := c.document.Threads()
	if err != nil {
		return threadPage{Unread: doc.Abbreviate(c.Explain(err), maxStoreError)}, nil
	}
	page := threadPage{[]thread{}, "", new(count(all)), &paged{}}
	state, b := cmp.Or(c.Args.String("state"), "all"), &budget{c.MaxChars() / 3}
	// The cursor is a state and a number, so resolving one page's threads does not
	// move the next page.
	all = slices.DeleteFunc(all, func(t review.Thread) bool {
		return state != "all" && state != stateOf(t) || at != nil && cmp.Or(cmp.Compare(stateOf(t), at.name), t.ID-at.Pos) < 0
	})
	for i, t := range all {
		out, fits := present(t, b)
		if i == maxThreads || i > 0 && !fits {
			*page.paged = c.next(cursor{editor.Cursor{Pos: t.ID}, stateOf(t)})
			break
		}
		page.Threads = append(page.Threads, out)
	}
	for i, h := range review.Handles(c.Editor, all[:len(page.Threads)]...) {
		page.Threads[i].Handle = h
	}
	return page, nil
}
