// Package joint changes several files of a folder as one transaction.
//
// A [Tx] hands out a draft of each file, which is edited like any editor and holds no
// lock. Commit then makes all the drafts current, in the editors and on disk, or none:
//
//	tx := joint.Begin(files, open)
//	defer tx.Close()
//	part, err := tx.Edit("guide.md")
//	…
//	_, err = part.Draft.Edit(op)
//	…
//	err = tx.Commit(ctx, log)
//
// If a file has changed since its draft was made, Commit fails with [editor.ErrBusy],
// and the caller starts again.
package joint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/internal/sibling"
)

// Files is what work on many files needs of a folder, beyond opening them.
type Files interface {
	// Passing returns a context in which opening a file pushes no other out of memory.
	Passing(ctx context.Context) context.Context
	// Read returns what the editor of a listed file would hold, without parsing it.
	Read(id string) ([]byte, error)
	// Passes reports whether test is true of what Read would return, or that cannot be read.
	// test must not keep the bytes.
	Passes(id string, test func(data []byte) bool) bool
	// Place returns where the document called id is or would be, or why none may be there.
	Place(id string) (dir, name string, err error)
	// Exists reports whether there is a file of any kind, or a folder, called id. It
	// does not know of what lies outside.
	Exists(id string) (exists, known bool)
	// Path returns the slash-separated path that ids are below, if there is just one.
	Path() string
	// Blank returns an editor of data, as if that were the file called id. It has no disk.
	Blank(id string, data []byte) (*editor.Editor, error)
}

// An Opener returns the live editor of a file, up to date with the disk.
type Opener func(id string) (e *editor.Editor, release func(), err error)

// A Part is one file of a transaction.
type Part struct {
	ID    string
	Draft *editor.Editor // what the file is to become
	Live  *editor.Editor
	// Before is the file as the draft started, and Revision is its revision. For a file
	// that is moved here, that is the file at its old place.
	Before   *doc.Node
	Bytes    []byte
	Revision int

	Created, Removed bool
	From             *Part // the removed file that a created one continues, if any

	release func()
}

// DraftBytes returns what the file is to become. No one may change it.
func (p *Part) DraftBytes() []byte { return sibling.Of(p.Draft).SharedBytes() }

// Changed reports whether committing p would do anything.
func (p *Part) Changed() bool {
	return p.Created || p.Removed || p.Draft.Revision() != p.Revision && !bytes.Equal(p.Bytes, p.DraftBytes())
}

// A Tx is a transaction. Several goroutines can add to it, each for files of its own.
type Tx struct {
	files Files
	open  Opener

	mu    sync.Mutex
	parts map[string]*Part
}

// Begin returns an empty transaction, which must be closed.
func Begin(files Files, open Opener) *Tx {
	return &Tx{files: files, open: open, parts: map[string]*Part{}}
}

// Close lets go of the files.
func (tx *Tx) Close() {
	for _, p := range tx.parts {
		p.release()
	}
	clear(tx.parts)
}

// Part returns the part called id, or nil.
func (tx *Tx) Part(id string) *Part {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	return tx.parts[id]
}

// Edit returns the part for a file that exists. Its ID is the file's own, if id is a link.
func (tx *Tx) Edit(id string) (*Part, error) {
	if p := tx.Part(id); p != nil {
		return p, nil
	}
	live, release, err := tx.open(id)
	if err != nil {
		return nil, err
	}
	return tx.add(live.ID(), live, release), nil
}

func (tx *Tx) add(id string, live *editor.Editor, release func()) *Part {
	draft := sibling.Of(live).Branch()
	p := &Part{ID: id, Draft: draft, Live: live, Before: draft.Doc(), Bytes: draft.Bytes(), Revision: draft.Revision(), release: release}
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if known := tx.parts[id]; known != nil {
		release()
		return known
	}
	tx.parts[id] = p
	return p
}

// Drop takes p out of the transaction, which frees its memory.
func (tx *Tx) Drop(p *Part) {
	tx.mu.Lock()
	delete(tx.parts, p.ID)
	tx.mu.Unlock()
	p.release()
}

// Create returns the part for a new file, whose draft is empty and is the named agent's.
func (tx *Tx) Create(id, agent string) (*Part, error) { return tx.create(id, agent, nil) }

func (tx *Tx) create(id, agent string, data []byte) (*Part, error) {
	if _, _, err := tx.files.Place(id); err != nil {
		return nil, err
	}
	if exists, _ := tx.files.Exists(id); exists || tx.Part(id) != nil {
		return nil, existsError(id)
	}
	live, err := tx.files.Blank(id, data)
	if err != nil {
		return nil, err
	}
	p := tx.add(id, live.As(agent), func() {})
	p.Created = true
	return p, nil
}

