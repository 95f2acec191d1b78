package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/sibling"
)

// A Library has editors that are opened on demand, such as a folder's files.
//
// Each ctx is that of a call, and [AgentOf] tells whose. An error is shown to the model
// if it is an [*Error] or an error of package editor. Any other is answered as
// [Unavailable], or as [Refused] if it matches [fs.ErrPermission], and its text goes only
// to [Options.After].
type Library interface {
	// IDs returns the ids of its editors, sorted.
	IDs(ctx context.Context) ([]string, error)
	// Open returns an editor, which stays the one for id until release is called.
	// For an id that it does not have, the error matches [fs.ErrNotExist].
	//
	// An editor whose unsaved edits no longer fit its file comes together with an
	// error that matches [editor.ErrConflict]. It can be read, and must be released.
	Open(ctx context.Context, id string) (e *editor.Editor, release func(), err error)
	// Opened returns the editors that are open now.
	Opened() []*editor.Editor
}

const generatedPrefix = "editor-"

type registry struct {
	mu      sync.Mutex
	mounted []mounted
	added   int
	used    map[string]bool                     // ids ever given that look generated
	asking  map[*context.CancelCauseFunc]string // the editor that each waiting call is on
}

type mounted struct {
	id       string
	editor   *editor.Editor
	document *review.Document // nil without Options.Review
}

func (r *registry) index(id string) int {
	return slices.IndexFunc(r.mounted, func(m mounted) bool { return m.id == id })
}

func (r *registry) all() []mounted {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.mounted)
}

// Add offers e to the agent, and returns its id. That is e's own, trimmed. If it
// has none or that is taken, it is editor-N, a name that was never used before.
func (s *Set) Add(e *editor.Editor) string {
	r := &s.editors
	r.mu.Lock()
	defer r.mu.Unlock()
	r.added++
	id := strings.TrimSpace(e.ID())
	if id == "" || r.index(id) >= 0 {
		n := r.added
		for r.used[generatedPrefix+strconv.Itoa(n)] {
			n++
		}
		id = generatedPrefix + strconv.Itoa(n)
	}
	if strings.HasPrefix(id, generatedPrefix) {
		if r.used == nil {
			r.used = map[string]bool{}
		}
		r.used[id] = true
	}
	r.mounted = append(r.mounted, mounted{id, e, s.document(id, e)})
	return id
}

// Remove withdraws the editor that was added as id, and reports whether there was one.
// Calls on it that wait for the owner are refused.
func (s *Set) Remove(id string) bool {
	r := &s.editors
	r.mu.Lock()
	defer r.mu.Unlock()
	i := r.index(id)
	if i < 0 {
		return false
	}
	if d := r.mounted[i].document; d != nil {
		d.Close()
	}
	r.mounted = slices.Delete(r.mounted, i, i+1)
	for cancel, on := range r.asking {
		if on == id {
			(*cancel)(errRemoved)
		}
	}
	return true
}

var errRemoved = errors.New("the editor was removed")

// whileAdded returns a context that also ends when c's editor is removed.
func (c *Call) whileAdded(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	r := &c.Set.editors
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := r.index(c.id); c.added && (i < 0 || !sibling.Of(r.mounted[i].editor).Same(c.live)) {
		cancel(errRemoved)
	}
	if r.asking == nil {
		r.asking = map[*context.CancelCauseFunc]string{}
	}
	r.asking[&cancel] = c.id
	return ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.asking, &cancel)
		cancel(nil)
	}
}

// Editor returns the editor that was added as id, or nil.
func (s *Set) Editor(id string) *editor.Editor {
	r := &s.editors
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := r.index(id); i >= 0 {
		return r.mounted[i].editor
	}
	return nil
}

// canonical returns id as it is listed: a model may write "./a.md" for "a.md". The gate
// and the library see only the result, so the longer spelling gets past neither.
func (s *Set) canonical(id string) string {
	for len(id) > len("./") && strings.HasPrefix(id, "./") && s.Editor(id) == nil {
		id = id[len("./"):]
	}
	return id
}

// open returns the editor called id, up to date with its file. If unsaved edits
// prevent that, a tool that only reads still gets it, and the reply says why.
func (c *Call) open(id string) (*editor.Editor, func(), error) {
	s := c.Set
	e, release, err := s.Editor(id), func() {}, error(nil)
	if e == nil {
		err = fs.ErrNotExist
		if s.opts.Library != nil {
			e, release, err = s.opts.Library.Open(c.ctx, id)
			err = fromLibrary(err)
		}
	}
	if err == nil {
		err = e.Reload()
	}
	if e != nil && errors.Is(err, editor.ErrConflict) && c.tool.Annotations.ReadOnly {
		c.conflict, err = fmt.Sprintf("This is %s with your unsaved edits, not as it is on disk: %s.", quote(id), c.Explain(err)), nil
	} else if e != nil && err != nil {
		release()
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, Errorf(UnknownEditor, "no editor has the id %s", quote(id))
	case err != nil:
		return nil, nil, err
	}
	return e.As(s.agent), release, nil
}

type editorInfo struct {
	ID    string  `json:"id"`
	Label *string `json:"label"`
}

// list returns the editors that were added, in order, and then the library's.
func (c *Call) list() ([]editorInfo, error) {
	s := c.Set
	list := []editorInfo{}
	for _, m := range s.editors.all() {
		info := editorInfo{ID: m.id}
		if label, ok := m.editor.Label(); ok {
			info.Label = &label
		}
		list = append(list, info)
	}
	if s.opts.Library == nil {
		return list, nil
	}
	ids, err := s.opts.Library.IDs(c.ctx)
	for _, id := range ids {
		list = append(list, editorInfo{ID: id})
	}
	return list, fromLibrary(err)
}

// heldElsewhere reports whether h is a live handle of another editor than e.
func (s *Set) heldElsewhere(e *editor.Editor, h editor.Handle) bool {
	holds := func(other *editor.Editor) bool {
		_, err := other.Range(h)
		return err == nil && !sibling.Of(other).Same(e)
	}
	return slices.ContainsFunc(s.editors.all(), func(m mounted) bool { return holds(m.editor) }) ||
		s.opts.Library != nil && slices.ContainsFunc(s.opts.Library.Opened(), holds)
}
