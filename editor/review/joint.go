package review

// A transaction on several files is logged in the log of each, as a run of one write.
// What ties those runs together is a [Joint] in each.

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/internal/sibling"
)

// A Joint says that a run is one document's part of a change to a folder.
type Joint struct {
	ID      string `json:"id"`    // the same for all parts
	Files   int    `json:"files"` // how many parts there are
	Created bool   `json:"created,omitempty"`
	From    string `json:"from,omitempty"` // the way from the file's folder to where it was, if it was moved
}

// Places reports whether the run gave the file its place, so that only its folder can
// take it back. j may be nil.
func (j *Joint) Places() bool { return j != nil && (j.Created || j.From != "") }

// ErrPlaces reports an attempt to revert, in one document, the run that made or moved its file.
var ErrPlaces = errors.New("made or moved the file, so only its folder can revert it")

// internals are the methods of a desk that only folders and their tools need.
type internals struct {
	k *Desk
}

type door = sibling.Door[internals]

// peek returns the document called id, for its records alone: it follows nothing.
func (k *Desk) peek(id string, e *editor.Editor) *Document {
	return &Document{desk: k, place: k.placeOf(id), editor: e, name: id}
}

// has reports whether the document has the file called name in its store.
func (at place) has(name string) bool {
	_, err := at.store.files.readAt(name, 0, 0)
	return !errors.Is(err, fs.ErrNotExist)
}

// Logged reports whether the document called id may have runs.
func (in internals) Logged(id string) bool {
	at := in.k.placeOf(id)
	return at.has(logName(at.id)) || at.has(fileName(at.id, runsKind))
}

// Peek returns a document for reading its runs.
func (in internals) Peek(id string, e *editor.Editor) *Document { return in.k.peek(id, e) }

// Commit commits tx and, if it is an agent's, logs it as one run. Threads follow.
func (in internals) Commit(ctx context.Context, tx *joint.Tx, origin editor.Origin) error {
	log := &jointLog{origin: origin}
	parts := slices.DeleteFunc(tx.Changed(), func(p *joint.Part) bool { return p.Removed })
	for _, p := range parts {
		d := in.k.peek(p.ID, p.Draft)
		if !p.Created && d.has(fileName(d.id, threadsKind)) {
			in.k.Open(p.ID, p.Live)
		}
		log.parts, log.documents = append(log.parts, p), append(log.documents, d)
	}
	var err error
	if origin.Agent == "" {
		err = tx.Commit(ctx, nil)
	} else {
		err = tx.Commit(ctx, log)
	}
	for i, p := range parts {
		if err == nil && p.From != nil {
			in.k.report(p.ID, log.documents[i].inherit(in.k.placeOf(p.From.ID)))
		}
	}
	return err
}

// A jointLog is a [joint.Log].
type jointLog struct {
	origin    editor.Origin
	parts     []*joint.Part
	documents []*Document
	settles   []func(landed bool)
}

func (l *jointLog) Write(ctx context.Context) ([]string, error) {
	id, unsynced := rand.Text()[:12], new(batch)
	l.settles = make([]func(bool), len(l.parts))
	err := parallel.Each(ctx, len(l.parts), func(i int) (err error) {
		p := l.parts[i]
		mark := &Joint{ID: id, Files: len(l.parts), Created: p.Created && p.From == nil}
		if p.From != nil {
			mark.From = joint.Rel(path.Dir(p.ID), p.From.ID)
		}
		change := editor.Change{Origin: l.origin, Before: p.Before, BeforeBytes: p.Bytes, After: p.Draft.Doc(), AfterBytes: p.DraftBytes()}
		l.settles[i], err = l.documents[i].syncingLater(unsynced).logPart(change, mark)
		return err
	})
	if err == nil {
		err = unsynced.install()
	}
	return unsynced.paths, err
}

func (l *jointLog) Settle(landed bool) {
	_ = parallel.Each(context.Background(), len(l.settles), func(i int) error {
		if l.settles[i] != nil {
			l.settles[i](landed)
		}
		return nil
	})
}

// tempSuffix ends the name of a file that is to replace another.
const tempSuffix = ".tmp"

// A batch is the writes to many logs, which are synced together.
type batch struct {
	mu      sync.Mutex
	paths   []string
	temps   []string
	renames []func() error
}