func existsError(id string) error {
	return ops.Errorf(editor.ErrRefused, "%q exists, and is never overwritten", id)
}

// Move returns the part for the file of from, whose draft is untouched, under a new id.
func (tx *Tx) Move(from *Part, id, agent string) (*Part, error) {
	if editor.FileFormat(id) != editor.FileFormat(from.ID) {
		return nil, ops.Errorf(editor.ErrArgument, "%q would not be read in the format of %q", id, from.ID)
	}
	p, err := tx.create(id, agent, from.Bytes)
	if err != nil {
		return nil, err
	}
	p.From, from.Removed = from, true
	return p, nil
}

// Changed returns the parts that committing would change, sorted by ID.
func (tx *Tx) Changed() []*Part {
	var parts []*Part
	for _, id := range slices.Sorted(maps.Keys(tx.parts)) {
		if p := tx.parts[id]; p.Changed() {
			parts = append(parts, p)
		}
	}
	return parts
}

// A Log records a transaction ahead of it. Its methods must not call a part's live editor.
type Log interface {
	// Write returns the paths of the files that it has left to be synced.
	Write(ctx context.Context) (unsynced []string, err error)
	// Settle follows each Write, also one that failed.
	Settle(landed bool)
}

// Commit makes the drafts current. log may be nil. Its error matches [editor.ErrRefused].
func (tx *Tx) Commit(ctx context.Context, log Log) error {
	err := tx.commit(ctx, log)
	if err != nil && !errors.Is(err, editor.ErrRefused) {
		err = fmt.Errorf("%w: %w", editor.ErrRefused, err)
	}
	return err
}

type landing interface {
	Install()
	Unlock() (tell func())
}

func (tx *Tx) commit(ctx context.Context, log Log) error {
	parts := tx.Changed()
	var changes []safefile.Change
	for _, p := range parts {
		change, err := tx.change(p)
		if err != nil {
			return err
		}
		changes = append(changes, change)
	}

	var landings []landing
	defer func() { // listeners may call any editor, so all are unlocked first
		var tells []func()
		for _, l := range landings {
			tells = append(tells, l.Unlock())
		}
		for _, tell := range tells {
			tell()
		}
	}()
	var onDisk []safefile.Change
	for i, p := range parts { // in order, so that two transactions cannot wait for each other
		l, err := sibling.Of(p.Draft).Land()
		if err != nil {
			return fmt.Errorf("%s: %w", p.ID, err)
		}
		landings = append(landings, l)
		if l.Saved == nil && (p.Created || p.Removed) {
			return errors.New("files are made, moved and removed only where each write is saved at once")
		}
		if changes[i].Old = l.Saved; l.Saved != nil {
			onDisk = append(onDisk, changes[i])
		}
	}

	err := write(ctx, onDisk, log)
	for i := 0; err == nil && i < len(landings); i++ {
		landings[i].Install()
	}
	return err
}

func (tx *Tx) change(p *Part) (safefile.Change, error) {
	dir, name, err := tx.files.Place(p.ID)
	change := safefile.Change{Dir: dir, Name: name, Create: p.Created, Remove: p.Removed}
	if !p.Removed {
		change.New = p.DraftBytes()
	}
	if err == nil && p.From != nil {
		dir, name, err = tx.files.Place(p.From.ID)
		change.Like = new(safefile.Under(dir, name))
	}
	return change, err
}

// write logs a transaction, and makes its changes on disk if it has any.
func write(ctx context.Context, changes []safefile.Change, log Log) (err error) {
	logged := false
	ahead := func() ([]string, error) {
		if logged = log != nil; logged {
			return log.Write(ctx)
		}
		return nil, context.Cause(ctx)
	}
	if len(changes) > 0 {
		err = safefile.ReplaceAll(ctx, changes, ahead)
	} else {
		var unsynced []string
		if unsynced, err = ahead(); err == nil {
			err = safefile.SyncAll(unsynced)
		}
	}
	if logged {
		log.Settle(err == nil || errors.Is(err, safefile.ErrUnfinished))
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w, and is never overwritten", err)
	}
	return err
}

type watchKey struct{}

// Watching returns a context in which a tool's transaction is shown to watch, once it is
// made or in a dry run. That is how a command gets whole files for its diff.
func Watching(ctx context.Context, watch func([]*Part)) context.Context {
	return context.WithValue(ctx, watchKey{}, watch)
}

// Tell shows parts to whoever is [Watching] ctx.
func Tell(ctx context.Context, parts []*Part) {
	if watch, ok := ctx.Value(watchKey{}).(func([]*Part)); ok {
		watch(parts)
	}
}
