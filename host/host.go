// Package host serves the documents of a store to agents and to collab clients.
//
// A [Host] is one replica. It keeps the documents that were used last in memory, and
// catches each up with the store whenever it is opened. Any number of hosts may share
// a store. See docs/hosting.md.
package host

import (
	"cmp"
	"container/list"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/collab"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/store"
)

// Options configures a [Host]. The zero Options are the defaults.
type Options struct {
	// Editor configures each document's editor. Its ID is not used.
	Editor editor.Options
	// Collab configures each document's authority.
	Collab collab.Options
	// List returns, sorted, the ids that an agent is shown; see [tools.AgentOf] for who
	// that is. If it is nil, none are, and agents must be told their documents' ids.
	List func(ctx context.Context) ([]string, error)
	// Keep is how many documents stay in memory while nobody uses them; 256 if zero.
	// The handles into any other are stale.
	Keep int
}

// A Host is a [tools.Library] of stored documents. It is safe for concurrent use.
type Host struct {
	store  store.Store
	schema *doc.Schema
	opts   Options

	mu   sync.Mutex
	open map[string]*document
	idle list.List // of the documents with no users, the last released at the back
}

type document struct {
	id        string
	editor    *editor.Editor
	authority func() *collab.Authority // made when first needed
	users     int
	idle      *list.Element
}

// New returns a host of the documents in s, which are of one schema.
func New(s store.Store, schema *doc.Schema, opts Options) *Host {
	opts.Keep, opts.Editor.ID = cmp.Or(opts.Keep, 256), ""
	return &Host{store: s, schema: schema, opts: opts, open: map[string]*document{}}
}

// Create adds a document, given as ProseMirror's JSON. It fails with [store.ErrExists]
// if the id is taken. The document is trusted: it is checked against the schema, but
// not sanitized.
func (h *Host) Create(ctx context.Context, id string, data []byte) error {
	d, err := h.schema.ParseDoc(data, h.opts.Editor.Limits)
	if err != nil {
		return err
	}
	return editor.Create(ctx, h.store, id, d)
}

// Renew gives a document a new revision and collab version, and leaves its content and its
// records. All earlier numbers and handles are then stale. Call it for each document after
// restoring a backup, before anyone writes.
func (h *Host) Renew(ctx context.Context, id string) error {
	e, release, err := h.Open(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	return sibling.Of(e).Renew(ctx)
}

// IDs implements [tools.Library] by [Options.List].
func (h *Host) IDs(ctx context.Context) ([]string, error) {
	if h.opts.List == nil {
		return nil, nil
	}
	return h.opts.List(ctx)
}

// Open implements [tools.Library]. The editor has every change that any replica had
// acknowledged. For an unknown id, the error matches both [fs.ErrNotExist] and
// [store.ErrNotFound].
func (h *Host) Open(ctx context.Context, id string) (_ *editor.Editor, release func(), _ error) {
	d, release, err := h.use(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	return d.editor, release, nil
}

// Authority is like [Host.Open] for the document's collab clients.
func (h *Host) Authority(ctx context.Context, id string) (_ *collab.Authority, release func(), _ error) {
	d, release, err := h.use(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	return d.authority(), release, nil
}

// Opened implements [tools.Library].
func (h *Host) Opened() (editors []*editor.Editor) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, d := range h.open {
		editors = append(editors, d.editor)
	}
	return editors
}

// use returns a document that is up to date, and stays in memory until it is released.
func (h *Host) use(ctx context.Context, id string) (_ *document, release func(), err error) {
	d := h.acquire(id, nil)
	if d == nil {
		var e *editor.Editor
		if e, err = editor.Load(ctx, h.store, id, h.schema, h.opts.Editor); err != nil {
			return nil, nil, libraryError(err)
		}
		d = h.acquire(id, e)
	}
	release = sync.OnceFunc(func() { h.release(d) })
	if err := d.editor.Sync(ctx); err != nil {
		release()
		return nil, nil, libraryError(err)
	}
	return d, release, nil
}

func libraryError(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("%w: %w", fs.ErrNotExist, err)
	}
	return err
}

// acquire adds a user to the open document called id. If there is none, it opens one
// with loaded, or returns nil if that is nil.
func (h *Host) acquire(id string, loaded *editor.Editor) *document {
	h.mu.Lock()
	defer h.mu.Unlock()
	d := h.open[id]
	switch {
	case d == nil && loaded == nil:
		return nil
	case d == nil:
		authority := sync.OnceValue(func() *collab.Authority { return collab.NewWith(loaded, h.opts.Collab) })
		d = &document{id: id, editor: loaded, authority: authority}
		h.open[id] = d
	case d.users == 0:
		h.idle.Remove(d.idle)
	}
	d.users++
	return d
}

// release takes a user from d. A document that is dropped has nothing to save.
func (h *Host) release(d *document) {
	h.mu.Lock()
	defer h.mu.Unlock()
	d.users--
	if d.users == 0 {
		d.idle = h.idle.PushBack(d)
	}
	for h.idle.Len() > max(h.opts.Keep, 0) {
		oldest := h.idle.Remove(h.idle.Front()).(*document)
		delete(h.open, oldest.id)
	}
}