// add notes a file that was added to or, with rename, one whose replacement is ready.
func (b *batch) add(path string, rename func() error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.paths = append(b.paths, path)
	if rename != nil {
		b.temps, b.renames = append(b.temps, path+tempSuffix), append(b.renames, rename)
	}
}

// install gives the replacements their names, once they are on disk. b.paths are then left to sync.
func (b *batch) install() error {
	if err := safefile.SyncAll(b.temps); err != nil {
		return err
	}
	return parallel.Each(context.Background(), len(b.renames), func(i int) error { return b.renames[i]() })
}

// syncingLater returns d with a store that lists its files in place of syncing them, if it is on disk.
func (d *Document) syncingLater(unsynced *batch) *Document {
	later := &Document{desk: d.desk, place: d.place, editor: d.editor}
	if files, ok := d.store.files.(interface{ syncingLater(*batch) backend }); ok {
		later.store.files = files.syncingLater(unsynced)
	}
	return later
}

// inherit moves the threads and proposals of a file that was elsewhere to d, which has none of its own.
func (d *Document) inherit(old place) error {
	var errs []error
	for kind, r := range map[string]record{threadsKind: new(threadsFile), proposalsKind: new(proposalsFile)} {
		if !old.has(fileName(old.id, kind)) || d.has(fileName(d.id, kind)) {
			continue
		}
		errs = append(errs, old.store.update(old.id, kind, r, func() error {
			if r.head().Format != storedFormat { // it must be upgraded against its document first
				return fmt.Errorf("its %s are in an older format, and stay with %s", kind, old.id)
			}
			if _, err := d.store.save(d.id, kind, r); err != nil {
				return err
			}
			if err := old.store.files.remove(fileName(old.id, kind)); err != nil {
				return err
			}
			return errUnchanged
		}))
	}
	return errors.Join(errs...)
}

// Undo takes a run of the file called id out of its draft in tx. It returns the
// document, for [internals.Undone].
func (in internals) Undo(tx *joint.Tx, id string, run Run, trusted bool) (*Document, error) {
	p, err := tx.Edit(id)
	if err != nil {
		return nil, err
	}
	d := in.k.peek(p.ID, p.Live)
	current := filestate.Version{Doc: p.Before, Bytes: p.Bytes}
	if err := d.settleLog(current); err != nil {
		return nil, err
	}
	logged, err := d.logged(run.ID, func() filestate.Version { return current })
	if err != nil {
		return nil, err
	}
	if logged.joint != nil && logged.joint.Created {
		if !slices.Equal(logged.after.Bytes, p.Bytes) {
			return nil, &ConflictError{[]string{"the run made this file, and it was edited since"}}
		}
		p.Removed = true
		return d, nil
	}
	next, err := d.withoutEdits(run.ID, logged, current, trusted)
	if err == nil && logged.joint.Places() {
		p, err = tx.Move(p, path.Join(path.Dir(p.ID), logged.joint.From), "")
	}
	if err != nil {
		return nil, err
	}
	return d, sibling.Of(p.Draft).Rewrite(fromRevert, func(filestate.Version) (filestate.Version, error) { return next, nil })
}

// Undone notes that a run of each document was taken back.
func (in internals) Undone(documents []*Document, runs []int) error {
	unsynced := new(batch)
	err := parallel.Each(context.Background(), len(runs), func(i int) error {
		return documents[i].syncingLater(unsynced).logRevert(runs[i])
	})
	return errors.Join(err, unsynced.install(), safefile.SyncAll(unsynced.paths))
}

// approvalInternals are the methods of approvals that only the tools need.
type approvalInternals struct {
	a *Approvals
}

type approvalDoor = sibling.Door[approvalInternals]

// Show returns what tx would change, or nil if the tool has a grant.
func (in approvalInternals) Show(tx *joint.Tx, tool string) (all Diff) {
	if granted, _ := in.a.grants.has(tool); granted { // Ask reports an error
		return nil
	}
	for _, p := range tx.Changed() {
		from := ""
		if p.From != nil {
			from = p.From.ID
		}
		if !p.Removed {
			all = append(all, showFile(p.ID, from, p.Created && from == "", p.Bytes, p.Draft.Bytes())...)
		}
	}
	return all
}
