package bridge

import (
	"encoding/json"
	"errors"
	"sync/atomic"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
)

// A view is what the engine knows of a ProseMirror view besides its document.
//
// The view is the authority. A change that starts in the engine is offered to it
// and happens only if the view takes it; one that starts in the view is followed.
type view struct {
	lost  atomic.Bool  // the view holds a document that the engine cannot
	edits atomic.Int64 // how many changes the person has made
}

// viaView marks the changes that the view has made already.
const viaView = "view"

// offer is the filter of an editor that has a view.
func (s *Session) offer(m *mounted, c editor.Change) bool {
	if c.Origin.Via == viaView {
		return true
	}
	// From here to the end of the change nothing waits, so the page may go on.
	defer ask[any](s.host, "decided", object{"id": m.id})
	refusal := ask[string](s.host, "offer", object{
		"id": m.id, "steps": c.Steps, "agent": c.Origin.Agent != "", "via": c.Origin.Via, "event": c.Event})
	if refusal != "" {
		s.refusal.Store(&refusal)
	}
	return refusal == ""
}

// followParams is the state of a view, and how it got there.
type followParams struct {
	ID           string
	Changes      []viewChange
	Size         int // of the document's content
	Anchor, Head int
	Editable     bool
}

// A viewChange is steps if those are known, and otherwise their result.
type viewChange struct {
	Steps []json.RawMessage

	// Doc is the new document, less its first Head and last Tail children, which
	// are as they were.
	Doc        json.RawMessage
	Head, Tail int
	Unrelated  bool // it is another document, in which no handle means anything

	Agent bool // it is what the view's plugins made of the agent's write
}

// follow brings an editor up to date with its view. If it cannot follow the
// changes, as with a kind of step that the host has defined, it asks for the
// whole document.
func (s *Session) follow(p followParams) (any, error) {
	m, err := s.mounted(p.ID)
	if err != nil {
		return nil, err
	}
	lost := m.view.lost.Swap(true)
	for _, c := range p.Changes {
		lost = lost || m.take(c) != nil
	}
	if lost || m.Doc().Content().Size() != p.Size {
		if err := m.take(viewChange{Doc: ask[json.RawMessage](s.host, "doc", object{"id": m.id})}); err != nil {
			return nil, err
		}
	}
	m.view.lost.Store(false)
	m.SetReadOnly(!p.Editable)
	if m.Select(editor.Selection{Anchor: p.Anchor, Head: p.Head}) != nil { // inside a character
		return nil, m.Select(editor.Selection{})
	}
	return nil, nil
}

func (m *mounted) take(c viewChange) error {
	origin := editor.Origin{Via: viaView}
	if c.Agent {
		origin.Agent = agent
	} else {
		m.view.edits.Add(1)
	}
	e := sibling.Of(m.Editor)
	if c.Doc == nil {
		return e.Mirror(origin, func(tr *transform.Transform) error { return addSteps(tr, c.Steps) })
	}
	if !c.Unrelated {
		return e.MirrorDoc(origin, c.result)
	}
	return e.Mirror(origin, func(tr *transform.Transform) error {
		want, err := c.result(tr.Doc())
		if err == nil {
			err = tr.Step(transform.ReplaceStep{To: tr.Doc().Content().Size(), Slice: doc.Slice{Content: want.Content()}})
		}
		if err != nil {
			return err
		}
		return diff.Patch(tr, want) // for its attributes
	})
}

// result returns the document that c makes of d.
func (c viewChange) result(d *doc.Node) (*doc.Node, error) {
	if c.Head == 0 && c.Tail == 0 {
		return d.Schema().ParseDoc(c.Doc, limit.Limits{})
	}
	// The changed children need not be valid content on their own.
	var part struct{ Content []json.RawMessage }
	if err := json.Unmarshal(c.Doc, &part); err != nil {
		return nil, err
	}
	nodes := make([]*doc.Node, len(part.Content))
	for i, data := range part.Content {
		var err error
		if nodes[i], err = d.Schema().ParseNode(data, limit.Limits{}); err != nil {
			return nil, err
		}
	}
	old := d.Content()
	if c.Head+c.Tail > old.Len() {
		return nil, errors.New("the change keeps more blocks than there are")
	}
	return d.WithContent(old.Splice(c.Head, old.Len()-c.Tail, doc.NewFragment(nodes...))), nil
}
