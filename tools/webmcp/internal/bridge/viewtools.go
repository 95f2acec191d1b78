package bridge

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/transform"
)

// Bounds of typing.
const (
	maxTyped     = 4096 // characters
	maxDelay     = 200  // milliseconds
	defaultDelay = 25
	maxTyping    = 120 * time.Second
)

// viewTools returns the tools that need a view.
func (s *Session) viewTools() []tools.Definition {
	handle := tools.Text("handle", "A handle from this editor.").Needed()
	text := tools.Text("text", "Plain text, at most 4,096 characters. Line breaks go only into code.").Needed()
	text.Schema.MaxLength = new(maxTyped)
	delay := tools.Count("delay_ms", "Milliseconds a character, 0 to 200. Default: 25. All of the text must take at most 120 seconds.", 0)
	delay.Schema.Maximum = new(float64(maxDelay))
	return []tools.Definition{{
		Name:        "reveal",
		Title:       "Show the person a place",
		Description: "Scroll the editor to what a handle names, so that the person sees it. With select, also make it their selection. The document does not change.",
		Input:       tools.Object(tools.EditorID(), handle, tools.Flag("select", "Also select it, which moves the person's caret.")),
		Run:         s.reveal,
	}, {
		Name:        "type_text",
		Title:       "Type text at a visible pace",
		Description: "Insert plain text beside a handle one character at a time, for a person who is watching. It stops if they edit or the call is cancelled: what was typed stays, and the result has `typed` and `stopped`. For other edits use openleaf_edit.",
		Annotations: tools.Annotations{Consequential: true},
		Input: tools.Object(tools.EditorID(), handle, text,
			tools.Choice("position", "Which side of the handle to type at. Default: after.", "before", "after"), delay),
		Run: s.typeText,
	}}
}

// place returns the editor that c names, which must have a view, and where c's
// handle is in it.
func (s *Session) place(c *tools.Call) (*mounted, mapping.Range, error) {
	m, _ := s.mounted(c.ID)
	if m == nil || m.view == nil {
		return nil, mapping.Range{}, tools.Errorf(tools.Refused, "this editor is not shown in a view")
	}
	r, _, err := m.locate(editor.Handle(c.Args.String("handle")))
	return m, r, err
}

func (s *Session) reveal(_ context.Context, c *tools.Call) (any, error) {
	m, r, err := s.place(c)
	if err != nil {
		return nil, err
	}
	want := c.Args.Bool("select")
	selected := ask[bool](s.host, "reveal", object{"id": m.id, "from": r.From, "to": r.To, "select": want})
	return object{"revision": m.Revision(), "selected": selected}, nil
}

func (s *Session) typeText(ctx context.Context, c *tools.Call) (any, error) {
	text, delay := c.Args.String("text"), defaultDelay*time.Millisecond
	if _, ok := c.Args.Lookup("delay_ms"); ok {
		delay = time.Duration(c.Args.Int("delay_ms")) * time.Millisecond
	}
	if n := time.Duration(utf8.RuneCountInString(text)); n*delay > maxTyping {
		return nil, tools.Errorf(tools.InvalidArgument, "at this pace the text is past the limit of 120 seconds; delay_ms can be at most %d", (maxTyping / n).Milliseconds())
	}
	m, r, err := s.place(c)
	if err != nil {
		return nil, err
	}
	if m.draft() != nil {
		return nil, tools.Errorf(tools.Refused, "typing goes into the document, and you are working in a draft; write with the other tools, or first submit or discard the draft")
	}
	if p, err := m.Doc().Resolve(r.From); err != nil || strings.ContainsFunc(text, func(r rune) bool {
		return unicode.IsControl(r) && r != '\t' && (r != '\n' || !p.Parent().Type().KeepsWhitespace())
	}) {
		return nil, tools.Errorf(tools.InvalidArgument, "text has a control character, or a line break outside code")
	}

	t := &typist{m: m, origin: editor.Origin{Agent: agent, Via: c.Tool}, rest: text}
	start, edits := time.Now(), m.view.edits.Load()
	if err := t.begin(editor.Handle(c.Args.String("handle")), editor.Position(cmp.Or(c.Args.String("position"), "after"))); err != nil {
		return nil, err
	}
	stopped := ""
	for t.rest != "" && stopped == "" {
		// The pace is kept by the clock, so a tab whose timers are slowed ends in time too.
		ask[any](s.host, "pause", object{"ms": max(time.Until(start.Add(time.Duration(t.count)*delay)), 0).Milliseconds()})
		due := maxTyped
		if delay > 0 {
			due = int(time.Since(start)/delay) + 1 - t.count
		}
		switch {
		case ctx.Err() != nil:
			stopped = "cancelled"
		case m.view.edits.Load() != edits:
			stopped = "author-edit"
		case m.ReadOnly() || t.add(due) != nil:
			stopped = "refused"
		}
	}
	result := object{"revision": m.Revision(), "typed": t.count}
	if stopped != "" {
		result["stopped"] = stopped
	}
	if r, _, err := t.locate(); err == nil {
		result["handle"], _ = m.Handle(r, t.revision)
	}
	return result, nil
}

