package review

import (
	"bytes"
	"crypto/hmac"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/sibling"
)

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
	Name     string    `json:"name,omitempty"` // that the agent was given: see [editor.Request.Author]
	Via      []string  `json:"via"`            // the tools that it used, or "proposal N"
	Time     time.Time `json:"time"`           // of its last write
	Writes   int       `json:"writes"`
	Reverted bool      `json:"reverted"`
	Joint    *Joint    `json:"joint,omitempty"` // nil unless it is part of a change to a folder
}

func noRun(id int) error { return fmt.Errorf("%w: run %d", ErrNotFound, id) }

// Runs returns the runs that the log still has, the latest first.
func (d *Document) Runs() ([]Run, error) {
	old, err := d.oldRuns()
	if err != nil {
		return nil, err
	}
	var runs []Run
	for _, r := range old.Runs {
		runs = append(runs, r.Run)
	}
	text, err := d.readLog()
	if err != nil {
		return nil, err
	}
	reverted := map[int]bool{}
	for _, lines := range text.segments() {
		s, _, err := d.openSegment(lines, d.onDisk)
		if err != nil {
			return nil, err
		}
		for _, w := range s.writes {
			runs = withWrite(runs, w)
		}
		for _, id := range s.reverts {
			reverted[id] = true
		}
	}
	for i, r := range runs {
		runs[i].Reverted = r.Reverted || reverted[r.ID]
	}
	slices.Reverse(runs)
	if most := d.desk.opts.Runs; most > 0 {
		runs = runs[:min(len(runs), most)]
	}
	return runs, nil
}

// withWrite counts w in the last of runs, or in a new one.
func withWrite(runs []Run, w logWrite) []Run {
	if len(runs) == 0 || runs[len(runs)-1].ID != w.Run {
		runs = append(runs, Run{ID: w.Run, Agent: w.Agent, Name: w.Name, Via: []string{}, Joint: w.Joint})
	}
	r := &runs[len(runs)-1]
	r.Time, r.Writes = w.Time, r.Writes+1
	if w.Via != "" && !slices.Contains(r.Via, w.Via) {
		r.Via = append(r.Via, w.Via)
	}
	return runs
}

// onDisk returns the document with what was saved to its file elsewhere.
func (d *Document) onDisk() filestate.Version {
	_ = d.editor.Reload() // or else what it last knew
	return filestate.Version{Doc: d.editor.Doc(), Bytes: d.editor.Bytes()}
}

// A loggedRun is the document before and after a run.
type loggedRun struct {
	before, after filestate.Version
	reverted      bool
	joint         *Joint
	own           bool // it has this user's seal
}

// logged returns a run. It calls now for the document as it is, if a crash has made that necessary.
func (d *Document) logged(id int, now func() filestate.Version) (r loggedRun, err error) {
	text, err := d.readLog()
	if err != nil {
		return r, err
	}
	if at := bytes.LastIndex(text, fmt.Appendf(nil, "\n{\"run\":%d,", id)); at >= 0 {
		r, err = d.loggedIn(text.segmentAt(at), id, now)
	} else {
		r, err = d.loggedOld(id)
	}
	r.reverted = r.reverted || text.reverted(id)
	return r, err
}

func (d *Document) loggedIn(lines []byte, id int, now func() filestate.Version) (r loggedRun, err error) {
	s, _, err := d.openSegment(lines, now)
	if err != nil {
		return r, err
	}
	byRun := func(w logWrite, id int) int { return w.Run - id }
	from, found := slices.BinarySearchFunc(s.writes, id, byRun)
	to, _ := slices.BinarySearchFunc(s.writes, id+1, byRun)
	if !found {
		return r, noRun(id)
	}
	before, after, err := s.replay(from, to, d.maxVersion())
	if err == nil {
		r, err = d.decodeRun(before, after, s.File)
	}
	if err != nil {
		return r, d.damagedLog(err)
	}
	r.joint, r.own = s.writes[from].Joint, d.sealed(runDigest(d.id, s.File, before, after), s.writes[to-1].Seal)
	return r, nil
}

// sealed reports whether seal is this user's for digest.
func (d *Document) sealed(digest, seal []byte) bool {
	own := d.store.files.seal(digest, false)
	return own != nil && hmac.Equal(seal, own)
}

func (d *Document) decodeRun(before, after []byte, file bool) (r loggedRun, err error) {
	if r.before, err = d.decode(before, file); err == nil {
		r.after, err = d.decode(after, file)
	}
	return r, err
}

// decode is the inverse of encode.
func (d *Document) decode(data []byte, file bool) (v filestate.Version, err error) {
	if file {
		return d.parse(data)
	}
	lim := d.editor.Policy().Limits
	lim.DocumentBytes *= 8 // JSON is that much longer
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
	r, err := d.logged(run, d.onDisk)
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
	if err := d.editor.Reload(); err != nil {
		return err
	}
	// The run is read while its file is locked, so that no write joins it meanwhile.
	err := sibling.Of(d.editor).Rewrite(fromRevert, func(current filestate.Version) (filestate.Version, error) {
		next, err := d.without(run, current, trusted)
		if err == nil {
			err = d.settleLog(current)
		}
		return next, err
	})
	if err != nil {
		return err
	}
	return d.logRevert(run)
}

var fromRevert = editor.Origin{Via: "revert"}

// Reverted returns a fork of the editor in which a run is reverted. It changes nothing.
func (d *Document) Reverted(run int) (*editor.Editor, error) {
	fork := sibling.Of(d.editor).Fork()
	return fork, sibling.Of(fork).Rewrite(fromRevert, func(current filestate.Version) (filestate.Version, error) {
		return d.without(run, current, true)
	})
}

// without returns current with a run taken back.
func (d *Document) without(id int, current filestate.Version, trusted bool) (filestate.Version, error) {
	run, err := d.logged(id, func() filestate.Version { return current })
	if err != nil {
		return current, err
	}
	if run.joint.Places() {
		return current, fmt.Errorf("run %d %w", id, ErrPlaces)
	}
	return d.withoutEdits(id, run, current, trusted)
}

// withoutEdits is without, for what a run did inside its file.
func (d *Document) withoutEdits(id int, run loggedRun, current filestate.Version, trusted bool) (filestate.Version, error) {
	if run.reverted {
		return current, fmt.Errorf("run %d was %w", id, ErrReverted)
	}
	next, err := d.merge(run.after, run.before, current)
	if err == nil && !trusted && !run.own {
		if why := vetVersion(current, next, d.editor.Policy()); why != nil {
			err = fmt.Errorf("run %d is %w, and %s", id, ErrUntrusted, why)
		}
	}
	return next, err
}
