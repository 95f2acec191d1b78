package review

import (
	"bytes"
	"compress/gzip"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/sibling"
)

const runsKind = "runs"

func runKind(id int) string { return fmt.Sprint("run-", id) }

var (
	// ErrReverted reports a run that was reverted before.
	ErrReverted = errors.New("already reverted")
	// ErrUntrusted reports a run whose record may be someone else's, and would
	// restore what no agent may write. See [Document.Revert].
	ErrUntrusted = errors.New("not known to be from your own log")
)

// A Run is agents' writes with no change by the person in between, or changes of
// a proposal that were accepted together.
type Run struct {
	ID       int       `json:"id"` // from 1, within the document
	Agent    string    `json:"agent"`
	Via      []string  `json:"via"`  // the tools that it used, or "proposal N"
	Time     time.Time `json:"time"` // of its last write
	Writes   int       `json:"writes"`
	Reverted bool      `json:"reverted"`
}

type runsFile struct {
	header
	Runs []storedRun `json:"runs"`
}

type storedRun struct {
	Run
	Size int `json:"size"` // of its versionsFile
}

func (f *runsFile) valid() bool {
	for i, r := range f.Runs {
		if r.ID < 1 || r.Size < 0 || i > 0 && r.ID <= f.Runs[i-1].ID {
			return false
		}
	}
	return f.Runs != nil
}

func (f *runsFile) get(id int) *storedRun {
	if i := slices.IndexFunc(f.Runs, func(r storedRun) bool { return r.ID == id }); i >= 0 {
		return &f.Runs[i]
	}
	return nil
}