// A typist puts text into a document piece by piece. The first piece is an
// ordinary write, with all its guards. The others only lengthen that text, and so
// issue no handles that would push out the agent's.
type typist struct {
	m      *mounted
	origin editor.Origin
	rest   string
	count  int // characters so far

	typed    mapping.Range // in doc
	doc      *doc.Node     // as of revision
	revision int
	marks    doc.MarkSet
}

// next returns the start of the rest: whole graphemes, with n characters or more.
func (t *typist) next(n int) string {
	end := 0
	for first := true; end < len(t.rest) && (first || n > 0); first = false {
		cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(t.rest[end:], -1)
		end, n = end+len(cluster), n-utf8.RuneCountInString(cluster)
	}
	return t.rest[:end]
}

func (t *typist) advance(piece string) {
	t.rest, t.count = t.rest[len(piece):], t.count+utf8.RuneCountInString(piece)
}

func (t *typist) begin(h editor.Handle, position editor.Position) error {
	spaces := strings.TrimSuffix(t.rest, strings.TrimLeftFunc(t.rest, unicode.IsSpace))
	piece := t.next(utf8.RuneCountInString(spaces) + 1)
	result, err := t.m.Write(editor.Request{Tool: t.origin.Via, Ops: []editor.Op{
		{Kind: editor.Insert, Target: editor.Target{Handle: h}, Position: position, Content: t.m.Policy().Text(piece)}}})
	if failed, ok := errors.AsType[*editor.OpError](err); ok {
		return failed.Err
	} else if err != nil {
		return err
	}
	written, _ := t.m.Range(result.Ops[0].Handle) // beside a block, that is a new paragraph
	result.After.Walk(written.From, written.To, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if n.IsText() {
			t.typed, t.marks = mapping.Range{From: max(pos, written.From), To: min(pos+n.Size(), written.To)}, n.Marks()
		}
		return true
	})
	t.doc, t.revision = result.After, result.Revision
	// A write collapses white space as HTML does, but what is typed stays as it is.
	if t.typed.To-t.typed.From != doc.Units(piece) || strings.Contains(piece, "\t") {
		_ = t.put(piece, true) // the write has happened, whatever the view says to this
	}
	t.advance(piece)
	return nil
}

// locate returns where the typed text is now, and in which document.
func (t *typist) locate() (mapping.Range, *doc.Node, error) {
	d, revision := t.m.Snapshot()
	e := sibling.Of(t.m.Editor)
	r, alive := e.Follow(t.typed, t.revision, revision)
	if e.GuessedSince(t.revision) {
		if !alive {
			r = mapping.Range{}
		}
		r, alive = anchor.NewFinder(t.doc, d).Follow(t.typed, r)
	}
	if !alive || r.From == r.To {
		return r, nil, editor.ErrStale
	}
	t.typed, t.doc, t.revision = r, d, revision
	return r, d, nil
}

// add types n more characters.
func (t *typist) add(n int) error {
	piece := t.next(n)
	err := t.put(piece, false)
	if err == nil {
		t.advance(piece)
	}
	return err
}

// put writes piece after the typed text, or over it.
func (t *typist) put(piece string, over bool) error {
	r, d, err := t.locate()
	if err != nil {
		return err
	}
	if !over {
		r.From = r.To
	}
	var after *doc.Node
	err = sibling.Of(t.m.Editor).Mirror(t.origin, func(tr *transform.Transform) error {
		if tr.Doc() != d {
			return editor.ErrStale
		}
		err := tr.Step(transform.ReplaceStep{From: r.From, To: r.To, Slice: doc.Slice{Content: doc.NewFragment(d.Schema().Text(piece, t.marks))}})
		after = tr.Doc()
		return err
	})
	if err == nil {
		t.typed.To, t.doc, t.revision = r.From+doc.Units(piece), after, t.revision+1
	}
	return err
}
