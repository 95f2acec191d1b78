// Package review keeps a document's owner in charge of what agents do to it.
//
// A [Desk] keeps, in a [Store] and never in the document, three things for each
// [Document]:
//
//   - Comment threads, anchored to text: [Document.Comment].
//   - Proposals, which an agent builds in a [Draft] and the owner accepts or
//     rejects change by change: [Document.Accept].
//   - A log of agents' runs, any of which can be taken back: [Document.Revert].
//
// Apart from those, [Approvals] makes a write wait for the owner's answer.
//
// All of it works on editors with and without a file, and is safe for concurrent
// use, also by several processes on one folder. Package tools offers it to agents.
package review

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"weak"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/sibling"
)

var (
	// ErrNotFound reports a thread, proposal, change or run that is not there. It
	// matches [editor.ErrArgument].
	ErrNotFound = fmt.Errorf("%w: not found", editor.ErrArgument)
	// ErrConflict reports a change or a run whose text has changed since. See
	// [ConflictError].
	ErrConflict = errors.New("conflict")
	// ErrDamaged reports a stored file that cannot be read. It is left as it is.
	ErrDamaged = errors.New("damaged")
	// ErrNewer reports a stored file in a later format. It is left as it is.
	ErrNewer = errors.New("written by a newer version of stet")
)

// Options configures a [Desk]. The zero Options are the defaults.
type Options struct {
	// Runs, if set, is how many of a document's latest runs [Document.Runs] lists.
	Runs int
	// RunBytes bounds what a document's log takes in the store; 32 MiB if zero. The
	// latest run is kept whatever it takes.
	RunBytes int
	// Report, if set, is told when a change was made, but the threads could not
	// follow it.
	Report func(error)
	// Locate, if set, returns for the id given to [Desk.Open] the store that has
	// that document, and its id there. With a nil store, neither changes.
	Locate func(id string) (*Store, string)
}

// A Desk holds the threads, proposals and runs of the documents in one store.
type Desk struct {
	door
	store *Store
	opts  Options

	mu     sync.Mutex
	open   map[place]weak.Pointer[Document] // each is kept alive by its editor
	drafts []*Draft                         // the most recently used last
}

// New returns a desk over store.
func New(store *Store, opts Options) *Desk {
	if opts.RunBytes <= 0 {
		opts.RunBytes = 32 << 20
	}
	k := &Desk{store: store, opts: opts, open: map[place]weak.Pointer[Document]{}}
	k.door = sibling.To(internals{k})
	return k
}

// A place is where a document's files are.
type place struct {
	store Store
	id    string
}

// A Document is an editor with its threads, proposals and runs.
type Document struct {
	desk *Desk
	place
	editor *editor.Editor
	name   string // the id that it was opened as
	stop   func()
	ctx    context.Context // nil unless from WithContext
	run    liveRun         // used only under the editor's lock
}

// Open returns the document that is stored as id, and is live in e. From now on
// agents' writes to e are logged or else refused, and threads follow its changes. Opening it
// again with the same editor gives the same Document, and with another closes
// the first. The desk does not keep e from being collected.
func (k *Desk) Open(id string, e *editor.Editor) *Document {
	at := k.placeOf(id)
	k.mu.Lock()
	defer k.mu.Unlock()
	if d := k.open[at].Value(); d != nil {
		if sibling.Of(d.editor).Same(e) {
			return d
		}
		d.stop()
	}
	k.dropMoved(id, e)
	d := &Document{desk: k, place: at, editor: e, name: id}
	stopLog := sibling.Of(e).LogAhead(at, d.log)
	stopThreads := e.OnChange(func(c editor.Change) {
		if c.Replicated { // the replica that made it has moved the threads
			return
		}
		k.report(id, d.followThreads(c))
	})
	d.stop = func() {
		stopLog()
		stopThreads()
	}
	k.open[at] = weak.Make(d)
	runtime.AddCleanup(d, k.forget, at)
	return d
}

func (k *Desk) placeOf(id string) place {
	if k.opts.Locate != nil {
		if store, id := k.opts.Locate(id); store != nil {
			return place{*store, id}
		}
	}
	return place{*k.store, id}
}

// report passes on err, unless it is nil.
func (k *Desk) report(id string, err error) {
	if err != nil && k.opts.Report != nil {
		k.opts.Report(fmt.Errorf("%s: %w", id, err))
	}
}

// dropMoved stops following e in the place where [Options.Locate] had id before.
func (k *Desk) dropMoved(id string, e *editor.Editor) {
	if k.opts.Locate == nil {
		return
	}
	for at, open := range k.open {
		if d := open.Value(); d != nil && d.name == id && sibling.Of(d.editor).Same(e) {
			d.stop()
			delete(k.open, at)
		}
	}
}

// forget drops the entry of a document that has been collected.
func (k *Desk) forget(at place) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.open[at].Value() == nil {
		delete(k.open, at)
	}
}

// ID returns the name that d is stored under.
func (d *Document) ID() string { return d.id }

// Editor returns the editor that d was opened with.
func (d *Document) Editor() *editor.Editor { return d.editor }

// Close stops following the editor, and ends the drafts of d. What is stored
// stays, unsubmitted drafts included.
func (d *Document) Close() {
	k := d.desk
	k.mu.Lock()
	defer k.mu.Unlock()
	d.stop()
	if open := k.open[d.place].Value(); open != nil && open.editor == d.editor {
		delete(k.open, d.place)
		k.dropDrafts(func(draft *Draft) bool { return draft.place == d.place })
	}
}

// A ConflictError says why nothing was accepted or reverted. It matches [ErrConflict].
type ConflictError struct {
	Reasons []string // one for each place; they can quote the document
}

func (e *ConflictError) Error() string {
	if len(e.Reasons) == 1 {
		return "conflict: " + e.Reasons[0]
	}
	return fmt.Sprintf("%d conflicts, the first: %s", len(e.Reasons), e.Reasons[0])
}

// Is reports whether target is [ErrConflict].
func (e *ConflictError) Is(target error) bool { return target == ErrConflict }