// A versionsFile holds the document before and after a run, compressed: the bytes
// of its file, or else its JSON.
type versionsFile struct {
	header
	File   bool   `json:"file"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
	Seal   []byte `json:"seal,omitempty"` // see backend.seal
}

func (f *versionsFile) valid() bool { return len(f.Before) > 0 && len(f.After) > 0 }

// digest identifies f as a record of the document called id.
func (f *versionsFile) digest(id string) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %t %x %x", id, f.File, sha256.Sum256(f.Before), sha256.Sum256(f.After)))
	return sum[:]
}

// A liveRun is the run that the next write may continue.
type liveRun struct {
	id, event int
	before    []byte // compressed
	sealed    bool   // it removed what only a sealed record may restore
}

func pack(v filestate.Version) []byte {
	data := v.Bytes
	if data == nil {
		data = v.Doc.AppendJSON(nil)
	}
	var buf bytes.Buffer
	w, _ := gzip.NewWriterLevel(&buf, gzip.BestSpeed) // neither the level nor a buffer can fail
	w.Write(data)
	w.Close()
	return buf.Bytes()
}

// log records c if an agent made it.
func (d *Document) log(c editor.Change) error {
	if c.Origin.Agent == "" {
		return nil
	}
	before, after := filestate.Version{Doc: c.Before, Bytes: c.BeforeBytes}, filestate.Version{Doc: c.After, Bytes: c.AfterBytes}
	var f runsFile
	var dropped []storedRun
	store, opts, live := d.store, d.desk.opts, d.run
	d.run = liveRun{}
	err := store.update(d.id, runsKind, &f, func() (err error) {
		if n := len(f.Runs); n == 0 || live.event != c.Event || f.Runs[n-1].ID != live.id || f.Runs[n-1].Reverted {
			if live = (liveRun{id: 1, event: c.Event, before: pack(before)}); n > 0 {
				live.id += f.Runs[n-1].ID
			}
			f.Runs = append(f.Runs, storedRun{Run: Run{ID: live.id, Agent: c.Origin.Agent, Via: []string{}}})
		}
		r := f.get(live.id)
		r.Time, r.Writes = now(), r.Writes+1
		if c.Origin.Via != "" && !slices.Contains(r.Via, c.Origin.Via) {
			r.Via = append(r.Via, c.Origin.Via)
		}
		if _, _, err := store.read(fileName(d.id, runKind(r.ID))); err != nil {
			return err
		}
		versions := &versionsFile{File: after.Bytes != nil, Before: live.before, After: pack(after)}
		if live.sealed = live.sealed || vetVersion(after, before) != ""; live.sealed {
			versions.Seal = store.files.seal(versions.digest(d.id), true)
		}
		if r.Size, err = store.save(d.id, runKind(r.ID), versions); err != nil {
			return err
		}
		first, size := len(f.Runs)-1, r.Size
		for first > 0 && len(f.Runs)-first < opts.Runs && size+f.Runs[first-1].Size <= opts.RunBytes {
			first--
			size += f.Runs[first].Size
		}
		dropped, f.Runs = f.Runs[:first], f.Runs[first:]
		return nil
	})
	if err != nil {
		return fmt.Errorf("the write was made, but not logged: %w", err)
	}
	d.run = live
	for _, r := range dropped {
		err = errors.Join(err, store.files.remove(fileName(d.id, runKind(r.ID))))
	}
	return err
}

// Runs returns the runs that the log still has, the latest first.
func (d *Document) Runs() ([]Run, error) {
	var f runsFile
	if err := d.store.load(d.id, runsKind, &f); err != nil {
		return nil, err
	}
	var runs []Run
	for _, r := range slices.Backward(f.Runs) {
		runs = append(runs, r.Run)
	}
	return runs, nil
}

// A loggedRun is a run with the document before and after it.
type loggedRun struct {
	Run
	before, after filestate.Version
	own           bool // it has this user's seal
}

func (d *Document) logged(id int) (r loggedRun, err error) {
	var runs runsFile
	var f versionsFile
	store := d.store
	if err := store.load(d.id, runsKind, &runs); err != nil {
		return r, err
	}
	if runs.get(id) == nil {
		return r, fmt.Errorf("%w: run %d", ErrNotFound, id)
	}
	if err := store.load(d.id, runKind(id), &f); err != nil {
		return r, err
	}
	if r.before, err = d.unpack(f.Before, f.File); err == nil {
		r.after, err = d.unpack(f.After, f.File)
	}
	if err != nil {
		return r, store.damaged(fileName(d.id, runKind(id)), err)
	}
	seal := store.files.seal(f.digest(d.id), false)
	r.Run, r.own = runs.get(id).Run, seal != nil && hmac.Equal(f.Seal, seal)
	return r, nil
}

func (d *Document) unpack(packed []byte, file bool) (v filestate.Version, err error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return v, err
	}
	lim := d.editor.Policy().Limits
	if !file {
		lim.DocumentBytes *= 8 // JSON is that much longer
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(lim.DocumentBytes)+1))
	if err != nil {
		return v, err
	}
	if file {
		return d.parse(data)
	}
	v.Doc, err = d.editor.Schema().ParseDoc(data, lim)
	return v, err
}

// parse returns the version that data is, in the format of the editor's file.
func (d *Document) parse(data []byte) (filestate.Version, error) {
	source, err := sibling.Of(d.editor).Parse(data)
	if err != nil {
		return filestate.Version{}, err
	}
	return filestate.Version{Doc: source.Doc(), Bytes: data}, nil
}

// RunDiff returns what a run did, when it did it.
func (d *Document) RunDiff(run int) (Diff, error) {
	r, err := d.logged(run)
	if err != nil {
		return nil, err
	}
	return show(r.before.Doc, compare(r.before.Doc, r.after.Doc)), nil
}

// Revert takes back a run, as the author's edit, and keeps all later edits. It
// first takes in what was saved to the editor's file elsewhere. If some of those
// edits are to what the run wrote, it fails with a [*ConflictError] and changes
// nothing.
//
// A folder's log can come from anyone. Markup that no agent may write, such as a
// script, is restored only from a record that this user's own process made.
// With any other, Revert fails with [ErrUntrusted].
func (d *Document) Revert(run int) error { return d.takeBack(run, false) }

// RevertTrusted is like [Document.Revert], but restores whatever the log holds. It
// is for an owner who has seen the result of [Document.Reverted].
func (d *Document) RevertTrusted(run int) error { return d.takeBack(run, true) }

func (d *Document) takeBack(run int, trusted bool) error {
	if err := d.revert(d.editor, run, trusted); err != nil {
		return err
	}
	var f runsFile
	return d.store.update(d.id, runsKind, &f, func() error {
		r := f.get(run)
		if r == nil {
			return errUnchanged
		}
		r.Reverted = true
		return nil
	})
}

// Reverted returns a fork of the editor in which a run is reverted. It changes nothing.
func (d *Document) Reverted(run int) (*editor.Editor, error) {
	fork := sibling.Of(d.editor).Fork()
	return fork, d.revert(fork, run, true)
}

func (d *Document) revert(e *editor.Editor, id int, trusted bool) error {
	run, err := d.logged(id)
	switch {
	case err != nil:
		return err
	case run.Reverted:
		return fmt.Errorf("run %d was %w", id, ErrReverted)
	}
	if err := e.Reload(); err != nil {
		return err
	}
	return sibling.Of(e).Rewrite(editor.Origin{Via: "revert"}, func(current filestate.Version) (filestate.Version, error) {
		next, err := d.merge(run.after, run.before, current)
		if err == nil && !trusted && !run.own {
			if why := vetVersion(current, next); why != "" {
				err = fmt.Errorf("run %d is %w, and %s", id, ErrUntrusted, why)
			}
		}
		return next, err
	})
}
